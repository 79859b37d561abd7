"""Rows and columns inside the data block that are not data."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_pca.errors import InputError
from regression_pca.tables import numerals
from regression_pca.tables.cells import Cells
from regression_pca.tables.headers import distinct
from regression_pca.tables.identifiers import ROW_NAMES
from regression_pca.tables.layout import Layout
from regression_pca.tables.table import Floats, Positions
from regression_pca.wording import count, listing


def tidy(cells: Cells, layout: Layout) -> Cells:
    """Without empty rows and columns, comments and repeated headers, and with distinct names."""
    cells = cells.without(_empty_rows(cells), "as empty")
    if len(rows := _without_values(cells, layout)):
        text = cells.text(rows)
        joined = pc.binary_join_element_wise(*text, "")
        header = "".join(cell.strip() for cell in layout.header.cells) if layout.header else None
        ruled = numerals.matches(joined, r"^[-=+:]*[-=]{6}[-=+:]*$") & ~numerals.matches(text[0], "^.{1,2}$")
        comment = numerals.matches(text[0], "^(#|//)") & ~numerals.matches(text[0], f"^(?:{numerals.ERRORS})$")
        lines = cells.lines[rows]
        for why, found in {
            "as blank": numerals.matches(joined, "^$") | ruled,
            "as a repeated header": np.asarray(pc.equal(joined, pa.scalar(header, pa.string())).fill_null(False)),
            "as a comment": comment & np.asarray(pc.equal(joined, text[0])) & bool(layout.valued),
        }.items():
            cells = cells.without(np.flatnonzero(np.isin(cells.lines, lines[found])), why) if found.any() else cells
    if not len(cells.lines):
        raise InputError("The file has a header but no rows of data.", "Open a file with rows under its header.")
    used = [at for at, column in enumerate(cells.columns) if not _empty(column)]
    empty = [cells.names[at] for at in sorted(set(range(len(cells.columns))) - set(used))]
    names, notes = distinct([cells.names[at] for at in used], used)
    if empty:
        named = [name for name in empty if name and name != ROW_NAMES]
        if 0 < len(named) < len(empty):
            named.append(f"{len(empty) - len(named)} with no name")
        said = f"{count(len(empty), 'empty column')} left out"
        notes.append(f"{said}: {listing(named)}." if named else f"{said}.")
    return replace(cells, names=names, columns=[cells.columns[at] for at in used], notes=(*cells.notes, *notes))


def _empty_rows(cells: Cells) -> Positions:
    """Spreadsheets can save a million of them, so they are found without making text."""
    empty = np.ones(len(cells.lines), bool)
    for column in cells.columns:
        empty &= np.isnan(column) if isinstance(column, np.ndarray) else np.asarray(column.is_null())
        if not empty.any():
            break
    return np.flatnonzero(empty)


def _without_values(cells: Cells, layout: Layout) -> Positions:
    """The rows that have no number in the first few valued columns. Only they can be anything but data."""
    rows = None
    for column in [cells.columns[at] for at in layout.valued if at < len(cells.columns)][:3] or cells.columns[:1]:
        if isinstance(column, np.ndarray):
            lacking = ~np.isfinite(column if rows is None else column[rows])
        else:
            lacking = ~numerals.matches(column if rows is None else column.take(rows), r"^\W*\d")
        rows = np.flatnonzero(lacking) if rows is None else rows[lacking]
    assert rows is not None
    return rows


def _empty(column: pa.ChunkedArray | Floats) -> bool:
    if isinstance(column, np.ndarray):
        return bool(column[0] != column[0] and np.isnan(column).all())
    return column.null_count == len(column)
