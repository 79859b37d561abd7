"""Predictions for new rows. A row that cannot be predicted fails alone, and says why."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from regression_pca.errors import InputError
from regression_pca.linalg import Floats
from regression_pca.linalg.blocks import map_blocks
from regression_pca.linalg.factor import norms
from regression_pca.models.regression.curves import estimate, response_name
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.sample import Sample, recode
from regression_pca.tables.cells import Cells
from regression_pca.tables.columns import convert
from regression_pca.tables.options import Kind, ReadOptions
from regression_pca.tables.table import Mask, Table
from regression_pca.wording import listing, quote

OK = "ok"


def _kinds(fit: Fit) -> dict[str, Kind]:
    """How a file of new rows must be read: its few rows could suggest other kinds than the model's."""
    kinds: dict[str, Kind] = {}
    for name in fit.formula.predictors:
        column = fit.data.head[name]
        kinds[name] = "label" if not column.numeric else "date" if column.kind == "date" else "number"
    return kinds


def read_new(fit: Fit, read: Callable[[ReadOptions], Table]) -> Table:
    """New rows with the model's kinds, and with the missing codes and date order of the fitted file."""
    own = fit.data.head.reading
    options = ReadOptions(missing=own.missing, dates=own.dates)
    new = read(options)
    kinds = [(name, kind) for name, kind in _kinds(fit).items() if name in new]
    wrong = [(name, kind) for name, kind in kinds if new[name].kind != kind and (kind != "label" or new[name].numeric)]
    return read(replace(options, kinds=tuple(wrong))) if wrong else new


def typed_row(fit: Fit, values: Mapping[str, str]) -> Table:
    """Typed values, read as a file's cells are."""
    comma = fit.data.head.reading.decimal == "," and any("," in text for text in values.values())
    cells = [pa.chunked_array([[text or None]], pa.string()) for text in values.values()]
    options = ReadOptions(
        decimal="," if comma else ".", dates=fit.data.head.reading.dates, kinds=tuple(_kinds(fit).items())
    )
    columns = convert(Cells(list(values), cells, np.ones(1, np.intp)), str(options.decimal), options)[0]
    for column in columns:
        if column.missing and column.numeric and values[column.name].strip():
            example = "2024-03-31" if column.kind == "date" else "1234.5"
            raise InputError(
                f"{quote(values[column.name])} is not a {column.kind} for {column.name}.", f"Write it like {example}."
            )
    return Table("The typed row", columns)


def predict(fit: Fit, new: Table, level: float = 0.95) -> pd.DataFrame:
    if absent := [name for name in fit.formula.predictors if name not in new]:
        raise InputError(f"{new.name} lacks {listing(absent)}, which the model needs.", "Add them under those names.")
    n, status = len(new), np.full(len(new), OK, object)
    failed = np.zeros(n, bool)

    def flag(rows: Mask, reason: str | list[str], fails: bool = True) -> None:
        status[rows] = np.where(status[rows] == OK, reason, status[rows])
        failed[rows] |= fails

    frame = {}
    for name in fit.formula.predictors:
        column = new[name]
        if column.doubt or (not column.numeric and name not in fit.design.levels):
            raise InputError(column.doubt or f"{name} must be numbers in {new.name}.", "Correct that column.")
        flag(np.isnan(column.values), f"missing {name}")
        frame[name] = _levels(fit, new, name) if name in fit.design.levels else column.values
        unknown = np.isnan(frame[name]) & ~failed
        flag(unknown, [f"unknown {name}: {text}" for text in column.texts(np.flatnonzero(unknown))])
    weights = np.ones(n)
    if fit.spec.weights and fit.spec.weights in new and new[fit.spec.weights].numeric:
        given = new[fit.spec.weights].values
        weights = np.where(given > 0, given, np.nan)

    def block(part: slice) -> Floats:
        rows = fit.design.matrix({k: v[part] for k, v in frame.items()}, part.stop - part.start, response=False)
        with np.errstate(all="ignore"):
            defined, estimable = np.isfinite(rows).all(axis=1), _estimable(fit, rows)
            centred = fit.solution.centre(rows)
            reach = np.sum((centred @ fit.solution.inverse) ** 2, axis=1)
            return np.array([*vars(estimate(fit, centred, weights[part], level)).values(), defined, estimable, reach])

    *numbers, defined, estimable, reach = np.hstack(map_blocks(block, n, len(fit.design.columns)))
    flag(defined == 0, "a transform is undefined for this row")
    flag(estimable == 0, "the data has no such combination of values")
    ranges, farthest = _extent(fit)
    for name, (low, high) in ranges.items():
        flag((frame[name] < low) | (frame[name] > high), f"extrapolation: {name} is outside the data's range", False)
    flag(reach > farthest * (1 + 1e-9), "extrapolation: an unusual combination of values", False)
    columns = ["fit", "conf_low", "conf_high", "pred_low", "pred_high"]
    table = pd.DataFrame({name: np.where(failed, np.nan, v) for name, v in zip(columns, numbers, strict=True)})
    return table.assign(extrapolation=~failed & (status != OK), status=status)


