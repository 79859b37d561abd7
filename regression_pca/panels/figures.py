"""The visual system, and the pieces that charts are made of."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from regression_pca.linalg import Floats
from regression_pca.panels.content import Trace
from regression_pca.tables.table import SECONDS_A_DAY, Column
from regression_pca.wording import shorten, shorten_apart

# Okabe and Ito's colour-blind-safe palette, with a blue that also shows on a dark page.
PALETTE = ["#3585d4", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8f7bd1", "#a89f2f"]
DATA, MODEL, THIRD, MUTED = PALETTE[0], PALETTE[5], PALETTE[2], "#8a93a3"
INK = "#5b6577"  # for arrows; assets/theme.css lightens it in the dark scheme
DIVERGING = [
    [0, "rgba(213,94,0,0.75)"],
    [0.499, "rgba(213,94,0,0.02)"],
    [0.501, "rgba(53,133,212,0.02)"],
    [1, "rgba(53,133,212,0.75)"],
]

_AXIS = {
    "gridcolor": "#e9ecf1",
    "ticks": "",
    "ticklabelstandoff": 4,
    "zeroline": False,
    "zerolinecolor": "#aab2c0",
    "automargin": True,
    "title": {"standoff": 8, "font": {"size": 13}},
    "exponentformat": "power",
    "minexponent": 6,
    "separatethousands": False,
}
# On the page, assets/theme.css recolours text and grid lines for the dark scheme.
TEMPLATE = {
    "layout": {
        "font": {
            "family": "Inter, system-ui, 'Segoe UI', Helvetica, Arial, sans-serif",
            "size": 12,
            "color": "#3c4555",
        },
        "colorway": PALETTE,
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        # Roomy enough that Plotly seldom widens them, which makes it draw every marker again.
        "margin": {"l": 74, "r": 14, "t": 42, "b": 54},
        # Widening a side for the last tick moves that tick, so Plotly would redraw many times over.
        "xaxis": _AXIS | {"automargin": "height"},
        "yaxis": _AXIS,
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "#1f2530", "bordercolor": "#1f2530", "font": {"color": "#ffffff"}},
        "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": MUTED, "activecolor": DATA},
    }
}

_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "&#36;"})


def plain(text: str, most: int = 48) -> str:
    """Users' text for Plotly, which would otherwise read HTML, %{…} and $…$ in it."""
    return shorten(text, most).translate(_ESCAPES).replace("%{", "&#37;{")


def title(text: str) -> str:
    """Users' text as an axis title, on up to three lines that fit a phone."""
    return "<br>".join(plain(line) for line in textwrap.wrap(shorten(text, 96), 34))


def faded(colour: str, opacity: float) -> str:
    return f"rgba({int(colour[1:3], 16)},{int(colour[3:5], 16)},{int(colour[5:7], 16)},{opacity})"


def axes(x: str, y: str, xaxis: dict[str, Any] | None = None, yaxis: dict[str, Any] | None = None) -> dict[str, Any]:
    return {
        "xaxis": {"title": {"text": title(x)}, **(xaxis or {})},
        "yaxis": {"title": {"text": title(y)}, **(yaxis or {})},
    }


def equal_axes(
    x: str, y: str, xaxis: dict[str, Any] | None = None, yaxis: dict[str, Any] | None = None
) -> dict[str, Any]:
    across, up = {"zeroline": True}, {"zeroline": True, "scaleanchor": "x"}
    return axes(x, y, across | (xaxis or {}), up | (yaxis or {}))


def span(low: float, high: float) -> dict[str, Any]:
    """An axis's limits. Given as a plain range, Plotly's reset would go back to those of the first figure drawn."""
    return {"autorangeoptions": {"minallowed": low, "maxallowed": high}}


def named_ticks(names: Sequence[str], most: int = 22) -> dict[str, Any]:
    """An axis with one name at each of 0, 1, 2 …, which stays right when shortened names coincide."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [plain(name) for name in shorten_apart(names, most)],
        "showgrid": False,
        "automargin": True,
    }


def on_axis(column: Column, values: Floats) -> Floats:
    """Plotly's date axes count milliseconds."""
    return values * (SECONDS_A_DAY * 1000) if column.kind == "date" else values


def line(x: Any, y: Any, colour: str = MODEL, name: str = "", width: float = 2.2, dash: str = "solid") -> Trace:
    return {
        "type": "scatter",
        "mode": "lines",
        "x": np.asarray(x, float),
        "y": np.asarray(y, float),
        "line": {"color": colour, "width": width, "dash": dash},
        "name": name,
        "showlegend": bool(name),
        "hoverinfo": "skip",
    }


def band(x: Floats, low: Floats, high: Floats, colour: str, opacity: float, name: str = "") -> Trace:
    known = np.isfinite(low) & np.isfinite(high)
    x, low, high = x[known], low[known], high[known]
    outline = line(np.r_[x, x[::-1]], np.r_[high, low[::-1]], colour, name)
    return outline | {"mode": "none", "fill": "toself", "fillcolor": faded(colour, opacity)}


def segments(starts: Any, ends: Any, colour: str = MUTED, width: float = 1) -> Trace:
    """`starts` and `ends` are each a pair of x and y."""
    x0, y0, x1, y1 = np.broadcast_arrays(*starts, *ends)
    gaps = np.full(x0.shape, np.nan)
    return line(np.column_stack([x0, x1, gaps]).ravel(), np.column_stack([y0, y1, gaps]).ravel(), colour, width=width)


def bars(names: Sequence[str], values: Floats, colour: str = DATA, name: str = "") -> Trace:
    """Horizontal, to go with `named_ticks` on a reversed y axis."""
    return {
        "type": "bar",
        "orientation": "h",
        "x": np.asarray(values, float),
        "y": list(range(len(names))),
        "hovertext": [plain(text, 100) for text in names],
        "marker": {"color": colour},
        "name": name,
        "showlegend": bool(name),
        "hovertemplate": "%{hovertext}: %{x:.4g}<extra></extra>",
    }


def bar_axes(measure: str, names: Sequence[str]) -> dict[str, Any]:
    return axes(measure, "", {"zeroline": True}, named_ticks(names) | {"autorange": "reversed"})


def heatmap(values: Floats, names: Sequence[str], limit: float) -> tuple[Trace, dict[str, Any]]:
    """A square matrix and its layout, with the numbers written in when they fit."""
    labels = [plain(name, 100) for name in names]
    trace = {
        "type": "heatmap",
        "z": values,
        "zmin": -limit,
        "zmax": limit,
        "colorscale": DIVERGING,
        "xgap": 1,
        "ygap": 1,
        "hovertext": [[f"{a} and {b}" for b in labels] for a in labels],
        "hovertemplate": "%{hovertext}: %{z:.4g}<extra></extra>",
        "texttemplate": ("%{z:.2f}" if 0.5 < limit < 50 else "%{z:.2~s}") if len(names) <= 8 else "",
        "textfont": {"color": "#1c2330"},
        "showscale": len(names) > 8,
        "colorbar": {"thickness": 10, "outlinewidth": 0},
    }
    ticks = named_ticks(names, 16) | {"tickfont": {"size": 11 if len(names) <= 20 else 9}, "fixedrange": True}
    return trace, axes("", "", ticks, ticks | {"autorange": "reversed"})
