"""Slabs of a text table, cut into columns by Arrow. Columns of bare numbers never stay as text."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from regression_pca import scratch
from regression_pca.parallel import spread
from regression_pca.tables import numerals
from regression_pca.tables.cells import Lines
from regression_pca.tables.encoding import Bytes
from regression_pca.tables.slabs import Slab
from regression_pca.tables.table import Floats

Cut = tuple[pa.Table, Lines | None]  # cells, and each row's line unless every line is one row

MOST_BYTES = 1 << 30  # Arrow counts a block's bytes in 32 bits


@dataclass(frozen=True)
class Cutter:
    data: Bytes
    separator: str
    mark: str
    code: str  # for a missing number; it is kept as infinity, as in `Cells`
    width: int
    by_line: Callable[[Slab], Cut]  # slower, but it mends what it can, and names the line of what it cannot

    def columns(
        self, slabs: Sequence[Slab], numbers: Sequence[int], fractions: Sequence[int]
    ) -> tuple[list[pa.ChunkedArray | Floats], Lines]:
        """Each column as text, or as floats if it is one of `numbers` and every cell bears that out; and the lines.

        `fractions` are those numbers that cannot be codes, so that their spelling need not be looked at.
        """
        first, stop = slabs[0].lines.start, slabs[-1].lines.stop
        large = slabs[-1].stop - slabs[0].start > scratch.LARGE
        values, lines = scratch.floats(len(numbers), stop - first, large=large), np.arange(first, stop, dtype=np.int32)
        others, failed = sorted(set(range(self.width)) - set(numbers)), set[int]()

        def keep(cells: pa.Table) -> pa.Table:
            return scratch.spilled_text(cells) if large and cells.num_columns else cells

        def convert(slab: Slab) -> tuple[pa.Table, slice]:
            cells, own_lines = self._cut(slab, [column for column in fractions if column not in failed])
            rows = slice(slab.lines.start - first, slab.lines.start - first + cells.num_rows)
            if own_lines is not None:
                lines[rows] = own_lines
            columns, hopeful = cells.columns, [at for at, column in enumerate(numbers) if column not in failed]
            for at, found in zip(hopeful, self._bare([columns[numbers[at]] for at in hopeful]), strict=True):
                if found is None:
                    failed.add(numbers[at])
                else:
                    values[at, rows] = found
            return keep(cells.select(others)), rows

        parts, spans = zip(*spread(convert, slabs), strict=True)
        texts = dict(zip(others, pa.concat_tables(parts).columns, strict=True))
        if again := sorted(failed):
            rest = spread(lambda slab: keep(self._cut(slab, [], again)[0]), slabs)
            texts |= zip(again, pa.concat_tables(rest).columns, strict=True)
        columns = dict(zip(numbers, _closed_up(values, spans), strict=True)) | texts
        return [columns[at] for at in range(self.width)], _closed_up(lines, spans)

    def _cut(self, slab: Slab, floats: Sequence[int], wanted: Sequence[int] = ()) -> Cut:
        attempts = [floats, []] if floats else [[]]
        for attempt in attempts if self._suits_arrow(slab) else []:
            with suppress(pa.ArrowInvalid):
                cells = self._read(slab, attempt, wanted)
                if cells.num_rows == len(slab.lines):
                    return cells, None
        cells, lines = self.by_line(slab)
        return cells.select(wanted) if wanted else cells, lines

    def _suits_arrow(self, slab: Slab) -> bool:
        """Arrow knows neither runs of spaces nor a space before an opening quote."""
        if slab.stop - slab.start > MOST_BYTES:
            return False
        codes, space, quote = np.frombuffer(self.data, np.uint8)[slab.start : slab.stop], ord(" "), ord('"')
        if self.separator.startswith(" "):
            runs = (codes[1:] == space) & (codes[:-1] <= space)  # after a space or a line's end
            return self.separator == " " and not (codes[0] == space or runs.any() or np.any(codes == ord("\t")))
        if self.data.find(b'"', slab.start, slab.stop) < 0:
            return True
        return not np.any(codes[np.flatnonzero((codes[2:] == quote) & (codes[1:-1] == space))] == ord(self.separator))

    def _read(self, slab: Slab, floats: Sequence[int], wanted: Sequence[int]) -> pa.Table:
        names, text = list(map(str, range(self.width))), pa.py_buffer(self.data)[slab.start : slab.stop]
        return pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(column_names=names, block_size=len(text) + 1, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=self.separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()) | dict.fromkeys(map(str, floats), pa.float64()),
                include_columns=list(map(str, wanted)),
                decimal_point=self.mark,
                strings_can_be_null=True,
                null_values=[""],
            ),
        )

    def _bare(self, columns: Sequence[pa.ChunkedArray]) -> list[Floats | None]:
        """Each column's values, unless it has anything but bare finite numbers and the code."""
        typed = [column.type == pa.float64() for column in columns]
        cast = iter(self._cast([column for column, done in zip(columns, typed, strict=True) if not done]))
        return [_finite(np.asarray(c), c) if done else next(cast) for c, done in zip(columns, typed, strict=True)]

    def _cast(self, columns: Sequence[pa.ChunkedArray]) -> Sequence[Floats | None]:
        """One cast serves all, if it succeeds."""
        if not columns:
            return []
        coded = pc.equal(cells := _joined(columns), self.code).fill_null(False)
        if any_coded := pc.any(coded).as_py():
            cells = pc.if_else(coded, None, cells)
        if (values := _finite(numerals.cast(cells, self.mark), cells)) is not None:
            values = (np.where(coded, np.inf, values) if any_coded else values).reshape(len(columns), len(columns[0]))
            whole = np.flatnonzero(~np.any(np.modf(values[:, :50])[0], axis=1, where=~np.isnan(values[:, :50])))
            if not len(whole) or not numerals.has_leading_zero(_joined([columns[at] for at in whole.tolist()])):
                return list(values)
        return [None] if len(columns) == 1 else [self._cast([column])[0] for column in columns]


def _finite(values: Floats | None, cells: pa.ChunkedArray) -> Floats | None:
    """Arrow takes nan and inf for numbers."""
    complete = values is not None and np.count_nonzero(np.isfinite(values)) == len(cells) - cells.null_count
    return values if complete else None


def _joined(columns: Sequence[pa.ChunkedArray]) -> pa.ChunkedArray:
    return pa.chunked_array([chunk for column in columns for chunk in column.chunks], pa.string())


def _closed_up(values: np.ndarray, spans: Sequence[slice]) -> np.ndarray:
    """A slab with fewer rows than lines leaves a gap, which later rows move into."""
    reached = 0
    for span in spans:
        start, reached = reached, reached + span.stop - span.start
        if start < span.start:
            values[..., start:reached] = values[..., span]
    return values[..., :reached]
