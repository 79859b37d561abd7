"""What a panel can hold. All text is plain: whoever shows it escapes it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from regression_pca.linalg import Floats
from regression_pca.panels.controls import Control
from regression_pca.tables.table import Column, Positions
from regression_pca.wording import UNDEFINED, number

Trace = dict[str, Any]  # Plotly's own schema, with NumPy arrays


@dataclass(frozen=True)
class Chart:
    id: str
    description: str
    traces: Sequence[Trace]
    layout: Mapping[str, Any]
    height: int = 320
    points: tuple[Floats, Floats, Callable[[Positions], Positions]] | None = None  # a density's rows, for a lasso


@dataclass(frozen=True)
class Spark:
    """A small histogram inside a table's cell."""

    counts: Sequence[int]


@dataclass(frozen=True)
class Grid:
    name: str
    frame: pd.DataFrame  # at full precision; the first column names the rows
    formats: Mapping[str, Callable[[Any], str]] = field(default_factory=dict)
    shade: float = 0  # if positive, number cells are coloured on a scale up to this size
    shaded: int | None = None  # how many columns after the first are coloured, if not all
    marked: int = 0  # how many leading rows stand out
    whole: Callable[[], list[Column]] | None = None  # for download, if that has more than `frame`
    most: int = 100  # rows shown; a download has all

    def rows(self) -> Iterator[list[tuple[Any, str]]]:
        """Each shown cell's value and text."""
        formats = [self.formats.get(name, plain_text) for name in self.frame.columns]
        for row in self.frame.head(self.most).to_numpy(object).tolist():
            yield [(value, _cell(value, show)) for value, show in zip(row, formats, strict=True)]


def _cell(value: Any, show: Callable[[Any], str]) -> str:
    if value is None or value != value:
        return UNDEFINED
    # In a table, numbers keep the hyphen that other programs can read when they are pasted.
    return show(value).replace("−", "-") if isinstance(value, float) else show(value)


def plain_text(value: Any) -> str:
    if isinstance(value, Spark):
        return "".join(" ▁▂▃▄▅▆▇█"[-(-8 * n // max(value.counts))] for n in value.counts)
    if isinstance(value, Control):
        return str(value.value)
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return number(value) if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else str(value)


@dataclass(frozen=True)
class Facts:
    """Named figures."""

    items: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Text:
    text: str
    role: str = "plain"  # or: lead, equation, caption, note, warning, tip (on using the page)


@dataclass(frozen=True)
class Notes:
    """Sentences that fold away under a title."""

    title: str
    sentences: Sequence[str]
    open: bool = False


@dataclass(frozen=True)
class Action:
    """A button that changes the user's choices."""

    label: str
    change: Mapping[str, Any]


@dataclass(frozen=True)
class Finding:
    title: str
    text: str
    actions: Sequence[Action] = ()


@dataclass(frozen=True)
class Animation:
    id: str
    scene: Mapping[str, Any]  # as assets/rotation.js reads it


@dataclass(frozen=True)
class Beside:
    """Columns of items, side by side where there is room."""

    columns: Sequence[Sequence["Item"]]


@dataclass(frozen=True)
class Fold:
    """Controls that fold away under a title."""

    title: str
    items: Sequence["Item"]
    open: bool = False


Item = Chart | Grid | Facts | Text | Notes | Action | Finding | Animation | Beside | Fold | Control


def flatten(items: Sequence[Item]) -> Iterator[Item]:
    for item in items:
        if isinstance(item, Beside):
            yield from flatten([inner for column in item.columns for inner in column])
        else:
            yield item
