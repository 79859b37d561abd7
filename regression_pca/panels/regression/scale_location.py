import numpy as np

from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.rowwise import rowwise
from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.panels.cloud import Cloud
from regression_pca.panels.content import Item, Text
from regression_pca.panels.figures import axes
from regression_pca.panels.panel import Panel
from regression_pca.panels.regression.residuals import trend
from regression_pca.wording import brief

HOW = r"""
The size of each standardised residual, as $\sqrt{\lvert r_i \rvert}$, against its fitted value. If the spread is the
same everywhere, the trend is level at about 0.82.
"""


def build(fit: Fit, choices: Choices) -> list[Item]:
    if not fit.sigma:
        return []
    rows = rowwise(fit)
    cloud = Cloud(rows.fitted, np.sqrt(np.abs(rows.standardised)), fit.sample.table, fit.sample.rows)
    smooth = trend(cloud)
    layout = axes(f"Fitted {fit.response}", "√|standardised residual|") | {"dragmode": "lasso"}
    return [
        Text(
            f"The trend runs from {brief(smooth['y'][0], 2)} to {brief(smooth['y'][-1], 2)}."
            " With an even spread it would be flat."
        ),
        cloud.chart("scale-plot", "Scale-location plot", [*cloud.traces(), smooth], layout, choices.selection),
    ]


PANEL = Panel("scale", "Scale and location", build, HOW, uses=(SELECTION,))
