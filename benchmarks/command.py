"""The whole command, beside scripts that do the same."""

import sys

from benchmarks.measuring import heading, row, show, whole_command
from benchmarks.python import R_SCRIPT
from benchmarks.shapes import ROOT

OURS = [sys.executable, "-m", "regression_pca"]
SCRIPT = [sys.executable, str(ROOT / "benchmarks" / "peers" / "script.py")]


def run(shapes):
    for name, library in (("regress", "statsmodels"), ("pca", "scikit-learn")):
        heading(f"`regression-pca {name}`", "shape", "ours", f"pandas and {library}", "R with data.table")
        for shape in shapes:
            arguments = [name, str(shape.path), *[shape.formula] * (name == "regress")]
            row(shape.name, *(whole_command([*program, *arguments]) for program in (OURS, SCRIPT, R_SCRIPT)))
    print(f"\n`--help` takes {show(whole_command([*OURS, '--help'])[0])}.")
