import numpy as np
from scipy.special import ndtri

from regression_pca.linalg.blocks import sorted_copy
from regression_pca.linalg.smoothing import quantiles_of_sorted
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.rowwise import rowwise
from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.panels.cloud import ALL_POINTS, RING, dots, sample_of
from regression_pca.panels.content import Chart, Item, Text
from regression_pca.panels.figures import DATA, axes, faded, line
from regression_pca.panels.panel import Panel
from regression_pca.wording import percent

HOW = r"""
The standardised residuals $e_i / (\hat\sigma \sqrt{1 - h_i})$, in order, against the values that a normal sample of
this size would have. Normal errors follow the line, which joins the quartiles. Ends that curl away from it are heavy
tails, and a bow is skew.
"""
TAIL = 100


def build(fit: Fit, choices: Choices) -> list[Item]:
    values, sample = rowwise(fit).standardised, fit.sample
    ordered = sorted_copy(values)
    n = int(np.searchsorted(ordered, np.inf))  # rows of leverage 1 have no standardised residual
    if n < 3:
        return []
    shown = np.argsort(values, kind="stable")[:n] if n <= ALL_POINTS else np.empty(0, np.intp)
    ranks = np.arange(len(shown))
    if n > ALL_POINTS:
        tails = np.flatnonzero((values < ordered[TAIL]) | (values > ordered[n - TAIL - 1]))
        body = sample_of(fit.n, 500)
        shown = np.unique(np.concatenate([tails, body[~np.isnan(values[body])]]))
        ranks = np.searchsorted(ordered, values[shown])
    offset = 3 / 8 if n <= 10 else 1 / 2  # as R's ppoints

    def expected(rank: np.ndarray) -> np.ndarray:
        return ndtri((rank + 1 - offset) / (n + 1 - 2 * offset))

    lower, upper = quantiles_of_sorted(ordered[:n], np.array([0.25, 0.75]))
    ends = expected(np.array([0, n - 1]))
    marker = {"size": 4 if n > 1_000 else 6, "color": faded(DATA, 0.72)}
    traces = [
        dots(expected(ranks), values[shown], sample.table, sample.rows.positions(shown), marker),
        line(ends, (lower + upper) / 2 + ends * (upper - lower) / (2 * ndtri(0.75))),
    ]
    if len(chosen := sample.rows.find(choices.selection)[:ALL_POINTS]):
        x = expected(np.searchsorted(ordered, values[chosen]).clip(max=n - 1))
        traces.append(dots(x, values[chosen], sample.table, sample.rows.positions(chosen), RING))
    beyond = (np.searchsorted(ordered, -2) + n - np.searchsorted(ordered, 2)) / n
    return [
        Text(f"{percent(beyond)} of the rows lie beyond ±2; normal errors would give 4.6%."),
        Chart("qq-plot", "Normal quantile plot", traces, axes("Normal quantile", "Standardised residual"), 300),
    ]


PANEL = Panel("quantiles", "Normal Q-Q plot", build, HOW, uses=(SELECTION,))
