"""The data block as columns of text, and the rows in it that are not data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_pca.errors import InputError
from regression_pca.tables import numerals
from regression_pca.tables.headers import distinct
from regression_pca.tables.layout import TOTAL, Layout, skipped
from regression_pca.tables.records import Record
from regression_pca.tables.table import Column, Mask, Positions
from regression_pca.wording import count, listing

MOST_COLUMNS = 100_000


@dataclass(frozen=True, eq=False)
class Cells:
    names: Sequence[str]
    columns: Sequence[pa.ChunkedArray]  # null where a cell is empty
    lines: Positions  # each row's line in the file
    notes: tuple[str, ...] = ()

    def record(self, row: int) -> Record:
        return Record(int(self.lines[row]), [column[row].as_py() or "" for column in self.columns[:8]])

    def without(self, rows: Positions, why: str) -> "Cells":
        if not len(rows):
            return self
        keep = np.ones(len(self.lines), bool)
        keep[rows] = False
        if len(rows) <= 4 and not self.record(int(rows[0])).blank:
            notes = skipped([self.record(int(row)) for row in rows], why)
        else:
            notes = [f"{count(len(rows), 'line')} skipped {why}: {listing(map(str, self.lines[rows]))}."]
        return Cells(
            self.names, [column.filter(keep) for column in self.columns], self.lines[keep], (*self.notes, *notes)
        )


def gather(records: Iterable[Record], layout: Layout, skip_ragged: bool) -> Cells:
    """Records as columns. A record of the wrong width is refused, since its values may have shifted."""
    width = layout.width
    remarks: list[Record] = []
    ragged: list[Record] = []
    named = max((at + 1 for at, name in enumerate(layout.names) if name), default=width)

    def keep(record: Record) -> bool:
        if len(record.cells) == width or not any(map(str.strip, record.cells)):
            return True
        if len(record.cells) >= named and not any(map(str.strip, record.cells[width:])):
            return True
        if record.commented or (len(record.cells) == 1 < width - 1 and record.looks[0] in ("word", "gap")):
            remarks.append(record)
        elif skip_ragged:
            ragged.append(record)
        else:
            raise ragged_row(record, width)
        return False

    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    lines: list[int] = []
    kept = filter(keep, records)
    while batch := list(islice(kept, max(200_000 // width, 100))):
        lines += [record.line for record in batch]
        rows = [record.cells + [""] * (width - len(record.cells)) for record in batch]
        for chunk, cells in zip(chunks, zip(*rows, strict=False), strict=False):
            text = pa.array(cells, pa.string())
            chunk.append(pc.if_else(pc.equal(text, ""), None, text))
    notes = (*skipped(remarks, "as a comment"), *skipped(ragged, "for the wrong number of cells"))
    return Cells(layout.names, [pa.chunked_array(chunk, pa.string()) for chunk in chunks], np.array(lines, int), notes)


def ragged_row(record: Record, width: int) -> InputError:
    cause = "a separator inside a value that is not in quotes" if len(record.cells) > width else "a lost separator"
    return InputError(
        f"Line {record.line} has {count(len(record.cells), 'cell')} where the table has {count(width, 'column')}: "
        f"{record}. The usual cause is {cause}.",
        "Correct the line, or skip lines of the wrong length.",
        "skip_ragged",
    )


def tidy(cells: Cells, layout: Layout) -> Cells:
    """Without empty rows and columns, comments and repeated headers, and with distinct names."""
    # Only a row without a number in the first valued column can be one of these.
    probe = cells.columns[min(next(iter(layout.valued), 0), len(cells.columns) - 1)]
    if probe.null_count or numerals.cast(probe[:200], ".") is None or numerals.cast(probe, ".") is None:
        header = "".join(cell.strip() for cell in layout.header.cells) if layout.header else None
        for why, test in (
            ("as empty", lambda joined, first: numerals.matches(joined, r"^$|^[-=+:]*[-=]{6}[-=+:]*$") & _ruled(first)),
            ("as a repeated header", lambda joined, _: np.asarray(pc.equal(joined, header).fill_null(False))),
            ("as a comment", lambda joined, first: np.asarray(pc.equal(joined, first)) & _commented(first)),
        ):
            probe = cells.columns[min(next(iter(layout.valued), 0), len(cells.columns) - 1)]
            rows = np.flatnonzero(~numerals.matches(probe, r"^\W*\d"))
            if len(rows):
                parts = [pc.utf8_trim_whitespace(column.take(rows)).fill_null("") for column in cells.columns]
                cells = cells.without(rows[test(pc.binary_join_element_wise(*parts, ""), parts[0])], why)
    if not len(cells.lines):
        raise InputError("The file has a header but no rows of data.", "Open a file with rows under its header.")
    used = [at for at, column in enumerate(cells.columns) if column.null_count < len(column)]
    empty = [cells.names[at] for at in sorted(set(range(len(cells.columns))) - set(used))]
    names, notes = distinct([cells.names[at] for at in used], used)
    if empty:
        named = f": {listing(filter(None, empty))}" if any(empty) else ""
        notes.append(f"{count(len(empty), 'empty column')} left out{named}.")
    return replace(cells, names=names, columns=[cells.columns[at] for at in used], notes=(*cells.notes, *notes))


def _ruled(first: pa.Array) -> Mask:
    return ~numerals.matches(first, "^.{1,2}$")  # a row of single dashes holds missing values


def _commented(first: pa.Array) -> Mask:
    return numerals.matches(first, "^(#|//)") & ~numerals.matches(first, f"^(?:{numerals.ERRORS})$")


def sum_rows(cells: Cells, columns: Sequence[Column]) -> Positions:
    """Rows that add up other rows: subtotals that say so, and a last row that is the sum of every column."""
    numbers = [column.values for column in columns if column.kind == "number"][:20]
    n = len(cells.lines)
    if not numbers or n < 4:
        return np.empty(0, np.intp)

    def sums(row: int, parts: slice | Mask) -> list[bool]:
        checked = [values for values in numbers if values[row] != 0 and not np.isnan(values[row])]
        return [bool(np.isclose(np.nansum(values[parts]), values[row], rtol=2e-3)) for values in checked]

    worded = np.zeros(n, bool)
    for column in [column for column in columns if column.words is not None][:3]:
        hits = np.flatnonzero(numerals.matches(column.words, rf"(?i)\b{TOTAL}\b"))
        worded |= np.isin(column.values, hits) if len(hits) else False
    found = []
    if worded.sum() <= min(n / 3, 1_000):
        marks = np.flatnonzero(worded).tolist()
        for previous, row in zip([-1, *marks], marks, strict=False):
            verdicts = sums(row, slice(previous + 1, row)) if row - previous > 2 else sums(row, ~worded)
            if sum(verdicts) >= len(verdicts) / 2 > 0:
                found.append(row)
    others = np.ones(n, bool)
    others[[*found, n - 1]] = False
    if n - 1 not in found and n > 5 and np.isclose(np.nansum(numbers[-1][others]), numbers[-1][-1], rtol=2e-3):
        verdicts = sums(n - 1, others)
        unlabelled = any(np.isnan(column.values[-1]) for column in columns[:1])
        if verdicts and all(verdicts) and (len(verdicts) > 1 or unlabelled):
            found.append(n - 1)
    return np.array(found, np.intp)
