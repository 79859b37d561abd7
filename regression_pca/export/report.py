"""One HTML file that opens offline, made from the same panels as the page."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from importlib.util import find_spec
from pathlib import Path

import orjson
from markupsafe import Markup

from regression_pca.export import figures, methods, record
from regression_pca.export.analysis import Analysis
from regression_pca.export.html import NOTHING, render, tag
from regression_pca.panels.content import Beside, Chart, Grid, Item, Text
from regression_pca.shipped import SHIPPED

EXCERPT = 20
TITLES = {"regression": "Linear regression", "pca": "Principal component analysis"}


def report(analyses: Sequence[Analysis]) -> str:
    table = analyses[0].table
    title = f"{' and '.join(TITLES[analysis.kind] for analysis in analyses).capitalize()} of {table.name}"
    body = [tag("h1", title), tag("p", f"{date.today():%d %B %Y} · {methods.software()}".lstrip("0"), class_="plain")]
    for analysis in analyses:
        body += [tag("h2", TITLES[analysis.kind])] if len(analyses) > 1 else []
        for section in analysis.sections:
            cards = [_card(panel.title, items, panel.wide) for panel, items in analysis.cards(section)]
            body += [tag("h2", section.title)] if section.title and cards else []
            body.append(tag("div", *cards, class_="cards", data_section=section.id))
        body.append(tag("h2", "How it was done"))
        body.append(_card("Methods", [Text(methods.paragraph(analysis.result), "prose")]))
        body.append(_card("Choices and rows left out", record.of_choices(analysis.result)))
    body.append(_card("The file", record.of_file(table)))

    scripts = [_plotly(), *(_asset(name) for name in ("rotation.js", "report.js"))]
    hashes = " ".join(f"'sha256-{base64.b64encode(hashlib.sha256(s.encode()).digest()).decode()}'" for s in scripts)
    policy = f"default-src 'none'; script-src {hashes}; style-src 'unsafe-inline'; img-src data: blob:"
    head = [
        Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'),
        Markup('<meta http-equiv="Content-Security-Policy" content="{}"><link rel="icon" href="data:,">').format(
            policy
        ),
        tag("title", title),
        tag("style", Markup("".join(_asset(name) for name in ("theme.css", "cards.css", "report.css")))),
    ]
    page = tag("body", tag("main", *body), *(tag("script", Markup(script)) for script in scripts))
    return f"<!DOCTYPE html>\n{tag('html', tag('head', *head), page, lang='en-GB')}"


def _card(title: str, items: Sequence[Item], wide: bool = True) -> Markup:
    body = tag("div", *map(_item, items), class_="body")
    if not title:
        return tag("div", body, class_="bare")
    return tag("section", tag("h2", title), body, class_="card wide" if wide else "card")


def _item(item: Item) -> Markup:
    if isinstance(item, Beside):
        return tag("div", *(tag("div", *map(_item, column)) for column in item.columns), class_="beside")
    if isinstance(item, Grid) and len(item.frame) > item.most:  # it is cut short anyway, and here it cannot scroll
        item = replace(item, most=EXCERPT)
    if not isinstance(item, Chart):
        return render(item) or NOTHING
    plot = figures.figure(item) | {"config": figures.config(item, live=False)}
    text = orjson.dumps(plot).decode().replace("<", "\\u003c")  # nothing in it can end the element
    data = tag("script", Markup(text), type="application/json")
    return tag(
        "figure",
        tag("div", style=f"height:{item.height}px"),
        data,
        id=item.id,
        class_="chart",
        aria_label=item.description,
    )


def _asset(name: str) -> str:
    return (SHIPPED / "assets" / name).read_text("utf-8")


def _plotly() -> str:
    """plotly.js as the Plotly package ships it, found without importing the package."""
    spec = find_spec("plotly")
    assert spec and spec.origin
    return (Path(spec.origin).parent / "package_data" / "plotly.min.js").read_text("utf-8")
