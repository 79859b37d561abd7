import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import regression_pca as rp
from regression_pca.tables.reshaping import looks_transposed

GENES = "gene,s1,s2,s3\nA,1,2,4\nB,5,3,1\nA,0,1,7\nC,2,2,9\n"


def test_transposing_names_rows_and_variables(write):
    table = rp.read(write(GENES)).transpose()
    assert table.names == ["sample", "A", "B", "A_2", "C"]
    assert table.row_names(np.array([2])) == ["s3 (row 3)"]
    assert table["B"].values.tolist() == [5, 3, 1]


def test_a_sample_sheet_joins_by_identifier_and_names_what_did_not_match(write):
    table = rp.read(write(GENES)).transpose().join(write("dose,id\n9,s3\n1,s1\n5,s9\n", "sheet.csv"))
    assert_allclose(table["dose"].values, [1, np.nan, 9])
    assert "s2" in table.join_notes[1]
    assert "s9" in table.join_notes[2]
    assert "dose" not in rp.pca(table).variables


@pytest.mark.parametrize(
    ("sheet", "said"), [("id,g\nx,1\ny,2\nz,3\n", "No identifier"), ("id,g\ns1,1\ns1,2\n", "s1 more than once")]
)
def test_a_sheet_is_never_joined_by_position_or_twice(write, sheet, said):
    with pytest.raises(rp.InputError, match=said):
        rp.read(write(GENES)).transpose().join(write(sheet, "sheet.csv"))


def test_only_a_table_of_repeated_measurements_looks_transposed(data, rng):
    counts = pd.DataFrame(rng.poisson(rng.lognormal(3, 1, (900, 1)), (900, 6)), [f"gene{at}" for at in range(900)])
    assert looks_transposed(rp.read(counts))
    assert not any(looks_transposed(rp.read(path)) for path in data.glob("*.csv"))


def test_filters_keep_row_numbers_and_are_noted(penguins):
    table = rp.read(penguins).where(species=["Gentoo", "Chinstrap"], body_mass_g=(None, 5_000))
    wanted = penguins.query("species != 'Adelie' and body_mass_g <= 5000")
    assert (rp.regress(table, "body_mass_g ~ bill_depth_mm").rows.index == wanted.index + 1).all()
    assert rp.pca(table).notes[0].startswith("Filter on: species is Gentoo or Chinstrap; body_mass_g ≤ 5000")


def test_a_date_range_includes_its_last_day(write):
    table = rp.read(write("t,y\n2024-01-01 09:00,1\n2024-01-02 18:00,2\n2024-01-03 00:00,3\n"))
    assert table.where(t=(None, "2024-01-02")).keep.tolist() == [True, True, False]


@pytest.mark.parametrize(
    ("rule", "said"), [({"species": "Emperor"}, "no value"), ({"body_mass_g": (9e9, None)}, "No row")]
)
def test_a_filter_that_keeps_nothing_is_refused(penguins, rule, said):
    with pytest.raises(rp.InputError, match=said):
        rp.read(penguins).where(rule)
