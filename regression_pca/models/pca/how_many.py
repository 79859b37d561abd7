"""Rules for the number of components to keep."""

from dataclasses import dataclass

import numpy as np

from regression_pca.errors import InputError
from regression_pca.linalg import Floats
from regression_pca.models.pca.components import Components
from regression_pca.parallel import spread

SEED = 0
MOST_DRAWS = 200
FEWEST_DRAWS = 8
WORK = 4e8  # multiplications to spend on the draws; large tables need fewer, as their eigenvalues vary less


@dataclass(frozen=True)
class HowMany:
    parallel: int  # components that beat chance, by parallel analysis
    kaiser: int | None  # components with a variance above 1; only for standardised variables, fewer than the rows
    target: int  # components needed for `share` of the variance
    share: float
    chance: Floats  # each component's 95th percentile among unrelated normal variables with the same variances


def how_many(result: Components, share: float = 0.8) -> HowMany:
    if not 0 < share <= 1:
        raise InputError(f"A target share of {share} is impossible.", "Give a share such as 0.8.")
    chance = _chance(result)
    applies = result.spec.standardise and len(result.variables) < result.n
    return HowMany(
        int(np.argmin(np.append(result.variance > chance, False))),
        int(np.sum(result.variance > 1)) if applies else None,
        min(int(np.searchsorted(result.cumulative, share - 1e-12)) + 1, len(result.variance)),
        share,
        chance,
    )


def _chance(result: Components) -> Floats:
    df, p, spreads = result.n - 1, len(result.variables), result.spreads
    rank = min(df, p)

    def draw(seed: np.random.SeedSequence) -> Floats:
        rng = np.random.default_rng(seed)
        root = rng.standard_normal((rank, p), np.float32)
        if df > p:  # Bartlett's decomposition gives the triangular factor of n normal rows without drawing them
            root = np.triu(root, 1) + np.diag(np.sqrt(rng.chisquare(df - np.arange(p))))
        root *= spreads / spreads.max() / np.sqrt(np.einsum("ij,ij->j", root, root))
        return np.linalg.eigvalsh((root @ root.T).astype(float))[::-1]

    draws = int(np.clip(WORK / (rank * p * (rank + 100)), FEWEST_DRAWS, MOST_DRAWS))
    return np.quantile(spread(draw, np.random.SeedSequence(SEED).spawn(draws)), 0.95, axis=0) * spreads.max() ** 2
