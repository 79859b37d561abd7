"""Numbers as people write them: grouped, signed, priced, flagged or missing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_pca.errors import InputError
from regression_pca.tables.table import Floats, Mask, Positions
from regression_pca.wording import listing, quote

# These patterns are read by Python's re, for the layout, and by Arrow's RE2, for the rows.
ERRORS = r"#[A-ZÀ-Ü/0_]{2,12}[!?]|#N/?[AVDB]|#N/A N/A|#+|Err:\d+"
MISSING = (
    r"(?i:n[./ ]?[ad]\.?|[-+]?nan|nat|null|none|nil|missing|not available|<na>|\(na\)|\(blank\)|\\n|k\.a\.)"
    rf"|{ERRORS}|[-–—−.…?*_/:]*|: ?[a-z]{{1,3}}"
)
FLAG = r"[bcdefnprsuvz]{1,3}|[EPRF]"  # break, estimate, provisional and the like, as statistical offices mark values
CURRENCY = r"[A-Z]{0,2}\$|[€£¥₹₩₽₺₪฿₫₴₦¢]|USD|EUR|GBP|CHF|JPY|kr\.?|zł|Kč"
SPACE = "[ \u00a0\u202f\u2009]"
ACCOUNTING_ZERO = rf"^(?:\s*(?:{CURRENCY})\s*[-–]\s*|\s*[-–]\s*(?:{CURRENCY})\s*| ?- {{2,3}})$"
INVISIBLE = "\0\u200b\u200e\u200f\u202a\u202c\u202d\ufeff"
OTHER = {".": ",", ",": "."}


def _digits(mark: str, group: str) -> str:
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if mark == "." else ""
    return rf"(?:(?:[1-9]\d{{0,2}}(?:{group}\d{{3}})+{lakhs}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"


def _decorated(mark: str) -> str:
    digits = _digits(mark, f"(?:[{OTHER[mark]}'’]|{SPACE})")
    return (
        rf"^(?P<before>[-+−–(]?{SPACE}*(?:(?:{CURRENCY}){SPACE}*[-−(]?{SPACE}*)?)(?P<digits>{digits})"
        rf"(?P<after>[-)]?(?:{SPACE}*(?:[%‰]|{CURRENCY})\)?)?)"
        rf"(?P<tail>|{SPACE}[A-Za-zµ°/²³]{{1,6}}|°[CF]?|{SPACE}?(?:[*†‡]+|\[\w{{1,3}}\]|\([a-z]{{1,2}}\)))$"
    )


PLAIN = {mark: rf"^[-+]?{_digits(mark, f'[{OTHER[mark]}]')}$" for mark in OTHER}
NUMBER = {mark: _decorated(mark) for mark in OTHER}


@dataclass(frozen=True)
class Parsed:
    values: Floats
    strays: Positions = field(default_factory=lambda: np.empty(0, np.intp))  # cells neither numbers nor missing
    remarks: tuple[str, ...] = ()


def matches(cells: pa.Array, pattern: str) -> Mask:
    return np.asarray(pc.match_substring_regex(cells, pattern).fill_null(False))


def cast(cells: pa.Array, mark: str) -> Floats | None:
    """The values if every cell is a bare number or empty: the common case, at Arrow's speed."""
    try:
        if mark == ",":
            if pc.any(pc.match_substring(cells, ".")).as_py():
                return None
            cells = pc.replace_substring(cells, ",", ".")
        return np.asarray(cells.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None


def has_leading_zero(cells: pa.Array) -> bool:
    text = pc.ascii_ltrim_whitespace(cells)
    suspects = text.filter(pc.and_(pc.starts_with(text, "0"), pc.greater(pc.binary_length(text), 1)))
    return bool(matches(suspects, r"^0\d+\s*$").any())


def parse(cells: pa.Array, mark: str) -> Parsed:
    text = pc.utf8_trim_whitespace(cells)
    # Often the only words are a few codes that show in the first rows, and the slower pattern is not needed.
    codes = pc.unique(text[:2_000].filter(~matches(text[:2_000], PLAIN[mark])))
    plain = ~np.asarray(pc.is_in(text, codes)) & np.asarray(text.is_valid())
    found = cast(pc.if_else(plain, text, None), mark) if len(codes) < 10 else None
    if found is None:
        plain = matches(text, PLAIN[mark])
        found = cast(pc.replace_substring(pc.if_else(plain, text, None), OTHER[mark], ""), mark)
    values = np.array(found)
    rest = np.flatnonzero(~plain & np.asarray(cells.is_valid()))
    if not len(rest):
        return Parsed(values)
    distinct = pc.unique(cells.take(rest))
    places = np.asarray(pc.index_in(cells.take(rest), distinct))
    decorated = _parse_decorated(distinct, mark, bool(plain.any()))
    values[rest] = decorated.values[places]
    return Parsed(values, rest[np.isin(places, decorated.strays)], decorated.remarks)


def _parse_decorated(cells: pa.Array, mark: str, beside_plain: bool) -> Parsed:
    text = pc.utf8_trim(pc.utf8_trim_whitespace(cells), INVISIBLE)
    if (wide := matches(text, "[０-９]")).any():  # as East Asian keyboards type digits
        text = pc.if_else(wide, pc.utf8_normalize(text, "NFKC"), text)
    before, digits, after, tail = pc.extract_regex(text, NUMBER[mark]).flatten()
    digits = pc.replace_substring(pc.replace_substring_regex(digits, f"[^-+0-9eE{mark}]", ""), ",", ".")
    around = pc.binary_join_element_wise(before, after, "")
    values = np.asarray(digits.cast(pa.float64())) * np.where(matches(around, "[-−–(]"), -1, 1)
    values[matches(around, r"\(") != matches(around, r"\)")] = np.nan
    remarks = []

    signs = _distinct(pc.replace_substring_regex(around, f"[-+−–()]|{SPACE}", ""))
    if len(signs) > 1:  # dollars and euros do not belong on one scale
        values[np.asarray(digits.is_valid())] = np.nan
    elif signs:
        remarks.append(f"numbers read without their {signs[0]} sign")
    if matches(around, r"\(").any():
        remarks.append("numbers in brackets read as negative")

    tail = pc.utf8_trim_whitespace(tail)
    tails = _distinct(tail)
    unmarked = beside_plain or matches(tail, "^$").any()
    if len(tails) == 1 and not unmarked:
        remarks.append(f"numbers read without {quote(tails[0])} after them")
    elif tails:
        flagged = matches(tail, rf"^(?:{FLAG}|[*†‡(\[].*)$") & unmarked
        values[matches(tail, ".") & ~flagged] = np.nan  # 5 kg among 500 g is not 5
        if flagged.any():
            remarks.append(f"flags after a number ignored ({listing(_distinct(tail.filter(flagged)))})")

    zero = matches(cells, ACCOUNTING_ZERO)
    if zero.any():
        values[zero] = 0
        remarks.append("an accountant's dash read as zero")
    missing = matches(text, f"^(?:{MISSING})$") & ~zero
    if codes := _distinct(text.filter(missing)):
        remarks.append(f"{listing(map(quote, codes))} read as missing")
    return Parsed(values, np.flatnonzero(np.isnan(values) & ~missing), tuple(remarks))


def _distinct(cells: pa.Array) -> list[str]:
    return [text for text in pc.unique(cells).to_pylist() if text]


def decimal_mark(columns: Sequence[pa.Array], separator: str | None) -> tuple[str, str]:
    """The file's one decimal mark, decided by the cells that read only one way, and a note if it is a guess."""
    if not columns:
        return ".", ""
    head = pc.utf8_trim_whitespace(pa.chunked_array([chunk for cells in columns for chunk in cells[:200].chunks]))
    if mark := vote([head[:20_000]]):
        return mark, ""
    marked = [pc.utf8_trim_whitespace(cells) for cells in columns if matches(cells, r"\d[.,]\d").any()]
    if mark := vote(marked):
        return mark, ""
    # What is left looks like 1,234 or 1.234. Only the separator and the column's other cells can tell.
    doubtful: dict[str, tuple[str, bool]] = {}
    for cells in marked:
        numbers = cells.filter(matches(cells, NUMBER["."]))
        for mark in OTHER:
            if (has_mark := matches(numbers, rf"\d[{mark}]\d")).any():
                uniform = bool(has_mark.all()) and doubtful.get(mark, ("", True))[1]
                doubtful[mark] = (numbers[int(has_mark.argmax())].as_py(), uniform)
    if not doubtful:
        return ".", ""
    mark, (example, uniform) = max(doubtful.items())
    if separator == "," or (list(doubtful) == ["."] and separator != ";"):
        return ".", f"Commas in numbers such as {doubtful[','][0]} read as thousands." if "," in doubtful else ""
    if separator == ";" and uniform and len(doubtful) == 1:
        return mark, f"The mark in numbers such as {example} read as the decimal mark, not as thousands."
    raise InputError(
        f"In numbers such as {example}, “{mark}” could mark decimals or thousands, and no cell settles it.",
        "Choose the decimal mark.",
        "decimal",
    )


def vote(columns: Sequence[pa.Array]) -> str | None:
    """The mark under which more cells are numbers."""
    lead = sum(int(matches(cells, NUMBER["."]).sum()) - int(matches(cells, NUMBER[","]).sum()) for cells in columns)
    return None if lead == 0 else "." if lead > 0 else ","
