"""Arrays only: the triangular factor, least squares from it, refinement, and the textbook solvers."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

EPSILON = float(np.finfo(float).eps)
