"""Heavy work takes turns, so that it cannot crowd out everyone else's."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from flask import g, has_request_context

from regression_pca.dashboard.settings import MEGABYTE
from regression_pca.tables.files import is_packed

HEAVY_BYTES = 8 * MEGABYTE
PACKING = 40  # a workbook or a Parquet file counts as this many times its size
HEAVY_FIT = 1e9  # rows × model columns²
PATIENCE = 8  # seconds to wait for a place
UPLOADS = 4  # large ones at once: each holds one of a worker's threads for as long as its sender is slow


class Busy(Exception):
    """No place is free. It is no fault of the input, so no panel takes it for one."""


def is_heavy(path: Path) -> bool:
    size = path.stat().st_size
    return size > HEAVY_BYTES or (size * PACKING > HEAVY_BYTES and is_packed(path))


class Turns:
    def __init__(self, places: int) -> None:
        self._places = threading.BoundedSemaphore(places)
        self._uploads = threading.BoundedSemaphore(UPLOADS)

    def take(self) -> None:
        """A place for the rest of this request."""
        if has_request_context() and not g.get("has_place"):
            if not self._places.acquire(timeout=PATIENCE):
                raise Busy
            g.has_place = True

    def hand_over(self) -> Callable[[], None]:
        """For an answer that is still being written after its request has ended: call the result when it is."""
        return self._places.release if g.pop("has_place", False) else lambda: None

    @contextmanager
    def uploading(self, size: int) -> Iterator[None]:
        if size > MEGABYTE and not self._uploads.acquire(blocking=False):
            raise Busy
        try:
            yield
        finally:
            if size > MEGABYTE:
                self._uploads.release()

    def give_back(self, _: BaseException | None) -> None:
        self.hand_over()()
