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


def test_few_clean_rows_are_seldom_blamed(rng):
    fits = (rp.regress(pd.DataFrame(rng.normal(size=(12, 4)), columns=list("abcy")), "y ~ .") for _ in range(100))
    assert sum(bool(kinds(fit)) for fit in fits) < 10


@pytest.mark.parametrize(("column", "typed"), [("Hwt", 999), ("Bwt", 1e9)])
def test_one_mistyped_value_is_found(data, column, typed):
    cats = pd.read_csv(data / "cats.csv")
    cats.loc[39, column] = typed
    assert rp.regress(cats, "Hwt ~ Bwt").diagnose()[0].remedy == "Exclude row 40"


def test_spread_that_differs_by_level_is_measured(rng, monkeypatch):
    monkeypatch.setattr("regression_pca.linalg.blocks.MOST_ROWS", 30)
    data = pd.DataFrame({"g": ["a"] * 160 + ["b"] * 40, "y": np.r_[rng.normal(0, 10, 160), rng.normal(25, 1, 40)]})
    (finding,) = rp.regress(data, "y ~ g").diagnose()
    sizes = (data["y"] - data.groupby("g")["y"].transform("mean")).abs().groupby(data["g"]).mean()
    assert finding.text.startswith(f"Residuals are {sizes['a'] / sizes['b']:.2g} times as large")


@pytest.mark.parametrize(
    ("formula", "remedy"),
    [
        ("y ~ x", "Add the square and cube of x"),
        ("y ~ x + I(x^2)", "Add the cube of x"),
        ("y ~ x:z + x", "Add the square and cube of x"),
    ],
)
def test_an_s_shaped_bend_is_found(rng, formula, remedy):
    assert rp.regress(frame(rng, 300, lambda x, e: (x - 5.5) ** 3 + e), formula).diagnose()[0].remedy == remedy


def test_collinearity_with_a_category_is_adjusted_away(rng):
    data = frame(rng, 300, lambda x, e: e).assign(g=np.resize(["a", "b"], 300))
    fit = rp.regress(data.assign(x=data["x"] + 100 * (data["g"] == "b")), "y ~ x + z + g")
    (finding,) = fit.diagnose()
    adjusted = fit.apply(finding)
    assert finding.remedy == "Adjust x for g"
    assert (kinds(adjusted), adjusted.estimates[1]) == ([], pytest.approx(fit.estimates[1]))
