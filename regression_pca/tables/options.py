"""How to read a file. Whatever is left as None is worked out from the file."""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

from regression_pca.errors import InputError
from regression_pca.wording import listing, quote

Kind = Literal["number", "category", "date", "label"]
KINDS: tuple[Kind, ...] = get_args(Kind)

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "spaces": " ", "wide-spaces": "  "}
DECIMALS = {"point": ".", "comma": ","}
DATE_ORDERS = ("day-first", "month-first", "year-first")


@dataclass(frozen=True)
class ReadOptions:
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header: int | None = None  # the line that names the columns, or 0 for none
    last_line: int | None = None
    sheet: str | None = None
    missing: tuple[str, ...] = ()
    dates: str | None = None
    skip_ragged: bool = False
    kinds: tuple[tuple[str, Kind], ...] = ()
    label: str | None = None  # the column that names the rows, or "" for row numbers

    @classmethod
    def of(cls, **given: Any) -> "ReadOptions":
        """Options as people give them: separators and marks by name, one code or several, kinds as a mapping."""
        missing, kinds = given.get("missing"), given.get("kinds") or {}
        codes = [] if missing is None else [missing] if isinstance(missing, str | int | float) else missing
        separator = given.get("separator")
        given |= {
            "separator": {**SEPARATORS, "\\t": "\t", "space": " "}.get(separator or "", separator),
            "decimal": DECIMALS.get(given.get("decimal") or "", given.get("decimal")),
            "missing": tuple(str(code).strip().replace("−", "-") for code in codes),
            "kinds": tuple(kinds.items() if isinstance(kinds, Mapping) else kinds),
            "skip_ragged": bool(given.get("skip_ragged")),
        }
        return cls(**given)

    def __post_init__(self) -> None:
        mark = self.separator
        if mark not in (None, "  ") and not (mark and len(mark) == 1 and mark.isascii() and mark not in '"\r\n\0'):
            raise InputError(
                f"{quote(str(mark))} cannot be a separator.", f"Give one character, or {', '.join(SEPARATORS)}."
            )
        _one_of(self.decimal, tuple(DECIMALS.values()), "The decimal mark")
        _one_of(self.dates, DATE_ORDERS, "The date order")
        for name, kind in self.kinds:
            _one_of(kind, KINDS, f"The kind of {name}")
        for line in (self.header, self.last_line):
            if line is not None and not (isinstance(line, int) and line >= 0):
                raise InputError(f"{line} is not a line number.", "Lines count from 1; header 0 means no header.")
        try:
            "".encode(codecs.lookup(self.encoding or "utf-8").name)
        except (LookupError, ValueError):
            raise InputError(
                f"{quote(str(self.encoding))} is not a known encoding.", "Try utf-8, utf-16 or cp1252."
            ) from None


def _one_of(value: str | None, allowed: tuple[str, ...], what: str) -> None:
    if value is not None and value not in allowed:
        raise InputError(f"{what} cannot be {quote(str(value))}.", f"The choices are {listing(map(quote, allowed))}.")
