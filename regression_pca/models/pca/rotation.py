"""Paths of orthonormal axes that turn a pair of variables into principal components."""

from dataclasses import dataclass

import numpy as np

from regression_pca.linalg import Floats
from regression_pca.models.pca.components import Components

STEPS = 180


@dataclass(frozen=True)
class Turn:
    """The data lies in a small space with the orthonormal `basis`; each frame is a pair of axes in that space."""

    basis: Floats  # variables × dimensions
    covariance: Floats  # in that space
    frames: Floats  # steps × dimensions × 2
    degrees: float
    mirrored: bool = False  # whether the second axis ends on the negative of PC2

    @property
    def seen(self) -> Floats:
        """The 2 × 2 covariance along each frame's axes."""
        return self.frames.transpose(0, 2, 1) @ self.covariance @ self.frames


def within_pair(result: Components, first: int, second: int) -> Turn:
    """The two variables' own components, reached by the shorter way round. It is a rotation, never a reflection."""
    basis = _unit_vectors(result, first, second)
    covariance = _covariance(result, basis)
    gap = covariance[0, 0] - covariance[1, 1]
    angle = np.arctan2(2 * covariance[0, 1], gap if abs(gap) > 1e-12 * np.trace(covariance) else 0) / 2
    return Turn(basis, covariance, _rotations(np.linspace(0, angle, STEPS + 1)), float(np.degrees(angle)))


def into_leading_plane(result: Components, first: int, second: int) -> Turn:
    """From the plane of two variables to that of PC1 and PC2, along the principal angles between the planes."""
    start, end = _unit_vectors(result, first, second), result.vectors[:, :2].copy()
    basis = np.linalg.qr(np.hstack([start, end]))[0]
    start, end = basis.T @ start, basis.T @ end
    u, cosines, vt = np.linalg.svd(start.T @ end)
    mirrored = bool(np.linalg.det(u @ vt) < 0)  # no rotation gives a mirror image, so end on −PC2
    if mirrored:
        end[:, 1], vt[:, 1] = -end[:, 1], -vt[:, 1]
    here = start @ u
    away = end @ vt.T - here * cosines
    sines = np.linalg.norm(away, axis=0)
    angles, away = np.arctan2(sines, cosines), away / np.where(sines > 1e-12, sines, np.inf)
    time = np.linspace(0, 1, STEPS + 1)
    tilt = time[:, None, None] * angles
    spin = u @ vt
    frames = (here * np.cos(tilt) + away * np.sin(tilt)) @ u.T @ _rotations(time * np.arctan2(spin[1, 0], spin[0, 0]))
    return Turn(basis, _covariance(result, basis), frames, float(np.degrees(angles.max())), mirrored)


def _unit_vectors(result: Components, first: int, second: int) -> Floats:
    basis = np.zeros((len(result.variables), 2))
    basis[[first, second], [0, 1]] = 1
    return basis


def _covariance(result: Components, basis: Floats) -> Floats:
    root = result.prepared.root @ (basis / result.scale[:, None])
    return root.T @ root / (result.n - 1)


def _rotations(angles: Floats) -> Floats:
    cos, sin = np.cos(angles), np.sin(angles)
    return np.array([[cos, -sin], [sin, cos]]).transpose(2, 0, 1)
