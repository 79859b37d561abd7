"""The user's choices for a regression, as plain frozen data."""

from dataclasses import dataclass

from regression_pca.errors import InputError
from regression_pca.models.regression.expressions import names
from regression_pca.models.regression.formula import Formula
from regression_pca.wording import quote

STANDARD_ERRORS = ("classical", "hc3")


@dataclass(frozen=True)
class RegressionSpec:
    formula: Formula
    weights: str | None = None
    se: str = "classical"
    baselines: tuple[tuple[str, str], ...] = ()  # a category, and the level that its others are compared with
    excluded: tuple[int, ...] = ()  # row numbers, counting from 1

    def __post_init__(self) -> None:
        if self.se not in STANDARD_ERRORS:
            raise InputError(f"There are no {quote(str(self.se))} standard errors.", "Choose classical or hc3.")

    @property
    def columns(self) -> list[str]:
        """Every column in which a row needs a value."""
        return names(self.formula.response, *self.formula.factors, *filter(None, [self.weights]))
