"""Which mark stands between a text table's cells."""

import re
from collections import Counter
from collections.abc import Sequence

from regression_pca.tables.options import SEPARATORS
from regression_pca.tables.splitting import SPACED, split

_VALUES = {"number", "date"}


def guess_separator(head: Sequence[bytes]) -> str:
    """The separator under which most of the text is numbers, in rows of one width under a header of that width."""
    text = b"".join(head)
    sample = [*head[:40], *head[40:][-40:]]

    def score(separator: str) -> tuple[float, bool, bool]:
        records = [record for record in split(sample, separator, 1) if not record.blank and not record.commented]
        covered: Counter[int] = Counter()
        for record in records:
            values = [len(c.strip()) for c, look in zip(record.cells, record.looks, strict=False) if look in _VALUES]
            covered[len(record.cells)] += sum(values) * len(record.cells) // len(record.looks)
        widths = Counter(len(record.cells) for record in records)
        width = max(widths, key=lambda width: (covered[width], widths[width]), default=1)
        first = next((at for at, r in enumerate(records) if len(r.cells) == width and _VALUES & {*r.looks}), 0)
        above = [len(record.cells) for record in records[max(first - 3, 0) : first]]
        headed = not above or any(abs(cells - width) <= 1 and (cells > 1 or width == 1) for cells in above)
        spaced = separator in SPACED
        weight = (1 if headed else 0.05) * (0.5 if width == 1 else 0.45 if spaced else 1) * (width > 1 or not spaced)
        rows = widths[width] * (width > 1 and not spaced)  # counts even where no cell is a number
        return (
            (covered[width] + rows / 2) * weight * widths[width] / max(len(records), 1),
            separator not in SPACED,
            separator != " ",
        )

    bare = re.sub(rb'"[^"\r\n]*"', b"q", text)
    present = [mark for mark in SEPARATORS.values() if mark.encode() in bare]
    absent = [mark for mark in ",;\t" if mark not in present]  # stands for a file of one column
    return max([*absent[:1], *present], key=score)
