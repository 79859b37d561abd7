"""The report's record of the file, how it was read, every choice, and every row left out."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from regression_pca.export.usage import REASONS, usage
from regression_pca.models.pca.components import Components
from regression_pca.models.regression.fit import Fit
from regression_pca.panels.content import Grid, Item, Notes, Text
from regression_pca.tables.options import SEPARATORS
from regression_pca.tables.table import Positions, Table
from regression_pca.wording import count


def of_file(table: Table) -> list[Item]:
    facts: dict[str, Any] = {
        "File": table.name,
        "Size, as analysed": f"{count(len(table), 'row')}, {count(len(table.columns), 'column')}",
    }
    for title, origin in (("SHA-256", table.origin), ("Sample sheet's SHA-256", table.sheet_origin)):
        if origin and origin.unchanged:
            with origin.path.open("rb") as file:
                facts[title] = hashlib.file_digest(file, "sha256").hexdigest()
    reading = asdict(table.reading)
    reading["separator"] = next(
        (name for name, mark in SEPARATORS.items() if mark == reading["separator"]), reading["separator"]
    )
    reading["kinds"] = [f"{name}: {kind}" for name, kind in table.reading.kinds]
    facts |= {name.replace("_", " ").capitalize(): value for name, value in reading.items() if value}
    facts |= {"Transposed": table.transposed, "Filter": list(table.filters)}
    notes = [Notes("How the file was read", table.all_notes, open=True)] if table.all_notes else []
    return [_listed("File", facts), *notes]


def of_choices(result: Fit | Components) -> list[Item]:
    if isinstance(result, Fit):
        spec = result.spec
        choices: dict[str, Any] = {
            "Formula": spec.formula,
            "Weights": spec.weights or "equal",
            "Standard errors": spec.se,
            "Baselines": [f"{name}: {level}" for name, level in result.design.baselines.items()],
        }
    else:
        steps = result.spec.preparation
        choices = {
            "Variables": steps.columns or "every number column",
            "Left out": steps.without,
            "Rows scaled to equal totals": steps.equal_totals,
            "Log": steps.log or "no",
            "Missing values": f"imputed with {count(steps.impute, 'component')}" if steps.impute else "rows left out",
            "Most variable kept": steps.top or "all",
            "Standardised": result.spec.standardise,
            "Components": result.components,
            "Signs flipped": result.spec.flipped,
        }
    why = usage(result).reasons()
    left_out: list[Item] = []
    for code, reason in enumerate(REASONS[1:], 1):
        if len(found := np.flatnonzero(why == code)):
            left_out.append(
                Notes(f"{count(len(found), 'row')} left out: {reason}", [_ranges(found + 1)], open=len(found) <= 500)
            )
    return [_listed("Choice", choices), *(left_out or [Text("No row was left out.", "note")])]


def _listed(title: str, facts: Mapping[str, Any]) -> Grid:
    def spell(value: Any) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)

    rows = [(name, spell(value)) for name, value in facts.items() if spell(value)]
    return Grid(title.lower(), pd.DataFrame(rows, columns=[title, "Value"]))


def _ranges(numbers: Positions) -> str:
    """'3, 7–9, 12'."""
    breaks = np.flatnonzero(np.diff(numbers) > 1)
    runs = zip(numbers[np.r_[0, breaks + 1]].tolist(), numbers[np.r_[breaks, -1]].tolist(), strict=True)
    return ", ".join(str(first) if first == last else f"{first}–{last}" for first, last in runs)
