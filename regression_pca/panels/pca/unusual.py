import numpy as np

from regression_pca.models.pca.components import Components
from regression_pca.models.pca.unusual import blame, distances
from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.panels.cloud import Cloud
from regression_pca.panels.content import Beside, Chart, Item, Text
from regression_pca.panels.figures import DATA, MODEL, axes, bar_axes, bars, line
from regression_pca.panels.panel import Panel
from regression_pca.panels.pca.axes import strongest
from regression_pca.wording import listing, percent

HOW = r"""
Hotelling's $T^2 = \sum_{j \le k} t_j^2 / \lambda_j$ says how far out a row lies *within* the kept components:
an extreme case of the usual pattern. The distance $\lVert x - W W^\top x \rVert$ says how far it lies
*from* them: a row that breaks the pattern. Normal data would put 1% of the rows past each dashed line.

The bars split both measures among the variables, for the selected row.
"""


def build(result: Components, choices: Choices) -> list[Item]:
    found = distances(result)
    cloud = Cloud(found.t_squared, found.distance, result.table, result.rows)
    right, top = max(cloud.bounds[1], found.t_squared_limit), max(cloud.bounds[3], found.distance_limit) or 1
    limits = line(
        [found.t_squared_limit] * 2 + [np.nan, 0, right],
        [0, top, np.nan] + [found.distance_limit] * 2,
        MODEL,
        "99% limits",
        1.2,
        "dash",
    )
    layout = axes("Hotelling's T²", "Distance to the kept components") | {"dragmode": "lasso"}
    chart = cloud.chart(
        "unusual-rows-plot", "T² against distance", [*cloud.traces(), limits], layout, choices.selection, 380
    )

    excess, selected = found.excess, result.rows.find(choices.selection)
    row = int(selected[excess[selected].argmax()] if len(selected) else excess.argmax())
    point, in_t, in_distance = blame(result, row)
    parts = np.column_stack([in_t / (found.t_squared[row] or 1), in_distance / (in_distance.sum() or 1)])
    parts[:, 1] *= found.distance_limit > 0
    severity = [found.t_squared[row] / found.t_squared_limit, (found.distance[row] / (found.distance_limit or 1)) ** 2]
    heavy = strongest((parts @ severity)[:, None], 8)
    names = [f"{result.variables[at]} ({'high' if point[at] > 0 else 'low'})" for at in heavy]
    traces = [
        bars(names, 100 * parts[heavy, 0], DATA, "of T²"),
        bars(names, 100 * parts[heavy, 1], MODEL, "of distance²"),
    ]
    name = result.table.row_names(result.rows.positions(np.array([row])))[0]
    beyond = int(np.sum(excess > 1))
    said = (
        f"{beyond:,} of {result.n:,} rows ({percent(beyond / result.n)}) past a limit. {name} is "
        f"{'selected' if len(selected) else 'the most unusual'}, mainly for {listing(names[:2])}."
    )
    reasons = Chart("unusual-variables-plot", "What makes the row unusual", traces, bar_axes("Share (%)", names), 380)
    return [Text(said), Beside([[chart], [reasons]]), Text("Click a point to see what makes it unusual.", "tip")]


PANEL = Panel("unusual", "T² and distance", build, HOW, wide=True, uses=(SELECTION,))
