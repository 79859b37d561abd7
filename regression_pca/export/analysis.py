"""A result together with the choices that say how it is shown: what every export starts from."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from regression_pca.export.usage import usage
from regression_pca.models.pca.components import Components
from regression_pca.models.regression.fit import Fit
from regression_pca.panels import pca, regression
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Action, Chart, Grid, Item, Text, flatten
from regression_pca.panels.controls import Control
from regression_pca.panels.panel import Panel, Section
from regression_pca.panels.regression import solvers
from regression_pca.tables.table import Table


@dataclass(frozen=True)
class Analysis:
    result: Fit | Components
    choices: Choices

    @property
    def kind(self) -> str:
        return "regression" if isinstance(self.result, Fit) else "pca"

    @property
    def table(self) -> Table:
        return usage(self.result).table

    @property
    def sections(self) -> Sequence[Section]:
        """Those that are always shown, and those that the user has opened."""
        every = regression.SECTIONS if isinstance(self.result, Fit) else pca.SECTIONS
        return [section for section in every if not section.title or self.choices.get(f"open.{section.id}", False)]

    def cards(self, section: Section) -> list[tuple[Panel[Any], Sequence[Item]]]:
        choices = replace(self.choices, values={**self.choices.values, solvers.BRIEF: True})
        built = ((panel, panel.items(self.result, choices)) for panel in section.panels)
        return [(panel, items) for panel, items in built if any(map(_stands_alone, items))]

    def _items(self) -> Iterator[Item]:
        return (item for section in self.sections for _, items in self.cards(section) for item in flatten(items))

    def grids(self) -> list[Grid]:
        return [item for item in self._items() if isinstance(item, Grid)]

    def charts(self) -> list[Chart]:
        return [item for item in self._items() if isinstance(item, Chart)]


def _stands_alone(item: Item) -> bool:
    """Whether it means anything away from the page."""
    return not isinstance(item, Control | Action) and not (isinstance(item, Text) and item.role == "tip")


def file_name(table: Table, what: str, ending: str) -> str:
    """Such as penguins-coefficients.csv."""
    stem = "data" if table.origin is None else PurePath(table.name).stem
    return re.sub(r"[\W_]+", "-", f"{stem[:60]}-{what}").strip("-") + ending
