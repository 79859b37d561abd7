from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from regression_pca.linalg.blocks import map_blocks
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Grid, Item, Spark, Text
from regression_pca.panels.controls import Select
from regression_pca.panels.panel import Panel
from regression_pca.parallel import spread
from regression_pca.tables.options import KINDS
from regression_pca.tables.rows import Rows
from regression_pca.tables.table import Column, Table
from regression_pca.wording import brief, count, listing, shorten

PAGE = "columns.page"
PER_PAGE = 100
BINS = 20


def page_of(table: Table, choices: Choices) -> tuple[Select, Sequence[Column]]:
    """A wide table is shown a hundred columns at a time."""
    total = len(table.columns)
    pages = {at: f"{at + 1:,} to {min(at + PER_PAGE, total):,}" for at in range(0, total, PER_PAGE)}
    page = choices.select(PAGE, "Columns", pages)
    return page, table.columns[page.value : page.value + PER_PAGE]


def build(table: Table, choices: Choices) -> list[Item]:
    page, columns = page_of(table, choices)
    rows = spread(lambda column: _describe(column, table), columns)
    frame = pd.DataFrame(rows, columns=["Column", "Kind", "Missing", "Mean", "Range or levels", "Distribution"])
    said = "Numbers and dates can be fitted, categories group the rows, and labels name them."
    return [Text(said), *([page] if len(page.options) > 1 else []), Grid("columns", frame)]


def _describe(column: Column, table: Table) -> tuple[Any, ...]:
    fixed = table.transposed or column.name in table.annotations
    kind = Select(f"data.kind.{column.name}", f"Kind of {column.name}", column.kind, {kind: kind for kind in KINDS})
    if column.missing == len(table):
        extent, counts = "", []
    elif column.words is None:
        spell = column.spell if column.kind == "date" else lambda value: brief(value, 4)
        extent, counts = " to ".join(dict.fromkeys(map(spell, column.range))), _histogram(column)
    elif column.kind == "category":
        levels = [shorten(level, 16) for level in column.words[:3].to_pylist()]
        extent = (
            listing(levels) if len(column.words) <= 3 else f"{count(len(column.words), 'level')}: {', '.join(levels)} …"
        )
        counts = Rows.every(table).counts(column)[:-1][:BINS].tolist()
    else:
        extent, counts = ", ".join(shorten(text, 16) for text in column.words.drop_null()[:2].to_pylist()) + " …", []
    mean = column.mean if column.kind == "number" else np.nan
    return column.name, column.kind if fixed else kind, column.missing, mean, extent, Spark(counts)


def _histogram(column: Column) -> list[int]:
    low, high = column.range
    scale = BINS / (high / 2 - low / 2) if high / 2 > low / 2 + 1e-300 else 0

    def tally(part: slice) -> np.ndarray:
        bins = np.fmin((column.values[part] / 2 - low / 2) * (scale * (1 - 1e-12)), BINS)  # missing goes past the end
        return np.bincount(bins.astype(np.intp), minlength=BINS + 1)

    return np.sum(map_blocks(tally, len(column.values), 1), axis=0)[:BINS].tolist()


PANEL = Panel("columns", "Columns", build, wide=True)
