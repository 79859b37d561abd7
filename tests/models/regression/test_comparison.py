import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import regression_pca as rp


def test_nested_models_are_compared_on_shared_rows_as_in_r(r, penguins):
    small, large = "body_mass_g ~ bill_depth_mm", "body_mass_g ~ bill_depth_mm + sex + species"
    result = rp.regress(penguins, small).compare(rp.regress(penguins, large))
    setup = f"d <- na.omit(d); a <- lm({small}, d); b <- lm({large}, d); t <- anova(a, b)"
    test, aic = r(penguins, setup, "c(t$F[2], t$Df[2], t$Res.Df[2], t$Pr[2])", "c(AIC(a), AIC(b))")
    assert_allclose(list(vars(result.f_test).values()), test)
    assert_allclose(result.statistics.loc["aic"], aic)
    assert "333 rows that they share" in result.notes[0]


def test_leave_one_out_error_equals_refitting(arrests):
    result = rp.regress(arrests, "Murder ~ Rape").compare(rp.regress(arrests, "Murder ~ Assault + UrbanPop"))
    predicted = cross_val_predict(LinearRegression(), arrests[["Rape"]], arrests["Murder"], cv=LeaveOneOut())
    assert result.statistics["first"]["leave_one_out_rmse"] == pytest.approx(
        np.sqrt(np.mean((predicted - arrests["Murder"]) ** 2))
    )
    assert result.f_test is None


def test_aic_is_never_compared_across_responses(arrests):
    result = rp.regress(arrests, "Murder ~ Rape").compare(rp.regress(arrests, "log(Murder) ~ Rape + Assault"))
    assert result.statistics.index.tolist() == ["n", "coefficients"]
    assert result.f_test is None


def test_different_tables_are_refused(arrests):
    with pytest.raises(rp.InputError, match="different tables"):
        rp.regress(arrests, "Murder ~ Rape").compare(rp.regress(arrests * 2, "Murder ~ Rape"))


@pytest.mark.parametrize("standardise", [True, False])
def test_regression_on_components_matches_a_scikit_learn_pipeline(arrests, standardise):
    x, y = arrests.drop(columns="Murder"), arrests["Murder"]
    result = rp.regress(arrests, "Murder ~ Assault + UrbanPop + Rape").on_components(standardise)
    for k in (1, 2, 3):
        model = make_pipeline(StandardScaler(with_std=standardise), PCA(k, svd_solver="full"), LinearRegression())
        predicted = cross_val_predict(model, x, y, cv=PredefinedSplit(result.folds))
        assert result.error[k] == pytest.approx(np.sqrt(np.mean((predicted - y) ** 2)))
        beta = result.coefficients(k)
        assert_allclose(beta.iloc[0] + x @ beta.iloc[1:], model.fit(x, y).predict(x))
