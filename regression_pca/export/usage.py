"""Which of a table's rows a result of either kind uses."""

from dataclasses import dataclass

import numpy as np

from regression_pca.models.pca.components import Components
from regression_pca.models.regression.fit import Fit
from regression_pca.tables.rows import ALL, Rows
from regression_pca.tables.table import Column, Floats, Table

REASONS = ("used", "filtered out", "excluded", "missing values", "weight of zero")


@dataclass(frozen=True)
class Usage:
    table: Table
    rows: Rows
    excluded: tuple[int, ...]
    weights: Column | None = None

    def reasons(self) -> Floats:
        """Each of the table's rows' place in REASONS."""
        why = np.full(len(self.table), float(REASONS.index("missing values")))
        if self.weights:
            why[self.weights.values == 0] = REASONS.index("weight of zero")
        why[np.array(self.excluded, np.intp) - 1] = REASONS.index("excluded")
        if self.table.keep is not None:
            why[~self.table.keep] = REASONS.index("filtered out")
        why[ALL if self.rows.index is None else self.rows.index] = REASONS.index("used")
        return why


def usage(result: Fit | Components) -> Usage:
    if isinstance(result, Components):
        return Usage(result.table, result.rows, result.spec.preparation.excluded)
    table, weights = result.sample.table, result.spec.weights
    return Usage(table, result.sample.rows, result.spec.excluded, table[weights] if weights else None)
