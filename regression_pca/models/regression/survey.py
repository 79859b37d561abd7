"""The first look at the rows: check the columns against the formula, and settle the design."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from regression_pca.errors import InputError
from regression_pca.linalg import Floats
from regression_pca.linalg.factor import Factor
from regression_pca.linalg.least_squares import solve
from regression_pca.models.regression.design import Design
from regression_pca.models.regression.expressions import ADJUST, FACTOR, Call, is_call, label, names, standalone, walk
from regression_pca.models.regression.formula import Formula
from regression_pca.models.regression.sample import Sample, level_counts, rows_for
from regression_pca.models.regression.spec import RegressionSpec
from regression_pca.tables.rows import Tally
from regression_pca.tables.table import Partitioned, Table
from regression_pca.tables.words import MOST_LEVELS, in_order
from regression_pca.wording import listing, quote


@dataclass(frozen=True)
class Survey:
    tally: Tally
    counts: dict[str, Counter[str]]  # rows at each level of each category
    log_weights: float


def survey(data: Partitioned, spec: RegressionSpec) -> tuple[Design, Survey]:
    categories = _categories(data.head, spec)
    parts = data.map(lambda table: _survey_table(table, spec, categories))
    found = Survey(
        sum((part.tally for part in parts), Tally()),
        {name: sum((part.counts[name] for part in parts), Counter()) for name in categories},
        sum(part.log_weights for part in parts),
    )
    if not found.tally.used:
        reasons = " ".join(found.tally.notes(data.head.filters, spec.excluded))
        raise InputError(f"No row is left to fit. {reasons}", "Leave out the columns with most missing values.")
    levels = {}
    for name, counts in found.counts.items():
        _check_levels(name, len(counts), found.tally.used)
        ordered = list(counts) if len(parts) == 1 else in_order(data.head[name], counts)
        baseline = dict(spec.baselines).get(name, ordered[0])
        if baseline not in counts:
            raise InputError(f"No row in use has {name} {quote(baseline)}.", f"Choose from {listing(ordered)}.")
        levels[name] = (baseline, *(level for level in ordered if level != baseline))
    return _learn_adjustments(data, spec, Design(spec.formula, levels)), found


def _categories(table: Table, spec: RegressionSpec) -> list[str]:
    """The columns that enter as categories. The others must be numbers."""
    formula = spec.formula
    for name in names(formula.response, *formula.factors):
        if table[name].doubt:
            raise InputError(table[name].doubt, "Choose the date order.", "dates")
    parts = [part for factor in formula.factors for part in standalone(factor)]
    whole = [part for part in parts if is_call(part, FACTOR) or (isinstance(part, str) and not table[part].numeric)]
    categories = names(*whole)
    if is_call(formula.response, FACTOR) or not all(table[name].numeric for name in names(formula.response)):
        raise InputError(f"The response, {label(formula.response)}, is not a number.", "Choose a number column.")
    for part in (part for expression in (formula.response, *formula.factors) for part in walk(expression)):
        if isinstance(part, Call) and part.function != FACTOR:
            operands = part.arguments[:1] if part.function == ADJUST else part.arguments
            if wrong := [
                name for name in operands if name in categories or (isinstance(name, str) and not table[name].numeric)
            ]:
                raise InputError(f"{label(part)} needs numbers, but {wrong[0]} is a category.", "Change the term.")
    if both := [part for part in (formula.response, *parts) if part in categories and table[label(part)].numeric]:
        raise InputError(f"{both[0]} is in the model both as a number and as a category.", "Keep one of the two.")
    if spec.weights and not table[spec.weights].numeric:
        raise InputError(f"The weights, {spec.weights}, are not numbers.", "Choose a number column.")
    for name, _ in spec.baselines:
        table[name]  # raises if there is no such column
    return categories


def _survey_table(table: Table, spec: RegressionSpec, categories: list[str]) -> Survey:
    rows = rows_for(table, spec)
    log_weights = 0.0
    if spec.weights:
        weights = rows.take(table[spec.weights].values)
        if len(negative := np.flatnonzero(weights < 0)):
            row = rows.positions(negative[:1])[0] + 1
            raise InputError(f"The weight {spec.weights} is negative in row {row:,}.", "Weights must be 0 or more.")
        log_weights = float(np.log(weights).sum())
    for name in categories:  # before sorting a million labels
        _check_levels(name, table[name].distinct_in(rows.positions(slice(20 * MOST_LEVELS))), 0, "at least ")
    return Survey(rows.tally, {name: level_counts(table[name], rows) for name in categories}, log_weights)


def _check_levels(name: str, levels: int, n: int, about: str = "") -> None:
    if levels > MOST_LEVELS or levels == n > 2:
        raise InputError(
            f"{name} has {about}{levels:,} different values, so it names rows rather than groups them.",
            "Leave it out of the model. If it should be a number or a date, set its kind.",
            "kinds",
        )


def _learn_adjustments(data: Partitioned, spec: RegressionSpec, design: Design) -> Design:
    parts = (part for whole in (spec.formula.response, *spec.formula.factors) for part in walk(whole))
    for call in dict.fromkeys(part for part in parts if isinstance(part, Call) and part.function == ADJUST):
        target, *others = call.arguments
        side = replace(design, formula=Formula(target, tuple((other,) for other in others)))
        solution = solve(factor_of(data, spec, side), intercept=True)
        assert solution is not None
        if not solution.residual_norm:
            raise InputError(f"Nothing is left of {label(target)} after adjusting it.", "Adjust it for fewer columns.")
        beta = np.zeros(len(side.columns))
        beta[solution.kept] = solution.coefficients
        learnt: list[float | Floats] = [float(beta[0])]
        for other in others:
            own = beta[[column.term == (other,) for column in side.columns]]
            learnt.append(np.append(0, own) if side.category(other) else float(own[0]))
        design = replace(design, adjustments={**design.adjustments, call: learnt})
    return design


def factor_of(data: Partitioned, spec: RegressionSpec, design: Design) -> Factor:
    parts = data.map(lambda table: Sample(table, spec, design).factor())
    return Factor.merge([factor for part in parts for factor in part])
