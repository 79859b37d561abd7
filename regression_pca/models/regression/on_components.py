"""Regression on the principal components of the predictors, with cross-validation from one factor a fold."""

from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import pandas as pd

from regression_pca.errors import InputError
from regression_pca.linalg import Floats
from regression_pca.linalg.blocks import map_blocks
from regression_pca.linalg.factor import Factor, norms
from regression_pca.models.regression.design import INTERCEPT
from regression_pca.models.regression.fit import Fit
from regression_pca.parallel import spread

FOLDS = 10
SEED = 0


@dataclass(frozen=True, eq=False)
class ComponentRegression:
    terms: list[str]
    path: Floats  # intercept and slopes in the original variables, with a column for 0, 1, 2 … components
    error: Floats  # cross-validated root mean squared error, likewise
    variance_kept: Floats  # the predictors' share, likewise
    folds: np.ndarray  # each row's fold

    @property
    def best(self) -> int:
        return int(np.argmin(self.error))

    def coefficients(self, components: int | None = None) -> pd.Series:
        chosen = self.best if components is None else components
        if not 0 <= chosen < len(self.error):
            raise InputError(f"There are not {chosen} components.", f"Choose 0 to {len(self.error) - 1}.")
        return pd.Series(self.path[:, chosen], self.terms, name="estimate")


def on_components(fit: Fit, standardise: bool = True) -> ComponentRegression:
    columns = fit.design.columns
    if len(columns) < 3 or not fit.formula.intercept:
        raise InputError("Regression on components needs an intercept and two or more predictors.", "Add them.")
    count = min(FOLDS, fit.n)
    # Drawing a million folds is far quicker than shuffling them, and leaves them all but equal in size.
    rng = np.random.default_rng(SEED)
    folds = rng.permutation(fit.n) % count if fit.n < 100_000 else rng.integers(count, size=fit.n, dtype=np.uint8)

    def split(part: slice) -> list[Factor | None]:
        block, weights = fit.sample.read(part)
        members = [np.flatnonzero(folds[part] == fold) for fold in range(count)]
        return [
            Factor.of_block(block.T.take(rows, axis=1).T, None if weights is None else weights[rows])
            if len(rows)
            else None
            for rows in members
        ]

    parts = map_blocks(split, fit.n, len(columns) + 1, groups=count)
    held = spread(lambda fold: Factor.merge([factor for factor in fold if factor]), list(zip(*parts, strict=True)))
    slopes, share = _path(fit.factor, standardise)
    most = min(slopes.shape[1], min(fit.n - factor.n for factor in held))
    # Running merges from both ends give each fold's training rows with one more merge.
    before, after = (list(accumulate(run, lambda a, b: Factor.merge([a, b]))) for run in (held[:-1], held[:0:-1]))

    def squared_errors(at: int) -> Floats:
        test, train = held[at], Factor.merge([*before[:at][-1:], *after[: count - 1 - at][-1:]])
        learnt = _path(train, standardise)[0]
        learnt = learnt[:, np.minimum(np.arange(most), learnt.shape[1] - 1)]
        about_means = test.shifted_to(np.append(0, train.means))
        return np.sum((about_means[:, -1:] - about_means[:, 1:-1] @ learnt) ** 2, axis=0)

    squares = np.sum(spread(squared_errors, range(count)), axis=0)
    means = fit.factor.means
    path = np.vstack([means[-1] - means[:-1] @ slopes, slopes])[:, :most]
    terms = [INTERCEPT, *(column.name for column in columns[1:])]
    return ComponentRegression(terms, path, np.sqrt(squares) / abs(fit.factor.r[0, 0]), share[:most], folds)


def _path(factor: Factor, standardise: bool) -> tuple[Floats, Floats]:
    """Slopes for 0, 1, 2 … components, and the share of variance that they keep, from this factor alone."""
    x, y = factor.centred[:, :-1], factor.centred[:, -1]
    lengths = norms(x)
    scale = np.where(lengths > 0, lengths, 1) if standardise else np.ones(len(lengths))
    u, singular, vt = np.linalg.svd(x / scale, full_matrices=False)
    real = singular > singular[0] * 1e-12
    steps = vt[real].T * (u[:, real].T @ y / singular[real]) / scale[:, None]
    share = np.cumsum(singular[real] ** 2) / (np.sum(singular**2) or 1)
    return np.cumsum(np.column_stack([np.zeros(len(scale)), steps]), axis=1), np.append(0, share)
