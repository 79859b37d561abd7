"""A panel's items as Dash components."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from dash import dcc, html, stringify_id
from dash.development.base_component import Component

from regression_pca.dashboard.elements import Markup, NativeInput
from regression_pca.export import figures
from regression_pca.export.html import render, render_all, tag
from regression_pca.panels.content import Action, Beside, Chart, Fold, Item
from regression_pca.panels.controls import Attach, Control, Count, Entry, Select, Switch


def components(items: Sequence[Item], place: str, revisions: Mapping[str, str] | None = None) -> list[Any]:
    """`place` tells apart the controls that set one choice from different parts of the page.

    Plotly keeps the user's zoom, and its lasso's outline, for as long as their `revisions` stay the same.
    """
    drawn: list[Any] = []
    for kind, run in groupby(items, _kind):
        if kind == "control":
            drawn.append(html.Div([_control(item, place) for item in run], className="controls"))
        elif kind == "action":
            drawn.append(Markup(render_all(run, live=True), className="actions"))
        elif kind == "markup":
            drawn += [Markup(render(item, live=True), className=type(item).__name__.lower() + "-item") for item in run]
        else:
            drawn += [_block(item, place, revisions or {}) for item in run]
    return drawn


def _kind(item: Item) -> str:
    if isinstance(item, Control):
        return "control"
    return "block" if isinstance(item, Chart | Beside | Fold) else "action" if isinstance(item, Action) else "markup"


def _block(item: Item, place: str, revisions: Mapping[str, str]) -> Component:
    if isinstance(item, Beside):
        return html.Div([html.Div(components(column, place, revisions)) for column in item.columns], className="beside")
    if isinstance(item, Fold):
        return html.Details(
            [html.Summary(item.title), *components(item.items, place)], className="fold", open=item.open
        )
    assert isinstance(item, Chart)
    graph = dcc.Graph(
        id={"chart": item.id, "panel": place},
        figure=figures.figure(replace(item, layout={**item.layout, **revisions})),
        config=figures.config(item),  # type: ignore[arg-type]
        responsive=True,
        style={"height": item.height},
    )
    tools = (
        tag("button", kind.upper(), type="button", class_="tool", data_image=kind, aria_label=f"Save as {kind.upper()}")
        for kind in ("svg", "png")
    )
    label: dict[str, Any] = {"aria-label": item.description}
    return html.Figure([graph, Markup("".join(tools), className="tools")], id=item.id, className="chart", **label)


def _control(control: Any, place: str) -> Component:
    id = f"{place}:{control.name}"
    named = {"id": id, "data-choice": control.name, "data-resets": " ".join(control.resets)}
    label, parts = html.Label(control.label, htmlFor=id), list[Component]()
    match control:
        case Switch():
            parts = [NativeInput(named | {"type": "checkbox"}, control.value), label]
        case Select():
            parts = _menu(control, place)
        case Entry():
            typed = {"type": None if control.long else "text", "spellCheck": False, "autoComplete": "off"}
            parts = [label, NativeInput(named | typed | {"placeholder": control.placeholder}, control.value)]
        case Count():
            span = named | {"min": control.low, "max": control.high, "required": True}
            slider = NativeInput(
                span | {"type": "range", "id": f"{id}:slider", "aria-label": control.label}, control.value
            )
            parts = [label, NativeInput(span | {"type": "number"}, control.value), slider]
        case Attach():
            parts = [Markup(_attachment(control))]
    anchor: dict[str, Any] = {"id": control.anchor} if control.anchor else {}
    return html.Div(parts, className=f"field {type(control).__name__.lower()}", **anchor)


def _menu(control: Select, place: str) -> list[Component]:
    id = {"control": control.name, "search": control.search, "resets": " ".join(control.resets), "place": place}
    menu = dcc.Dropdown(
        dropdown_options(control.options),
        control.value,
        id=id,
        multi=isinstance(control.value, list),
        clearable=bool(control.empty),
        placeholder=control.empty or "choose…",
        searchable=len(control.options) > 10,
        search_order="original",
        maxHeight=320,
    )
    return [html.Label(control.label, htmlFor=stringify_id(id)), menu]


def dropdown_options(options: Any) -> list[Any]:
    return [{"label": label, "value": value} for value, label in options.items()]


def _attachment(control: Attach) -> str:
    if control.value:
        return render(Action(f"Remove {control.value}", {control.name: None}), live=True)
    chooser = tag("input", type="file", data_attach=control.name)
    return tag("label", f"{control.label}…", chooser, class_="action chooser")
