from collections.abc import Callable

import numpy as np
import pandas as pd

from regression_pca.linalg.smoothing import quantiles_of_sorted
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.rowwise import rowwise
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Beside, Grid, Item, Text
from regression_pca.panels.panel import Panel
from regression_pca.tables.table import Table
from regression_pca.wording import estimate, number, p_value, percent

HOW = r"""
$R^2 = 1 - SS_\text{res} / SS_\text{tot}$ is the share of the variation that the model accounts for. With an intercept
it equals $\operatorname{cor}(\hat y, y)^2$. Without one, $SS_\text{tot}$ is measured from zero, as in R, and they part.

The residual standard error, $\sqrt{SS_\text{res} / (n - p)}$, allows for the $p$ coefficients that were fitted; the
RMSE, $\sqrt{SS_\text{res} / n}$, does not. $F$ tests all the slopes at once. AIC and BIC are $-2 \log L$ plus
$2$ or $\log n$ for each parameter, $\sigma$ included; lower is better, for one response on the same rows.
"""


def build(fit: Fit, choices: Choices) -> list[Item]:
    said = f"The model accounts for {percent(fit.r_squared)} of the variation in {fit.response}."
    if not fit.formula.intercept:
        agree = abs(fit.r_squared - fit.squared_correlation) < 5e-5
        said = "Without an intercept, SStot is measured from zero and not from the mean" + (
            "." if agree else ", so the two ways of computing R² disagree. They agree only with an intercept."
        )
    explained = {
        "R² as 1 − SSres/SStot": fit.r_squared,
        "R² as cor(ŷ, y)²": fit.squared_correlation,
        "Adjusted R²": fit.adj_r_squared,
        f"{'Wald ' * (fit.spec.se == 'hc3')}F on {fit.df_model:,} and {fit.df_residual:,} df": fit.f_statistic,
        "p of F": fit.p_value,
    }
    errors = {
        f"Residual SE on {fit.df_residual:,} df": fit.sigma,
        "RMSE": fit.rmse,
        "AIC": fit.aic,
        "BIC": fit.bic,
        "Log-likelihood": fit.log_likelihood,
    }
    grids = [
        _grid("Fit", explained, lambda value: p_value(value) if value == fit.p_value else number(value)),
        _grid("Error", errors, estimate),
    ]
    if isinstance(fit.data, Table):
        names = ["Minimum", "Lower quartile", "Median", "Upper quartile", "Maximum"]
        quartiles = quantiles_of_sorted(rowwise(fit).ordered, np.linspace(0, 1, 5))
        grids.append(
            _grid("Weighted residuals" if fit.spec.weights else "Residuals", dict(zip(names, quartiles, strict=True)))
        )
    return [Text(said), Beside([[grid] for grid in grids])]


def _grid(name: str, values: dict[str, float], show: Callable[[float], str] = number) -> Grid:
    return Grid(name.lower(), pd.DataFrame({name: list(values), "Value": list(values.values())}), {"Value": show})


PANEL = Panel("summary", "Model summary", build, HOW, wide=True)
