from regression_pca.models.regression.fit import Fit
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Grid, Item, Text
from regression_pca.panels.panel import Panel
from regression_pca.wording import count, estimate, listing, p_value

HOW = r"""
Each estimate is the change in the fitted response for one more unit of its term, with the other terms held fixed.
Its standard error is the root of a diagonal entry of $\hat\sigma^2 (X^\top X)^{-1}$, and $t$ is the estimate over its
standard error. The $p$ value is the chance of a $t$ this far from zero if the true coefficient were zero.

Robust (HC3) errors do not assume an even spread:
$(X^\top X)^{-1} X^\top \operatorname{diag}\!\big(e_i^2 / (1 - h_i)^2\big) X (X^\top X)^{-1}$.
"""
HEADINGS = ["Term", "Estimate", "Std. error", "t", "p", "95% low", "95% high"]
FORMATS = {"Estimate": estimate, "Std. error": estimate, "p": p_value, "95% low": estimate, "95% high": estimate}


def build(fit: Fit, choices: Choices) -> list[Item]:
    table = fit.coefficients
    slopes = table.iloc[int(fit.formula.intercept) :].dropna()
    said = [f"Clear of zero at the 5% level: {(slopes['p_value'] < 0.05).sum()} of {count(len(slopes), 'slope')}."]
    said = said if len(slopes) else []
    if baselines := [f"{name} {level}" for name, level in fit.design.baselines.items()]:
        said.append(f"Levels are compared with {listing(baselines)}.")
    if dates := [n for n in fit.formula.predictors if fit.data.head[n].kind == "date" and n not in fit.design.levels]:
        said.append(f"{listing(dates)} is counted in days since 1970.")
    if fit.spec.se == "hc3":
        said.append("Standard errors are robust (HC3).")
    return [Text(" ".join(said)), Grid("coefficients", table.set_axis(HEADINGS, axis=1), FORMATS, most=500)]


PANEL = Panel("coefficients", "Coefficients", build, HOW, wide=True)
