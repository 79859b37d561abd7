import numpy as np
import pandas as pd

from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.solver_race import Run, race
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Grid, Item, Text
from regression_pca.panels.panel import Panel
from regression_pca.wording import brief, count, number

HOW = r"""
In exact arithmetic all these give the same $\hat\beta$. A computer keeps about 16 digits, and a solver can lose about
$\log_{10}\kappa$ of them, where the condition number $\kappa$ is the largest singular value over the smallest.

- **Normal equations** solve $X^\top X \beta = X^\top y$ by Cholesky. Forming $X^\top X$ squares $\kappa$.
- **Gram–Schmidt** (classical) makes each column orthogonal to those before it. Rounding lets the basis drift.
- **Householder QR** reaches $X = QR$ by reflections, which stay orthogonal. R's `lm` does this.
- **The pseudo-inverse** is $V \Sigma^{-1} U^\top y$, from the SVD, with negligible singular values dropped.

The refined solution is a QR of centred columns, corrected with residuals in extended precision. Digits are those of the
worst coefficient.
"""
BRIEF = "solvers.brief"  # set by exports, which the user waits for


def build(fit: Fit, choices: Choices) -> list[Item]:
    result = race(fit, 0.25 if choices.get(BRIEF, False) else 1)
    worst, best = (pick(result.runs, key=lambda run: run.digits) for pick in (min, max))
    said = f"All agree with the refined solution to {int(worst.digits)} digits or more."
    if worst.digits < 8:
        fate = "breaks down" if worst.coefficients is None else f"keeps {count(int(worst.digits), 'digit')}"
        said = f"They part ways: {worst.solver} {fate}, while {best.solver} keeps {count(int(best.digits), 'digit')}."
    if result.rows < fit.n:
        said += f" They are slow on a table this large, so they ran on {result.rows:,} evenly spaced rows."
    scores = pd.DataFrame(
        [(run.solver, run.digits, run.condition, run.seconds * 1000, _verdict(run)) for run in result.runs],
        columns=["Solver", "Correct digits", "Condition number", "Time (ms)", "Remark"],
    )
    answers = {run.solver: np.nan if run.coefficients is None else run.coefficients for run in result.runs}
    coefficients = pd.DataFrame({"Term": result.terms, "Refined": result.refined, **answers})
    digits = dict.fromkeys(coefficients.columns[1:], lambda value: number(value, 10))
    formats = {"Correct digits": "{:.1f}".format, "Condition number": _condition, "Time (ms)": brief}
    return [
        Text(said),
        Grid("solvers", scores if scores["Remark"].any() else scores.drop(columns="Remark"), formats),
        Grid("coefficients by solver", coefficients, digits),
    ]


def _verdict(run: Run) -> str:
    if run.coefficients is None:
        return f"Broke down: {run.remark}"
    return "; ".join(filter(None, ["No digit is right" if run.digits < 1 else "", run.remark]))


def _condition(value: float) -> str:
    return f"{value:.3e}".replace("e+0", "e").replace("e+", "e") if 1e5 <= value < np.inf else number(value)


PANEL = Panel("solvers", "Solvers compared", build, HOW, wide=True)
