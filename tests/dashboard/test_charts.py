"""The dots that charts.js draws itself, against the markers that Plotly draws from the same figure."""

import time

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from selenium.webdriver import ActionChains

CENTRES = """const done = arguments[1], plot = document.querySelector(`#${arguments[0]} .js-plotly-plot`);
const centres = (within) => [...within.querySelectorAll('.scatterlayer :is(circle, .point)')].map((dot) => {
    const box = dot.getBoundingClientRect(), frame = within.getBoundingClientRect();
    return [box.x + box.width / 2 - frame.x, box.y + box.height / 2 - frame.y, box.width];
});
const twin = document.body.appendChild(document.createElement('div'));
twin.style = `width: ${plot.clientWidth}px; height: ${plot.clientHeight}px`;
const data = plot.figure.data.map((trace, at) => ({ ...trace, visible: plot.data[at].visible }));
Plotly.newPlot(twin, data, structuredClone(plot.layout))
    .then(() => (done([centres(plot), centres(twin)]), twin.remove()));
"""


@pytest.fixture
def table(rng, tmp_path):
    days, group = rng.permutation(600), np.arange(600) % 2
    frame = pd.DataFrame(
        {"day": pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"), "group": np.array(["a", "b"])[group]}
    )
    frame.assign(y=days / 100 + group + rng.normal(size=600)).to_csv(tmp_path / "days.csv", index=False)
    return tmp_path / "days.csv"


def assert_dots_are_plotlys(page, chart, count):
    ours, theirs = (np.array(found) for found in page.driver.execute_async_script(CENTRES, chart))
    assert len(ours) == len(theirs) == count
    assert_allclose(np.abs(theirs[:, None] - ours).max(axis=2).min(axis=1), 0, atol=0.6)


def test_dots_stand_where_plotly_would_put_them_whatever_happens_to_the_chart(page, table):
    page.upload(table)
    assert len(page.all("#fit-plot circle")) == 599
    assert_dots_are_plotlys(page, "fit-plot", 600)
    assert_dots_are_plotlys(page.choose("Predictors", "group"), "fit-plot", 600)
    area = page.find("#fit-plot .nsewdrag")
    ActionChains(page.driver).move_to_element(area).click_and_hold().move_by_offset(90, -60).release().perform()
    page.until(lambda: not page.plot("fit-plot", "plot.layout.xaxis.autorange"))
    assert_dots_are_plotlys(page, "fit-plot", 600)
    time.sleep(0.5)  # or Plotly takes the next click for a double one
    page.click(page.all("#fit-plot .legendtoggle")[-1])
    page.until(lambda: page.plot("fit-plot", "plot.data.some(trace => trace.visible === 'legendonly')"))
    assert_dots_are_plotlys(page, "fit-plot", 300)
    page.emulate(800).until(lambda: page.plot("residual-plot", "plot._fullLayout.width === plot.clientWidth"))
    assert_dots_are_plotlys(page.settle(), "residual-plot", 600)


def test_a_dot_names_its_row_and_a_saved_figure_has_every_dot(page, table, download):
    page.upload(table)
    highest = min(page.all("#fit-plot circle"), key=lambda dot: float(dot.get_attribute("cy")))
    ActionChains(page.driver).move_to_element(highest).perform()
    named = page.until(lambda: page.run("return document.querySelector('#fit-plot .hovertext')?.textContent"))
    assert named.startswith(f"Row {pd.read_csv(table)['y'].argmax() + 1}")
    assert download("#fit-plot [data-image=svg]").read_text("utf-8").count('class="point ') == 600


def sweep(page, chart):
    """From the middle of a chart to its upper right, without letting go."""
    area = page.find(f"#{chart} .nsewdrag")
    page.run("arguments[0].scrollIntoView({block: 'center'})", area)
    chain = ActionChains(page.driver).move_to_element(area).click_and_hold()
    return chain.move_by_offset(40, -30).move_by_offset(100, -80)


def test_a_double_click_goes_back_to_this_figures_range_and_selects_nothing(page):
    page.choose("Data set", "us_arrests").press("Standardise")
    whole = page.plot("biplot", "plot.layout.xaxis.range")
    sweep(page, "biplot").release().perform()
    page.until(lambda: page.plot("biplot", "plot.layout.xaxis.range") != whole)
    frame = page.find("#biplot .nsewdrag").rect
    dots = page.all("#biplot .plotly-customdata")
    sides = ("x", "width"), ("y", "height")
    dot = next(dot for dot in dots if all(0 < dot.rect[at] - frame[at] < frame[size] - 9 for at, size in sides))
    ActionChains(page.driver).pause(0.5).move_to_element(dot).pause(0.2).double_click().pause(0.6).perform()
    assert page.settle().plot("biplot", "plot.layout.xaxis.range") == pytest.approx(whole)
    assert whole[1] > 200
    assert page.text("#pca-selection") == ""


def test_a_lasso_dims_the_other_dots_and_passes_over_a_hidden_group(page, table):
    page.upload(table).choose("Predictors", "group").click(page.all("#fit-plot .legendtoggle")[-1])
    page.until(lambda: len(page.all("#fit-plot circle")) < 300)
    page.plot("fit-plot", "Plotly.relayout(plot, {dragmode: 'select'})")
    sweep(page, "fit-plot").perform()
    page.until(lambda: 200 < len(page.all("#fit-plot circle[fill-opacity]")) < 298)
    ActionChains(page.driver).release().perform()
    selected = page.until(lambda: page.run("return page.choices.selection"))
    assert set(pd.read_csv(table)["group"][np.array(selected) - 1]) == {"a"}


def test_a_biplot_with_long_ticks_does_not_chase_its_margins(page, data):
    page.upload(data / "diamonds.csv").click("#tab-pca")
    page.plot("biplot", "(window.draws = 0, plot.on('plotly_beforeplot', () => void draws++), 0)")
    assert 1 <= page.press("Standardise").run("return draws") <= 3


def test_a_legend_stays_above_its_plot_when_the_window_widens(page):
    gap = """plot.querySelector('.nsewdrag').getBoundingClientRect().top
        - plot.querySelector('.legend').getBoundingClientRect().bottom"""
    for width in (390, 1440):
        page.emulate(width).until(lambda: page.plot("fit-plot", "plot._fullLayout.width === plot.clientWidth"))
        page.settle()
    assert page.until(lambda: page.plot("fit-plot", gap) >= 0, 5)
