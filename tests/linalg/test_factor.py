from fractions import Fraction

import numpy as np
import pytest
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


def exact_residual_squares(x):
    """What is left of each column after the ones and the earlier columns, by elimination in rational numbers."""
    whole = np.column_stack([np.ones(len(x)), x]).astype(int).astype(object)
    gram = (whole.T @ whole) * Fraction(1)
    for at in range(len(gram)):
        gram[at + 1 :] -= np.outer(gram[at + 1 :, at] / gram[at, at], gram[at])
    return np.diag(gram)[1:].astype(float)


@pytest.mark.parametrize("likeness", [0, 3, 6, 10, 100, 10_000])
@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (2**40, 1), (0, 2.0**-480), (0, 2.0**440)])
def test_a_long_block_is_as_exact_as_its_conditioning_allows_householder_to_be(rng, likeness, offset, unit):
    x = np.round(1e7 * (rng.normal(size=(2_000, 6)) + likeness * rng.normal(size=(2_000, 1))))
    found = np.diag(factor_of((x + offset) * unit).centred) / unit
    assert_allclose(found**2, exact_residual_squares(x), rtol=max(1e-13, 1e-15 * likeness))


def test_weights_give_the_weighted_cross_products(rng):
    x, w = rng.normal(size=(40, 3)), rng.uniform(0.1, 5, 40)
    raw, ones = factor_of(x, w).raw, np.column_stack([np.ones(40), x])
    assert_allclose(raw.T @ raw, ones.T @ (w[:, None] * ones), atol=1e-12)


def test_a_constant_column_is_exactly_zero_after_merging(rng):
    x = np.column_stack([np.full(90, 0.1), rng.normal(size=90)])
    assert not Factor.merge([factor_of(part) for part in np.split(x, 3)]).centred[:, 0].any()


def test_norms_survive_values_whose_squares_do_not():
    assert_allclose(norms(np.array([[3e200, 3e-200], [4e200, 4e-200]])), [5e200, 5e-200])
