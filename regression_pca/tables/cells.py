"""The data block as columns of cells."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from regression_pca import scratch
from regression_pca.errors import InputError
from regression_pca.tables.layout import Layout
from regression_pca.tables.records import Record, skipped
from regression_pca.tables.table import Floats, Positions
from regression_pca.wording import count, listing

MOST_COLUMNS = 100_000


Lines = NDArray[np.integer]


@dataclass(frozen=True, eq=False)
class Cells:
    names: Sequence[str]
    columns: Sequence[pa.ChunkedArray | Floats]  # text, null where empty; or floats, if all were bare numbers
    lines: Lines  # each row's line in the file
    notes: tuple[str, ...] = ()
    mark: str | None = None  # the decimal mark, if those floats have settled it

    def text(self, rows: Positions, most: int | None = None) -> list[pa.Array]:
        """The first columns' trimmed text on some rows."""
        parts = (
            pa.array(c[rows], from_pandas=True) if isinstance(c, np.ndarray) else c.take(rows)
            for c in self.columns[:most]
        )
        return [pc.utf8_trim_whitespace(part.cast(pa.string())).fill_null("") for part in parts]

    def without(self, rows: Positions, why: str) -> "Cells":
        if not len(rows):
            return self
        texts = zip(*(part.to_pylist() for part in self.text(rows[:5], 12)), strict=True)
        records = [Record(int(line), list(cells)) for line, cells in zip(self.lines[rows[:5]], texts, strict=False)]
        notes = skipped(records, why)
        if len(rows) > 4 or records[0].blank:
            notes = [
                f"{count(len(rows), 'line')} skipped {why}: {listing(map(str, self.lines[rows[:6]]), 6, len(rows))}."
            ]
        keep = np.ones(len(self.lines), bool)
        keep[rows] = False
        large = 8 * len(keep) * len(self.columns) > scratch.LARGE
        columns = [
            column.filter(keep)
            if not isinstance(column, np.ndarray)
            else scratch.spilled(column[keep])
            if large
            else column[keep]
            for column in self.columns
        ]
        return replace(self, columns=columns, lines=self.lines[keep], notes=(*self.notes, *notes))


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
        if record.commented or (
            len(record.cells) == 1 < width - 1
            and record.looks[0] in ("word", "gap")
            and not re.search(r"[,;]\d", record.cells[0])
        ):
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
