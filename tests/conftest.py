import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, settings
from selenium.common.exceptions import WebDriverException

from tests.browser import chrome_options, launch

DATA = Path(__file__).parent.parent / "data"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("seeded"), derandomize=False, max_examples=2_000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


def pytest_setup_options():
    return chrome_options()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI a skip is a failure: {report.longrepr[-1]}"
    return report


def pytest_terminal_summary(terminalreporter):
    reasons = [report.longrepr[-1] for report in terminalreporter.stats.get("skipped", [])]
    for reason in dict.fromkeys(reasons):
        terminalreporter.write_line(f"{reason} ({reasons.count(reason)} tests)")


@pytest.fixture(scope="session")
def data():
    return DATA


@pytest.fixture(scope="session")
def penguins():
    return pd.read_csv(DATA / "penguins.csv")


@pytest.fixture(scope="session")
def arrests():
    return pd.read_csv(DATA / "us_arrests.csv", index_col=0)


@pytest.fixture(scope="session")
def diamonds():
    return pd.read_csv(DATA / "diamonds.csv")


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def write(tmp_path):
    def write(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def browser_found():
    try:
        launch().quit()
    except WebDriverException:
        pytest.skip("No Chrome or Chromium could be started, so the page is not tested in a browser")


@pytest.fixture(scope="session")
def rscript():
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed, so results are not compared with it")

    def run(*arguments, cwd=None):
        environment = os.environ | {"LC_ALL": "C.UTF-8"}
        done = subprocess.run(["Rscript", *arguments], capture_output=True, encoding="utf-8", cwd=cwd, env=environment)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def r(rscript, tmp_path):
    """R's value of each expression, as arrays. `frame` is `d` in `setup`."""

    def evaluate(frame, setup, *expressions):
        frame.to_csv(tmp_path / "d.csv", index=False)
        lines = ['d <- read.csv("d.csv", na.strings = "", stringsAsFactors = TRUE)', setup]
        lines += [f'cat(sprintf("%.17g", as.numeric({expression})), "\\n")' for expression in expressions]
        (tmp_path / "oracle.R").write_text("\n".join(lines))
        printed = rscript("oracle.R", cwd=tmp_path).replace("NA", "nan")
        return [np.array(line.split(), float) for line in printed.splitlines()]

    return evaluate
