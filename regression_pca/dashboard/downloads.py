"""What each entry of the Export menu, and each table's CSV button, sends."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from regression_pca.dashboard.guard import visitor
from regression_pca.dashboard.tabs import PANELS
from regression_pca.dashboard.workspace import Workspace
from regression_pca.errors import InputError
from regression_pca.export import saved
from regression_pca.export.analysis import Analysis, file_name
from regression_pca.export.archives import archive
from regression_pca.export.report import report
from regression_pca.export.scripts import script
from regression_pca.export.spreadsheets import csv_of, grid_columns, rows_with_results
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Grid, flatten
from regression_pca.panels.regression.spec import formula_choices, spec_from

SCRIPTS = {"r": ".R", "python": ".py"}


@dataclass(frozen=True)
class Download:
    name: str
    chunks: Iterable[bytes]


def download(workspace: Workspace, choices: Choices, wanted: Mapping[str, Any]) -> Download:
    """Exports are of the tab in view. From the Data tab, a report has both analyses and the rest the regression."""
    table, kind, tab = workspace.table(choices), wanted.get("kind"), choices.get("tab", "")
    if kind == "analysis":
        files = {
            name: workspace.store.locate(visitor(), key)[::-1] for name in saved.FILES if (key := choices.get(name, ""))
        }
        try:  # spelt out, so that it opens the same if the defaults change
            formula = formula_choices(spec_from(table, choices).formula)
        except InputError:
            formula = {}
        return Download(file_name(table, "", saved.ENDING), saved.pack({**choices.values, **formula}, files))
    if kind == "table" and str(wanted.get("panel")) in PANELS:
        own, panel = PANELS[wanted["panel"]]
        for item in flatten(panel.items(own.result(workspace, choices), choices)):
            if isinstance(item, Grid) and item.name == wanted.get("name"):
                return Download(file_name(table, item.name, ".csv"), csv_of(grid_columns(item)))

    analysis = Analysis(workspace.components(choices) if tab == "pca" else workspace.fit(choices), choices)
    if kind == "data":
        return Download(file_name(table, analysis.kind, ".csv"), csv_of(rows_with_results(analysis.result)))
    if kind == "report":
        both = tab == "data" and len(table.measurements) > 1
        analyses = [analysis, *([Analysis(workspace.components(choices), choices)] if both else [])]
        return Download(file_name(table, "report" if both else analysis.kind, ".html"), [report(analyses).encode()])
    if kind == "tables":
        tables = {file_name(table, grid.name, ".csv"): csv_of(grid_columns(grid)) for grid in analysis.grids()}
        return Download(file_name(table, f"{analysis.kind} tables", ".zip"), archive(tables))
    if isinstance(kind, str) and kind in SCRIPTS:
        name, cleaned = file_name(table, analysis.kind, SCRIPTS[kind]), file_name(table, "cleaned", ".csv")
        made = script(analysis.result, SCRIPTS[kind], Path(cleaned))
        if made.cleaned is None:
            return Download(name, [made.text.encode()])
        members = {name: iter([made.text.encode()]), cleaned: made.cleaned}
        return Download(file_name(table, f"{analysis.kind} {kind}", ".zip"), archive(members))
    raise InputError("There is no such export.", "Reload the page.")
