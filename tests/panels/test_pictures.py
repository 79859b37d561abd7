import itertools

import numpy as np
import pandas as pd

import regression_pca as rp
from regression_pca.models.regression.curves import spans
from regression_pca.panels.cloud import Cloud, Groups, inside
from regression_pca.panels.pca.arrows import LETTER, LINE, place_labels
from regression_pca.tables.rows import ALL, Rows, complete_rows
from regression_pca.wording import number, shorten_apart


def test_a_density_counts_every_row_and_draws_the_outlier(rng):
    x, y = rng.normal(size=(2, 200_000))
    x[123_456], y[123_456] = 3.9, -3.9
    table = rp.read(pd.DataFrame({"x": x}))
    cloud = Cloud(x, y, table, Rows.every(table))
    density, dots = cloud.traces()
    counts = np.histogram2d(y, x, density["z"].shape)[0]
    assert np.mean((density["z"] > 0) == (counts > 0)) > 0.999
    assert np.corrcoef(density["z"].ravel(), np.log1p(counts).ravel())[0, 1] > 0.999
    assert {123_457, y.argmax() + 1} <= set(dots["customdata"])
    assert len(dots["x"]) < 700


def test_a_density_passes_over_rows_that_have_no_place(rng):
    x, y = rng.uniform(size=(2, 5_000))
    x[:3], y[3:6] = [np.nan, np.inf, -np.inf], [np.nan, np.inf, -np.inf]
    table = rp.read(pd.DataFrame({"x": x}))
    cloud, finite = (Cloud(x[at:], y[at:], table, Rows.every(table)) for at in (0, 6))
    assert cloud.bounds == (x[3:].min(), x[3:].max(), min(*y[:3], *y[6:]), max(*y[:3], *y[6:])) == finite.bounds
    assert np.array_equal(cloud.traces()[0]["z"], finite.traces()[0]["z"])


def test_each_line_spans_the_rows_of_its_own_level(penguins, monkeypatch):
    monkeypatch.setattr("regression_pca.linalg.blocks.MOST_ROWS", 50)
    fit, used = rp.regress(penguins, "body_mass_g ~ bill_length_mm + species + sex"), penguins.dropna()
    ends = used.groupby("species")["bill_length_mm"].agg(["min", "max"])
    assert spans(fit, "bill_length_mm", "species") == list(ends.itertuples(index=False))
    assert spans(fit, "bill_length_mm", None) == [(ends["min"].min(), ends["max"].max())]


def test_colours_follow_the_rows_in_use(penguins, monkeypatch):
    monkeypatch.setattr("regression_pca.tables.table.STRETCH", 50)
    table, sexes = rp.read(penguins), penguins.dropna(subset="body_mass_g")["sex"].fillna("missing")
    rows = complete_rows(table, [table["body_mass_g"]])
    groups = Groups.of(table["sex"], rows)
    assert [groups.names[place] for place in groups.of_rows(ALL)] == sexes.tolist()
    assert rows.counts(table["sex"]).tolist() == sexes.value_counts()[groups.names].tolist()


def test_a_lasso_picks_the_points_within_it(rng):
    x, y = rng.uniform(-1, 1, (2, 5_000))
    assert inside(x, y, [1, 0, -1, 0], [0, 1, 0, -1]).tolist() == np.flatnonzero(np.abs(x) + np.abs(y) < 1).tolist()


def test_labels_of_bunched_arrows_do_not_overlap(rng):
    texts = [f"SP.DYN.LE00.{at}" for at in range(10)]
    centres = place_labels(rng.normal([60, 60], 4, (10, 2)), texts, np.array([175.0, 165.0]))
    placed = centres[~np.isnan(centres[:, 0])]
    assert len(placed) >= 8
    assert all(np.any(np.abs(a - b) >= [13 * LETTER, LINE]) for a, b in itertools.combinations(placed, 2))


def test_long_names_stay_different_when_shortened():
    names = [f"Average household spending on {what} per year (2015 US$)" for what in ("food", "fuel", "rent")]
    assert [short[:5] for short in shorten_apart(names, 20)] == ["…food", "…fuel", "…rent"]


def test_numbers_keep_four_digits():
    shown = [number(value) for value in (0.99996, 12345.678, -0.000123456, 1.5e-9, 2e15)]
    assert shown == ["1.000", "12346", "−0.0001235", "1.500e−9", "2.000e15"]
