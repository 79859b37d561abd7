"""Missing values filled in by regularised iterative PCA (Josse and Husson, 2012)."""

from dataclasses import replace

import numpy as np

from regression_pca.linalg import Floats
from regression_pca.linalg.blocks import map_blocks
from regression_pca.linalg.factor import Factor
from regression_pca.models.pca.matrix import Matrix
from regression_pca.wording import count

MOST_ROUNDS = 1_000
SETTLED = 1e-6  # the root mean square change of the filled cells, in standard deviations


def imputing_rank(matrix: Matrix, wanted: int) -> int:
    """At least one component must be left over to tell the noise."""
    return min(wanted, matrix.rows.n - 2, len(matrix.names) - 1)


def impute(matrix: Matrix, rank: int) -> tuple[Matrix, str]:
    """The matrix with its gaps filled, and a note. Variables are standardised for this, whatever the PCA does."""
    n, p = matrix.rows.n, len(matrix.names)
    tall = n > p

    def split(part: slice) -> tuple[np.ndarray, Floats, Factor | Floats | None]:
        block = matrix.read(part)
        gappy = np.isnan(block).any(axis=1)
        whole = block[~gappy]
        rest = None if not len(whole) else Factor.of_block(np.asfortranarray(whole)) if tall else whole[:, 1:]
        return np.flatnonzero(gappy) + part.start, block[gappy, 1:], rest

    places, blocks, complete = zip(*map_blocks(split, n, p + 1), strict=True)
    rows, complete = np.vstack(blocks), [part for part in complete if part is not None]
    gaps = np.isnan(rows)
    if not gaps.any():
        return matrix, ""
    rank = imputing_rank(matrix, rank)
    # The complete rows never change, so they enter each round as their mean and a root of their scatter.
    if tall and complete:
        factor = Factor.merge(complete)
        fixed_n, fixed_mean, fixed_root = factor.n, factor.means, factor.centred
    else:
        whole = np.vstack([np.empty((0, p)), *complete])
        fixed_n, fixed_mean = len(whole), whole.mean(axis=0) if len(whole) else np.nan_to_num(np.fmin.reduce(rows))
        fixed_root = whole - fixed_mean
    rows -= fixed_mean
    seen = fixed_n + np.sum(~gaps, axis=0)
    rows[gaps] = np.broadcast_to(np.nansum(rows, axis=0) / np.maximum(seen, 1), rows.shape)[gaps]
    settled = _iterate(rows, gaps, fixed_n, fixed_root, rank)
    note = (
        f"{count(int(gaps.sum()), 'missing value')} in {count(len(rows), 'row')} imputed by iterative PCA with "
        f"{count(rank, 'component')}{'' if settled else f', which had not settled after {MOST_ROUNDS:,} rounds'}."
    )
    return replace(matrix, imputed=(np.concatenate(places), rows + fixed_mean)), note


def _iterate(rows: Floats, gaps: np.ndarray, fixed_n: int, fixed_root: Floats, rank: int) -> bool:
    """Refill the gaps in `rows`, which are measured from the complete rows' mean, until they settle."""
    n, p = fixed_n + len(rows), rows.shape[1]
    where = np.nonzero(gaps)
    for _ in range(MOST_ROUNDS):
        mean = rows.sum(axis=0) / n
        root = np.vstack([rows - mean, fixed_root, np.sqrt(fixed_n) * mean])
        scale = np.sqrt(np.einsum("ij,ij->j", root, root) / n)
        root /= np.where(scale > 0, scale, 1)
        tall = len(root) >= p
        variances, vectors = np.linalg.eigh(root.T @ root if tall else root @ root.T)
        variances, vectors = np.maximum(variances[::-1], 1e-300), vectors[:, ::-1][:, :rank]
        weights = vectors if tall else root.T @ vectors / np.sqrt(variances[:rank])
        # Shrinking by the noise's variance keeps a row with few known cells from being fitted wildly.
        noise = variances[rank:].sum() / (min(n - 1, p) - rank)
        scores = root[: len(rows)] @ weights * np.maximum(1 - noise / variances[:rank], 0)
        filled = np.einsum("ik,ik->i", scores[where[0]], weights[where[1]])
        change = np.sqrt(np.mean((filled - root[where]) ** 2))
        rows[where] = filled * scale[where[1]] + mean[where[1]]
        if change < SETTLED:
            return True
    return False
