"""Ways of reading the components: by variable, as a compression, and as latent factors."""

from dataclasses import dataclass

import numpy as np

from regression_pca.linalg import Floats
from regression_pca.models.pca.components import Components
from regression_pca.tables.table import Positions


def loadings(result: Components) -> Floats:
    """Weights times their component's standard deviation."""
    return result.kept * np.sqrt(result.variance[: result.components])


def correlations(result: Components) -> Floats:
    """Between each variable and each component's scores. They are the loadings when variables are standardised."""
    return loadings(result) / result.spreads[:, None]


def contributions(result: Components) -> Floats:
    """Each variable's share of each component."""
    return result.kept**2


def communality(result: Components) -> Floats:
    """The share of each variable's variance that the kept components give back."""
    return np.minimum(np.sum(correlations(result) ** 2, axis=1), 1)


def reconstruction_error(result: Components) -> Floats:
    """The standard deviation of what the kept components miss in each variable, in its own units."""
    rest = slice(result.components, None)
    return np.sqrt(result.vectors[:, rest] ** 2 @ result.variance[rest]) * result.scale


def matrices(result: Components, among: Positions) -> tuple[Floats, Floats]:
    """The covariance or correlation matrix of some variables, and its sum Σ λⱼwⱼwⱼ′ over the kept components."""
    root, kept = result.prepared.root[:, among] / result.scale[among], loadings(result)[among]
    return root.T @ root / (result.n - 1), kept @ kept.T


def reconstruct(result: Components, points: Floats) -> Floats:
    """Rows rebuilt from their kept scores, in the variables' own units."""
    return points @ result.kept @ result.kept.T * result.scale + result.prepared.means


@dataclass(frozen=True)
class Factors:
    loadings: Floats  # A in x = Ay + ξ
    directions: Floats  # a centred, scaled row times these estimates its factors y, each of variance 1


def factors(result: Components, rotate: bool) -> Factors:
    """With varimax, factors are ordered by variance and signed so that the largest loading is positive."""
    a = loadings(result)
    turn = np.eye(result.components)
    if rotate and result.components > 1:
        turn = varimax(a)
        turn = turn[:, np.argsort(-np.sum((a @ turn) ** 2, axis=0), kind="stable")]
        rotated = a @ turn
        turn *= np.sign(rotated[np.abs(rotated).argmax(axis=0), np.arange(len(turn))])
    return Factors(a @ turn, result.kept / result.real_deviations[: result.components] @ turn)


def varimax(a: Floats) -> Floats:
    """The rotation that makes each column's squared loadings vary most, with Kaiser's normalisation as in R and SPSS.

    Columns are turned in pairs by the exact best angle. The usual iteration by SVD stalls when it starts from
    symmetric loadings, such as those of any two standardised variables.
    """
    lengths = np.linalg.norm(a, axis=1)
    z = np.hstack([a.T / np.where(lengths > 0, lengths, 1), np.eye(a.shape[1])])
    p, k = a.shape
    for _ in range(200):
        largest = 0.0
        for i, j in zip(*np.triu_indices(k, 1), strict=True):
            pair = z[i] + 1j * z[j]
            squares = pair[:p] ** 2
            gain = squares @ squares - squares.sum() ** 2 / p
            angle = np.angle(gain) / 4 if abs(gain) > 1e-12 * p else 0.0
            pair *= np.exp(-1j * angle)
            z[i], z[j], largest = pair.real, pair.imag, max(largest, abs(angle))
        if largest < 1e-9:
            break
    return z[:, p:].T
