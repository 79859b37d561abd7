import sys
from pathlib import Path

import pytest
from selenium.webdriver import Keys


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_violation(page, scheme):
    source = Path(sys.prefix, "node_modules", "axe-core", "axe.min.js")
    if not source.exists():
        pytest.skip(f"axe-core is not installed: npm install --no-save --prefix {sys.prefix} axe-core@4")
    page.emulate(prefers_color_scheme=scheme).type(
        "Formula", "body_mass_g ~ flipper_length_mm + bill_depth_mm + species"
    )
    page.run(source.read_text("utf-8"))
    opened = {f"open.{toggle.get_attribute('data-open')}": True for toggle in page.all("[data-open]")}
    page.run("page.change(arguments[0])", opened | {"selection": [5]})
    found = []
    for tab in ("regression", "pca", "data"):
        page.click(f"#tab-{tab}").run("document.querySelectorAll('.fold').forEach(fold => fold.open = true)")
        result = page.driver.execute_async_script("axe.run({resultTypes: ['violations']}).then(arguments[0])")
        serious = [rule for rule in result["violations"] if rule["impact"] in ("serious", "critical")]
        found += [(tab, rule["id"], len(rule["nodes"]), rule["nodes"][0]["html"][:150]) for rule in serious]
    assert not found, "\n".join(map(str, found))


def test_tabs_and_sections_work_by_keyboard(page):
    page.find("#tab-regression").send_keys(Keys.ARROW_RIGHT)
    page.settle().find("#open-latent").send_keys(Keys.ENTER)
    assert "Communality" in page.settle().text("#factors")


def test_labels_of_arrows_lie_on_the_card_colour_in_the_dark(page):
    page.emulate(prefers_color_scheme="dark").click("#tab-pca").click("#open-dimensions")
    card = page.run("return getComputedStyle(document.querySelector('.card')).backgroundColor")
    for chart in ("biplot", "biplot-3d"):
        labels = page.until(lambda chart=chart: page.all(f"#{chart} [class^=annotation] rect"))
        assert {label.value_of_css_property("fill") for label in labels} == {card}


def test_the_header_fits_a_phone_with_a_long_count_of_rows(page):
    assert page.emulate(390).choose("Data set", "diamonds").run("return document.documentElement.scrollWidth") <= 390
