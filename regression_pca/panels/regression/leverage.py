import numpy as np

from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.rowwise import rowwise
from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.panels.cloud import Cloud
from regression_pca.panels.content import Item, Text
from regression_pca.panels.figures import MODEL, axes, line, span
from regression_pca.panels.panel import Panel
from regression_pca.wording import brief, count

HOW = r"""
Leverage $h_i$, the diagonal of $H$, says how unusual a row's predictors are. A row moves the fit only if it also has
a large residual. Cook's distance combines the two, $D_i = \frac{r_i^2}{p} \frac{h_i}{1 - h_i}$, and measures how far
all the coefficients would move without the row. Rows beyond the dashed curves deserve a look.
"""


def build(fit: Fit, choices: Choices) -> list[Item]:
    if not fit.sigma:
        return []
    rows, sample = rowwise(fit), fit.sample
    cloud = Cloud(rows.leverage, rows.standardised, sample.table, sample.rows)
    _, right, bottom, top = cloud.bounds
    h = np.linspace(right / 200, min(right * 1.05, 0.999), 200)
    traces = cloud.traces()
    for distance, dash in ((0.5, "dot"), (1, "dash")):
        r = np.sqrt(distance * fit.rank * (1 - h) / h)
        if r[-1] > max(top, -bottom):
            continue
        traces.append(line(np.r_[h, np.nan, h], np.r_[r, np.nan, -r], MODEL, f"Cook's distance {distance}", 1.2, dash))
    worst = np.array([np.nan_to_num(rows.cooks_distance).argmax()])
    name = sample.table.row_names(sample.rows.positions(worst))[0]
    said = f"{name} has the most influence, with Cook's distance {brief(rows.cooks_distance[worst[0]])}."
    if forced := int(np.isnan(rows.standardised).sum()):
        said += f" Not drawn: {count(forced, 'row')} with leverage 1, which the fit must pass through."
    pad = 0.08 * (top - bottom) or 1
    yaxis = {"zeroline": True, **span(bottom - pad, top + pad)}
    layout = axes("Leverage", "Standardised residual", yaxis=yaxis) | {"dragmode": "lasso"}
    return [Text(said), cloud.chart("leverage-plot", "Residuals against leverage", traces, layout, choices.selection)]


PANEL = Panel("leverage", "Leverage and influence", build, HOW, uses=(SELECTION,))
