import numpy as np
import pandas as pd

from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.on_components import on_components
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Beside, Chart, Grid, Item, Text
from regression_pca.panels.figures import DATA, MODEL, axes, line
from regression_pca.panels.panel import Panel
from regression_pca.wording import count, estimate, number, percent

HOW = r"""
Replace the predictors by their first $k$ principal components, regress on those, and turn the result back:
$\hat\beta_k = \sum_{j \le k} v_j\, u_j^\top y / s_j$, where $X = U S V^\top$. Dropping the smallest components gives
up a little fit for steadier coefficients; with all of them it is ordinary least squares.

The error is from 10-fold cross-validation. Means, scales and components are learnt afresh inside each fold.
"""


def build(fit: Fit, choices: Choices) -> list[Item]:
    if len(fit.design.columns) < 3 or not fit.formula.intercept:
        return [Text("This takes an intercept and two or more predictors.", "tip")]
    standardise = choices.switch("on-components.standardise", "Standardise", True)
    result = on_components(fit, standardise.value)
    counts = np.arange(len(result.error))
    options = {k: f"{k}{' (lowest error)' * (k == result.best)}" for k in counts.tolist()}
    kept = choices.select("on-components.kept", "Components", options, result.best)
    k = kept.value
    curve = line(counts, result.error, DATA) | {"mode": "lines+markers", "hoverinfo": "x+y"}
    mark = line([k], [result.error[k]]) | {"mode": "markers", "marker": {"color": MODEL, "size": 12}}
    layout = axes("Components", "Cross-validated RMSE", {"dtick": 1} if len(counts) < 15 else {})
    frame = pd.DataFrame({"Term": result.terms, count(k, "component"): result.path[:, k]})
    frame["Least squares"] = fit.coefficients["estimate"]
    said = (
        f"The error is lowest with {count(result.best, 'component')}, at {number(result.error[result.best])}. "
        f"The first {k} hold {percent(result.variance_kept[k])} of the predictors' variance."
    )
    chart = Chart("pcr-plot", "Cross-validated error against the number of components", [curve, mark], layout)
    grid = Grid("coefficients from components", frame, dict.fromkeys(frame.columns[1:], estimate))
    return [Text(said), kept, standardise, Beside([[chart], [grid]])]


PANEL = Panel("on-components", "Principal component regression", build, HOW, wide=True)
