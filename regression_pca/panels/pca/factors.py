import numpy as np

from regression_pca.models.pca.components import Components
from regression_pca.models.pca.interpretation import communality, factors
from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.panels.cloud import Cloud
from regression_pca.panels.content import Beside, Grid, Item, Text
from regression_pca.panels.figures import axes, equal_axes
from regression_pca.panels.panel import Panel
from regression_pca.panels.pca.axes import colour_choice, colouring
from regression_pca.panels.pca.weights import by_variable
from regression_pca.wording import count, percent

HOW = r"""
Suppose that $k$ hidden factors $y$, each of variance 1, drive the variables: $x = Ay + \xi$. PCA estimates the
loadings as $A = W \Lambda^{1/2}$ and the factors as standardised scores. A variable's *communality* is the share of its
variance that the factors give; its *uniqueness* is the rest, in $\xi$.

Any rotation of the factors fits equally well. *Varimax* picks the one in which each variable leans on few factors, with
Kaiser's normalisation. This is the principal-component estimate; maximum likelihood, as in R's `factanal`, differs.
"""


def build(result: Components, choices: Choices) -> list[Item]:
    rotate, k = choices.switch("factors.varimax", "Varimax"), result.components
    found, shared = factors(result, rotate.value), communality(result)
    frame = by_variable(result, found.loadings).set_axis(["Variable", *(f"Factor {at + 1}" for at in range(k))], axis=1)
    frame = frame.assign(Communality=shared[frame.index], Uniqueness=1 - shared[frame.index])
    scores = result.project(found.directions[:, :2])
    x, y = scores if k > 1 else (result.rows.positions().astype(float) + 1, scores[0])
    cloud = Cloud(x, y, result.table, result.rows)
    groups, shade = colouring(result, colour_choice(result, choices).value)
    layout = equal_axes("Factor 1", "Factor 2") if k > 1 else axes("Row", "Factor 1", yaxis={"zeroline": True})
    chart = cloud.chart(
        "factor-plot", "Estimated factors", cloud.traces(groups, None, shade), layout, choices.selection, 380
    )
    least = int(shared.argmin())
    said = f"{count(k, 'factor')}: {result.variables[least]} is explained least, at {percent(shared[least])}."
    grid = Grid("factor loadings", frame, shade=float(np.abs(found.loadings).max()), shaded=k)
    return [Text(said), *([rotate] if k > 1 else []), Beside([[grid], [chart]])]


PANEL = Panel("factors", "Loadings and estimated factors", build, HOW, wide=True, uses=(SELECTION, "scores.colour"))
