import numpy as np
import pytest
from numpy.testing import assert_allclose
from statsmodels.nonparametric.smoothers_lowess import lowess as reference_lowess

from regression_pca.linalg.smoothing import lowess, quantiles_of_sorted
from regression_pca.linalg.solvers import COVARIANCE_RATIO, SOLVERS, Breakdown, correct_digits, normal_equations


@pytest.mark.parametrize("solver", [*SOLVERS, COVARIANCE_RATIO], ids=lambda solver: solver.name)
def test_each_solver_matches_numpy(solver, rng):
    x, y = np.column_stack([np.ones(50), rng.normal(size=50)]), rng.normal(size=50)
    assert_allclose(solver.solve(x, y)[0], np.linalg.lstsq(x, y)[0], rtol=1e-11)


def test_normal_equations_break_down_on_lauchli_matrix():
    with pytest.raises(Breakdown):
        normal_equations(np.array([[1, 1], [1e-9, 0], [0, 1e-9]]), np.ones(3))


def test_correct_digits_are_those_of_the_worst_coefficient():
    assert correct_digits(np.array([1 + 1e-9, 2.0002]), np.array([1.0, 2.0]), np.ones(2)) == pytest.approx(4)


@pytest.mark.parametrize(("n", "tolerance"), [(150, 1e-6), (30_000, 5e-3)])
def test_lowess_matches_statsmodels(rng, n, tolerance):
    x = rng.uniform(0, 6, n)
    y, at = np.sin(x) + rng.normal(size=n), np.linspace(0.2, 5.8, 9)
    assert_allclose(lowess(x, y, at), reference_lowess(y, x, it=0, xvals=at), atol=tolerance)


def test_quantiles_match_numpy(rng):
    values, shares = np.sort(rng.normal(size=14)), np.linspace(0, 1, 5)
    assert_allclose(quantiles_of_sorted(values, shares), np.quantile(values, shares))
