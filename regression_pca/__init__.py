"""Linear regression and principal component analysis of tables."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from regression_pca.api import PCA, Fit, InputError, Table, pca, read, regress

__all__ = ["PCA", "Fit", "InputError", "Table", "pca", "read", "regress"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `regression-pca --help` does not wait for NumPy and pandas.
    if name in __all__:
        return getattr(import_module("regression_pca.api"), name)
    raise AttributeError(f"module 'regression_pca' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
