"""Typed columns, and the table that holds them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from regression_pca.errors import InputError
from regression_pca.tables.options import Kind, ReadOptions
from regression_pca.wording import count, listing, quote

if TYPE_CHECKING:
    from regression_pca.tables.filters import Filter

Floats = NDArray[np.float64]
Positions = NDArray[np.intp]
Mask = NDArray[np.bool_]
Result = TypeVar("Result")

SECONDS_A_DAY = 86_400
STRETCH = 1 << 16  # rows


def stretches(n: int) -> list[slice]:
    """`n` rows, a few at a time, so that no long column need be copied."""
    return [slice(start, start + STRETCH) for start in range(0, n, STRETCH)]


@dataclass(frozen=True, eq=False)
class Column:
    """Every kind is stored as floats, with NaN for missing: dates as days since 1970, text as places in `words`."""

    name: str
    kind: Kind
    values: Floats
    words: pa.Array | None = None
    doubt: str = ""  # why the column must not enter a model until the user settles how to read it

    @property
    def numeric(self) -> bool:
        return self.words is None

    @cached_property
    def missing(self) -> int:
        return int(np.count_nonzero(np.isnan(self.values)))

    def counted(self, missing: int) -> "Column":
        """For a maker who already knows how many values are missing."""
        vars(self)["missing"] = missing
        return self

    @cached_property
    def range(self) -> tuple[float, float]:
        return float(np.fmin.reduce(self.values)), float(np.fmax.reduce(self.values))

    @property
    def varies(self) -> bool:
        head = self.values[:64]
        return bool(np.fmin.reduce(head) < np.fmax.reduce(head)) or self.range[0] < self.range[1]

    @property
    def mean(self) -> float:
        """Divided first, so that huge values do not overflow."""
        present = len(self.values) - self.missing
        if not (self.numeric and present):
            return np.nan
        return float(sum(np.nansum(self.values[part] / present) for part in stretches(len(self.values))))

    def distinct_in(self, rows: Positions) -> int:
        if self.kind == "label" and self.words is not None:
            return len(self.words.take(rows).unique().drop_null())
        return len(np.unique(self.values[rows]))

    def texts(self, rows: Positions) -> list[str]:
        """The cells at `rows` as text, empty where missing."""
        values = self.values[rows]
        if self.words is not None:
            places = pa.array(values, from_pandas=True).cast(pa.int64())
            return [word or "" for word in self.words.take(places).to_pylist()]
        return ["" if np.isnan(value) else self.spell(value) for value in values.tolist()]

    def spell(self, value: float) -> str:
        """One number or date as text."""
        if self.kind != "date":
            return repr(float(value)).removesuffix(".0")
        return str(np.datetime64(round(value * SECONDS_A_DAY), "s")).removesuffix("T00:00:00").replace("T", " ")

    @cached_property
    def has_times(self) -> bool:
        """For dates: whether any is not at midnight."""
        return bool(np.any(np.abs(np.modf(self.values)[0]) > 0))

    def levels_as_numbers(self, levels: Sequence[str]) -> list[float]:
        """The inverse of `spell`."""
        if self.kind != "date":
            return [float(level) for level in levels]
        return (np.array(levels, "datetime64[s]").astype(float) / SECONDS_A_DAY).tolist()

    def to_pandas(self) -> pd.Series:
        if self.words is not None:
            places = pa.array(self.values, from_pandas=True).cast(pa.int32())
            text = pa.DictionaryArray.from_arrays(places, self.words) if self.kind == "category" else None
            return (self.words.take(places) if text is None else text).to_pandas()
        if self.kind == "date":
            return pd.Series(np.round(self.values * SECONDS_A_DAY * 1000).astype("datetime64[ms]"))
        return pd.Series(self.values)


@dataclass(frozen=True)
class Origin:
    """The file that a table was read from, and the options that the user gave."""

    path: Path
    name: str
    options: ReadOptions
    modified: int  # the file's time when it was read

    @classmethod
    def of(cls, path: Path, name: str, options: ReadOptions) -> "Origin":
        return cls(path.absolute(), name, options, path.stat().st_mtime_ns)

    @property
    def unchanged(self) -> bool:
        return self.path.is_file() and self.path.stat().st_mtime_ns == self.modified


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    name: str
    columns: Sequence[Column]
    notes: tuple[str, ...] = ()
    reading: ReadOptions = field(default_factory=ReadOptions)  # the options in effect, given or worked out
    sheets: tuple[str, ...] = ()
    keep: Mask | None = None  # the rows that pass `filters`; the others stay, so that rows keep their numbers
    filters: tuple["Filter", ...] = ()
    transposed: bool = False
    annotations: tuple[str, ...] = ()  # columns joined from a sample sheet, which stay out of the defaults
    join_notes: tuple[str, ...] = ()
    origin: "Origin | None" = None
    sheet_origin: "Origin | None" = None  # of the joined sample sheet
    lender: pd.DataFrame | None = None  # while it lives, pandas copies the memory that we share before any edit

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def __repr__(self) -> str:
        return f"<Table {self.name}: {count(len(self), 'row')}, {count(len(self.columns), 'column')}>"

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def names(self) -> list[str]:
        return list(self._by_name)

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Column:
        if name in self._by_name:
            return self._by_name[name]
        folded = {known.casefold(): known for known in self._by_name}
        near = get_close_matches(name.casefold(), folded, n=1, cutoff=0.7)
        remedy = f"Did you mean {quote(folded[near[0]])}?" if near else f"Its columns are {listing(self.names, 12)}."
        raise InputError(f"{self.name} has no column {quote(name)}.", remedy)

    def of_kind(self, *kinds: Kind) -> list[Column]:
        return [column for column in self.columns if column.kind in kinds]

    @cached_property
    def measurements(self) -> list[Column]:
        """The number columns that an analysis starts with."""
        return [column for column in self.of_kind("number") if column.name not in self.annotations]

    @property
    def variables(self) -> list[str]:
        """The columns that a dot stands for in a formula."""
        return [column.name for column in self.columns if column.kind != "label"]

    @property
    def all_notes(self) -> list[str]:
        return [*self.notes, *self.join_notes]

    def row_names(self, rows: Positions) -> list[str]:
        """'Alabama (row 1)' or 'Row 1'. Rows count from 1, in the order of the file's data."""
        labels = self[self.reading.label].texts(rows) if self.reading.label else [""] * len(rows)
        numbers = (rows + 1).tolist()
        return [f"{label} (row {n:,})" if label else f"Row {n:,}" for label, n in zip(labels, numbers, strict=True)]

    def to_pandas(self) -> pd.DataFrame:
        frame = pd.DataFrame({column.name: column.to_pandas() for column in self.columns})
        return frame if self.keep is None else frame[self.keep]

    def map(self, work: Callable[["Table"], Result]) -> list[Result]:
        return [work(self)]

    @property
    def head(self) -> "Table":
        return self


class Partitioned(Protocol):
    """Rows that come as one table or as many. Models reach rows only through `map`, and merge what it returns."""

    def map(self, work: Callable[[Table], Result]) -> list[Result]: ...

    @property
    def head(self) -> Table:
        """A table with every column, to tell their names and kinds."""
