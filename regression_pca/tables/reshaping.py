"""Turn a table on its side, and join a sheet that describes its rows."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_pca.errors import InputError
from regression_pca.tables.cells import MOST_COLUMNS
from regression_pca.tables.headers import distinct
from regression_pca.tables.table import Column, Table
from regression_pca.tables.words import from_text
from regression_pca.wording import count, listing

SAMPLE = "sample"


def transposed(table: Table) -> Table:
    """Each number column becomes a row, and each row a variable named by its label."""
    numbers = table.of_kind("number")
    if table.transposed or table.filters or table.annotations:
        raise InputError("Only a table as it was read can be transposed.", "Transpose first; then join and filter.")
    if len(table) > MOST_COLUMNS or not numbers:
        problem = f"it would have more than {MOST_COLUMNS:,} columns" if numbers else "it has no number columns"
        raise InputError(f"{table.name} cannot be transposed: {problem}.", "Leave the variables in columns.")
    label = table.reading.label or next((column.name for column in table.columns if not column.numeric), None)
    texts = table[label].texts(np.arange(len(table))) if label else [""] * len(table)
    given = [*(text or f"row_{at + 1}" for at, text in enumerate(texts)), SAMPLE]
    names, notes = distinct(given, range(len(given)))
    values = np.column_stack([column.values for column in numbers])
    gaps = np.isnan(values).sum(axis=1).tolist()
    columns = [Column(name, "number", row).counted(n) for name, row, n in zip(names, values, gaps, strict=False)]
    samples = from_text(names[-1], pa.array([column.name for column in numbers]), "label")
    lost = [column.name for column in table.columns if column.kind != "number" and column.name != label]
    notes += [f"Transposing leaves out the columns that are not numbers: {listing(lost)}."] if lost else []
    reading = replace(table.reading, label=samples.name)
    return replace(table, columns=[samples, *columns], notes=(*table.notes, *notes), reading=reading, transposed=True)


def looks_transposed(table: Table) -> bool:
    """Many named rows, and columns that look like repeats of one measurement: alike in level, and all correlated."""
    numbers = table.of_kind("number")
    if table.transposed or not table.reading.label or not 4 <= len(numbers) < len(table) <= MOST_COLUMNS:
        return False
    if table[table.reading.label].numeric:
        return False
    x = np.array([column.values[:: max(len(table) // 2_000, 1)] for column in numbers[:50]])
    x = x[:, ~np.isnan(x).any(axis=0)]
    if x.shape[1] < 10 or np.abs(x).max() > 1e100 or x.std(axis=1).min() <= 0:
        return False
    alike = x.std(axis=1).max() < 5 * x.std(axis=1).min()
    return bool(alike and len(table) >= 500 and np.median(np.corrcoef(x)) > 0.7)


def joined(table: Table, sheet: Table) -> Table:
    """The sheet's columns beside the rows with the same identifier. Position is never used."""
    key, sheet_key, places = _best_keys(table, sheet)
    identifiers = sheet_key.texts(np.arange(len(sheet)))
    if repeated := [text for text, times in Counter(identifiers).items() if text and times > 1]:
        raise InputError(f"{sheet.name} lists {listing(repeated)} more than once.", "Keep one row for each.")
    extra = [column for column in sheet.columns if column is not sheet_key]
    names = distinct([*table.names, *(column.name for column in extra)], range(len(table.columns) + len(extra)))[0]
    added = [_beside(column, name, places) for column, name in zip(extra, names[len(table.columns) :], strict=True)]
    notes = [f"{sheet.name} is joined: its column {sheet_key.name} matches {key.name} here."]
    if len(alone := np.flatnonzero(places < 0)):
        notes.append(
            f"{count(len(alone), 'row')} not found in {sheet.name}: {listing(key.texts(alone[:6]), 6, len(alone))}."
        )
    if len(unused := np.setdiff1d(np.arange(len(sheet)), places)):
        notes.append(f"In {sheet.name} but not in the data: {listing(identifiers[at] or '(empty)' for at in unused)}.")
    annotations = tuple(column.name for column in added)
    columns = [*table.columns, *added]
    return replace(table, columns=columns, annotations=annotations, join_notes=tuple(notes), sheet_origin=sheet.origin)


def _best_keys(table: Table, sheet: Table) -> tuple[Column, Column, np.ndarray]:
    """The pair of identifier columns that share most values, and each row's place in the sheet or −1."""
    best: tuple[tuple[int, bool], Column, Column, np.ndarray] | None = None
    for key in [c for c in table.columns if c.kind in ("label", "category") or c.name in sheet][:8]:
        own = _spelt(key)
        for candidate in sheet.columns[:30]:
            # Numbers match by chance, so they count only as identifiers or under the same name.
            if (candidate.kind in ("number", "date") or key.kind in ("number", "date")) and candidate.name != key.name:
                continue
            places = np.asarray(pc.index_in(own, _spelt(candidate), skip_nulls=True).fill_null(-1))
            score = (len(np.unique(places[places >= 0])), candidate.name == key.name)
            if score[0] and (best is None or score > best[0]):
                best = (score, key, candidate, places)
    if best is None:
        hint = "If the samples are the data's columns, transpose it first." if not table.transposed else ""
        raise InputError(f"No identifier in {sheet.name} matches the rows of {table.name}.", hint or "Check them.")
    return best[1:]


def _spelt(column: Column) -> pa.Array:
    return pa.array([text or None for text in column.texts(np.arange(len(column.values)))], pa.large_string())


def _beside(column: Column, name: str, places: np.ndarray) -> Column:
    if column.kind == "label" and column.words is not None:
        return from_text(name, column.words.take(pa.array(places, mask=places < 0)), "label")
    return replace(column, name=name, values=np.append(column.values, np.nan)[places])