def prediction_notes(fit: Fit, new: Table) -> list[str]:
    notes = []
    if response_name(fit) not in fit.data.head:
        notes.append(f"Predictions are of {response_name(fit)}, which cannot be turned back into one column.")
    if fit.spec.weights and fit.spec.weights not in new:
        notes.append(f"The new rows have no {fit.spec.weights}, so prediction intervals are for a weight of 1.")
    return notes


def _levels(fit: Fit, new: Table, name: str) -> Floats:
    """Levels match as they are spelt, or else in another letter case if that leaves no doubt."""
    levels = fit.design.levels[name]
    places = recode(new[name], levels).copy()
    folded = {level.casefold(): at for at, level in enumerate(levels)}
    unknown = np.flatnonzero(np.isnan(places) & ~np.isnan(new[name].values))
    if len(folded) == len(levels):
        places[unknown] = [folded.get(text.casefold(), np.nan) for text in new[name].texts(unknown)]
    return places


def _estimable(fit: Fit, rows: Floats) -> Mask:
    """Whether each row keeps the relations that made the fit leave columns out."""
    kept = fit.solution.kept
    dropped = [at for at in range(1, rows.shape[1]) if at not in kept]
    if not dropped:
        return np.ones(len(rows), bool)
    raw = fit.factor.raw
    lengths = norms(raw[:, kept])
    relation = np.linalg.lstsq(raw[:, kept] / lengths, raw[:, dropped], rcond=0)[0] / lengths[:, None]
    scale = np.abs(rows[:, kept]) @ np.abs(relation) + norms(raw[:, dropped]) / abs(raw[0, 0])
    return ~(np.abs(rows[:, dropped] - rows[:, kept] @ relation) > 1e-6 * scale).any(axis=1)


def _extent(fit: Fit) -> tuple[dict[str, tuple[float, float]], float]:
    """Each number predictor's range in the rows used, and the farthest that a row lies from their centre."""
    numbers = [name for name in fit.formula.predictors if name not in fit.design.levels]
    solution = fit.solution

    def ends(sample: Sample) -> list[tuple[float, float]]:
        return [(c.min(initial=np.inf), c.max(initial=-np.inf)) for c in map(sample.column, numbers)]

    parts = np.array(fit.over_samples(ends)).reshape(-1, len(numbers), 2) if numbers else np.empty((1, 0, 2))
    reach = fit.over_blocks(lambda rows, _: np.sum((solution.centre(rows) @ solution.inverse) ** 2, axis=1).max())
    ranges = zip(parts[:, :, 0].min(axis=0), parts[:, :, 1].max(axis=0), strict=True)
    return dict(zip(numbers, ranges, strict=True)), max(reach)
