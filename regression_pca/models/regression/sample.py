"""One table's rows as a model sees them."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_pca.errors import InputError
from regression_pca.linalg import Floats
from regression_pca.linalg.blocks import Result, map_blocks, map_rows
from regression_pca.linalg.factor import Factor
from regression_pca.models.regression.design import Design, Frame
from regression_pca.models.regression.expressions import Call, evaluate, label, names, walk
from regression_pca.models.regression.spec import RegressionSpec
from regression_pca.tables.rows import ALL, Part, Rows, complete_rows
from regression_pca.tables.table import Column, Table
from regression_pca.tables.words import as_category
from regression_pca.wording import brief, count


def rows_for(table: Table, spec: RegressionSpec) -> Rows:
    weights = table[spec.weights] if spec.weights else None
    return complete_rows(table, [table[name] for name in spec.columns], spec.excluded, weights)


def level_counts(column: Column, rows: Rows) -> Counter[str]:
    """The levels that the rows have, in the column's order."""
    category = as_category(column)
    assert category.words is not None
    counts = rows.counts(category)[:-1]
    present = np.flatnonzero(counts)
    return Counter(dict(zip(category.words.take(present).to_pylist(), counts[present].tolist(), strict=True)))


def recode(column: Column, levels: tuple[str, ...]) -> Floats:
    """Each row's place in `levels`: NaN if it is missing or unknown."""
    category = as_category(column)
    places = np.asarray(pc.index_in(category.words, pa.array(levels, pa.large_string())), float)
    if np.array_equal(places, np.arange(len(places))):
        return category.values
    return np.append(places, np.nan)[np.nan_to_num(category.values, nan=-1).astype(np.intp)]


@dataclass(frozen=True, eq=False)
class Sample:
    table: Table
    spec: RegressionSpec
    design: Design

    @cached_property
    def rows(self) -> Rows:
        return rows_for(self.table, self.spec)

    @cached_property
    def _values(self) -> Mapping[str, Floats]:
        formula, levels = self.design.formula, self.design.levels
        used = names(formula.response, *formula.factors)
        return {n: recode(self.table[n], levels[n]) if n in levels else self.table[n].values for n in used}

    def column(self, name: str, part: Part = ALL) -> Floats:
        return self.rows.take(self._values[name], part)

    @cached_property
    def _totals(self) -> dict[str, float]:
        return {}

    def total(self, name: str) -> float:
        if name not in self._totals:
            self._totals[name] = float(self.column(name).sum())
        return self._totals[name]

    def frame(self, part: Part = ALL) -> Frame:
        return {name: self.rows.take(values, part) for name, values in self._values.items()}

    def weights(self, part: Part = ALL) -> Floats | None:
        return self.rows.take(self.table[self.spec.weights].values, part) if self.spec.weights else None

    def read(self, part: Part) -> tuple[Floats, Floats | None]:
        """[1, X, y] and the weights for some rows."""
        return self.design.matrix(self.frame(part), self.rows.count(part)), self.weights(part)

    def map(self, work: Callable[[Floats, Floats | None], Result]) -> list[Result]:
        return map_blocks(lambda part: work(*self.read(part)), self.rows.n, len(self.design.columns) + 1)

    def map_rows(self, work: Callable[[Floats, Floats | None], Floats]) -> Floats:
        return map_rows(lambda part: work(*self.read(part)), self.rows.n, len(self.design.columns) + 1)

    def factor(self) -> list[Factor]:
        """The factor of these rows, or none if there are none."""
        if not self.rows.n:
            return []
        factor = Factor.merge(self.map(Factor.of_block))
        if not np.isfinite(factor.r).all():
            raise self._undefined()
        return [factor]

    def _undefined(self) -> InputError:
        formula, frame = self.design.formula, self.frame()
        for part in (part for whole in (formula.response, *formula.factors) for part in walk(whole)):
            if not isinstance(part, Call) or not names(part):
                continue
            bad = np.flatnonzero(~np.isfinite(evaluate(part, frame, self.design.adjustments)))
            if len(bad):
                column = names(part)[-1]
                values = frame[column][bad]
                zeros = part.function.startswith("log") and not values.any()
                other = f"Use log1p({column}), which is log(1 + {column})," if zeros else "Choose another transform,"
                return InputError(
                    f"{label(part)} is undefined in {count(len(bad), 'row')}: {column} is {brief(values[0])} "
                    f"in row {self.rows.positions(bad[:1])[0] + 1:,}.",
                    f"{other} or filter those rows out.",
                )
        return InputError("The model's values are too large to work with.", "Rescale the largest columns.")
