"""A panel's items as nodes of the page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import Any

from regression_pca.dashboard.elements import Node, markup, node
from regression_pca.export import figures
from regression_pca.export.html import render, render_all, tag
from regression_pca.models.regression.expressions import quoted
from regression_pca.panels.choices import MOST_OPTIONS
from regression_pca.panels.content import Action, Beside, Chart, Fold, Item
from regression_pca.panels.controls import Attach, Control, Count, Entry, Select, Switch
from regression_pca.tables.table import Table

SAVE_BUTTONS = "".join(
    tag("button", kind.upper(), type="button", class_="tool", data_image=kind, aria_label=f"Save as {kind.upper()}")
    for kind in ("svg", "png")
)


def nodes(items: Sequence[Item], place: str, revisions: Mapping[str, str] | None = None) -> list[Node]:
    """`place` tells apart the controls that set one choice from different parts of the page.

    Plotly keeps the user's zoom, and its lasso's outline, for as long as their `revisions` stay the same.
    """
    drawn: list[Node] = []
    for kind, run in groupby(items, _kind):
        if kind == "control":
            drawn.append(node("div", *(_control(item, place) for item in run), className="controls"))
        elif kind == "action":
            drawn.append(markup(render_all(run, live=True), "actions"))
        elif kind == "markup":
            drawn += [markup(render(item, live=True), f"{type(item).__name__.lower()}-item") for item in run]
        else:
            drawn += [_block(item, place, revisions or {}) for item in run]
    return drawn


def _kind(item: Item) -> str:
    if isinstance(item, Control):
        return "control"
    return "block" if isinstance(item, Chart | Beside | Fold) else "action" if isinstance(item, Action) else "markup"


def _block(item: Item, place: str, revisions: Mapping[str, str]) -> Node:
    if isinstance(item, Beside):
        columns = (node("div", *nodes(column, place, revisions)) for column in item.columns)
        return node("div", *columns, className="beside")
    if isinstance(item, Fold):
        content = nodes(item.items, place)
        return node("Fold", *content, id=item.title, title=item.title, className="fold", open=item.open)
    assert isinstance(item, Chart)
    figure = figures.figure(replace(item, layout={**item.layout, **revisions})) | {"config": figures.config(item)}
    parts = node("Plot", figure=figure, height=item.height), markup(SAVE_BUTTONS, "tools")
    return node("figure", *parts, id=item.id, className="chart", **{"aria-label": item.description})


def _control(control: Any, place: str) -> Node:
    id = f"{place}:{control.name}"
    named = {"id": id, "data-choice": control.name, "data-resets": " ".join(control.resets), "value": control.value}
    label, parts = node("label", control.label, htmlFor=id), list[Node]()
    match control:
        case Switch():
            parts = [node("Input", **named, type="checkbox"), label]
        case Select():
            parts = [label, _menu(control, id)]
        case Entry():
            typed = {"type": None if control.long else "text", "spellCheck": False, "autoComplete": "off"}
            parts = [label, node("Input", **named, **typed, placeholder=control.placeholder)]
        case Count():
            span = named | {"min": control.low, "max": control.high, "required": True}
            slider = span | {"id": f"{id}:slider", "aria-label": control.label}
            parts = [label, node("Input", **span, type="number"), node("Input", **slider, type="range")]
        case Attach():
            parts = [markup(_attachment(control))]
    return node("div", *parts, key=id, id=control.anchor or None, className=f"field {type(control).__name__.lower()}")


def _menu(control: Select, id: str) -> Node:
    dropdown = {
        "id": id,
        "options": _options(control.options),
        "value": control.value,
        "multi": isinstance(control.value, list),
        "clearable": bool(control.empty),
        "placeholder": control.empty or "choose…",
        "searchable": len(control.options) > 10,
        "search_order": "original",
        "maxHeight": 320,
        "labels": {"search": "Search all columns", "select_all": "Select those listed"} if control.search else {},
    }
    return node("Menu", choice=control.name, resets=" ".join(control.resets), search=control.search, dropdown=dropdown)


def matching_columns(table: Table, search: str, typed: str, value: Any) -> list[dict[str, Any]]:
    """The options of a menu of very many columns: those chosen, and those that match what is typed."""
    wanted = typed.casefold()
    found = (c.name for c in table.columns if wanted in c.name.casefold() and (c.numeric or search != "numbers"))
    chosen = {text: text for text in (value if isinstance(value, list) else [value]) if isinstance(text, str)}
    return _options(
        chosen | {quoted(name) if search == "terms" else name: name for name in islice(found, MOST_OPTIONS)}
    )


def _options(options: Mapping[Any, str]) -> list[dict[str, Any]]:
    return [{"label": label, "value": value} for value, label in options.items()]


def _attachment(control: Attach) -> str:
    if control.value:
        return render(Action(f"Remove {control.value}", {control.name: None}), live=True)
    chooser = tag("input", type="file", data_attach=control.name)
    return tag("label", f"{control.label}…", chooser, class_="action chooser")
