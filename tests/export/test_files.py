"""Reports, spreadsheets, figures and saved analyses."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from flask import Flask
from numpy.testing import assert_allclose

import regression_pca as rp
from regression_pca.dashboard.opening import open_at_start
from regression_pca.dashboard.settings import Settings
from regression_pca.dashboard.workspace import Workspace
from regression_pca.export import saved
from regression_pca.tables.options import ReadOptions

FORMULA = "log(body_mass_g) ~ bill_depth_mm + species"


@pytest.fixture
def fit(data):
    table = rp.read(data / "penguins.csv", missing=18).where(island=["Biscoe", "Dream"])
    return rp.regress(table, FORMULA, exclude=[21, 22, 23], baselines={"species": "Gentoo"}, se="hc3")


@pytest.fixture
def reopen(tmp_path):
    def reopen(path):
        workspace = Workspace(Settings(tmp_path / "store"))
        return workspace, workspace.choices(open_at_start(workspace, path))

    with Flask(__name__).test_request_context():
        yield reopen


def test_a_report_records_the_analysis(fit, tmp_path):
    page = BeautifulSoup(fit.report(tmp_path / "report.html").read_text("utf-8"), "lxml")
    text = page.main.get_text(" ")
    for wanted in (f"{fit.estimates[1]:.4g}", FORMULA, "SHA-256", "21–23", "island is Biscoe or Dream", fit.methods):
        assert wanted in text
    assert "(HC3)" in fit.methods
    assert "“Gentoo” as the reference level of species" in fit.methods
    assert not page.select("[src], link[href^=http], button")
    assert all(json.loads(chart.script.string)["config"]["showSendToCloud"] is False for chart in page.select(".chart"))


def test_the_data_has_every_row_beside_its_own_results(fit, penguins, tmp_path):
    got = pd.read_csv(fit.export_data(tmp_path / "rows.csv"))
    assert got["body_mass_g"].equals(penguins["body_mass_g"])
    assert got["status"][[0, 20, 23, 271]].tolist() == ["filtered out", "excluded", "used", "missing values"]
    used = got[got["status"] == "used"]
    assert len(used) == fit.n == got["fitted"].count()
    assert_allclose(used["fitted"] + used["residual"], np.log(used["body_mass_g"]))


def test_text_that_looks_like_a_formula_stays_text(rng, tmp_path):
    frame = pd.DataFrame({"=x": rng.normal(size=8), "y": -1 - rng.random(8), "g": ["=1+1", "+a", "-b", "@c"] * 2})
    fit = rp.regress(frame, "y ~ `=x`")
    got = pd.read_csv(fit.export_data(tmp_path / "rows.csv"))
    assert got["g"][:4].tolist() == ["'=1+1", "'+a", "'-b", "'@c"]
    assert_allclose(got[["'=x", "y"]], frame[["=x", "y"]])
    table = pd.read_csv(next(path for path in fit.export_tables(tmp_path) if path.name == "data-coefficients.csv"))
    assert table["Term"].tolist() == ["(Intercept)", "'=x"]
    assert_allclose(table["Estimate"], fit.estimates, rtol=1e-15)


def test_the_data_file_is_never_overwritten(write):
    path = write("x,y\n1,2\n2,5\n3,5\n4,9\n")
    with pytest.raises(rp.InputError, match="data file itself"):
        rp.regress(path, "y ~ x").export_data(path)
    assert path.read_text().startswith("x,y\n")


def test_figures_are_saved_with_a_white_background(browser_found, arrests, tmp_path):
    paths = {path.name: path for path in rp.pca(arrests).export_figures(tmp_path, sections=[])}
    assert int.from_bytes(paths["data-biplot.png"].read_bytes()[16:20]) == 2_560
    drawing = paths["data-scree-plot.svg"].read_text("utf-8")
    assert "Share of variance" in drawing
    assert "fill: rgb(255, 255, 255); fill-opacity: 1" in drawing


def test_a_saved_regression_reopens_the_same(fit, reopen, tmp_path):
    workspace, choices = reopen(fit.save(tmp_path / "saved.rpca"))
    pd.testing.assert_frame_equal(workspace.fit(choices).coefficients, fit.coefficients)


def test_a_saved_dataframe_reopens_the_same(arrests, reopen, tmp_path):
    result = rp.pca(arrests, standardise=False, components=3, log=True, flip=[1])
    workspace, choices = reopen(result.save(tmp_path / "saved.rpca"))
    pd.testing.assert_frame_equal(workspace.components(choices).weights, result.weights)
    assert workspace.table(choices).row_names(np.array([1])) == ["Alaska (row 2)"]


def test_a_file_of_version_one_still_opens_whole(reopen):
    workspace, choices = reopen(Path(__file__).with_name("version-1.rpca"))
    fit, result = workspace.fit(choices), workspace.components(choices)
    # R: lm(log(A) ~ B + relevel(group, "treated"), weights = C) and prcomp(log2(1 + x)), on samples s2 to s7
    assert_allclose(fit.estimates, [1.546474662723, 0.1472104696799, 0.04047648588589], rtol=1e-9)
    assert_allclose(result.variance, [0.7259555282747, 0.4005574863485, 0.02874445894234], rtol=1e-9)
    assert (fit.spec.se, result.components, result.spec.flipped) == ("hc3", 3, (2,))
    assert choices.open_file(choices.get("predictions.file", ""), ReadOptions()).names == ["B", "group"]


@pytest.mark.parametrize(
    ("manifest", "said"),
    [('{"format": 2}', "later version"), ("[]", "damaged"), (" " * 3_000_000, "unpacks to more")],
    ids=range(3),
)
def test_a_saved_analysis_that_cannot_be_opened_says_why(tmp_path, manifest, said):
    with zipfile.ZipFile(tmp_path / "odd.rpca", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(saved.MANIFEST, manifest)
    with pytest.raises(rp.InputError, match=said):
        saved.unpack(tmp_path / "odd.rpca", 1 << 20, print)


def test_a_saved_analysis_that_is_cut_short_is_refused(fit, reopen, write, tmp_path):
    with pytest.raises(rp.InputError, match="cut short"):
        reopen(write(fit.save(tmp_path / "saved.rpca").read_bytes()[:-200]))
