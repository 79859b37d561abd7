import time

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from selenium.webdriver import ActionChains

from regression_pca.models.regression.fit import Fit


def point_on(page, chart, x, y):
    """Where a data point is on the screen."""
    page.run(f"document.getElementById('{chart}').scrollIntoView({{block: 'center'}})")
    place = f"[box.x + l.xaxis._offset + l.xaxis.d2p({x}), box.y + l.yaxis._offset + l.yaxis.d2p({y})]"
    return [
        round(at) for at in page.plot(chart, f"((box, l) => {place})(plot.getBoundingClientRect(), plot._fullLayout)")
    ]


def drag(page, *points):
    chain = ActionChains(page.driver, duration=30)
    pointer = chain.w3c_actions.pointer_action
    pointer.move_to_location(*points[0]).pause(0.3).pointer_down()
    for point in points[1:]:
        pointer.move_to_location(*point)
    pointer.pointer_up()
    chain.perform()
    time.sleep(0.5)
    page.settle()


def test_the_page_opens_on_a_fit_of_the_penguins(page):
    assert "Each extra unit of flipper_length_mm goes with 49.7 more body_mass_g." in page.text(".lead")
    assert "2 rows left out" in page.text("#regression-headline")
    assert page.plot("fit-plot", "plot.layout.yaxis.title.text") == "body_mass_g"
    assert page.plot("residual-plot", "plot.data[0].customdata[3]") == 5
    assert page.plot("projection-plot", "plot.data[0].type") == "scatter3d"
    assert "cov(x, y) / var(x)" in page.text("#solvers")
    assert not page.all("[data-title*=loud]")
    page.click("#fit .how summary")
    assert page.find("#fit .how mjx-container")


def test_each_example_opens_on_its_lesson(page):
    page.choose("Data set", "cats")
    assert "Hwt = -0.3567 + 4.0341 × Bwt" in page.text("#fit")
    assert page.text("#summary").count("0.6466") == 2
    assert "disagree" in page.press("Intercept").text("#summary")
    page.choose("Data set", "diamonds")
    assert "x\t-1315.668" in page.text("#coefficients")
    assert "0.8592" in page.text("#regression-headline")
    assert "heatmap" in page.plot("fit-plot", "plot.data.map(trace => trace.type)")
    assert "Broke down" in page.choose("Data set", "polynomial").text("#solvers")
    assert "Each doubling of ppgdp" in page.choose("Data set", "countries").text(".lead")
    assert page.choose("Data set", "us_arrests").find("#biplot")


def test_a_homework_from_start_to_end(page, penguins):
    page.choose("Predictors", "species").press("Terms").choose("body_mass_g (response)", "log")
    page.choose("species: baseline", "Gentoo").press("Compare models").press("Pin this model")
    page.choose("Add an interaction", "flipper_length_mm × species")
    small, large = (f"np.log(body_mass_g) ~ flipper_length_mm {sign} C(species, Treatment('Gentoo'))" for sign in "+*")
    wanted = smf.ols(large, penguins).fit()
    assert f"flipper_length_mm\t{wanted.params['flipper_length_mm']:.4g}" in page.text("#coefficients")
    f = wanted.compare_f_test(smf.ols(small, penguins).fit())[0]
    assert float(page.text("#comparison").split("F ")[1].split()[0]) == pytest.approx(f, rel=1e-3)

    worst = wanted.resid.abs().idxmax()
    drag(page, point_on(page, "residual-plot", wanted.fittedvalues[worst], wanted.resid[worst]))
    assert f"Row {worst + 1}" in page.text("#regression-selection")
    page.press("Exclude from this regression")
    assert f"{smf.ols(large, penguins.drop(worst)).fit().rsquared:.4f}" in page.text("#regression-headline")
    assert f"Row {worst + 1} is excluded" in page.text("#regression-headline")
    page.press("Restore")
    assert f"{wanted.rsquared:.4f}" in page.text("#regression-headline")

    page.press("Terms").click("#open-predict").type("flipper_length_mm", "200").choose("species", "Chinstrap")
    predicted = np.exp(wanted.predict(pd.DataFrame({"flipper_length_mm": [200], "species": ["Chinstrap"]}))[0])
    assert f"{predicted:.3f}" in page.text("#predictions")
    assert "is not a number" in page.type("flipper_length_mm", "abc").text("#predictions")


