"""A panel's items as Dash components."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from dash import dcc, html, stringify_id
from dash.development.base_component import Component

from regression_pca.export import figures
from regression_pca.export.html import render, render_all, tag
from regression_pca.panels.content import Action, Beside, Chart, Fold, Item
from regression_pca.panels.controls import Attach, Control, Count, Entry, Select, Switch


class Markup(Component):
    """HTML from `export.html`, shown by assets/markup.js. A component for each cell would make tables slow."""

    _namespace = "regression_pca"
    _type = "Markup"

    def __init__(self, html: str, **more: str) -> None:
        self._prop_names = self.available_properties = ["id", "html", "className"]
        self._valid_wildcard_attributes = self.available_wildcard_properties = []
        super().__init__(html=str(html), **more)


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
    kind = type(control).__name__.lower()
    id = {"control": control.name, "kind": kind, "resets": " ".join(control.resets), "place": place}
    caption: list[Any] = [html.Label(control.label, htmlFor=stringify_id(id))]
    field: Component
    match control:
        case Switch(value=value):
            caption, field = [], dcc.Checklist({"on": control.label}, ["on"] * value, id=id)
        case Select():
            several = isinstance(control.value, list)
            id |= {"kind": f"search {control.search}"} if control.search else {}
            caption = [html.Label(control.label, htmlFor=stringify_id(id))]
            field = dcc.Dropdown(
                dropdown_options(control.options),
                control.value,
                id=id,
                multi=several,
                clearable=bool(control.empty),
                placeholder=control.empty or "choose…",
                searchable=len(control.options) > 10,
                search_order="original",
                maxHeight=320,
            )
        case Entry(long=True):
            box = tag("textarea", control.value, id=control.name, data_choice=control.name, spellcheck="false", rows=2)
            caption, field = [html.Label(control.label, htmlFor=control.name)], Markup(box)
        case Entry():
            field = dcc.Input(
                control.value,
                id=id,
                debounce=True,
                placeholder=control.placeholder,
                spellCheck=False,
                autoComplete="off",
            )
        case Count():
            marks = {
                n: str(n)
                for n in (range(control.low, control.high + 1) if control.high <= 6 else (control.low, control.high))
            }
            field = dcc.Slider(control.low, control.high, 1, marks, control.value, id=id)
        case Attach():
            caption, field = [], Markup(_attachment(control))
    hint = [html.P(control.hint, className="hint")] if control.hint else []
    more: dict[str, Any] = {"id": control.anchor} if control.anchor else {}
    return html.Div([*caption, field, *hint], className=f"field {kind}", **more)


def dropdown_options(options: Any) -> list[Any]:
    return [{"label": label, "value": value} for value, label in options.items()]


def _attachment(control: Attach) -> str:
    if control.value:
        return render(Action(f"Remove {control.value}", {control.name: None}), live=True)
    chooser = tag("input", type="file", data_attach=control.name)
    return tag("label", f"{control.label}…", chooser, class_="action chooser")
