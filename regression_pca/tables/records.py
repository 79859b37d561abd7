"""A line of a file as text cells, and what its cells look like."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from regression_pca.tables import dates, numerals
from regression_pca.wording import quote

Look = Literal["number", "date", "word", "gap"]

JUDGED = 80  # the first columns are enough to judge the layout of a wide file

_NUMBERS = [re.compile(pattern) for pattern in numerals.NUMBER.values()]
_DATES = [re.compile(spelling) for spelling in dates.SPELLINGS]
_GAP = re.compile(rf"{numerals.MISSING}|(?i:[-+]?inf)|={{3,}}")
_FLAG = re.compile(rf"|{numerals.FLAG}|[*†‡(\[].*")
_COMMENT = re.compile(r"\s*(#|//)")


def look(cell: str) -> Look:
    cell = cell.strip()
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
        return [look(cell) for cell in self.cells[:JUDGED]]

    @cached_property
    def filled(self) -> list[str]:
        return [text for cell in self.cells[:JUDGED] if (text := cell.strip())]

    @property
    def blank(self) -> bool:
        """Empty, or only ruled with dashes."""
        return all(len(cell) > 2 and not cell.strip("-=:+") for cell in self.filled) and not any(self.cells[JUDGED:])

    @property
    def commented(self) -> bool:
        return bool(self.cells and _COMMENT.match(self.cells[0]) and not re.fullmatch(numerals.ERRORS, self.cells[0]))

    def cell(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""

    def __str__(self) -> str:
        return quote(" ".join(self.filled))
