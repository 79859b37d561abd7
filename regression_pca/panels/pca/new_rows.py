import numpy as np
import pandas as pd

from regression_pca.errors import InputError
from regression_pca.models.pca.components import Components
from regression_pca.panels.choices import Choices
from regression_pca.panels.cloud import ALL_POINTS, Cloud, Groups, dots, sample_of
from regression_pca.panels.content import Beside, Chart, Grid, Item, Text
from regression_pca.panels.controls import Attach
from regression_pca.panels.figures import MODEL, MUTED, equal_axes
from regression_pca.panels.panel import Panel
from regression_pca.panels.pca.axes import title
from regression_pca.tables.options import ReadOptions
from regression_pca.wording import count

HOW = """
The new rows go through the same steps, and are centred and scaled by the *original* data's means and standard
deviations. The components do not move. Columns are matched by name.
"""
FILE = "new-rows.file"
LABEL = "A file with the same variables"


def build(result: Components, choices: Choices) -> list[Item]:
    if not (key := choices.get(FILE, "")):
        return [Text("See where other rows fall, without changing the components.", "tip"), Attach(FILE, LABEL, "")]
    try:
        new = result.oriented(choices.open_file(key, ReadOptions(missing=result.table.reading.missing)))
        scores = result.scores_of(new, max(result.components, 2))
    except InputError as error:
        return [Text(str(error), "warning"), Attach(FILE, LABEL, "file")]
    placed = np.flatnonzero(~np.isnan(scores[:, 0]))
    shown = placed[sample_of(len(placed), ALL_POINTS)]
    x, y = result.project(result.vectors[:, :2])
    cloud = Cloud(x, y, result.table, result.rows)
    fresh = dots(scores[shown, 0], scores[shown, 1], new, shown, {"color": MODEL, "size": 9, "symbol": "diamond"})
    # These are not rows of the data, so their numbers must not be where a click would select them.
    fresh["text"], fresh["hovertemplate"] = (
        fresh.pop("customdata"),
        fresh["hovertemplate"].replace("customdata:,", "text"),
    )
    traces = [
        *cloud.traces(Groups(["Original"], [MUTED], lambda part: np.zeros(result.rows.count(part)))),
        fresh | {"name": "New", "showlegend": True},
    ]
    layout = equal_axes(title(result, 0), title(result, 1))
    frame = pd.DataFrame(scores[:, : result.components], columns=result.weights.columns)
    label = new.reading.label
    frame.insert(0, "Row", new[label].to_pandas() if label else np.arange(len(new)) + 1)
    said = f"{count(len(placed), 'row')} of {new.name} placed."
    said += f" {len(new) - len(placed):,} left out for missing or impossible values." if len(placed) < len(new) else ""
    chart = Chart("new-rows-plot", "New rows on the first two components", traces, layout, 380)
    return [Text(said), Attach(FILE, LABEL, new.name), Beside([[chart], [Grid("scores of new rows", frame)]])]


PANEL = Panel("new-rows", "Another file's rows", build, HOW, wide=True)
