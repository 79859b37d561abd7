"""One step of iterative refinement, with the residual and Xᵀr in extended precision.

Products are made exact by cutting each operand into slices so short that BLAS adds their products without rounding
(Ozaki's scheme). That carries about 90 bits, for a handful of passes over the block.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import fsum

import numpy as np

from regression_pca.linalg import Floats
from regression_pca.linalg.least_squares import Solution

BITS = 18  # two slices' products, summed over a block of 2¹⁶ rows, fit in 53 bits


def gradient_pieces(x: Floats, y: Floats, weights: Floats | None, beta: Floats) -> Floats:
    """Rows that add up to XᵀW(y − Xβ) for one block."""
    scale = _power_of_two(np.abs(x).max(axis=0))
    x_slices = _slices(x / scale)
    high, low = y.copy(), np.zeros_like(y)
    beta_slices = _scaled_slices(beta * scale)
    for x_slice in x_slices:
        for piece in beta_slices @ x_slice.T:
            high, error = _two_sum(high, -piece)
            low += error
    high, low = _two_sum(high, low)
    if weights is not None:  # this rounding perturbs the weights in their last bit, which the data does too
        high, low = high * weights, low * weights
    residual_slices = np.vstack([_scaled_slices(high), low])
    return np.vstack([residual_slices @ x_slice for x_slice in x_slices]) * scale


def correction(solution: Solution, pieces: Sequence[Floats]) -> Floats:
    """What to add to the coefficients: (XᵀWX)⁻¹XᵀWr, solved on the shifted columns."""
    stacked = np.vstack(pieces)
    if not np.isfinite(stacked).all():
        return np.zeros(len(solution.kept))
    sums = [Fraction(fsum(column)) + Fraction(fsum([*column, -fsum(column)])) for column in stacked.T.tolist()]
    gradient = np.array([float(g - Fraction(s) * sums[0]) for g, s in zip(sums, solution.shift, strict=True)])
    return solution.unshift(solution.inverse @ (solution.inverse.T @ gradient))


def _power_of_two(largest: Floats) -> Floats:
    return np.ldexp(1.0, np.frexp(largest)[1])


def _slices(a: Floats) -> list[Floats]:
    """`a`, whose entries are at most 1, as two slices of BITS bits on fixed grids, and the remainder."""
    slices = []
    for place in (BITS, 2 * BITS):
        rounder = 1.5 * 2.0 ** (52 - place)
        head = a + rounder
        head -= rounder
        slices.append(head)
        a = a - head
    return [*slices, a]


def _scaled_slices(vector: Floats) -> Floats:
    scale = _power_of_two(np.abs(vector).max())
    return np.array(_slices(vector / scale)) * scale


def _two_sum(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)
