"""Rows that lie far out within the kept components, or far from them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, chdtri

from regression_pca.linalg import Floats
from regression_pca.models.pca.components import Components

LEVEL = 0.99


@dataclass(frozen=True)
class Distances:
    t_squared: Floats  # Hotelling's
    distance: Floats  # to the kept subspace
    t_squared_limit: float
    distance_limit: float

    @property
    def excess(self) -> Floats:
        """In multiples of the limit that a row comes nearest to, or passes furthest."""
        return np.fmax(np.sqrt(self.t_squared / self.t_squared_limit), self.distance / (self.distance_limit or np.nan))


def distances(result: Components) -> Distances:
    n, k = result.n, result.components
    rest = result.variance[k:][np.isfinite(result.real_deviations[k:])]

    deviations = result.real_deviations[:k, None]

    def measure(block: Floats) -> Floats:
        points = result.prepared.centre(block).T
        points /= result.scale[:, None]
        scores = result.kept.T @ points
        points -= result.kept @ scores
        scores /= deviations
        return np.array([np.einsum("ij,ij->j", scores, scores), np.sqrt(np.einsum("ij,ij->j", points, points))])

    t_squared, distance = result.prepared.matrix.map_rows(measure, 2)
    # A row that helped to make the components has a beta-distributed T²; Box's scaled χ² bounds the distance.
    t_limit = (n - 1) ** 2 / n * (betaincinv(k / 2, (n - k - 1) / 2, LEVEL) if n > k + 1 else 1 + 1e-9)
    if not len(rest):
        return Distances(t_squared, np.zeros(n), float(t_limit), 0.0)
    shares = rest / rest.sum()
    limit = np.sqrt(rest.sum() * np.sum(shares**2) * chdtri(1 / np.sum(shares**2), 1 - LEVEL))
    return Distances(t_squared, distance, float(t_limit), float(limit))


def blame(result: Components, row: int) -> tuple[Floats, Floats, Floats]:
    """For one of the rows in use: its centred, scaled values, and each variable's part of T² and of distance²."""
    point = result.points(np.array([row]))[0]
    scores = point @ result.kept
    return (
        point,
        point * (result.kept @ (scores / result.real_deviations[: result.components] ** 2)),
        (point - result.kept @ scores) ** 2,
    )
