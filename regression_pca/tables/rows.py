"""Which of a table's rows an analysis uses, and why the others are left out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from regression_pca.errors import InputError
from regression_pca.tables.table import Column, Floats, Positions, Table, stretches
from regression_pca.wording import count, listing

Part = slice | Positions
ALL = slice(None)


@dataclass(frozen=True)
class Tally:
    """Counts of rows. Those of several partitions add up."""

    used: int = 0
    total: int = 0
    filtered: int = 0
    excluded: int = 0
    incomplete: int = 0
    weightless: int = 0
    gaps: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(**{name: value + getattr(other, name) for name, value in vars(self).items()})

    def notes(self, filters: Sequence[object], excluded: Sequence[int] = ()) -> list[str]:
        worst = listing((f"{name} ({gaps:,})" for name, gaps in self.gaps.most_common()), 4)
        rows = listing(f"{row:,}" for row in excluded)
        passed = self.total - self.filtered
        sentences = (
            (filters, f"Filter on: {'; '.join(map(str, filters))} ({passed:,} of {count(self.total, 'row')})."),
            (excluded, f"Row {rows} is excluded." if len(excluded) == 1 else f"Rows {rows} are excluded."),
            (self.incomplete, f"{count(self.incomplete, 'row')} left out for missing values in {worst}."),
            (self.weightless, f"{count(self.weightless, 'row')} left out for a weight of zero."),
        )
        return [sentence for applies, sentence in sentences if applies]


@dataclass(frozen=True, eq=False)
class Rows:
    tally: Tally
    index: Positions | None = None  # None stands for every row, which lets blocks be views

    @classmethod
    def every(cls, table: Table) -> "Rows":
        return cls(Tally(len(table), len(table)))

    @property
    def n(self) -> int:
        return self.tally.used

    def count(self, part: Part) -> int:
        return len(range(self.n)[part]) if isinstance(part, slice) else len(part)

    def codes(self, category: Column, part: Part) -> Positions:
        """Each row's level, with missing as one past the last."""
        assert category.words is not None
        return np.fmin(self.take(category.values, part), len(category.words)).astype(np.intp)

    def counts(self, category: Column) -> Positions:
        """How many rows have each of the `codes`."""
        assert category.words is not None
        none = np.zeros(len(category.words) + 1, np.intp)
        return sum((np.bincount(self.codes(category, part), minlength=len(none)) for part in stretches(self.n)), none)

    def take(self, values: Floats, part: Part = ALL) -> Floats:
        """A column's values on some of the rows in use."""
        if self.index is None:
            return values[part]
        index = self.index[part]
        unbroken = isinstance(part, slice) and len(index) and index[-1] - index[0] == len(index) - 1
        return values[index[0] : index[-1] + 1] if unbroken else values[index]

    def positions(self, part: Part = ALL) -> Positions:
        """Where some of the rows in use stand in the table."""
        if self.index is not None:
            return self.index[part]
        return np.arange(*part.indices(self.n)) if isinstance(part, slice) else part

    def find(self, numbers: Sequence[int]) -> Positions:
        """Where the rows with these numbers stand among the rows in use. Rows not in use are passed over."""
        wanted = np.array(numbers, np.intp) - 1
        if self.index is None:
            return wanted[(wanted >= 0) & (wanted < self.n)]
        places = np.searchsorted(self.index, wanted).clip(max=self.n - 1)
        return places[self.index[places] == wanted]

    def place(self, values: Floats) -> Floats:
        """Values of the rows in use, beside the table's rows, with NaN for the others."""
        placed = np.full((self.tally.total, *values.shape[1:]), np.nan)
        placed[ALL if self.index is None else self.index] = values
        return placed


def complete_rows(
    table: Table,
    columns: Sequence[Column],
    excluded: Sequence[int] = (),
    weights: Column | None = None,
    partial: bool = False,
) -> Rows:
    """The rows that pass the table's filter, are not excluded by number, and have a value in every column.

    If `partial`, a value in any one column is enough.
    """
    gappy = [column for column in columns if column.missing]
    if partial and len(gappy) < len(columns):
        gappy = []
    if table.keep is None and not gappy and not excluded and weights is None:
        return Rows.every(table)
    keep = np.ones(len(table), bool) if table.keep is None else table.keep.copy()
    filtered = len(table) - int(np.count_nonzero(keep))
    if outside := [str(row) for row in excluded if not 1 <= row <= len(table)]:
        raise InputError(f"There is no row {listing(outside)} to exclude.", f"Rows run from 1 to {len(table):,}.")
    keep[np.array(excluded, np.intp) - 1] = False
    removed = len(table) - filtered - int(np.count_nonzero(keep))
    gaps, incomplete = Counter[str](), np.full(len(table), partial and bool(gappy))
    for column in gappy:
        absent = np.isnan(column.values) & keep
        gaps[column.name] = int(np.count_nonzero(absent))
        incomplete = incomplete & absent if partial else incomplete | absent
    keep &= ~incomplete
    weightless = keep & (weights.values == 0) if weights else np.zeros(1, bool)
    index = np.flatnonzero(keep & ~weightless)
    tally = Tally(len(index), len(table), filtered, removed, int(incomplete.sum()), int(weightless.sum()), +gaps)
    return Rows(tally, index if len(index) < len(table) else None)
