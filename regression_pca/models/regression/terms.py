"""Whole terms: Type II F tests and generalised variance inflation."""

from collections import defaultdict

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from regression_pca.linalg import Floats
from regression_pca.linalg.factor import triangle
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.formula import Term, label_term


def places_of_terms(fit: Fit) -> dict[Term, list[int]]:
    """Where each term's coefficients stand among the kept ones."""
    places = defaultdict(list)
    for at, column in enumerate(fit.columns):
        places[column.term].append(at)
    return {term: places[term] for term in fit.formula.terms}


def term_table(fit: Fit) -> pd.DataFrame:
    """Each term is tested after all the others, apart from the interactions that contain it."""
    places = places_of_terms(fit)
    interactions = [term for term in places if len(term) > 1]
    rows = []
    for term, own in places.items():
        containing = [at for other in interactions if set(term) < set(other) for at in places[other]]
        f = fit.wald(own, containing)
        rows.append((label_term(term), len(own), f, fdtrc(len(own), fit.df_residual, f), _inflation(fit, own)))
    return pd.DataFrame(rows, columns=["term", "df", "f_statistic", "p_value", "vif"])


def _inflation(fit: Fit, own: list[int]) -> float:
    """det(V) det(XᵀX) over the term's own centred columns, which is 1 if they are orthogonal to the rest."""
    if not own:
        return np.nan
    centred = fit.solution.r[int(fit.formula.intercept) :]
    return float(np.exp(min(2 * (_log_volume(centred[:, own]) + _log_volume(fit.solution.inverse[own].T)), 700)))


def _log_volume(a: Floats) -> float:
    return float(np.log(np.abs(np.diag(triangle(a)))).sum())
