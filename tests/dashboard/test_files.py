"""Files into the page and out of it."""

import errno
import filecmp
import shutil
import zipfile
from functools import partial

import pandas as pd
import pytest

GOOD = "a;b;y\n1,5;7;2\n2,5;3;4,5\n4;9;8\n5;1;9,5\n-200;4;1\n"
GIVE = """const data = new DataTransfer();
    data.items.add(new File([arguments[0]], 'dropped.csv'));
    data.setData('text/plain', arguments[0]);
    document.querySelector('.lead').dispatchEvent(new window[arguments[1]](arguments[2],
        {dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true}))"""
UPLOADS = "return performance.getEntriesByType('resource').filter(({name}) => name.endsWith('/upload')).length"


def test_a_file_is_chosen_dropped_or_pasted(page, write):
    assert "more y" in page.upload(write(GOOD)).text(".lead")
    page.run(GIVE, GOOD.replace("y", "dropped"), "DragEvent", "drop")
    assert "more dropped" in page.settle().text(".lead")
    page.run(GIVE, GOOD.replace("y", "pasted").replace(";", "\t"), "ClipboardEvent", "paste")
    assert "more pasted" in page.settle().text(".lead")


@pytest.mark.parametrize(("rows", "parts", "upload_mb"), [(600_000, 3, 20), (4_800_000, 6, 100)])
def test_a_large_file_arrives_whole(page, write, settings, rows, parts):
    path = write("x,y\n" + "".join(f"{at % 977}.25,{at % 977 * 2 + at % 3}.125\n" for at in range(rows)))
    assert f"{rows:,}" in page.upload(path).text("#regression-headline")
    assert "2.0000 × x" in page.text("#fit")
    assert page.run(UPLOADS) == parts
    assert filecmp.cmp(path, *settings.folder.glob("upload-*/file"), shallow=False)
    page.until(lambda: any(settings.folder.glob("upload-*/*.table")))  # for the other workers


@pytest.mark.parametrize("upload_mb", [100])
def test_an_upload_stops_at_the_first_part_that_is_refused(page, write, monkeypatch):
    monkeypatch.setattr(shutil, "copyfileobj", partial(full_disk, shutil.copyfileobj))
    assert "disk is full" in page.upload(write(b"1,2\n" * 20_000_000)).text("#notices")
    assert page.run(UPLOADS) == 3
    assert all("status of 400" in str(error) for error in page.errors())


def full_disk(copy, *arguments):
    copy(*arguments)
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_file_that_cannot_be_analysed_leaves_the_analysis_open(page, write, rng):
    refusals = {
        b"": "empty",
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(30): "picture",
        b"name,town\nAnn,Leeds\nBo,Bath\nCy,Hull\n": "no column of numbers",
        b"x,y\n1,2\n": "only one row",
        b"x,y\n1,2\n2,2\n4,2\n": "y is constant",
        b"x" * (21 << 20): "over the limit of 20 MB",
    }
    for content, said in refusals.items():
        assert said in page.upload(write(content)).text("#notices")
        assert "49.6856" in page.text("#coefficients")
    page.upload(write("a,b,c,y\n1,5,2,3\n2,3,9,4\n4,8,1,9\n"))
    before = page.text("#coefficients")
    assert "4 terms but only 3" in page.type("Formula", "y ~ a + b + c").text("#regression-refusal")
    assert page.text("#coefficients") == before


def test_a_refusal_offers_the_control_that_settles_it(page, write):
    assert "Line 4 has 4 cells" in page.upload(write(GOOD.replace("4;9", "4;;9"))).text("#notice")
    assert "Rows\n4" in page.press("Skip lines").text("#regression-headline")
    assert "could have decimals or thousands" in page.upload(write("x\ty\n1,234\t2\n950\t3\n2,100\t9\n")).text(
        "#notice"
    )
    assert "950 to 2100" in page.choose("Decimal mark", "point").click("#tab-data").text("#columns")


