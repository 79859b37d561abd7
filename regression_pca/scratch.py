"""Room for large arrays: nameless temporary files, mapped into memory."""

import math
import mmap
import os
import tempfile
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Floats = NDArray[np.float64]

LARGE = 256 << 20  # bytes; a smaller table stays in memory
MANY_ROWS = 3_000_000  # and so does a shorter result


def mapped(chunks: Iterable[bytes | memoryview]) -> mmap.mmap:
    with tempfile.TemporaryFile() as file:
        file.writelines(chunks)
        file.flush()
        return mmap.mmap(file.fileno(), 0)


def floats(*shape: int, large: bool) -> Floats:
    size = 8 * math.prod(shape)
    if not large or not size:
        return np.empty(shape)
    with tempfile.TemporaryFile() as file:
        # Claiming the space now turns a full disk into an error, where a sparse file would crash the process later.
        if hasattr(os, "posix_fallocate"):
            os.posix_fallocate(file.fileno(), 0, size)
        else:
            file.truncate(size)
        return np.frombuffer(mmap.mmap(file.fileno(), size)).reshape(shape)


def spilled(values: Floats) -> Floats:
    return np.frombuffer(mapped([np.ascontiguousarray(values).data]))


def spilled_text(table: pa.Table) -> pa.Table:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as stream:
        stream.write_table(table)
    return pa.ipc.open_stream(pa.py_buffer(mapped([sink.getvalue()]))).read_all()
