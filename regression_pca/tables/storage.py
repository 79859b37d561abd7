"""A table on disk, in a form that any process can map into memory without reading it."""

import json
import secrets
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pyarrow as pa

from regression_pca.tables.options import ReadOptions
from regression_pca.tables.table import Column, Table

LAYOUT = "1"  # part of a stored table's name: change it with the layout, and stale copies are passed over


def save(table: Table, path: Path) -> None:
    """The shape, each column's floats, then an Arrow stream of the words. The file appears whole or not at all."""
    about = {
        "name": table.name,
        "notes": table.notes,
        "reading": asdict(table.reading),
        "sheets": table.sheets,
        "columns": [(column.name, column.kind, column.doubt, column.numeric) for column in table.columns],
    }
    schema = pa.schema({"words": pa.large_string()}, {"about": json.dumps(about)})
    partial = path.with_name(f"{secrets.token_hex(8)}.partial")
    try:
        with pa.OSFile(str(partial), "wb") as file:
            file.write(np.array([len(table), len(table.columns)], np.int64))
            for column in table.columns:
                file.write(np.ascontiguousarray(column.values))
            with pa.ipc.new_stream(file, schema) as stream:
                for column in table.columns:
                    if column.words is not None:
                        stream.write_batch(pa.record_batch({"words": column.words}))
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def load(path: Path) -> Table:
    with pa.memory_map(str(path)) as file:
        rows, width = np.frombuffer(file.read(16), np.int64).tolist()
        values = np.frombuffer(file.read_buffer(8 * rows * width)).reshape(width, rows)
        stream = pa.ipc.open_stream(file.read_buffer())
    about = json.loads(stream.schema.metadata[b"about"])
    columns = [
        Column(name, kind, numbers, None if numeric else stream.read_next_batch()["words"], doubt)
        for (name, kind, doubt, numeric), numbers in zip(about["columns"], values, strict=True)
    ]
    reading = ReadOptions.of(**about["reading"] | {"kinds": dict(about["reading"]["kinds"])})
    return Table(about["name"], columns, tuple(about["notes"]), reading, tuple(about["sheets"]))
