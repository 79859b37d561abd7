"""Changes to a formula that a click can make."""

from collections.abc import Callable
from dataclasses import replace

from regression_pca.models.regression.expressions import ADJUST, FACTOR, Call, Expression, is_call, names
from regression_pca.models.regression.formula import Formula, Term, distinct_terms


def power(expression: Expression, exponent: int) -> Call:
    return Call("I", (Call("^", (expression, float(exponent))),))


# The forms that a column can take in a model, each as the factors that stand for it.
FORMS: dict[str, Callable[[str], list[Expression]]] = {
    "as it is": lambda x: [x],
    "log": lambda x: [Call("log", (x,))],
    "log(1 + x)": lambda x: [Call("log1p", (x,))],
    "square root": lambda x: [Call("sqrt", (x,))],
    "with its square": lambda x: [x, power(x, 2)],
    "with square and cube": lambda x: [x, power(x, 2), power(x, 3)],
    "as a category": lambda x: [Call(FACTOR, (x,))],
}
RESPONSE_FORMS = list(FORMS)[:4]


def factors_of(formula: Formula, name: str) -> list[Expression]:
    """The factors that stand for one column."""
    return [f for f in formula.factors if names(f) == [name] or (is_call(f, ADJUST) and names(f)[0] == name)]


def form_of(name: str, factors: list[Expression]) -> str | None:
    return next((form for form, make in FORMS.items() if set(make(name)) == set(factors)), None)


def with_terms(formula: Formula, *terms: Term) -> Formula:
    return replace(formula, terms=tuple(sorted(distinct_terms([*formula.terms, *terms]), key=len)))


def with_factors(formula: Formula, old: list[Expression], new: list[Expression]) -> Formula:
    """Every term that has one of the `old` factors gets each of the `new` in its place."""
    terms = (
        tuple(dict.fromkeys(substitute if factor in old else factor for factor in term))
        for term in formula.terms
        for substitute in new
    )
    return replace(formula, terms=tuple(distinct_terms(terms)))


def with_interaction(formula: Formula, first: str, second: str) -> Formula:
    return with_terms(formula, *((a, b) for a in factors_of(formula, first) for b in factors_of(formula, second)))


def adjusted(formula: Formula, target: Expression, others: list[Expression]) -> Formula:
    """With `target` replaced by what is left of it after `others`; with no others, put back as it was."""
    plain = target.arguments[0] if isinstance(target, Call) and target.function == ADJUST else target
    return with_factors(formula, [target], [Call(ADJUST, (plain, *others)) if others else plain])
