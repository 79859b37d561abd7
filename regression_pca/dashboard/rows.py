"""The Data tab's grid, which fetches rows as it scrolls."""

from typing import Any

import dash_ag_grid
import numpy as np
from dash import Dash, Input, Output, State, html, no_update, remount

from regression_pca.dashboard.drawing import signature
from regression_pca.dashboard.workspace import Workspace
from regression_pca.errors import InputError
from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.panels.data.columns import PAGE, page_of
from regression_pca.tables.rows import complete_rows
from regression_pca.tables.table import Column, Positions, Table
from regression_pca.tables.words import sort_keys
from regression_pca.wording import count

BLOCK = 100


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        Output("rows-body", "children"),
        Output("rows-drawn", "data"),
        Input("data-section", "shown"),
        State("data-section", "request"),
        State("rows-drawn", "data"),
        prevent_initial_call=True,
    )
    def draw(shown: dict[str, Any], asked: dict[str, Any], drawn: str | None) -> Any:
        choices = workspace.choices(asked.get("choices"))
        wanted = signature(choices, [PAGE, SELECTION])
        if not shown.get("ok") or wanted == drawn:
            return no_update
        try:
            return _grid(workspace.table(choices), choices), wanted
        except InputError:  # the choices have moved on, and the tab will say what is wrong with them
            return no_update

    @app.callback(
        Output("grid", "getRowsResponse"),
        Input("grid", "getRowsRequest"),
        State("data-section", "request"),
    )
    def fetch(request: dict[str, Any] | None, asked: dict[str, Any]) -> Any:
        if not request:
            return no_update
        choices = workspace.choices(asked.get("choices"))
        try:
            table = workspace.table(choices)
        except InputError:
            return {"rowData": [], "rowCount": 0}
        columns = {f"c{at}": column for at, column in enumerate(page_of(table, choices)[1])}
        sort = next(((str(s["colId"]), s["sort"] == "desc") for s in request.get("sortModel") or []), ("", False))
        selected = np.array([n - 1 for n in choices.selection if 1 <= n <= len(table)], np.intp)
        key = (columns.get(sort[0]), sort, selected.tobytes())
        order = workspace.remember(
            table,
            key,
            lambda: _order(table, columns.get(sort[0]), sort[1], selected[: 0 if sort[0] else None]),
            8 * len(table),
        )
        positions = order[int(request["startRow"]) :][: min(int(request["endRow"]) - int(request["startRow"]), BLOCK)]
        cells = {"row": (positions + 1).tolist(), "selected": np.isin(positions, selected).tolist()}
        cells |= {field: column.texts(positions) for field, column in columns.items()}
        return {
            "rowData": [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)],
            "rowCount": len(order),
        }


def _order(table: Table, column: Column | None, descending: bool, first: Positions) -> Positions:
    """Missing values sort last either way."""
    positions = complete_rows(table, []).positions()
    if column is not None:
        keys = sort_keys(column)[positions]
        return positions[np.argsort(-keys if descending else keys)]
    if len(first):
        chosen = np.isin(positions, first)
        return np.concatenate([positions[chosen], positions[~chosen]])
    return positions[::-1] if descending else positions


def _grid(table: Table, choices: Choices) -> list[Any]:
    # AG Grid reads a dot in a field's name as a path, so fields are numbered.
    definitions: list[dict[str, Any]] = [
        {"field": "row", "headerName": "Row", "pinned": "left", "width": 96, "type": "numericColumn"}
    ]
    definitions += [
        {"field": f"c{at}", "headerName": column.name, "headerTooltip": column.name, "flex": 1}
        | {"minWidth": min(max(8 * len(column.name) + 52, 110 if column.kind == "number" else 150), 260)}
        | ({"type": "numericColumn"} if column.kind == "number" else {})
        for at, column in enumerate(page_of(table, choices)[1])
    ]
    grid = dash_ag_grid.AgGrid(
        id="grid",
        rowModelType="infinite",
        columnDefs=definitions,
        defaultColDef={"sortable": True, "cellDataType": False, "suppressMovable": True},
        rowClassRules={"selected": "params.data && params.data.selected"},
        dashGridOptions={
            "cacheBlockSize": BLOCK,
            "maxBlocksInCache": 10,
            "maxConcurrentDatasourceRequests": 1,  # the grid has room for one request and one answer
            "blockLoadDebounceMillis": 40,
            "suppressMultiSort": True,
            "enableCellTextSelection": True,
            "ensureDomOrder": True,
            "rowHeight": 30,
            "headerHeight": 34,
        },
        style={"height": min(30 * len(table) + 54, 480)},
    )
    said = f"{count(complete_rows(table, []).n, 'row')}. Click a heading to sort."
    said += " The selected rows are marked, and come first." if choices.selection else ""
    return [html.P(said, className="plain"), remount(grid)]
