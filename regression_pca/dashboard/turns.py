"""Heavy work takes turns, so that it cannot crowd out everyone else's."""

import threading
from pathlib import Path

from flask import g, has_request_context

from regression_pca.dashboard.settings import MEGABYTE
from regression_pca.errors import InputError
from regression_pca.tables.files import is_packed

HEAVY_BYTES = 8 * MEGABYTE
PACKING = 40  # a workbook or a Parquet file counts as this many times its size
HEAVY_FIT = 1e9  # rows × model columns²
PATIENCE = 8  # seconds to wait for a place
BUSY = "busy"  # the option of the error for finding none


def is_heavy(path: Path) -> bool:
    size = path.stat().st_size
    return size > HEAVY_BYTES or (size * PACKING > HEAVY_BYTES and is_packed(path))


class Turns:
    def __init__(self, places: int) -> None:
        self._places = threading.BoundedSemaphore(places)

    def take(self) -> None:
        """A place for the rest of this request."""
        if has_request_context() and not g.get("has_place"):
            if not self._places.acquire(timeout=PATIENCE):
                raise InputError("The server is busy with other large jobs.", "Try again in a moment.", BUSY)
            g.has_place = True

    def give_back(self, _: BaseException | None) -> None:
        if g.pop("has_place", False):
            self._places.release()
