"""Dates in their usual spellings, as days since 1970."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_pca.tables.table import SECONDS_A_DAY, Floats, Mask
from regression_pca.wording import quote

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH = rf"(?P<month>{'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
YEAR = r"(?P<year>\d{4}|\d\d)"
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
TIME = (
    r"(?:(?:,? +|T|:)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:Z|UTC|GMT|(?P<zone_hour>[-+]\d\d):?(?P<zone_minute>\d\d)?)?)?"
)
SPELLINGS = [
    f"(?i)^{spelling}$"
    for spelling in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)" + TIME,
        r"(?P<one>\d\d?)(?:(?P<dash>-)|/)(?P<two>\d\d?)[-/]" + YEAR + TIME,
        r"(?P<one>\d\d?)(?P<dot>\.) ?(?P<two>\d\d?)\. ?" + YEAR + TIME,
        f"{WEEKDAY}{DAY}[-/ ]?{MONTH}(?:[-/]|,? )?{YEAR}{TIME}",
        f"{WEEKDAY}{MONTH}[-/ ]{DAY}(?:[-/]|, ?| ){YEAR}{TIME}",
        rf"{WEEKDAY}{MONTH} +{DAY}{TIME} ?(?P<year>\d{{4}})",
        rf"(?P<year>\d{{4}})[- ]{MONTH}(?:[- ](?P<day>\d\d?))?",
        rf"{MONTH}[- ](?P<year>\d{{4}})",
        r"(?P<year>[12]\d{3})[-/M](?P<month>\d\d)",
        r"(?P<month>\d\d?)/(?P<year>[12]\d{3})",
        r"(?P<year>\d{4})[- ]?Q(?P<quarter>[1-4])",
        r"Q(?P<quarter>[1-4])[- ](?P<year>\d{4})",
    )
]
DEFAULTS = {"day": 1, "hour": 0, "minute": 0, "second": 0, "zone_hour": 0, "zone_minute": 0}
FIELDS = ["year", "month", "quarter", "one", "two", "dot", "dash", "half", *DEFAULTS]


@dataclass(frozen=True)
class Dates:
    values: Floats  # NaN where the cell is no date
    remark: str = ""
    doubt: str = ""


def parse(cells: pa.Array, order: str | None) -> Dates:
    """`cells` are trimmed. Day and month are told apart by `order`, or else by a value above 12."""
    parts = _split(cells)
    numeric = ~np.isnan(parts["one"])
    remark = doubt = ""
    if np.all((parts["month"] == (parts["year"] + 1) % 100) | np.isnan(parts["year"])) and np.isnan(parts["day"]).all():
        parts["month"][:] = np.nan  # 2009-10 and 2012-13 are seasons
    short = numeric & np.asarray(pc.match_substring_regex(cells, r"^\d\d\D\d\d?\D\d\d(\D|$)"))
    if order == "year-first" or (order is None and np.any(short & (parts["one"] > 31))):
        parts["day"][short], parts["month"][short] = parts["year"][short] % 100, parts["two"][short]
        parts["year"][short] = _century(parts["one"][short])
        remark = f"dates such as {_first(cells, short)} read year first" if short.any() else ""
    elif numeric.any():
        day_first, month_first = parts["one"] > 12, parts["two"] > 12
        swappable = numeric & (parts["one"] != parts["two"])
        if order is None and day_first.any() and month_first.any():
            doubt = f"{_first(cells, day_first)} has the day first, but {_first(cells, month_first)} the month"
        elif order is None and not (day_first | month_first | (parts["dot"] == 1)).any() and swappable.any():
            doubt = f"{_first(cells, swappable)} could have the day or the month first, and no date settles it"
        elif order is None and np.all((short & (parts["dash"] == 1) & (parts["year"] % 100 <= 31))[numeric]):
            doubt = f"{_first(cells, numeric)} could have the year first or last"
        order = order or ("month-first" if month_first.any() else "day-first")
        day, month = ("one", "two") if order == "day-first" else ("two", "one")
        parts["day"][numeric], parts["month"][numeric] = parts[day][numeric], parts[month][numeric]
        remark = f"dates such as {_first(cells, numeric)} read {order.replace('-', ' ')}"
    return Dates(_days(parts), remark, doubt)


def _first(cells: pa.Array, among: Mask) -> str:
    return quote(cells[int(among.argmax())].as_py())


def _split(cells: pa.Array) -> dict[str, Floats]:
    parts = {name: np.full(len(cells), np.nan) for name in FIELDS}
    left = np.arange(len(cells))
    for spelling in SPELLINGS:
        found = pc.extract_regex(cells.take(left), spelling)
        hit = np.asarray(found.is_valid())
        for field, text in zip(found.type, found.filter(hit).flatten(), strict=True):
            distinct = pc.unique(text)
            numbers = np.array([_value(field.name, word) for word in distinct.to_pylist()], float)
            parts[field.name][left[hit]] = numbers[np.asarray(pc.index_in(text, distinct))]
        if not len(left := left[~hit]):
            break
    return parts


def _value(field: str, text: str) -> float:
    text = text.lower()
    if text in MONTHS:
        return MONTHS.index(text) + 1
    if field == "year" and len(text) == 2:
        return float(_century(np.array(float(text))))
    named = {"": np.nan, "am": 0, "pm": 12, ".": 1, "-": 1}
    return named[text] if text in named else float(text)


def _century(years: Floats) -> Floats:
    return years + np.where(years < 69, 2000, 1900)  # the POSIX rule


def _days(parts: dict[str, Floats]) -> Floats:
    day, hour, minute, second, zone_hour, zone_minute = (np.nan_to_num(parts[k], nan=v) for k, v in DEFAULTS.items())
    month = np.where(np.isnan(parts["quarter"]), parts["month"], 3 * parts["quarter"] - 2)
    hour = np.where(np.isnan(parts["half"]), hour, hour % 12 + parts["half"])
    months = np.nan_to_num((parts["year"] - 1970) * 12 + month - 1).astype(np.int64)
    first, following = (m.astype("datetime64[M]").astype("datetime64[D]").astype(float) for m in (months, months + 1))
    real = (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first) & (hour <= 24) & (minute < 60)
    seconds = (hour - zone_hour) * 3600 + (minute - np.copysign(zone_minute, zone_hour)) * 60 + second
    return np.where(real, first + day - 1 + seconds / SECONDS_A_DAY, np.nan)
