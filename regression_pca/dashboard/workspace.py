"""From a visitor's choices to a table, a fit or a PCA, computing nothing twice."""

from contextlib import AbstractContextManager
from dataclasses import replace
from math import prod
from typing import Any

from regression_pca import scratch
from regression_pca.dashboard.cache import Cache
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
RESULT_BYTES = 160 * MEGABYTE


class Workspace:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = Store(settings)
        self._tables = Cache(TABLE_BYTES)
        self._results = Cache(RESULT_BYTES)
        self.turns = Turns(settings.heavy_jobs)

    def choices(self, values: Any, narrow: Any = False) -> Choices:
        return Choices(values if isinstance(values, dict) else {}, self.file, narrow is True)

    def file(self, key: str, options: ReadOptions) -> Table:
        return self.shaped(Source(key, options))

    def table(self, choices: Choices) -> Table:
        return self.shaped(source_from(choices))

    def shaped(self, source: Source) -> Table:
        """Each step is kept, so that changing a filter does not transpose the table again."""
        owner = "" if source.key in self.store.shared and not source.sample_sheet else visitor()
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

        size = min(path.stat().st_size, scratch.LARGE)  # a larger table is on disk
        weight = size / 50 if source.filters else 20 * size if source.transpose else size
        return self._tables.get((owner, source), compute, MEGABYTE + min(weight, size + 50 * MEGABYTE))

    def fit(self, choices: Choices) -> Fit:
        table = self.table(choices)
        spec = regression_choices.spec_from(table, choices)
        columns = _most_columns(table, spec.formula)
        if len(table) * columns**2 > HEAVY_FIT:
            self.turns.take()
        weight = MEGABYTE + 56 * len(table) + 40 * min(columns, len(table)) ** 2
        return self._results.get((table, spec), lambda: Fit.of(table, spec), weight)

    def components(self, choices: Choices) -> Components:
        table = self.table(choices)
        steps = pca_choices.preparation_from(table, choices)
        square = 8 * len(table.columns) * min(len(table), len(table.columns))
        prepared = self._results.get((table, steps), lambda: prepare(table, steps), MEGABYTE + 2 * square)
        spec = pca_choices.spec_from(prepared, choices)
        return self._results.get((table, spec), lambda: Components.of_prepared(prepared, spec), MEGABYTE + square)

    def remove(self, key: str) -> None:
        self.store.remove(visitor(), key)
        self._tables.forget(lambda entry: key in (entry[1].key, entry[1].sample_sheet))
        self._results.forget(lambda entry: entry[0].origin is None or not entry[0].origin.path.exists())

    def reporting(self) -> AbstractContextManager[None]:
        return self.store.reporting(visitor())


def _most_columns(table: Table, formula: Formula) -> int:
    """A rough bound, known before any row is looked at."""

    def width(factor: Expression) -> int:
        column = table[names(factor)[0]]
        return len(column.words) if column.words is not None else 100 if is_call(factor, FACTOR) else 1

    return min(sum(prod(map(width, term)) for term in formula.terms), MOST_COLUMNS)
