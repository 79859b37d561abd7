"""How the components go with things that PCA did not see, and the classic mistakes that this reveals."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regression_pca.linalg import Floats
from regression_pca.models.pca.components import Components, component_name
from regression_pca.models.pca.spec import PcaSpec
from regression_pca.tables.table import Column
from regression_pca.wording import count, listing, percent

MOST_COLUMNS = 40
MOST_COMPONENTS = 10
DOMINANT = 0.5  # one variable's share of all the variance
TRACKS_TOTALS = 0.9  # R² between PC1 and the row totals
LOSES_MUCH = 0.1  # the share of rows left out for missing values


def other_columns(result: Components) -> list[Column]:
    """Columns outside the PCA that vary, categories first."""
    chosen = set(result.prepared.chosen)
    others = (c for c in result.table.columns if c.name not in chosen and c.kind != "label" and c.varies)
    return sorted(others, key=lambda column: column.numeric)[:MOST_COLUMNS]


def associations(result: Components) -> pd.DataFrame:
    """R² of each kept component on each other column: a line for a number, a mean for each level of a category."""
    columns, kept = other_columns(result), min(result.components, MOST_COMPONENTS)
    scores = result.project(result.kept[:, :kept]) if columns else np.empty((kept, 0))
    rows = {column.name: r_squared(scores, result.rows.take(column.values), column.numeric) for column in columns}
    table = pd.DataFrame.from_dict(rows, orient="index", columns=[component_name(at) for at in range(kept)])
    return table.dropna(how="all")


def r_squared(scores: Floats, values: Floats, numeric: bool = True) -> Floats:
    known = ~np.isnan(values)
    if not known.all():
        scores, values = scores[:, known], values[known]
    if len(values) < 3 or values.min() == values.max():
        return np.full(len(scores), np.nan)
    scores = scores - scores.mean(axis=1, keepdims=True)
    total = np.einsum("ij,ij->i", scores, scores)
    if numeric:
        centred = (values - values.mean()) / np.ptp(values)
        explained = (scores @ centred) ** 2 / (centred @ centred)
    else:
        levels = values.astype(np.intp)
        sizes = np.maximum(np.bincount(levels), 1)
        explained = np.array([np.sum(np.bincount(levels, score) ** 2 / sizes) for score in scores])
    return np.minimum(explained / np.where(total > 0, total, np.nan), 1)


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str
    remedy: str
    remedied: PcaSpec

    def __str__(self) -> str:
        return f"{self.kind}: {self.text} Remedy: {self.remedy}."


def diagnose(result: Components) -> list[Finding]:
    return [finding for check in (_units, _totals, _lost_rows) if (finding := check(result))]


def _units(result: Components) -> Finding | None:
    variances = result.spreads**2
    order = np.argsort(-variances)[: max(min(3, len(variances) // 10), 1)]
    shares = np.cumsum(variances[order]) / variances.sum()
    if (
        result.spec.standardise
        or shares[-1] < DOMINANT
        or variances.max() < 10 * np.median(np.delete(variances, order[0]))
    ):
        return None
    few = int(np.searchsorted(shares, DOMINANT)) + 1
    text = (
        f"{listing(result.variables[at] for at in order[:few])} {'holds' if few == 1 else 'hold'} "
        f"{percent(shares[few - 1])} of all the variance, so PC1 ({percent(result.proportion[0])}) mostly shows "
        "which numbers are largest in their units."
    )
    return Finding("Units decide", text, "Standardise", replace(result.spec, standardise=True))


def _totals(result: Components) -> Finding | None:
    """Only for many amounts that are never negative, where a row's total may be a matter of sampling."""
    prepared, steps = result.prepared, result.spec.preparation
    if steps.equal_totals or len(prepared.chosen) < 8 or np.sum(np.minimum(result.vectors[:, 0], 0) ** 2) > 0.1:
        return None
    some = np.arange(0, result.n, max(result.n * len(prepared.chosen) // 2_000_000, 1))
    raw = prepared.matrix.raw(some)[:, 1:]
    totals = np.nansum(raw, axis=1)
    if np.any(raw < 0) or totals.min() <= 0:
        return None
    first = (result.points(some) @ result.vectors[:, 0])[None]
    strength = r_squared(first, np.log(totals) if steps.log else totals)[0]
    if not strength >= TRACKS_TOTALS:
        return None
    text = f"PC1 only tracks each row's total (R² {strength:.2f}). In counts that is often the amount sampled."
    remedied = replace(result.spec, preparation=replace(steps, equal_totals=True))
    return Finding("Totals decide", text, "Scale rows to equal totals", remedied)


def _lost_rows(result: Components) -> Finding | None:
    lost, steps = result.prepared.tally.incomplete, result.spec.preparation
    if steps.impute or lost < LOSES_MUCH * (lost + result.n):
        return None
    text = f"Missing values cost {count(lost, 'row')}, {percent(lost / (lost + result.n), 0)} of the data."
    remedied = replace(result.spec, preparation=replace(steps, impute=min(2, len(result.variables) - 1)))
    return Finding("Many rows lost", text, "Impute the missing values", remedied)
