"""A panel's items as plain text."""

import re
import textwrap
from collections.abc import Iterable

from regression_pca.panels.content import Facts, Finding, Grid, Item, Notes, Text, flatten

WIDTH = 100
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def render(items: Iterable[Item]) -> str:
    return safe("\n\n".join(filter(None, map(_item, flatten(list(items))))))


def safe(text: str) -> str:
    """Escape codes in a file's cells must not reach the terminal."""
    return _CONTROL.sub("�", text)


def _item(item: Item) -> str:
    match item:
        case Text(text, _):
            return textwrap.fill(text, WIDTH)
        case Facts(facts):
            return "    ".join(f"{name}: {value}" for name, value in facts)
        case Finding(title, text, _):
            return textwrap.fill(f"{title}: {text}" if title[-1] != "?" else f"{title} {text}", WIDTH)
        case Notes(title, sentences, _):
            bullets = (textwrap.fill(text, WIDTH, initial_indent="- ", subsequent_indent="  ") for text in sentences)
            return "\n".join([f"{title}:", *bullets])
        case Grid():
            return _grid(item)
    return ""


def _grid(grid: Grid) -> str:
    rows = [list(map(str, grid.frame.columns)), *([text for _, text in row] for row in grid.rows())]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["─" * width for width in widths])
    aligns = [str.rjust if dtype.kind in "fiu" else str.ljust for dtype in grid.frame.dtypes]
    lines = [
        "  ".join(align(text, w) for align, text, w in zip(aligns, row, widths, strict=True)).rstrip() for row in rows
    ]
    more = len(grid.frame) - grid.most
    return "\n".join([*lines, f"… and {more:,} more rows"] if more > 0 else lines)
