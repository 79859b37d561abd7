import numpy as np
import pytest

import regression_pca as rp
from regression_pca import scratch
from regression_pca.tables import slabs

BODY = "p,1.5,20\nq,2.5,10\nr,4,40\ns,3,35\n"
LONG = "name,a,b\n" + "".join(f"r{at % 7},{at % 13},{at % 5}\n" for at in range(3_000))


@pytest.mark.parametrize(
    ("text", "names", "noted"),
    [
        ("name,a,b\n" + BODY, ["name", "a", "b"], None),
        (BODY, ["column_1", "column_2", "column_3"], "No header"),
        ("Sales, by quarter\nYear,2020\n\nname,a,b\n" + BODY, ["name", "a", "b"], "Year 2020"),
        ("sep=,\nname,a,b\n" + BODY, ["name", "a", "b"], "sep="),
        ("# name,a,b\n" + BODY, ["name", "a", "b"], None),
        ("name,a,b\n,kg,m\n" + BODY, ["name", "a", "b"], "kg m"),
        ("name,2019,2020\n" + BODY, ["name", "2019", "2020"], "taken as the header"),
        (" name , a , a \n" + BODY, ["name", "a", "a_2"], "a_2"),
        ('"a" "b"\n' + BODY.replace(",", " "), ["row name", "a", "b"], "row names"),
        ("name,a,b\n" + BODY.replace("\n", ",\n"), ["name", "a", "b"], "empty column"),
        ("name,a,b\n" + BODY + "Total,11,105\nMean,2.75,26\nMax,4,40\n\n* estimated", ["name", "a", "b"], "Total"),
        ("name,a,b\n" + BODY + "\ngroup,n,share\nall,4,1\n", ["name", "a", "b"], "group n share"),
        ("name,a,b\np,1.5,20\nq,2.5,10\nname,a,b\n# moved\n,,\nr,4,40\ns,3,35", ["name", "a", "b"], "repeated header"),
        (
            "name,a,b\np,1.5,20\nq,2.5,10\nEast total,4,30\nr,4,40\ns,3,35\nWest total,7,75\n",
            ["name", "a", "b"],
            "East total",
        ),
        (
            "| name | a | b |\n|---|---|---|\n" + "".join(f"| {row.replace(',', ' | ')} |\n" for row in BODY.split()),
            ["name", "a", "b"],
            "pipe",
        ),
        (
            "full name   a     b\n" + "".join(f"Mr {row.replace(',', '   ')}\n" for row in BODY.split()),
            ["full name", "a", "b"],
            "spaces",
        ),
        ('name,a,b\n"p\nq",1.5,20\nPipe 3" wide,2.5,10\nr,4,40\ns, 3, "35"', ["name", "a", "b"], None),
    ],
)
def test_the_data_block_is_found(write, text, names, noted):
    table = rp.read(write(text))
    assert table.names == names
    assert [column.values.tolist() for column in table.columns[1:]] == [[1.5, 2.5, 4, 3], [20, 10, 40, 35]]
    assert noted in " ".join(table.notes) if noted else not table.notes


def test_names_that_repeat_take_their_groups_name(write):
    table = rp.read(write(",Left,,Right,\nname,x,y,x,y\np,1,2,3,5\nq,4,1,0,2\n"))
    assert table.names == ["name", "Left x", "Left y", "Right x", "Right y"]


def test_wavelengths_name_the_columns(write, rng):
    rows = "".join(",".join(f"{value:.3f}" for value in rng.random(6)) + "\n" for _ in range(9))
    assert rp.read(write("400.5,402.1,404,405.8,407,409.9\n" + rows)).names[:2] == ["400.5", "402.1"]


@pytest.mark.parametrize("last", ["Max,1,2", "Zimbabwe,,", "r1,NA,NA", "nan,nan,nan"])
def test_a_real_last_row_stays(write, last):
    assert len(rp.read(write("name,a,b\n" + BODY + last))) == 5


@pytest.mark.parametrize(
    ("text", "said", "option"),
    [
        (LONG + "Paris, France,1,2\n" + BODY, "Line 3002 has 4 cells", "skip_ragged"),
        ("name,a,b\n" + BODY + "t,1", "Line 6 has 2 cells", "skip_ragged"),
        ("a,b\nx,1,500\ny,2,300\n", "Line 2 has 3 cells", "skip_ragged"),
        ('a,b,name\n1,2,x\n3,4,"open\n5,6,y\n7,8,z\n', "Line 3 opens a quote", None),
        ("a;b\n1,5;2\n2,5;3\n3.25;4\n", "Line 4 has “3.25”", "decimal"),
        ("a\tb\n1,234\t2\n950\t3\n", "1,234", "decimal"),
        ("a;b\n1,5;2\n2,5;3\n2.125;4\n", "Line 4 has “2.125”", "decimal"),
        ("a\tb\n1.234\t2\n850\t3\n12.000\t4\n", "1.234", "decimal"),
        ("name,x\nSmith, J,2\nLee,3\nKim,4\n", "Line 2 has 3 cells", "skip_ragged"),
        ("", "empty", None),
        ("\n \n", "empty", None),
        ("a,b\n", "no rows", None),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(40), "picture", None),
        ("," * 100_001 + "a\n", "100,000 columns", None),
    ],
    ids=range(14),
)
def test_what_is_broken_is_refused_with_the_line_and_the_cause(write, text, said, option):
    with pytest.raises(rp.InputError, match=said) as refusal:
        rp.read(write(text))
    assert refusal.value.option == option


