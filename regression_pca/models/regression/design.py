"""How a formula turns rows into the model matrix. A design remembers its levels, so it serves new rows too."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

import numpy as np

from regression_pca.errors import InputError
from regression_pca.linalg import Floats
from regression_pca.models.regression.expressions import FACTOR, Adjustments, Call, Expression, evaluate, label
from regression_pca.models.regression.formula import MOST_COLUMNS, Formula, Term

INTERCEPT = "(Intercept)"

Frame = Mapping[str, Floats]  # each column's values; a category's are places in the design's levels


@dataclass(frozen=True)
class ModelColumn:
    name: str
    term: Term
    parts: tuple[tuple[Expression, int | None], ...]  # each factor, with its level if it is a category


@dataclass(frozen=True, eq=False)
class Design:
    formula: Formula
    levels: Mapping[str, tuple[str, ...]]  # of each category, the baseline first
    adjustments: Adjustments = field(default_factory=dict)

    def category(self, factor: Expression) -> str | None:
        """The column's name, if the factor is a category."""
        name = factor.arguments[0] if isinstance(factor, Call) and factor.function == FACTOR else factor
        return name if isinstance(name, str) and name in self.levels else None

    @cached_property
    def columns(self) -> list[ModelColumn]:
        """The ones, then R's treatment coding of each term. The ones are there with or without an intercept."""
        columns = [ModelColumn(INTERCEPT, (), ())]
        needs_level = not self.formula.intercept
        for at, term in enumerate(self.formula.terms):
            choices: list[Sequence[int | None]] = []
            for factor in term:
                if (name := self.category(factor)) is None:
                    choices.append([None])
                    continue
                # The baseline is left out only where an earlier term already stands for it.
                rest = set(term) - {factor}
                covered = not rest or any(rest <= set(earlier) for earlier in self.formula.terms[:at])
                choices.append(range(covered and not needs_level, len(self.levels[name])))
                needs_level = False
            if len(columns) + prod(map(len, choices)) > MOST_COLUMNS + 1:
                raise InputError(
                    f"With {':'.join(map(label, term))} the model has more than {MOST_COLUMNS:,} columns.",
                    "Remove that term, or use categories with fewer levels.",
                )
            for levels in product(*reversed(choices)):
                parts = tuple(zip(term, reversed(levels), strict=True))
                columns.append(ModelColumn(":".join(self._name(*part) for part in parts), term, parts))
        return columns

    @cached_property
    def baselines(self) -> dict[str, str]:
        """The categories that have a level without a coefficient of its own, and that level."""
        coded = {(c.term, name, level) for c in self.columns for f, level in c.parts if (name := self.category(f))}
        return {name: self.levels[name][0] for term, name, _ in sorted(coded, key=str) if (term, name, 0) not in coded}

    def _name(self, factor: Expression, level: int | None) -> str:
        name = self.category(factor)
        return label(factor) if name is None or level is None else f"{name}[{self.levels[name][level]}]"

    def matrix(self, frame: Frame, n: int, response: bool = True) -> Floats:
        """[1, X, y], or [1, X]."""
        block = np.empty((n, len(self.columns) + response), order="F")
        block[:, 0] = 1
        for at, column in enumerate(self.columns[1:], 1):
            block[:, at] = self.column(column, frame)
        if response:
            block[:, -1] = evaluate(self.formula.response, frame, self.adjustments)
        return block

    def column(self, column: ModelColumn, frame: Frame) -> Floats:
        result: Any = None
        for factor, level in column.parts:
            values = evaluate(factor, frame, self.adjustments)
            indicator = values if level is None else values == level
            if result is None:
                result = indicator
            else:
                with np.errstate(all="ignore"):
                    result = result * indicator
        return result
