import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import regression_pca as rp

MODELS = [
    "body_mass_g ~ flipper_length_mm",
    "body_mass_g ~ flipper_length_mm - 1",
    "body_mass_g ~ species + bill_depth_mm - 1",
    "log(body_mass_g) ~ sqrt(bill_length_mm) * species + sex",
    "body_mass_g ~ species * island",
    "body_mass_g ~ bill_depth_mm:species",
    "body_mass_g ~ species:sex",
    "body_mass_g ~ species / bill_depth_mm + I(bill_depth_mm^2)",
]


@pytest.mark.parametrize("weights", [None, "bill_length_mm"])
@pytest.mark.parametrize("formula", MODELS)
def test_everything_in_summary_lm_matches_r(r, penguins, formula, weights):
    fit = rp.regress(penguins, formula, weights=weights)
    table = fit.coefficients.dropna()
    ours = {
        "coef(m)": fit.coefficients["estimate"],
        "t(coef(s))": table[["estimate", "std_error", "statistic", "p_value"]].to_numpy().ravel(),
        "t(na.omit(confint(m)))": table[["conf_low", "conf_high"]].to_numpy().ravel(),
        "c(s$sigma, s$r.squared, s$adj.r.squared)": [fit.sigma, fit.r_squared, fit.adj_r_squared],
        "s$fstatistic": [fit.f_statistic, fit.df_model, fit.df_residual],
        "c(AIC(m), BIC(m), logLik(m), nobs(m))": [fit.aic, fit.bic, fit.log_likelihood, fit.n],
        "as.integer(names(resid(m)))": fit.rows.index,
        "c(fitted(m), resid(m))": np.r_[fit.rows["fitted"], fit.rows["residual"]],
        "c(hatvalues(m), rstandard(m))": np.r_[fit.rows["leverage"], fit.rows["standardised_residual"]],
        "cooks.distance(m)": fit.rows["cooks_distance"],
    }
    theirs = r(penguins, f"m <- lm({formula}, d, weights = {weights or 'NULL'}); s <- summary(m)", *ours)
    for (name, got), wanted in zip(ours.items(), theirs, strict=True):
        assert_allclose(got, wanted, rtol=1e-7, atol=1e-300 if "coef" in name else 1e-8, err_msg=name)


def test_cats_give_the_textbook_line(data):
    fit = rp.regress(data / "cats.csv", "Hwt ~ Bwt")
    assert_allclose(fit.estimates, [-0.356662432884934, 4.03406269845852], rtol=1e-13)
    assert fit.rmse == pytest.approx(1.45237334842751 * (142 / 144) ** 0.5)


@pytest.mark.parametrize("formula", ["Hwt ~ Bwt", "Hwt ~ Bwt - 1"])
def test_the_two_r_squareds_agree_only_with_an_intercept(data, formula):
    fit = rp.regress(data / "cats.csv", formula)
    observed = fit.rows["fitted"] + fit.rows["residual"]
    assert fit.squared_correlation == pytest.approx(np.corrcoef(observed, fit.rows["fitted"])[0, 1] ** 2)
    assert (fit.squared_correlation == pytest.approx(fit.r_squared)) == fit.formula.intercept


@pytest.mark.parametrize("weights", [None, "bill_length_mm"])
def test_hc3_matches_statsmodels(penguins, weights):
    formula, rows = "body_mass_g ~ species + bill_depth_mm", penguins.dropna(subset="body_mass_g")
    fit = rp.regress(rows, formula, weights=weights, se="hc3")
    wanted = smf.wls(formula, rows, weights=rows[weights] if weights else 1).fit(cov_type="HC3", use_t=True)
    assert_allclose(fit.coefficients[["std_error", "p_value"]], np.c_[wanted.bse, wanted.pvalues], rtol=1e-8)
    assert fit.f_statistic == pytest.approx(wanted.fvalue)


def test_many_blocks_give_the_answer_of_one(rng):
    frame = pd.DataFrame(rng.normal(size=(150_000, 3)), columns=["a", "b", "y"]).assign(
        g=rng.choice(list("pqr"), 150_000)
    )
    frame.loc[::97, "a"] = np.nan
    fit, wanted = rp.regress(frame, "y ~ g + a * b"), smf.ols("y ~ g + a * b", frame).fit()
    assert_allclose(fit.coefficients[["estimate", "std_error"]], np.c_[wanted.params, wanted.bse], rtol=1e-9)
    assert_allclose(fit.rows["residual"], wanted.resid, atol=1e-10)


def test_type_two_tests_and_gvif_match_r(r, penguins):
    fit = rp.regress(penguins, "body_mass_g ~ bill_depth_mm * species + sex")
    setup = """d <- na.omit(d); m <- lm(body_mass_g ~ bill_depth_mm * species + sex, d)
        ss <- function(f) deviance(lm(paste("body_mass_g ~", f), d)); main <- ss("bill_depth_mm + species + sex")
        R <- cov2cor(vcov(m)[-1, -1]); term <- m$assign[-1]
        part <- function(k) det(R[k, k, drop = FALSE])"""
    gains = """c(ss("species + sex") - main, (ss("bill_depth_mm + sex") - main) / 2,
        ss("bill_depth_mm * species") - deviance(m), (main - deviance(m)) / 2) / sigma(m)^2"""
    f, gvif = r(penguins, setup, gains, "sapply(1:4, function(j) part(term == j) * part(term != j) / det(R))")
    assert_allclose(fit.terms[["f_statistic", "vif"]], np.c_[f, gvif], rtol=1e-8)
    assert fit.terms["df"].tolist() == [1, 2, 1, 2]


