"""What stands below the data: footnotes and further tables. Totals are told later, by their arithmetic."""

import re
from collections.abc import Sequence
from itertools import takewhile

from regression_pca.tables.layout import Layout
from regression_pca.tables.records import Record

_MARKED = re.compile(
    r"(?i)[*†©(\[]|(sources?|notes?|quelle|(last )?updated|generated|exported|end of)\b|[^:]{3,}:(\s|$)"
)
_TOTAL = re.compile(r"(?i)(grand )?(total|sum|mean|average)\W*")


def find_end(records: Sequence[Record], layout: Layout) -> int:
    """How many of a file's last records are data."""

    def new_table(at: int) -> bool:
        apart = any(record.blank for record in records[max(at - 2, 0) : at])
        worded = apart and set(records[at].looks) <= {"word", "gap"} and len(records[at].filled) > 1
        return worded and layout.starts_table(records, at, len(records) - at)

    end = next(filter(new_table, range(1, len(records))), len(records))
    while end > 1 and (records[end - 1].blank or _is_footnote(records, end - 1, layout)):
        end -= 1
    return end


def _is_footnote(records: Sequence[Record], at: int, layout: Layout) -> bool:
    record, (values, words) = records[at], layout.tally(records[at])
    marked = record.commented or bool(_MARKED.match(record.filled[0]))
    if not layout.fits(record):  # otherwise it is a row that is cut short, and is refused
        prose = "number" not in record.looks and not any(
            '"' in cell or re.search(r"[,;]\d", cell) for cell in record.cells
        )
        return marked or prose or bool(_TOTAL.fullmatch(record.filled[0]))
    since_data = takewhile(lambda earlier: not layout.is_data(earlier), reversed(records[:at]))
    apart = any(earlier.blank for earlier in since_data) and sum(r.blank for r in records[:at]) < at / 2.2
    if values:
        numbered = len(record.filled) == 2 < layout.width and words == 1 and record.filled[1].count(" ") > 2
        return numbered or (marked and apart and len(record.filled) <= 2)
    sentence = any(cell.count(" ") > 2 or cell.endswith(".") for cell in record.filled)
    alone = len(record.filled) == 1 and (apart or (words == 1 and (sentence or layout.width > 1)))
    return bool(layout.valued) and (alone or (apart and sentence) or (marked and len(record.filled) <= 2))