def test_a_remedy_applies_with_one_click_and_is_undone(page):
    page.choose("Data set", "diamonds").click("#open-diagnostics").click("#open-collinearity")
    assert "x correlates +0.88 with price, yet its coefficient is -1315.668. carat is why" in page.text("#slopes")
    assert "y\t386.7" in page.press("Exclude row 24,068").text("#coefficients")
    assert "y\t66.32" in page.click("#undo").text("#coefficients")
    assert "carat\t7650.29" in page.press("Adjust x for carat").text("#coefficients")


def test_a_lasso_selects_rows_that_are_not_drawn_and_shows_them_everywhere(page, diamonds):
    page.choose("Data set", "diamonds").type("Formula", "price ~ carat")
    page.plot("fit-plot", "Plotly.relayout(plot, {dragmode: 'select'})")
    drag(page, *(point_on(page, "fit-plot", x, y) for x, y in [(1.9, 25_000), (2.5, 15_000), (4.8, -1_000)]))
    selected = int(page.text("#regression-selection strong").split()[0].replace(",", ""))
    assert selected == pytest.approx(len(diamonds.query("1.9 < carat < 4.8")), rel=0.03)
    assert len(page.plot("residual-plot", "plot.data.at(-1).customdata")) == selected
    assert len(page.click("#tab-pca").plot("biplot", "plot.data.at(-1).customdata")) == selected
    assert page.click("#tab-data").find(".ag-row.selected")


def test_a_refused_model_leaves_the_last_results(page):
    assert "no column “mass”" in page.type("Formula", "mass ~ sex").text("#notice")
    page.choose("Data set", "diamonds").type("Formula", "price ~ log(x)")
    assert "log1p(x)" in page.text("#regression-refusal")
    assert "-1315.668" in page.text("#coefficients")
    assert page.press("Undo").text("#regression-refusal") == ""


def test_rapid_changes_end_on_the_latest(page, monkeypatch):
    fit = Fit.of.__func__
    monkeypatch.setattr(
        Fit, "of", classmethod(lambda *given: time.sleep(0.6 * ("depth" in str(given[2].formula))) or fit(*given))
    )
    for name in ("bill_depth_mm", "sex", "bill_length_mm"):
        page.run("page.change({'regression.terms': [arguments[0]]})", name)
    page.settle()
    time.sleep(0.8)
    assert all("bill_length_mm" in page.text(card) for card in ("#coefficients", "#solvers", "#fit"))


def test_an_unexpected_error_spoils_one_card_and_logs_no_data(page, monkeypatch, caplog):
    def fail(*_):
        raise ValueError("private " + "cell")

    monkeypatch.setattr("regression_pca.panels.regression.residuals.lowess", fail)
    page.choose("Data set", "cats")
    assert "Something went wrong" in page.text("#residuals")
    assert "4.0341" in page.text("#fit")
    assert "ValueError" in caplog.text
    assert "private cell" not in caplog.text


def test_two_quick_commands_both_count(page):
    page.run("page.command('do.form.flipper_length_mm', 'log'); page.command('do.response_form', 'log')")
    page.until(lambda: page.text("#fit .equation").startswith("log(body_mass_g)"))
    assert "log(flipper_length_mm)" in page.text("#fit .equation")


def test_a_section_whose_request_is_lost_stays_dimmed_until_it_is_redrawn(page):
    page.run("""window.real = fetch;
        fetch = (to, how) => (how?.body?.includes('numerics-section') ? Promise.reject(new Error()) : real(to, how))""")
    page.choose("Data set", "cats")
    assert page.all("[data-section=numerics][data-stale]")
    assert "did not respond" in page.errors()[0]
    page.run("fetch = real")
    assert "Bwt" in page.click("#tab-regression").text("#solvers")


def test_picks_made_while_an_answer_is_on_its_way_are_all_kept(page, monkeypatch):
    fit = Fit.of.__func__
    monkeypatch.setattr(Fit, "of", classmethod(lambda *given: time.sleep(0.45) or fit(*given)))
    page.click("#predictors .dash-dropdown")
    for name in ("species", "island", "sex", "bill_depth_mm"):
        page.labelled(name, ".dash-dropdown-content [role=option]").click()
        time.sleep(0.3)
    assert len(page.settle().run("return page.choices['regression.terms']")) == 5


def test_a_menu_goes_back_if_its_command_is_lost(page):
    page.run("window.real = fetch; fetch = (to, how) => (to.endsWith('command') ? Promise.reject() : real(to, how))")
    assert "did not answer" in page.choose("Data set", "cats").text("#trouble")
    assert "penguins" in page.text("#examples")
