"""The rows of a text table, cut by Arrow a slab at a time. Columns of bare numbers never stay as text."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.csv

from regression_pca import scratch
from regression_pca.parallel import spread
from regression_pca.tables import numerals
from regression_pca.tables.encoding import Bytes
from regression_pca.tables.table import Floats

SLAB_BYTES = 2 << 20
MOST_SLABS = 200


class _Irregular(Exception):
    """Some line is not exactly one row."""


def line_end(data: Bytes, start: int, stop: int) -> bytes:
    return b"\n" if data.find(b"\n", start, stop) >= 0 else b"\r"


def count_lines(data: Bytes, start: int, stop: int, end: bytes) -> int:
    codes = np.frombuffer(data, np.uint8)[start:stop]
    ends = sum(int(np.count_nonzero(codes[at : at + (1 << 18)] == end[0])) for at in range(0, len(codes), 1 << 18))
    return ends + bool(len(codes) and codes[-1] != end[0])


def cut_rows(
    data: Bytes, start: int, stop: int, separator: str, width: int, numbers: Sequence[int], mark: str
) -> list[pa.ChunkedArray | Floats] | None:
    """Each column as text, or as floats if it is one of `numbers` and every cell bears that out.

    None unless every line is one row of `width` cells.
    """
    end, large = line_end(data, start, stop), stop - start > scratch.LARGE
    size = max(SLAB_BYTES, 2_000 * width, (stop - start) // MOST_SLABS)
    edges = [start]
    while edges[-1] < stop:
        edges.append(data.find(end, edges[-1] + size, stop) + 1 or stop)
    slabs = list(pairwise(edges))
    rows = np.cumsum([0, *spread(lambda slab: count_lines(data, *slab, end), slabs)]).tolist()
    values = scratch.floats(len(numbers), rows[-1], large=large)
    failed: set[int] = set()

    def text_of(slab: int, wanted: Sequence[int] | None = None) -> pa.Table:
        cells = _read(pa.py_buffer(data)[slice(*slabs[slab])], separator, width, wanted)
        if cells.num_rows != rows[slab + 1] - rows[slab]:
            raise _Irregular
        return cells

    def convert(slab: int) -> pa.Table:
        cells = text_of(slab)
        columns, hopeful = cells.columns, [at for at, column in enumerate(numbers) if column not in failed]
        for at, found in zip(hopeful, _bare([columns[numbers[at]] for at in hopeful], mark), strict=True):
            if found is None:
                failed.add(numbers[at])
            else:
                values[at, rows[slab] : rows[slab + 1]] = found
        return keep(cells.select(others))

    def keep(cells: pa.Table) -> pa.Table:
        return scratch.spilled_text(cells) if large and cells.num_columns else cells

    others = sorted(set(range(width)) - set(numbers))
    try:
        texts = dict(zip(others, pa.concat_tables(spread(convert, range(len(slabs)))).columns, strict=True))
        if again := sorted(failed):
            parts = spread(lambda slab: keep(text_of(slab, again)), range(len(slabs)))
            texts |= zip(again, pa.concat_tables(parts).columns, strict=True)
    except (_Irregular, pa.ArrowInvalid):
        return None
    columns = dict(zip(numbers, values, strict=True)) | texts
    return [columns[at] for at in range(width)]


def _read(slab: pa.Buffer, separator: str, width: int, wanted: Sequence[int] | None) -> pa.Table:
    return pyarrow.csv.read_csv(
        pa.BufferReader(slab),
        pyarrow.csv.ReadOptions(column_names=list(map(str, range(width))), block_size=len(slab) + 1, use_threads=False),
        pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(map(str, range(width)), pa.string()),
            include_columns=list(map(str, wanted or [])),
            strings_can_be_null=True,
            null_values=[""],
        ),
    )


def _bare(columns: Sequence[pa.ChunkedArray], mark: str) -> Sequence[Floats | None]:
    """Each column's values, unless it has anything but bare finite numbers. One cast serves all, if it succeeds."""
    if not columns:
        return []
    cells = _joined(columns)
    values = numerals.cast(cells, mark)
    if values is not None and np.count_nonzero(np.isfinite(values)) == len(cells) - cells.null_count:
        values = values.reshape(len(columns), -1)
        whole = np.flatnonzero(~np.any(np.modf(values[:, :50])[0], axis=1, where=~np.isnan(values[:, :50])))
        if not len(whole) or not numerals.has_leading_zero(_joined([columns[at] for at in whole.tolist()])):
            return list(values)
    return [None] if len(columns) == 1 else [_bare([column], mark)[0] for column in columns]


def _joined(columns: Sequence[pa.ChunkedArray]) -> pa.ChunkedArray:
    return pa.chunked_array([chunk for column in columns for chunk in column.chunks], pa.string())
