"""A fitted linear model, with everything in R's summary(lm)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular
from scipy.special import fdtrc, stdtr, stdtrit

from regression_pca.errors import InputError
from regression_pca.linalg import Floats, refinement
from regression_pca.linalg.blocks import Result
from regression_pca.linalg.factor import Factor, norms, triangle
from regression_pca.linalg.least_squares import DEPENDENT, Solution, solve
from regression_pca.models.regression.design import Design, ModelColumn
from regression_pca.models.regression.expressions import label
from regression_pca.models.regression.formula import Formula, label_term
from regression_pca.models.regression.sample import Sample
from regression_pca.models.regression.spec import RegressionSpec
from regression_pca.models.regression.survey import Survey, factor_of, survey
from regression_pca.tables.table import Partitioned, Table
from regression_pca.wording import count, listing

CHEAP_CELLS = 200_000  # refinement always runs on a model matrix this small
ILL_CONDITIONED = 1e4  # and on any whose condition number could cost more than four digits
FULL_LEVERAGE = 1 - 1e-10


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    data: Partitioned
    spec: RegressionSpec
    design: Design
    survey: Survey
    factor: Factor
    solution: Solution

    @classmethod
    def of(cls, data: Partitioned, spec: RegressionSpec) -> Self:
        formula = spec.formula
        if (formula.response,) in formula.terms:
            raise InputError(f"{label(formula.response)} is on both sides of the formula.", "Remove it on the right.")
        design, found = survey(data, spec)
        factor = factor_of(data, spec, design)
        solution, n, p = solve(factor, formula.intercept), factor.n, len(design.columns) - (not formula.intercept)
        if solution is None:
            raise InputError("The model has no term that is not zero.", "Add a predictor or the intercept.")
        if len(solution.kept) >= n:
            raise InputError(
                f"The model has {count(p, 'term')} but only {count(n, 'complete row')}.",
                "It needs more rows than terms: use fewer predictors, or more rows.",
            )
        if not factor.centred[:, -1].any():
            raise InputError(
                f"The response, {label(formula.response)}, is constant, so there is nothing to explain.",
                "Choose a response that varies.",
            )
        lengths = norms(factor.raw)[[*solution.kept, -1]]
        if lengths.max() > 1e150 or lengths.min() < 1e-150:
            raise InputError("The model's values are too large or small to square.", "Rescale them by a power of 10.")
        return cls(data, spec, design, found, factor, solution)

    def refit(self, **changes: Any) -> Self:
        return self.of(self.data, replace(self.spec, **changes))

    # The rows

    @cached_property
    def sample(self) -> Sample:
        if not isinstance(self.data, Table):
            raise InputError("This needs the rows on one machine.", "Fit a sample, or a table that is in memory.")
        return Sample(self.data, self.spec, self.design)

    def over_samples(self, work: Callable[[Sample], Result]) -> list[Result]:
        if isinstance(self.data, Table):
            return [work(self.sample)]
        spec, design = self.spec, self.design
        return self.data.map(lambda table: work(Sample(table, spec, design)))

    def over_blocks(self, work: Callable[[Floats, Floats | None], Result]) -> list[Result]:
        """`work` on each block of [1, X, y] and its weights."""
        return [result for part in self.over_samples(lambda sample: sample.map(work)) for result in part]

    # The coefficients

    @property
    def formula(self) -> Formula:
        return self.spec.formula

    @property
    def response(self) -> str:
        return label(self.formula.response)

    @property
    def columns(self) -> list[ModelColumn]:
        """The model columns that have a coefficient."""
        return [self.design.columns[at] for at in self.solution.kept]

    @cached_property
    def refined(self) -> Floats:
        kept, beta = self.solution.kept, self.solution.coefficients
        pieces = self.over_blocks(lambda block, w: refinement.gradient_pieces(block[:, kept], block[:, -1], w, beta))
        return beta + refinement.correction(self.solution, pieces)

    @cached_property
    def estimates(self) -> Floats:
        cheap = self.n * self.rank <= CHEAP_CELLS
        return self.refined if cheap or self.solution.condition > ILL_CONDITIONED else self.solution.coefficients

    @cached_property
    def shifted_root(self) -> Floats:
        """C such that CCᵀ is the covariance of the shifted coefficients."""
        solution = self.solution
        if self.spec.se == "classical" or not self.sigma:
            return solution.inverse * self.sigma

        def meat(block: Floats, weights: Floats | None) -> Floats:
            y, x = block[:, -1], solution.centre(block)
            root = 1 if weights is None else np.sqrt(weights)
            q = (x @ solution.inverse) * np.reshape(root, (-1, 1))
            leverage = np.einsum("ij,ij->i", q, q)
            if leverage.max() > FULL_LEVERAGE:
                raise InputError(
                    "HC3 errors are undefined here, because one row alone decides a coefficient.",
                    "Exclude the row with leverage 1, such as the only row of a level, or use classical errors.",
                )
            return triangle(q * ((y - solution.fitted(x)) * root / (1 - leverage))[:, None])

        return solution.inverse @ triangle(np.vstack(self.over_blocks(meat))).T

    @cached_property
    def root(self) -> Floats:
        return self.solution.unshift(self.shifted_root)

    def critical(self, level: float = 0.95) -> float:
        if not 0 < level < 1:
            raise InputError(f"A confidence level of {level} is impossible.", "Give a share such as 0.95.")
        return float(stdtrit(self.df_residual, (1 + level) / 2))

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """One row for each model column, with 95% intervals. A column that was left out has an empty row."""
        estimate, error = np.full((2, len(self.design.columns)), np.nan)
        estimate[self.solution.kept], error[self.solution.kept] = self.estimates, norms(self.root.T)
        t = estimate / np.where(error > 0, error, np.nan)
        shown = slice(not self.formula.intercept, None)
        table = {
            "term": np.array([column.name for column in self.design.columns], object),
            "estimate": estimate,
            "std_error": error,
            "statistic": t,
            "p_value": 2 * stdtr(self.df_residual, -np.abs(t)),
            "conf_low": estimate - self.critical() * error,
            "conf_high": estimate + self.critical() * error,
        }
        return pd.DataFrame({name: values[shown] for name, values in table.items()})

    def wald(self, tested: list[int], given: list[int]) -> float:
        """F for the `tested` coefficients in the model without the `given` ones, both numbered among the kept."""
        order = [*given, *tested]
        r = triangle(self.root[order].T)
        least = DEPENDENT * norms(r) if self.spec.se == "hc3" else 0  # a robust covariance can be singular
        if not tested or not self.sigma or np.any(np.abs(np.diag(r)) <= least):
            return np.nan
        z = solve_triangular(r, self.estimates[order], trans="T", check_finite=False)[len(given) :]
        return float(z @ z) / len(tested)

    # The model as a whole

    @property
    def n(self) -> int:
        return self.factor.n

    @property
    def rank(self) -> int:
        return len(self.solution.kept)

    @property
    def df_residual(self) -> int:
        return self.n - self.rank

    @property
    def df_model(self) -> int:
        return self.rank - self.formula.intercept

    @property
    def ss_residual(self) -> float:
        return self.solution.residual_norm**2

    @property
    def ss_model(self) -> float:
        """About the mean with an intercept, and about zero without."""
        return float(np.sum(self.solution.effects[int(self.formula.intercept) :] ** 2))

    @property
    def sigma(self) -> float:
        return self.solution.residual_norm / self.df_residual**0.5

    @property
    def rmse(self) -> float:
        """The root of the (weighted) mean squared residual, with no allowance for the coefficients fitted."""
        return self.solution.residual_norm / abs(float(self.factor.r[0, 0]))

    @property
    def r_squared(self) -> float:
        return self.ss_model / (self.ss_model + self.ss_residual) if self.ss_model else 0.0

    @property
    def adj_r_squared(self) -> float:
        return 1 - (1 - self.r_squared) * (self.n - self.formula.intercept) / self.df_residual

    @property
    def squared_correlation(self) -> float:
        """cor(ŷ, y)²."""
        centred = self.factor.centred
        slopes = [at for at, column in enumerate(self.solution.kept) if column > 0]
        fitted = centred[:, [self.solution.kept[at] - 1 for at in slopes]] @ self.estimates[slopes]
        lengths = float(np.linalg.norm(fitted) * np.linalg.norm(centred[:, -1]))
        return min(float(fitted @ centred[:, -1] / lengths) ** 2, 1.0) if lengths else np.nan

    @property
    def f_statistic(self) -> float:
        """Against the model with no predictors; a Wald test under HC3."""
        if not self.df_model or not self.sigma:
            return np.nan
        if self.spec.se == "hc3":
            return self.wald(list(range(self.formula.intercept, self.rank)), [])
        return self.ss_model / self.df_model / self.sigma**2

    @property
    def p_value(self) -> float:
        return float(fdtrc(self.df_model, self.df_residual, self.f_statistic))

    @property
    def log_likelihood(self) -> float:
        if not self.sigma:
            return np.nan
        log_variance = 2 * np.log(self.solution.residual_norm) - np.log(self.n)
        return float(self.survey.log_weights - self.n * (np.log(2 * np.pi) + 1 + log_variance)) / 2

    @property
    def aic(self) -> float:
        return -2 * self.log_likelihood + 2 * (self.rank + 1)

    @property
    def bic(self) -> float:
        return -2 * self.log_likelihood + float(np.log(self.n)) * (self.rank + 1)

    @cached_property
    def dependent(self) -> list[str]:
        """The model columns that vary, but are left out as combinations of earlier ones."""
        kept, varies = set(self.solution.kept), norms(self.factor.centred) > 0
        return [c.name for at, c in enumerate(self.design.columns) if at and at not in kept and varies[at - 1]]

    @cached_property
    def terms_left_out(self) -> list[str]:
        """Sentences on the terms that have no coefficient."""
        notes = []
        columns, kept = self.design.columns, set(self.solution.kept)
        constant = [c.name for at, c in enumerate(columns) if at and at not in kept and c.name not in self.dependent]
        present = {column.term for column in columns}
        constant += [label_term(term) for term in self.formula.terms if term not in present]
        if constant:
            notes.append(f"Left out as constant: {listing(constant, 12)}.")
        if self.dependent:
            notes.append(f"Left out as a combination of earlier terms: {listing(self.dependent, 12)}.")
        return notes

    @property
    def left_out(self) -> list[str]:
        """Sentences on the rows and terms that the fit does not use."""
        notes = [*self.survey.tally.notes(self.data.head.filters, self.spec.excluded), *self.terms_left_out]
        if not self.sigma:
            notes.append("The fit is perfect, so there is no error to test the coefficients against.")
        return notes

    @property
    def notes(self) -> list[str]:
        return [*self.data.head.all_notes, *self.left_out]
