import numpy as np

from regression_pca.linalg.smoothing import lowess
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.rowwise import rowwise
from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.panels.cloud import Cloud
from regression_pca.panels.content import Item, Text, Trace
from regression_pca.panels.figures import axes, line
from regression_pca.panels.panel import Panel
from regression_pca.wording import brief

HOW = r"""
A residual is what the model misses: $e_i = y_i - \hat y_i$. If the model is right, the residuals form an even band
around zero. A bend in the trend means a missing curve; a funnel means that the spread is not constant.

The trend is a lowess smooth: at each point, a line fitted to the nearest two thirds of the rows.
With weights, each residual is multiplied by $\sqrt{w_i}$.
"""


def trend(cloud: Cloud) -> Trace:
    x, y = cloud.x, cloud.y
    if np.isnan(y).any():
        x, y = x[~np.isnan(y)], y[~np.isnan(y)]
    at = np.linspace(*cloud.bounds[:2], 50)
    return line(at, lowess(x, y, at) if len(x) else at * np.nan, name="Trend")


def build(fit: Fit, choices: Choices) -> list[Item]:
    rows = rowwise(fit)
    cloud = Cloud(rows.fitted, rows.weighted, fit.sample.table, fit.sample.rows)
    worst = max(int(rows.weighted.argmin()), int(rows.weighted.argmax()), key=lambda at: abs(rows.weighted[at]))
    name = fit.sample.table.row_names(fit.sample.rows.positions(np.array([worst])))[0]
    said = f"The largest miss is {name}, by {brief(rows.residuals[worst])}." if fit.sigma else "Every residual is zero."
    title = "Weighted residual" if fit.spec.weights else "Residual"
    layout = axes(f"Fitted {fit.response}", title, yaxis={"zeroline": True})
    traces = [*cloud.traces(), trend(cloud)]
    chart = cloud.chart("residual-plot", "Residuals against fitted values", traces, layout, choices.selection, 400)
    return [Text(said), chart, Text("Click or lasso points to see their rows, and to exclude them.", "tip")]


PANEL = Panel("residuals", "Residuals", build, HOW, uses=(SELECTION,))
