"""The fit in one sentence, which stays true under transforms, categories and interactions, and claims no cause."""

import numpy as np
from scipy.special import fdtrc

from regression_pca.linalg import Floats
from regression_pca.models.regression.curves import along, model_rows, own_units, response_name, typical
from regression_pca.models.regression.expressions import ADJUST, Call, Expression, is_call, label, names
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.formula import Term, label_term
from regression_pca.models.regression.terms import places_of_terms
from regression_pca.tables.table import Table
from regression_pca.wording import brief, listing

LOG_BASES = {"log": np.e, "log2": 2.0, "log10": 10.0}
CHANCE = ", which could well be chance"


def sentence(fit: Fit) -> str:
    """About the first term's column."""
    places = {term: own for term, own in places_of_terms(fit).items() if own}
    if not places:
        level = brief(own_units(fit, fit.estimates[:1])[0], 4)
        return f"With no predictor that varies, the fitted {response_name(fit)} is {level} for every row."
    term = next(iter(places))
    name = names(*term)[0]
    relatives = [other for other in places if name in names(*map(_unadjusted, other))]
    partners = [other for other in names(*(_unadjusted(f) for term in relatives for f in term)) if other != name]
    others = [other for other in places if other not in relatives and not set(names(*other)) <= set(partners)]
    held = f", with {'the other terms' if len(others) > 1 else label_term(others[0])} held fixed" if others else ""
    if fit.dependent:  # then it may be impossible to hold the others fixed
        held = f", once {listing(fit.dependent, 3)} {'is' if len(fit.dependent) == 1 else 'are'} left out"
    if interactions := [at for other in relatives if len(other) > 1 and partners for at in places[other]]:
        said = f"In this model, how {response_name(fit)} goes with {name} depends on {listing(partners)}"
        doubt = _doubt(fit, fit.wald(interactions, []), len(interactions)) if len(term) == 1 else ""
        return (
            f"{said}{_by_level(fit, name, partners, relatives)}{held}{doubt.replace('which', 'though the difference')}."
        )
    if len(relatives) > 1 or len(term) > 1:
        return _heights(fit, name, bool(partners))
    if name in fit.design.levels:
        return _levels(fit, name, held)
    (step, change), own = _step(fit, term[0]), places[term]
    amount = _amount(fit, fit.estimates[own[0]] * change)
    return f"Each {step} goes with {amount}{held}{_doubt(fit, fit.wald(own, []), 1)}."


def _unadjusted(factor: Expression) -> Expression:
    return factor.arguments[0] if isinstance(factor, Call) and factor.function == ADJUST else factor


def _log_base(expression: Expression) -> float | None:
    """If the expression is the log of a bare column."""
    if isinstance(expression, Call) and is_call(expression, *LOG_BASES) and isinstance(expression.arguments[0], str):
        return LOG_BASES[expression.function]
    return None


def _step(fit: Fit, factor: Expression) -> tuple[str, float]:
    """A natural step in a number factor, and how far it moves the factor."""
    if base := _log_base(factor):
        return f"doubling of {names(factor)[0]}", float(np.log(2) / np.log(base))
    if isinstance(factor, str) and fit.data.head[factor].kind == "date":
        return f"further day of {factor}", 1
    return f"extra unit of {label(factor)}", 1


def _amount(fit: Fit, change: float) -> str:
    """A change on the model's scale, in words."""
    base = _log_base(fit.formula.response)
    if base is None or abs(change * np.log(base)) > 25:
        return f"{brief(abs(change))} {'more' if change >= 0 else 'less'} {fit.response}"
    ratio, name = base**change, names(fit.formula.response)[0]
    if ratio >= 2:
        return f"{brief(ratio)} times the {name}"
    return f"{brief(abs(np.expm1(change * np.log(base))) * 100)}% {'higher' if change >= 0 else 'lower'} {name}"


def _doubt(fit: Fit, f: float, df: int) -> str:
    return CHANCE if fdtrc(df, fit.df_residual, f) > 0.05 else ""


def _levels(fit: Fit, name: str, held: str) -> str:
    """Names the level furthest from the baseline, but tests them all together."""
    levels = fit.design.levels[name]
    rows = model_rows(fit, {**typical(fit), name: np.arange(len(levels), dtype=float)})
    contrasts = rows[1:] - rows[0]
    differences: Floats = contrasts @ fit.solution.shifted_coefficients
    if not differences.any():
        return f"The fitted {response_name(fit)} does not differ by {name}."
    z, _, df, _ = np.linalg.lstsq(contrasts @ fit.shifted_root, differences)
    at, doubt = int(np.abs(differences).argmax()), _doubt(fit, float(z @ z) / df, int(df)) if df else ""
    return f"Compared with {levels[0]}, {name} {levels[at + 1]} goes with {_amount(fit, differences[at])}{held}{doubt}."


def _by_level(fit: Fit, name: str, partners: list[str], relatives: list[Term]) -> str:
    """The range of slopes, if a plain number interacts with one category and nothing else."""
    own = {factor for term in relatives for factor in term if name in names(factor)}
    plain = own == {name} and name not in fit.design.levels and not fit.design.adjustments
    if (
        not plain
        or len(partners) > 1
        or partners[0] not in fit.design.levels
        or len(fit.columns) < len(fit.coefficients)
    ):
        return ""
    levels = fit.design.levels[partners[0]]
    frame = {**typical(fit), partners[0]: np.arange(len(levels), dtype=float)}
    step = max(abs(frame[name][0]), 1.0)
    rise = model_rows(fit, {**frame, name: frame[name] + step}) - model_rows(fit, frame)
    slopes = rise @ fit.solution.shifted_coefficients / step
    low, high = (f"{_amount(fit, slopes[at])} for {levels[at]}" for at in (slopes.argmin(), slopes.argmax()))
    step_of = _step(fit, name)[0].split(" of ")[0]
    return f": each {step_of} goes with {'between ' * (len(levels) > 2)}{low} and {high}" if len(levels) > 1 else ""


def _heights(fit: Fit, name: str, mixed: bool) -> str:
    """The fitted response at its lowest and highest within the data's range."""
    if name in fit.design.levels or not isinstance(fit.data, Table):
        return f"The fitted {response_name(fit)} goes with {name} through more than one term."
    column, values = fit.data[name], fit.sample.column(name)
    at = np.linspace(values.min(), values.max(), 201)
    spell = (lambda day: column.spell(round(day))) if column.kind == "date" else lambda value: brief(value, 4)
    heights = along(fit, {name: at}).fit
    if not np.isfinite(heights).all():
        return f"The fitted {response_name(fit)} goes with {name} through more than one term."
    low, high = (f"{brief(heights[end])} (at {spell(at[end])})" for end in (heights.argmin(), heights.argmax()))
    held = ", with the other predictors at typical values" if len(fit.formula.predictors) > 1 else ""
    verb = "changes with" if mixed else "follows a curve in"
    return f"The fitted {response_name(fit)} {verb} {name}, between {low} and {high}{held}."
