"""Two models on the rows that both can use."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from regression_pca.errors import InputError
from regression_pca.linalg.blocks import map_blocks
from regression_pca.linalg.factor import Factor, norms
from regression_pca.linalg.least_squares import independent
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.rowwise import rowwise
from regression_pca.wording import count


@dataclass(frozen=True)
class FTest:
    f_statistic: float
    df: int
    df_residual: int
    p_value: float


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    first: Fit
    second: Fit
    coefficients: pd.DataFrame  # term, first, second
    statistics: pd.DataFrame  # a row for each statistic; those that cannot be compared are left out
    f_test: FTest | None  # if one model lies within the other
    notes: list[str]


def compare(first: Fit, second: Fit) -> Comparison:
    if first.sample.table.columns is not second.sample.table.columns and not _same_values(first, second):
        raise InputError("The two models are fitted to different tables.", "Fit both to the same one.")
    notes = []
    if not np.array_equal(first.sample.rows.positions(), second.sample.rows.positions()):
        before = (first.n, second.n)
        first, second = _on_rows_of(first, second), _on_rows_of(second, first)
        notes.append(
            f"Both are refitted on the {count(first.n, 'row')} that they share ({before[0]:,} and {before[1]:,})."
        )
    same_response = first.formula.response == second.formula.response
    same_scale = same_response and first.spec.weights == second.spec.weights
    if not same_response:
        notes.append(
            f"AIC, R² and errors cannot be compared between the responses {first.response} and {second.response}."
        )
    elif not same_scale:
        notes.append("R² and errors cannot be compared between models with different weights.")
    same_baseline = first.formula.intercept == second.formula.intercept
    if same_scale and not same_baseline:
        notes.append("R² cannot be compared, because without an intercept it is measured from zero.")
    measures = {
        "n": (True, lambda fit: fit.n),
        "coefficients": (True, lambda fit: fit.rank),
        "adj_r_squared": (same_scale and same_baseline, lambda fit: fit.adj_r_squared),
        "aic": (same_response, lambda fit: fit.aic),
        "bic": (same_response, lambda fit: fit.bic),
        "leave_one_out_rmse": (same_scale, lambda fit: rowwise(fit).leave_one_out_rmse),
    }
    rows = {name: (measure(first), measure(second)) for name, (comparable, measure) in measures.items() if comparable}
    one, two = (dict(fit.coefficients[["term", "estimate"]].to_numpy()) for fit in (first, second))
    return Comparison(
        first,
        second,
        pd.DataFrame(
            [(term, one.get(term, np.nan), two.get(term, np.nan)) for term in one | two],
            columns=["term", "first", "second"],
        ),
        pd.DataFrame.from_dict(rows, orient="index", columns=["first", "second"], dtype=float),
        _f_test(*sorted((first, second), key=lambda fit: fit.rank)) if same_scale else None,
        notes,
    )


def _same_values(first: Fit, second: Fit) -> bool:
    one, two = first.sample.table, second.sample.table
    return all(
        name in one and name in two and np.array_equal(one[name].values, two[name].values, equal_nan=True)
        for name in {*first.spec.columns, *second.spec.columns}
    )


def _on_rows_of(fit: Fit, other: Fit) -> Fit:
    """Refitted without the rows that `other` leaves out."""
    keep = ~np.isnan(other.sample.rows.place(np.zeros(other.n)) + fit.sample.rows.place(np.zeros(fit.n)))
    return fit.of(replace(fit.sample.table, keep=keep), fit.spec)


def _f_test(small: Fit, large: Fit) -> FTest | None:
    """Nesting is judged by the columns' span, so that x lies within adjust(x, z) + z."""
    if small.rank == large.rank or not large.sigma:
        return None

    def both(part: slice) -> Factor:
        one, two = large.sample.read(part)[0], small.sample.read(part)[0]
        return Factor.of_block(np.hstack([one[:, :1], one[:, large.solution.kept], two[:, small.solution.kept]]))

    joint = Factor.merge(map_blocks(both, large.n, large.rank + small.rank)).without_ones()
    if len(independent(joint, norms(joint))) > large.rank:
        return None
    df = large.rank - small.rank
    f = max(small.ss_residual - large.ss_residual, 0) / df / large.sigma**2
    return FTest(f, df, large.df_residual, float(fdtrc(df, large.df_residual, f)))
