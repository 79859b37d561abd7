"""What both languages' scripts need to know about a result."""

from dataclasses import replace

import numpy as np

from regression_pca.export.scripts.source import Source
from regression_pca.linalg.factor import norms
from regression_pca.models.pca.components import Components
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.formula import Formula


def usable_formula(fit: Fit) -> Formula:
    """Without the terms of a category that has one level, which both languages refuse."""
    present = {column.term for column in fit.design.columns}
    return replace(fit.formula, terms=tuple(term for term in fit.formula.terms if term in present))


def ill_conditioned(fit: Fit) -> bool:
    """Whether the other tools' default settings could take a real column for a dependent one."""
    raw = fit.factor.raw[:, fit.solution.kept]
    return bool(np.linalg.cond(raw / norms(raw)) > 1e6)


def badly_scaled(fit: Fit) -> bool:
    return bool(np.linalg.cond(fit.factor.raw[:, fit.solution.kept]) > 1e8)


def variable_list(result: Components, source: Source) -> tuple[list[str], bool]:
    """The shorter list: the variables, or (if False) the file's other columns."""
    chosen = list(result.prepared.chosen)
    others = sorted(set(source.names) - set(chosen))
    in_order = [name for name in source.names if name not in others] == chosen
    return (others, False) if in_order and len(chosen) > max(12, len(others)) else (chosen, True)


def sign_anchors(result: Components) -> tuple[list[int], list[int]]:
    """For each kept component, its heaviest variable's place and that weight's sign."""
    places = np.abs(result.kept).argmax(axis=0)
    return places.tolist(), np.sign(result.kept[places, np.arange(result.components)]).astype(int).tolist()
