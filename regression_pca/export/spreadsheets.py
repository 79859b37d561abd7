"""Tables as CSV that is safe to open in a spreadsheet."""

import io
import re
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from regression_pca.export.usage import REASONS, usage
from regression_pca.models.pca.components import Components
from regression_pca.models.pca.unusual import distances
from regression_pca.models.regression.curves import own_units, response_name
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.rowwise import rowwise
from regression_pca.panels.content import Grid, plain_text
from regression_pca.parallel import WORKERS, spread
from regression_pca.tables.headers import distinct
from regression_pca.tables.table import SECONDS_A_DAY, Column

BOM = "\ufeff".encode()  # without it, Excel takes UTF-8 for the system's own encoding
FORMULA_START = r"^([=+\-@\t\r])"
WIDE = 1_000
BATCH_CELLS = 500_000


def as_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell."""
    return re.sub(FORMULA_START, r"'\1", text)


def cells_of(column: Column, part: slice = slice(None)) -> pa.Array:
    values = pa.array(column.values[part], from_pandas=True)
    if column.words is not None:
        return column.words.take(values.cast(pa.int64()))
    if column.kind != "date":
        return values
    if not column.has_times:
        return values.cast(pa.int32()).cast(pa.date32())
    return pc.round(pc.multiply(values, SECONDS_A_DAY * 1e3)).cast(pa.int64()).cast(pa.timestamp("ms"))


def csv_of(columns: Sequence[Column], start: bytes = BOM) -> Iterator[bytes]:
    names = [as_text(name) for name in distinct([column.name for column in columns], range(len(columns)))[0]]
    n, size = len(columns[0].values), max(BATCH_CELLS // len(columns), 1)

    def batch(at: int) -> bytes:
        arrays = [cells_of(column, slice(at, at + size)) for column in columns]
        guarded = [
            array if column.numeric else pc.replace_substring_regex(array, FORMULA_START, r"'\1")
            for column, array in zip(columns, arrays, strict=True)
        ]
        buffer = io.BytesIO()
        pyarrow.csv.write_csv(pa.table(guarded, names), buffer, pyarrow.csv.WriteOptions(include_header=at == 0))
        return buffer.getvalue()

    yield start
    starts = range(0, max(n, 1), size)
    for at in range(0, len(starts), 2 * WORKERS):
        yield from spread(batch, starts[at : at + 2 * WORKERS])


def grid_columns(grid: Grid) -> list[Column]:
    if grid.whole:
        return grid.whole()
    columns = []
    for name, series in grid.frame.items():
        if series.dtype.kind in "fiu":
            columns.append(Column(str(name), "number", series.to_numpy(float)))
        else:
            words = pa.array(
                [plain_text(value) if value == value and value is not None else None for value in series],
                pa.large_string(),
            )
            columns.append(Column(str(name), "label", np.arange(len(series), dtype=float), words))
    return columns


def rows_with_results(result: Fit | Components) -> list[Column]:
    """Every row of the table, with its results or the reason why it has none."""
    used = usage(result)
    table, rows = used.table, used.rows
    if isinstance(result, Fit):
        values = {name: series.to_numpy() for name, series in rowwise(result).frame().items()}
        if response_name(result) != result.response:
            values[f"fitted_{response_name(result)}"] = own_units(result, values["fitted"])
    else:
        values = dict(zip(result.weights.columns, result.project(result.kept), strict=True))
        found = distances(result)
        values |= {"t_squared": found.t_squared, "distance": found.distance}
    status = Column("status", "category", used.reasons(), pa.array(REASONS, pa.large_string()))
    results = [*(Column(str(name), "number", rows.place(v)) for name, v in values.items()), status]
    place = 1 if len(table.columns) > WIDE else len(table.columns)  # where a spreadsheet can still reach them
    return [*table.columns[:place], *results, *table.columns[place:]]
