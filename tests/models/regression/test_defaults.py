import numpy as np
import pandas as pd
import pytest

import regression_pca as rp
from regression_pca.models.regression.defaults import default_formula


@pytest.mark.parametrize("rows", [300, 200_000])
@pytest.mark.parametrize("seed", range(4))
def test_the_first_predictor_is_the_most_correlated_over_all_rows_even_in_a_close_race(rows, seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 6)), columns=list("abcdey"))
    frame = frame.mask(rng.random(frame.shape) < 0.1).assign(b=lambda frame: frame["b"] + 1e8, c=1.5)
    frame.loc[: rows // 2, "d"] = np.nan
    strongest = frame.drop(columns="c").corr()["y"].drop("y").abs().idxmax()
    assert str(default_formula(rp.read(frame))) == f"y ~ {strongest}"
