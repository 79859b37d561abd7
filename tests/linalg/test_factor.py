import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from regression_pca.linalg.factor import Factor, norms


def factor_of(x, weights=None):
    return Factor.of_block(np.asfortranarray(np.column_stack([np.ones(len(x)), x])), weights)


@given(st.integers(0, 999), st.lists(st.integers(1, 59), max_size=6, unique=True), st.sampled_from([0, 1e8]))
def test_any_split_merges_to_the_covariance_of_all_rows(seed, cuts, offset):
    x = np.random.default_rng(seed).normal(size=(60, 4)) + offset
    merged = Factor.merge([factor_of(part) for part in np.split(x, sorted(cuts))])
    assert merged.n == 60
    assert_allclose(merged.centred.T @ merged.centred / 59, np.cov((x - offset).T), atol=1e-13)
    assert_allclose(merged.means, x.mean(axis=0), rtol=1e-14, atol=1e-14)


def test_weights_give_the_weighted_cross_products(rng):
    x, w = rng.normal(size=(40, 3)), rng.uniform(0.1, 5, 40)
    raw, ones = factor_of(x, w).raw, np.column_stack([np.ones(40), x])
    assert_allclose(raw.T @ raw, ones.T @ (w[:, None] * ones), atol=1e-12)


def test_a_constant_column_is_exactly_zero_after_merging(rng):
    x = np.column_stack([np.full(90, 0.1), rng.normal(size=90)])
    assert not Factor.merge([factor_of(part) for part in np.split(x, 3)]).centred[:, 0].any()


def test_norms_survive_values_whose_squares_do_not():
    assert_allclose(norms(np.array([[3e200, 3e-200], [4e200, 4e-200]])), [5e200, 5e-200])
