import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

import regression_pca as rp


@pytest.mark.parametrize("standardise", [True, False])
def test_arrests_match_prcomp(r, arrests, standardise):
    result = rp.pca(arrests, standardise=standardise, components=4)
    variance, weights, scores = r(
        arrests, f"p <- prcomp(d, scale. = {str(standardise).upper()})", "p$sdev^2", "t(p$rotation)", "t(p$x)"
    )
    signs = np.sign(result.kept[0] * weights[:4])
    assert_allclose(result.variance, variance)
    assert_allclose(result.weights * signs, weights.reshape(4, 4))
    assert_allclose(result.scores * signs, scores.reshape(50, 4))


@pytest.mark.parametrize(("n", "p", "offset"), [(100_000, 5, 1e8), (7, 1_500, 1e8), (12, 12, 0)])
def test_tall_and_wide_tables_match_scikit_learn(rng, n, p, offset):
    x = pd.DataFrame(rng.normal(size=(n, p)) * np.linspace(1, 3, p) + offset)
    result, wanted = rp.pca(x, standardise=False), PCA(svd_solver="full").fit((x - offset).to_numpy())
    assert len(result.variance) == min(n - 1, p)
    assert_allclose(result.variance, wanted.explained_variance_[: n - 1], rtol=1e-9)
    assert_allclose(np.abs(wanted.components_[:2] @ result.kept), np.eye(2), atol=1e-8)


def test_the_largest_weight_is_positive_unless_flipped(arrests):
    result, flipped = rp.pca(arrests), rp.pca(arrests, flip=[2])
    assert (result.weights.max() == result.weights.abs().max()).all()
    assert_allclose(flipped.scores, result.scores * [1, -1])


def test_what_is_left_out_is_named(penguins):
    result = rp.pca(penguins.assign(batch=0.1, blank=np.nan, id=range(344)))
    assert (result.n, len(result.variables)) == (342, 4)
    assert all(name in " ".join(result.notes) for name in ("2 rows", "batch", "blank", "id"))


def test_new_rows_use_the_fits_own_means_and_match_by_name(arrests):
    result = rp.pca(arrests, log=True, equal_totals=True, top=3)
    new = arrests.iloc[:3, ::-1].copy()
    new.iloc[1, 0] = np.nan
    got = result.transform(new)
    assert_allclose(got.iloc[[0, 2]], result.scores.loc[[1, 3]])
    assert got.loc["Alaska"].isna().all()


def test_steps_run_in_their_order(rng):
    counts = pd.DataFrame(rng.poisson(rng.uniform(0, 50, 1_200), (8, 1_200)))
    logged = np.log2(1 + counts.div(counts.sum(axis=1), axis=0) * 1e6)
    wanted = PCA(svd_solver="full").fit(logged[logged.var().nlargest(100).index].to_numpy())
    result = rp.pca(counts, equal_totals=True, log=True, top=100, standardise=False)
    assert_allclose(result.variance, wanted.explained_variance_[:7])


@pytest.mark.parametrize(("n", "p"), [(300, 12), (25, 60)])
def test_imputation_recovers_a_table_of_low_rank(rng, n, p):
    whole = pd.DataFrame(rng.normal(size=(n, 2)) @ rng.normal(size=(2, p)) + 100)
    gappy = whole.mask(rng.random((n, p)) < 0.15)
    result = rp.pca(gappy, impute=True, standardise=False)
    assert result.n == n
    assert_allclose(result.reconstruction(), whole, atol=0.01)


def test_imputation_is_offered_when_many_rows_are_lost(rng):
    result = rp.pca(pd.DataFrame(rng.normal(size=(200, 6))).mask(rng.random((200, 6)) < 0.1))
    (finding,) = result.diagnose()
    assert (result.n < 150, result.apply(finding).n) == (True, 200)


def test_units_and_totals_are_caught(arrests, rng):
    assert "Assault holds 95.6%" in rp.pca(arrests, standardise=False).diagnose()[0].text
    assert rp.pca(arrests).diagnose() == []
    counts = rp.pca(pd.DataFrame(rng.poisson(np.outer(rng.uniform(1, 9, 30), rng.uniform(20, 90, 40)))))
    assert [finding.kind for finding in counts.diagnose()] == ["Totals decide"]
    assert counts.apply(counts.diagnose()[0]).proportion[0] < 0.3


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"columns": ["species", "body_mass_g"]}, "species holds text"),
        ({"columns": ["body_mass_g"]}, "at least two"),
        ({"components": 9}, "no component 9"),
        ({"log": "log", "columns": ["zero", "body_mass_g"]}, "zero is 0 in row 1"),
    ],
)
def test_refusals_name_the_cause(penguins, options, said):
    with pytest.raises(rp.InputError, match=said):
        rp.pca(penguins.assign(zero=0), **options)
