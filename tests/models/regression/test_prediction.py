import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import regression_pca as rp

NUMBERS = ["fit", "conf_low", "conf_high", "pred_low", "pred_high"]


def test_intervals_match_r_in_the_responses_own_units(r, penguins):
    formula = "log(body_mass_g) ~ species * log(bill_depth_mm)"
    got = rp.regress(penguins, formula).predict(
        pd.DataFrame({"species": ["Gentoo", "Adelie"], "bill_depth_mm": [15, 18]}), 0.9
    )
    setup = f"""m <- lm({formula}, d); new <- data.frame(species = c("Gentoo", "Adelie"), bill_depth_mm = c(15, 18))
        p <- function(kind) exp(predict(m, new, interval = kind, level = 0.9))"""
    (wanted,) = r(penguins, setup, 't(cbind(p("confidence"), p("prediction")[, -1]))')
    assert_allclose(got[NUMBERS].to_numpy().ravel(), wanted)


def test_each_bad_row_fails_alone(penguins, write):
    fit = rp.regress(penguins, "body_mass_g ~ species + log(bill_depth_mm)")
    got = fit.predict(
        write("species,bill_depth_mm\nAdelie,18\nEmperor,18\nAdelie,\nAdelie,-1\nGentoo,40\nadelie,18\nGentoo,21")
    )
    assert got["status"].tolist() == [
        "ok",
        "unknown species: Emperor",
        "missing bill_depth_mm",
        "a transform is undefined for this row",
        "extrapolation: bill_depth_mm is outside the data's range",
        "ok",
        "extrapolation: an unusual combination of values",
    ]
    assert got["fit"].isna().tolist() == [False, True, True, True, False, False, False]


def test_a_combination_that_the_data_lacks_is_not_predicted(penguins):
    fit = rp.regress(penguins, "body_mass_g ~ species * island")
    got = fit.predict(pd.DataFrame({"species": "Gentoo", "island": ["Biscoe", "Dream"]}))
    assert got["fit"][0] == pytest.approx(penguins.query("species == 'Gentoo'")["body_mass_g"].mean())
    assert np.isnan(got["fit"][1])


def test_new_rows_are_read_with_the_models_kinds(write):
    rows = "".join(
        f"{code},2024-01-{day:02},{day + int(code)}.{day % 3}\n" for day in range(1, 20) for code in ("01", "12")
    )
    fit = rp.regress(write("site,day,y\n" + rows), "y ~ site + day")
    got = fit.predict(write("site,day\n12,5 January 2024\n", "new.csv"))
    assert got["fit"][0] == pytest.approx(fit.rows["fitted"][10])


def test_a_missing_column_is_named(penguins):
    with pytest.raises(rp.InputError, match="lacks bill_depth_mm"):
        rp.regress(penguins, "body_mass_g ~ bill_depth_mm").predict(pd.DataFrame({"depth": [1]}))
