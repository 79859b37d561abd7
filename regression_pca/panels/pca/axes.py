"""Choosing components and variables to draw, and naming them."""

import numpy as np

from regression_pca.linalg import Floats
from regression_pca.models.pca.components import Components, component_name
from regression_pca.panels.choices import Choices
from regression_pca.panels.cloud import Groups
from regression_pca.panels.controls import Select
from regression_pca.tables.table import Column, Positions
from regression_pca.wording import percent


def title(result: Components, at: int) -> str:
    return f"{component_name(at)} ({percent(result.proportion[at])})"


def component_pair(result: Components, choices: Choices, panel: str) -> tuple[Select, Select]:
    """Two different components among the kept. With only one kept, the second still makes a plane."""
    options = {at: component_name(at) for at in range(max(result.components, 2))}
    across = choices.select(f"{panel}.x", "Across", options)
    return across, choices.select(f"{panel}.y", "Up", {at: name for at, name in options.items() if at != across.value})


def variable_pair(result: Components, choices: Choices, panel: str) -> tuple[Select, Select]:
    """By default the heaviest variable in PC1, and one whose correlation with it makes a clear ellipse."""
    names, root = result.variables, result.prepared.root
    first = choices.select(f"{panel}.x", "Across", names, names[strongest(result.kept[:, :1], 1)[0]], search="numbers")
    at = names.index(first.value)
    deviations = result.prepared.deviations
    correlations = (root[:, at] / deviations[at]) @ root / deviations / (result.n - 1)
    likeness = -np.abs(np.abs(correlations) - 0.8)
    likeness -= np.abs(np.log(result.spreads / result.spreads[at])) / 4
    likeness[at] = -np.inf
    others = [name for name in names if name != first.value]
    return first, choices.select(f"{panel}.y", "Up", others, names[int(likeness.argmax())], search="numbers")


def strongest(values: Floats, most: int) -> Positions:
    """The rows of greatest length, the greatest first."""
    return np.argsort(-np.round(np.linalg.norm(values / (np.abs(values).max() or 1), axis=1), 12), kind="stable")[:most]


def colour_choice(result: Components, choices: Choices) -> Select:
    """One colouring for every view of the rows. By default a category, if there is one with few levels."""
    table = result.table
    categories = [c for c in table.of_kind("category") if c.words is not None and c.varies]
    usual = next((c.name for c in categories if c.words is not None and len(c.words) <= 8), None)
    numbers = [*filter(lambda name: table[name].numeric, table.annotations), *(c.name for c in table.measurements)]
    names = [*(c.name for c in categories), *numbers]
    return choices.select("scores.colour", "Colour", names, usual, empty="none", search="all")


def colouring(result: Components, name: str | None) -> tuple[Groups | None, Column | None]:
    """The groups of a category, or else the number column that shades the rows."""
    column = result.table[name] if name else None
    return (Groups.of(column, result.rows), None) if column and not column.numeric else (None, column)
