"""Variables as arrows from the origin, with labels that do not overlap."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from regression_pca.linalg import Floats
from regression_pca.panels.content import Trace
from regression_pca.panels.figures import INK, MUTED, plain, segments
from regression_pca.panels.pca.axes import strongest
from regression_pca.wording import shorten_apart

MOST_ARROWS = 80
MOST_LABELS = 10
LABEL = {"showarrow": False, "bgcolor": "rgba(255,255,255,0.82)", "borderpad": 0, "font": {"size": 11}}
LETTER, LINE = 7.0, 16.0  # a label's size in pixels, at its widest
TURNS = np.radians([0, 20, -20, 45, -45, 75, -75, 110, -110])


def arrows(
    tips: Floats, names: Sequence[str], reach: Floats, pixels: float
) -> tuple[list[Trace], list[dict[str, Any]]]:
    """Traces and annotations for a plot of ±`reach`, drawn at `pixels` or more to the unit."""
    order = strongest(tips, MOST_ARROWS)
    # The longest arrows, taking turns with the longest along each axis so that both components are explained.
    turns = np.column_stack([order[:MOST_LABELS], *(strongest(tips[:, [axis]], MOST_LABELS) for axis in (0, 1))])
    labelled = np.array(list(dict.fromkeys(turns.ravel().tolist()))[:MOST_LABELS])
    texts = shorten_apart([names[at] for at in labelled], 20)
    places = place_labels(tips[labelled] * pixels, texts, reach * pixels) / pixels
    placed = ~np.isnan(places[:, 0])
    named = labelled[placed]
    faint = order[~np.isin(order, named)]
    traces = [
        _shafts(tips[part], [names[at] for at in part], *look) for part, *look in ((faint, 0.3, 1), (named, 1, 1.6))
    ]
    traces.append(segments(tips[named].T, places[placed].T, MUTED, 0.8))
    notes = [
        LABEL | {"x": x, "y": y, "text": plain(text), "xanchor": "center", "yanchor": "middle"}
        for (x, y), text in zip(places.tolist(), texts, strict=True)
        if x == x
    ]
    return traces, notes


def _shafts(tips: Floats, names: list[str], opacity: float, width: float) -> Trace:
    head = {"symbol": "arrow", "angleref": "previous", "size": [0, 5 + 3 * width, 0] * len(tips), "color": INK}
    return segments((0, 0), tips.T, INK, width) | {
        "mode": "lines+markers",
        "marker": head | {"line": {"width": 0}, "opacity": 1},
        "opacity": opacity,
        "hovertext": [text for name in names for text in ("", plain(name, 100), "")],
        "hoverinfo": "text",
    }


def place_labels(tips: Floats, texts: Sequence[str], reach: Floats) -> Floats:
    """Each label's centre, in pixels: the nearest free spot beyond its tip, or NaN if there is none.

    Drawing the plot larger only moves the labels further apart.
    """
    centres = np.full((len(tips), 2), np.nan)
    halves = np.array([[LETTER * len(text) / 2 + 3, LINE / 2] for text in texts])
    for at, (tip, half) in enumerate(zip(tips, halves, strict=True)):
        angles = np.arctan2(tip[1], tip[0]) + TURNS
        ways = np.column_stack([np.cos(angles), np.sin(angles)])
        clear = np.min(half / np.maximum(np.abs(ways), 1e-9), axis=1)
        spots = np.vstack([tip + ways * (clear + gap)[:, None] for gap in (4, 14, 28, 44, 62, 84)])
        spots = np.clip(spots, half - reach, reach - half)
        overlaps = np.all(np.abs(spots[:, None] - centres) < half + halves, axis=2).any(axis=1)
        covers_tip = np.all(np.abs(spots[:, None] - tips) < half + 2, axis=2).any(axis=1)
        if (free := ~overlaps & ~covers_tip).any():
            centres[at] = spots[free.argmax()]
    return centres
