import itertools

import numpy as np
import pandas as pd
import pytest
from selenium.webdriver import Keys
from sklearn.decomposition import PCA


def test_the_main_controls_drive_every_card(page):
    page.choose("Data set", "us_arrests")
    assert page.plot("biplot", "plot.layout.xaxis.title.text") == "PC1 (62.0%)"
    page.type("Components", "3")
    assert page.plot("scree-plot", "plot._fullData[0].x.length") == 3
    assert "95.66%" in page.text("#pca-headline")
    assert "PC3" in page.text("#weights thead")
    assert page.choose("Up", "PC3").plot("biplot", "plot.layout.yaxis.title.text") == "PC3 (8.9%)"
    page.click("#standardise input")
    assert page.plot("biplot", "plot.layout.xaxis.title.text") == "PC1 (96.6%)"
    assert "Units decide" in page.text("#pca-headline")
    assert page.plot("biplot", "Math.abs(plot._fullLayout.xaxis._m / plot._fullLayout.yaxis._m)") == pytest.approx(1)


def test_the_rotation_plays_scrubs_and_respects_reduced_motion(page, arrests):
    page.choose("Data set", "us_arrests")
    r = arrests["Assault"].corr(arrests["Murder"])

    def meters():
        return [float(text) for text in page.text("#rotation-plot .meter b").split()]

    assert meters() == pytest.approx([1, 1, r], abs=1e-3)
    page.press("Play")
    page.until(lambda: 0 < meters()[2] < r - 0.05)
    paused = page.press("Pause").text("#rotation-plot .meter b")
    assert page.settle().text("#rotation-plot .meter b") == paused
    page.find("#rotation-plot input").send_keys(Keys.END)
    assert meters() == pytest.approx([1 + r, 1 - r, 0], abs=1e-3)
    page.emulate(prefers_reduced_motion="reduce").press("Play")
    assert (meters()[0], page.text("#rotation-plot button")) == (1, "Play")


@pytest.mark.parametrize("width", [1440, 390])
def test_sixty_five_variables_stay_readable(page, rng, tmp_path, width):
    values = rng.normal(size=(120, 3)) @ rng.normal(size=(3, 65)) + rng.normal(size=(120, 65))
    pd.DataFrame(values, columns=[f"Indicator number {at} of the national accounts" for at in range(65)]).to_csv(
        tmp_path / "wide.csv", index=False
    )
    page.emulate(width).click("#tab-pca").upload(tmp_path / "wide.csv")
    boxes = page.run(
        "return [...document.querySelectorAll('#biplot .annotation text')].map(e => e.getBoundingClientRect())"
    )
    assert len(boxes) >= 6
    for a, b in itertools.combinations(boxes, 2):
        assert a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
    assert page.run("return document.documentElement.scrollWidth") <= width


def test_genes_in_rows_are_transposed_joined_and_explained(page, rng, tmp_path):
    treated = np.arange(8) % 2
    means = rng.lognormal(3, 1.5, (3_000, 1)) * np.exp(rng.normal(0, 0.4, (3_000, 1)) * treated)
    counts = pd.DataFrame(rng.poisson(means), [f"gene{at}" for at in range(3_000)], [f"s{at}" for at in range(8)])
    counts.iloc[:50] = 0
    counts.to_csv(tmp_path / "counts.csv")
    pd.DataFrame({"id": counts.columns, "drug": np.where(treated, "yes", "no")})[::-1].to_csv(
        tmp_path / "samples.csv", index=False
    )
    page.click("#tab-pca").upload(tmp_path / "counts.csv").press("Transpose").upload(
        tmp_path / "samples.csv", "#pca-sidebar"
    )
    page.press("Steps before PCA").press("1. Scale rows").choose("2. Take logs", "log2").press("Standardise")
    logged = np.log2(1 + counts / counts.sum() * 1e6).T
    assert f"{PCA().fit(logged).explained_variance_ratio_[0]:.2%}" in page.text("#pca-headline")
    assert f"{(logged.std() == 0).sum()} constant variables" in page.text("#pca-headline")
    assert (
        f"drug goes with PC1 (R² {np.corrcoef(PCA().fit_transform(logged)[:, 0], treated)[0, 1] ** 2:.2f})"
        in page.text("#scores")
    )
    page.choose("Leave out", "gene2999")
    assert f"{(logged.std() > 0).sum() - 1:,} variables" in page.text("#pca-headline")
    assert "yes" in page.press("Remove samples.csv").click("#undo").text("#biplot")


def test_every_section_opens(page, data):
    page.choose("Data set", "us_arrests")
    for section in ("meaning", "outliers", "dimensions", "compress", "latent", "project"):
        page.click(f"#open-{section}")
    assert "Murder\t0.8440" in page.text("#loadings")
    assert "Murder\t0.9390" in page.press("Varimax").text("#factors")
    assert "50 rows of us_arrests.csv placed" in page.upload(data / "us_arrests.csv", "#new-rows").text("#new-rows")
    assert "Kaiser" in page.press("Suggest how many").text("#scree-plot")
    assert not page.all("#pca-pane .warning")
