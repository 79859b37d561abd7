"""The page's fixed frame. Callbacks fill in the sidebars and the cards."""

from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from regression_pca.dashboard import elements
from regression_pca.dashboard.elements import Markup, Page, Slot
from regression_pca.dashboard.settings import Settings
from regression_pca.dashboard.tabs import TABS, Tab
from regression_pca.export.html import tag
from regression_pca.panels.panel import Panel, Section

EXPORTS = {
    "report": "Report (HTML)",
    "data": "Data with results (CSV)",
    "tables": "All tables (CSV)",
    "r": "R script",
    "python": "Python script",
    "analysis": "Saved analysis",
}


def page(settings: Settings, choices: dict[str, Any]) -> Component:
    start = {
        "choices": choices,
        "prefix": settings.prefix,
        "limit": settings.upload_bytes,
        "tooLarge": settings.too_large,
    }
    main = html.Main([_tab(tab) for tab in TABS])
    return Page(settings=start, children=[_header(), _notices(), main, dcc.Store("rows-drawn")])


def _attributes(**given: str) -> dict[str, Any]:
    return {name.replace("_", "-"): value for name, value in given.items()}


def _header() -> Component:
    tabs = (
        tag(
            "button",
            tab.label,
            id=f"tab-{tab.id}",
            type="button",
            role="tab",
            data_tab=tab.id,
            aria_controls=f"{tab.id}-pane",
        )
        for tab in TABS
    )
    exports = (tag("button", label, type="button", data_export=kind) for kind, label in EXPORTS.items())
    tools = [
        tag("button", "Undo", id="undo", type="button", class_="action", disabled=True),
        tag(
            "details",
            tag("summary", "Export", class_="action"),
            tag("div", *exports, tag("div", id="figures")),
            id="export",
            class_="menu",
        ),
        tag("label", "Open a file", tag("input", type="file"), id="upload", class_="action chooser primary"),
    ]
    return html.Header(
        [
            html.H1("Regression & PCA"),
            Slot(id="file"),
            Markup(html="".join(tools), className="actions"),
            Markup(html=tag("div", *tabs, role="tablist", aria_label="Views"), className="tabs"),
        ]
    )


def _notices() -> Component:
    working = tag("div", tag("span"), tag("progress", max=1, aria_label="Progress"), id="progress", hidden=True)
    trouble = tag("div", id="trouble", role="alert", class_="notice")
    return html.Aside(
        [Markup(html=working + trouble), Slot(id="notice", role="alert", className="notice")],
        id="notices",
        **_attributes(aria_label="Messages"),
    )


def _tab(tab: Tab) -> Component:
    cards = [_section(section) for section in tab.sections if not section.title]
    if tab.id == "data":
        cards.append(
            html.Section(
                [html.H2("Rows"), html.Div(id="rows-body", className="body")], id="rows", className="card wide"
            )
        )
    results = [
        Slot(id=f"{tab.id}-refusal", role="alert", className="notice refusal"),
        Slot(id=f"{tab.id}-lesson", className="lesson"),
        html.Div(cards, className="cards"),
        *(_folded(section) for section in tab.sections if section.title),
    ]
    return html.Div(
        [Slot(id=f"{tab.id}-sidebar", className="sidebar"), html.Div(results, className="results")],
        id=f"{tab.id}-pane",
        className="pane",
        role="tabpanel",
        **_attributes(aria_labelledby=f"tab-{tab.id}"),
    )


def _section(section: Section) -> Component:
    frames = [_frame(panel, "h3" if section.title else "h2") for panel in section.panels]
    lane = "slow" if section.slow else "quick"
    return elements.Section(id=f"{section.id}-section", name=section.id, lane=lane, frames=frames)


def _folded(section: Section) -> Component:
    toggle = tag(
        "button",
        section.title,
        tag("small", section.about),
        id=f"open-{section.id}",
        type="button",
        data_open=section.id,
    )
    return html.Div(
        [Markup(html=tag("h2", toggle)), html.Div(_section(section), className="cards")], className="folded"
    )


def _frame(panel: Panel[Any], heading: str) -> dict[str, str]:
    look = f"bare {panel.id.rpartition('-')[2]}" if not panel.title else "card wide" if panel.wide else "card"
    return {"id": panel.id, "className": look, "heading": heading, "title": panel.title, "how": panel.how}
