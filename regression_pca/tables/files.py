"""Open a file of any supported format as a table."""

import mmap
from dataclasses import replace
from pathlib import Path

import numpy as np

from regression_pca import progress
from regression_pca.errors import InputError
from regression_pca.tables import decimals, delimited, typed, workbook
from regression_pca.tables.cells import Cells
from regression_pca.tables.columns import convert
from regression_pca.tables.encoding import Bytes
from regression_pca.tables.identifiers import label_rows
from regression_pca.tables.layout import Layout
from regression_pca.tables.options import ReadOptions
from regression_pca.tables.records import JUDGED
from regression_pca.tables.table import Origin, Table
from regression_pca.tables.tidying import tidy
from regression_pca.tables.totals import summary_rows

PARQUET = b"PAR1"
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_file(path: Path, options: ReadOptions, name: str | None = None) -> Table:
    """The format is told by the first bytes, never by the file's name."""
    name = name or path.name
    data = _bytes(path)
    if not len(data):
        raise InputError("The file is empty.", "Open a file that holds a table.")
    with progress.step(f"Reading {name}"):
        if data[:4] == PARQUET and b"\0" in data[:1_000] + data[-8:]:
            table = typed.from_parquet(path, name, options)
        elif data[:4] in WORKBOOKS:
            cells, layout, reading, sheets = workbook.cut(path, options)
            table = replace(_from_cells(name, cells, layout, reading, options), sheets=sheets)
        else:
            table = _from_cells(name, *delimited.cut(data, options), options)
    for column, _ in options.kinds:
        table[column]  # raises if there is no such column
    return replace(label_rows(table, options), origin=Origin.of(path, name, options))


def is_packed(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in (PARQUET, *WORKBOOKS)


def _bytes(path: Path) -> Bytes:
    try:
        with path.open("rb") as file:
            # Pipes and empty files have no size, and cannot be mapped.
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if path.stat().st_size else file.read()
    except OSError as error:
        raise InputError(f"{path} cannot be opened: {error.strerror}.", "Check the path.") from None


def _from_cells(name: str, cells: Cells, layout: Layout, reading: ReadOptions, options: ReadOptions) -> Table:
    mark, guess = reading.decimal or cells.mark, ""
    if mark is None:
        # Columns that are empty in the sample, or beyond it, may hold numbers too.
        likely = [
            column
            for at, column in enumerate(cells.columns[: 10 * JUDGED])
            if not isinstance(column, np.ndarray)
            and (layout.valued.get(at) == "number" or at >= JUDGED or column[:20].null_count)
        ]
        mark, guess = decimals.decimal_mark(likely, reading.separator)
    if mark == "," and not guess and not options.decimal:
        guess = "Decimal mark: comma."
    cells = tidy(cells, layout)
    columns, notes = convert(cells, mark, options)
    if not options.last_line and len(totals := summary_rows(cells, columns)):
        cells = cells.without(totals, "as summing up other rows")
        columns, notes = convert(cells, mark, options)
    reading = replace(reading, decimal=mark, header=layout.header.line if layout.header else 0)
    return Table(name, columns, (*cells.notes, *filter(None, [guess]), *notes), reading)
