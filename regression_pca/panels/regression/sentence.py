"""The fit in one sentence, which stays true under transforms, categories and interactions, and claims no cause."""

import numpy as np

from regression_pca.models.regression.curves import along, model_rows, own_units, response_name, typical
from regression_pca.models.regression.expressions import ADJUST, Call, Expression, is_call, label, names
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.terms import places_of_terms
from regression_pca.wording import brief, listing

LOG_BASES = {"log": np.e, "log2": 2.0, "log10": 10.0}


def sentence(fit: Fit) -> str:
    places = {term: own for term, own in places_of_terms(fit).items() if own}
    if not places:
        level = brief(own_units(fit, fit.estimates[:1])[0], 4)
        return f"With no predictor that varies, the fitted {response_name(fit)} is {level} for every row."
    term = next(iter(places))
    name = names(*term)[0]
    relatives = [other for other in places if name in names(*map(_unadjusted, other))]
    others = [other for other in places if other not in relatives]
    held = (
        f", with {'the other terms' if len(others) > 1 else ':'.join(map(label, others[0]))} held fixed"
        if others
        else ""
    )
    partners = [other for term in relatives for other in names(*map(_unadjusted, term)) if other != name]
    if any(len(other) > 1 for other in relatives) and partners:
        opening = f"In this model, how {response_name(fit)} goes with {name} depends on"
        return f"{opening} {listing(dict.fromkeys(partners))}{_by_level(fit, name, partners, relatives)}."
    if len(relatives) > 1 or len(term) > 1:
        return _curve(fit, name, bool(others))
    if name in fit.design.levels:
        return _levels(fit, name, held)
    step, change = _step(fit, term[0])
    estimate, error = fit.estimates[places[term][0]], float(np.linalg.norm(fit.root[places[term][0]]))
    return f"Each {step} goes with {_amount(fit, estimate * change)}{held}{_doubt(fit, estimate, error)}."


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
    return f"{brief(abs(ratio - 1) * 100)}% {'higher' if ratio >= 1 else 'lower'} {name}"


def _doubt(fit: Fit, estimate: float, error: float) -> str:
    return ", which could well be chance" if abs(estimate) < fit.critical() * error else ""


def _levels(fit: Fit, name: str, held: str) -> str:
    levels = fit.design.levels[name]
    rows = model_rows(fit, {**typical(fit), name: np.arange(len(levels), dtype=float)})
    contrasts = rows - rows[0]
    differences = contrasts @ fit.solution.shifted_coefficients
    at = int(np.abs(differences[1:]).argmax()) + 1 if len(levels) > 1 else 0
    doubt = _doubt(fit, differences[at], float(np.linalg.norm(contrasts[at] @ fit.shifted_root)))
    return f"Compared with {levels[0]}, {name} {levels[at]} goes with {_amount(fit, differences[at])}{held}{doubt}."


def _by_level(fit: Fit, name: str, partners: list[str], relatives: list[tuple[Expression, ...]]) -> str:
    """The range of slopes, if one number factor interacts with one category and nothing else."""
    own = {factor for term in relatives for factor in term if name in names(factor)}
    if len(set(partners)) > 1 or partners[0] not in fit.design.levels or own != {name} or name in fit.design.levels:
        return ""
    levels, held = fit.design.levels[partners[0]], typical(fit)
    frame = {**held, partners[0]: np.arange(len(levels), dtype=float)}
    step = float(fit.sample.column(name).std())
    rise = model_rows(fit, {**frame, name: held[name] + step}) - model_rows(fit, frame)
    slopes = rise @ fit.solution.shifted_coefficients / (step or np.nan)
    low, high = int(slopes.argmin()), int(slopes.argmax())
    if fit.rank < len(fit.design.columns) - (not fit.formula.intercept) or any(
        is_call(f, ADJUST) for f in fit.formula.factors
    ):
        return ""
    return (
        f": each {_step(fit, name)[0].split(' of ')[0]} goes with {_amount(fit, slopes[low])} for "
        f"{levels[low]}, and {_amount(fit, slopes[high])} for {levels[high]}"
    )


def _curve(fit: Fit, name: str, others: bool) -> str:
    column, values = fit.data.head[name], fit.sample.column(name)
    if name in fit.design.levels:
        return f"The fitted {response_name(fit)} differs by {name}."
    at = np.quantile(values[:: max(len(values) // 100_000, 1)], [0.1, 0.5, 0.9], method="nearest")
    spell = column.spell if column.kind == "date" else brief
    heights = along(fit, {name: at}).fit
    points = listing(dict.fromkeys(f"{brief(y)} at {spell(x)}" for x, y in zip(at, heights, strict=True)))
    held = ", with the other predictors at typical values" if others else ""
    return f"The fitted {response_name(fit)} follows a curve in {name}: {points}{held}."
