"""What is wrong with a model, judged by size as well as by chance, each with a change that addresses it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import bdtrc, fdtrc

from regression_pca.linalg import Floats
from regression_pca.linalg.factor import norms
from regression_pca.models.regression import editing
from regression_pca.models.regression.collinearity import correlations, slope_places, slopes
from regression_pca.models.regression.expressions import Call, label, names
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.rowwise import rowwise
from regression_pca.models.regression.spec import RegressionSpec
from regression_pca.wording import brief, percent

CHANCE = 0.01  # a pattern is reported only if it is this unlikely by chance, and at least as large as its limit:
CURVED = 0.04  # the share of the residual sum of squares that one square would explain
UNEVEN = 1.6  # the ratio of typical residuals between the outer thirds of the fitted values
TAILED = 0.01  # the share of rows beyond three standard deviations; a normal distribution has 0.0027
INFLUENTIAL = 0.5  # Cook's distance
INFLATED = 10  # variance inflation
MOST_SQUARES = 30


@dataclass(frozen=True)
class Finding:
    kind: str
    size: float  # in multiples of its limit
    text: str
    remedy: str
    remedied: RegressionSpec

    def __str__(self) -> str:
        return f"{self.kind}: {self.text} Remedy: {self.remedy}."


def diagnose(fit: Fit) -> list[Finding]:
    """The largest first."""
    if not fit.sigma or not fit.df_model or fit.df_residual < 3:
        return []
    checks = (_curvature, _unequal_spread, _heavy_tails, _influential_row, _collinearity)
    found = [finding for check in checks for finding in check(fit)]
    return sorted((finding for finding in found if finding.size >= 1), key=lambda finding: -finding.size)


def _logged(fit: Fit) -> tuple[str, RegressionSpec] | None:
    response = fit.formula.response
    if not isinstance(response, str) or rowwise(fit).observed.min() <= 0:
        return None
    formula = replace(fit.formula, response=Call("log", (response,)))
    return f"Take the log of {response}", replace(fit.spec, formula=formula)


def _robust(fit: Fit) -> tuple[str, RegressionSpec] | None:
    if fit.spec.se == "hc3" or np.isnan(rowwise(fit).standardised).any():
        return None
    return "Use robust (HC3) errors", replace(fit.spec, se="hc3")


def _curvature(fit: Fit) -> Iterator[Finding]:
    """How much of the residual each number term's square would explain."""
    solution = fit.solution
    places = [at for at in slope_places(fit) if fit.columns[at].parts[0][1] is None and len(fit.columns[at].term) == 1]
    places = sorted(places, key=lambda at: -abs(fit.estimates[at]) / np.linalg.norm(solution.inverse[at]))[
        :MOST_SQUARES
    ]
    if not places:
        return
    unit = norms(solution.r[:, places]) / abs(fit.factor.r[0, 0])

    def products(block: Floats, weights: Floats | None) -> Floats:
        y, x = block[:, -1], solution.centre(block)
        squares = (x[:, places] / unit) ** 2
        weighted = squares if weights is None else squares * weights[:, None]
        return np.vstack(
            [x.T @ weighted, (y - solution.fitted(x)) @ weighted, np.einsum("ij,ij->j", weighted, squares)]
        )

    sums = np.sum(fit.over_blocks(products), axis=0)
    left = sums[-1] - np.sum((solution.inverse.T @ sums[:-2]) ** 2, axis=0)
    shares = np.minimum(sums[-2] ** 2 / np.where(left > 1e-6 * sums[-1], left, np.inf) / fit.ss_residual, 1 - 1e-12)
    share, df = shares.max(), fit.df_residual - 1
    if fdtrc(1, df, share / (1 - share) * df) * len(places) > CHANCE:
        return
    (factor,) = fit.columns[places[int(shares.argmax())]].term
    text = f"The residuals bend with {label(factor)}: its square would explain {percent(share, 0)} of what is left."
    formulas = {f"Add the square of {label(factor)}": editing.with_terms(fit.formula, (editing.power(factor, 2),))}
    alone = editing.factors_of(fit.formula, label(factor)) == [factor]
    if (
        isinstance(factor, str)
        and alone
        and fit.data.head[factor].kind != "date"
        and fit.sample.column(factor).min() > 0
    ):
        formulas[f"Take the log of {factor}"] = editing.with_factors(fit.formula, [factor], [Call("log", (factor,))])
    remedy = min(formulas, key=lambda name: fit.refit(formula=formulas[name]).sigma if len(formulas) > 1 else 0)
    yield Finding("Curvature", share / CURVED, text, remedy, replace(fit.spec, formula=formulas[remedy]))


