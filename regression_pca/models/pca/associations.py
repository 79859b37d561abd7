"""How the components go with things that PCA did not see."""

import numpy as np
import pandas as pd

from regression_pca.linalg import Floats
from regression_pca.linalg.blocks import map_rows
from regression_pca.models.pca.components import Components, component_name
from regression_pca.tables.table import Column

MOST_COLUMNS = 40
MOST_COMPONENTS = 10


def other_columns(result: Components) -> list[Column]:
    """Columns outside the PCA that vary, categories first."""
    chosen = set(result.prepared.chosen)
    others = (c for c in result.table.columns if c.name not in chosen and c.kind != "label" and c.varies)
    return sorted(others, key=lambda column: column.numeric)[:MOST_COLUMNS]


def associations(result: Components) -> pd.DataFrame:
    """R² of each kept component on each other column: a line for a number, a mean for each level of a category."""
    columns, kept = other_columns(result), min(result.components, MOST_COMPONENTS)
    scores = result.project(result.kept[:, :kept]) if columns else np.empty((kept, 0))
    rows = {column.name: r_squared(scores, result.rows.take(column.values), column.numeric) for column in columns}
    table = pd.DataFrame.from_dict(rows, orient="index", columns=[component_name(at) for at in range(kept)])
    return table.dropna(how="all")


def r_squared(scores: Floats, values: Floats, numeric: bool = True) -> Floats:
    known = ~np.isnan(values)
    if not known.all():
        scores, values = scores[:, known], values[known]
    if len(values) < 3 or values.min() == values.max():
        return np.full(len(scores), np.nan)
    means = scores.mean(axis=1, keepdims=True)
    deviations = map_rows(lambda part: scores[:, part] - means, len(values), len(scores), (len(scores),))
    total = np.einsum("ij,ij->i", deviations, deviations)
    if numeric:
        centred = (values - values.mean()) / np.ptp(values)
        explained = (deviations @ centred) ** 2 / (centred @ centred)
    else:
        levels = values.astype(np.intp)
        sizes = np.maximum(np.bincount(levels), 1)
        explained = np.array([np.sum(np.bincount(levels, score) ** 2 / sizes) for score in deviations])
    return np.minimum(explained / np.where(total > 0, total, np.nan), 1)
