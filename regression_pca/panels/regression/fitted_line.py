from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from regression_pca.linalg import Floats
from regression_pca.models.regression import curves
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.rowwise import rowwise
from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.panels.cloud import Cloud, Groups
from regression_pca.panels.content import Item, Text, Trace
from regression_pca.panels.figures import MODEL, MUTED, PALETTE, axes, band, line, named_ticks, on_axis, segments
from regression_pca.panels.panel import Panel
from regression_pca.wording import brief, estimate, listing, number

HOW = r"""
Least squares picks the coefficients that make the sum of squared vertical distances smallest:
$$\hat\beta = \arg\min_\beta \lVert y - X\beta \rVert^2 = (X^\top X)^{-1} X^\top y.$$
The darker band is a 95% interval for the *mean* response, $\hat y \pm t\,\hat\sigma\sqrt{h}$ with
$h = x^\top (X^\top X)^{-1} x$. The lighter band should hold 95% of *new rows*, $\hat y \pm t\,\hat\sigma\sqrt{1 + h}$.

With several predictors the others are held at their mean or commonest level, and each row is drawn as the line plus
its own residual. A transformed response is turned back into its own units, where the line is a median.
"""
MOST_LEVELS = 30


def build(fit: Fit, choices: Choices) -> list[Item]:
    sample, rows, levels = fit.sample, rowwise(fit), fit.design.levels
    predictors = sorted(fit.formula.predictors, key=lambda name: name in levels)
    along = choices.select("fit.along", "Against", predictors)
    name: str | None = along.value
    by = next((c for c in predictors if c != name and 1 < len(levels.get(c, ())) <= len(PALETTE)), None)
    by = by if name not in levels else None
    held = [other for other in predictors if other not in (name, by)]
    as_observed, show_segments = (
        choices.switch("fit.observed", "Rows as observed"),
        choices.switch("fit.segments", "Residuals"),
    )
    moved = bool(held) and not as_observed.value

    varied = [column for column in (name, by) if column]
    y = curves.partial_response(fit, varied, rows.residuals) if moved else curves.own_units(fit, rows.observed)
    xaxis: dict[str, Any] = {}
    if name is None:
        x = sample.rows.positions().astype(float) + 1
    elif name in levels:
        x = sample.column(name) + np.random.default_rng(0).uniform(-0.22, 0.22, fit.n)
        xaxis = named_ticks(levels[name]) if len(levels[name]) <= MOST_LEVELS else {"showticklabels": False}
    else:
        x = on_axis(sample.table[name], sample.column(name))
        xaxis = {"type": "date" if sample.table[name].kind == "date" else "linear"}
    cloud = Cloud(x, y, sample.table, sample.rows)
    groups = Groups(levels[by], PALETTE[: len(levels[by])], partial(sample.column, by)) if by else None
    under, over = _levels(fit, name) if name in levels and name else _curves(fit, name, by, cloud)
    if show_segments.value:
        part = cloud.shown
        on_line = curves.along(fit, {c: sample.column(c, part) for c in varied}).fit
        ends = on_line if moved or not held else curves.own_units(fit, rows.fitted[part])
        under.append(segments((x[part], y[part]), (x[part], ends), MUTED))

    response = curves.response_name(fit)
    layout = axes(f"{name or 'Row'}{' (the others held fixed)' * moved}", response, xaxis)
    said = f"{response} against {name or 'the row number'}{f', with a line for each {by}' if by else ''}."
    if held:
        said += f" Held fixed: {listing(_held(fit, held), 4)}{'; the rows are moved to match' if moved else ''}."
    chart = cloud.chart("fit-plot", said, [*under, *cloud.traces(groups), *over], layout, choices.selection, 350)
    controls: list[Item] = [along, as_observed] if held else [along] if len(predictors) > 1 else []
    return [Text(said + cloud.caption), *controls, show_segments, chart, Text(equation(fit), "equation")]


def _held(fit: Fit, names: list[str]) -> list[str]:
    values, levels, table = curves.typical(fit), fit.design.levels, fit.sample.table

    def spell(name: str, value: float) -> str:
        if name in levels:
            return levels[name][int(value)]
        return table[name].spell(round(value)) if table[name].kind == "date" else brief(value)

    return [f"{name} at {spell(name, values[name][0])}" for name in names]


def _curves(fit: Fit, name: str | None, by: str | None, cloud: Cloud) -> tuple[list[Trace], list[Trace]]:
    """The bands, to go under the rows, and the lines."""
    bands, lines, spans = [], [], curves.spans(fit, name, by) if name else []
    for level in range(len(fit.design.levels[by])) if by else [0]:
        x: Floats = np.array(cloud.bounds[:2])
        varied = {by: np.array([float(level)])} if by else {}
        if name:
            varied[name] = np.linspace(*spans[level], 160)
            x = on_axis(fit.sample.table[name], varied[name])
        curve = curves.along(fit, varied)
        curve = replace(curve, **{key: np.broadcast_to(value, x.shape) for key, value in vars(curve).items()})
        colour = PALETTE[level] if by else MODEL
        bands.append(band(x, curve.pred_low, curve.pred_high, colour, 0.1, "95% prediction" * (not level)))
        bands.append(band(x, curve.conf_low, curve.conf_high, colour, 0.26, "95% confidence" * (not level)))
        lines.append(line(x, curve.fit, colour))
    return bands, lines


def _levels(fit: Fit, name: str) -> tuple[list[Trace], list[Trace]]:
    at = np.arange(len(fit.design.levels[name]), dtype=float)
    means = curves.along(fit, {name: at})
    wide = segments((at + 0.3, means.pred_low), (at + 0.3, means.pred_high), MODEL, 1)
    narrow = segments((at + 0.3, means.conf_low), (at + 0.3, means.conf_high), MODEL, 5)
    keys = [
        wide | {"name": "95% prediction", "showlegend": True},
        narrow | {"name": "95% confidence", "showlegend": True},
    ]
    return keys, [segments((at - 0.3, means.fit), (at + 0.3, means.fit), MODEL, 2.2)]


def equation(fit: Fit, most: int = 12) -> str:
    """Terms that nearly cancel get the digits that it takes to compute with them."""
    lost = int(np.log10(fit.solution.condition))
    spell = estimate if lost < 3 else lambda value: number(value, min(4 + lost, 15))
    parts = [
        f"{'−' if value < 0 else '+'} {spell(abs(value))}{f' × {column.name}' if column.term else ''}"
        for column, value in zip(fit.columns[:most], fit.estimates, strict=False)
    ]
    parts[0] = parts[0].removeprefix("+ ").replace("− ", "−", 1)
    return f"{fit.response} = {' '.join(parts)}{' + …' if fit.rank > most else ''}"


PANEL = Panel("fit", "Fitted line", build, HOW, uses=(SELECTION,))
