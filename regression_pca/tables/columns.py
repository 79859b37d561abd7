"""Text cells become typed columns. A column's kind is judged on all its rows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_pca import scratch
from regression_pca.errors import InputError
from regression_pca.parallel import spread
from regression_pca.tables import dates, numerals, words
from regression_pca.tables.cells import Cells, Lines
from regression_pca.tables.identifiers import IDENTIFIER
from regression_pca.tables.options import Kind, ReadOptions
from regression_pca.tables.table import Column, Floats, Positions
from regression_pca.wording import count, listing, quote

Reading = tuple[Column, list[str]]  # a column, and remarks on how it was read

LONG = 2_000  # cells; a longer column is tried on a few first


def convert(cells: Cells, mark: str, options: ReadOptions) -> tuple[list[Column], list[str]]:
    """The typed columns, and notes that say each remark once for all the columns that it holds for."""
    kinds = dict(options.kinds)
    large = 8 * len(cells.lines) * len(cells.names) > scratch.LARGE

    def read(at: int) -> Reading:
        name, given = cells.names[at], cells.columns[at]
        if not isinstance(given, np.ndarray):
            column, remarks = _Converter(name, cells.lines, mark, options).read(given, kinds)
        elif (coded := np.isinf(given)).any():
            column, remarks = finite(name, np.where(coded, np.nan, given), options.missing)
            remarks.insert(0, f"{quote(cells.code)} read as missing")
        else:
            return finite(name, given, options.missing) if options.missing else (Column(name, "number", given), [])
        if large:
            column = replace(column, values=scratch.spilled(column.values))
            pa.default_memory_pool().release_unused()
        return column, remarks

    # A long column takes several times its own size to convert, so large tables go one column at a time.
    readings = list(map(read, range(len(cells.names)))) if large else spread(read, range(len(cells.names)))
    return [column for column, _ in readings], notes_on(readings)


def notes_on(readings: Sequence[Reading]) -> list[str]:
    remarked = defaultdict(list)
    for column, remarks in readings:
        for remark in remarks:
            remarked[remark].append(column.name)
    return [f"{listing(names)}: {remark}." for remark, names in remarked.items()]


def finite(name: str, values: Floats, codes: Sequence[str]) -> Reading:
    """A number column in which infinities and the user's own codes are missing."""
    remarks = []
    for code in codes:
        number = numerals.cast(pa.array([code.replace(",", ".")]), ".")
        if number is not None and (coded := values == number[0]).any():
            values = np.where(coded, np.nan, values)
            remarks.append(f"{quote(code)} read as missing")
    if (infinite := np.isinf(values)).any():
        values = np.where(infinite, np.nan, values)
        remarks.append("infinite values read as missing")
    return Column(name, "number", values), remarks


