"""One callback for each section: the choices come in, and the cards that they change go out."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from dash import Dash, Input, Output, State, no_update

from regression_pca.dashboard.elements import Node, node
from regression_pca.dashboard.examples import EXAMPLES
from regression_pca.dashboard.failures import explain
from regression_pca.dashboard.tabs import TABS, Tab
from regression_pca.dashboard.turns import Busy
from regression_pca.dashboard.widgets import nodes
from regression_pca.dashboard.workspace import Workspace
from regression_pca.errors import InputError
from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.panels.content import Action, Item, Text
from regression_pca.panels.controls import Select
from regression_pca.panels.data.source import KEY, NAME, PREFIX, source_from
from regression_pca.panels.panel import Panel, Section
from regression_pca.tables.table import Table
from regression_pca.wording import count

Json = dict[str, Any]

RETRY = Action("Try again", {"page.retry": True})


def register(app: Dash, workspace: Workspace) -> None:
    for tab in TABS:
        for section in tab.sections:
            id = f"{section.id}-section"
            outputs = {part: Output(id, part) for part in ("cards", "shown")}
            if first := section is tab.sections[0]:
                outputs |= {part: Output(f"{tab.id}-{part}", "nodes") for part in ("sidebar", "refusal", "lesson")}
            app.callback(output=outputs, inputs=[Input(id, "request"), State(id, "shown")], prevent_initial_call=True)(
                partial(_draw_first if first else _draw_later, workspace, tab, section)
            )

    @app.callback(Output("file", "nodes"), Input("file", "request"), prevent_initial_call=True)
    def name_file(values: Json) -> list[Node]:
        choices = workspace.choices(values)
        return _file(_unfiltered(workspace, choices), choices)


def signature(choices: Choices, prefixes: Iterable[str]) -> str:
    text = f"{choices.narrow}{choices.digest([PREFIX, *prefixes])}"
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()


def _draw_first(workspace: Workspace, tab: Tab, section: Section, request: Json, shown: Json | None) -> Json:
    """If the choices are refused, the cards of the same file stay as they are, under the message."""
    choices, before = workspace.choices(request.get("choices"), request.get("narrow")), shown or {}
    frame = signature(choices, [f"{tab.id}."])
    try:
        with workspace.reporting():
            result = tab.result(workspace, choices)
            answer = _cards(tab, section, result, choices, before)
        state, refusal = {"ok": True, "drawn": choices.get(KEY, "")}, []
    except Exception as error:
        stays = before.get("drawn") == choices.get(KEY, "")
        result, refusal = None, _refusal(error, stays)
        answer = {"cards": no_update, "shown": {"cards": before.get("cards", {})}}
        state = {"ok": False, "drawn": before.get("drawn"), "blank": not stays}
    answer["shown"] |= state | {"frame": frame, "section": section.id, "token": request.get("token")}
    unchanged = before.get("frame") == frame and before.get("ok") and state["ok"]
    table = None if unchanged or RETRY in refusal else _unfiltered(workspace, choices)
    example = EXAMPLES.get(choices.get(KEY, ""))
    lesson = [example.lesson] if example and tab.id == example.choices["tab"] else []
    return answer | {
        "refusal": no_update if before.get("ok") and state["ok"] else nodes(refusal, f"{tab.id}-refusal"),
        "sidebar": no_update if unchanged else _sidebar(tab, table, result, choices),
        "lesson": no_update if before.get("ok") and before.get("drawn") == choices.get(KEY, "") else lesson,
    }


def _draw_later(workspace: Workspace, tab: Tab, section: Section, request: Json, shown: Json | None) -> Json:
    choices = workspace.choices(request.get("choices"), request.get("narrow"))
    try:
        with workspace.reporting():
            answer = _cards(tab, section, tab.result(workspace, choices), choices, shown or {})
    except Exception as error:
        items = _failure(error)
        answer = {"cards": {panel.id: nodes(items, panel.id) for panel in section.panels}, "shown": {}}
    answer["shown"] |= {"section": section.id, "token": request.get("token")}
    return answer


def _cards(tab: Tab, section: Section, result: Any, choices: Choices, shown: Json) -> Json:
    """Only a card whose own choices have changed is drawn again."""
    wanted = {p.id: signature(choices, [f"{tab.id}.", f"{p.id}.", *p.uses]) for p in section.panels}
    drawn = shown.get("cards", {})
    cards = {}
    for panel in (panel for panel in section.panels if drawn.get(panel.id) != wanted[panel.id]):
        try:
            cards[panel.id] = _card(tab, panel, result, choices)
        except Exception as error:
            cards[panel.id] = nodes(_failure(error), panel.id)
            del wanted[panel.id]
    return {"cards": cards, "shown": {"cards": wanted}}


def _card(tab: Tab, panel: Panel[Any], result: Any, choices: Choices) -> list[Node]:
    view = signature(choices, [f"{tab.id}.", f"{panel.id}."])
    revisions = {"uirevision": view, "selectionrevision": view + signature(choices, [SELECTION])}
    return nodes(panel.items(result, choices), panel.id, revisions)


def _failure(error: Exception) -> list[Item]:
    return [Text(str(explain(error)), "warning"), RETRY]


def _refusal(error: Exception, stays: bool) -> list[Item]:
    problem = explain(error)
    text = f"{problem}{' The results below are from before this change.' * stays}"
    if isinstance(error, Busy):
        return [Text(text), RETRY]
    items: list[Item] = [Text(text), Action("Undo", {"page.undo": True})]
    if problem.option in ("dates", "kinds"):
        items.append(Action("Go to the Data tab", {"tab": "data"}))
    return items


def _unfiltered(workspace: Workspace, choices: Choices) -> Table | None:
    """As much of the table as can be had, so that the controls that would mend the rest can be drawn."""
    with suppress(Exception):  # the refusal already says what is wrong
        source = replace(source_from(choices), filters=())
        for attempt in (source, replace(source, sample_sheet="", transpose=False)):
            with suppress(InputError):
                return workspace.shaped(attempt)
    return None


def _sidebar(tab: Tab, table: Table | None, result: Any, choices: Choices) -> list[Node]:
    try:
        return nodes(tab.sidebar(table, result, choices), tab.id) if table or tab.id == "data" else []
    except Exception as error:
        explain(error)
        return []


def _file(table: Table | None, choices: Choices) -> list[Node]:
    key = choices.get(KEY, "")
    options = {} if key in EXAMPLES else {key: choices.get(NAME, "") or "your file"}
    options |= {other: e.file if other == key else f"{e.file}: {e.topic}" for other, e in EXAMPLES.items()}
    size = f"{count(len(table), 'row')} · {count(len(table.columns), 'column')}" if table else ""
    return [*nodes([Select("do.example", "Data set", key, options, anchor="examples")], "file"), node("span", size)]
