"""The data sets that ship with the product, each with the analysis that it teaches."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from regression_pca.panels.data.source import KEY
from regression_pca.shipped import SHIPPED


@dataclass(frozen=True)
class Example:
    file: str
    topic: str
    lesson: str
    start: Mapping[str, Any]

    @property
    def key(self) -> str:
        return f"example:{self.file}"

    @property
    def path(self) -> Path:
        return SHIPPED / "data" / self.file

    @property
    def choices(self) -> dict[str, Any]:
        return {KEY: self.key, "tab": "regression", **self.start}


def _model(response: str, *terms: str) -> dict[str, Any]:
    return {"regression.response": response, "regression.terms": list(terms)}


_LIST = (
    Example(
        "penguins.csv",
        "a first look",
        "Three species of penguin, measured at Palmer Station. Add species as a predictor to get a line for each.",
        {},
    ),
    Example(
        "cats.csv",
        "a simple line",
        "Heart weight (g) and body weight (kg) of 144 cats. Turn on Residuals to see what least squares makes small.",
        _model("Hwt", "Bwt"),
    ),
    Example(
        "diamonds.csv",
        "correlated predictors",
        "Longer diamonds cost more, yet the coefficient of their length, x, is negative. Open Collinearity to see why.",
        _model("price", "carat", "depth", "table", "x", "y", "z"),
    ),
    Example(
        "us_arrests.csv",
        "why standardise",
        "Arrests per 100,000 people in each US state, 1973. On the PCA tab, turn Standardise off: Assault takes over.",
        {"tab": "pca"},
    ),
    Example(
        "countries.csv",
        "a log scale",
        "UN indicators from about 2010. Under Terms, set ppgdp to “as it is” to see why income is taken as a log.",
        _model("lifeExpF", "log(ppgdp)") | {"scores.colour": "group"},
    ),
    Example(
        "polynomial.csv",
        "solvers disagree",
        "Made-up points, fitted by powers of x that are nearly alike. Scroll to “Solvers compared”.",
        _model("y", "x", *(f"I(x^{power})" for power in range(2, 11))),
    ),
)
EXAMPLES = {example.key: example for example in _LIST}
FIRST = _LIST[0]
