import pandas as pd

from regression_pca.linalg import Floats
from regression_pca.models.pca.components import Components
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Grid, Item, Text
from regression_pca.panels.controls import Select
from regression_pca.panels.panel import Panel
from regression_pca.panels.pca.axes import strongest
from regression_pca.wording import count

HOW = r"""
A row's score on a component is a weighted sum of its centred (and, if standardised, scaled) values, $t_j = X w_j$.
The weights $w_j$ are a unit eigenvector. Its sign is arbitrary; here the largest weight is made positive.
"""
MOST_ROWS = 100


def by_variable(result: Components, values: Floats, sort_on: Floats | None = None) -> pd.DataFrame:
    """In the file's order, unless there is something to sort on or too many to show."""
    frame = result.by_variable(values).reset_index(names="Variable")
    if sort_on is None and len(frame) <= MOST_ROWS:
        return frame
    return frame.iloc[strongest(values if sort_on is None else sort_on, len(frame))]


def build(result: Components, choices: Choices) -> list[Item]:
    said = f"How each variable enters the {count(result.components, 'kept component')}."
    names = {at + 1: name for at, name in enumerate(result.weights.columns)}
    flipped = Select("pca.flipped", "Flip the sign of", [n for n in result.spec.flipped if n in names], names, "none")
    return [
        Text(said),
        flipped,
        Grid("weights", by_variable(result, result.kept), shade=float(abs(result.kept).max()), most=MOST_ROWS),
    ]


PANEL = Panel("weights", "Weights", build, HOW)
