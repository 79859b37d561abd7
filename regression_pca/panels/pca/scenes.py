"""A turn of the axes as data for assets/rotation.js, which only draws it."""

from typing import Any

import numpy as np

from regression_pca.models.pca.components import Components
from regression_pca.models.pca.rotation import Turn
from regression_pca.panels.choices import Choices
from regression_pca.panels.cloud import sample_of
from regression_pca.panels.figures import DATA
from regression_pca.panels.pca.axes import colour_choice, colouring
from regression_pca.wording import shorten_apart

MOST_POINTS = 2_000


def scene(result: Components, choices: Choices, turn: Turn, names: list[str], ends: list[str]) -> dict[str, Any]:
    part = sample_of(result.n, MOST_POINTS)
    points = result.points(part) @ turn.basis
    # A few far rows must not shrink the rest to a dot; they may leave the picture as it turns.
    lengths = np.linalg.norm(points, axis=1) if points.shape[1] == 2 else _farthest(points, turn)
    radius = min(lengths.max(), 2 * np.quantile(lengths, 0.98)) or lengths.max() or 1
    groups = colouring(result, colour_choice(result, choices).value)[0]
    return {
        "points": np.round(points / radius, 4).tolist(),
        "groups": groups.of_rows(part).tolist() if groups else [0] * len(part),
        "colours": list(groups.colours) if groups else [DATA],
        "legend": shorten_apart(groups.names, 20) if groups else [],
        "frames": np.round(turn.frames, 6).tolist(),
        "names": shorten_apart(names, 24),
        "ends": ends,
        "degrees": turn.degrees,
    }


def _farthest(points: np.ndarray, turn: Turn) -> np.ndarray:
    return np.linalg.norm(points @ turn.frames[::20], axis=2).max(axis=0)


def meter(label: str, values: np.ndarray, full: float, texts: list[str]) -> dict[str, Any]:
    """A figure that changes frame by frame, with a bar that is full at `full`."""
    return {"label": label, "shares": np.round(values / full, 4).tolist(), "texts": texts}


def sampled(result: Components) -> str:
    return f" {MOST_POINTS:,} of the rows are drawn; the figures use all." if result.n > MOST_POINTS else ""
