"""Text tables: the layout is decided on the lines at either end, then Arrow cuts every row into cells."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa

from regression_pca.errors import InputError
from regression_pca.tables import decimals, numerals, slabs
from regression_pca.tables.cells import MOST_COLUMNS, Cells, Gatherer, ragged_row
from regression_pca.tables.cutting import Cut, Cutter
from regression_pca.tables.encoding import Bytes, to_utf8
from regression_pca.tables.footer import find_end
from regression_pca.tables.identifiers import IDENTIFIER, ROW_NAMES
from regression_pca.tables.layout import SAMPLE, Layout
from regression_pca.tables.options import SEPARATORS, ReadOptions
from regression_pca.tables.preamble import find_start
from regression_pca.tables.records import JUDGED, Record, skipped
from regression_pca.tables.separators import guess_separator
from regression_pca.tables.splitting import SPACED, OpenQuote, split, well_quoted

SAMPLE_BYTES = 1 << 19


def cut(raw: Bytes, options: ReadOptions) -> tuple[Cells, Layout, ReadOptions]:
    data, encoding = to_utf8(raw, options.encoding)
    start = len(codecs.BOM_UTF8) if data[:3] == codecs.BOM_UTF8 else 0
    stop = len(data) - (data[-1:] == b"\x1a")
    if options.last_line:
        stop = start + sum(map(len, islice(slabs.lines(data, start, stop), options.last_line)))
    head = _sample(slabs.lines(data, start, stop), options.header or 0)
    more = start + sum(map(len, head)) < stop
    separator = options.separator or guess_separator(head[max((options.header or 1) - 1, 0) :])
    records = list(split(head, separator, 1))
    if max((len(record.cells) for record in records), default=0) > MOST_COLUMNS:
        raise InputError(f"The file has more than {MOST_COLUMNS:,} columns.", "Keep only those that you need.")
    layout = find_start(records, options.header, more)
    header = layout.header
    if separator == "," and header and len(header.cells) < layout.width and layout.names[0] == ROW_NAMES:
        rows = [record for record in records if record.line >= layout.first_line and layout.fits(record)]
        if rows and b'"' not in head[header.line - 1] and _split_number(rows):
            raise ragged_row(rows[0], len(header.cells))

    start += sum(map(len, head[: layout.first_line - 1]))
    footer: list[Record] = []
    if not options.last_line:
        stop, footer = _footer(data, start, stop, separator, layout, max(map(len, head)))
    cells = _cut_rows(data, (start, stop), layout, records, replace(options, separator=separator))
    name = next((name for name, mark in SEPARATORS.items() if mark == separator), separator)
    guessed = options.separator is None and separator != "," and layout.width > 1
    notes = [f"Separator: {name.replace('-', ' ')}."] if guessed else []
    notes += [f"Encoding: {encoding}."] if encoding != "utf-8" and options.encoding is None else []
    cells = replace(cells, notes=(*notes, *layout.notes, *cells.notes, *skipped(footer, "below the data")))
    return cells, layout, replace(options, separator=separator, encoding=encoding)


def _split_number(rows: Sequence[Record]) -> bool:
    """Whether a surplus cell in every row may come from a comma inside a number, and not from row names."""
    numbered = [row.cell(0) for row in rows] == [str(at + 1) for at in range(len(rows))]
    pairs = ([",".join(row.cells[at : at + 2]) for row in rows] for at in range(numbered, len(rows[0].looks) - 1))
    return any(all(re.fullmatch(r"\W*\d+,\d+(\.\d+)?", text) for text in pair) for pair in pairs)


def _sample(lines: Iterator[bytes], preamble: int) -> list[bytes]:
    """The preamble, and enough further lines to judge by. Comments and blank lines do not count."""
    sample = list(islice(lines, preamble))
    judged = size = 0
    for line in lines:
        sample.append(line)
        judged += bool(line.strip()) and not line.startswith(b"# ")
        size += len(line)
        if judged >= SAMPLE or (size > SAMPLE_BYTES and judged >= 12) or len(sample) > preamble + 50 * SAMPLE:
            break
    return sample


def _footer(
    data: Bytes, start: int, stop: int, separator: str, layout: Layout, longest: int
) -> tuple[int, list[Record]]:
    """Where the data stops, and the records after it."""
    begin = max(start, stop - max(min(SAMPLE * longest, SAMPLE_BYTES), 8 * longest))
    tail = list(slabs.lines(data, begin, stop))[begin > start :]
    records = list(split(tail, separator, 0))
    footer = records[find_end(records, layout) :]
    if not footer:
        return stop, []
    stop -= sum(map(len, tail[footer[0].line :]))
    written = [record for record in footer if not record.blank]
    offset = layout.first_line + slabs.count_lines(data, start, stop) - footer[0].line if written else 0
    return stop, [replace(record, line=record.line + offset) for record in written]


def _expected(
    layout: Layout, sample: Sequence[Record], options: ReadOptions
) -> tuple[str | None, str, list[int], list[int]]:
    """By the first rows: the decimal mark, the word for missing, the number columns, and those of bare decimals."""
    rows = [record for record in sample if record.line >= layout.first_line and len(record.cells) == layout.width]
    likely = [at for at in range(layout.width) if layout.valued.get(at) == "number" or at >= JUDGED]
    cells = pa.array([record.cells[at] for record in rows[:100] for at in likely[:JUDGED]], pa.string())
    mark = options.decimal or decimals.vote([cells]) or ("." if options.separator == "," else None)
    kinds = set(dict(options.kinds))
    if not mark or not kinds <= set(layout.names):  # a kind may go by a name that a column is only given later
        return mark, "NA", [], []
    # Identifiers stay text for now, as long ones do not fit a float.
    numbers = [at for at in likely if not (layout.names[at] in kinds or IDENTIFIER.fullmatch(layout.names[at]))]
    seen = {at: {row.cells[at] for row in rows[:100]} for at in numbers if at < JUDGED}
    gaps = Counter(row.cells[at] for row in rows for at in seen if row.looks[at] == "gap")
    code = next((word for word, _ in gaps.most_common() if word and re.fullmatch(numerals.MISSING, word)), "NA")
    return mark, code, numbers, [at for at, found in seen.items() if code not in found and mark in "".join(found)]


def _cut_rows(
    data: Bytes, span: tuple[int, int], layout: Layout, sample: Sequence[Record], options: ReadOptions
) -> Cells:
    separator, gatherer = str(options.separator), Gatherer(layout, options.skip_ragged)

    def is_row(line: bytes) -> bool:
        (record,) = split([line], separator, 0)
        closed = well_quoted([line.decode(errors="replace")], separator)
        return closed and layout.fits(record) and (layout.is_data(record) or not layout.valued)

    def by_line(slab: slabs.Slab) -> Cut:
        lines = slabs.lines(data, slab.start, slab.stop)
        return gatherer.gather(split(lines, separator, slab.lines.start, checked=True))

    mark, code, numbers, fractions = _expected(layout, sample, options)
    quoted = separator not in SPACED and data.find(b'"', *span) >= 0
    parts = slabs.divide(data, *span, layout.first_line, layout.width, is_row if quoted else None)
    cutter = Cutter(data, separator, mark or ".", code, layout.width, by_line)
    try:
        columns, lines = cutter.columns(parts, numbers, fractions)
    except OpenQuote:  # a slab may have ended inside a cell, on a line that only looked like a row
        gatherer = Gatherer(layout, options.skip_ragged)
        whole = slabs.Slab(*span, range(layout.first_line, parts[-1].lines.stop))
        columns, lines = cutter.columns([whole], numbers, fractions)
    # Numbers that were read with a mark settle it for the rest of the file.
    settled = any(np.any(np.abs(np.modf(c[:1_000])[0]) > 0) for c in columns[:JUDGED] if isinstance(c, np.ndarray))
    return Cells(layout.names, columns, lines, tuple(gatherer.notes), mark if settled else None, code)
