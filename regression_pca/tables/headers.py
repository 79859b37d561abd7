"""Column names, from whatever header a file has."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from regression_pca.tables.identifiers import ROW_NAMES
from regression_pca.tables.records import Record
from regression_pca.wording import listing


def are_years(first: Record, others: Sequence[Record], columns: Sequence[int]) -> bool:
    """Whether a row is years in order, over rows that are not."""
    if not columns or not all(1800 <= _value(first.cell(at)) <= 2100 for at in columns):
        return False
    head, body = _numbers(first, others, columns)
    steps = np.diff(head)
    yearlike = np.all((body % 1 == 0) & (body > 1700) & (body < 2200), axis=1)
    return bool(np.all(head % 1 == 0) and (np.all(steps > 0) or np.all(steps < 0)) and yearlike.mean() < 0.4)


def names_by_numbers(first: Record, others: Sequence[Record], columns: Sequence[int]) -> bool:
    """Whether a first row of numbers is a header: wavelengths or a count, unlike the rows under it."""
    head, body = _numbers(first, others, columns)
    steps = np.diff(np.vstack([head, body]), axis=1)
    ordered = np.all(steps > 0, axis=1) | np.all(steps < 0, axis=1)
    if not len(head) or not ordered[0]:
        return False
    if not first.cell(0) and all(record.cell(0) for record in others):  # the corner over row names
        return True
    outside = np.mean(~(head >= np.fmin.reduce(body)) | ~(head <= np.fmax.reduce(body))) > 0.5
    whole_over_decimals = np.all(head % 1 == 0) and np.mean(body % 1 > 0) > 0.7 and body.size > 5
    even = np.all(np.isclose(steps, steps[:, :1], rtol=1e-3), axis=1)
    if len(head) > 2 and even[0] and even[1:].mean() < 0.2 and (outside or whole_over_decimals):
        return True
    counting = head.tolist() == list(range(len(head))) and len(head) > 1 and (whole_over_decimals or len(head) > 4)
    unlike = len(head) > 5 and ordered[1:].mean() < 0.2
    return bool(counting or (outside and (unlike or (len(head) > 1 and whole_over_decimals))))


def _numbers(first: Record, others: Sequence[Record], columns: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    rows = np.array([[_value(record.cell(at)) for at in columns] for record in [first, *others[:50]]])
    rows = rows[:, ~np.isnan(rows[0])]
    return rows[0], rows[1:]


def _value(cell: str) -> float:
    return (
        float(cell.replace(",", "."))
        if re.fullmatch(r"-?(\d+([.,]\d*)?|\.\d+)([eE][-+]?\d+)?", cell, re.ASCII)
        else np.nan
    )


def column_names(
    header: Record | None, extra: Sequence[Record], body: Sequence[Record], width: int
) -> tuple[int, tuple[str, ...], list[str]]:
    """The table's width, a name for each column (empty where there is none), and notes."""
    if header is None:
        return width, ("",) * width, ["No header was found, so the columns are named by their place."]
    names = [" ".join(cell.split()) for cell in header.cells]
    if names[0] == "#" and len(names) == width + 1:
        del names[0]
    elif header.commented and len(bare := names[0].lstrip("#/").split()) == 1:
        names[0] = bare[0]
    while len(names) > width and not names[-1]:
        names.pop()
    notes = []
    if len(names) == width - 1 and _has_row_names(body, width):
        names.insert(0, ROW_NAMES)
        notes.append("The header has one name fewer than the rows have cells, so the first column holds row names.")
    elif len(names) < width and not any(record.cell(at) for record in body for at in range(len(names), width)):
        names += [""] * (width - len(names))
    if len(set(filter(None, names))) < len(list(filter(None, names))):
        names = _qualified(names, header, extra)
    for at, name in enumerate(names):
        others = (record.cell(at) for record in extra if not record.commented)
        names[at] = name or next(filter(None, others), ROW_NAMES if at == 0 and any(names) else "")
    return len(names), tuple(names), notes


def _has_row_names(body: Sequence[Record], width: int) -> bool:
    """R writes distinct row names with no name over them."""
    rows = [record for record in body if len(record.cells) == width]
    return len({record.cell(0) for record in rows}) == len(rows) and any(record.cell(width - 1) for record in rows)


def _qualified(names: list[str], header: Record, extra: Sequence[Record]) -> list[str]:
    """Names that repeat take the name of the merged cell above them, or of the row below."""
    for record in extra:
        group = ""
        for at, name in enumerate(names):
            group = record.cell(at) or group
            names[at] = (f"{group} {name}" if record.line < header.line else f"{name} {record.cell(at)}").strip()
    return names


def distinct(names: Sequence[str], places: Sequence[int]) -> tuple[list[str], list[str]]:
    """Names made non-empty and unique, and notes on those that changed."""
    taken, seen = set(names), Counter[str]()
    if len(taken) == len(names) and "" not in taken:
        return list(names), []
    final = []
    for name, place in zip(names, places, strict=True):
        base = new = name or f"column_{place + 1}"
        if seen[base] or (not name and base in taken):
            while new in taken:
                seen[base] += 1
                new = f"{base}_{seen[base]}"
        seen[base] = seen[base] or 1
        taken.add(new)
        final.append(new)
    changed = [new for name, new in zip(names, final, strict=True) if name != new]
    return final, [f"Empty or repeated column names became {listing(changed)}."] if changed and any(names) else []
