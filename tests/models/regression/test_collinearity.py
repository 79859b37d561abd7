import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from statsmodels.stats.outliers_influence import variance_inflation_factor

import regression_pca as rp
from regression_pca.models.regression.collinearity import reversals

X = ["carat", "depth", "table", "x", "y", "z"]


@pytest.fixture(scope="module")
def fit(diamonds):
    return rp.regress(diamonds, "price ~ " + " + ".join(X))


def test_slopes_match_statsmodels(fit, diamonds):
    scaled, design = diamonds[[*X, "price"]] / diamonds[[*X, "price"]].std(), sm.add_constant(diamonds[X]).to_numpy()
    assert_allclose(fit.slopes["standardised"], sm.OLS(scaled["price"], sm.add_constant(scaled[X])).fit().params[1:])
    assert_allclose(fit.slopes["slope_alone"], [np.polyfit(diamonds[name], diamonds["price"], 1)[0] for name in X])
    assert_allclose(fit.slopes["vif"], [variance_inflation_factor(design, at) for at in range(1, 7)])
    assert_allclose(fit.correlations, diamonds[[*X, "price"]].corr())


def test_carat_is_why_x_reverses(fit):
    (reversal,) = reversals(fit)
    assert (fit.columns[reversal.place].name, fit.columns[reversal.cause].name) == ("x", "carat")


def test_adjusting_keeps_one_coefficient_and_moves_the_other(fit, diamonds):
    adjusted = rp.regress(diamonds, "price ~ carat + depth + table + adjust(x, carat) + y + z")
    assert adjusted.estimates[[1, 4]].round(2).tolist() == [7650.29, -1315.67]
    assert_allclose(adjusted.predict(diamonds[:5])["fit"], fit.rows["fitted"][:5])


def test_added_variable_is_two_sets_of_residuals(fit, diamonds):
    others = sm.add_constant(diamonds[X].drop(columns="x"))
    wanted = np.column_stack([sm.OLS(diamonds[name], others).fit().resid for name in ("x", "price")])
    assert_allclose(fit.added_variable("x"), wanted, atol=1e-6)