def test_a_baseline_changes_the_coefficients_but_not_the_fit(penguins):
    fit = rp.regress(penguins, "body_mass_g ~ species", baselines={"species": "Gentoo"})
    means = penguins.groupby("species")["body_mass_g"].mean()
    assert fit.coefficients["term"].tolist() == ["(Intercept)", "species[Adelie]", "species[Chinstrap]"]
    assert_allclose(fit.estimates, [means.Gentoo, means.Adelie - means.Gentoo, means.Chinstrap - means.Gentoo])


def test_rows_keep_their_numbers_past_missing_values(penguins):
    fit = rp.regress(penguins, "body_mass_g ~ bill_depth_mm", exclude=[6])
    assert fit.rows.index[:5].tolist() == [1, 2, 3, 5, 7]
    assert_allclose(fit.estimates, smf.ols("body_mass_g ~ bill_depth_mm", penguins.drop(5)).fit().params)
    assert fit.notes == [
        "Row 6 is excluded.",
        "2 rows left out for missing values in body_mass_g (2) and bill_depth_mm (2).",
    ]


def test_constant_terms_and_zero_weights_are_left_out_by_name(rng):
    frame = pd.DataFrame({"x": rng.normal(size=9), "k": 0.1, "g": "one", "y": rng.normal(size=9), "w": [0] + [1] * 8})
    fit = rp.regress(frame, "y ~ k + x + g", weights="w")
    assert fit.notes == ["1 row left out for a weight of zero.", "Left out as constant: k and g."]
    assert fit.aic == pytest.approx(smf.ols("y ~ x", frame[1:]).fit().aic + 2)


def test_a_perfect_fit_has_no_tests():
    fit = rp.regress(pd.DataFrame({"x": [0.1, 0.2, 0.4, 0.7], "y": [1.3, 1.6, 2.2, 3.1]}), "y ~ x")
    assert (fit.sigma, fit.r_squared) == (0, 1)
    assert fit.coefficients["p_value"].isna().all()


@pytest.mark.parametrize(
    ("formula", "options", "said"),
    [
        ("y ~ log(x)", {}, r"x is 0 in row 1\. Use log1p\(x\)"),
        ("y ~ name", {}, "name has 5 different values"),
        ("y ~ x + I(x^2) + I(x^3) + I(x^4) + I(x^5)", {}, "6 terms but only 5"),
        ("k ~ x", {}, "k, is constant"),
        ("name ~ x", {}, "not a number"),
        ("y ~ X", {}, "Did you mean “x”"),
        ("y ~ sqrt(name)", {}, "name is a category"),
        ("y ~ x", {"weights": "y"}, "negative in row 2"),
        ("y ~ x", {"exclude": [9]}, "no row 9"),
    ],
)
def test_refusals_name_the_cause(formula, options, said):
    frame = pd.DataFrame({"y": [1, -2, 4, 3, 7], "x": [0, 1, 2, 4, 9], "k": 3, "name": list("abcde")})
    with pytest.raises(rp.InputError, match=said):
        rp.regress(frame, formula, **options)


def test_a_model_past_the_column_limit_is_refused(rng):
    frame = pd.DataFrame(
        {"y": rng.normal(size=5_000), "a": rng.integers(60, size=5_000), "b": rng.integers(60, size=5_000)}
    )
    with pytest.raises(rp.InputError, match="2,000 columns"):
        rp.regress(frame, "y ~ factor(a) * factor(b)")


@pytest.mark.parametrize("width", [2, 300])
def test_editing_a_dataframe_afterwards_changes_no_result(rng, width):
    frame = pd.DataFrame(rng.normal(size=(50, width))).add_prefix("x")
    before = frame.copy()
    fit, components = rp.regress(frame, "x0 ~ x1"), rp.pca(frame, ["x0", "x1"])
    frame.loc[frame["x0"] > 0, "x0"] = 100.0
    frame.iloc[:, 1] = 0.0
    assert_allclose(fit.coefficients["estimate"], np.polyfit(before["x1"], before["x0"], 1)[::-1])
    assert_allclose(components.scores, rp.pca(before, ["x0", "x1"]).scores)


def test_a_dot_takes_in_the_weights_as_in_r(r, rng):
    frame = pd.DataFrame(rng.uniform(1, 2, (30, 3)), columns=["y", "x", "w"])
    (wanted,) = r(frame, "", "coef(lm(y ~ ., d, weights = w))")
    assert_allclose(rp.regress(frame, "y ~ .", weights="w").coefficients["estimate"], wanted)
