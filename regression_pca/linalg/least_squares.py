"""The least-squares solution, read off the factor of [1, X, y]."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack, solve_triangular

from regression_pca.linalg import Floats
from regression_pca.linalg.factor import Factor, norms, triangle

# A column is dependent if changing the columns by this share of their lengths would make it exactly so.
# Numbers saved to 12 digits stay under it; NIST's Filip, which is of full rank, is 25 times over it.
DEPENDENT = 1e-11
PERFECT = 2e-15  # the same measure for the response: its residuals are rounding error


@dataclass(frozen=True, eq=False)
class Solution:
    """Works on shifted columns, where nothing cancels. Columns are numbered as in the factor: 0 is the ones."""

    kept: list[int]
    shift: Floats  # of the kept columns
    offset: float  # the shift of y
    r: Floats
    effects: Floats  # Qᵀy
    residual_norm: float

    @cached_property
    def inverse(self) -> Floats:
        return _invert(self.r)

    @cached_property
    def shifted_coefficients(self) -> Floats:
        return solve_triangular(self.r, self.effects, check_finite=False)

    @property
    def coefficients(self) -> Floats:
        beta = self.unshift(self.shifted_coefficients)
        beta[0] += self.offset
        return beta

    def unshift(self, shifted: Floats) -> Floats:
        """Coefficients, or a root of their covariance, for the columns as they are. Only the intercept moves."""
        plain = shifted.copy()
        plain[0] -= self.shift @ shifted
        return plain

    def centre(self, block: Floats) -> Floats:
        """The kept columns of [1, X, …], shifted. `block` may be overwritten."""
        whole = self.kept[-1] == len(self.kept) - 1
        x = block[:, : len(self.kept)] if whole else block[:, self.kept]
        x -= self.shift
        return x

    def fitted(self, centred: Floats) -> Floats:
        return centred @ self.shifted_coefficients + self.offset

    @property
    def condition(self) -> float:
        """An estimate, for shifted columns scaled to unit length."""
        return 1 / max(float(lapack.dtrcon(self.r / norms(self.r))[0]), 1e-300)


def solve(factor: Factor, intercept: bool) -> Solution | None:
    """None if no column is left. Of two dependent columns the later is left out."""
    first = 0 if intercept else 1
    r, shift = (factor.r, factor.shift) if intercept else (factor.without_ones(), np.zeros(len(factor.r) - 1))
    lengths = norms(factor.raw)[first:]
    kept = independent(r[:-1, :-1], lengths[:-1])
    if not kept:
        return None
    if len(kept) < len(r) - 1:
        r = triangle(r[:, [*kept, -1]])
    beta = solve_triangular(r[:-1, :-1], r[:-1, -1], check_finite=False)
    residual = abs(float(r[-1, -1]))
    if residual <= PERFECT * (lengths[-1] + np.abs(beta) @ lengths[kept]):
        residual = 0.0
    return Solution([first + j for j in kept], shift[kept], float(shift[-1]), r[:-1, :-1], r[:-1, -1], residual)


def independent(r: Floats, lengths: Floats) -> list[int]:
    """The columns of a triangular `r` that earlier kept ones do not give. Rounding errors scale with `lengths`."""
    r = r / np.where(lengths > 0, lengths, 1)
    if np.all(np.abs(np.diag(r)) > DEPENDENT) and np.all(np.abs(_invert(r)).sum(axis=0) < 1 / DEPENDENT):
        return list(range(len(r)))
    kept: list[int] = []
    q, inverse = np.zeros_like(r, order="F"), np.zeros_like(r, order="F")
    for j, column in enumerate(r.T):
        k = len(kept)
        basis, rest, along = q[: j + 1, :k], column[: j + 1], np.zeros(k)
        for _ in range(2):  # Gram–Schmidt needs a second pass to be orthogonal
            step = basis.T @ rest
            rest, along = rest - basis @ step, along + step
        combination, length = inverse[:k, :k] @ along, np.linalg.norm(rest)
        if length > DEPENDENT * (1 + np.abs(combination).sum()):
            q[: j + 1, k], inverse[:k, k], inverse[k, k] = rest / length, -combination / length, 1 / length
            kept.append(j)
    return kept


def _invert(r: Floats) -> Floats:
    return lapack.dtrtri(r)[0] if r.size else r
