import numpy as np
import pandas as pd

from regression_pca.models.pca.components import Components
from regression_pca.models.pca.interpretation import communality, reconstruct, reconstruction_error
from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.panels.content import Beside, Chart, Grid, Item, Text
from regression_pca.panels.controls import Entry
from regression_pca.panels.figures import bar_axes, bars
from regression_pca.panels.panel import Panel
from regression_pca.panels.pca.axes import strongest
from regression_pca.wording import count, percent

HOW = r"""
A row can be stored as its $k$ scores and rebuilt as $\hat x = \bar x + W W^\top (x - \bar x)$, with any scaling undone.
The typical error is the standard deviation of $x - \hat x$ in each variable, after any steps such as a log.
"""


def build(result: Components, choices: Choices) -> list[Item]:
    lost, typed = 1 - communality(result), choices.whole("reconstruction.row", "The row")
    wanted = result.rows.find([typed] if typed else choices.selection)
    row = wanted[:1] if len(wanted) else np.zeros(1, np.intp)
    point = result.points(row)
    order = strongest(lost[:, None], len(lost))
    worst = order[np.linspace(0, len(lost) - 1, min(len(lost), 12)).round().astype(int)]
    names = [result.variables[at] for at in worst]
    frame = pd.DataFrame(
        {
            "Variable": result.variables,
            "Value": point[0] * result.scale + result.prepared.means,
            "Rebuilt": reconstruct(result, point)[0],
            "Typical error": reconstruction_error(result),
        }
    )
    position = result.rows.positions(row)
    said = f"Each row is stored as {count(result.components, 'score')} in place of {len(lost):,} values. "
    said += f"{names[0]} suffers most, losing {percent(lost[worst[0]])} of its variance."
    said += " The bars sample the variables from the worst to the best." * (len(lost) > 12)
    if result.components == len(result.variance):
        return [Text("Every component is kept, so each row is rebuilt exactly.")]
    caption = f"Row {typed:,} is not in use. " if typed and not len(wanted) else ""
    chart = Chart(
        "variance-lost-plot",
        "Variance lost by variable",
        [bars(names, 100 * lost[worst])],
        bar_axes("Variance lost (%)", names),
        360,
    )
    return [
        Text(said),
        Entry("reconstruction.row", "Row", choices.get("reconstruction.row", ""), str(position[0] + 1)),
        Beside(
            [
                [chart],
                [
                    Text(caption + result.table.row_names(position)[0], "caption"),
                    Grid(f"row {position[0] + 1} rebuilt", frame),
                ],
            ]
        ),
    ]


PANEL = Panel("reconstruction", "Rows, rebuilt", build, HOW, wide=True, uses=(SELECTION,))
