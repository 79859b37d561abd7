"""What is wrong with a model, judged by size as well as by chance, each with a change that addresses it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import bdtrc, fdtrc, ndtri, stdtr

from regression_pca.errors import InputError
from regression_pca.linalg import Floats
from regression_pca.linalg.blocks import map_blocks
from regression_pca.linalg.factor import norms
from regression_pca.models.finding import Finding
from regression_pca.models.regression import editing
from regression_pca.models.regression.collinearity import correlations, slope_places, slopes
from regression_pca.models.regression.expressions import Call, evaluate, label, names
from regression_pca.models.regression.fit import FULL_LEVERAGE, Fit
from regression_pca.models.regression.rowwise import rowwise
from regression_pca.models.regression.spec import RegressionSpec
from regression_pca.wording import brief, count, percent

CHANCE = 0.01  # a pattern is reported only if it is this unlikely by chance, and at least as large as its limit:
CURVED = 0.04  # the share of the residual sum of squares that a square and a cube would explain
UNEVEN = 1.6  # the ratio of typical residuals between two groups of rows
TAILED = 0.01  # the share of rows beyond three standard deviations; a normal distribution has 0.0027
INFLUENTIAL = 0.5  # Cook's distance
OUTLYING = 0.1  # one row's share of the residual sum of squares
INFLATED = 10  # variance inflation
MOST_CURVES = 30

Remedy = tuple[str, RegressionSpec]
Sized = tuple[float, Finding[RegressionSpec]]  # with its size, in multiples of its limit


def diagnose(fit: Fit) -> list[Finding[RegressionSpec]]:
    """The largest first."""
    if not can_diagnose(fit):
        return []
    checks = (_curvature, _unequal_spread, _heavy_tails, _influential_row, _collinearity)
    found = sorted((sized for check in checks for sized in check(fit)), key=lambda sized: -sized[0])
    return [finding for size, finding in found if size >= 1]


def can_diagnose(fit: Fit) -> bool:
    return bool(fit.sigma and fit.df_model and fit.df_residual > 3)


def _without(fit: Fit, rows: np.ndarray) -> RegressionSpec:
    numbers = (fit.sample.rows.positions(rows) + 1).tolist()
    return replace(fit.spec, excluded=tuple(sorted({*fit.spec.excluded, *numbers})))


def _logged(fit: Fit) -> Remedy | None:
    response = fit.formula.response
    if not isinstance(response, str) or rowwise(fit).observed.min() <= 0:
        return None
    formula = replace(fit.formula, response=Call("log", (response,)))
    return f"Take the log of {response}", replace(fit.spec, formula=formula)


def _robust(fit: Fit) -> Remedy | None:
    if fit.spec.se == "hc3":
        return None
    forced = np.flatnonzero(rowwise(fit).leverage >= FULL_LEVERAGE)  # HC3 is undefined for these
    but = f", without {count(len(forced), 'row')} of leverage 1" if len(forced) else ""
    return f"Use robust (HC3) errors{but}", replace(_without(fit, forced), se="hc3")


def _curvature(fit: Fit) -> Iterator[Sized]:
    """How much of the residual each number's square and cube would explain."""
    sample, solution, rows = fit.sample, fit.solution, rowwise(fit)
    numbers = [factor for factor in fit.formula.factors if fit.design.category(factor) is None]
    powers = {editing.power(factor, k) for factor in numbers for k in range(2, 12)}
    factors = [factor for factor in numbers if factor not in powers][:MOST_CURVES]
    if not factors:
        return
    some = sample.frame(np.arange(0, fit.n, max(fit.n // 1_000, 1)))
    typical = np.array([evaluate(factor, some, fit.design.adjustments) for factor in factors])
    centre, unit = typical.mean(axis=1, keepdims=True), np.ptp(typical, axis=1, keepdims=True) + 1e-300

    def products(part: slice) -> Floats:
        (block, weights), frame = sample.read(part), sample.frame(part)
        z = (np.array([evaluate(factor, frame, fit.design.adjustments) for factor in factors]) - centre) / unit
        bends = np.vstack([square := z * z, square * z])
        weighted = bends if weights is None else bends * weights
        across = np.tile(np.einsum("ij,ij->i", weighted[: len(z)], bends[len(z) :]), 2)
        own = np.einsum("ij,ij->i", weighted, bends)
        return np.column_stack([weighted @ solution.centre(block), weighted @ rows.residuals[part], own, across])

    with np.errstate(all="ignore"):
        sums = np.sum(map_blocks(products, fit.n, 2 * fit.rank), axis=0)
        (square, cube), (along_square, along_cube), (own_square, own_cube), (across, _) = (
            np.split(part, 2) for part in (sums[:, :-3] @ solution.inverse, *sums[:, -3:].T)
        )
        # Gram–Schmidt on the sums: the square after the model, and then the cube after both.
        left_square = own_square - np.sum(square**2, axis=1)
        left_square[left_square < 1e-7 * own_square] = np.inf
        overlap = across - np.sum(square * cube, axis=1)
        left_cube = own_cube - np.sum(cube**2, axis=1) - overlap**2 / left_square
        left_cube[left_cube < 1e-7 * own_cube] = np.inf
        by_square = along_square**2 / left_square
        by_both = by_square + (along_cube - along_square * overlap / left_square) ** 2 / left_cube
    at = int(np.nan_to_num(by_both).argmax())
    share, df, factor = min(by_both[at] / fit.ss_residual, 1 - 1e-12), fit.df_residual - 2, factors[at]
    if not (share >= CURVED and fdtrc(2, df, share / (1 - share) * df / 2) * len(factors) < CHANCE):
        return
    degrees = [2] if by_square[at] > 0.8 * by_both[at] else [2, 3]
    added = [k for k in degrees if editing.power(factor, k) not in numbers] or [3]
    remedy = f"Add the {' and '.join({2: 'square', 3: 'cube'}[k] for k in added)} of {label(factor)}"
    formula = editing.with_terms(fit.formula, *((editing.power(factor, k),) for k in added))
    plain = isinstance(factor, str) and editing.factors_of(fit.formula, factor) == [factor]
    if plain and sample.table[label(factor)].kind != "date" and sample.column(label(factor)).min() > 0:
        logged = editing.with_factors(fit.formula, [factor], [Call("log", (factor,))])
        if fit.refit(formula=logged).ss_residual < fit.ss_residual - 0.9 * by_both[at]:
            remedy, formula = f"Take the log of {factor}", logged
    text = f"The residuals bend with {label(factor)}: a curve would explain {percent(share, 0)} of what is left."
    yield share / CURVED, Finding("Curvature", text, remedy, replace(fit.spec, formula=formula))


def _unequal_spread(fit: Fit) -> Iterator[Sized]:
    """Between the outer thirds of the fitted values, and between the levels of each category."""
    rows = rowwise(fit)
    low, high = np.quantile(rows.fitted[:: max(fit.n // 100_000, 1)], [1 / 3, 2 / 3])

    def thirds(part: slice) -> np.ndarray:
        return (rows.fitted[part] >= high).astype(np.int8) + (rows.fitted[part] > low)

    groupings: list[tuple[Callable[[slice], np.ndarray], tuple[str, ...]]] = [
        (thirds, ("at low fitted values", "", "at high fitted values"))
    ]
    groupings += [
        (partial(fit.sample.column, name), tuple(f"for {name} {level}" for level in levels))
        for name, levels in fit.design.levels.items()
    ]
    found = []
    for groups, places in groupings:
        n, total, squares = _size_sums(rows.weighted, groups, len(places))
        usable = np.flatnonzero((n >= 8) & (total > 0) & np.array([bool(place) for place in places]))
        if len(usable) > 1:
            ends = usable[np.argsort(total[usable] / n[usable])[[0, -1]]]
            mean = total[ends] / n[ends]
            error = np.sqrt(np.sum(np.maximum(squares[ends] / n[ends] / mean**2 - 1, 0.57) / n[ends]))
            if np.log(mean[1] / mean[0]) > -ndtri(CHANCE / len(usable) / (len(usable) - 1)) * error:
                found.append((mean[1] / mean[0], places[ends[0]], places[ends[1]]))
    if not found:
        return
    growing = any(larger == "at high fitted values" and ratio >= UNEVEN for ratio, _, larger in found)
    if remedy := (_logged(fit) if growing else None) or _robust(fit):
        ratio, smaller, larger = max(found)
        text = f"Residuals are {brief(ratio, 2)} times as large {larger} as {smaller}, so intervals mislead."
        yield ratio / UNEVEN, Finding("Unequal spread", text, *remedy)


def _size_sums(residuals: Floats, groups: Callable[[slice], np.ndarray], levels: int) -> Floats:
    """For each group: its rows, and the sums of its residuals' sizes and squares."""

    def sums(part: slice) -> Floats:
        codes, size = groups(part).astype(np.intp), np.abs(residuals[part])
        return np.array([np.bincount(codes, power, levels) for power in (None, size, size * size)])

    return np.sum(map_blocks(sums, len(residuals), 2), axis=0)


def _heavy_tails(fit: Fit) -> Iterator[Sized]:
    standardised = rowwise(fit).standardised
    above, below = int(np.sum(standardised > 3)), int(np.sum(standardised < -3))
    share = (above + below) / fit.n
    remedy = (_logged(fit) if above > below else None) or _robust(fit)
    if remedy and share and bdtrc(above + below - 1, fit.n, 0.0027) < CHANCE:
        text = f"{percent(share)} of the rows lie over 3 standard deviations from the fit; normal errors give 0.3%."
        yield share / TAILED, Finding("Heavy tails", text, *remedy)


def _influential_row(fit: Fit) -> Iterator[Sized]:
    """A row that moves the fit or swells its error, and whose residual or leverage is more than chance."""
    rows, df = rowwise(fit), fit.df_residual
    suspects = {int(np.nan_to_num(values).argmax()) for values in (rows.cooks_distance, np.abs(rows.standardised))}
    sized = []
    for at in suspects | set(np.flatnonzero(rows.leverage >= FULL_LEVERAGE)[:3].tolist()):
        share = min(rows.standardised[at] ** 2 / df, 1 - 1e-12)
        outlying = 2 * fit.n * stdtr(df - 1, -np.sqrt(share / (1 - share) * (df - 1))) < CHANCE
        remote = rows.leverage[at] > min(max(0.2, 6 * fit.rank / fit.n), 0.99)
        size = max(rows.cooks_distance[at] / INFLUENTIAL, outlying * share / OUTLYING) if share == share else np.inf
        sized += [(size, at)] if size >= 1 and (outlying or remote) else []
    for size, at in sorted(sized, reverse=True):
        try:
            rest = fit.of(fit.data, _without(fit, np.array([at])))
        except InputError:
            continue
        if rest.rank == fit.rank:  # otherwise it is the only row of its level, which is no fault of the row's
            yield min(size, 1e6), _blame(fit, rest, at)
            return


def _blame(fit: Fit, rest: Fit, at: int) -> Finding[RegressionSpec]:
    position, distance = fit.sample.rows.positions(np.array([at])), rowwise(fit).cooks_distance[at]
    moves = np.abs(rest.estimates - fit.estimates) / norms(fit.solution.unshift(fit.solution.inverse).T)
    moved = max(slope_places(fit) or [0], key=lambda place: moves[place])
    text = fit.sample.table.row_names(position)[0]
    text += f" has Cook's distance {brief(distance)}." if distance == distance else " decides a coefficient alone."
    text += f" Without it, the coefficient of {fit.columns[moved].name} goes from {brief(fit.estimates[moved], 4)}"
    text += f" to {brief(rest.estimates[moved], 4)}"
    if rest.sigma < 0.95 * fit.sigma:
        text += f", and the residual SE from {brief(fit.sigma)} to {brief(rest.sigma)}"
    return Finding("Influential row", f"{text}. Check it for a mistake.", f"Exclude row {position[0] + 1:,}", rest.spec)


def _collinearity(fit: Fit) -> Iterator[Sized]:
    """Of a number that enters only once: a power or an interaction resembles its own parts harmlessly."""
    places = slope_places(fit)
    columns, used = [fit.columns[at] for at in places], [name for term in fit.formula.terms for name in names(*term)]
    single = [at for at, column in enumerate(columns) if len(column.term) == 1]
    lone = [at for at in single if columns[at].parts[0][1] is None and used.count(names(*columns[at].term)[0]) == 1]
    if len(single) < 2 or not lone:
        return
    among = correlations(fit).to_numpy()[:-1, :-1] - np.eye(len(columns))
    pairwise = 1 / np.maximum(1 - np.max(among**2, axis=1), 1e-16)
    inflation = slopes(fit)["vif"].to_numpy() if fit.formula.intercept else pairwise
    worst = max(lone, key=lambda at: inflation[at])
    partner = max((at for at in single if at != worst), key=lambda at: abs(among[worst, at]))
    (one,), (other,) = columns[worst].term, columns[partner].term
    text = f"{label(one)} is nearly given by the other predictors (VIF {brief(inflation[worst])})"
    others, named = [c.term[0] for c in columns if len(c.term) == 1 and c.term != (one,)], "the others"
    if among[worst, partner] ** 2 > 0.9 * (1 - 1 / inflation[worst]):
        text += f", above all by {label(other)} (r = {brief(among[worst, partner], 2)})"
        others, named = [other], label(other)
    remedy = f"Adjust {label(one)} for {named}"
    formula = editing.adjusted(fit.formula, one, list(dict.fromkeys(others)))
    if not fit.formula.intercept:  # adjusting would change the fit
        remedy, formula = f"Remove {label(one)}", editing.with_factors(fit.formula, [one], [])
    finding = Finding(
        "Collinearity",
        f"{text}, so their coefficients are hard to read apart.",
        remedy,
        replace(fit.spec, formula=formula),
    )
    yield (inflation[worst] / INFLATED) ** 0.5, finding
