"""Columns of numbers that only name their rows."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regression_pca.tables.options import ReadOptions
from regression_pca.tables.table import Column, Table
from regression_pca.wording import listing

ROW_NAMES = "row name"
IDENTIFIER = re.compile(rf"(?i:(.*[\W_])?(id|zip|zipcode|postcode)|id[\W_].*|{ROW_NAMES}s?)|.*[a-z](Id|ID)")
COUNTER = re.compile(r"(?i)(.*[\W_])?(no|nr|num|number|index|idx|row|rownames|obs|case|subject|#)\.?|unnamed: 0")
MEASURE = re.compile(r"(?i)([xt]|time|sec|second|min|minute|hour|day|week|month|year|age|dose|depth)s?(\b|_)")


def label_rows(table: Table, options: ReadOptions) -> Table:
    """Mark row numbers and identifiers as labels, and choose the column that names the rows."""
    settled = dict(options.kinds)
    numbers = table.of_kind("number")
    found = [
        column.name
        for column in numbers
        if column.name not in settled and _identifies(column, column is table.columns[0] and len(numbers) > 2)
    ]
    columns = [replace(column, kind="label") if column.name in found else column for column in table.columns]
    notes = [f"{listing(found)}: row numbers or identifiers, used only where you name them."] if found else []
    label = options.label if options.label is not None else _best_label(columns)
    if label:
        table[label]  # raises if there is no such column
    return replace(table, columns=columns, notes=(*table.notes, *notes), reading=replace(table.reading, label=label))


def _identifies(column: Column, leading: bool) -> bool:
    values = column.values
    if IDENTIFIER.fullmatch(column.name):
        return bool(np.all((values == np.round(values)) | np.isnan(values)))
    if COUNTER.fullmatch(column.name):
        return len(values) > 2 and bool(np.all(np.diff(values) == 1))
    return (
        leading
        and not MEASURE.match(column.name)
        and len(values) >= 10
        and values[0] in (0, 1)
        and bool(np.all(np.diff(values) == 1))
    )


def _best_label(columns: Sequence[Column]) -> str:
    labels = [column for column in columns if column.kind == "label" and column.missing < len(column.values) / 2]
    return min(labels, key=lambda column: column.numeric).name if labels else ""
