"""A line of a file as text cells, and what its cells look like."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from regression_pca.tables import dates, numerals
from regression_pca.wording import count, quote

Look = Literal["number", "date", "word", "gap"]

JUDGED = 80  # the first columns are enough to judge the layout of a wide file

_NUMBERS = [re.compile(pattern) for pattern in numerals.NUMBER.values()]
_DATES = [re.compile(spelling) for spelling in dates.SPELLINGS]
# Words such as Na and missing may be a column's name, so they do not count as gaps here.
_GAP = re.compile(rf"(?!Na$|[Mm]issing$|[Nn]one$)(?:{numerals.MISSING})|(?i:[-+]?inf)|={{3,}}")
_BARE_ROW = re.compile(r"-?\d++(?:\.\d++)?+(?:\0-?\d++(?:\.\d++)?+)*+")  # most rows, at a tenth of the cost
_FLAG = re.compile(rf"|{numerals.FLAG}|[*†‡(\[].*")
_COMMENT = re.compile(r"\s*(#(?!\d+\s*$|[0-9A-Fa-f]{6}\s*$)|//)")  # but not an order number or a colour


@lru_cache(1_024)
def look(cell: str) -> Look:
    cell = cell.strip()
    if cell.lstrip("-").replace(".", "", 1).isdecimal():  # most cells, and far quicker than the patterns
        return "number"
    for pattern in _NUMBERS:
        if (found := pattern.match(cell)) and _FLAG.fullmatch(found["tail"].strip()):
            return "number"
    if _GAP.fullmatch(cell) or re.match(numerals.ACCOUNTING_ZERO, cell):
        return "gap"
    return "date" if any(pattern.match(cell) for pattern in _DATES) else "word"


@dataclass(frozen=True)
class Record:
    line: int
    cells: list[str]

    @cached_property
    def looks(self) -> list[Look]:
        cells = self.cells[:JUDGED]
        return ["number"] * len(cells) if _BARE_ROW.fullmatch("\0".join(cells)) else [look(cell) for cell in cells]

    @cached_property
    def filled(self) -> list[str]:
        return list(filter(None, map(str.strip, self.cells[:JUDGED])))

    @cached_property
    def blank(self) -> bool:
        """Empty, or only ruled with dashes."""
        return all(len(cell) > 2 and not cell.strip("-=:+") for cell in self.filled) and not any(self.cells[JUDGED:])

    @cached_property
    def commented(self) -> bool:
        return bool(self.cells and _COMMENT.match(self.cells[0]) and not re.fullmatch(numerals.ERRORS, self.cells[0]))

    def cell(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""

    def __str__(self) -> str:
        return quote(" ".join(self.filled))


def skipped(records: Sequence[Record], why: str) -> list[str]:
    """A note that names the lines."""
    if len(records) < 2:
        return [f"Line {record.line} skipped {why}: {record}." for record in records]
    first, last = records[0], records[-1]
    shown = "; ".join(map(str, records)) if len(records) <= 4 else f"{first} … {last}"
    return [f"{count(len(records), 'line')} from {first.line} to {last.line} skipped {why}: {shown}."]
