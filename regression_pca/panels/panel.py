"""A panel is one card; a section is a group of them that is computed together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from regression_pca.errors import InputError
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Item, Text

Result = TypeVar("Result")


@dataclass(frozen=True)
class Panel(Generic[Result]):
    id: str  # its own choices are named "id.something"
    title: str  # empty for a panel that is not framed as a card
    build: Callable[[Result, Choices], Sequence[Item]]  # nothing, if it does not apply; first a line on this data
    how: str = ""  # the mathematics, in Markdown with TeX; never users' text
    wide: bool = False
    uses: tuple[str, ...] = ()  # other choices that it reads

    def items(self, result: Result, choices: Choices) -> Sequence[Item]:
        try:
            return self.build(result, choices)
        except InputError as error:
            return [Text(str(error), "warning")]


@dataclass(frozen=True)
class Section:
    id: str
    panels: Sequence[Panel[Any]]
    title: str = ""  # a section with a title is folded away, and computed only when opened
    about: str = ""
    slow: bool = False  # computed last, and holding nothing else up
