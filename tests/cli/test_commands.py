import json
import subprocess
import sys

import pandas as pd
import pytest

from regression_pca.cli import main


@pytest.fixture
def run(capsys, data, monkeypatch):
    monkeypatch.chdir(data)

    def run(*arguments):
        main(list(map(str, arguments)))
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in arguments else printed

    return run


def test_inspect(run):
    answer = run("inspect", "penguins.csv", "--json", "--kind", "flipper_length_mm=category", "--missing", "-200")
    assert answer["rows"] == 344
    assert answer["columns"][4] == {"name": "flipper_length_mm", "kind": "category", "missing": 2, "mean": None}
    assert answer["columns"][5]["mean"] == pytest.approx(4201.754386)


def test_regress(run, write):
    answer = run("regress", "cats.csv", "Hwt ~ Bwt + I(2 * Bwt)", "--json", "--predict", write("Bwt\n3\nNA\n"))
    assert (answer["n"], answer["aic"]) == (144, pytest.approx(520.121593704369))
    assert answer["coefficients"][2]["estimate"] is None
    assert answer["terms"][0]["f_statistic"] == pytest.approx(259.8347585)
    assert [row["fit"] for row in answer["predictions"]] == [pytest.approx(11.74552566), None]


def test_pca(run):
    answer = run(
        "pca", "us_arrests.csv", "--json", "--no-standardize", "--components", 3, "--project", "us_arrests.csv"
    )
    assert answer["variance"] == pytest.approx([7011.1148510236, 201.992366322613, 42.1126507553388, 6.1642461841632])
    assert (len(answer["weights"]), len(answer["projected"])) == (3, 50)
    assert run("pca", "us_arrests.csv", "--json", "--columns", "Rape, Murder")["variables"] == ["Rape", "Murder"]


def test_summaries_are_readable_and_filters_apply(run):
    assert "Bwt            4.0341" in run("regress", "cats.csv", "Hwt ~ Bwt")
    kept = len(pd.read_csv("cats.csv").query("Sex == 'F' and Bwt <= 2.3"))
    assert f"({kept} of 144 rows)" in run("pca", "cats.csv", "--where", "Sex=F", "--where", "Bwt=..2.3")


def test_exports_are_written(run, tmp_path):
    flags = {"--report": "r.html", "--code": "s.py", "--data": "d.csv", "--tables": "tables", "--save": "a.rpca"}
    run("regress", "cats.csv", "Hwt ~ Bwt", *(part for flag, name in flags.items() for part in (flag, tmp_path / name)))
    assert {path.name for path in tmp_path.iterdir()} == set(flags.values())


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["regress", "cats.csv", "Hwt ~ Weight"], "no column “Weight”"),
        (["inspect", "nowhere.csv"], "cannot be opened"),
        (["inspect", "cats.csv", "--header", "999"], "(See --header.)"),
        (["nowhere.csv", "--no-browser"], "not a file"),
    ],
)
def test_bad_input_exits_with_two(run, capsys, arguments, said):
    with pytest.raises(SystemExit) as stop:
        run(*arguments)
    assert stop.value.code == 2
    assert said in capsys.readouterr().err


def test_the_new_rows_are_never_overwritten(run, write):
    new = write("Bwt\n3\n")
    with pytest.raises(SystemExit):
        run("regress", "cats.csv", "Hwt ~ Bwt", "--predict", new, "--data", new)
    assert new.read_text() == "Bwt\n3\n"


def test_escape_codes_in_a_file_do_not_reach_the_terminal(run, write):
    assert "\x1b" not in run("inspect", write("a\x1b[2J,b\n" + "1,2\n" * 200))


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import regression_pca.cli", ["numpy"]),
        (
            "import regression_pca as rp; print(rp.pca('cats.csv'), rp.regress('cats.csv', 'Hwt ~ Bwt'))",
            ["dash", "flask", "plotly", "dask"],
        ),
    ],
)
def test_imports_stay_light(data, code, absent):
    check = f"{code}; import sys; sys.exit(any(name in sys.modules for name in {absent}))"
    assert subprocess.run([sys.executable, "-X", "utf8", "-c", check], cwd=data, capture_output=True).returncode == 0
