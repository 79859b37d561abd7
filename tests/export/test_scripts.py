"""Both scripts are run, and must print the numbers that the page shows."""

import contextlib
import io
import re
import runpy

import numpy as np
import pandas as pd
import pytest

import regression_pca as rp

ODD = {
    "body_mass_g": 'mass "g"',
    "bill_depth_mm": "bill `depth`",
    "species": "it's a \\ kind",
    "sex": "=sex",
    "island": "C",
}


@pytest.fixture(params=[".R", ".py"])
def printed(request, tmp_path):
    """Every number that a result's script prints."""
    rscript = request.getfixturevalue("rscript") if request.param == ".R" else None

    def run(result):
        script, *cleaned = result.code(tmp_path / "out" / f"analysis{request.param}")
        if rscript:
            text = rscript(str(script))
        else:
            with contextlib.redirect_stdout(io.StringIO()) as output:
                runpy.run_path(str(script))
            text = output.getvalue()
        return np.array(re.findall(r"-?\d+\.?\d*(?:e[-+]?\d+)?", text), float), bool(cleaned)

    return run


def assert_among(wanted, numbers):
    missing = [
        value
        for value in wanted
        if value == value and not np.isclose(numbers, value, rtol=2e-4, atol=1e-7 * (abs(value) > 1e-6)).any()
    ]
    assert not missing


def check_fit(printed, fit):
    numbers, cleaned = printed(fit)
    assert_among(fit.coefficients[["estimate", "std_error", "conf_low"]].to_numpy().ravel(), numbers)
    assert_among([fit.sigma, fit.r_squared, fit.aic, fit.bic], numbers)
    return cleaned


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        (
            "log(body_mass_g) ~ sqrt(bill_depth_mm) * species + I(bill_length_mm^2)",
            {"baselines": {"species": "Gentoo"}},
        ),
        ("body_mass_g ~ bill_depth_mm + sex", {"weights": "flipper_length_mm", "se": "hc3", "exclude": [2, 300]}),
        ("body_mass_g ~ species + sex - 1", {}),
        ("body_mass_g ~ species * island", {}),
        ("body_mass_g / 1000 ~ bill_depth_mm:species", {}),
        (
            "body_mass_g ~ adjust(flipper_length_mm, bill_depth_mm, species) + bill_depth_mm",
            {"weights": "bill_length_mm"},
        ),
        ("bill_depth_mm ~ I(body_mass_g * body_mass_g * body_mass_g)", {}),
    ],
)
def test_models_on_a_plain_file_read_the_file_itself(printed, data, formula, options):
    assert not check_fit(printed, rp.regress(data / "penguins.csv", formula, **options))


def test_filters_that_leave_one_level(printed, data):
    table = rp.read(data / "penguins.csv").where(species="Adelie", body_mass_g=(3_000, 4_500))
    check_fit(printed, rp.regress(table, "body_mass_g ~ species + bill_depth_mm:species + sex"))


@pytest.mark.parametrize("separator", [",", ";"])
def test_names_with_spaces_quotes_and_backticks(printed, penguins, tmp_path, separator):
    penguins.rename(columns=ODD).to_csv(tmp_path / "odd name.csv", index=False, sep=separator)
    fit = rp.regress(tmp_path / "odd name.csv", 'log(`mass "g"`) ~ `bill \\`depth\\`` * `it\'s a \\\\ kind` + `=sex`')
    assert check_fit(printed, fit) == (separator == ";")
    check_fit(printed, rp.regress(tmp_path / "odd name.csv", '`mass "g"` ~ C'))


@pytest.mark.parametrize("cell", ['3" pipe', " a", "NA"])
def test_what_other_readers_would_misread_goes_through_a_cleaned_table(printed, write, cell):
    levels = [cell, "DE", "FR"] * 4
    path = write("g,x,y\n" + "".join(f"{level},{at},{at**3 % 11}.5\n" for at, level in enumerate(levels)))
    assert check_fit(printed, rp.regress(path, "y ~ g + x"))


def test_dates_large_levels_and_badly_scaled_columns(printed, rng):
    frame = pd.DataFrame(
        {"y": rng.normal(size=40), "k": np.resize([25_000, 100_000], 40), "ns": 1.7e18 + 1e15 * np.arange(40)}
    )
    frame["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 9_000, 40), "h")
    check_fit(printed, rp.regress(rp.read(frame).where(day=("2024-02-01", None)), "y ~ day + factor(k) + ns"))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"standardise": False, "flip": [2], "exclude": [1]},
        {"impute": True},
        {"equal_totals": True, "log": True, "top": 3},
    ],
)
def test_pca(printed, data, options):
    result = rp.pca(data / "countries.csv", **options)
    assert_among([*result.variance[:2], result.proportion[0], *result.kept.ravel()], printed(result)[0])


def test_pca_of_a_transposed_table(printed, rng):
    counts = pd.DataFrame(rng.poisson(rng.lognormal(0, 2, (400, 1)), (400, 6)), [f"gene-{at}" for at in range(400)])
    result = rp.pca(counts, transpose=True, equal_totals=True, log=True, standardise=False)
    assert_among([*result.variance, result.kept.max()], printed(result)[0])
