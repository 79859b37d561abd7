"""Principal component analysis from Python."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from regression_pca.api.display import Displayed
from regression_pca.api.exports import Exportable
from regression_pca.api.tables import Data, as_rows, as_table, narrowed, row_numbers
from regression_pca.errors import InputError
from regression_pca.linalg import Floats
from regression_pca.models.finding import Finding
from regression_pca.models.pca import associations, interpretation, unusual
from regression_pca.models.pca.components import Components
from regression_pca.models.pca.findings import diagnose
from regression_pca.models.pca.how_many import HowMany, how_many
from regression_pca.models.pca.spec import LOGS, PcaSpec, Preparation
from regression_pca.tables.reshaping import transposed
from regression_pca.tables.rows import ALL


@dataclass(frozen=True, eq=False)
class Factors:
    """x = Ay + ξ."""

    loadings: pd.DataFrame
    scores: pd.DataFrame
    communality: pd.Series
    uniqueness: pd.Series


@dataclass(frozen=True, eq=False, repr=False)
class PCA(Displayed, Exportable, Components):
    """`variance` and `proportion` cover every component, the tables the kept ones. Rows go by their number."""

    def _by_row(self, values: Floats, columns: Iterable[str]) -> pd.DataFrame:
        return pd.DataFrame(values, pd.Index(self.rows.positions() + 1, name="row"), list(columns))

    @cached_property
    def scores(self) -> pd.DataFrame:
        return self._by_row(self.project(self.kept).T, self.weights.columns)

    @property
    def loadings(self) -> pd.DataFrame:
        """Weights times their component's standard deviation."""
        return self.by_variable(interpretation.loadings(self))

    @property
    def correlations(self) -> pd.DataFrame:
        """Between each variable and each component."""
        return self.by_variable(interpretation.correlations(self))

    @property
    def contributions(self) -> pd.DataFrame:
        """Each variable's share of each component."""
        return self.by_variable(interpretation.contributions(self))

    def transform(self, new: Data) -> pd.DataFrame:
        """New rows' scores. A row with a missing value gets NaN."""
        scores = self.scores_of(self.oriented(as_table(new)), self.components)
        index = new.index if isinstance(new, pd.DataFrame) and len(new) == len(scores) else None
        return pd.DataFrame(scores, index, self.weights.columns)

    def how_many(self, share: float = 0.8) -> HowMany:
        """The number of components by parallel analysis, by Kaiser's rule, and for a share of the variance."""
        return how_many(self, share)

    def associations(self) -> pd.DataFrame:
        """R² of each component on each column that is not in the PCA."""
        return associations.associations(self)

    def unusual(self) -> pd.DataFrame:
        """Each row's Hotelling T², its distance to the kept components, and whether either passes its 99% limit."""
        found = unusual.distances(self)
        table = self._by_row(np.column_stack([found.t_squared, found.distance]), ["t_squared", "distance"])
        return table.assign(unusual=found.excess > 1)

    def explain(self, row: int) -> pd.DataFrame:
        """Each variable's part of one row's T² and squared distance."""
        if not len(found := self.rows.find([row])):
            raise InputError(f"Row {row} is not in use.", "Rows count from 1; see `scores` for those in use.")
        _, t_squared, distance = unusual.blame(self, int(found[0]))
        return pd.DataFrame({"t_squared": t_squared, "squared_distance": distance}, self.variables)

    def matrices(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The covariance or correlation matrix, and its approximation by the kept components."""
        whole, kept = interpretation.matrices(self, np.arange(len(self.variables)))
        return pd.DataFrame(whole, self.variables, self.variables), pd.DataFrame(kept, self.variables, self.variables)

    def reconstruction(self) -> pd.DataFrame:
        """The rows as the kept components give them back."""
        return self._by_row(interpretation.reconstruct(self, self.points(ALL)), self.variables)

    @property
    def reconstruction_error(self) -> pd.Series:
        return pd.Series(interpretation.reconstruction_error(self), self.variables)

    def factors(self, varimax: bool = False) -> Factors:
        found, shared = (
            interpretation.factors(self, varimax),
            pd.Series(interpretation.communality(self), self.variables),
        )
        names = [f"Factor {at + 1}" for at in range(self.components)]
        scores = self._by_row(self.project(found.directions).T, names)
        return Factors(pd.DataFrame(found.loadings, self.variables, names), scores, shared, 1 - shared)

    def diagnose(self) -> list[Finding[PcaSpec]]:
        """The classic mistakes that this PCA shows signs of."""
        return diagnose(self)

    def apply(self, finding: Finding[PcaSpec]) -> Self:
        """The PCA with a finding's remedy."""
        return self.of(self.prepared.data, finding.remedied)


def pca(
    data: Data,
    columns: Iterable[str] | None = None,
    *,
    standardise: bool = True,
    components: int | None = None,
    transpose: bool = False,
    equal_totals: bool = False,
    log: bool | str = False,
    impute: bool | int = False,
    top: int | None = None,
    flip: Iterable[int] = (),
    exclude: Iterable[int] = (),
) -> PCA:
    """The principal components of `columns`, or of every number column.

    The optional steps run in this order: `equal_totals`, `log` (True is log2(1+x)), `impute` (True uses two
    components), `top`.
    """
    table = transposed(as_table(data)) if transpose else as_rows(data)
    columns = [columns] if isinstance(columns, str) else columns
    steps = Preparation(
        columns=None if columns is None else tuple(map(str, columns)),
        excluded=row_numbers(exclude),
        equal_totals=equal_totals,
        log=LOGS[0] if log is True else log or None,
        impute=2 if impute is True else int(impute),
        top=top,
    )
    used = steps.columns or [column.name for column in table.head.measurements]
    return PCA.of(
        narrowed(table, used, steps.excluded),
        PcaSpec(steps, standardise, components and int(components), row_numbers(flip)),
    )
