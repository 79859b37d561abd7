from collections.abc import Callable

import numpy as np

from regression_pca.linalg import Floats
from regression_pca.models.pca import interpretation
from regression_pca.models.pca.components import Components
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Grid, Item, Text
from regression_pca.panels.panel import Panel
from regression_pca.panels.pca.weights import by_variable
from regression_pca.wording import percent

HOW = r"""
Tools call three different things "loadings".

| Here | Formula | R | scikit-learn | SPSS |
| --- | --- | --- | --- | --- |
| Weights | $w_{ij}$ | `prcomp`'s `rotation`, `princomp`'s `loadings` | `components_` | not shown |
| Loadings | $w_{ij}\sqrt{\lambda_j}$ | `psych::principal`'s `loadings` | not shown | raw component matrix |
| Correlations | $w_{ij}\sqrt{\lambda_j} / s_i$ | FactoMineR's `var$cor` | not shown | (rescaled) component matrix |

For standardised variables $s_i = 1$, and the last two agree. A contribution is $w_{ij}^2$.
"""
MEASURES: dict[str, tuple[Callable[[Components], Floats], str]] = {
    "Weights": (
        lambda result: result.kept,
        "Unit eigenvectors: R's prcomp calls them rotation, princomp loadings, and scikit-learn components_.",
    ),
    "Loadings": (
        interpretation.loadings,
        "Weights × the component's standard deviation: SPSS's component matrix, and the loadings of R's psych.",
    ),
    "Correlations": (
        interpretation.correlations,
        "Between each variable and each component: SPSS's rescaled component matrix, and FactoMineR's var$cor.",
    ),
    "Contributions": (interpretation.contributions, "Squared weights: each variable's share of a component."),
}


def build(result: Components, choices: Choices) -> list[Item]:
    shown = choices.select("loadings.measure", "Show", MEASURES.keys(), "Loadings")
    order = choices.select("loadings.sort", "Sort by size on", dict(enumerate(result.weights.columns)), empty="nothing")
    measure, meaning = MEASURES[shown.value]
    values = measure(result)
    frame = by_variable(result, values, None if order.value is None else values[:, [order.value]])
    formats = (
        dict.fromkeys(frame.columns[1:], lambda share: percent(share, 2)) if shown.value == "Contributions" else {}
    )
    return [Text(meaning), shown, order, Grid(shown.value.lower(), frame, formats, shade=float(np.abs(values).max()))]


PANEL = Panel("loadings", "Weights, loadings and correlations", build, HOW)
