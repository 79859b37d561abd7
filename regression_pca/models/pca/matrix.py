"""One table's rows as PCA sees them, after the steps that work row by row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regression_pca.errors import InputError
from regression_pca.linalg import Floats
from regression_pca.linalg.blocks import Result, map_blocks, map_rows
from regression_pca.linalg.factor import Factor
from regression_pca.models.pca.spec import ROW_TOTAL, Preparation
from regression_pca.tables.rows import ALL, Part, Rows
from regression_pca.tables.table import Positions, Table
from regression_pca.wording import brief

MANY_COLUMNS = 1_000  # above this, one stacked copy is quicker than gathering each block column by column


@dataclass(frozen=True, eq=False)
class Matrix:
    table: Table
    rows: Rows
    names: Sequence[str]
    preparation: Preparation
    imputed: tuple[Positions, Floats] | None = None  # the incomplete rows, and those rows filled in

    @cached_property
    def _stacked(self) -> Floats:
        return np.array([self.table[name].values for name in self.names]).T

    def raw(self, part: Part = ALL) -> Floats:
        """[1, X] before any step."""
        wide = len(self.names) > MANY_COLUMNS
        block = np.empty((self.rows.count(part), 1 + len(self.names)), order="F")
        block[:, 0] = 1
        if wide:
            block[:, 1:] = self.rows.take(self._stacked, part)
        else:
            for at, name in enumerate(self.names, 1):
                block[:, at] = self.rows.take(self.table[name].values, part)
        return block

    def read(self, part: Part = ALL, strict: bool = True) -> Floats:
        """[1, X] after the steps. Unless `strict`, a cell that a step cannot take is left undefined."""
        block, steps = self.raw(part), self.preparation
        x = block[:, 1:]
        with np.errstate(all="ignore"):
            if steps.equal_totals:
                totals = np.nansum(x, axis=1, keepdims=True)
                if strict:
                    self._refuse(x < 0, x, part, "Scaling rows to equal totals needs counts or amounts")
                    self._refuse((totals == 0) & (x == 0), x, part, "A row that adds up to 0 cannot be scaled")
                x *= ROW_TOTAL / totals
            if steps.log:
                if strict:
                    floor = 0 if steps.log == "log" else -1
                    self._refuse(x <= floor, x, part, f"{steps.log} needs values above {floor}")
                x[:] = np.log(x) if steps.log == "log" else np.log1p(x) / np.log(2)
        if self.imputed:
            incomplete, filled = self.imputed
            gappy = np.flatnonzero(np.isnan(x).any(axis=1))
            places = gappy + (part.start or 0) if isinstance(part, slice) else part[gappy]
            x[gappy] = filled[np.searchsorted(incomplete, places)]
        return block

    def _refuse(self, wrong: np.ndarray, x: Floats, part: Part, rule: str) -> None:
        if wrong.any():
            row, column = divmod(int(wrong.argmax()), wrong.shape[1])
            raise InputError(
                f"{rule}, but {self.names[column]} is {brief(x[row, column])} in row "
                f"{self.rows.positions(part)[row] + 1:,}.",
                "Choose another step, or leave out that row or variable.",
            )

    def map(self, work: Callable[[Floats], Result]) -> list[Result]:
        return map_blocks(lambda part: work(self.read(part)), self.rows.n, len(self.names) + 1)

    def map_rows(self, work: Callable[[Floats], Floats], results: int) -> Floats:
        return map_rows(lambda part: work(self.read(part)), self.rows.n, len(self.names) + 1, (results,))

    def factor(self) -> list[Factor]:
        return [Factor.merge(self.map(Factor.of_block))] if self.rows.n else []
