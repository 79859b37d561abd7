import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import regression_pca as rp
from regression_pca.tables import storage


@pytest.fixture
def column(write):
    def read(cells, name="v", **options):
        rows = "".join(f"{cell};{at * at}\n" for at, cell in enumerate(cells))
        table = rp.read(write(f"{name};other\n{rows}"), **options)
        return table[name], " ".join(table.notes)

    return read


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.500,25", "-3,5", "7"], [1500.25, -3.5, 7]),
        (["1'500.25", "−3.5", "+7e2"], [1500.25, -3.5, 700]),
        (["1,23,456.5", "5-", "(2)"], [123456.5, -5, -2]),
        ([" $(4,533.75)", " $-   ", "-$2"], [-4533.75, 0, -2]),
        (["125 b", "3", ": c", "4*"], [125, 3, np.nan, 4]),
        (["12 kg", "3.5 kg", "N/A"], [12, 3.5, np.nan]),
        (["１２.５", "\u200b3.25", "inf"], [12.5, 3.25, np.nan]),
        (["1,250", "2,500", "3,125"], [1.25, 2.5, 3.125]),
    ],
)
def test_numbers(column, cells, values):
    assert_array_equal(column(cells)[0].values, values)


@pytest.mark.parametrize(
    "cells",
    [
        ["5 kg", "500 g", "2 kg"],
        ["$5", "€6", "$7"],
        ["5%", "0.07", "8%"],
        ["2009-10", "2011-12", "2012-13"],
        ["1", "2", "3+", "3+", "3+"],
    ],
)
def test_values_on_different_scales_are_not_numbers(column, cells):
    assert not column(cells)[0].numeric


def test_stray_words_are_missing_and_named(column):
    read, notes = column([*map(str, range(5, 45, 2)), "pending"])
    assert (read.kind, read.missing) == ("number", 1)
    assert "“pending” on line 22" in notes


def test_the_users_own_missing_code_matches_any_spelling(column):
    assert column(["-200", "-200,0", "3,5"], missing=-200)[0].missing == 2


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["None", "Low", "NA", "Low"], ["Low", "None"]),
        (["DE", "NA", "FR", "DE"], ["DE", "FR", "NA"]),
        (["YES", "NO", "NA", "NO"], ["NO", "YES"]),
        (["male", "Male", "Male.", "MALE", "Male", "female"], ["female", "Male"]),
        (["Zu\u0308rich", "Zürich", "Zürich", "Bern"], ["Bern", "Zürich"]),
        (["AA", "Aa", "aa", "AA"], ["aa", "Aa", "AA"]),
        (["AB", "Ab", "ab", "AB"], ["ab", "Ab", "AB"]),
        (["+", "-", "-"], ["+", "-"]),
    ],
)
def test_levels(column, cells, levels):
    assert column(cells)[0].words.to_pylist() == levels


@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        ("2024-02-29T23:30:00+01:30", "2024-02-29 22:00"),
        ("13/02/2024 1:05 PM", "2024-02-13 13:05"),
        ("2/13/24", "2024-02-13"),
        ("1.2.2024", "2024-02-01"),
        ("Tue, 5th March 1968", "1968-03-05"),
        ("01JAN2020:10:30:00", "2020-01-01 10:30"),
        ("Mon Feb  5 09:00:00 2024", "2024-02-05 09:00"),
        ("98-01-15", "1998-01-15"),
        ("2024Q3", "2024-07-01"),
        ("2024M11", "2024-11-01"),
    ],
)
def test_dates(column, cell, meant):
    assert column([cell] * 2)[0].to_pandas()[0] == pd.Timestamp(meant)


@pytest.mark.parametrize(
    "cells",
    [
        ["01/02/2024", "03/04/2024", "05/06/2024"],
        ["13/02/2024", "02/13/2024", "1/2/2024"],
        ["20-01-15", "20-02-16", "21-03-17"],
    ],
)
def test_day_and_month_are_never_guessed(column, write, cells):
    read, notes = column(cells)
    assert read.kind == "label"
    assert "date order" in notes
    with pytest.raises(rp.InputError, match="date order"):
        rp.regress(write("v,y\n" + "".join(f"{cell},{at}\n" for at, cell in enumerate(cells))), "y ~ v")


def test_the_date_order_can_be_given(column):
    assert column(["01/02/2024", "30/02/2024"], dates="day-first", kinds={"v": "date"})[0].texts(np.arange(2)) == [
        "2024-02-01",
        "",
    ]


def test_codes_and_row_numbers_are_labels_that_a_formula_can_still_name(write, rng):
    rows = "".join(f"{at + 1},{at % 3:03},{rng.normal():.2f},{rng.normal():.2f}\n" for at in range(12))
    table = rp.read(write("visit,code,a,y\n" + rows))
    assert [column.kind for column in table.columns] == ["label", "label", "number", "number"]
    assert rp.pca(table).variables == ["a", "y"]
    assert rp.regress(table, "y ~ visit + code").coefficients["term"].tolist() == [
        "(Intercept)",
        "visit",
        "code[001]",
        "code[002]",
    ]


def test_long_identifiers_keep_their_digits(column):
    cells = ["1234567890123456789", "1234567890123456788"]
    assert column(cells, "user_id")[0].texts(np.arange(2)) == cells


def test_parquet_keeps_pandas_periods_and_named_index(tmp_path):
    frame = pd.DataFrame(
        {"month": pd.period_range("2020-01", periods=2, freq="M")}, pd.RangeIndex(2000, 2002, name="year")
    )
    frame.to_parquet(tmp_path / "table.parquet")
    table = rp.read(tmp_path / "table.parquet")
    assert [column.texts(np.array([1])) for column in table.columns] == [["2020-02-01"], ["2001"]]


def test_a_kind_can_be_given(column):
    assert column(["10", "9", "10"], kinds={"v": "category"})[0].words.to_pylist() == ["9", "10"]
    assert column(["007", "010"], kinds={"v": "number"})[0].mean == 8.5


def test_pandas_types():
    frame = pd.DataFrame(
        {
            0: pd.array([1, None, 3], "Int64"),
            "size": pd.Categorical(["low", "high", None], ["low", "high"]),
            "flag": [True, False, True],
            "when": pd.to_datetime(["1970-01-02 12:00", None, "1970-01-01 00:00"], utc=True),
        }
    )
    values = [column.values for column in rp.read(frame).columns]
    assert_array_equal(values, [[1, np.nan, 3], [0, 1, np.nan], [1, 0, 1], [1.5, np.nan, 0]])


def test_a_stored_table_comes_back_whole(data, tmp_path):
    table = rp.read(data / "countries.csv", kinds={"pctUrban": "category"})
    storage.save(table, tmp_path / "stored")
    loaded = storage.load(tmp_path / "stored")
    pd.testing.assert_frame_equal(loaded.to_pandas(), table.to_pandas())
    assert (loaded.reading, loaded.notes) == (table.reading, table.notes)
