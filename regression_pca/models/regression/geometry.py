"""The fit as a picture in three dimensions, with the lengths and angles that it has in n."""

from dataclasses import dataclass

import numpy as np

from regression_pca.linalg import Floats
from regression_pca.linalg.blocks import map_blocks
from regression_pca.linalg.factor import triangle
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.rowwise import rowwise

OTHERS = "the sum of the other terms"


@dataclass(frozen=True)
class Projection:
    """Coordinates in an orthonormal basis: two directions in the column space, then the residual's."""

    centred: bool
    dimensions: int  # of the space that the plane lies in
    spanning: dict[str, Floats]  # model columns, or sums of them, that lie in the plane
    fitted: Floats
    observed: Floats
    inner_product: float  # ŷᵀ(y − ŷ), summed over the rows

    @property
    def angle(self) -> float:
        return float(np.degrees(np.arctan2(self.observed[2], np.linalg.norm(self.fitted))))


def project(fit: Fit, centred: bool) -> Projection:
    """With more than two columns, the plane is the slice of the column space through the first of them and ŷ."""
    solution = fit.solution
    centred = centred and fit.formula.intercept and fit.rank > 1
    x = (solution.r + np.outer(solution.r[:, 0], solution.shift))[centred:, centred:]
    fitted = (solution.effects + solution.r[:, 0] * solution.offset)[centred:]
    labels = [column.name if column.term else "1" for column in fit.columns[centred:]]
    if len(labels) > 2:
        rest = x[:, 1:] @ fit.estimates[1 + centred :]
        x, labels = np.column_stack([x[:, 0], rest]), [labels[0], OTHERS]
    r = triangle(np.column_stack([x, fitted]))
    r *= np.where(np.diag(r) < 0, -1, 1)[:, None]
    flat = np.zeros((3, len(r)))
    flat[: len(labels)] = r[: len(labels)]
    if centred and len(labels) == 1:  # the ones, which are perpendicular to all that is centred, complete the plane
        labels, flat = [*labels, "1"], np.column_stack([flat[:, 0], [0, 1, 0], flat[:, 1]])
    rows, weights = rowwise(fit), fit.sample.weights()
    fitted_rows, residuals, mean = rows.fitted, rows.residuals, fit.factor.means[-1] if centred else 0

    def inner(part: slice) -> float:
        return float((fitted_rows[part] - mean) @ (residuals[part] * (1 if weights is None else weights[part])))

    return Projection(
        centred,
        max(fit.rank - centred, min(fit.rank, 2)),
        {name: vector for name, vector in zip(labels, flat.T, strict=False) if vector.any()},
        flat[:, -1],
        flat[:, -1] + [0, 0, solution.residual_norm],
        sum(map_blocks(inner, fit.n, 1)),
    )
