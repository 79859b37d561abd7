"""Where the data is among the lines of a file: it is where the numbers are."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from regression_pca.errors import InputError
from regression_pca.tables.headers import column_names, names_by_numbers
from regression_pca.tables.records import JUDGED, Look, Record
from regression_pca.wording import count

SAMPLE = 400  # lines judged at either end of a file

TOTAL = r"(grand |sub-?)?(total[es]?|sum|summe|gesamt|insgesamt|totaal|mean|average|avg|median|mittelwert|moyenne)"
_TOTAL = re.compile(rf"(?i){TOTAL}\W*")
_STATISTIC = re.compile(r"(?i)(min(imum)?|max(imum)?|count|n|sd|se|st\w*\.? ?dev\w*|std|variance)\W*")
_FOOTNOTE = re.compile(r"(?i)[*†©(\[]|(sources?|notes?|quelle|end)\b|.*:(\s|$)|(\S+\s+){3}|.*\.$")


@dataclass(frozen=True)
class Layout:
    width: int
    valued: dict[int, Look]  # the columns of numbers or dates
    first_line: int = 1
    header: Record | None = None
    names: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def tally(self, record: Record) -> tuple[int, int]:
        """How many of the record's cells in the valued columns are values, and how many are words."""
        pairs = [(record.looks[at], look) for at, look in self.valued.items() if at < len(record.looks)]
        return sum(seen == look for seen, look in pairs), sum(seen not in (look, "gap") for seen, look in pairs)

    def fits(self, record: Record) -> bool:
        return len(record.cells) >= self.width and not any(map(str.strip, record.cells[self.width :]))

    def is_data(self, record: Record) -> bool:
        values, words = self.tally(record)
        if record.commented and (not self.fits(record) or words or values < len(self.valued)):
            return False
        return values > words or (values == words > 0 and self.fits(record))

    def heads(self, record: Record) -> bool:
        """Whether the record has words over most of the valued columns, as a header does."""
        values, words = self.tally(record)
        return words > values and words >= 0.6 * len(self.valued) and len(record.filled) >= min(2, self.width)


def find_start(records: Sequence[Record], header_line: int | None, more: bool) -> Layout:
    """The header and the first line of data, from a file's first records. `more` says that the file goes on."""
    filled = [record for record in records if not record.blank]
    if not filled:
        raise InputError("The file is empty.", "Open a file that holds a table.")
    layout = _shape([record for record in filled if record.line > (header_line or 0)] or filled)
    if header_line is None:
        header, extra, first = _guess_start(records, layout, more)
    else:
        header, extra = next((record for record in filled if record.line == header_line), None), []
        if header_line and header is None:
            raise InputError(f"Line {header_line} is empty or past the end.", "Choose another header line.", "header")
        below = [record for record in filled if record.line > header_line]
        extra = list(takewhile(layout.heads, below)) if header else []
        first = below[len(extra)] if len(below) > len(extra) else None
    if first is None:
        raise InputError("The file has a header but no rows of data.", "Open a file with rows under its header.")
    body = [record for record in filled if record.line >= first.line]
    width, names, notes = column_names(header, extra, body, layout.width)
    above = [record for record in filled if record.line < first.line and record is not header and record not in extra]
    notes = [*skipped(above, "above the data"), *skipped(extra, "as units or a further header"), *notes]
    if header and header.line > 1:
        notes.insert(0, f"The header is on line {header.line}.")
    return replace(layout, width=width, first_line=first.line, header=header, names=names, notes=tuple(notes))


def _shape(records: Sequence[Record]) -> Layout:
    widths: Counter[int] = Counter()
    for record in records:
        widths[len(record.cells)] += 0 if record.commented else 1 + 10 * ("number" in record.looks)
    width = max(widths, key=lambda width: (widths[width], width))
    rows = [record.looks for record in records if len(record.cells) == width and {"number", "date"} & {*record.looks}]
    valued: dict[int, Look] = {}
    for at in range(min(width, JUDGED)):
        seen = Counter(looks[at] for looks in rows if looks[at] != "gap")
        if seen and (look := max(seen, key=lambda look: (seen[look], look != "word"))) != "word":
            valued[at] = look
    return Layout(width, valued)


def _guess_start(
    records: Sequence[Record], layout: Layout, more: bool
) -> tuple[Record | None, list[Record], Record | None]:
    """The header, the further header rows, and the first row of data."""
    start = _largest_block(records, layout, more)
    if start is None:  # no numbers at all: the first full line names the columns
        filled = [record for record in records if not record.blank]
        full = max(len(record.filled) for record in filled)
        at = next(at for at, record in enumerate(filled) if len(record.filled) >= full - (full > 2))
        return filled[at], [], next(iter(filled[at + 1 :]), None)

    # Look upwards, past blank lines and rows of missing values, for a run of lines with words over the numbers.
    above = list(takewhile(lambda record: not layout.is_data(record), reversed(records[:start])))
    nearest = next((at for at, record in enumerate(above) if layout.tally(record)[1]), len(above))
    run = list(takewhile(lambda record: not record.blank, above[nearest:]))[::-1]
    candidates = [record for record in run if layout.tally(record)[1] and len(record.cells) >= layout.width - 1]
    header = max(candidates, key=lambda record: _header_score(record, layout), default=None)

    first, following = records[start], [record for record in records[start + 1 :] if layout.is_data(record)]
    numbers = [at for at, look in layout.valued.items() if look == "number"]
    named = header is not None and not header.commented and _header_score(header, layout)[1] == len(layout.valued)
    if not (header and named and len(set(header.filled)) >= len(layout.valued) + (layout.width > len(numbers)) - 1):
        if following and (layout.tally(first)[1] > 0 or names_by_numbers(first, following, numbers)):
            header = first
        elif header and _header_score(header, layout)[1] < len(layout.valued) / 2:
            header = None  # a title with a comma in it
    if header is None:
        return None, [], first
    below = [record for record in records if record.line > header.line and not record.blank]
    extra = list(takewhile(lambda record: not layout.is_data(record) and _is_subhead(record, layout), below))
    over = [record for record in run if record.line == header.line - 1 and len(record.filled) > 1]
    return header, [*(record for record in over if layout.fits(record)), *extra], below[len(extra)]


