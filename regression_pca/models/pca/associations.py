"""How the components go with things that PCA did not see."""

import numpy as np
import pandas as pd

from regression_pca.linalg import Floats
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
    # Scores have a mean near zero, so taking its share off their squares loses nothing, and saves a copy.
    squares, of_mean = np.einsum("ij,ij->i", scores, scores), scores.sum(axis=1) ** 2 / len(values)
    total = squares - of_mean
    if numeric:
        centred = (values - values.mean()) / np.ptp(values)
        explained = (scores @ centred) ** 2 / (centred @ centred)
    else:
        levels = values.astype(np.intp)
        sizes = np.maximum(np.bincount(levels), 1)
        explained = np.array([np.sum(np.bincount(levels, score) ** 2 / sizes) for score in scores]) - of_mean
    return np.clip(explained / np.where(total > 1e-12 * squares, total, np.nan), 0, 1)
