"""Any number of rows, reduced to the triangular factor of [1, X − shift]."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy.linalg import lapack

from regression_pca.linalg import Floats
from regression_pca.parallel import serial_blas

# Cholesky's rounding error is about a column's variance inflation times the precision, so about 13 digits are kept.
MOST_INFLATION = 100
QUICKER_FROM = 1_000, 6  # rows and columns


def triangle(a: Floats, overwrite: bool = False) -> Floats:
    """The square R of a = QR, padded with zeros if `a` is wide."""
    width = a.shape[1]
    r = np.zeros((width, width))
    if a.size:
        packed = lapack.dgeqrf(a, lwork=64 * width, overwrite_a=overwrite)[0]
        r[: len(a)] = np.triu(packed[:width])
    return r


def _cholesky(a: Floats) -> Floats | None:
    """The same R from aᵀa, in a third of the time, if the columns are far enough from dependent to allow it."""
    gram = np.dot(a.T, a)  # `@` keeps the GIL when its result is small
    squares = np.diag(gram)
    if not (squares.min() > 1e-200 and squares.max() < 1e200):
        return None
    r, failed = lapack.dpotrf(gram)
    return None if failed or not np.max(squares * np.sum(lapack.dtrtri(r)[0] ** 2, axis=1)) < MOST_INFLATION else r


def norms(a: Floats) -> Floats:
    """The length of each column, without overflow or underflow in the squares."""
    largest = np.abs(a).max(axis=0, initial=0)
    return largest * np.linalg.norm(a / np.where(largest > 0, largest, 1), axis=0)


@dataclass(frozen=True, eq=False)
class Factor:
    """Shifting keeps the digits of values such as 1e8 ± 1. A constant column shifts to exact zeros."""

    r: Floats
    shift: Floats  # one for each column of r; the first, for the column of ones, is 0
    n: int

    @classmethod
    def of_block(cls, block: Floats, weights: Floats | None = None) -> "Factor":
        """`block` is [1, X], and is overwritten."""
        sample = np.sort(block[:: max(len(block) // 32, 1)], axis=0)
        shift = sample[len(sample) // 2].copy()
        shift[0] = 0
        with np.errstate(all="ignore"):  # callers check the factor, which is cheaper than checking the rows
            block -= shift
            if weights is not None:
                block *= np.sqrt(weights)[:, None]
            r = _cholesky(block) if np.all(np.greater_equal(block.shape, QUICKER_FROM)) else None
        return cls(triangle(block, overwrite=True) if r is None else r, shift, len(block))

    @classmethod
    def merge(cls, factors: Sequence["Factor"]) -> "Factor":
        """The factor of all their rows together."""
        if len(factors) == 1:
            return factors[0]
        shift = np.sort([factor.shift for factor in factors], axis=0)[len(factors) // 2]
        group = max(2, 4096 // len(shift))
        stacks = (
            np.vstack([factor.shifted_to(shift) for factor in factors[at : at + group]])
            for at in range(0, len(factors), group)
        )
        # On narrow stacks BLAS's threads only wait for each other, and go on spinning afterwards.
        with serial_blas() if len(shift) < 200 else nullcontext():
            r = reduce(lambda r, stack: triangle(np.vstack([r, stack])), stacks, np.zeros((0, len(shift))))
        return cls(r, shift, sum(factor.n for factor in factors))

    def shifted_to(self, shift: Floats) -> Floats:
        """R for another shift. Only its first row changes, as that row alone holds the column of ones."""
        r = self.r.copy()
        with np.errstate(all="ignore"):
            r[0] += r[0, 0] * (self.shift - shift)
        return r

    @property
    def means(self) -> Floats:
        return (self.shift + self.r[0] / self.r[0, 0])[1:]

    @property
    def centred(self) -> Floats:
        """The factor of X less its means."""
        return self.r[1:, 1:]

    @property
    def raw(self) -> Floats:
        """The factor of [1, X] with no shift."""
        return self.shifted_to(np.zeros_like(self.shift))

    def without_ones(self) -> Floats:
        """The factor of X alone, with no shift."""
        return triangle(self.raw[:, 1:])

    @property
    def correlations(self) -> Floats:
        lengths = norms(self.centred)
        unit = self.centred / np.where(lengths > 0, lengths, np.nan)
        return np.clip(unit.T @ unit, -1, 1)
