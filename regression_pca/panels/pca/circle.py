import numpy as np

from regression_pca.models.pca.components import Components
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Chart, Item, Text
from regression_pca.panels.figures import MUTED, equal_axes, line, span
from regression_pca.panels.panel import Panel
from regression_pca.panels.pca.arrows import arrows
from regression_pca.panels.pca.axes import component_pair, title
from regression_pca.wording import count

HOW = """
Each arrow's coordinates are its variable's correlations with the two components. An arrow that reaches the circle is
wholly in this plane, and only between such arrows does the angle tell their correlation.
"""
REACH = 1.3


def build(result: Components, choices: Choices) -> list[Item]:
    across, up = component_pair(result, choices, "circle")
    pair = [across.value, up.value]
    tips = result.vectors[:, pair] * np.sqrt(result.variance[pair]) / result.spreads[:, None]
    traces, labels = arrows(tips, result.variables, np.full(2, REACH), (245 if choices.narrow else 320) / (2 * REACH))
    angles = np.linspace(0, 2 * np.pi, 120)
    side = {**span(-REACH, REACH), "showgrid": False, "dtick": 0.5}
    layout = equal_axes(title(result, pair[0]), title(result, pair[1]), side, side)
    well = int(np.sum(np.sum(tips**2, axis=1) > 0.7))
    ring = line(np.cos(angles), np.sin(angles), MUTED, width=1)
    return [
        Text(f"{well:,} of {count(len(tips), 'variable')} with over 70% of their variance in this plane."),
        across,
        up,
        Chart("circle-plot", "Correlation circle", [ring, *traces], layout | {"annotations": labels}, 420),
    ]


PANEL = Panel("circle", "Correlation circle", build, HOW)
