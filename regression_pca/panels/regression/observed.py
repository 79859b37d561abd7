from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.rowwise import rowwise
from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.panels.cloud import Cloud
from regression_pca.panels.content import Item, Text
from regression_pca.panels.figures import axes, line
from regression_pca.panels.panel import Panel
from regression_pca.wording import number

HOW = r"""
The fitted values $\hat y = X\hat\beta$ combine all the predictors into one number, so this one picture shows the whole
model. A row on the diagonal is fitted exactly, and its height above the diagonal is its residual.
"""


def build(fit: Fit, choices: Choices) -> list[Item]:
    if len(fit.formula.predictors) < 2:
        return []
    rows, response = rowwise(fit), fit.response
    cloud = Cloud(rows.fitted, rows.observed, fit.sample.table, fit.sample.rows)
    traces = [*cloud.traces(), line(cloud.bounds[:2], cloud.bounds[:2])]
    layout = axes(f"Fitted {response}", f"Observed {response}")
    return [
        Text(f"All predictors at once: the two correlate at {number(fit.squared_correlation**0.5)}."),
        cloud.chart("observed-plot", "Observed against fitted values", traces, layout, choices.selection, 300),
    ]


PANEL = Panel("observed", "Observed against fitted", build, HOW, uses=(SELECTION,))
