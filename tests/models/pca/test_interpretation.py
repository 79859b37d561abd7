import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import regression_pca as rp
from regression_pca.models.pca.rotation import into_leading_plane, within_pair


def test_murder_as_a_weight_a_loading_and_after_varimax(arrests):
    result = rp.pca(arrests)
    rotated = result.factors(varimax=True)
    figures = [result.weights, result.loadings, rotated.loadings]
    assert [round(table.loc["Murder"].iloc[0], 3) for table in figures] == [0.536, 0.844, 0.939]
    assert round(rotated.communality["Murder"], 3) == 0.885


def test_varimax_matches_r(r, data):
    countries = pd.read_csv(data / "countries.csv").select_dtypes("number").dropna()
    factors = rp.pca(countries, components=3).factors(varimax=True)
    setup = "p <- prcomp(d, scale. = TRUE); a <- varimax(p$rotation[, 1:3] %*% diag(p$sdev[1:3]), eps = 1e-15)$loadings"
    (wanted,) = r(countries, setup, "abs(a[, order(-colSums(a^2))])")
    assert_allclose(factors.loadings.abs().to_numpy().ravel("F"), wanted, atol=1e-6)
    assert_allclose(factors.scores.cov(), np.eye(3), atol=1e-12)
    assert_allclose(np.corrcoef(countries.T, factors.scores.T)[:5, 5:], factors.loadings, atol=1e-12)


def test_correlations_differ_from_loadings_without_standardising(arrests):
    result = rp.pca(arrests, standardise=False)
    assert_allclose(result.correlations, np.corrcoef(arrests.T, result.scores.T)[:4, 4:])
    assert_allclose(result.loadings, result.correlations.mul(arrests.std(), axis=0))
    assert_allclose(result.contributions.sum(), 1)


def test_compression_loses_exactly_the_dropped_variance(arrests):
    result = rp.pca(arrests)
    whole, kept = result.matrices()
    assert_allclose(whole, arrests.corr())
    assert np.linalg.norm(whole - kept) == pytest.approx(np.linalg.norm(result.variance[2:]))
    assert_allclose((arrests - result.reconstruction().to_numpy()).std(), result.reconstruction_error)


def test_unusual_rows(arrests, rng):
    every, two = rp.pca(arrests, components=4), rp.pca(arrests)
    centred = (arrests - arrests.mean()).to_numpy()
    assert_allclose(every.unusual()["t_squared"], np.sum(centred @ np.linalg.inv(arrests.cov()) * centred, axis=1))
    assert_allclose(two.unusual()["distance"], np.linalg.norm(every.scores[["PC3", "PC4"]], axis=1))
    assert_allclose(two.explain(2).sum(), two.unusual().loc[2, ["t_squared", "distance"]].astype(float) ** [1, 2])
    normal = rp.pca(pd.DataFrame(rng.normal(size=(40_000, 6)) @ rng.normal(size=(6, 6))))
    assert normal.unusual()["unusual"].mean() == pytest.approx(0.02, abs=0.004)


@pytest.mark.parametrize(("n", "p"), [(400, 12), (30, 200)])
def test_parallel_analysis_finds_the_planted_factors(rng, n, p):
    groups = np.kron(np.eye(3), np.ones(p // 3))
    rules = rp.pca(pd.DataFrame(rng.normal(size=(n, 3)) @ groups + rng.normal(size=(n, groups.shape[1])))).how_many()
    assert (rules.parallel, rules.kaiser) == (3, 3 if n > p else None)


def test_chance_level_matches_a_plain_simulation(arrests, rng):
    draws = [np.linalg.eigvalsh(np.corrcoef(rng.normal(size=(4, 50))))[::-1] for _ in range(3_000)]
    rules = rp.pca(arrests).how_many(0.9)
    assert_allclose(rules.chance, np.quantile(draws, 0.95, axis=0), rtol=0.04)
    assert (rules.parallel, rules.kaiser, rules.target) == (1, 1, 3)


@pytest.mark.parametrize("name", ["species", "body_mass_g"])
def test_an_association_keeps_its_digits_beside_a_far_row_that_lacks_the_column(penguins, name):
    data = penguins.copy()
    data.loc[0, ["bill_length_mm", name]] = [1e10, np.nan]
    result = rp.pca(data, ["bill_length_mm", "bill_depth_mm"], standardise=False)
    both = data.set_axis(data.index + 1).join(result.scores)
    assert result.associations()["PC1"][name] == pytest.approx(smf.ols(f"PC1 ~ {name}", both).fit().rsquared)


def test_associations_are_r_squared(penguins):
    result = rp.pca(penguins, ["bill_length_mm", "bill_depth_mm", "flipper_length_mm"])
    both = penguins.set_axis(penguins.index + 1).join(result.scores)
    for name in ("species", "sex", "body_mass_g"):
        assert result.associations()["PC2"][name] == pytest.approx(smf.ols(f"PC2 ~ {name}", both).fit().rsquared)


@pytest.mark.parametrize("standardise", [True, False])
@pytest.mark.parametrize("pair", [(0, 1), (1, 0), (2, 3), (3, 0)])
def test_turns_are_true_rotations_that_end_on_the_components(arrests, standardise, pair):
    result = rp.pca(arrests, standardise=standardise)
    flat, tilt = within_pair(result, *pair), into_leading_plane(result, *pair)
    own = rp.pca(arrests.iloc[:, list(pair)], standardise=standardise)
    assert_allclose(np.linalg.det(flat.frames), 1)
    assert_allclose(flat.seen[-1], np.diag(own.variance), atol=1e-9)
    assert flat.seen[:, 0, 0].argmax() == len(flat.frames) - 1
    assert_allclose(tilt.frames.transpose(0, 2, 1) @ tilt.frames, np.broadcast_to(np.eye(2), (181, 2, 2)), atol=1e-12)
    assert_allclose(tilt.basis @ tilt.frames[0], np.eye(4)[:, pair], atol=1e-12)
    assert_allclose(tilt.basis @ tilt.frames[-1], result.kept * [1, -1 if tilt.mirrored else 1], atol=1e-12)
    assert np.abs(np.diff(tilt.frames, axis=0)).max() < 0.03
