"""The table that a script reads: the user's own file if ordinary readers get it right, or else a cleaned copy."""

import json
import mmap
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from regression_pca.export.spreadsheets import as_text, cells_of, csv_of
from regression_pca.export.usage import usage
from regression_pca.models.pca.components import Components
from regression_pca.models.regression.fit import Fit
from regression_pca.tables.filters import Between, Filter, OneOf
from regression_pca.tables.table import Column, Table


def string(text: str) -> str:
    """A string literal that both R and Python read."""
    return json.dumps(text, ensure_ascii=False)


@dataclass(frozen=True)
class Source:
    path: Path
    cleaned: bool
    names: Sequence[str]  # of every column in the file
    columns: Sequence[Column]  # those that the script uses
    filters: Sequence[Filter]
    excluded: Sequence[int]
    prepared: bool = False  # whether the values have been through PCA's steps already
    bom: bool = False

    def spell(self, text: str) -> str:
        """A name or a level as it stands in the file."""
        return as_text(text) if self.cleaned else text

    @property
    def missing(self) -> list[str]:
        return [""] if self.cleaned else ["", "NA"]

    def column(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)

    def text(self, text: str) -> str:
        return string(self.spell(text))

    def levels(self, name: str, levels: Sequence[str]) -> Sequence[object]:
        """As literals of the column's own type."""
        column = self.column(name)
        return column.levels_as_numbers(levels) if column.numeric else list(map(self.text, levels))

    def passing(self, rule: OneOf) -> Sequence[object]:
        column = self.column(rule.column)
        return rule.numbers(column) if column.numeric else self.levels(rule.column, rule.levels)

    def bounds(self, rule: Between) -> list[tuple[str, float]]:
        return rule.bounds(self.column(rule.column))

    def csv(self) -> Iterator[bytes]:
        return csv_of(self.columns, start=b"")


def source_for(result: Fit | Components, cleaned: Path, original_at: Path | None) -> Source:
    table, excluded = usage(result).table, usage(result).excluded
    if isinstance(result, Fit):
        used = result.spec.columns
    else:
        used = list(result.prepared.chosen)
        if result.prepared.matrix.imputed:
            values = result.prepared.matrix.read()[:, 1:]
            filled = [Column(name, "number", column) for name, column in zip(used, values.T, strict=True)]
            return Source(cleaned, True, used, filled, (), (), prepared=True)
    columns = [table[name] for name in dict.fromkeys([*used, *(rule.column for rule in table.filters)])]
    if table.origin and (names := _plain_names(table, columns)):
        with table.origin.path.open("rb") as file:
            bom = file.read(3) == b"\xef\xbb\xbf"
        return Source(original_at or Path(table.name), False, names, columns, table.filters, excluded, bom=bom)
    describing = [name for name in (table.reading.label, *table.annotations) if name and table[name] not in columns]
    columns = [*(table[name] for name in describing), *columns]
    if len(columns) == 1:  # readers pass over a line that is one empty cell
        columns.append(
            Column("row" if "row" not in used else "number", "number", np.arange(1, len(table) + 1, dtype=float))
        )
    return Source(cleaned, True, [column.name for column in columns], columns, table.filters, excluded)


def _plain_names(table: Table, columns: Sequence[Column]) -> list[str] | None:
    """The file's own column names, if pandas really reads the same values as we did and R has no cause to differ."""
    reading, origin = table.reading, table.origin
    usual = (reading.separator, reading.encoding, reading.header, reading.decimal) == (",", "utf-8", 1, ".")
    if not (origin and origin.unchanged and usual) or table.transposed or table.annotations:
        return None
    text = {column.name: str for column in columns if not column.numeric or column.kind == "date"}
    try:
        with warnings.catch_warnings(action="ignore"):
            frame = pd.read_csv(origin.path, dtype=text, keep_default_na=False, na_values=["", "NA"])
    except ValueError:
        return None
    if list(frame.columns) != table.names or len(frame) != len(table) or _has_stray_quote(origin.path):
        return None
    return table.names if all(_same(frame[column.name], column) for column in columns) else None


def _same(series: pd.Series, column: Column) -> bool:
    if column.numeric and column.kind != "date":
        return series.dtype.kind in "fiu" and np.allclose(series, column.values, rtol=1e-14, atol=0, equal_nan=True)
    return pa.array(series, pa.large_string(), from_pandas=True).equals(cells_of(column).cast(pa.large_string()))


def _has_stray_quote(path: Path) -> bool:
    """R takes any quote for the start of a quoted cell, even one in the middle of a cell."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if data.find(b'"') < 0:
            return False
        starts = (quoted.start() for quoted in re.finditer(rb'"(?:[^"]++|"")*+"?', data))
        return any(at > 0 and data[at - 1] not in b",\r\n\xbf" for at in list(starts))
