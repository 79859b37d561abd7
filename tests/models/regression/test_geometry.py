import numpy as np
import pytest

import regression_pca as rp
from regression_pca.models.regression import solver_race
from regression_pca.models.regression.geometry import project


@pytest.mark.parametrize("centred", [True, False])
@pytest.mark.parametrize("formula", ["Murder ~ Rape", "Murder ~ Rape + Assault", "Murder ~ Rape + Assault + UrbanPop"])
def test_lengths_and_angles_are_those_of_the_data(arrests, formula, centred):
    fit = rp.regress(arrests, formula)
    picture = project(fit, centred)
    y, fitted, x = (
        v - centred * v.mean()
        for v in (arrests["Murder"].to_numpy(), fit.rows["fitted"].to_numpy(), arrests["Rape"].to_numpy())
    )
    assert picture.observed @ picture.observed == pytest.approx(y @ y)
    assert picture.fitted @ picture.observed == pytest.approx(fitted @ y)
    assert abs(picture.inner_product) < 1e-9
    if "Rape" in picture.spanning:
        assert picture.spanning["Rape"] @ picture.observed == pytest.approx(x @ y)
    assert (np.cos(np.radians(picture.angle)) ** 2 == pytest.approx(fit.r_squared)) == centred


def test_solvers_disagree_on_the_polynomial_example(data):
    fit = rp.regress(data / "polynomial.csv", "y ~ x + " + " + ".join(f"I(x^{k})" for k in range(2, 11)))
    runs = fit.solvers().set_index("solver")
    assert runs["digits"]["Householder QR"] > 6 > 2 > runs["digits"]["Normal equations"]
    x = np.vander(np.linspace(2, 8, 61), 11)
    assert runs["condition"]["Householder QR"] == pytest.approx(np.linalg.cond(x), rel=0.01)
    assert runs["condition"]["Normal equations"] == pytest.approx(np.linalg.cond(x) ** 2, rel=0.02)


def test_past_its_size_the_race_is_judged_on_the_rows_that_it_ran_on(diamonds, monkeypatch):
    monkeypatch.setattr(solver_race, "MOST_CELLS", 8_000)
    race = solver_race.race(rp.regress(diamonds, "price ~ carat"))
    rows = diamonds[::54]
    assert race.rows == len(rows)
    assert race.refined[::-1] == pytest.approx(np.polyfit(rows["carat"], rows["price"], 1))
    assert len(race.runs) == 5
    assert min(run.digits for run in race.runs) > 11
