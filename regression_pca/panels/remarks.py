"""What stands under either tab's headline: whatever was left out or guessed, and the rows that are selected."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.panels.content import Action, Finding, Grid, Item, Notes, Text
from regression_pca.tables.table import Table
from regression_pca.wording import count, listing


def remarks(table: Table, left_out: Sequence[str], excluded_choice: str, excluded: Sequence[int]) -> list[Item]:
    items: list[Item] = [Text(" ".join([*left_out, *table.join_notes]), "note")] if left_out or table.join_notes else []
    if excluded:
        named = zip(excluded, table.row_names(np.array(excluded) - 1), strict=True) if len(excluded) <= 6 else ()
        items += [
            Action(f"Restore {name.replace('Row ', 'row ', 1)}", {excluded_choice: sorted({*excluded} - {row})})
            for row, name in named
        ]
        items += [Action(f"Restore all {len(excluded):,}", {excluded_choice: None})] * (len(excluded) > 1)
    if table.notes:
        items.append(Notes(f"{count(len(table.notes), 'note')} on how the file was read", table.notes))
    return items


def selected_rows(
    table: Table, choices: Choices, columns: Sequence[str], excluded_choice: str, excluded: Sequence[int]
) -> list[Item]:
    numbers = sorted({number for number in choices.selection if 1 <= number <= len(table)})
    if not numbers:
        return []
    positions = np.array(numbers) - 1
    shown = dict.fromkeys([*columns[:12], *table.names[:12]])
    frame = pd.DataFrame({name: table[name].texts(positions) for name in list(shown)[:12]})
    frame.insert(0, "Row", numbers, allow_duplicates=True)
    rows = count(len(numbers), "row")
    analysis = "PCA" if excluded_choice.startswith("pca") else "regression"
    actions = [Action("Clear selection", {SELECTION: None})]
    if set(numbers) - set(excluded):
        actions.insert(
            0,
            Action(f"Exclude from this {analysis}", {excluded_choice: sorted({*excluded, *numbers}), SELECTION: None}),
        )
    return [
        Finding(f"{rows} selected", listing(table.row_names(positions[:4]), 4, len(positions)), actions),
        Grid("selected rows", frame),
    ]
