"""Rows are worked on in blocks that fit the processor's cache, and are large enough for threads seldom to wait."""

from collections.abc import Callable
from typing import TypeVar

from regression_pca import scratch
from regression_pca.linalg import Floats
from regression_pca.parallel import spread

Result = TypeVar("Result")

CELLS = 1 << 19
MOST_ROWS = 1 << 16


def map_blocks(work: Callable[[slice], Result], n: int, width: int, groups: int = 1) -> list[Result]:
    """`work` on each block of `n` rows. A block is much taller than wide, or its factor would be no smaller.

    `groups` says into how many `work` will divide its block.
    """
    size = max(min(CELLS // max(width, 1), MOST_ROWS), 1)
    if width < n:
        size = max(size, (8 if groups == 1 else 2 * groups) * width)
    return spread(work, [slice(start, min(start + size, n)) for start in range(0, n, size)])


def map_rows(work: Callable[[slice], Floats], n: int, width: int = 1, results: tuple[int, ...] = ()) -> Floats:
    """A value for each row, or several if `results` gives their number, written in place block by block."""
    values = scratch.floats(*results, n, large=n > scratch.MANY_ROWS)

    def fill(part: slice) -> None:
        values[..., part] = work(part)

    map_blocks(fill, n, width)
    return values


def sorted_copy(values: Floats) -> Floats:
    ordered = map_rows(lambda part: values[part], len(values))
    ordered.sort()
    return ordered
