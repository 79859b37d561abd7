"""The user's choices for a PCA, as plain frozen data."""

from dataclasses import dataclass, field

from regression_pca.errors import InputError
from regression_pca.wording import listing, quote

LOGS = ("log2(1+x)", "log")
ROW_TOTAL = 1e6


@dataclass(frozen=True)
class Preparation:
    """Which cells enter, and the steps that they go through, in the order of these fields."""

    columns: tuple[str, ...] | None = None  # None is every number column
    without: tuple[str, ...] = ()
    excluded: tuple[int, ...] = ()
    equal_totals: bool = False  # scale each row to add up to a million
    log: str | None = None
    impute: int = 0  # the components that fill in missing values; 0 leaves incomplete rows out
    top: int | None = None  # keep only this many of the most variable columns

    def __post_init__(self) -> None:
        if self.log is not None and self.log not in LOGS:
            raise InputError(f"There is no log called {quote(str(self.log))}.", f"The choices are {listing(LOGS)}.")
        if self.top is not None and self.top < 2:
            raise InputError(f"PCA cannot work on the {self.top} most variable columns.", "Keep at least 2.")
        if self.impute < 0:
            raise InputError(f"Imputing cannot use {self.impute} components.", "Use 1 or more.")


@dataclass(frozen=True)
class PcaSpec:
    preparation: Preparation = field(default_factory=Preparation)
    standardise: bool = True
    components: int | None = None  # None is two
    flipped: tuple[int, ...] = ()  # components whose sign is reversed, counting from 1
