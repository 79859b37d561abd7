"""What a fit says about each row in use: the second pass over the blocks."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary, proxy

import numpy as np
import pandas as pd

from regression_pca.linalg import Floats
from regression_pca.linalg.blocks import map_rows, sorted_copy
from regression_pca.models.regression.expressions import evaluate, names
from regression_pca.models.regression.fit import FULL_LEVERAGE, Fit

_known: WeakKeyDictionary[Fit, "Rowwise"] = WeakKeyDictionary()


def rowwise(fit: Fit) -> "Rowwise":
    """Computed once for as long as the fit lives."""
    return _known.setdefault(fit, Rowwise(proxy(fit)))


@dataclass(frozen=True, eq=False)
class Rowwise:
    """All on the scale of the formula's response."""

    fit: Fit

    @cached_property
    def observed(self) -> Floats:
        response, sample = self.fit.formula.response, self.fit.sample
        if isinstance(response, str) and sample.rows.index is None:
            return sample.column(response)

        def values(part: slice) -> Floats:
            frame = {name: sample.column(name, part) for name in names(response)}
            return evaluate(response, frame, sample.design.adjustments)

        return map_rows(values, self.fit.n)

    @cached_property
    def fitted(self) -> Floats:
        solution = self.fit.solution
        return self.fit.sample.map_rows(lambda block, _: solution.fitted(solution.centre(block)))

    @cached_property
    def residuals(self) -> Floats:
        observed, fitted = self.observed, self.fitted if self.fit.sigma else self.observed
        return map_rows(lambda part: observed[part] - fitted[part], self.fit.n)

    @cached_property
    def weighted(self) -> Floats:
        """Residuals times the root of their weight, which gives them one variance."""
        residuals, weights = self.residuals, self.fit.sample.weights()
        return residuals if weights is None else map_rows(lambda p: residuals[p] * np.sqrt(weights[p]), self.fit.n)

    @cached_property
    def ordered(self) -> Floats:
        """The weighted residuals, sorted."""
        return sorted_copy(self.weighted)

    @cached_property
    def leverage(self) -> Floats:
        solution = self.fit.solution

        def hat(block: Floats, weights: Floats | None) -> Floats:
            q = solution.inverse.T @ solution.centre(block).T
            return np.minimum(np.einsum("ij,ij->j", q, q) * (1 if weights is None else weights), 1)

        return self.fit.sample.map_rows(hat)

    @cached_property
    def standardised(self) -> Floats:
        e, h, sigma = self.weighted, self.leverage, self.fit.sigma or np.nan
        return map_rows(lambda part: e[part] / (sigma * np.sqrt(_room(h[part]))), self.fit.n)

    @cached_property
    def cooks_distance(self) -> Floats:
        r, h, rank = self.standardised, self.leverage, self.fit.rank
        return map_rows(lambda part: r[part] ** 2 * h[part] / (_room(h[part]) * rank), self.fit.n)

    def frame(self) -> pd.DataFrame:
        columns = {
            "fitted": self.fitted,
            "residual": self.residuals,
            "standardised_residual": self.standardised,
            "leverage": self.leverage,
            "cooks_distance": self.cooks_distance,
        }
        return pd.DataFrame(columns, pd.Index(self.fit.sample.rows.positions() + 1, name="row"))

    @property
    def leave_one_out_rmse(self) -> float:
        return float(np.linalg.norm(self.weighted / _room(self.leverage)) / abs(self.fit.factor.r[0, 0]))


def _room(leverage: Floats) -> Floats:
    """1 − h, undefined for a row that the fit must pass through."""
    return np.where(leverage < FULL_LEVERAGE, 1 - leverage, np.nan)
