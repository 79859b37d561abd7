"""Where the data is among the lines of a file: it is where the numbers are.

A full row is data unless there is clear evidence against it. A row that is wrongly kept has words for numbers, which
become missing and are named; a row that is wrongly dropped changes the result.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from regression_pca.tables.records import JUDGED, Look, Record

SAMPLE = 200  # lines judged at either end of a file
ASIDE = 10  # the most rows of a table that is passed over on weak evidence


@dataclass(frozen=True)
class Layout:
    width: int
    valued: dict[int, Look]  # the columns of numbers or dates
    first_line: int = 1
    header: Record | None = None
    names: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, records: Sequence[Record]) -> "Layout":
        """The commonest width, and the columns in which most cells are values."""
        widths: Counter[int] = Counter()
        for record in records:
            widths[len(record.cells)] += 0 if record.commented else 1 + 10 * ("number" in record.looks)
        width = max(widths, key=lambda width: (widths[width], width))
        full = [record for record in records if len(record.cells) == width and not record.commented]
        rows = [r.looks for r in full if len(r.filled) > 1 or width == 1 or r.looks[0] != "word"]
        valued: dict[int, Look] = {}
        for at in range(min(width, JUDGED)):
            column = [looks[at] for looks in rows if looks[at] != "gap"]
            look: Look = "date" if column.count("date") > column.count("number") else "number"
            if look in column and column.count(look) >= max(0.3 * len(column), (len(column) - column.index(look)) / 2):
                valued[at] = look
        return cls(width, valued)

    def tally(self, record: Record) -> tuple[int, int]:
        """How many of the record's cells in the valued columns are values, and how many are words."""
        looks, values, words = record.looks, 0, 0
        for at, look in self.valued.items():
            if at < len(looks) and looks[at] != "gap":
                values, words = (values + 1, words) if looks[at] == look else (values, words + 1)
        return values, words

    def fits(self, record: Record) -> bool:
        return len(record.cells) >= self.width and not any(map(str.strip, record.cells[self.width :]))

    def is_data(self, record: Record) -> bool:
        values, words = self.tally(record)
        if record.commented:
            return self.fits(record) and not words and values == len(self.valued) > 0 and "#" not in record.filled
        return values > words or (values == words > 0 and self.fits(record))

    def heads(self, record: Record, rows: Sequence[Record]) -> bool:
        """Whether the record has words over most valued columns, as a header does, and is unlike the `rows` of data."""
        values, words = self.tally(record)
        if values >= words or words < 0.6 * len(self.valued) or len(record.filled) < min(2, self.width):
            return False
        if any(re.match(r"[<>≤≥]\s*[\d.,]", record.cell(at)) for at in self.valued):
            return False
        own = [(at, _pattern(record.cell(at))) for at in range(min(self.width, JUDGED)) if record.cell(at)]
        alike = [pair for pair in own if pair[0] not in self.valued or record.looks[pair[0]] == "word"]
        return not any(
            _pattern(row.cell(at)) == text for row in rows[:50] if self.is_data(row) for at, text in alike[:5]
        )

    def starts_table(self, records: Sequence[Record], at: int, aside: int) -> bool:
        """Whether a new header stands at `at`, beside a table of `aside` rows that would be passed over."""
        record, nearby = records[at], [*records[max(at - 25, 0) : at], *records[at + 1 : at + 26]]
        if record.commented or not self.heads(record, nearby) or (self.header and record.filled == self.header.filled):
            return False
        several = len({record.cell(column) for column in self.valued} - {""}) > 1
        apart = any(earlier.blank for earlier in records[max(at - 2, 0) : at])
        return (several and apart) or ((several or apart) and aside <= ASIDE)


def _pattern(cell: str) -> str:
    """S1 and S27 are alike."""
    return re.sub(r"\d+", "0", cell)
