"""Sources whose columns already have types: DataFrames and Parquet files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from regression_pca.errors import InputError
from regression_pca.tables import decimals, words
from regression_pca.tables.cells import MOST_COLUMNS, Cells
from regression_pca.tables.columns import Reading, convert, finite, notes_on
from regression_pca.tables.headers import distinct
from regression_pca.tables.identifiers import ROW_NAMES
from regression_pca.tables.options import ReadOptions
from regression_pca.tables.table import SECONDS_A_DAY, Column, Table

MOST_CELLS = 250_000_000  # 2 GB of doubles: a small Parquet file can unpack to far more
MANY_COLUMNS = 200
FRAME = "The DataFrame"


def from_parquet(path: Path, name: str, options: ReadOptions) -> Table:
    import pyarrow.parquet  # slow to import, and most files are text

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            size = file.metadata.num_rows * file.metadata.num_columns
            if size > MOST_CELLS or file.metadata.num_columns > MOST_COLUMNS:
                limits = f"{MOST_COLUMNS:,} columns or {MOST_CELLS:,} cells"
                raise InputError(f"This file has more than {limits}.", "Use a folder of Parquet files with Dask.")
            data = file.read()
        # pandas' own metadata restores its index and its periods.
        names, columns = (
            _unframe(data.to_pandas(split_blocks=True))
            if data.schema.pandas_metadata
            else (data.column_names, data.columns)
        )
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError):
        raise InputError("This Parquet file is damaged or cut short.", "Save it again.") from None
    return _table(name, names, columns, options, as_file=True)


def from_frame(frame: pd.DataFrame, options: ReadOptions) -> Table:
    table = _table(FRAME, *_unframe(frame), options, as_file=False)
    return replace(table, lender=frame.copy(deep=False))


def frame_columns(frame: pd.DataFrame, names: Sequence[str]) -> Sequence[Column]:
    return _table(FRAME, names, [_unwrap(frame[name]) for name in names], ReadOptions(), as_file=False).columns


def _unframe(frame: pd.DataFrame) -> tuple[list[str], list[Any]]:
    """The columns, and after them any level of the index that has a name or is not numbers."""
    names, plain = (
        [str(name) for name in frame.columns],
        np.array([dtype == np.float64 for dtype in frame.dtypes], bool),
    )
    # A Series for each of very many columns would cost far more than one copy of them all.
    plain &= len(names) > MANY_COLUMNS
    block = iter(np.ascontiguousarray(frame.iloc[:, plain].to_numpy().T) if plain.any() else ())
    columns = [next(block) if is_plain else _unwrap(frame.iloc[:, at]) for at, is_plain in enumerate(plain.tolist())]
    for level in map(frame.index.get_level_values, range(frame.index.nlevels)):
        if (level.name is not None or level.dtype.kind not in "fiu") and str(level.name) not in names:
            names.append(str(level.name or ROW_NAMES))
            columns.append(_unwrap(level.to_series()))
    return names, columns


def _unwrap(series: pd.Series) -> Any:
    if series.dtype.kind in "fiu":
        return series.to_numpy(float, na_value=np.nan) if series.dtype != float else series.to_numpy()
    try:
        return pa.array(series.dt.start_time if isinstance(series.dtype, pd.PeriodDtype) else series, from_pandas=True)
    except (pa.ArrowException, OverflowError):  # Python objects of mixed types
        return pa.array(series.astype(str), from_pandas=True)


def _table(name: str, names: Sequence[str], data: Sequence[Any], options: ReadOptions, as_file: bool) -> Table:
    if not data or not len(data[0]):
        raise InputError(f"{name} has no rows of data.", "Give a table with rows.")
    names, notes = distinct(names, range(len(names)))
    kinds = dict(options.kinds)
    readings: list[Reading] = []
    for title, values, complete in zip(names, data, _complete(data), strict=True):
        if complete and not options.missing and title not in kinds:
            readings.append((Column(title, "number", values).counted(0), []))
            continue
        text = isinstance(values, pa.Array | pa.ChunkedArray) and "string" in str(values.type)[:12]
        reading = None if text and as_file else _column(title, values, options.missing)
        if reading is None or kinds.get(title, reading[0].kind) != reading[0].kind:
            # Text in a file, and a column whose kind the user changes, are read as a CSV's cells are.
            cells = values if reading is None else pa.array(reading[0].texts(np.arange(len(values))))
            block = Cells([title], [pa.chunked_array(cells).cast(pa.string())], np.arange(len(values)) + 1)
            (column,), said = convert(block, options.decimal or decimals.decimal_mark(block.columns, ",")[0], options)
            reading, notes = (column, []), notes + said
        readings.append(reading)
    return Table(name, [column for column, _ in readings], (*notes, *notes_on(readings)), options)


def _complete(data: Sequence[Any]) -> list[bool]:
    """Which columns are floats with neither gaps nor infinities, told by the quickest of sums."""
    with np.errstate(all="ignore"):
        sums = [np.einsum("i->", values) if isinstance(values, np.ndarray) else np.nan for values in data]
    return np.isfinite(sums).tolist()


def _column(name: str, values: Any, codes: Sequence[str]) -> Reading:
    if isinstance(values, np.ndarray):
        return finite(name, values, codes)
    kind = values.type
    if pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_decimal(kind) or pa.types.is_null(kind):
        return finite(name, np.asarray(values.cast(pa.float64(), safe=False)), codes)
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind) or pa.types.is_duration(kind):
        span = pa.types.is_duration(kind)
        moments = values.cast(pa.duration("us") if span else pa.timestamp("us"), safe=False)
        days = np.asarray(moments.cast(pa.int64()), float) / (SECONDS_A_DAY * 1e6)
        return Column(name, "number" if span else "date", days), ["durations read as days"] if span else []
    if pa.types.is_dictionary(kind):  # a pandas Categorical keeps its own order of levels, as an R factor does
        coded = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
        return Column(name, "category", np.asarray(coded.indices, float), _as_text(coded.dictionary)), []
    text = _as_text(values)
    return words.from_text(name, text, words.kind_of(text)), []


def _as_text(values: pa.Array) -> pa.Array:
    if pa.types.is_boolean(values.type):
        return pa.array(["FALSE", "TRUE"], pa.large_string()).take(values.cast(pa.int8()))
    try:
        return values.cast(pa.large_string())
    except pa.ArrowException:  # lists, structs and bytes
        return pa.array([None if value is None else str(value) for value in values.to_pylist()], pa.large_string())
