import numpy as np
import pandas as pd
import pytest

import regression_pca as rp
from regression_pca.panels.regression.sentence import sentence


@pytest.fixture(scope="module")
def frame():
    """Each response is an exact function, but for a trace of noise, so the true sentence is known."""
    rng = np.random.default_rng(1)
    x, z, g, e = rng.uniform(1, 9, 400), rng.normal(size=400), np.resize(["a", "b"], 400), rng.normal(size=400)
    x[:2], b = (1, 9), g == "b"
    responses = {
        "line": 5 - 2 * x + z,
        "growth": 1.1**x,
        "slow": 3 * np.log2(x),
        "power": x**2,
        "step": 4.0 * b,
        "fan": x * (1 + 2 * b),
        "bowl": (x - 5) ** 2 + 1,
    }
    return pd.DataFrame({"x": x, "z": z, "g": g, "noise": e} | {name: y + 1e-6 * e for name, y in responses.items()})


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("line ~ x + z", "Each extra unit of x goes with 2 less line, with z held fixed."),
        ("log(growth) ~ x", "Each extra unit of x goes with 10% higher growth."),
        ("slow ~ log(x)", "Each doubling of x goes with 3 more slow."),
        ("log10(power) ~ log(x)", "Each doubling of x goes with 4 times the power."),
        ("sqrt(power) ~ x", "Each extra unit of x goes with 1 more sqrt(power)."),
        ("step ~ g", "Compared with a, g b goes with 4 more step."),
        ("step ~ g - 1", "Compared with a, g b goes with 4 more step."),
        ("fan ~ x * g", "depends on g: each extra unit goes with 1 more fan for a and 3 more fan for b."),
        ("bowl ~ x + I(x^2)", "follows a curve in x, between 1 (at 5) and 17 (at "),
        ("noise ~ x", "which could well be chance."),
        ("noise ~ x * g", "though the difference could well be chance."),
    ],
)
def test_the_headline_is_true(frame, formula, said):
    assert said in sentence(rp.regress(frame, formula))


def test_the_largest_of_many_null_contrasts_is_not_called_clear(rng):
    fits = (
        rp.regress(pd.DataFrame({"g": np.arange(200) % 20, "y": rng.normal(size=200)}), "y ~ factor(g)")
        for _ in range(60)
    )
    assert sum("chance" not in sentence(fit) for fit in fits) < 8
