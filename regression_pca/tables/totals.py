"""Rows that sum up other rows. A word such as Total only raises the question; the arithmetic answers it."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from regression_pca.tables import numerals
from regression_pca.tables.cells import Cells
from regression_pca.tables.table import Column, Floats, Mask, Positions

TOTAL = r"(?:grand |sub-?)?(?:total[es]?|sum|summe|gesamt|insgesamt|totaal)"
STATISTICS: dict[str, Callable[[Floats], float]] = {
    TOTAL: np.sum,
    r"mean|average|avg|mittelwert|moyenne": np.mean,
    r"median": np.median,
    r"min(imum)?": np.min,
    r"max(imum)?": np.max,
    r"count|n": len,
    r"sd|std|st\w*\.? ?dev\w*": lambda values: values.std(ddof=1),
    r"se|sem": lambda values: values.std(ddof=1) / len(values) ** 0.5,
    r"variance": lambda values: values.var(ddof=1),
}
MOST_AT_END = 12


@np.errstate(all="ignore")
def summary_rows(cells: Cells, columns: Sequence[Column]) -> Positions:
    numbers = [column.values for column in columns if column.kind == "number"][:20]
    data = np.ones(len(cells.lines), bool)
    if numbers and len(data) > 2:
        data[_subtotals(numbers, [column for column in columns if not column.numeric][:3])] = False
        data[_closing_statistics(cells, numbers, data) or _unnamed_total(columns, numbers, data)] = False
    return np.flatnonzero(~data)


def _agreement(
    numbers: Sequence[Floats], row: int, among: Mask | slice, statistic: Callable[[Floats], float]
) -> list[bool]:
    """For each column with a value in `row`, whether it is the statistic of the rows `among`, but for rounding."""
    verdicts = []
    for values in numbers:
        others = values[among]
        others = others[~np.isnan(others)]
        if not np.isnan(values[row]) and len(others) > 1 and others.any():
            rounding = min(0.5 * 10.0 ** -len(f"{values[row]:.12g}".partition(".")[2]), 0.02 * abs(values[row]))
            verdicts.append(bool(np.isclose(statistic(others), values[row], 2e-3, rounding)))
    return verdicts


def _mostly(verdicts: Sequence[bool]) -> bool:
    return sum(verdicts) >= len(verdicts) / 2 > 0


def _subtotals(numbers: Sequence[Floats], texts: Sequence[Column]) -> list[int]:
    """Worded rows that sum the rows since the last such, or all the rest. One that does so alone may be chance."""
    worded = np.zeros(len(numbers[0]), bool)
    for column in texts:
        hits = np.flatnonzero(numerals.matches(column.words, rf"(?i)^{TOTAL}\b|\b{TOTAL}\W*$"))
        worded |= np.isin(column.values, hits) if len(hits) else False
    marks = np.flatnonzero(worded).tolist()
    if len(marks) > min(len(worded) / 3, 1_000):
        return []

    def agrees(verdicts: list[bool]) -> bool:
        return _mostly(verdicts) and (len(marks) > 1 or all(verdicts))

    found = [
        row
        for previous, row in zip([-1, *marks], marks, strict=False)
        if agrees(_agreement(numbers, row, slice(previous + 1, row) if row - previous > 2 else ~worded, np.sum))
    ]
    return found if len(found) >= 0.6 * len(marks) else []


def _closing_statistics(cells: Cells, numbers: Sequence[Floats], data: Mask) -> list[int]:
    last = np.arange(max(len(data) - MOST_AT_END, 2), len(data))
    texts = list(zip(*(column.to_pylist() for column in cells.text(last, 8)), strict=True))
    firsts = [next(filter(None, row), "") for row in texts]
    named = []
    for row, first in zip(last.tolist()[::-1], firsts[::-1], strict=True):
        statistic = next((f for words, f in STATISTICS.items() if re.fullmatch(rf"(?i)({words})\W*", first)), None)
        if statistic is None or firsts.count(first) > 1:
            break
        named.append((row, statistic))

    # The closing rows start at the first that agrees with all the rows above it.
    for at in reversed(range(len(named))):
        row, statistic = named[at]
        above = data & (np.arange(len(data)) < row)
        verdicts = _agreement(numbers, row, above, statistic)
        if statistic is np.sum:  # a Total may hold means, or cover rows that are not listed
            if _beyond(numbers, row, above):
                verdicts += [True] * len(numbers)
            verdicts = verdicts if _mostly(verdicts) else _agreement(numbers, row, above, np.mean)
        if _mostly(verdicts) or all(np.isnan(values[row]) for values in numbers):
            return [row for row, _ in named[: at + 1]]
    return []


def _beyond(numbers: Sequence[Floats], row: int, among: Mask) -> bool:
    """Whether some value is twice as far from zero as any above it."""
    return any(abs(values[row]) > 2 * np.fmax.reduce(np.abs(values[among])) for values in numbers)


def _unnamed_total(columns: Sequence[Column], numbers: Sequence[Floats], data: Mask) -> list[int]:
    """A last row that is the sum of every column, and that either has no label or dwarfs the others."""
    row, others, values = len(data) - 1, data.copy(), numbers[-1]
    others[row] = False
    if not np.isclose(values.sum(where=others & ~np.isnan(values)), values[row], 2e-3, 0):
        return []
    verdicts = _agreement(numbers, row, others, np.sum)
    unlabelled = columns[0].missing == 1 and np.isnan(columns[0].values[row])
    dwarfs = len(verdicts) > 1 and row > 4 and _beyond(numbers, row, others)
    return [row] if verdicts and all(verdicts) and (unlabelled or dwarfs) else []
