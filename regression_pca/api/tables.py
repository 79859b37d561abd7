"""Tables, from files and DataFrames."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from regression_pca.api.display import Displayed
from regression_pca.errors import InputError
from regression_pca.tables import table as plain
from regression_pca.tables.borrowed import Borrowed
from regression_pca.tables.files import read_file
from regression_pca.tables.filters import Between, Filter, OneOf, filtered
from regression_pca.tables.identifiers import label_rows
from regression_pca.tables.options import Kind, ReadOptions
from regression_pca.tables.partitions import Partitions, is_dask
from regression_pca.tables.reshaping import joined, transposed
from regression_pca.tables.typed import from_frame

Data: TypeAlias = plain.Table | pd.DataFrame | str | os.PathLike[str]


@dataclass(frozen=True, eq=False, repr=False)
class Table(Displayed, plain.Table):
    """Typed columns, with `notes` on how they were read. Each method returns a new table."""

    def where(self, conditions: Mapping[str, Any] | None = None, /, **more: Any) -> "Table":
        """Keep rows by level (`species="Adelie"`, or a list) or by range (`mass=(3000, None)`, ends included)."""
        return _public(filtered(self, [_filter(*rule) for rule in {**(conditions or {}), **more}.items()]))

    def transpose(self) -> "Table":
        """For a table with its variables in rows."""
        return _public(transposed(self))

    def join(self, samples: Data) -> "Table":
        """Add the columns of a sample sheet, matched by identifier."""
        return _public(joined(self, as_table(samples)))


def read(
    source: Data,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: int | None = None,
    last_line: int | None = None,
    sheet: str | None = None,
    missing: str | float | Iterable[str | float] | None = None,
    dates: str | None = None,
    skip_ragged: bool = False,
    kinds: Mapping[str, Kind] | None = None,
    label: str | None = None,
) -> Table:
    """Read a text table, a workbook, a Parquet file or a DataFrame. Options that are left out are worked out."""
    given = locals()
    options = ReadOptions.of(**{field.name: given[field.name] for field in fields(ReadOptions)})
    if isinstance(source, plain.Table):
        raise InputError("That table has been read already.", "Give its path, to read it another way.")
    return _public(as_table(source, options))


def as_table(data: Data, options: ReadOptions | None = None) -> plain.Table:
    options = options or ReadOptions()
    if isinstance(data, plain.Table):
        return data
    if isinstance(data, str | os.PathLike):
        return read_file(Path(data).expanduser(), options)
    if isinstance(data, Mapping):
        data = pd.DataFrame(
            {name: value if pd.api.types.is_list_like(value) else [value] for name, value in data.items()}
        )
    if not isinstance(data, pd.DataFrame):
        raise InputError(f"A {type(data).__name__} is not a table.", "Give a Table, a pandas DataFrame or a path.")
    return label_rows(from_frame(data, options), options)


def as_rows(data: Any) -> plain.Partitioned:
    """A table, or a DataFrame that is not typed or read until `narrowed` names the columns."""
    if isinstance(data, Partitions):
        return data
    if isinstance(data, pd.DataFrame):
        return Borrowed.of(data)
    return Partitions.of(data, ReadOptions()) if is_dask(data) else as_table(data)


def narrowed(rows: plain.Partitioned, columns: Sequence[str], excluded: Sequence[int]) -> plain.Partitioned:
    """The same rows, with no work spent on other columns."""
    if excluded and isinstance(rows, Partitions):
        raise InputError("The rows of a Dask DataFrame have no numbers to exclude them by.", "Filter it in Dask.")
    return rows.only(columns) if isinstance(rows, Borrowed | Partitions) else rows


def level_name(level: object) -> str:
    return str(level).upper() if isinstance(level, bool | np.bool_) else str(level)


def row_numbers(given: int | Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted({int(number) for number in (given if isinstance(given, Iterable) else [given])}))


def _public(table: plain.Table) -> Table:
    return Table(**{field.name: getattr(table, field.name) for field in fields(table)})


def _filter(column: str, wanted: Any) -> Filter:
    if isinstance(wanted, tuple) and len(wanted) == 2:
        return Between(column, *("" if end is None else str(end) for end in wanted))
    levels = wanted if pd.api.types.is_list_like(wanted) else [wanted]
    return OneOf(column, tuple(map(level_name, levels)))
