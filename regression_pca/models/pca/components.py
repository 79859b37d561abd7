"""Principal components: the singular value decomposition of the prepared root."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy.linalg import svd

from regression_pca.errors import InputError
from regression_pca.linalg import Floats
from regression_pca.linalg.blocks import map_blocks
from regression_pca.models.pca.matrix import Matrix
from regression_pca.models.pca.prepared import Prepared, prepare
from regression_pca.models.pca.spec import PcaSpec
from regression_pca.tables.reshaping import transposed
from regression_pca.tables.rows import Part, Rows
from regression_pca.tables.table import Partitioned, Table
from regression_pca.wording import listing


def component_name(at: int) -> str:
    return f"PC{at + 1}"


@dataclass(frozen=True, eq=False, repr=False)
class Components:
    prepared: Prepared
    spec: PcaSpec
    scale: Floats  # what each centred variable is divided by
    variance: Floats  # of every component, with n − 1 as divisor
    vectors: Floats  # variables × every component, of unit length
    components: int  # how many are kept

    @classmethod
    def of(cls, data: Partitioned, spec: PcaSpec) -> Self:
        return cls.of_prepared(prepare(data, spec.preparation), spec)

    @classmethod
    def of_prepared(cls, prepared: Prepared, spec: PcaSpec) -> Self:
        n, p = prepared.tally.used, len(prepared.picks)
        most = min(n - 1, p)
        kept = 2 if spec.components is None else spec.components
        for number in (kept, *spec.flipped):
            if not 1 <= number <= most:
                raise InputError(f"There is no component {number}.", f"This data has 1 to {most}.")
        scale = prepared.deviations if spec.standardise else np.ones(p)
        vectors, singular, _ = svd((prepared.root / scale).T, full_matrices=False, check_finite=False)
        vectors = vectors[:, :most]
        # The largest weight is positive. Among weights equal but for rounding, the first decides.
        size = np.abs(vectors)
        vectors *= np.sign(vectors[(size > size.max(axis=0) * (1 - 1e-9)).argmax(axis=0), np.arange(most)])
        vectors[:, [number - 1 for number in set(spec.flipped)]] *= -1
        return cls(prepared, spec, scale, singular[:most] ** 2 / (n - 1), vectors, kept)

    @property
    def n(self) -> int:
        return self.prepared.tally.used

    @property
    def variables(self) -> list[str]:
        return self.prepared.variables

    @property
    def proportion(self) -> Floats:
        return self.variance / self.variance.sum()

    @property
    def cumulative(self) -> Floats:
        return np.minimum(np.cumsum(self.proportion), 1)

    @property
    def kept(self) -> Floats:
        return self.vectors[:, : self.components]

    @cached_property
    def real_deviations(self) -> Floats:
        """Components' standard deviations to divide by: infinite for those that are only rounding error."""
        deviations = np.sqrt(self.variance)
        noise = 1e-13 * np.abs(self.vectors).T @ (self.spreads + np.abs(self.prepared.means) / self.scale)
        return np.where(deviations > np.maximum(noise, 1e-15 * deviations[0]), deviations, np.inf)

    @property
    def spreads(self) -> Floats:
        """Each variable's standard deviation as PCA sees it: 1 if standardised."""
        return self.prepared.deviations / self.scale

    def by_variable(self, values: Floats) -> pd.DataFrame:
        return pd.DataFrame(values, self.variables, [component_name(at) for at in range(values.shape[1])])

    @cached_property
    def weights(self) -> pd.DataFrame:
        """The unit eigenvectors of the kept components, one in each column."""
        return self.by_variable(self.kept)

    @property
    def left_out(self) -> list[str]:
        return list(self.prepared.left_out)

    @property
    def notes(self) -> list[str]:
        return [*self.prepared.data.head.all_notes, *self.left_out]

    # The rows

    @property
    def table(self) -> Table:
        return self.prepared.matrix.table

    @property
    def rows(self) -> Rows:
        return self.prepared.matrix.rows

    def points(self, part: Part) -> Floats:
        """Some rows as PCA sees them: centred, and scaled if standardised."""
        return self.prepared.centre(self.prepared.matrix.read(part)) / self.scale

    def project(self, directions: Floats) -> Floats:
        """Every row's coordinates along `directions`, with one row of the result for each direction."""
        prepared, scaled = self.prepared, (directions / self.scale[:, None]).T.copy()
        return prepared.matrix.map_rows(lambda block: scaled @ prepared.centre(block).T, len(scaled))

    def oriented(self, new: Table) -> Table:
        """A new file, turned as the data was unless it already has the variables in columns."""
        turn = self.prepared.data.head.transposed and self.variables[0] not in new
        return transposed(new) if turn else new

    def scores_of(self, new: Table, components: int) -> Floats:
        """New rows on the first components, with the fit's own steps, means and scales. Incomplete rows are NaN."""
        prepared = self.prepared
        # Row totals take every chosen variable; without that step, only those in use are needed.
        whole = prepared.preparation.equal_totals
        names = prepared.chosen if whole else self.variables
        if absent := [name for name in names if name not in new or not new[name].numeric]:
            raise InputError(f"{new.name} lacks the number columns {listing(absent)}.", "Add them under those names.")

        def scores(block: Floats) -> Floats:
            with np.errstate(all="ignore"):
                x = (block[:, prepared.picks + 1] if whole else block[:, 1:]) - prepared.means
                return np.where(
                    np.isfinite(block).all(axis=1, keepdims=True), x / self.scale @ self.vectors[:, :components], np.nan
                )

        matrix = Matrix(new, Rows.every(new), names, prepared.preparation)
        return np.vstack(map_blocks(lambda part: scores(matrix.read(part, strict=False)), len(new), len(names)))
