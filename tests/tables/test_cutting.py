import csv
import io
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regression_pca as rp
from regression_pca import scratch
from regression_pca.tables import slabs

REMARKS = ["fine", "two\nlines", "a, b", 'a 5" nail', "as in\n\n7,8\nabove", "ends\n"]


def in_small_slabs(path, large=False, **options):
    with patch.object(slabs, "SLAB_BYTES", 6_000), patch.object(scratch, "LARGE", 0 if large else scratch.LARGE):
        return rp.read(path, **options)


@given(st.binary(max_size=30).map(lambda raw: bytes(b"\r\na"[code % 3] for code in raw)))
def test_lines_are_counted_as_python_splits_them(text):
    assert slabs.count_lines(text, 0, len(text)) == len(text.splitlines())


@given(st.integers(0, 999), st.sampled_from([0.002, 0.3]), st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_line_breaks_in_cells_and_comments_lose_no_row_wherever_slabs_end(tmp_path_factory, seed, share, end, large):
    rng, file = np.random.default_rng(seed), io.StringIO()
    x, writer = rng.normal(size=2_000), csv.writer(file, lineterminator=end)
    remarks = [f"note {at} {rng.choice(REMARKS) if rng.random() < share else 'fine'}" for at in range(len(x))]
    writer.writerow(["x", "remark", "k"])
    for at, (value, remark) in enumerate(zip(x.tolist(), remarks, strict=True)):
        file.write(f"# checked{end}" * (at % 700 == 350))
        writer.writerow([value, remark, at % 9])
    path = tmp_path_factory.mktemp("slabs") / "table.csv"
    path.write_bytes(file.getvalue().encode())
    table = in_small_slabs(path, large)
    assert table["x"].values.tolist() == x.tolist()
    assert table["k"].values.tolist() == (np.arange(len(x)) % 9).tolist()
    assert table["remark"].texts(np.arange(len(x))) == [remark.strip() for remark in remarks]
    assert "3 lines from" in " ".join(table.notes)


def test_faults_in_later_slabs_are_named_by_their_own_lines(write):
    lines = ["a,b,c", *(f"{at}.5,{at % 7},{at % 3}.25" for at in range(3_000))]
    lines[900], lines[2_000], lines[2_500], lines[2_900] = "# paused", "1.5,2", "soon,2,inf", "1,2,3,4"
    path = write("\n".join(lines))
    with pytest.raises(rp.InputError, match="Line 2001 has 2 cells"):
        in_small_slabs(path)
    table = in_small_slabs(path, skip_ragged=True)
    notes = " ".join(table.notes)
    assert (len(table), table["a"].missing, table["c"].missing, table["a"].values[-1]) == (2_997, 1, 1, 2_999.5)
    assert all(said in notes for said in ("Line 901 skipped", "from 2001 to 2901", "“soon” on line 2501"))


def test_a_line_inside_a_cell_may_look_like_a_row(write):
    rows = [f'{at}.5,"Elm House\n{at}, High Street\nLeeds"' for at in range(1_500)]
    table = in_small_slabs(write("\n".join(["price,address", *rows])))
    assert table["price"].values.tolist() == (np.arange(1_500) + 0.5).tolist()


def test_ruled_lines_are_not_rows_of_missing_values(write):
    lines = ["---,---,---" if at % 10 == 9 else f"{at}.5,{at % 7},{at % 3}" for at in range(38)]
    table = rp.read(write("\n".join(["a,b,c", *lines])))
    assert (len(table), table["a"].missing) == (35, 0)


def test_aligned_spaces_that_start_late(write):
    rows = [f"{at}.5 {at % 7}" if at < 2_000 else f"{at:8}.5 {at % 7:4}" for at in range(3_000)]
    assert in_small_slabs(write("\n".join(["a b", *rows])))["a"].values.tolist() == (np.arange(3_000) + 0.5).tolist()


@pytest.mark.parametrize(("code", "start"), [("NA", 0), ("?", 0), ("NA", 2_000), ("n/a", 2_000), ("nan", 0)])
def test_a_word_for_missing_is_named_and_keeps_its_rows(write, code, start):
    rows = [[f"{at}.5", str(at % 7), f"{at % 3}.25"] for at in range(3_000)]
    for at in range(start + 20, 3_000, 50):
        rows[at][:2], rows[at + 1][2] = [code, code], ""
    rows[2_990] = [code, code, ""]
    table = in_small_slabs(write("\n".join(map(",".join, [["a", "b", "c"], *rows]))))
    for column, cells in zip(table.columns, zip(*rows, strict=True), strict=True):
        np.testing.assert_array_equal(column.values, [np.nan if c in (code, "") else float(c) for c in cells])
    assert table.notes == (f"a and b: “{code}” read as missing.",)