def _unequal_spread(fit: Fit) -> Iterator[Finding]:
    rows = rowwise(fit)
    low, high = np.quantile(rows.fitted[:: max(fit.n // 100_000, 1)], [1 / 3, 2 / 3])
    thirds = [np.abs(rows.weighted[side]) for side in (rows.fitted <= low, rows.fitted >= high)]
    if min(map(len, thirds)) < 5 or min(third.mean() for third in thirds) <= 0:
        return
    ratio = thirds[1].mean() / thirds[0].mean()
    error = np.sqrt(sum(third.var() / third.mean() ** 2 / len(third) for third in thirds))
    remedy = (_logged(fit) if ratio > 1 else None) or _robust(fit)
    if remedy and abs(np.log(ratio)) > 2.58 * error:
        times, where = max(ratio, 1 / ratio), "high" if ratio > 1 else "low"
        text = f"Residuals are {brief(times, 2)} times as large at {where} fitted values, so intervals mislead."
        yield Finding("Unequal spread", times / UNEVEN, text, *remedy)


def _heavy_tails(fit: Fit) -> Iterator[Finding]:
    standardised = rowwise(fit).standardised
    above, below = int(np.sum(standardised > 3)), int(np.sum(standardised < -3))
    share = (above + below) / fit.n
    remedy = (_logged(fit) if above > below else None) or _robust(fit)
    if remedy and share and bdtrc(above + below - 1, fit.n, 0.0027) < CHANCE:
        text = f"{percent(share)} of the rows lie over 3 standard deviations from the fit; normal errors give 0.3%."
        yield Finding("Heavy tails", share / TAILED, text, *remedy)


def _influential_row(fit: Fit) -> Iterator[Finding]:
    rows, solution = rowwise(fit), fit.solution
    at = np.array([np.nan_to_num(rows.cooks_distance).argmax()])
    distance = float(rows.cooks_distance[at[0]])
    block, weights = fit.sample.read(at)
    pull = rows.residuals[at[0]] * (1 if weights is None else weights[0]) / max(1 - rows.leverage[at[0]], 1e-12)
    change = -solution.unshift(solution.inverse @ solution.inverse.T @ solution.centre(block)[0]) * pull
    moved = max(slope_places(fit) or [0], key=lambda j: abs(change[j]) / np.linalg.norm(solution.inverse[j]))
    position = fit.sample.rows.positions(at)
    number = int(position[0]) + 1
    text = (
        f"{fit.sample.table.row_names(position)[0]} has Cook's distance {brief(distance)}. Without it, the coefficient "
        f"of {fit.columns[moved].name} goes from {brief(fit.estimates[moved], 4)} to "
        f"{brief(fit.estimates[moved] + change[moved], 4)}. Check it for a mistake."
    )
    without = replace(fit.spec, excluded=tuple(sorted((*fit.spec.excluded, number))))
    yield Finding("Influential row", distance / INFLUENTIAL, text, f"Exclude row {number:,}", without)


def _collinearity(fit: Fit) -> Iterator[Finding]:
    """Between different number columns: a power or an interaction resembles its own parts harmlessly."""
    columns = [fit.columns[at] for at in slope_places(fit)]
    used = [name for term in fit.formula.terms for name in names(*term)]
    simple = [at for at, c in enumerate(columns) if len(c.term) == 1 and c.parts[0][1] is None]
    lone = [at for at in simple if used.count(names(*columns[at].term)[0]) == 1]
    if len(simple) < 2 or not lone or not fit.formula.intercept:
        return
    inflation, among = slopes(fit)["vif"].to_numpy(), correlations(fit).to_numpy()
    worst = max(lone, key=lambda at: inflation[at])
    partner = max((at for at in simple if at != worst), key=lambda at: abs(among[worst, at]))
    one, other = columns[worst], columns[partner]
    text = (
        f"{one.name} is nearly given by the other predictors (VIF {brief(inflation[worst])}), above all by "
        f"{other.name} (r = {among[worst, partner]:.2f}), so their coefficients are hard to read apart."
    )
    spec = replace(fit.spec, formula=editing.adjusted(fit.formula, one.term[0], [other.term[0]]))
    yield Finding(
        "Collinearity", (inflation[worst] / INFLATED) ** 0.5, text, f"Adjust {one.name} for {other.name}", spec
    )
