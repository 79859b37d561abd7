from regression_pca.models.regression.fit import Fit
from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.panels.content import Item
from regression_pca.panels.panel import Panel
from regression_pca.panels.regression.spec import EXCLUDED
from regression_pca.panels.remarks import selected_rows


def build(fit: Fit, choices: Choices) -> list[Item]:
    return selected_rows(fit.data.head, choices, fit.spec.columns, EXCLUDED, fit.spec.excluded)


PANEL = Panel("regression-selection", "", build, wide=True, uses=(SELECTION,))
