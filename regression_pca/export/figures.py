"""A chart as the JSON that plotly.js draws."""

import base64
from typing import Any

import numpy as np

from regression_pca.panels.content import Chart
from regression_pca.panels.figures import TEMPLATE


def figure(chart: Chart) -> dict[str, Any]:
    return {"data": _packed(chart.traces), "layout": {"template": TEMPLATE, **_packed(chart.layout)}}


def config(chart: Chart, live: bool = True) -> dict[str, Any]:
    unused = ["zoomIn2d", "zoomOut2d", "autoScale2d", "resetCameraLastSave3d", "orbitRotation"]
    unused += ["toImage"] * live  # the page has its own, with a white background
    selectable = live and any("customdata" in trace for trace in chart.traces)
    return {
        "showSendToCloud": False,  # that button would upload the user's data
        "displaylogo": False,
        "scrollZoom": False,
        "showTips": False,
        "modeBarButtonsToRemove": unused if selectable else [*unused, "select2d", "lasso2d"],
    }


def _packed(value: Any) -> Any:
    """Arrays go as base64, which is far quicker to write and to read than decimal text."""
    if isinstance(value, np.ndarray):
        array = np.ascontiguousarray(value, "u1" if value.dtype == np.uint8 else "<f8")
        shape = {"shape": ",".join(map(str, array.shape))} if array.ndim > 1 else {}
        return (
            {"dtype": array.dtype.str[1:], "bdata": base64.b64encode(array.tobytes()).decode(), **shape}
            if array.size
            else []
        )
    if isinstance(value, dict):
        return {key: _packed(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple) and value and not isinstance(value[0], str | int):
        return [_packed(inner) for inner in value]
    return value.item() if isinstance(value, np.generic) else value
