"""The app factory."""

import re
import threading
import time
from pathlib import Path
from typing import Any

from dash import Dash

from regression_pca.dashboard import drawing, guard, layout, routes, rows
from regression_pca.dashboard.examples import FIRST
from regression_pca.dashboard.opening import open_at_start
from regression_pca.dashboard.settings import Settings
from regression_pca.dashboard.workspace import Workspace
from regression_pca.shipped import SHIPPED

INDEX = """<!DOCTYPE html>
<html lang="en-GB">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="assets/icon.svg">{%css%}</head>
<body>{%app_entry%}<footer>{%config%}{%scripts%}{%renderer%}</footer></body>
</html>"""
PLOTLY = "_dash-component-suites/plotly/package_data/plotly.min.js"
SWEEP_SECONDS = 60


class _Dash(Dash):
    def interpolate_index(self, *given: Any, **parts: Any) -> str:
        """The grid's 1.3 MB of script is left for page.js to start, when the Data tab is first opened."""
        parts["scripts"] = re.sub(
            r'<script src=("[^"]*/dash_ag_grid/)', r'<script id="grid-script" data-src=\1', parts["scripts"]
        )
        return str(super().interpolate_index(*given, **parts))


def create_app(settings: Settings | None = None, file: Path | None = None) -> Dash:
    """`file` is a table or a saved analysis for every visitor to start with."""
    settings = settings or Settings.from_environment()
    app = _Dash(
        __name__,
        title="Regression & PCA",
        update_title=None,
        index_string=INDEX,
        assets_folder=str(SHIPPED / "assets"),
        assets_ignore=r"^report\.",
        url_base_pathname=settings.prefix,
        # The copy that Dash serves for its own graphs.
        external_scripts=[{"src": f"{settings.prefix}{PLOTLY}", "defer": "defer"}],
        suppress_callback_exceptions=True,
        hooks={"callback_resolved": "page.resolved"},
        enable_mcp=False,
        shared_storage=None,
        add_log_handler=False,
    )
    workspace = Workspace(settings)
    start = open_at_start(workspace, file) if file else FIRST.choices
    if not file:
        workspace.fit(workspace.choices(start))  # so that the first visitor does not wait for it
    app.layout = layout.page(settings, start)
    for callbacks in (drawing, rows):
        callbacks.register(app, workspace)
    routes.register(app.server, workspace)
    app.server.teardown_request(workspace.turns.give_back)
    guard.protect(app.server, settings, app.csp_hashes())
    threading.Thread(target=_sweep, args=[workspace], daemon=True).start()
    return app


def _sweep(workspace: Workspace) -> None:
    while True:
        workspace.sweep()
        time.sleep(SWEEP_SECONDS)