def _is_subhead(record: Record, layout: Layout) -> bool:
    return layout.tally(record)[1] > 0 or record.commented or (len(record.cells) == 1 and layout.width > 1)


def _header_score(record: Record, layout: Layout) -> tuple[bool, int, bool, bool]:
    """Of several header rows the fullest names the columns; on a tie, the first that does not read like a sentence."""
    named = sum(bool(record.cell(at)) for at in layout.valued) + (len(record.cells) == layout.width - 1)
    prose = any(cell.startswith(" ") for cell in record.cells[1:2]) or record.cell(0).endswith(":")
    return not record.commented, min(named, len(layout.valued)), len(record.cells) <= layout.width + 1, not prose


def _largest_block(records: Sequence[Record], layout: Layout, more: bool) -> int | None:
    """Where the longest run of data starts. A new header ends a run, so a small table in a preamble is passed over."""
    sizes: dict[int, float] = {}
    start, header = None, None
    for at, record in enumerate(records):
        if layout.is_data(record) and (start is not None or len(record.cells) > layout.width / 2):
            start = at if start is None else start
            sizes[start] = sizes.get(start, 0) + 1
        elif start is not None and record.blank and header is None and sizes[start] < 5:
            early = records[start:at]
            if all(len(record.filled) < 3 <= layout.width - 1 for record in early):  # "Year, 2020" over the table
                start = None
        elif layout.heads(record) and not record.commented and (header is None or record.filled != header.filled):
            apart = start is None or any(record.blank for record in records[max(at - 2, 0) : at])
            if apart or (header is None and start is not None and sizes[start] < 10):
                start, header = None, header if start is None and header else record
    if more and start is not None:
        return start
    return max(sizes, key=lambda at: (sizes[at], at), default=None)


def find_end(records: Sequence[Record], layout: Layout) -> int:
    """How many of a file's last records are data: totals, footnotes and a further table are not."""
    end = next((at for at in range(1, len(records)) if _starts_table(records, at, layout)), len(records))
    firsts = Counter(record.filled[0] for record in records[:end] if record.filled)
    pending = 0  # rows such as Max or SD, which may be names unless a Total or a Mean stands with them
    totalled = False
    while end - pending > 1:
        at = end - pending - 1
        record = records[at]
        unique = bool(record.filled) and firsts[record.filled[0]] == 1
        if unique and _TOTAL.fullmatch(record.filled[0]):
            end, pending, totalled = at, 0, True
        elif unique and _STATISTIC.fullmatch(record.filled[0]):
            end, pending = (at, 0) if totalled else (end, pending + 1)
        elif not pending and (record.blank or _is_footnote(records, at, layout)):
            end = at
        else:
            break
    return end


def _starts_table(records: Sequence[Record], at: int, layout: Layout) -> bool:
    record = records[at]
    if record.blank or not any(record.blank for record in records[max(at - 2, 0) : at]) or record.commented:
        return False
    repeated = layout.header is not None and record.filled == layout.header.filled
    return len(record.filled) > 1 and set(record.looks) <= {"word", "gap"} and layout.heads(record) and not repeated


def _is_footnote(records: Sequence[Record], at: int, layout: Layout) -> bool:
    record = records[at]
    values, words = layout.tally(record)
    prose = bool(_FOOTNOTE.match(record.filled[0])) and "word" in record.looks
    if not layout.fits(record) and values == 0:
        return "number" not in record.looks or prose
    if values == 0:
        since_data = takewhile(lambda earlier: not layout.is_data(earlier), reversed(records[:at]))
        apart, short = any(earlier.blank for earlier in since_data), len(record.filled) <= 2
        remark = short and (prose or apart or words == len(record.filled))
        return bool(layout.valued) and (remark or (apart and any(map(_FOOTNOTE.match, record.filled))))
    marked = record.commented or re.match(r"(?i)(sources?|notes?|generated|exported)\b.*[: ]", record.filled[0])
    numbered = len(record.filled) == 2 < layout.width and words == 1 and _FOOTNOTE.match(record.filled[1])
    return bool(numbered or (marked and not (layout.fits(record) and values == len(layout.valued) > 1)))


def skipped(records: Sequence[Record], why: str) -> list[str]:
    """A note that names the lines."""
    if len(records) < 2:
        return [f"Line {record.line} skipped {why}: {record}." for record in records]
    first, last = records[0], records[-1]
    shown = "; ".join(map(str, records)) if len(records) <= 4 else f"{first} … {last}"
    return [f"{count(len(records), 'line')} from {first.line} to {last.line} skipped {why}: {shown}."]
