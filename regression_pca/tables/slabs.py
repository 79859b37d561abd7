"""A text table's bytes, divided into slabs of whole rows that can be read side by side."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise

import numpy as np

from regression_pca.parallel import spread
from regression_pca.tables.encoding import Bytes

SLAB_BYTES = 2 << 20
MOST_SLABS = 200
TRIED_LINES = 200  # for the end of a row, before a slab is left to grow

_LINE = re.compile(rb"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")


@dataclass(frozen=True)
class Slab:
    start: int
    stop: int
    lines: range  # their numbers in the file


def lines(data: Bytes, start: int, stop: int) -> Iterator[bytes]:
    return (line.group() for line in _LINE.finditer(data, start, stop))


def count_lines(data: Bytes, start: int, stop: int) -> int:
    """As many as `lines` gives."""
    codes, step, ends = np.frombuffer(data, np.uint8)[start:stop], 1 << 18, 0
    returns = data.find(b"\r", start, stop) >= 0
    for at in range(0, len(codes), step):
        ends += int(np.count_nonzero(codes[at : at + step] == 10))
        if returns:
            pairs = codes[at : at + step + 1]
            ends += int(np.count_nonzero((pairs[:-1] == 13) & (pairs[1:] != 10)))
    return ends + bool(len(codes) and codes[-1] != 10)


def divide(
    data: Bytes, start: int, stop: int, first_line: int, width: int, is_row: Callable[[bytes], bool] | None
) -> list[Slab]:
    """Where a quoted cell may hold a line break, `is_row` tells the lines that are a whole row by themselves."""
    size = max(SLAB_BYTES, 2_000 * width, (stop - start) // MOST_SLABS)
    edges = [start]
    for near in range(start + size, stop - size // 4, size):
        for at, line in enumerate(islice(_LINE.finditer(data, near, stop), TRIED_LINES)):
            if is_row is None or (at and is_row(line.group())):  # the first is only part of a line
                if edges[-1] < line.end() < stop:
                    edges.append(line.end())
                break
    spans = list(pairwise([*edges, stop]))
    firsts = accumulate(spread(lambda span: count_lines(data, *span), spans), initial=first_line)
    return [Slab(*span, range(*numbers)) for span, numbers in zip(spans, pairwise(firsts), strict=True)]
