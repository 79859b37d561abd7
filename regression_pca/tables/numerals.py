"""Numbers as people write them: grouped, signed, priced, flagged or missing."""

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_pca.tables.table import Floats, Mask, Positions
from regression_pca.wording import listing, quote

# These patterns are read by Python's re, for the layout, and by Arrow's RE2, for the rows.
ERRORS = r"#[A-ZÀ-Ü/0_]{2,12}[!?]|#N/?[AVDB]|#N/A N/A|#{3,}|Err:\d+"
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
ANY_NUMBER = "|".join(re.sub(r"\?P<\w+>", "?:", pattern) for pattern in NUMBER.values())


@dataclass(frozen=True)
class Parsed:
    values: Floats
    strays: Positions = field(default_factory=lambda: np.empty(0, np.intp))  # cells neither numbers nor missing
    remarks: tuple[str, ...] = ()
    suspect: int | None = None  # a cell that seems to have the other decimal mark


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
    remarks, suspect = [], None
    if grouping := found is None:
        plain = matches(text, PLAIN[mark])
        found = cast(pc.replace_substring(pc.if_else(plain, text, None), OTHER[mark], ""), mark)
    values = np.array(found)
    if grouping and (grouped := plain & _has(text, OTHER[mark])).any():
        remarks.append(f"“{OTHER[mark]}” read as a thousands separator")
        # 2.125 among 1,5 and 3,25 is more likely a slip than two thousand.
        decimals, doubtful = plain & _has(text, mark), grouped & ~_has(text, mark)
        if doubtful.any() and decimals.any() and np.abs(values[grouped]).min() > 30 * np.abs(values[decimals]).max():
            suspect = int(doubtful.argmax())
    rest = np.flatnonzero(~plain & np.asarray(cells.is_valid()))
    if not len(rest):
        return Parsed(values, rest, tuple(remarks), suspect)
    distinct = pc.unique(cells.take(rest))
    places = np.asarray(pc.index_in(cells.take(rest), distinct))
    decorated = _parse_decorated(distinct, mark, values[plain])
    values[rest] = decorated.values[places]
    return Parsed(values, rest[np.isin(places, decorated.strays)], (*remarks, *decorated.remarks), suspect)


def _has(cells: pa.Array, text: str) -> Mask:
    return np.asarray(pc.match_substring(cells, text).fill_null(False))


def _parse_decorated(cells: pa.Array, mark: str, plain: Floats) -> Parsed:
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
    fractions = signs == ["%"] and plain.any() and np.abs(plain).max() <= 1
    if len(signs) > 1 or fractions:  # neither $5 and €5, nor 5% and 0.05, are on one scale
        values[np.asarray(digits.is_valid())] = np.nan
    elif signs:
        remarks.append(f"numbers read without their {signs[0]} sign")
    if matches(around, r"\(").any():
        remarks.append("numbers in brackets read as negative")

    tail = pc.utf8_trim_whitespace(tail)
    tails = _distinct(tail)
    unmarked = bool(len(plain)) or matches(tail, "^$").any()
    if len(tails) == 1 and not unmarked:
        remarks.append(f"numbers read without {quote(tails[0])} after them")
    elif tails:
        flagged = matches(tail, rf"^(?:{FLAG}|[*†‡(\[].*)$") & (unmarked or set(tails) <= set("bepr"))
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
