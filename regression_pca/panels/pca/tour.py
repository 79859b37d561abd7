from regression_pca.models.pca.components import Components
from regression_pca.models.pca.rotation import into_leading_plane
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Animation, Item, Text
from regression_pca.panels.panel import Panel
from regression_pca.panels.pca.axes import variable_pair
from regression_pca.panels.pca.scenes import meter, sampled, scene
from regression_pca.wording import percent

HOW = r"""
A scatter plot of two variables is one shadow of a cloud with an axis for every variable. Here the plane that catches
the shadow tilts, by the shortest way, into the plane of the first two components. Every frame is a true projection
$XF$ with $F^\top F = I$, and the variance in view is $\operatorname{tr}(F^\top S F)$.
No plane shows more than the last.
"""


def build(result: Components, choices: Choices) -> list[Item]:
    first, second = variable_pair(result, choices, "tour")
    names = [first.value, second.value]
    turn = into_leading_plane(result, *map(result.variables.index, names))
    shares = turn.seen.trace(axis1=1, axis2=2) / result.variance.sum()
    picture = scene(result, choices, turn, names, ["PC1", "−PC2" if turn.mirrored else "PC2"])
    picture |= {
        "meters": [meter("Variance in view", shares, 1, [percent(s, 2) for s in shares.tolist()])],
        "tilts": True,
    }
    said = f"These two variables show {percent(shares[0])} of the variance; PC1 and PC2 show {percent(shares[-1])}."
    return [Text(said + sampled(result)), first, second, Animation("tour-plot", picture)]


PANEL = Panel("tour", "Rotation in all dimensions", build, HOW, uses=("scores.colour",))
