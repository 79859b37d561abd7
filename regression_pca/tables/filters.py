"""Keep only some rows, by category or range."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_pca.errors import InputError
from regression_pca.tables import dates, numerals
from regression_pca.tables.table import Column, Mask, Table
from regression_pca.wording import listing, quote


@dataclass(frozen=True)
class OneOf:
    column: str
    levels: tuple[str, ...]

    def passes(self, column: Column) -> Mask:
        if column.words is None:
            return np.isin(column.values, self.numbers(column))
        if unknown := set(self.levels) - set(column.words.filter(pc.is_in(column.words, self._set())).to_pylist()):
            raise InputError(f"{column.name} has no value {listing(map(quote, sorted(unknown)))}.", "Check the filter.")
        return np.isin(column.values, np.flatnonzero(np.asarray(pc.is_in(column.words, self._set()))))

    def numbers(self, column: Column) -> list[float]:
        return [_bound(column, level) for level in self.levels]

    def _set(self) -> pa.Array:
        return pa.array(self.levels, pa.large_string())

    def __str__(self) -> str:
        return f"{self.column} is {listing(self.levels).replace(' and ', ' or ')}"


@dataclass(frozen=True)
class Between:
    """Both ends are included, and either may be left empty."""

    column: str
    low: str = ""
    high: str = ""

    def bounds(self, column: Column) -> list[tuple[str, float]]:
        if not column.numeric:
            raise InputError(f"{column.name} is text, so it has no range.", "Filter it by its values.")
        low = [(">=", _bound(column, self.low))] if self.low else []
        if self.high and column.kind == "date" and ":" not in self.high:
            return [*low, ("<", _bound(column, self.high) + 1)]  # the whole of the last day
        return [*low, ("<=", _bound(column, self.high))] if self.high else low

    def passes(self, column: Column) -> Mask:
        compare = {">=": np.greater_equal, "<=": np.less_equal, "<": np.less}
        tests = [compare[sign](column.values, bound) for sign, bound in self.bounds(column)]
        return np.logical_and.reduce([~np.isnan(column.values), *tests])

    def __str__(self) -> str:
        if self.low and self.high:
            return f"{self.column} from {self.low} to {self.high}"
        return f"{self.column} ≥ {self.low}" if self.low else f"{self.column} ≤ {self.high}"


Filter = OneOf | Between


def _bound(column: Column, text: str) -> float:
    if column.kind == "date":
        found = dates.parse(pa.array([text.strip()]), None)
        if found.doubt or np.isnan(found.values[0]):
            raise InputError(f"{quote(text)} is not a clear date for {column.name}.", "Write it like 2024-03-31.")
        return float(found.values[0])
    number = numerals.cast(pa.array([text.strip().replace("−", "-")]), ".")
    if number is None or not np.isfinite(number[0]):
        raise InputError(f"{quote(text)} is not a number for {column.name}.", "Write it like 1234.5.")
    return float(number[0])


def filtered(table: Table, filters: Sequence[Filter]) -> Table:
    if not filters:
        return table
    filters = (*table.filters, *filters)
    keep = np.logical_and.reduce([rule.passes(table[rule.column]) for rule in filters])
    if not keep.any():
        raise InputError(f"No row passes the filter: {'; '.join(map(str, filters))}.", "Widen it or remove it.")
    return replace(table, keep=keep, filters=filters)
