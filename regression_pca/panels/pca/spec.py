"""A PCA's spec, to and from the user's choices."""

from dataclasses import replace
from typing import Any

from regression_pca.models.pca.prepared import Prepared
from regression_pca.models.pca.spec import PcaSpec, Preparation
from regression_pca.panels.choices import MOST_OPTIONS, Choices
from regression_pca.tables.table import Table

PREFIX = "pca."
EXCLUDED = "pca.excluded"


def preparation_from(table: Table, choices: Choices) -> Preparation:
    """Names of columns that are gone, as after reading the file another way, are passed over."""
    given = choices.list_of("pca.columns", str)
    columns = tuple(name for name in given if name in table)
    every = not choices.has("pca.columns") or (given and not columns) or (not given and is_wide(table))
    return Preparation(
        None if every else columns,
        tuple(name for name in choices.list_of("pca.without", str) if name in table),
        tuple(sorted(set(choices.list_of(EXCLUDED, int)))),
        choices.get("pca.equal_totals", False),
        choices.get("pca.log", "") or None,
        choices.get("pca.impute", 0),
        choices.whole("pca.top", "The number of most variable columns"),
    )


def is_wide(table: Table) -> bool:
    return len(table.measurements) > MOST_OPTIONS


def spec_from(prepared: Prepared, choices: Choices) -> PcaSpec:
    """Fewer variables may leave fewer components than were chosen."""
    most = min(prepared.tally.used - 1, len(prepared.picks))
    spec = PcaSpec(prepared.preparation, choices.get("pca.standardise", True))
    flipped = sorted({number for number in choices.list_of("pca.flipped", int) if 1 <= number <= most})
    return replace(spec, components=max(min(choices.get("pca.components", 2), most), 1), flipped=tuple(flipped))


def choices_for(spec: PcaSpec) -> dict[str, Any]:
    steps = spec.preparation
    return {
        "pca.columns": None if steps.columns is None else list(steps.columns),
        "pca.without": list(steps.without),
        EXCLUDED: list(steps.excluded),
        "pca.equal_totals": steps.equal_totals,
        "pca.log": steps.log,
        "pca.impute": steps.impute,
        "pca.top": steps.top and str(steps.top),
        "pca.standardise": spec.standardise,
        "pca.components": spec.components,
        "pca.flipped": list(spec.flipped),
    }
