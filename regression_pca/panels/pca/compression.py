import numpy as np

from regression_pca.models.pca.components import Components
from regression_pca.models.pca.interpretation import loadings, matrices
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Beside, Chart, Item, Text
from regression_pca.panels.figures import heatmap
from regression_pca.panels.panel import Panel
from regression_pca.panels.pca.axes import strongest
from regression_pca.wording import brief, count

HOW = r"""
The covariance or correlation matrix is a sum of one simple layer for each component,
$S = \sum_j \lambda_j w_j w_j^\top$. Keeping the first $k$ layers gives the nearest matrix of rank $k$
(the Eckart–Young theorem). All three pictures share one colour scale; change the number of components to watch the
difference fade.
"""
MOST = 24
FILE_NAMES = ("matrix", "approximation", "difference")


def build(result: Components, choices: Choices) -> list[Item]:
    among = np.sort(strongest(loadings(result), MOST))
    whole, kept = matrices(result, among)
    names, k = [result.variables[at] for at in among], result.components
    kind = "correlation" if result.spec.standardise else "covariance"
    pictures = {
        f"S, the {kind} matrix": whole,
        f"Σ λⱼwⱼwⱼ′ over {count(k, 'component')}": kept,
        "The difference": whole - kept,
    }
    columns: list[list[Item]] = []
    for at, (name, values) in enumerate(pictures.items()):
        trace, layout = heatmap(values, names, float(np.abs(whole).max()))
        layout["margin"] = {"t": 8}
        columns.append(
            [Text(name, "caption"), Chart(f"{FILE_NAMES[at]}-plot", name, [trace], layout, 300 + 5 * len(names))]
        )
    said = f"With {count(k, 'component')}, no {kind} here is off by more than {brief(np.abs(whole - kept).max(), 2)}."
    said = "Every component is kept, so nothing is lost." if k == len(result.variance) else said
    said += f" Shown: the {MOST} variables with the largest loadings." if len(among) < len(result.variables) else ""
    return [Text(said), Beside(columns)]


PANEL = Panel("compression", "The matrix, layer by layer", build, HOW, wide=True)
