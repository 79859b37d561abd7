import numpy as np

from regression_pca.linalg import Floats
from regression_pca.models.pca.associations import r_squared
from regression_pca.models.pca.components import Components, component_name
from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.panels.cloud import Cloud, Groups
from regression_pca.panels.content import Fold, Item, Text, Trace
from regression_pca.panels.figures import DATA, equal_axes, line, plain, span
from regression_pca.panels.panel import Panel
from regression_pca.panels.pca.arrows import MOST_ARROWS, arrows
from regression_pca.panels.pca.axes import colour_choice, colouring, component_pair, title
from regression_pca.tables.rows import ALL
from regression_pca.wording import brief

HOW = r"""
Dots are rows and arrows are variables. A row lies far along an arrow if its value of that variable is high.

- **Distance** scaling draws the scores $X W$ and the weights $W$, so distances between rows are as true as two
  dimensions allow.
- **Correlation** scaling gives each axis variance 1 and draws the loadings $W \Lambda^{1/2}$, so the cosine between
  two arrows approximates their correlation. R's `biplot` does this.

Arrows are stretched by one common factor to fill the plot. An ellipse holds 95% of a normal distribution with its
group's mean and covariance.
"""
SCALINGS = {"distance": "Distance", "correlation": "Correlation"}
MOST_ROW_LABELS = 200


def build(result: Components, choices: Choices) -> list[Item]:
    across, up = component_pair(result, choices, "scores")
    pair = [across.value, up.value]
    colour = colour_choice(result, choices)
    categories = [column.name for column in result.table.of_kind("category")]
    shape = choices.select("scores.shape", "Shape", categories, empty="none")
    scaling = choices.select("scores.scaling", "Scaling", SCALINGS)
    ellipses, labels = (
        choices.switch("scores.ellipses", "95% ellipses"),
        choices.switch("scores.labels", "Row labels", result.n <= 12),
    )
    show_arrows = choices.switch("scores.arrows", "Arrows", len(result.variables) <= 2_000)

    weights, deviations = result.vectors[:, pair], result.real_deviations[pair]
    by_distance = scaling.value == "distance"
    scores = result.project(weights if by_distance else weights / deviations)
    cloud = Cloud(scores[0], scores[1], result.table, result.rows)
    groups, shade = colouring(result, colour.value)
    traces = cloud.traces(groups, colouring(result, shape.value)[0], shade)
    outlines = _ellipses(scores, groups) if ellipses.value else []
    traces += outlines + ([_row_labels(cloud)] if labels.value else [])

    # The plot has equal scales and is at least this many pixels across and up, whatever the window.
    room = np.array([245.0, 300.0] if choices.narrow else [320.0, 345.0])
    extent = np.abs(np.reshape(cloud.bounds, (2, 2))).max(axis=1)
    extent = np.max([extent, *([np.abs(o["x"]).max(), np.abs(o["y"]).max()] for o in outlines)], axis=0)
    pixels = 1 / max(np.max(2.16 * extent / room), 1e-300)
    reach = room / 2 / pixels
    sides = [span(-half, half) for half in reach.tolist()]
    layout = equal_axes(title(result, pair[0]), title(result, pair[1]), *sides)
    said = _association(result, colour.value, scores, pair)
    if show_arrows.value:
        tips = weights if by_distance else weights * np.sqrt(result.variance[pair])
        stretch = 0.66 / np.max(np.abs(tips) / reach)
        drawn, layout["annotations"] = arrows(tips * stretch, result.variables, reach, pixels)
        traces += drawn
        said += f" Arrows are {'weights' if by_distance else 'loadings'}\u00a0×\u00a0{brief(stretch, 2)}"
        said += f", the longest {MOST_ARROWS}." if len(tips) > MOST_ARROWS else "."
    if result.components == 1:
        said += " PC2 is not kept, and is drawn only to make a plane."
    more = [scaling, *([shape] if categories else []), show_arrows, ellipses, labels]
    return [
        Text((said + cloud.caption).strip() or "Each dot is a row."),
        across,
        up,
        colour,
        cloud.chart("biplot", "Biplot of rows and variables", traces, layout, choices.selection, 460),
        Fold("More options", more),
    ]


def _association(result: Components, name: str | None, scores: Floats, pair: list[int]) -> str:
    if not name:
        return ""
    column = result.table[name]
    shares = r_squared(scores, result.rows.take(column.values), column.numeric)
    if np.isnan(shares).any():
        return ""
    first, second = (f"{component_name(at)} (R² {share:.2f})" for at, share in zip(pair, shares, strict=True))
    if max(shares) < 0.1:
        return f"{name} hardly goes with {first} or {second}."
    return (
        f"{name} goes with {first} more than {second}."
        if shares[0] > shares[1]
        else f"{name} goes with {second} more than {first}."
    )


def _ellipses(scores: Floats, groups: Groups | None) -> list[Trace]:
    angles = np.linspace(0, 2 * np.pi, 90)
    circle = np.sqrt(-2 * np.log(0.05)) * np.array([np.cos(angles), np.sin(angles)])
    traces, places = [], groups.of_rows(ALL) if groups else None
    for at, colour in enumerate(groups.colours if groups else [DATA]):
        members = scores[:, places == at] if groups else scores
        if members.shape[1] >= 3:
            variances, directions = np.linalg.eigh(np.cov(members))
            outline = members.mean(axis=1)[:, None] + directions * np.sqrt(np.maximum(variances, 0)) @ circle
            traces.append(line(outline[0], outline[1], colour, width=1.4))
    return traces


def _row_labels(cloud: Cloud) -> Trace:
    """The rows furthest out, if there are too many to label all."""
    shown = cloud.shown
    part = shown[
        np.argsort(-np.hypot(cloud.x[shown], cloud.y[shown]))[
            : MOST_ROW_LABELS if len(shown) <= MOST_ROW_LABELS else 30
        ]
    ]
    positions, label = cloud.rows.positions(part), cloud.table.reading.label
    texts = cloud.table[label].texts(positions) if label else [f"{position + 1:,}" for position in positions]
    words = {"mode": "text", "text": [plain(text, 18) for text in texts], "textposition": "top center"}
    return line(cloud.x[part], cloud.y[part]) | words | {"textfont": {"size": 10}}


PANEL = Panel("scores", "Biplot", build, HOW, uses=(SELECTION,))
