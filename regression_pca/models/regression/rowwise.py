"""What a fit says about each row in use: the second pass over the blocks."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary, proxy

import numpy as np
import pandas as pd

from regression_pca.linalg import Floats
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
        response = self.fit.formula.response
        frame = {name: self.fit.sample.column(name) for name in names(response)}
        return evaluate(response, frame, self.fit.design.adjustments)

    @cached_property
    def fitted(self) -> Floats:
        solution = self.fit.solution
        return np.concatenate(self.fit.sample.map(lambda block, _: solution.fitted(solution.centre(block))))

    @cached_property
    def residuals(self) -> Floats:
        return self.observed - self.fitted if self.fit.sigma else np.zeros(self.fit.n)

    @cached_property
    def weighted(self) -> Floats:
        """Residuals times the root of their weight, which gives them one variance."""
        weights = self.fit.sample.weights()
        return self.residuals if weights is None else self.residuals * np.sqrt(weights)

    @cached_property
    def ordered(self) -> Floats:
        """The weighted residuals, sorted."""
        return np.sort(self.weighted)

    @cached_property
    def leverage(self) -> Floats:
        solution = self.fit.solution

        def hat(block: Floats, weights: Floats | None) -> Floats:
            q = solution.inverse.T @ solution.centre(block).T
            return np.einsum("ij,ij->j", q, q) * (1 if weights is None else weights)

        return np.minimum(np.concatenate(self.fit.sample.map(hat)), 1)

    @cached_property
    def _room(self) -> Floats:
        """1 − h, undefined for a row that the fit must pass through."""
        return np.where(self.leverage < FULL_LEVERAGE, 1 - self.leverage, np.nan)

    @cached_property
    def standardised(self) -> Floats:
        return self.weighted / ((self.fit.sigma or np.nan) * np.sqrt(self._room))

    @cached_property
    def cooks_distance(self) -> Floats:
        return self.standardised**2 * self.leverage / (self._room * self.fit.rank)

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
        return float(np.linalg.norm(self.weighted / self._room) / abs(self.fit.factor.r[0, 0]))
