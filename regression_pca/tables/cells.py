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
    code: str = ""  # the word for missing, such as NA, that infinity stands for among those floats

    def text(self, rows: Positions, most: int | None = None) -> list[pa.Array]:
        """The first columns' trimmed text on some rows."""

        def spelt(values: Floats) -> pa.Array:
            return pc.if_else(np.isinf(values), self.code, pa.array(values, from_pandas=True).cast(pa.string()))

        parts = (spelt(c[rows]) if isinstance(c, np.ndarray) else c.take(rows) for c in self.columns[:most])
        return [pc.utf8_trim_whitespace(part).fill_null("") for part in parts]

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

        def rest(column: pa.ChunkedArray | Floats) -> pa.ChunkedArray | Floats:
            if not isinstance(column, np.ndarray):
                return column.filter(keep)
            return scratch.spilled(column[keep]) if large else column[keep]

        columns = list(map(rest, self.columns))
        return replace(self, columns=columns, lines=self.lines[keep], notes=(*self.notes, *notes))


class Gatherer:
    """Makes columns of records. A record of the wrong width is refused, since its values may have shifted."""

    def __init__(self, layout: Layout, skip_ragged: bool) -> None:
        self._width, self._skip_ragged = layout.width, skip_ragged
        self._named = max((at + 1 for at, name in enumerate(layout.names) if name), default=layout.width)
        self._comments: dict[int, Record] = {}  # by line, as lines may be gathered twice, and in any order
        self._ragged: dict[int, Record] = {}

    def gather(self, records: Iterable[Record]) -> tuple[pa.Table, Lines]:
        """The cells as text, and each row's line."""
        width, kept = self._width, filter(self._keeps, records)
        chunks: list[list[pa.Array]] = [[] for _ in range(width)]
        lines: list[int] = []
        while batch := list(islice(kept, max(200_000 // width, 100))):
            lines += [record.line for record in batch]
            rows = [record.cells + [""] * (width - len(record.cells)) for record in batch]
            for chunk, cells in zip(chunks, zip(*rows, strict=False), strict=False):
                text = pa.array(cells, pa.string())
                chunk.append(pc.if_else(pc.equal(text, ""), None, text))
        columns = {str(at): pa.chunked_array(chunk, pa.string()) for at, chunk in enumerate(chunks)}
        return pa.table(columns), np.array(lines, np.int32)

    @property
    def notes(self) -> list[str]:
        passed = {"as a comment": self._comments, "for the wrong number of cells": self._ragged}
        return [note for why, found in passed.items() for note in skipped([found[at] for at in sorted(found)], why)]

    def _keeps(self, record: Record) -> bool:
        width, cells = self._width, record.cells
        if len(cells) == width or not any(map(str.strip, cells)):
            return True
        if len(cells) >= self._named and not any(map(str.strip, cells[width:])):
            return True
        remark = len(cells) == 1 < width - 1 and record.looks[0] in ("word", "gap")
        if record.commented or (remark and not re.search(r"[,;]\d", cells[0])):
            self._comments[record.line] = record
        elif self._skip_ragged:
            self._ragged[record.line] = record
        else:
            raise ragged_row(record, width)
        return False


def ragged_row(record: Record, width: int) -> InputError:
    cause = "a separator inside a value that is not in quotes" if len(record.cells) > width else "a lost separator"
    return InputError(
        f"Line {record.line} has {count(len(record.cells), 'cell')} where the table has {count(width, 'column')}: "
        f"{record}. The usual cause is {cause}.",
        "Correct the line, or skip lines of the wrong length.",
        "skip_ragged",
    )
