import numpy as np

from regression_pca.models.pca.components import Components
from regression_pca.models.pca.rotation import within_pair
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Animation, Item, Text
from regression_pca.panels.panel import Panel
from regression_pca.panels.pca.axes import variable_pair
from regression_pca.panels.pca.scenes import meter, sampled, scene
from regression_pca.wording import brief, number

HOW = r"""
PCA of two variables is a rotation of the axes. Along an axis at angle $\theta$ the variance is
$s_{11}\cos^2\theta + 2 s_{12}\sin\theta\cos\theta + s_{22}\sin^2\theta$. Its derivative is twice the covariance
between the turned axes, so the variance peaks exactly where that covariance is zero:
$\tan 2\theta = 2 s_{12} / (s_{11} - s_{22})$. The two variances always add up to the same total.

The first component makes *perpendicular* distances small, and treats both variables alike. The regression line makes
*vertical* distances small, so it is flatter.
"""


def build(result: Components, choices: Choices) -> list[Item]:
    first, second = variable_pair(result, choices, "rotation")
    regression = choices.switch("rotation.line", "Regression line")
    names = [first.value, second.value]
    turn = within_pair(result, *map(result.variables.index, names))
    seen, total = turn.seen, float(np.trace(turn.covariance))
    across, up, between = seen[:, 0, 0], np.maximum(seen[:, 1, 1], 0), seen[:, 0, 1]
    between = np.where(np.abs(between) < 1e-12 * total, 0, between)
    meters = [
        meter(label, values, total, [number(value) for value in values.tolist()])
        for label, values in (("Variance along axis 1", across), ("Variance along axis 2", up), ("Covariance", between))
    ]
    picture = scene(result, choices, turn, names, ["PC1", "PC2"])
    picture["meters"] = meters
    said = (
        f"Turning through {brief(abs(turn.degrees))}° takes the variances from {number(across[0])} and {number(up[0])} "
        f"to {number(across[-1])} and {number(up[-1])}: the components of these two variables alone."
    )
    if regression.value:
        picture["slope"] = slope = float(turn.covariance[0, 1] / turn.covariance[0, 0])
        steepness = brief(np.tan(np.radians(turn.degrees))) if abs(turn.degrees) < 89.999 else "∞"
        said += f" The regression line has slope {brief(slope)}, and the first component {steepness}."
    return [Text(said + sampled(result)), first, second, regression, Animation("rotation-plot", picture)]


PANEL = Panel("rotation", "PCA as a rotation", build, HOW, wide=True, uses=("scores.colour",))
