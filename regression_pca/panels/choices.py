"""The user's choices as the browser holds them: flat JSON, which is checked whenever it is read."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from regression_pca.errors import InputError
from regression_pca.panels.controls import Select, Switch
from regression_pca.tables.options import ReadOptions
from regression_pca.tables.table import Table
from regression_pca.wording import quote

Value = TypeVar("Value")

MOST_OPTIONS = 300
SELECTION = "selection"


def _no_files(key: str, options: ReadOptions) -> Table:
    raise InputError("The attached file is not available here.")


@dataclass(frozen=True)
class Choices:
    """A choice that is absent, or of the wrong type, reads as its default."""

    values: Mapping[str, Any] = field(default_factory=dict)
    open_file: Callable[[str, ReadOptions], Table] = _no_files  # for choices that hold a file's key
    narrow: bool = False  # whether the screen is a phone's

    def get(self, name: str, default: Value) -> Value:
        value = self.values.get(name)
        return value if type(value) is type(default) and value is not None else default

    def list_of(self, name: str, kind: type[Value]) -> list[Value]:
        return [item for item in self.get(name, list[Any]()) if type(item) is kind]

    def has(self, name: str) -> bool:
        return self.values.get(name) is not None

    def whole(self, name: str, what: str) -> int | None:
        """A whole number that was typed."""
        text = str(self.values.get(name) or "").strip()
        digits = text.replace(",", "")
        if text and not (digits.isascii() and digits.isdigit() and len(digits) < 13):
            raise InputError(f"{what} must be a whole number, not {quote(text)}.", "Correct it, or leave it empty.")
        return int(digits) if text else None

    def under(self, prefix: str) -> dict[str, Any]:
        return {name.removeprefix(prefix): v for name, v in self.values.items() if name.startswith(prefix)}

    def digest(self, prefixes: Iterable[str]) -> str:
        wanted = tuple(prefixes)
        return json.dumps({k: v for k, v in self.values.items() if k.startswith(wanted)}, sort_keys=True)

    @property
    def selection(self) -> list[int]:
        return [number for number in self.list_of(SELECTION, int) if 0 < number < 2**40]

    def switch(self, name: str, label: str, default: bool = False, **more: Any) -> Switch:
        return Switch(name, label, self.get(name, default), **more)

    def select(
        self, name: str, label: str, options: Mapping[Any, str] | Iterable[str], default: Any = None, **more: Any
    ) -> Select:
        """Set to the chosen option, or else to `default`, or to the first unless `empty` allows none."""
        offered = dict(options) if isinstance(options, Mapping) else {option: option for option in options}
        value = self.values.get(name)
        if value == "" and more.get("empty"):
            value = None
        elif type(value) not in (str, int) or value not in offered:
            value = default if default in offered or more.get("empty") else next(iter(offered), None)
        return trimmed(Select(name, label, value, offered, **more))


def trimmed(select: Select) -> Select:
    """With only the first of very many columns; the page fetches the others as the user types."""
    if not select.search or len(select.options) <= MOST_OPTIONS:
        return replace(select, search="")
    chosen = select.value if isinstance(select.value, list) else [select.value]
    first = [value for value, _ in zip(select.options, range(MOST_OPTIONS), strict=False)]
    options = {value: select.options[value] for value in [*chosen, *first] if value in select.options}
    return replace(select, options=options)
