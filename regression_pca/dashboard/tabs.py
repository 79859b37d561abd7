"""The three tabs: what each computes, and what it shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from regression_pca.dashboard.sidebars import data as data_sidebar
from regression_pca.dashboard.sidebars import pca as pca_sidebar
from regression_pca.dashboard.sidebars import regression as regression_sidebar
from regression_pca.dashboard.workspace import Workspace
from regression_pca.panels import data, pca, regression
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Item
from regression_pca.panels.panel import Panel, Section


@dataclass(frozen=True)
class Tab:
    id: str  # its own choices are named "id.something"
    label: str
    result: Callable[[Workspace, Choices], Any]
    sidebar: Callable[[Any, Any, Choices], Sequence[Item]]  # from the table and the result, if there is one
    sections: Sequence[Section]  # the first is drawn before the others are asked for


TABS = (
    Tab("data", "Data", Workspace.table, data_sidebar.build, data.SECTIONS),
    Tab("regression", "Regression", Workspace.fit, regression_sidebar.build, regression.SECTIONS),
    Tab("pca", "PCA", Workspace.components, pca_sidebar.build, pca.SECTIONS),
)
PANELS: dict[str, tuple[Tab, Panel[Any]]] = {
    panel.id: (tab, panel) for tab in TABS for section in tab.sections for panel in section.panels
}
