"""A file's one decimal mark, decided by the cells that read only one way."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from regression_pca.errors import InputError
from regression_pca.tables.numerals import NUMBER, OTHER, matches


def vote(columns: Sequence[pa.Array]) -> str | None:
    """The mark under which more cells are numbers."""
    lead = sum(int(matches(cells, NUMBER["."]).sum()) - int(matches(cells, NUMBER[","]).sum()) for cells in columns)
    return None if lead == 0 else "." if lead > 0 else ","


def decimal_mark(columns: Sequence[pa.ChunkedArray], separator: str | None) -> tuple[str, str]:
    """The mark, and a note if no cell settles it."""
    head = pa.chunked_array([chunk for cells in columns for chunk in cells[:200].chunks], pa.string())
    if mark := vote([pc.utf8_trim_whitespace(head[:20_000])]):
        return mark, ""
    marked = [pc.utf8_trim_whitespace(cells) for cells in columns if matches(cells, r"\d[.,]\d").any()]
    if mark := vote(marked):
        return mark, ""
    # What is left looks like 1,234 or 1.234. Only the separator and each column's other cells can tell.
    verdicts: dict[str | None, str] = {}
    for cells in marked:
        numbers = cells.filter(matches(cells, NUMBER["."]))
        for sign in OTHER:
            if (has_sign := matches(numbers, rf"\d[{sign}]\d")).any():
                verdicts[_verdict(numbers, sign, bool(has_sign.all()), separator)] = numbers[
                    int(has_sign.argmax())
                ].as_py()
    if len(verdicts) > 1 or None in verdicts:
        raise InputError(
            f"A number such as {verdicts.get(None) or verdicts[',']} could have decimals or thousands, and no cell "
            "settles it.",
            "Choose the decimal mark.",
            "decimal",
        )
    for mark, example in verdicts.items():
        if separator != "," and mark and mark in example:
            return mark, f"The mark in numbers such as {example} is read as the decimal mark, not as thousands."
    return ".", ""


def _verdict(numbers: pa.Array, sign: str, in_every_cell: bool, separator: str | None) -> str | None:
    if separator == "," or (sign == "," and matches(numbers, "[$£]").any()):
        return "."
    if in_every_cell:
        return sign if separator == ";" or sign == "." else None
    # Whatever writes 850 without decimals would not write 12.000 with them.
    return "." if sign == "." and separator != ";" and not matches(numbers, r"\.\d\d0").any() else None
