"""A fit from a DataFrame, which types few columns, against the same from the table that `read` makes of them all."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import regression_pca as rp
from regression_pca.errors import InputError
from regression_pca.tables import borrowed


@pytest.fixture
def frame(rng):
    frame = pd.DataFrame(rng.normal(size=(40, 4)), pd.Index([f"town {at}" for at in range(40)], name="town"))
    frame = frame.set_axis(["x", "z", "unused", "y"], axis=1).assign(group=list("abcd") * 10, id=np.arange(40) * 3)
    frame.loc["town 3", ["x", "y"]] = 9, -30
    frame.loc["town 5", ["z", "unused"]] = np.nan, np.inf
    return frame


def test_numbers_need_no_other_column(frame, monkeypatch):
    monkeypatch.setattr(borrowed, "from_frame", None)
    assert_allclose(rp.regress(frame, "y ~ x").coefficients["estimate"], np.polyfit(frame["x"], frame["y"], 1)[::-1])
    assert_allclose(rp.pca(frame, ["x", "y"]).variance, np.linalg.eigvalsh(frame[["x", "y"]].corr())[::-1])


@pytest.mark.parametrize("formula", ["y ~ x + group", "y ~ x + z + id", "y ~ . - unused"])
def test_words_and_exports_know_every_column(frame, formula, tmp_path):
    def everything(data):
        fit = rp.regress(data, formula)
        written = [fit.export_data(tmp_path / "a.csv"), *fit.code(tmp_path / "a.R")]
        compared = fit.compare(rp.regress(data, "y ~ z + unused"))
        return str(fit), fit.notes, fit.diagnose(), str(compared), [path.read_text("utf-8") for path in written]

    assert everything(frame) == everything(rp.read(frame))
    assert "town 3" in str(rp.regress(frame, formula).diagnose())


@pytest.mark.parametrize(("names", "formula"), [(["x", "x", "y"], "y ~ x + x_2"), ([0, 1, 2], "`2` ~ `0`")])
def test_names_that_are_repeated_or_not_text(frame, names, formula):
    frame = frame[["x", "z", "y"]].set_axis(names, axis=1)
    assert_frame_equal(rp.regress(frame, formula).coefficients, rp.regress(rp.read(frame), formula).coefficients)


def test_a_misspelt_name_is_matched_among_all_columns(frame):
    with pytest.raises(InputError, match=r"Did you mean .unused"):
        rp.regress(frame, "y ~ unsued")


def test_an_edit_after_the_fit_does_not_reach_an_export(frame, tmp_path):
    before, fit = frame["z"].copy(), rp.regress(frame, "y ~ x")
    frame.loc[:, "z"] = 0.0
    assert_allclose(pd.read_csv(fit.export_data(tmp_path / "a.csv"))["z"], before)
