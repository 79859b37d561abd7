"""The same table, saved in any of the ways that people save it, gives the same fit."""

import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import regression_pca as rp

MONEY = {
    "plain": lambda v: f"{v:.2f}",
    "grouped": lambda v: f"{v:,.2f}",
    "spaced": lambda v: f"{v:,.2f}".replace(",", "\u00a0"),
    "dollars": lambda v: f"${v:,.2f}",
    "euros": lambda v: f"{v:.2f} €",
    "accounting": lambda v: " $-   " if v == 0 else f" $({-v:,.2f})" if v < 0 else f" ${v:,.2f} ",
    "flagged": lambda v: f"{v:.2f}{' p' * (v > 900)}",
}
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d-%b-%y", "%B %d, %Y", "%Y-%m-%dT00:00:00Z"]


def table(seed, n):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "région": rng.permutation(np.resize(["Zürich", "None", "São Paulo"], n)),
            "day": pd.Timestamp("2023-01-13") + pd.to_timedelta(np.r_[0, rng.integers(0, 500, n - 1)], "D"),
            "share": rng.uniform(0, 99, n).round(1),
            "profit": rng.normal(0, 3_000, n).round(2),
        }
    )
    frame.loc[3, "profit"], frame.loc[[5, n - 2], "share"] = 0, np.nan
    return frame


@given(
    st.fixed_dictionaries(
        {
            "seed": st.integers(0, 99),
            "n": st.sampled_from([15, 40, 900]),
            "separator": st.sampled_from(",;\t| "),
            "comma": st.booleans(),
            "ending": st.sampled_from(["\n", "\r\n", "\r"]),
            "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
            "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
            "money": st.sampled_from(sorted(MONEY)),
            "date": st.sampled_from(DATES),
            "missing": st.sampled_from(["", "NA", "n/a", "NaN", "?", ".", "#N/A", "#DIV/0!", "NULL", ":"]),
            "extras": st.sets(
                st.sampled_from(["title", "comment", "units", "gap", "total", "note", "percent", "empty"])
            ),
        }
    )
)
def test_any_way_of_saving_gives_the_same_fit(tmp_path_factory, way):
    frame, extras, separator = table(way["seed"], way["n"]), way["extras"], way["separator"]
    spaced = separator == " "

    def number(text):
        return text.translate(str.maketrans(".,", ",.")) if way["comma"] else text

    def share(value):
        return (
            way["missing"] or "NA" * spaced if value != value else number(f"{value:.1f}{'%' * ('percent' in extras)}")
        )

    rows = [[r, f"{d:{way['date']}}", share(s), number(MONEY[way["money"]](p))] for r, d, s, p in frame.to_numpy()]
    rows = [list(frame.columns), *[["name", "date", "per cent", "EUR"]] * ("units" in extras), *rows]
    if "gap" in extras:
        rows.insert(9, [] if spaced else [""] * 4)
    if "total" in extras and not spaced:
        rows.append(["Total", "", "", number(f"{frame['profit'].sum():.2f}")])
    if "empty" in extras and not spaced:
        rows = [[*row, ""] for row in rows]
    text = io.StringIO()
    text.write(
        f"Profit by region{way['ending'] * 2}" * ("title" in extras)
        + f"# exported 2024{way['ending']}" * ("comment" in extras)
    )
    csv.writer(text, delimiter=separator, lineterminator=way["ending"], quoting=way["quoting"]).writerows(rows)
    text.write(f"{way['ending']}Source: own survey" * ("note" in extras))
    path = tmp_path_factory.mktemp("saved") / "table.csv"
    path.write_bytes(text.getvalue().encode(way["encoding"]))
    assert_same_fit(path, frame)


def assert_same_fit(path, frame):
    got, wanted = (rp.regress(data, "profit ~ région + day + share") for data in (path, frame))
    assert (len(got.data), got.n) == (len(frame), wanted.n)
    assert got.coefficients["term"].tolist() == wanted.coefficients["term"].tolist()
    assert_allclose(got.estimates, wanted.estimates, rtol=1e-9)


def test_a_workbook_opens_on_the_sheet_with_the_data(tmp_path):
    frame, path = table(1, 30), tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["Collected in 2023"]}).to_excel(book, sheet_name="Read me", index=False)
        frame.to_excel(book, sheet_name="Sales", index=False, startrow=3, startcol=1)
    assert_same_fit(path, frame)
    assert rp.read(path).sheets == ("Read me", "Sales")
    assert rp.read(path, sheet="Read me").names == ["About"]
    with pytest.raises(rp.InputError, match="Choose from Read me and Sales"):
        rp.read(path, sheet="Other")


def test_parquet_keeps_its_types_whatever_its_name(tmp_path):
    table(2, 30).to_parquet(tmp_path / "table.csv")
    assert_same_fit(tmp_path / "table.csv", table(2, 30))


FRAGMENTS = [
    b",",
    b";",
    b"\t",
    b" ",
    b'"',
    b"\n",
    b"\r",
    b"1",
    b"2.5",
    b"3,5",
    b"a",
    b"NA",
    b"#",
    b"Total",
    b"\xe9",
    b"\0",
    b"1/2/2020",
]


@given(
    st.sampled_from([b"", b"a,b\n1,2\n", b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\xff\xfe"]),
    st.binary(max_size=200) | st.lists(st.sampled_from(FRAGMENTS), max_size=60).map(b"".join),
)
def test_arbitrary_bytes_give_a_table_or_a_refusal(tmp_path_factory, start, rest):
    path = tmp_path_factory.mktemp("bytes") / "table.csv"
    path.write_bytes(start + rest)
    try:
        read = rp.read(path)
    except rp.InputError as error:
        assert error.remedy
    else:
        assert len(read) > 0
        assert read.to_pandas().shape == (len(read), len(set(read.names)))


@pytest.mark.parametrize(("corner", "limit", "said"), [("XFD1048576", 1 << 30, "spans more"), ("B2", 1_000, "unpacks")])
def test_a_workbook_past_a_limit_is_refused(tmp_path, monkeypatch, corner, limit, said):
    monkeypatch.setattr("regression_pca.tables.workbook.MOST_UNPACKED_BYTES", limit)
    book = openpyxl.Workbook()
    book.active["A1"], book.active[corner] = "a", 1
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(rp.InputError, match=said):
        rp.read(tmp_path / "book.xlsx")
