"""Linear regression from Python."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import pandas as pd

from regression_pca.api.display import Displayed
from regression_pca.api.exports import Exportable
from regression_pca.api.tables import Data, as_rows, as_table, level_name, narrowed, row_numbers
from regression_pca.errors import InputError
from regression_pca.models.finding import Finding
from regression_pca.models.regression import collinearity, comparison, findings, fit, prediction, solver_race
from regression_pca.models.regression.formula import parse
from regression_pca.models.regression.on_components import ComponentRegression, on_components
from regression_pca.models.regression.rowwise import rowwise
from regression_pca.models.regression.spec import RegressionSpec
from regression_pca.models.regression.terms import term_table
from regression_pca.panels.content import Item
from regression_pca.panels.regression.comparison import describe
from regression_pca.wording import listing, quote


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Displayed, comparison.Comparison):
    def _items(self) -> list[Item]:
        return describe(self, ("First", "Second"))


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Displayed, Exportable, fit.Fit):
    """A fitted model. `coefficients`, `r_squared`, `sigma`, `aic` and the rest follow R's `summary(lm)`."""

    @cached_property
    def terms(self) -> pd.DataFrame:
        """A Type II F test and the generalised VIF of each whole term."""
        return term_table(self)

    @cached_property
    def rows(self) -> pd.DataFrame:
        """Fitted value, residual and influence of each row in use, indexed by row number."""
        return rowwise(self).frame()

    @property
    def slopes(self) -> pd.DataFrame:
        """Each model column's slope alone and in the model, its standardised coefficient and its VIF."""
        return collinearity.slopes(self)

    @property
    def correlations(self) -> pd.DataFrame:
        return collinearity.correlations(self)

    def added_variable(self, term: str) -> pd.DataFrame:
        """What is left of one model column (`x`) and of the response (`y`) after the other columns."""
        names = [column.name for column in self.columns]
        if term not in names:
            raise InputError(f"The model has no coefficient {quote(term)}.", f"It has {listing(names, 12)}.")
        x, y = collinearity.added_variable(self, names.index(term))
        return pd.DataFrame({"x": x, "y": y}, pd.Index(self.sample.rows.positions() + 1, name="row"))

    def predict(self, new: Data, level: float = 0.95) -> pd.DataFrame:
        """Predictions and intervals in the response's own units, with a status for each row."""
        result = prediction.predict(self, prediction.read_new(self, lambda options: as_table(new, options)), level)
        return result.set_axis(new.index) if isinstance(new, pd.DataFrame) else result

    def diagnose(self) -> list[Finding[RegressionSpec]]:
        """What is wrong with the model, the largest first."""
        return findings.diagnose(self)

    def apply(self, finding: Finding[RegressionSpec]) -> Self:
        """The model with a finding's remedy."""
        return self.of(self.data, finding.remedied)

    def compare(self, other: fit.Fit) -> Comparison:
        """This model and another on the rows that both can use."""
        return Comparison(**vars(comparison.compare(self, other)))

    def on_components(self, standardise: bool = True) -> ComponentRegression:
        """Regression on the predictors' principal components, cross-validated."""
        return on_components(self, standardise)

    def solvers(self) -> pd.DataFrame:
        """The textbook solvers on this model matrix."""
        return pd.DataFrame(solver_race.race(self).runs)


def regress(
    data: Data,
    formula: str,
    *,
    weights: str | None = None,
    se: str = "classical",
    baselines: Mapping[str, object] | None = None,
    exclude: Iterable[int] = (),
) -> Fit:
    """Fit `formula`, written as in R. `exclude` takes row numbers, which count from 1."""
    if not isinstance(weights, str | None):
        raise InputError("`weights` is the name of a column.", "Add the weights to the table.")
    table = as_rows(data)
    chosen = tuple(sorted((name, level_name(level)) for name, level in (baselines or {}).items()))
    excluded = row_numbers(exclude)
    spec = RegressionSpec(parse(formula, lambda: table.head.variables), weights, se.lower(), chosen, excluded)
    return Fit.of(narrowed(table, spec.columns, excluded), spec)
