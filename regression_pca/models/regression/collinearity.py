"""What each coefficient means when the predictors are correlated. All of it comes from the factor."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from regression_pca.linalg import Floats
from regression_pca.linalg.factor import norms
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.rowwise import rowwise


def slope_places(fit: Fit) -> list[int]:
    """The kept columns that vary, numbered among the kept."""
    return [at for at, column in enumerate(fit.solution.kept) if column and fit.factor.centred[:, column - 1].any()]


def correlations(fit: Fit) -> pd.DataFrame:
    """Among the model's columns, with the response last."""
    places = slope_places(fit)
    chosen = [*(fit.solution.kept[at] - 1 for at in places), -1]
    names = [*(fit.columns[at].name for at in places), fit.response]
    return pd.DataFrame(fit.factor.correlations[np.ix_(chosen, chosen)], names, names)


def slopes(fit: Fit) -> pd.DataFrame:
    """Each column's slope alone and in the model, its standardised coefficient and its variance inflation."""
    places = slope_places(fit)
    x = fit.factor.centred[:, [fit.solution.kept[at] - 1 for at in places]]
    y = fit.factor.centred[:, -1]
    lengths, y_length = norms(x), np.linalg.norm(y)
    correlation = (x / lengths).T @ (y / y_length)
    own = norms(fit.solution.r[int(fit.formula.intercept) :, places])
    return pd.DataFrame(
        {
            "term": [fit.columns[at].name for at in places],
            "correlation": correlation,
            "slope_alone": correlation * y_length / lengths,
            "slope_in_model": fit.estimates[places],
            "standardised": fit.estimates[places] * lengths / y_length,
            "vif": (own * norms(fit.solution.inverse[places].T)) ** 2,
        }
    )


@dataclass(frozen=True)
class Reversal:
    """A column whose coefficient has the opposite sign to its correlation with the response."""

    place: int  # among the kept columns
    correlation: float
    cause: int  # the column that accounts for most of the difference
    between: float  # their correlation


def reversals(fit: Fit) -> list[Reversal]:
    """The clear ones, the largest first.

    A column's correlation with y is its own standardised coefficient plus each other's times their correlation.
    """
    places, table = slope_places(fit), slopes(fit)
    among, beta = correlations(fit).to_numpy(), table["standardised"].to_numpy()
    clear = np.abs(fit.estimates) > fit.critical() * norms(fit.root.T)
    found = []
    for at in np.argsort(-np.abs(beta)).tolist():
        r = among[at, -1]
        if abs(r) > 0.2 and r * beta[at] < 0 and clear[places[at]]:
            cause = int(np.argmax(among[at, :-1] * beta * np.sign(r)))
            found.append(Reversal(places[at], r, places[cause], among[at, cause]))
    return found


def added_variable(fit: Fit, place: int) -> tuple[Floats, Floats]:
    """What is left of a column, and of the response, after the other columns. Their slope is the coefficient."""
    solution = fit.solution
    # The residual of a column on the others is X(XᵀX)⁻¹eⱼ, scaled so that the column's own weight is 1.
    row = solution.inverse[place].copy()
    unshifted = solution.inverse @ (row / (row @ row))
    left = fit.sample.map_rows(lambda block, _: solution.centre(block) @ unshifted)
    return left, left * fit.estimates[place] + rowwise(fit).residuals
