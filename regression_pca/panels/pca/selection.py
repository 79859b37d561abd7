from regression_pca.models.pca.components import Components
from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.panels.content import Item
from regression_pca.panels.panel import Panel
from regression_pca.panels.pca.spec import EXCLUDED
from regression_pca.panels.remarks import selected_rows


def build(result: Components, choices: Choices) -> list[Item]:
    table = result.table
    columns = [*table.annotations[:4], *result.variables[:8]]
    return selected_rows(table, choices, columns, EXCLUDED, result.spec.preparation.excluded)


PANEL = Panel("pca-selection", "", build, wide=True, uses=(SELECTION,))
