import numpy as np

from regression_pca.models.regression.collinearity import correlations
from regression_pca.models.regression.fit import Fit
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Chart, Item, Text
from regression_pca.panels.figures import heatmap
from regression_pca.panels.panel import Panel
from regression_pca.wording import brief

HOW = """
Pearson correlations between the model's columns, with the response last. Blue is positive and orange negative. A
predictor can be nearly given by several others without a strong correlation with any one; its VIF shows that.
"""
MOST = 30


def build(fit: Fit, choices: Choices) -> list[Item]:
    table = correlations(fit)
    if len(table) < 3:
        return []
    among = np.abs(table.to_numpy()[:-1, :-1]) - 2 * np.eye(len(table) - 1)
    first, second = np.unravel_index(among.argmax(), among.shape)
    said = f"The closest pair is {table.index[first]} and {table.index[second]}, at {brief(table.iat[first, second])}."
    shown = [*np.sort(np.argsort(-among.max(axis=0))[: MOST - 1]), -1]
    if len(shown) < len(table):
        said += f" Shown: the {MOST - 1} predictors with the closest partners."
    trace, layout = heatmap(table.to_numpy()[np.ix_(shown, shown)], list(table.index[shown]), 1)
    return [Text(said), Chart("correlation-plot", "Correlation heatmap", [trace], layout, 380 + 6 * len(shown))]


PANEL = Panel("correlations", "Correlations", build, HOW)
