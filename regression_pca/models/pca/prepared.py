"""The rows, reduced to what every PCA of them needs. Standardising or not, and any number of components, start here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regression_pca.errors import InputError
from regression_pca.linalg import Floats
from regression_pca.linalg.factor import Factor, norms, triangle
from regression_pca.models.pca.imputation import impute, imputing_rank
from regression_pca.models.pca.matrix import Matrix
from regression_pca.models.pca.spec import Preparation
from regression_pca.tables.rows import Rows, Tally, complete_rows
from regression_pca.tables.table import Partitioned, Positions, Table
from regression_pca.wording import count, listing


@dataclass(frozen=True, eq=False)
class Prepared:
    data: Partitioned
    preparation: Preparation
    tally: Tally
    chosen: Sequence[str]  # the variables that go through the steps
    picks: Positions  # those among them that PCA uses
    means: Floats
    root: Floats  # rootᵀroot is the centred XᵀX: the triangular factor, or the centred rows if they are fewer
    constant: int  # how many of the chosen are left out for never varying
    left_out: tuple[str, ...]
    local: Matrix | None

    @cached_property
    def variables(self) -> list[str]:
        return [self.chosen[at] for at in self.picks.tolist()]

    @cached_property
    def deviations(self) -> Floats:
        return norms(self.root) / np.sqrt(self.tally.used - 1)

    @property
    def imputed(self) -> int:
        """The components that filled in missing values, or 0 if none were filled in."""
        return imputing_rank(self.local, self.preparation.impute) if self.local and self.local.imputed else 0

    @property
    def matrix(self) -> Matrix:
        if self.local is None:
            raise InputError("This needs the rows on one machine.", "Use a sample, or a table that is in memory.")
        return self.local

    def centre(self, block: Floats) -> Floats:
        """The variables in use from a block of [1, X], less their means. `block` may be overwritten."""
        x = block[:, 1:] if len(self.picks) == len(self.chosen) else block[:, self.picks + 1]
        x -= self.means
        return x


def prepare(data: Partitioned, preparation: Preparation) -> Prepared:
    names, notes = _choose(data.head, preparation, local=isinstance(data, Table))

    def matrix_of(table: Table) -> Matrix:
        return Matrix(table, _rows(table, names, preparation), names, preparation)

    def reduce(table: Table) -> tuple[Tally, list[Factor]]:
        matrix = matrix_of(table)
        return matrix.rows.tally, matrix.factor()

    if isinstance(data, Table):
        local: Matrix | None = (matrix := matrix_of(data))
        tally = matrix.rows.tally
        _check_rows(tally, data, preparation)
        if preparation.impute:
            local, note = impute(matrix, preparation.impute)
            matrix, notes = local, [*notes, *filter(None, [note])]
        means, root = _from_factors(matrix.factor()) if tally.used > len(names) else _from_rows(matrix.read()[:, 1:])
    elif preparation.impute:
        raise InputError("Imputing needs the rows on one machine.", "Leave incomplete rows out, or use a sample.")
    else:
        tallies, factors = zip(*data.map(reduce), strict=True)
        local, tally = None, sum(tallies, Tally())
        _check_rows(tally, data.head, preparation)
        means, root = _from_factors([factor for part in factors for factor in part])
    if preparation.equal_totals:  # dividing by the totals leaves rounding error in what should be constant
        root = root * (norms(root) > 1e-14 * np.abs(means) * np.sqrt(tally.used))
    picks, remarks = _pick(names, root, preparation.top)
    constant = len(names) - int(np.count_nonzero(root.any(axis=0)))
    if len(picks) < len(names):
        root = root[:, picks] if len(root) <= len(picks) else triangle(root[:, picks])
    notes = [*tally.notes(data.head.filters, preparation.excluded), *notes, *remarks]
    return Prepared(data, preparation, tally, names, picks, means[picks], root, constant, tuple(notes), local)


def _choose(table: Table, preparation: Preparation, local: bool) -> tuple[list[str], list[str]]:
    given, without = preparation.columns, {table[name].name for name in preparation.without}
    columns = table.measurements if given is None else [table[name] for name in dict.fromkeys(given)]
    if text := [column.name for column in columns if not column.numeric]:
        raise InputError(f"PCA needs numbers, but {listing(text)} holds text.", "Leave it out, or set its kind.")
    empty = {column.name for column in columns if local and column.missing == len(table)}
    names = [column.name for column in columns if column.name not in without and column.name not in empty]
    if len(names) < 2:
        found = f"only {names[0]}" if names else "none"
        raise InputError(f"PCA needs at least two number columns, and has {found}.", "Choose more variables.")
    return names, [f"Left out as empty: {listing(sorted(empty))}."] if empty else []


def _rows(table: Table, names: Sequence[str], preparation: Preparation) -> Rows:
    return complete_rows(table, [table[name] for name in names], preparation.excluded, partial=preparation.impute > 0)


def _check_rows(tally: Tally, table: Table, preparation: Preparation) -> None:
    if tally.used < 3:
        remedy = "Impute the missing values, or leave out the emptiest variables." if tally.incomplete else ""
        reasons = " ".join(tally.notes(table.filters, preparation.excluded))
        raise InputError(f"PCA needs at least three rows, and has {tally.used}. {reasons}".strip(), remedy)


def _from_factors(factors: list[Factor]) -> tuple[Floats, Floats]:
    factor = Factor.merge(factors)
    return factor.means, factor.centred


def _from_rows(x: Floats) -> tuple[Floats, Floats]:
    first = x[0].copy()  # taking a row off first leaves exact zeros in a constant column
    with np.errstate(all="ignore"):
        x -= first
        rest = x.mean(axis=0)
        return first + rest, x - rest


def _pick(names: Sequence[str], root: Floats, top: int | None) -> tuple[Positions, list[str]]:
    if not np.abs(root).max() < 1e150:
        raise InputError("The values are too large to square.", "Rescale them by a power of 10.")
    spread = norms(root)
    if spread[spread > 0].min(initial=1) < 1e-150:
        raise InputError("The values are too small to square.", "Rescale them by a power of 10.")
    picks, notes = np.flatnonzero(spread), []
    if constant := [names[at] for at in np.flatnonzero(spread == 0).tolist()]:
        notes.append(f"{count(len(constant), 'constant variable')} left out: {listing(constant)}.")
    if len(picks) < 2:
        raise InputError(f"PCA needs at least two variables that vary. {notes[0]}", "Choose more variables.")
    if top is not None and top < len(picks):
        notes.append(f"Only the {top:,} most variable of {len(picks):,} variables are used.")
        picks = np.sort(np.argsort(-spread, kind="stable")[:top])
    return picks, notes
