"""A regression's spec, to and from the user's choices."""

from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from regression_pca.models.regression.defaults import best_predictor, default_formula
from regression_pca.models.regression.expressions import names, write
from regression_pca.models.regression.formula import Formula, parse, write_term
from regression_pca.models.regression.spec import RegressionSpec
from regression_pca.panels.choices import Choices
from regression_pca.tables.table import Table

PREFIX = "regression."
EXCLUDED = "regression.excluded"

_defaults: WeakKeyDictionary[Table, Formula] = WeakKeyDictionary()


def starting_formula(table: Table) -> Formula:
    if table not in _defaults:
        _defaults[table] = default_formula(table)
    return _defaults[table]


def spec_from(table: Table, choices: Choices) -> RegressionSpec:
    """Choices that name a column which is gone, as after reading the file another way, fall back on the defaults."""
    start = cache(lambda: starting_formula(table))
    given = choices.list_of("regression.terms", str)
    chosen = parse(f"{choices.get('regression.response', '') or 'y'} ~ {' + '.join(given) or '1'}")
    known = choices.has("regression.response") and all(name in table for name in names(chosen.response))
    response = chosen.response if known else start().response
    terms = [term for term in chosen.terms if all(name in table for name in names(*term))]
    if not terms and (given or not choices.has("regression.terms")):
        terms = list(start().terms)
    apart = tuple(
        term for term in terms if not set(names(response)[:1]) & set(names(*term)) or len(names(response)) > 1
    )
    if terms and not apart:
        apart = ((best_predictor(table, table[names(response)[0]]),),)
    formula = Formula(response, apart, choices.get("regression.intercept", True))
    weights = choices.get("regression.weights", "")
    baselines = choices.under("regression.baseline.").items()
    return RegressionSpec(
        formula,
        weights if weights in table else None,
        "hc3" if choices.get("regression.robust", False) else "classical",
        tuple(sorted((k, v) for k, v in baselines if k in formula.predictors and isinstance(v, str))),
        tuple(sorted(set(choices.list_of(EXCLUDED, int)))),
    )


def formula_choices(formula: Formula) -> dict[str, Any]:
    return {
        "regression.response": write(formula.response),
        "regression.terms": [write_term(term) for term in formula.terms],
        "regression.intercept": formula.intercept,
    }


def choices_for(spec: RegressionSpec) -> dict[str, Any]:
    return {
        **formula_choices(spec.formula),
        "regression.weights": spec.weights,
        "regression.robust": spec.se == "hc3",
        EXCLUDED: list(spec.excluded),
        **{f"regression.baseline.{name}": level for name, level in spec.baselines},
    }
