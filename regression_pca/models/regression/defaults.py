"""The model that a new table opens on."""

import numpy as np

from regression_pca.errors import InputError
from regression_pca.linalg import Floats
from regression_pca.linalg.blocks import map_blocks
from regression_pca.linalg.factor import Factor
from regression_pca.models.regression.formula import Formula
from regression_pca.tables.table import Column, Table
from regression_pca.wording import listing

JUDGED_CELLS = 400_000  # above this, evenly spaced rows pick the front runners, which are then judged on all


def default_formula(table: Table) -> Formula:
    """The last number column that varies, on the column most correlated with it."""
    if len(table) < 3:
        rows = "one row" if len(table) == 1 else "two rows"
        raise InputError(f"{table.name} has only {rows} of data.", "Fitting a line takes at least three.")
    numbers = table.measurements
    if not numbers:
        raise InputError(f"{table.name} has no column of numbers.", "Regression and PCA need numbers.", "separator")
    response = next((column for column in reversed(numbers) if column.varies), None)
    return Formula((response or numbers[-1]).name, ((best_predictor(table, response or numbers[-1]),),))


def best_predictor(table: Table, response: Column) -> str:
    for kind in ("number", "date"):
        candidates = [column for column in table.of_kind(kind) if column is not response]
        if candidates and (best := _most_correlated(candidates, response)):
            return best.name
    others = (c for c in [*table.of_kind("category"), *table.of_kind("label")] if c.kind == "category" or c.numeric)
    if response.varies and (other := next((column for column in others if column.varies), None)):
        return other.name
    constant = [column.name for column in table.of_kind("number") if not column.varies]
    problem = f"Nothing in {table.name} varies with {response.name}."
    if constant:
        problem = f"{listing(constant)} {'is' if len(constant) == 1 else 'are'} constant, so there is nothing to fit."
    raise InputError(problem, "Regression needs a number column and one more column, both of which vary.")


def _most_correlated(candidates: list[Column], response: Column) -> Column | None:
    n = len(response.values)
    step = max(min(n * len(candidates) // JUDGED_CELLS, n // 5_000), 1)
    strengths = _trusted(*_correlations(candidates, response, step))
    if step > 1:
        close = strengths >= strengths.max() - 5 * (1 - max(strengths.max(), 0) ** 2) / np.sqrt(n / step)
        candidates = [candidates[at] for at in np.argsort(-strengths, kind="stable")[:8] if close[at]]
        if len(candidates) == 1 and strengths.max() >= 0:
            return candidates[0]
        strengths = _trusted(*np.array([_long_correlation(column, response) for column in candidates]).T)
    return candidates[int(strengths.argmax())] if strengths.max() >= 0 else None


def _trusted(r: Floats, n: Floats) -> Floats:
    """|r|, or −1 where it is undefined or rests on too few rows."""
    return np.where(np.isfinite(r) & (n >= max(3, n.max() / 4)), np.abs(r), -1)


def _long_correlation(column: Column, response: Column) -> tuple[float, int]:
    """As `_correlations`, for one column, without a copy of all its rows."""

    def factor(part: slice) -> list[Factor]:
        x, y = column.values[part], response.values[part]
        both = ~(np.isnan(x) | np.isnan(y))
        return [Factor.of_block(np.array([both[both], x[both], y[both]]).T)] if both.any() else []

    factors = [found for block in map_blocks(factor, len(column.values), 3) for found in block]
    return ((whole := Factor.merge(factors)).correlations[0, 1], whole.n) if factors else (np.nan, 0)


def _correlations(columns: list[Column], response: Column, step: int) -> tuple[Floats, Floats]:
    """Each column's correlation with the response over the rows that they share, and the number of those rows."""
    x = np.stack([column.values[::step] for column in columns])
    y = response.values[::step]
    both = ~np.isnan(x) & ~np.isnan(y)
    n = both.sum(axis=1)
    with np.errstate(all="ignore"):
        centred = []
        for values in (x, np.broadcast_to(y, x.shape)):
            values = np.where(both, values - np.take_along_axis(values, both.argmax(axis=1)[:, None], 1), 0)
            values /= np.abs(values).max(axis=1, keepdims=True)
            values -= both * (values.sum(axis=1) / n)[:, None]
            centred.append(values)
        dx, dy = centred
        r = np.einsum("ij,ij->i", dx, dy) / np.sqrt(np.einsum("ij,ij->i", dx, dx) * np.einsum("ij,ij->i", dy, dy))
    return r, n