class _Converter:
    def __init__(self, name: str, lines: Lines, mark: str, options: ReadOptions) -> None:
        self.name, self.lines, self.mark, self.options = name, lines, mark, options

    def read(self, cells: pa.Array, kinds: dict[str, Kind]) -> Reading:
        kind = kinds.get(self.name)
        said = []
        if self.options.missing:
            coded = pc.is_in(pc.utf8_trim_whitespace(cells), pa.array(self.options.missing))
            said = [f"{quote(code.strip())} read as missing" for code in pc.unique(cells.filter(coded)).to_pylist()]
            cells = pc.if_else(coded, None, cells)
        column, remarks = self._typed(cells, kind)
        if kind == "category" and column.numeric:
            column = words.as_category(column)
        return column, list(dict.fromkeys(said + remarks))

    def _typed(self, cells: pa.Array, kind: Kind | None) -> Reading:
        why_text: list[str] = []
        if kind in (None, "number", "category") and (reading := self._numbers(cells, kind, why_text)):
            return reading
        text = pc.utf8_trim_whitespace(cells)
        if kind in (None, "date") and (reading := self._dates(text, kind)):
            return reading
        column, remarks = words.read(self.name, text, kind)
        return column, remarks + (why_text if kind is None else [])

    def _numbers(self, cells: pa.Array, kind: Kind | None, why_text: list[str]) -> Reading | None:
        # A failing cast is slow on a long column of words, so a few cells go first.
        looks_plain = len(cells) < LONG or numerals.cast(cells[:200], self.mark) is not None
        values = numerals.cast(cells, self.mark) if looks_plain else None
        if values is None and kind != "number" and not _may_be_numbers(_sample(cells), len(cells) < LONG):
            return None
        parsed = numerals.parse(cells, self.mark) if values is None else numerals.Parsed(values)
        if kind != "number" and _zero_padded(cells, parsed.values):
            column, remarks = words.read(self.name, pc.utf8_trim_whitespace(cells), kind or "label")
            return column, [*remarks, "zero-padded codes kept as text"]
        if kind != "number" and IDENTIFIER.fullmatch(self.name) and np.any(np.abs(parsed.values) >= 2**53):
            return words.read(self.name, pc.utf8_trim_whitespace(cells), kind or "label")
        if parsed.suspect is not None and self.options.decimal is None:
            raise self._mixed_marks(parsed.suspect, cells[parsed.suspect].as_py())
        remarks = list(parsed.remarks)
        if len(parsed.strays):
            strays = pc.utf8_trim_whitespace(cells.take(parsed.strays))
            infinite = numerals.matches(strays, r"(?i)^[-+]?inf(inity)?$")
            foreign = numerals.matches(strays, numerals.NUMBER[numerals.OTHER[self.mark]])
            foreign = foreign & ~numerals.matches(strays, numerals.NUMBER[self.mark] + r"|\.$")
            if kind is None and numerals.matches(strays, r"^\d\d?(,\d\d?){2,}$").any():  # so 1,2 is a list too
                return None
            present = np.count_nonzero(~np.isnan(parsed.values))
            if self.options.decimal is None and foreign.any() and _few(int((~foreign).sum()), present + foreign.sum()):
                raise self._mixed_marks(parsed.strays[foreign.argmax()], strays[int(foreign.argmax())].as_py())
            which = self._name_cells(strays, parsed.strays)
            words_recur = len(pc.unique(strays)) <= 3 and len(np.unique(parsed.values[:5_000])) > 10
            few = _few(int((~infinite).sum()), present) or (words_recur and present > len(strays))
            if kind == "category" or not (few or kind == "number"):
                if present > len(strays) or numerals.matches(strays, numerals.NUMBER[self.mark]).all():
                    why_text.append(f"read as text, because its cells are not all numbers on one scale ({which})")
                return None
            remarks.append(f"{count(len(strays), 'cell')} read as missing, not being a number ({which})")
        column, more = finite(self.name, parsed.values, self.options.missing)
        return column, remarks + more

    def _dates(self, text: pa.Array, kind: Kind | None) -> Reading | None:
        if kind is None and not _some_like(_sample(text), "|".join(f"(?:{spelling})" for spelling in dates.SPELLINGS)):
            return None
        distinct = pc.unique(text).drop_null()
        places = np.asarray(pc.index_in(text, distinct).fill_null(-1))
        found = dates.parse(distinct, self.options.dates)
        values = np.append(found.values, np.nan)[places]
        stray = np.isnan(found.values) & ~numerals.matches(distinct, f"^(?:{numerals.MISSING})$")
        strays = np.flatnonzero(np.append(stray, False)[places])
        if found.doubt:
            column, _ = words.read(self.name, text, "label")
            doubt = f"In {self.name}, {found.doubt}."
            return replace(column, doubt=doubt), [f"kept as text until you choose the date order: {found.doubt}"]
        if kind is None and not _few(len(strays), np.count_nonzero(~np.isnan(values))):
            return None
        remarks = [found.remark] if found.remark else []
        if len(strays):
            which = self._name_cells(text.take(strays), strays)
            remarks.append(f"{count(len(strays), 'cell')} read as missing, not being a date ({which})")
        return Column(self.name, "date", values), remarks

    def _name_cells(self, cells: pa.Array, rows: Positions) -> str:
        distinct = pc.unique(cells)
        named = [f"{quote(w.as_py())} on line {self.lines[rows[pc.index(cells, w).as_py()]]}" for w in distinct[:5]]
        return ", ".join(named) + (f" and {len(distinct) - 5:,} more" if len(distinct) > 5 else "")

    def _mixed_marks(self, row: int, cell: str) -> InputError:
        return InputError(
            f"Line {self.lines[row]} has {quote(cell)} in {self.name}, but other numbers in the file have "
            f"“{self.mark}” as their decimal mark.",
            "Correct the cell, or choose the decimal mark so that such cells are not read as numbers.",
            "decimal",
        )


def _few(strays: int, readable: int | np.integer) -> bool:
    return bool(strays < readable and strays <= max(2, 0.05 * readable))


def _sample(cells: pa.Array) -> pa.Array:
    """Cells from the whole column that are not missing."""
    present = cells.drop_null() if cells.null_count else cells
    sample = pc.utf8_trim_whitespace(present.take(np.arange(0, len(present), max(len(present) // 500, 1))))
    return sample.filter(~numerals.matches(sample, f"^(?:{numerals.MISSING})$"))


def _some_like(sample: pa.Array, pattern: str) -> bool:
    """Whether `pattern` fits a fair part of the sample, or it is empty."""
    return not len(sample) or bool(numerals.matches(sample, pattern).mean() > 0.2)


def _may_be_numbers(sample: pa.Array, short: bool) -> bool:
    """Dates and codes have digits too, and a long column of them is slow to rule out cell by cell."""
    if not _some_like(sample, r"^[^A-Za-z]*(?:[A-Za-z]{1,3}\W*)?\d"):
        return False
    return short or _some_like(pc.utf8_trim(sample, numerals.INVISIBLE), numerals.ANY_NUMBER)


def _zero_padded(cells: pa.Array, values: Floats) -> bool:
    def whole(part: Floats) -> bool:
        return not np.any(np.abs(np.modf(part)[0]) > 0)

    if not (whole(values[:1_000]) and numerals.has_leading_zero(cells) and whole(values)):
        return False
    # Padding brings every code up to one length; a lone 07 among 5 and 9 is only a way of typing.
    digits = pc.utf8_trim_whitespace(cells.filter(~np.isnan(values)))
    padded = numerals.matches(digits, r"^0\d")
    lengths = np.asarray(pc.binary_length(digits))
    return bool(padded.mean() > 0.05 or lengths[padded].min() == lengths.min())
