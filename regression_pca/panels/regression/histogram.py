import numpy as np

from regression_pca.linalg.smoothing import quantiles_of_sorted
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.rowwise import rowwise
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Chart, Item, Text
from regression_pca.panels.figures import DATA, axes, faded, line
from regression_pca.panels.panel import Panel
from regression_pca.wording import brief

HOW = r"""
The bars count the residuals. The curve is the normal distribution with mean 0 and standard deviation $\hat\sigma$,
which prediction intervals assume. With many rows, tests of the coefficients hardly depend on it.
"""


def build(fit: Fit, choices: Choices) -> list[Item]:
    if not fit.sigma:
        return []
    rows = rowwise(fit)
    low, lower, upper, high = quantiles_of_sorted(rows.ordered, np.array([0, 0.25, 0.75, 1]))
    edges = np.linspace(low, high if high > low else low + fit.sigma, int(np.clip(2 * fit.n ** (1 / 3), 5, 90)) + 1)
    counts = np.diff(np.append(np.searchsorted(rows.ordered, edges[:-1]), fit.n))
    width, x = edges[1] - edges[0], np.linspace(edges[0], edges[-1], 200)
    normal = fit.n * width / (fit.sigma * np.sqrt(2 * np.pi)) * np.exp(-0.5 * (x / fit.sigma) ** 2)
    columns = {
        "type": "bar",
        "x": edges[:-1] + width / 2,
        "y": counts.astype(float),
        "marker": {"color": faded(DATA, 0.7)},
        "showlegend": False,
        "hovertemplate": "%{y:,} rows near %{x:.3g}<extra></extra>",
    }
    layout = axes("Weighted residual" if fit.spec.weights else "Residual", "Rows") | {"bargap": 0.06}
    return [
        Text(f"Half of the residuals lie between {brief(lower)} and {brief(upper)}."),
        Chart("histogram-plot", "Histogram of the residuals", [columns, line(x, normal, name="Normal")], layout, 300),
    ]


PANEL = Panel("histogram", "Spread of the residuals", build, HOW)
