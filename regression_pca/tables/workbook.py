"""Spreadsheet workbooks: a sheet's cells go the way of a text file's."""

import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from regression_pca import progress
from regression_pca.errors import InputError
from regression_pca.tables import decimals
from regression_pca.tables.cells import Cells, Gatherer
from regression_pca.tables.footer import find_end
from regression_pca.tables.layout import SAMPLE, Layout
from regression_pca.tables.options import ReadOptions
from regression_pca.tables.preamble import find_start
from regression_pca.tables.records import Record, skipped
from regression_pca.wording import listing, quote

MOST_UNPACKED_BYTES = 1 << 30
MOST_CELLS = 50_000_000

Rows = list[list[Any]]


def cut(path: Path, options: ReadOptions) -> tuple[Cells, Layout, ReadOptions, tuple[str, ...]]:
    sheet, rows, sheets = _sheet(path, options.sheet)
    rows = rows[: options.last_line or None]
    # Stored numbers have no decimal mark, so they are written in the mark of any numbers typed as text.
    typed = [cell for row in rows[:SAMPLE] for cell in row if isinstance(cell, str) and cell]
    mark = options.decimal or decimals.vote([pa.array(typed, pa.string())]) or "."
    while rows and not any(cell != "" for cell in rows[-1]):
        rows.pop()

    def records(start: int, stop: int) -> Iterator[Record]:
        for at in range(start, min(stop, len(rows))):
            progress.report(at / len(rows))
            yield Record(at + 1, [_text(cell, mark) for cell in rows[at]])

    sample = (options.header or 0) + SAMPLE
    try:
        layout = find_start(list(records(0, sample)), options.header, len(rows) > sample)
    except InputError as error:
        raise InputError(f"Sheet {quote(sheet)}: {error.problem}", error.remedy, error.option or "sheet") from None
    tail = list(records(max(layout.first_line - 1, len(rows) - SAMPLE), len(rows)))
    footer = [] if options.last_line else tail[find_end(tail, layout) :]
    gatherer = Gatherer(layout, options.skip_ragged)
    text, lines = gatherer.gather(records(layout.first_line - 1, len(rows) - len(footer)))
    cells = Cells(layout.names, text.columns, lines, tuple(gatherer.notes))
    others = [quote(name) for name in sheets if name != sheet]
    notes = [f"Read sheet {quote(sheet)}; the workbook also has {listing(others)}."] if others else []
    below = skipped([record for record in footer if not record.blank], "below the data")
    cells = replace(cells, notes=(*notes, *layout.notes, *cells.notes, *below))
    return cells, layout, replace(options, sheet=sheet, decimal=mark), sheets


def _sheet(path: Path, wanted: str | None) -> tuple[str, Rows, tuple[str, ...]]:
    """The wanted sheet or else the visible one with the most numbers, and the names of all."""
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
                    raise InputError("The workbook unpacks to more than 1 GB.", "Save the sheet as CSV.")
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            listed = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            names = tuple(sheet.name for sheet in listed)
            if wanted is not None and wanted not in names:
                raise InputError(f"There is no sheet {quote(wanted)}.", f"Choose from {listing(names)}.", "sheet")
            visible = [sheet.name for sheet in listed if sheet.visible == SheetVisibleEnum.Visible]
            read = ((name, _rows(book, name)) for name in ([wanted] if wanted else visible or names))
            name, rows = max(read, key=lambda sheet: _numbers(sheet[1]), default=("", []))
    except (CalamineError, zipfile.BadZipFile, NotImplementedError):
        raise InputError(
            "This file is an archive, or a workbook that is damaged or has a password.",
            "Unpack it, or save the sheet as CSV.",
        ) from None
    return name, rows, names


def _rows(book: CalamineWorkbook, name: str) -> Rows:
    too_large = InputError(f"Sheet {quote(name)} spans more than {MOST_CELLS:,} cells.", "Save it as CSV.", "sheet")
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    except CalamineError as error:
        raise too_large if "limit" in str(error) else error from None  # its own limit is 100 million
    if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MOST_CELLS:
        raise too_large
    return sheet.to_python(skip_empty_area=False)


def _numbers(rows: Rows) -> tuple[float, int]:
    sample = rows[:SAMPLE]
    found = sum(isinstance(cell, float | int) or str(cell)[:1].isdigit() for row in sample for cell in row)
    return found * len(rows) / max(len(sample), 1), len(rows)


def _text(cell: Any, mark: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", mark)
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
