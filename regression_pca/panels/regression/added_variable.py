import numpy as np

from regression_pca.models.regression.collinearity import added_variable, slope_places
from regression_pca.models.regression.fit import Fit
from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.panels.cloud import Cloud
from regression_pca.panels.content import Item, Text
from regression_pca.panels.figures import axes, line
from regression_pca.panels.panel import Panel
from regression_pca.wording import estimate

HOW = r"""
Regress both the response and one predictor on all the *other* predictors, and plot what is left of each. The slope of
this cloud is exactly the predictor's coefficient in the full model (the Frisch–Waugh–Lovell theorem), so it shows
which rows that coefficient rests on.
"""


def build(fit: Fit, choices: Choices) -> list[Item]:
    places = {fit.columns[at].name: at for at in slope_places(fit)}
    if len(places) < 2:
        return []
    term = choices.select("added.term", "Predictor", places.keys())
    slope = fit.estimates[places[term.value]]
    cloud = Cloud(*added_variable(fit, places[term.value]), fit.sample.table, fit.sample.rows)
    ends = np.array(cloud.bounds[:2])
    layout = axes(f"{term.value}, after the others", f"{fit.response}, after the others")
    traces = [*cloud.traces(), line(ends, slope * ends)]
    return [
        Text(f"What {term.value} adds to the other predictors: the slope is its coefficient, {estimate(slope)}."),
        term,
        cloud.chart("added-plot", "Added-variable plot", traces, layout, choices.selection, 360),
    ]


PANEL = Panel("added", "Added-variable plot", build, HOW, uses=(SELECTION,))
