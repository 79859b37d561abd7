import numpy as np
import pandas as pd
import pytest

import regression_pca as rp


def frame(rng, n, make):
    x, z, e = rng.uniform(1, 10, n), rng.normal(size=n), rng.normal(size=n)
    return pd.DataFrame({"x": x, "z": z, "y": make(x, e)})


def kinds(fit):
    return [finding.kind for finding in fit.diagnose()]


@pytest.mark.parametrize("n", [200, 50_000])
def test_a_right_model_has_no_findings(rng, n):
    assert kinds(rp.regress(frame(rng, n, lambda x, e: x + e), "y ~ x + z")) == []


def test_a_significant_but_tiny_bend_is_not_reported(rng):
    data = frame(rng, 50_000, lambda x, e: x + 0.01 * x**2 + e)
    assert rp.regress(data, "y ~ x + I(x^2)").coefficients["p_value"][2] < 1e-20
    assert kinds(rp.regress(data, "y ~ x")) == []


@pytest.mark.parametrize(
    ("make", "kind", "remedy"),
    [
        (lambda x, e: (x - 5) ** 2 + e, "Curvature", "Add the square of x"),
        (lambda x, e: 20 * np.log(x) + e, "Curvature", "Take the log of x"),
        (lambda x, e: np.exp(0.2 * x + 0.4 * e), "Unequal spread", "Take the log of y"),
        (lambda x, e: x + e * x - 30, "Unequal spread", "Use robust (HC3) errors"),
        (lambda x, e: x + e**3, "Heavy tails", "Use robust (HC3) errors"),
    ],
)
def test_each_fault_is_found_and_its_remedy_removes_it(rng, make, kind, remedy):
    fit = rp.regress(frame(rng, 2_000, make), "y ~ x + z")
    finding = next(finding for finding in fit.diagnose() if finding.kind == kind)
    assert finding.remedy == remedy
    assert kind not in kinds(fit.apply(finding))


def test_diamonds_lead_with_row_24068(diamonds):
    fit = rp.regress(diamonds, "price ~ carat + depth + table + x + y + z")
    first = fit.diagnose()[0]
    assert "Row 24,068 has Cook's distance 22.8" in first.text
    assert "y goes from 66.32 to 386.7" in first.text
    assert fit.apply(first).estimates[5] == pytest.approx(386.7, abs=0.05)
    assert "Collinearity" in kinds(fit)


def test_a_square_is_not_collinear_with_its_own_column(rng):
    assert kinds(rp.regress(frame(rng, 500, lambda x, e: x + e), "y ~ x + I(x^2) + z")) == []
