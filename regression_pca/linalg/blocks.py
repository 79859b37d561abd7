"""Rows are worked on in blocks that fit the processor's cache."""

from collections.abc import Callable
from typing import TypeVar

from regression_pca.parallel import spread

Result = TypeVar("Result")

CELLS = 1 << 18
MOST_ROWS = 1 << 16


def map_blocks(work: Callable[[slice], Result], n: int, width: int) -> list[Result]:
    """`work` on each block of `n` rows. A block is much taller than wide, or its factor would be no smaller."""
    size = max(min(CELLS // max(width, 1), MOST_ROWS), 1)
    if width < n:
        size = max(size, 8 * width)
    return spread(work, [slice(start, min(start + size, n)) for start in range(0, n, size)])
