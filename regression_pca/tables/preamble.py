"""What stands above the data: titles, comments, the header and its further rows."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from regression_pca.errors import InputError
from regression_pca.tables.headers import are_years, column_names, names_by_numbers
from regression_pca.tables.layout import Layout
from regression_pca.tables.records import Record, skipped

MOST_SUBHEADS = 6


def find_start(records: Sequence[Record], header_line: int | None, more: bool) -> Layout:
    """The header and the first line of data, from a file's first records. `more` says that the file goes on."""
    filled = [record for record in records if not record.blank]
    if not filled:
        raise InputError("The file is empty.", "Open a file that holds a table.")
    layout = Layout.of([record for record in filled if record.line > (header_line or 0)] or filled)
    if header_line is None:
        header, start = _guess(records, layout, more)
    else:
        header, start = next((record for record in filled if record.line == header_line), None), filled[0]
        if header_line and header is None:
            raise InputError(f"Line {header_line} is empty or past the end.", "Choose another header line.", "header")
    body = [record for record in filled if record.line >= (header.line + 1 if header else start.line)]
    extra = _subheads(header, body, layout) if header else []
    if not (body := body[len(extra) :]):
        raise InputError("The file has a header but no rows of data.", "Open a file with rows under its header.")
    if header and header_line is None:  # merged cells over the names
        extra += [r for r in filled if r.line == header.line - 1 and layout.fits(r) and any(layout.tally(r))]
    width, names, notes = column_names(header, extra, body, layout.width)
    above = [record for record in filled if record.line < body[0].line and record is not header and record not in extra]
    extra.sort(key=lambda record: record.line)
    notes = [*skipped(above, "above the data"), *skipped(extra, "as units or a further header"), *notes]
    if header and header_line is None and layout.is_data(header):
        notes.insert(0, f"Line {header.line} is taken as the header, though it holds numbers.")
    elif header and header.line > 1:
        notes.insert(0, f"The header is on line {header.line}.")
    return replace(layout, width=width, first_line=body[0].line, header=header, names=names, notes=tuple(notes))


def _guess(records: Sequence[Record], layout: Layout, more: bool) -> tuple[Record | None, Record]:
    """The header, if there is one, and the first row with values."""
    start = _largest_block(records, layout, more)
    if start is None:  # no numbers at all: the first full line names the columns
        filled = [record for record in records if not record.blank]
        full = max(len(record.filled) for record in filled)
        header = next(r for r in filled if len(r.filled) >= full - (full > 2 or not r.cell(0)))
        return header, header

    # Look upwards, past blank lines and rows of missing values, for a run of lines with words over the numbers.
    above = list(takewhile(lambda record: not layout.is_data(record), reversed(records[:start])))
    nearest = next((at for at, record in enumerate(above) if layout.tally(record)[1]), len(above))
    run = list(takewhile(lambda record: not record.blank, above[nearest:]))[::-1]
    candidates = [record for record in run if layout.tally(record)[1] and len(record.cells) >= layout.width - 1]
    best = max(candidates, key=lambda record: _header_score(record, layout), default=None)
    named = _header_score(best, layout)[1] if best else 0

    first, following = records[start], [record for record in records[start + 1 : start + 80] if layout.is_data(record)]
    numbers = [at for at, look in layout.valued.items() if look == "number"]
    over_units = records[start - len(above) - 1 : start - len(above)] if len(run) == len(above) < start else []
    for record in (*filter(layout.fits, over_units), first):
        if following and are_years(record, following, numbers) and (len(numbers) > 1 or not named):
            return record, first
    if best and not best.commented and named > len(layout.valued) / 2:
        return best, first
    if following and (layout.tally(first)[1] or names_by_numbers(first, following, numbers)):
        return first, first
    if best and named >= len(layout.valued) / 2:  # fewer, and it is a title with a comma in it
        return best, first
    return None, [first, *takewhile(lambda record: layout.fits(record) and len(record.filled) > 1, above)][-1]


def _header_score(record: Record, layout: Layout) -> tuple[bool, int, bool, bool]:
    """Of several header rows the fullest names the columns; on a tie, the first that does not read like a sentence."""
    named = sum(bool(record.cell(at)) for at in layout.valued) + (len(record.cells) == layout.width - 1)
    prose = record.cell(0).endswith(":")
    return not record.commented, min(named, len(layout.valued)), len(record.cells) <= layout.width + 1, not prose


def _subheads(header: Record, body: Sequence[Record], layout: Layout) -> list[Record]:
    """Rows of units or further names under the header."""

    def is_subhead(record: Record) -> bool:
        values, words = layout.tally(record)
        if values or not layout.fits(record):
            return not values and (record.commented or (len(record.cells) == 1 < layout.width and not words))
        if not words:  # pandas writes the index's name on a line of its own, under several header rows
            return record is not body[0] and record.filled == record.cells[:1] and not header.cell(0)
        unlabelled = len(record.filled) == sum(bool(record.cell(at)) for at in layout.valued)
        bracketed = any(re.match(r"[(\[]", cell) for cell in record.filled)
        again = any(
            row.filled == record.filled or (layout.is_data(row) and row.cell(0) == record.cell(0) != "")
            for row in body[1:50]
            if row is not record
        )
        return not again and (
            bracketed
            or (unlabelled and len(record.filled) < layout.width)
            or (words > 1 and layout.heads(record, body))
        )

    return list(takewhile(is_subhead, body[:MOST_SUBHEADS]))


def _largest_block(records: Sequence[Record], layout: Layout, more: bool) -> int | None:
    """Where the longest run of data starts. A new header ends a run, so a small table in a preamble is passed over."""
    sizes: dict[int, int] = {}
    start = None
    for at, record in enumerate(records):
        if layout.is_data(record) and (start is not None or len(record.cells) > layout.width / 2):
            start = at if start is None else start
            sizes[start] = sizes.get(start, 0) + 1
        elif start is None:
            layout = replace(layout, header=layout.header or record) if layout.heads(record, []) else layout
        elif layout.starts_table(records, at, sizes[start]):
            start, layout = None, replace(layout, header=record)
    if more and start is not None:
        return start
    return max(sizes, key=lambda at: (sizes[at], at), default=None)
