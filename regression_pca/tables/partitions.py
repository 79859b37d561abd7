"""A Dask DataFrame as partitioned rows. Dask is an optional extra, so it is imported only here, and only on use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from regression_pca.errors import InputError
from regression_pca.tables.identifiers import label_rows
from regression_pca.tables.options import ReadOptions
from regression_pca.tables.table import Result, Table
from regression_pca.tables.typed import from_frame


def is_dask(data: object) -> bool:
    return hasattr(data, "to_delayed") and hasattr(data, "columns")


@dataclass(frozen=True, eq=False)
class Partitions:
    frame: Any
    options: ReadOptions
    head: Table

    @classmethod
    def of(cls, frame: Any, options: ReadOptions) -> "Partitions":
        starts = (part.head(1_000, npartitions=1, compute=False).compute() for part in frame.partitions)
        first = next((rows for rows in starts if len(rows)), frame._meta)
        # What is noted of the first rows may not hold for the rest.
        head = label_rows(replace(from_frame(first, options), notes=()), options)
        return cls(frame, options, head)

    def only(self, names: Sequence[str]) -> "Partitions":
        """Dask then reads no other column."""
        wanted = {self.head[name].name for name in names}
        return replace(self, frame=self.frame[[column for column in self.frame.columns if str(column) in wanted]])

    @cached_property
    def _parts(self) -> list[Any]:
        return self.frame.to_delayed()

    def map(self, work: Callable[[Table], Result]) -> list[Result]:
        import dask

        tasks = [dask.delayed(_on_partition)(part, _Task(work, self.options)) for part in self._parts]
        return [result for results in dask.compute(*tasks) for result in results]


class _Task:
    """Not a dataclass, which Dask would take apart to look for more of its own collections."""

    def __init__(self, work: Callable[[Table], Any], options: ReadOptions) -> None:
        self.work, self.options = work, options


def _on_partition(frame: pd.DataFrame, task: _Task) -> list[Any]:
    return [task.work(from_frame(frame.reset_index(drop=True), task.options))] if len(frame) else []


def parquet_folder(folder: Path) -> Any:
    try:
        import dask.dataframe
    except ImportError:
        raise InputError("A folder of Parquet files needs Dask.", "Install the dask extra of this package.") from None
    try:
        frame = dask.dataframe.read_parquet(folder.absolute())
    except (OSError, ValueError):
        raise InputError(f"{folder} is a folder, but not one of Parquet files.", "Name a file.") from None
    if not len(frame.columns):
        raise InputError(f"{folder} is a folder with no Parquet files.", "Name a file.")
    return frame
