"""The classic mistakes of PCA."""

from dataclasses import replace

import numpy as np

from regression_pca.models.finding import Finding
from regression_pca.models.pca.associations import r_squared
from regression_pca.models.pca.components import Components
from regression_pca.models.pca.spec import PcaSpec
from regression_pca.wording import count, listing, percent

DOMINANT = 0.5  # a few variables' share of all the variance
TRACKS_TOTALS = 0.9  # R² between PC1 and the row totals
LOSES_MUCH = 0.1  # the share of rows left out for missing values


def diagnose(result: Components) -> list[Finding[PcaSpec]]:
    return [finding for check in (_units, _totals, _lost_rows) if (finding := check(result))]


def _units(result: Components) -> Finding[PcaSpec] | None:
    """A few variables with far more variance than the middle one, or up to half of them with vastly more."""
    order = np.argsort(-result.spreads)
    variances = result.spreads[order] ** 2
    shares, middle = np.cumsum(variances) / variances.sum(), variances[len(variances) // 2]
    few = int(np.searchsorted(shares, DOMINANT)) + 1
    vast = variances[few - 1] > 1_000 * middle
    if result.spec.standardise or not (vast or (few <= 3 and variances[few - 1] > 10 * middle)):
        return None
    text = (
        f"{listing(result.variables[at] for at in order[:few])} {'holds' if few == 1 else 'hold'} "
        f"{percent(shares[few - 1])} of all the variance, so PC1 ({percent(result.proportion[0])}) mostly shows "
        "which numbers are largest in their units."
    )
    return Finding("Units decide", text, "Standardise", replace(result.spec, standardise=True))


def _totals(result: Components) -> Finding[PcaSpec] | None:
    """Only for many amounts that are never negative, where a row's total may be a matter of sampling."""
    prepared, steps = result.prepared, result.spec.preparation
    if steps.equal_totals or len(prepared.chosen) < 8 or np.sum(np.minimum(result.vectors[:, 0], 0) ** 2) > 0.1:
        return None
    some = np.arange(0, result.n, max(result.n * len(prepared.chosen) // 2_000_000, 1))
    raw = prepared.matrix.raw(some)[:, 1:]
    totals = np.nansum(raw, axis=1)
    levels = np.nanmean(raw, axis=0)  # counts of different things differ in level, where scores on one scale do not
    if np.any(raw < 0) or totals.min() <= 0 or levels.max() < 2 * levels.min():
        return None
    first = (result.points(some) @ result.vectors[:, 0])[None]
    strength = r_squared(first, np.log(totals) if steps.log else totals)[0]
    if not strength >= TRACKS_TOTALS:
        return None
    text = f"PC1 only tracks each row's total (R² {strength:.2f}). In counts that is often the amount sampled."
    remedied = replace(result.spec, preparation=replace(steps, equal_totals=True))
    return Finding("Totals decide", text, "Scale rows to equal totals", remedied)


def _lost_rows(result: Components) -> Finding[PcaSpec] | None:
    lost, steps = result.prepared.tally.incomplete, result.spec.preparation
    if steps.impute or lost < LOSES_MUCH * (lost + result.n):
        return None
    text = f"Missing values cost {count(lost, 'row')}, {percent(lost / (lost + result.n), 0)} of the data."
    remedied = replace(result.spec, preparation=replace(steps, impute=2))
    return Finding("Many rows lost", text, "Impute the missing values", remedied)
