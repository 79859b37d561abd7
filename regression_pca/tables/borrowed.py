"""A DataFrame as a table that is typed no sooner than it must be. A model often names a few columns of many."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from types import MappingProxyType

import pandas as pd

from regression_pca.tables.identifiers import label_rows
from regression_pca.tables.options import ReadOptions
from regression_pca.tables.table import Column, Table
from regression_pca.tables.typed import FRAME, MANY_COLUMNS, frame_columns, from_frame


class Borrowed(Table):
    """The columns given to `only` are at hand. Asking for anything more types the whole frame."""

    lender: pd.DataFrame
    _at_hand: Mapping[str, Column] = MappingProxyType({})

    @classmethod
    def of(cls, frame: pd.DataFrame, at_hand: Sequence[Column] = ()) -> "Borrowed":
        table = object.__new__(cls)  # the constructor would need the fields that are put off
        vars(table).update(name=FRAME, lender=frame.copy(deep=False), _at_hand={c.name: c for c in at_hand})
        return table

    def only(self, names: Sequence[str]) -> Table:
        titles, wanted = self.lender.columns, list(dict.fromkeys(names))
        as_named = titles.is_unique and titles.inferred_type == "string" and all(name in titles for name in wanted)
        if "_whole" in vars(self) or not as_named or not 0 < len(wanted) <= MANY_COLUMNS:
            return self._whole
        return self.of(self.lender, frame_columns(self.lender, wanted))

    def __getitem__(self, name: str) -> Column:
        return self._at_hand[name] if name in self._at_hand else super().__getitem__(name)

    def __len__(self) -> int:
        return len(self.lender)

    @cached_property
    def _whole(self) -> Table:
        return label_rows(from_frame(self.lender, ReadOptions()), ReadOptions())

    @cached_property
    def columns(self) -> Sequence[Column]:
        return self._whole.columns

    @cached_property
    def notes(self) -> tuple[str, ...]:
        return self._whole.notes

    @cached_property
    def reading(self) -> ReadOptions:
        return self._whole.reading
