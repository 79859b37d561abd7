"""The fitted response at chosen values of the predictors, with its intervals."""

from dataclasses import dataclass

import numpy as np

from regression_pca.linalg import Floats
from regression_pca.linalg.blocks import map_blocks, map_rows
from regression_pca.models.regression.design import Frame
from regression_pca.models.regression.expressions import Call, evaluate, invert, is_call, label, names, walk
from regression_pca.models.regression.fit import Fit


@dataclass(frozen=True)
class Estimate:
    fit: Floats
    conf_low: Floats
    conf_high: Floats
    pred_low: Floats
    pred_high: Floats


def response_name(fit: Fit) -> str:
    """The response's own column if its transform can be undone, or else the whole expression."""
    response = fit.formula.response
    return label(response) if _undo(fit, np.ones(1)) is None else names(response)[0]


def own_units(fit: Fit, values: Floats) -> Floats:
    undone = _undo(fit, values)
    return values if undone is None else undone


def _undo(fit: Fit, values: Floats) -> Floats | None:
    """Only if undoing gives the column's own extremes back: a square forgets a negative sign."""
    response = fit.formula.response
    if isinstance(response, Call) and any(is_call(part, "^") for part in walk(response)) and len(names(response)) == 1:
        ends = np.array(fit.data.head[names(response)[0]].range)
        back = None if fit.design.adjustments else invert(response, evaluate(response, {names(response)[0]: ends}, {}))
        if back is None or not np.allclose(back, ends, rtol=1e-6, atol=0):
            return None
    return invert(response, values)


def estimate(fit: Fit, centred: Floats, weights: Floats | float = 1.0, level: float = 0.95) -> Estimate:
    """In the response's own units. Undoing a transform turns the mean into a median, and keeps the coverage."""
    middle = fit.solution.fitted(centred)
    variance = np.sum((centred @ fit.shifted_root) ** 2, axis=1)
    centre = own_units(fit, middle)
    ends = []
    for half in fit.critical(level) * np.sqrt([variance, variance + fit.sigma**2 / weights]):
        low, high = own_units(fit, middle - half), own_units(fit, middle + half)
        low, high = np.minimum(low, high), np.maximum(low, high)
        across_pole = (centre < low) | (centre > high)  # 1/y has no finite interval once its own includes 0
        ends += [np.where(across_pole, np.nan, low), np.where(across_pole, np.nan, high)]
    return Estimate(centre, *ends)


def model_rows(fit: Fit, frame: Frame) -> Floats:
    """The shifted model matrix. Single values in `frame` hold for every row."""
    n = max((np.size(values) for values in frame.values()), default=1)
    return fit.solution.centre(fit.design.matrix(frame, n, response=False))


def typical(fit: Fit) -> dict[str, Floats]:
    """Where predictors are held: numbers at their mean, categories at their commonest level."""
    columns = [] if fit.spec.weights else fit.design.columns[1:]
    means = {c.term[0]: mean for c, mean in zip(columns, fit.factor.means, strict=False) if len(c.term) == 1}
    rest = [name for name in fit.formula.predictors if name not in means and name not in fit.design.levels]
    if rest:  # the factor has the means of the model's columns only
        sums = fit.over_samples(lambda sample: [sample.total(name) for name in rest])
        means |= zip(rest, np.sum(sums, axis=0) / fit.n, strict=True)
    held = {}
    for name in fit.formula.predictors:
        if name in fit.design.levels:
            value = float(fit.design.levels[name].index(fit.survey.counts[name].most_common(1)[0][0]))
        else:
            value = means[name]
        held[name] = np.array([value])
    return held


def spans(fit: Fit, name: str, by: str | None) -> list[tuple[float, float]]:
    """The least and the greatest of a number, at each level of the category `by` if there is one."""

    def ends(part: slice) -> Floats:
        values = fit.sample.column(name, part)
        if not by:
            return np.array([[values.min()], [values.max()]])
        levels = fit.sample.column(by, part).astype(np.intp)
        found = np.full((2, len(fit.design.levels[by])), [[np.inf], [-np.inf]])
        np.minimum.at(found[0], levels, values)
        np.maximum.at(found[1], levels, values)
        return found

    blocks = np.array(map_blocks(ends, fit.n, 2))
    low, high = blocks[:, 0].min(axis=0), blocks[:, 1].max(axis=0)
    return list(zip(low.tolist(), high.tolist(), strict=True))


def mean_weight(fit: Fit) -> float:
    return float(fit.factor.r[0, 0] ** 2 / fit.n)


def along(fit: Fit, varied: Frame) -> Estimate:
    """The curve over the `varied` columns, with the others held at typical values, for a row of average weight."""
    with np.errstate(all="ignore"):
        return estimate(fit, model_rows(fit, {**typical(fit), **varied}), mean_weight(fit))


def partial_response(fit: Fit, varied: list[str], residuals: Floats) -> Floats:
    """Each row's response as it would be with the other predictors held: its residual added to the curve."""
    held, sample, design, solution = typical(fit), fit.sample, fit.design, fit.solution
    parts = zip(fit.columns, solution.shifted_coefficients, solution.shift, model_rows(fit, held)[0], strict=True)
    level, moving = np.array([solution.offset]), []
    for column, beta, shift, value in parts:  # only the columns that vary need the rows
        if set(names(*column.term)) & set(varied):
            moving.append((column, beta, shift))
        else:
            level += beta * value

    def moved(part: slice) -> Floats:
        frame = {**held, **{name: sample.column(name, part) for name in varied}}
        return own_units(
            fit, sum((beta * (design.column(c, frame) - shift) for c, beta, shift in moving), level) + residuals[part]
        )

    return map_rows(moved, fit.n, len(moving))
