"""Arithmetic on columns, from a closed list of functions. Nothing here hands text to an interpreter."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from regression_pca.linalg import Floats


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple["Expression", ...]


Expression = str | float | Call  # a column's name, a number, or a function or operator applied to expressions

BARE_NAME = r"(?:[^\W\d]|\.(?=[^\W\d]))[\w.]*"
PRECEDENCE = {"+": 1, "-": 1, "*": 2, "/": 2, "negate": 3, "^": 4}
OPERATORS: dict[str, Callable[..., Floats]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "negate": np.negative,
}
FUNCTIONS: dict[str, Callable[..., Floats]] = {
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "abs": np.abs,
    "I": np.positive,
}
FACTOR = "factor"  # factor(x): each value of x is a level
ADJUST = "adjust"  # adjust(x, a, b): what is left of x after regressing it on a and b

# What each adjust() has learnt: an intercept, and then for each other argument its slope or its levels' effects.
Adjustments = Mapping[Call, Sequence[float | Floats]]


def is_call(expression: Expression, *functions: str) -> bool:
    return isinstance(expression, Call) and expression.function in functions


def walk(expression: Expression) -> Iterator[Expression]:
    """Every part, the innermost first."""
    if isinstance(expression, Call):
        for argument in expression.arguments:
            yield from walk(argument)
    yield expression


def names(*expressions: Expression) -> list[str]:
    parts = (part for expression in expressions for part in walk(expression))
    return list(dict.fromkeys(part for part in parts if isinstance(part, str)))


def evaluate(expression: Expression, frame: Mapping[str, Floats], adjustments: Adjustments) -> Floats:
    """Values outside a function's domain come back as NaN or infinite, for the caller to name."""
    if isinstance(expression, str):
        return frame[expression]
    if not isinstance(expression, Call):
        return np.asarray(expression, float)
    first, *others = (evaluate(argument, frame, adjustments) for argument in expression.arguments)
    if expression.function == FACTOR:
        return first
    with np.errstate(all="ignore"):
        if expression.function == ADJUST:
            intercept, *slopes = adjustments[expression]
            return first - intercept - sum(map(_effect, slopes, others))
        return (OPERATORS.get(expression.function) or FUNCTIONS[expression.function])(first, *others)


def _effect(learnt: float | Floats, values: Floats) -> Floats:
    if isinstance(learnt, float):
        return learnt * values
    return np.append(learnt, np.nan)[np.nan_to_num(values, nan=-1).astype(np.intp)]


def quoted(name: str) -> str:
    """A column's name as a formula needs it."""
    return name if re.fullmatch(BARE_NAME, name) else "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def write(expression: Expression, name: Callable[[str], str] = quoted, words: Mapping[str, str] | None = None) -> str:
    """As text, with brackets only where they are needed. `words` respells functions for another language."""
    if isinstance(expression, str):
        return name(expression)
    if not isinstance(expression, Call):
        return repr(float(expression)).removesuffix(".0")
    function, parts = expression.function, [write(argument, name, words) for argument in expression.arguments]
    spelt = (words or {}).get(function, function)
    if function not in PRECEDENCE:
        return f"{spelt}({', '.join(parts)})"
    for at, argument in enumerate(expression.arguments):
        inner = PRECEDENCE.get(argument.function, 9) if isinstance(argument, Call) else 9
        if inner < PRECEDENCE[function] + (at == 1 or function in ("^", "negate")):
            parts[at] = f"({parts[at]})"
    return f"-{parts[0]}" if function == "negate" else (spelt if function == "^" else f" {spelt} ").join(parts)


def standalone(expression: Expression) -> list[Expression]:
    """The parts that may be categories: the whole, and whatever it is adjusted for."""
    calls = (part for part in walk(expression) if isinstance(part, Call) and part.function == ADJUST)
    return [expression, *(other for call in calls for other in call.arguments[1:])]


def label(expression: Expression) -> str:
    """For reading: no backticks."""
    return write(expression, str)


def invert(expression: Expression, values: Floats) -> Floats | None:
    """The column's own values that give `values`, or None if the expression cannot be undone."""
    if not isinstance(expression, Call):
        return values
    function, inner = expression.function, [a for a in expression.arguments if names(a)]
    if len(inner) != 1:
        return None
    left = inner[0] is expression.arguments[0]
    constants = [evaluate(argument, {}, {}) for argument in expression.arguments if not names(argument)]
    c = constants[0] if constants else np.nan
    undo: dict[str, Callable[[Floats], Floats]] = {
        "log": np.exp,
        "log2": np.exp2,
        "log10": lambda v: 10**v,
        "log1p": np.expm1,
        "exp": lambda v: np.log(np.maximum(v, 0)),
        "sqrt": lambda v: np.maximum(v, 0) ** 2,
        "I": np.positive,
        "negate": np.negative,
        "+": lambda v: v - c,
        "-": lambda v: v + c if left else c - v,
        "*": lambda v: v / c,
        "/": lambda v: v * c if left else c / v,
        "^": lambda v: np.maximum(v, 0) ** (1 / c) if left else np.log(v) / np.log(c),
    }
    with np.errstate(all="ignore"):
        return invert(inner[0], undo[function](values)) if function in undo else None
