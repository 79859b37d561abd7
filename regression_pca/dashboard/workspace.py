"""From a visitor's choices to a table, a fit or a PCA, computing nothing twice."""

from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from dataclasses import replace
from math import prod
from typing import Any

from regression_pca import scratch
from regression_pca.dashboard.cache import Cache, Value
from regression_pca.dashboard.guard import visitor
from regression_pca.dashboard.settings import MEGABYTE, Settings
from regression_pca.dashboard.store import Store
from regression_pca.dashboard.turns import HEAVY_FIT, Turns, is_heavy
from regression_pca.errors import InputError
from regression_pca.models.pca.components import Components
from regression_pca.models.pca.prepared import prepare
from regression_pca.models.regression.expressions import FACTOR, Expression, is_call, names
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.formula import MOST_COLUMNS, Formula
from regression_pca.panels.choices import Choices
from regression_pca.panels.data.source import Source, source_from
from regression_pca.panels.pca import spec as pca_choices
from regression_pca.panels.regression import spec as regression_choices
from regression_pca.tables.filters import filtered
from regression_pca.tables.options import ReadOptions
from regression_pca.tables.reshaping import joined, transposed
from regression_pca.tables.table import Table

TABLE_BYTES = 400 * MEGABYTE
RESULT_BYTES = 120 * MEGABYTE


class Workspace:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = Store(settings)
        self._tables = Cache(TABLE_BYTES, self._drop_results)
        self._small, self._large = Cache(RESULT_BYTES), Cache(RESULT_BYTES)
        self.turns = Turns(settings.heavy_jobs)

    def choices(self, values: Any, narrow: Any = False) -> Choices:
        return Choices(values if isinstance(values, dict) else {}, self.file, narrow is True)

    def file(self, key: str, options: ReadOptions) -> Table:
        return self.shaped(Source(key, options))

    def table(self, choices: Choices) -> Table:
        return self.shaped(source_from(choices))

    def shaped(self, source: Source) -> Table:
        """Each step is kept, so that changing a filter does not transpose the table again."""
        owner = "" if source.key in self.store.shared and source.sample_sheet in ("", *self.store.shared) else visitor()
        path, _ = self.store.locate(owner, source.key)  # it may have expired, or been removed through another worker
        if is_heavy(path):
            self.turns.take()
        if source.sample_sheet and not self.store.has(owner, source.sample_sheet):
            raise InputError("The sample sheet is no longer on the server.", "Remove it here, and join it again.")

        def compute() -> Table:
            if source.filters:
                return filtered(self.shaped(replace(source, filters=())), source.filters)
            if source.sample_sheet:
                return joined(
                    self.shaped(replace(source, sample_sheet="")), self.file(source.sample_sheet, ReadOptions())
                )
            if source.transpose:
                return transposed(self.shaped(replace(source, transpose=False)))
            return self.store.table(owner, source.key, source.options)

        return self._tables.get((owner, source), compute, _weigh)

    def remember(self, table: Table, key: Hashable, compute: Callable[[], Value], size: float) -> Value:
        """Something of about `size` bytes that follows from a table, and is kept no longer than the table."""
        cache = self._large if size > RESULT_BYTES / 10 else self._small  # so that one large user evicts no class
        return cache.get((table, key), compute, lambda _: MEGABYTE + size)

    def fit(self, choices: Choices) -> Fit:
        table = self.table(choices)
        spec = regression_choices.spec_from(table, choices)
        columns = _most_columns(table, spec.formula)
        if len(table) * columns**2 > HEAVY_FIT:
            self.turns.take()
        size = 56 * len(table) + 40 * min(columns, len(table)) ** 2
        return self.remember(table, spec, lambda: Fit.of(table, spec), size)

    def components(self, choices: Choices) -> Components:
        table = self.table(choices)
        steps = pca_choices.preparation_from(table, choices)
        square = 8 * len(table.columns) * min(len(table), len(table.columns))
        prepared = self.remember(table, steps, lambda: prepare(table, steps), 2 * square + 8 * len(table))
        spec = pca_choices.spec_from(prepared, choices)
        return self.remember(table, spec, lambda: Components.of_prepared(prepared, spec), square)

    def remove_uploads(self) -> None:
        owner = visitor()
        self._tables.forget(lambda key, _: key[0] == owner)  # first, as Windows cannot delete a file that is mapped
        self.store.remove_all(owner)

    def sweep(self) -> None:
        """Expire old uploads, and forget those that have expired or were removed through another worker."""
        self.store.expire()
        self._tables.forget(lambda key, _: not self.store.has(key[0], key[1].key))

    def _drop_results(self, table: Table) -> None:
        for cache in (self._small, self._large):
            cache.forget(lambda key, _: key[0] is table)

    def reporting(self) -> AbstractContextManager[None]:
        return self.store.reporting(visitor())


def _weigh(table: Table) -> float:
    if table.filters:  # it shares its columns with the whole table
        return MEGABYTE + len(table)
    text = sum(column.words.nbytes for column in table.columns if column.words is not None)
    return MEGABYTE + min((8 * len(table) + 600) * len(table.columns), scratch.LARGE) + text


def _most_columns(table: Table, formula: Formula) -> int:
    """A rough bound, known before any row is looked at."""

    def width(factor: Expression) -> int:
        column = table[names(factor)[0]]
        return len(column.words) if column.words is not None else 100 if is_call(factor, FACTOR) else 1

    return min(sum(prod(map(width, term)) for term in formula.terms), MOST_COLUMNS)