def test_options_settle_what_was_refused_or_guessed(write):
    assert "Line 3002 skipped" in rp.read(write(LONG + "a,b,1,2\n" + BODY), skip_ragged=True).notes[0]
    assert rp.read(write("a\tb\n1,234\t2\n950\t3\n"), decimal="point")["a"].mean == 1092
    assert len(rp.read(write("name,a,b\n" + BODY + "Total,1,2"), last_line=6)) == 5
    assert rp.read(write(BODY), header=1).names == ["p", "1.5", "20"]
    assert len(rp.read(write("name,2019,2020\n" + BODY), header=0)) == 5
    assert rp.read(write("a:b\n1:2\n"), separator=":").names == ["a", "b"]
    assert rp.read(write("имя,б\nя,2\n".encode("cp1251")), encoding="cp1251").names == ["имя", "б"]


@pytest.mark.parametrize("large", [False, True])
def test_the_last_line_of_a_long_file_counts(write, monkeypatch, large):
    monkeypatch.setattr(slabs, "SLAB_BYTES", 20_000)
    monkeypatch.setattr(scratch, "LARGE", 0 if large else scratch.LARGE)
    rows = "".join(f"r,{at % 97},{at % 13},{at % 5 + 100}\n" for at in range(40_000))
    table = rp.read(write(("name,a,b,code\n" + rows + ",,,\nZürich,2.4,?,007\n").encode("cp1252")))
    assert table["a"].values.tolist() == [*(np.arange(40_000) % 97), 2.4]
    assert (table["b"].kind, table["b"].missing, table["code"].kind) == ("number", 1, "label")
    assert table["name"].texts(np.array([40_000])) == ["Zürich"]


@pytest.mark.parametrize(
    ("text", "rows", "first_name"),
    [
        ("name,quality,kids\na,Good,1\nb,Poor,1\nc,Average,2\nd,Good,0\n", 4, "name"),
        ("film,year,gross\nUp,2009,1\nHer,2013,2\nTotal Recall,1990,3\nJaws,1975,9\n", 4, "film"),
        ("company,sales,staff\nShell,380,90\nBP,240,60\nTotal,200,100\n", 3, "company"),
        ("geo,v\nDE,4\nFR,6\nSE,5\nTotal,15\n", 3, "geo"),
        ("order,amount\n#1001,3.5\n#1002,2\n#1003,8\n", 3, "order"),
        ("site,flow\nSource A,2.5\nWell,1\nSource B,4\n", 3, "site"),
        ("title\n" + "Up\nHer\nJaws\n" * 5 + "1917\n", 16, "title"),
        ("sample,pb,cd\nS1,<0.5,BDL\nS2,4,2\nS3,5.5,3\nS4,2,1\n", 4, "sample"),
        ("g,x\nA,1\nA,2\nB,7\n\nB,absent\nB,4\nA,5\n", 6, "g"),
        ("dose,cells\n" + "".join(f"{2**k},{100 * 2**k}\n" for k in range(12)), 12, "dose"),
        ("country,x\nPeru,1\nChad,2\nSaint Vincent and the Grenadines,\n", 3, "country"),
        (",0,1\n0,0.21,0.74\n1,0.55,0.12\n2,0.73,0.91\n", 3, "row name"),
        ("sample,Na\na,2\nb,4\n", 2, "sample"),
        ("Operator,Ann\nGain,10\nnm,Abs\n400,0.1\n401,0.2\n402,0.3\n", 3, "nm"),
        ("country,2019,2020\n,EUR,EUR\nDE,1.5,2\nFR,2,3\n", 2, "country"),
        ("id,values\na,1;2;3\nb,4;5;6\n", 2, "id"),
        ("body mass\n1.5\n2.5\n", 2, "body mass"),
        ("r,x,y\na,1,2\nb,4,8\nc,5,10\n,10,20\n", 3, "r"),
        ("a,b\n1,1.5,2\n2,2.5,3\n", 2, "row name"),
    ],
    ids=range(19),
)
def test_content_is_not_mistaken_for_layout(write, text, rows, first_name):
    table = rp.read(write(text))
    assert (len(table), table.names[0]) == (rows, first_name)
