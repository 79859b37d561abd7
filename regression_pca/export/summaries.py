"""The few panels that stand for a result in a terminal or a notebook, and the same figures as JSON."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from regression_pca.models.pca.components import Components
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.terms import term_table
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Item, Text
from regression_pca.panels.data import columns, reading
from regression_pca.panels.panel import Panel
from regression_pca.panels.pca import headline as pca_headline
from regression_pca.panels.pca import variance, weights
from regression_pca.panels.regression import coefficients, headline, summary, term_tests
from regression_pca.tables.table import Column, Table


def items(result: Table | Fit | Components) -> list[Item]:
    panels: Sequence[Panel[Any]] = [reading.PANEL, columns.PANEL]
    opening: list[Item] = []
    if isinstance(result, Fit):
        several = len(result.design.columns) - 1 > len(result.formula.terms)
        panels = [headline.PANEL, coefficients.PANEL, *[term_tests.PANEL] * several, summary.PANEL]
        opening = [Text(str(result.formula), "equation")]
    elif isinstance(result, Components):
        panels = [pca_headline.PANEL, variance.PANEL, weights.PANEL]
    return opening + [item for panel in panels for item in panel.items(result, Choices())]


def as_json(result: Table | Fit | Components) -> dict[str, Any]:
    if isinstance(result, Table):
        described = [{"name": c.name, "kind": c.kind, "missing": c.missing, "mean": _mean(c)} for c in result.columns]
        return defined({"rows": len(result), "columns": described, "notes": result.all_notes})
    if isinstance(result, Fit):
        names = "n df_residual sigma rmse r_squared adj_r_squared f_statistic p_value aic bic coefficients notes"
        figures = {name: getattr(result, name) for name in names.split()}
        return defined({"formula": str(result.formula), **figures, "terms": term_table(result)})
    figures = {name: getattr(result, name) for name in ("n", "variables", "variance", "proportion", "notes")}
    return defined({**figures, "weights": result.kept.T})


def _mean(column: Column) -> float:
    return np.nan if column.kind == "date" else column.mean


def defined(value: Any) -> Any:
    """Plain lists and dictionaries, with None for each undefined number."""
    if isinstance(value, pd.DataFrame):
        return defined(value.to_dict("records"))
    if isinstance(value, np.ndarray | np.generic):
        return defined(value.tolist())
    if isinstance(value, dict):
        return {key: defined(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [defined(inner) for inner in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
