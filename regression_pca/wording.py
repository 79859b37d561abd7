"""Numbers and lists as they are written for people."""

import math
import os
import re
from collections.abc import Iterable, Sequence

UNDEFINED = "—"


def number(value: float, digits: int = 4) -> str:
    """At least `digits` significant digits, with a true minus sign."""
    if math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    scientific = f"{value:.{digits - 1}e}"
    mantissa, _, power = scientific.partition("e")
    exponent = int(power)
    text = f"{value:.{max(digits - 1 - exponent, 0)}f}" if -5 < exponent < 12 else f"{mantissa}e{exponent}"
    return text.replace("-", "−")


def estimate(value: float) -> str:
    """Four significant digits or more: large estimates keep three decimals, as R prints them."""
    if not 1 <= abs(value) < 1e6:
        return number(value)
    return f"{value:.{4 if abs(value) < 100 else 3}f}".replace("-", "−")


def brief(value: float, digits: int = 3) -> str:
    """A number inside a sentence: no trailing zeros."""
    text = number(value, digits)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def percent(share: float, decimals: int = 1) -> str:
    return UNDEFINED if math.isnan(share) else f"{share:.{decimals}%}"


def p_value(p: float) -> str:
    return "< 1e−300" if p < 1e-300 else number(p)


def count(n: int, noun: str, plural: str = "") -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def listing(items: Iterable[str], most: int = 6, total: int = 0) -> str:
    """'a, b and c', or 'a, b and 7 more'. With a `total`, `items` need only be the first few."""
    names = list(items)
    if (total := total or len(names)) > most:
        names = [*names[: most - 1], f"{total - most + 1:,} more"]
    return " and ".join([", ".join(names[:-1]), names[-1]]) if len(names) > 1 else "".join(names)


def shorten(text: str, most: int = 40) -> str:
    """Cut the middle, because long names tend to differ at either end."""
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - most // 3 - 1]}…{text[-(most // 3) :]}"


def shorten_apart(texts: Sequence[str], most: int) -> list[str]:
    """Shortened so that they still differ: those that would coincide lose their common start instead."""
    short = [shorten(text, most) for text in texts]
    for clash in {text for text in short if short.count(text) > 1}:
        alike = [at for at, text in enumerate(short) if text == clash]
        common = os.path.commonprefix([texts[at] for at in alike])  # noqa: RUF071 (these are not paths)
        start = len(common) - len(re.split(r"[\W_]", common)[-1][-most // 3 :])
        for at in alike:
            rest = texts[at][start:]
            short[at] = "…" * (start > 0) + (rest if len(rest) < most else f"{rest[: most - 2]}…")
    return short


def quote(text: str) -> str:
    return f"“{shorten(text, 60)}”"
