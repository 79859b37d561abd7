"""Textbook ways to solve least squares, with nothing done to help them, so that their differences show."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy.linalg

from regression_pca.linalg import EPSILON, Floats

Answer = tuple[Floats, str]  # the coefficients, and a remark on any trouble


class Breakdown(ArithmeticError):
    """A solver could not finish."""


def normal_equations(x: Floats, y: Floats) -> Answer:
    try:
        return scipy.linalg.cho_solve(scipy.linalg.cho_factor(x.T @ x), x.T @ y), ""
    except (scipy.linalg.LinAlgError, ValueError):
        raise Breakdown("once rounded, XᵀX is not positive definite, so it has no Cholesky factor") from None


def gram_schmidt(x: Floats, y: Floats) -> Answer:
    p = x.shape[1]
    q, r = np.empty_like(x, order="F"), np.zeros((p, p))
    for j in range(p):
        r[:j, j] = q[:, :j].T @ x[:, j]
        rest = x[:, j] - q[:, :j] @ r[:j, j]
        r[j, j] = np.linalg.norm(rest)
        if not 0 < r[j, j] < np.inf:
            raise Breakdown(f"column {j + 1} has no length left to divide by")
        q[:, j] = rest / r[j, j]
    skew = np.abs(q[:, :-1].T @ q[:, -1]).max(initial=0)
    remark = "its basis is no longer orthogonal" if skew > 1e-6 else ""
    return scipy.linalg.solve_triangular(r, q.T @ y, check_finite=False), remark


def householder(x: Floats, y: Floats) -> Answer:
    effects, r = scipy.linalg.qr_multiply(x, y, mode="right")
    return scipy.linalg.solve_triangular(r, effects, check_finite=False), ""


def pseudo_inverse(x: Floats, y: Floats) -> Answer:
    try:
        u, s, vt = scipy.linalg.svd(x, full_matrices=False, check_finite=False)
    except np.linalg.LinAlgError:
        raise Breakdown("the SVD did not converge") from None
    kept = s > s[0] * EPSILON * x.shape[1]
    remark = "" if kept.all() else f"it takes {np.count_nonzero(~kept)} of {len(s)} singular values for zero"
    return vt[kept].T @ ((u.T @ y)[kept] / s[kept]), remark


def covariance_ratio(x: Floats, y: Floats) -> Answer:
    """For [1, x] alone."""
    dx = x[:, 1] - x[:, 1].mean()
    slope = (dx @ (y - y.mean())) / (dx @ dx)
    return np.array([y.mean() - slope * x[:, 1].mean(), slope]), ""


@dataclass(frozen=True)
class Solver:
    name: str
    solve: Callable[[Floats, Floats], Answer]
    power: int  # it faces the condition number of X to this power


SOLVERS = (
    Solver("Normal equations", normal_equations, 2),
    Solver("Gram–Schmidt", gram_schmidt, 1),
    Solver("Householder QR", householder, 1),
    Solver("SVD pseudo-inverse", pseudo_inverse, 1),
)
COVARIANCE_RATIO = Solver("cov(x, y) / var(x)", covariance_ratio, 0)


def correct_digits(answer: Floats, truth: Floats, lengths: Floats) -> float:
    """Digits of the worst coefficient. One that is zero but for rounding is judged by its share of the fit."""
    size = np.abs(truth) * lengths
    error = np.abs(answer - truth) * lengths / np.where(size > 1e-14 * size.max(), size, size.max() or 1)
    return float(np.clip(-np.log10(max(error.max(), 1e-16)), 0, 16))
