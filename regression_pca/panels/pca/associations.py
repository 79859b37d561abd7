from regression_pca.models.pca.associations import associations
from regression_pca.models.pca.components import Components
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Grid, Item, Text
from regression_pca.panels.panel import Panel

HOW = r"""
The $R^2$ of each component's scores on one column that PCA did not see: the squared correlation for a number, and the
share of variance between levels for a category. A category with many levels and few rows scores high by chance.
"""


def build(result: Components, choices: Choices) -> list[Item]:
    table = associations(result)
    if table.empty:
        return [Text("There are no other columns to compare with. Join a sample sheet to add some.", "tip")]
    best = table["PC1"].idxmax()
    return [
        Text(f"PC1 goes most with {best}, at R² {table['PC1'][best]:.2f}."),
        Grid("other columns", table.reset_index(names="Column"), shade=1),
    ]


PANEL = Panel("associations", "Other columns", build, HOW, wide=True)
