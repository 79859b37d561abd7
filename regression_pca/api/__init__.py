"""The public face: `read`, `regress` and `pca`, and the results that they return."""

from regression_pca.api.components import PCA, pca
from regression_pca.api.regression import Fit, regress
from regression_pca.api.tables import Table, read
from regression_pca.errors import InputError

__all__ = ["PCA", "Fit", "InputError", "Table", "pca", "read", "regress"]
