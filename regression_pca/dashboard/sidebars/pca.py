from regression_pca.dashboard.sidebars.data import shaping
from regression_pca.models.pca.components import Components
from regression_pca.models.pca.spec import LOGS
from regression_pca.panels.choices import Choices, trimmed
from regression_pca.panels.content import Fold, Item
from regression_pca.panels.controls import Count, Entry, Select
from regression_pca.panels.pca.spec import is_wide
from regression_pca.tables.table import Table
from regression_pca.wording import count


def build(table: Table, result: Components | None, choices: Choices) -> list[Item]:
    most, kept = (len(result.variance), result.components) if result else (2, 2)
    imputing = {0: "leave the row out"} | {k: f"impute, with {count(k, 'component')}" for k in range(1, 6)}
    steps: list[Item] = [
        choices.switch("pca.equal_totals", "1. Scale rows to equal totals", anchor="equal-totals"),
        choices.select("pca.log", "2. Take logs", LOGS, empty="no", anchor="log"),
        choices.select("pca.impute", "3. Where a value is missing", imputing, anchor="impute"),
        Entry("pca.top", "4. Keep the most variable", choices.get("pca.top", ""), "all, or a number", anchor="top"),
    ]
    return [
        *_variables(table, choices),
        choices.switch("pca.standardise", "Standardise", True, anchor="standardise"),
        Count("pca.components", "Components", kept, 1, most, anchor="components"),
        Fold("Steps before PCA", steps),
        shaping(table, choices),
    ]


def _variables(table: Table, choices: Choices) -> list[Item]:
    numbers = {column.name: column.name for column in table.columns if column.numeric}
    only, without = (
        [name for name in choices.list_of(f"pca.{key}", str) if name in numbers] for key in ("columns", "without")
    )
    if not is_wide(table):
        chosen = only if only or choices.values.get("pca.columns") == [] else [c.name for c in table.measurements]
        return [Select("pca.columns", "Variables", chosen, numbers, anchor="variables")]
    everything = f"all {len(table.measurements):,}"
    return [
        trimmed(Select("pca.columns", "Variables", only, numbers, everything, "numbers", anchor="variables")),
        trimmed(Select("pca.without", "Leave out", without, numbers, "none", "numbers", anchor="without")),
    ]