def test_the_data_tab_overrides_filters_and_sorts(page, write):
    page.upload(write(GOOD)).click("#tab-data").type("Also missing", "-200")
    assert "“-200” read as missing" in page.text("#reading")
    page.choose("Data set", "diamonds").click("#tab-data").click(".ag-header-cell[col-id=c6]").click(
        ".ag-header-cell[col-id=c6]"
    )
    page.until(lambda: "18823" in page.text(".ag-row[row-index='0']"))
    page.run("document.querySelector('#grid .ag-body-viewport').scrollTop = 1e9")
    page.until(lambda: "326" in page.text(".ag-row[row-index='53939']"))
    page.choose("Keep only some rows, by", "cut").choose("cut is", "Fair")
    for tab in ("regression", "pca"):
        assert "Filter on: cut is Fair (1,610 of 53,940 rows)" in page.click(f"#tab-{tab}").text(f"#{tab}-headline")
    page.click("#tab-data").find("[data-choice='data.kind.table']").send_keys("label")
    page.until(lambda: "Labels" in page.text("#reading"))


def test_markup_in_a_file_stays_text(page, write):
    name = "<img src=x onerror=alert(1)> $x$ %{y}"
    page.upload(write(f"{name},a.b,y\n" + "".join(f"<b>{at}</b>,{at},{at * at}\n" for at in range(9)), "<i>.csv"))
    page.type("Formula", "y ~ a.b")
    assert page.plot("fit-plot", "plot.data[2].hovertext[0]") == "&lt;b&gt;0&lt;/b&gt; (row 1)"
    page.click("#tab-data").until(lambda: "<b>3</b>" in page.text("#grid"))
    assert name in page.text("#columns")
    assert not page.all("main img, main b:not(.meter b), header i")


def test_choices_survive_a_reload_and_an_expired_file(page, write, settings):
    path = write(GOOD)
    page.upload(path).type("Formula", "b ~ y")
    assert "b = " in page.visit(page.driver.current_url).text("#fit")
    shutil.rmtree(settings.folder)
    assert "Open it again" in page.press("Intercept").text("#regression-refusal")
    assert page.upload(path).text("#fit .equation") == f"b = {113 / 179.5:.4f} × y"  # Σby / Σy²


def test_exports_reproduce_the_screen(page, download, write):
    page.type("Formula", "log(body_mass_g) ~ flipper_length_mm + species").click("#open-diagnostics")
    screen = page.text("#coefficients table")
    table = download("#coefficients [data-table=csv]")
    assert table.name == "penguins-coefficients.csv"
    assert f"{pd.read_csv(table)['Estimate'][0]:.4f}" in screen
    assert pd.read_csv(download("Export", "Data with results"))["fitted"].count() == 342
    assert "lm(log(body_mass_g) ~ flipper_length_mm + species" in download("Export", "R script").read_text()
    assert "penguins-solvers.csv" in zipfile.ZipFile(download("Export", "All tables")).namelist()
    assert int.from_bytes(download("#fit-plot [data-image=png]").read_bytes()[16:20]) >= 2_560
    assert "flipper_length_mm" in download("Export", "#figures [data-image=svg]").read_text("utf-8")

    page.run("addEventListener('copy', e => copied = ['html', 'plain'].map(k => e.clipboardData.getData('text/' + k)))")
    as_html, as_text = page.click("#coefficients [data-table=copy]").run("return copied")
    assert (as_html[:7], as_text) == ("<table>", screen.strip())

    saved, report = download("Export", "Saved analysis"), download("Export", "Report")
    assert page.choose("Data set", "cats").upload(saved).text("#coefficients table") == screen
    page.driver.get(report.as_uri())
    page.until(lambda: len(page.all(".chart .main-svg")) >= 8)
    assert page.text("[data-name=coefficients] table") == screen
    assert "Leverage and influence" in page.text("main")
