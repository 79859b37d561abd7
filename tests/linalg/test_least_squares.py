"""Rank and accuracy, against exact rational arithmetic."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import regression_pca as rp


def exact(x, y):
    rows = [[Fraction(value) for value in row] for row in np.column_stack([x, y]).tolist()]
    p = x.shape[1]
    system = [[sum(row[i] * row[j] for row in rows) for j in range(p + 1)] for i in range(p)]
    for i in range(p):
        system[i] = [value / system[i][i] for value in system[i]]
        for k in set(range(p)) - {i}:
            system[k] = [a - system[k][i] * b for a, b in zip(system[k], system[i], strict=True)]
    return np.array([float(row[-1]) for row in system])


@pytest.mark.parametrize(("low", "high", "degree", "noise"), [(0, 20, 5, 1e7), (-9, -3, 10, 0.01), (1950, 2020, 3, 1)])
def test_ill_conditioned_polynomials_keep_twelve_digits(rng, low, high, degree, noise):
    x = np.linspace(low, high, 41)
    y = np.sin(x) + noise * rng.normal(size=41)
    fit = rp.regress(pd.DataFrame({"x": x, "y": y}), "y ~ x + " + " + ".join(f"I(x^{k})" for k in range(2, degree + 1)))
    powers = np.column_stack([np.power(x, float(k)) for k in range(degree + 1)])
    assert_allclose(fit.coefficients["estimate"], exact(powers, y), rtol=1e-12)


def test_refinement_runs_on_a_large_ill_conditioned_model():
    x = np.tile(np.arange(21.0), 5_000)
    fit = rp.regress(
        pd.DataFrame({"x": x, "y": sum(x**k for k in range(8))}),
        "y ~ x + " + " + ".join(f"I(x^{k})" for k in range(2, 8)),
    )
    assert_allclose(fit.coefficients["estimate"], 1, rtol=1e-12)


def test_the_later_of_dependent_columns_is_left_out(rng):
    frame = pd.DataFrame(rng.normal(size=(30, 3)).round(3), columns=["a", "b", "y"]).eval("c = a + b")
    assert rp.regress(frame, "y ~ a + b + c").coefficients["estimate"].isna().tolist() == [False] * 3 + [True]
    assert "b." in rp.regress(frame, "y ~ c + a + b").notes[-1]


def test_a_small_difference_of_large_columns_is_dependent(rng):
    start, duration = (1.7e9 + rng.uniform(0, 1e5, 30)).round(3), rng.uniform(0, 9, 30).round(3)
    frame = pd.DataFrame({"start": start, "end": start + duration, "duration": duration, "y": rng.normal(size=30)})
    assert rp.regress(frame, "y ~ start + end + duration").rank == 3


def test_values_near_1e8_are_not_taken_for_constant(rng):
    x, y = rng.normal(size=(2, 50)).round(3)
    fit = rp.regress(pd.DataFrame({"x": x + 1e8, "y": y}), "y ~ x")
    assert_allclose(fit.estimates, exact(np.column_stack([np.ones(50), x + 1e8]), y), rtol=1e-13)
