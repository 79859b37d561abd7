"""A panel's items as HTML, for the page, the report and notebooks. Every piece of text goes through MarkupSafe."""

import json
from collections.abc import Iterable
from typing import Any

from markupsafe import Markup

from regression_pca.panels.content import Action, Animation, Facts, Finding, Grid, Item, Notes, Spark, Text
from regression_pca.panels.controls import Select
from regression_pca.panels.figures import DATA, MODEL, faded

NOTHING = Markup()


def tag(name: str, /, *children: Any, **attributes: Any) -> Markup:
    """`class_` is written class, and `data_x` data-x. An attribute that is None or False is left out."""
    written = NOTHING.join(
        Markup(' {}="{}"').format(key.rstrip("_").replace("_", "-"), "" if value is True else value)
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    return Markup(f"<{name}{written}>{NOTHING.join(children)}{'' if name == 'input' else f'</{name}>'}")


def render(item: Item, live: bool = False) -> Markup:
    """Buttons and menus appear only if the page is `live`. Charts are drawn by the caller."""
    match item:
        case Text(text, role) if text and (live or role != "tip"):
            return tag("p", text, class_=role)
        case Facts(facts):
            return tag("dl", *(tag("div", tag("dt", name), tag("dd", value)) for name, value in facts), class_="facts")
        case Notes(title, sentences, is_open):
            listed = tag("ul", *(tag("li", sentence) for sentence in sentences))
            return tag("details", tag("summary", title), listed, class_="notes", open=is_open)
        case Action(label, change) if live:
            return tag("button", label, type="button", class_="action", data_change=json.dumps(change))
        case Finding(title, text, actions):
            buttons = (render(action, live) for action in actions)
            return tag("div", tag("p", tag("strong", title), " ", text), *buttons, class_="finding")
        case Animation(id, scene):
            return tag("turning-axes", id=id, data_scene=json.dumps(scene, separators=(",", ":")))
        case Grid():
            return _grid(item, live)
    return NOTHING


def render_all(items: Iterable[Item], live: bool = False) -> Markup:
    return NOTHING.join(render(item, live) for item in items)


def _grid(grid: Grid, live: bool) -> Markup:
    numeric = [False, *(dtype.kind in "fiu" for dtype in grid.frame.dtypes.iloc[1:])]
    kinds = [' class="number"' if flag else "" for flag in numeric]
    head = "".join(
        f'<th scope="col"{kind}>{Markup.escape(name)}</th>'
        for name, kind in zip(grid.frame.columns, kinds, strict=True)
    )
    body = []
    for at, row in enumerate(grid.rows()):
        cells = [f'<th scope="row">{Markup.escape(row[0][1])}</th>']
        for place, (value, text) in enumerate(row[1:], 1):
            shaded = grid.shade and numeric[place] and place <= (grid.shaded or place) and value == value
            cells.append(
                f"<td{kinds[place]}{_shade(value / grid.shade) if shaded else ''}>{_cell(value, text, live)}</td>"
            )
        body.append(f"<tr{' class=marked' if at < grid.marked else ''}>{''.join(cells)}</tr>")
    table = Markup(f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(body)}</tbody></table>")
    foot = [tag("span", f"The first {grid.most:,} of {len(grid.frame):,} rows.")] if len(grid.frame) > grid.most else []
    if live:
        foot += [
            tag(
                "button",
                label,
                type="button",
                class_="tool",
                aria_label=f"{label}: {grid.name}",
                data_table=label.lower(),
            )
            for label in ("Copy", "CSV")
        ]
    scroller = tag("div", table, class_="scroller", tabindex=0, role="group", aria_label=f"Table of {grid.name}")
    return tag(
        "div", scroller, tag("div", *foot, class_="tools") if foot else NOTHING, class_="grid", data_name=grid.name
    )


def _shade(share: float) -> str:
    return f' style="background:{faded(DATA if share > 0 else MODEL, round(0.5 * min(abs(share), 1), 3))}"'


def _cell(value: Any, text: str, live: bool) -> Markup:
    if isinstance(value, Spark):
        tallest = max(value.counts, default=1)
        path = "".join(f"M{5 * at + 2} 20v-{1 + 19 * n / tallest:.1f}" for at, n in enumerate(value.counts) if n)
        return tag(
            "svg", tag("path", d=path), class_="spark", viewBox="0 0 100 20", width=100, height=20, aria_hidden="true"
        )
    if isinstance(value, Select) and live:
        options = (tag("option", label, value=key, selected=key == value.value) for key, label in value.options.items())
        return tag("select", *options, aria_label=value.label, data_choice=value.name)
    return Markup.escape(text)
