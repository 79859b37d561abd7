"""The inputs that a panel or a sidebar offers. Each sets one of the user's choices, by name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Control:
    name: str
    label: str
    value: Any
    anchor: str = field(default="", kw_only=True)  # an id for its element on the page
    resets: tuple[str, ...] = field(default=(), kw_only=True)  # choices that a change to this one makes stale


@dataclass(frozen=True)
class Switch(Control):
    value: bool


@dataclass(frozen=True)
class Select(Control):
    """One of `options`, which map values to labels, or several if `value` is a list."""

    options: Mapping[Any, str]
    empty: str = ""  # what no choice means, if it is allowed
    search: str = ""  # where `options` are columns, which of them: numbers, terms or all


@dataclass(frozen=True)
class Entry(Control):
    value: str
    placeholder: str = ""
    long: bool = False  # wraps over several lines


@dataclass(frozen=True)
class Count(Control):
    value: int
    low: int
    high: int


@dataclass(frozen=True)
class Attach(Control):
    """A further file. `value` is its name, if one is attached."""
