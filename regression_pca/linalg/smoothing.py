"""Summaries of a cloud of points that assume no model."""

import numpy as np

from regression_pca.linalg import Floats
from regression_pca.linalg.blocks import map_blocks

BINS = 2_000


def quantiles_of_sorted(ordered: Floats, shares: Floats) -> Floats:
    """Interpolated as by R's default, without another pass over the values."""
    places = shares * (len(ordered) - 1)
    low, high = ordered[np.floor(places).astype(int)], ordered[np.ceil(places).astype(int)]
    return low + (high - low) * (places % 1)


def lowess(x: Floats, y: Floats, at: Floats, span: float = 2 / 3) -> Floats:
    """Local lines with tricube weights over the nearest `span` of the points. Many points are binned first."""
    low, width = x.min(), np.ptp(x) or 1.0
    x, y, counts = _binned(x, y, low, width) if len(x) > BINS else ((x - low) / width, y, np.ones(len(x)))
    at = (at - low) / width
    distance = x - at[:, None]
    order = np.argsort(np.abs(distance), axis=1)
    last = (np.cumsum(counts[order], axis=1) >= max(int(span * counts.sum()), 2)).argmax(axis=1)
    places = np.arange(len(at))
    reach = np.abs(distance[places, order[places, last]])[:, None] * (1 + 1e-9) + 1e-12
    weights = counts * np.clip(1 - np.abs(distance / reach) ** 3, 0, None) ** 3
    weights /= weights.sum(axis=1, keepdims=True)
    centre = (weights * distance).sum(axis=1)
    centred = distance - centre[:, None]
    spread = (weights * centred**2).sum(axis=1)
    slope = np.divide((weights * centred) @ y, spread, out=np.zeros(len(at)), where=spread > 1e-10)
    return weights @ y - slope * centre


def _binned(x: Floats, y: Floats, low: float, width: float) -> tuple[Floats, Floats, Floats]:
    """Each occupied bin's mean x (from 0 to 1), mean y and count."""

    def sums(part: slice) -> Floats:
        unit = (x[part] - low) / width
        bins = (unit * (BINS - 1)).astype(np.intp)
        return np.array([np.bincount(bins, values, BINS) for values in (unit, y[part], None)])

    total = np.sum(map_blocks(sums, len(x), 1), axis=0)
    sum_x, sum_y, counts = total[:, total[2] > 0]
    return sum_x / counts, sum_y / counts, counts
