"""Uploaded files on disk, where every worker finds them. A file is reached only by its key and its visitor."""

import atexit
import errno
import hashlib
import json
import os
import secrets
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from regression_pca import progress
from regression_pca.dashboard.examples import EXAMPLES
from regression_pca.dashboard.settings import MEGABYTE, Settings
from regression_pca.errors import InputError
from regression_pca.tables import storage
from regression_pca.tables.files import read_file
from regression_pca.tables.options import ReadOptions
from regression_pca.tables.table import Origin, Table

STORED_FROM = 4 * MEGABYTE
STORING_DELAY = 1.0  # seconds; the first drawing goes first


@dataclass(frozen=True)
class Part:
    """A browser sends a large file much sooner as a few parts at once."""

    key: str
    offset: int
    total: int


class Store:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.shared = {key: (example.path, example.file) for key, example in EXAMPLES.items()}  # open to every visitor
        self._prepare()

    def share(self, path: Path, name: str) -> str:
        """A file that the server's own user has named."""
        key = f"file:{_digest(str(path.absolute()), str(path.stat().st_mtime_ns))}"
        self.shared[key] = (path.absolute(), name)
        return key

    def share_unpacked(self, name: str, stream: IO[bytes], _: int) -> str:
        """A file from a saved analysis that the server's own user has named. It lasts until the server stops."""
        folder = tempfile.mkdtemp(prefix="shared-", dir=self.settings.folder)
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        with _disk(), Path(folder, "file").open("wb") as file:
            shutil.copyfileobj(stream, file, MEGABYTE)
        return self.share(Path(folder, "file"), name)

    def _prepare(self) -> None:
        folder = self.settings.folder
        folder.mkdir(0o700, parents=True, exist_ok=True)
        if hasattr(os, "getuid") and folder.lstat().st_uid != os.getuid():
            raise InputError(f"{folder} belongs to another user.", "Set REGRESSION_PCA_FOLDER to one of your own.")
        folder.chmod(0o700)

    def _folder(self, visitor: str, key: str) -> Path:
        """Whatever a browser sends becomes a hash before it becomes a path."""
        return self.settings.folder / f"upload-{_digest(visitor)[:16]}-{_digest(visitor, key)}"

    def add(self, visitor: str, name: str, stream: IO[bytes], size: int, part: Part | None = None) -> str:
        """Keep `size` bytes of `stream`, as a file or as a part of one, and return the file's key."""
        part = part or Part(secrets.token_urlsafe(24), 0, size)
        if part.total > self.settings.upload_bytes:
            raise InputError(self.settings.too_large)
        if self.has(visitor, part.key) or not 0 <= part.offset <= part.total - size:
            raise InputError("The parts of the upload do not fit together.", "Choose the file again.")
        self._prepare()  # a temporary folder may be cleaned while the server runs
        folder = self._folder(visitor, part.key)
        self.expire(room=part.total, arriving=folder)
        try:
            with _disk():
                folder.mkdir(0o700, exist_ok=True)
                (folder / "file").touch()
                with (folder / "file").open("r+b") as file:
                    file.seek(part.offset)
                    shutil.copyfileobj(stream, file, MEGABYTE)
                    if file.tell() != part.offset + size:
                        raise InputError("The upload was cut off.", "Choose the file again.")
                mark = folder / f"part-{part.offset}-{part.offset + size}"
                mark.write_text(name, "utf-8")
                if _covered(folder) == part.total:  # only now does the file count as here
                    mark.replace(folder / "name")
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return part.key

    def locate(self, visitor: str, key: str) -> tuple[Path, str]:
        """The file and its name. Asking for a file keeps it from expiring."""
        if key in self.shared:
            return self.shared[key]
        folder = self._folder(visitor, key)
        try:
            name = (folder / "name").read_text("utf-8")
            os.utime(folder)
        except OSError:
            raise InputError("The file is no longer on the server.", "Open it again: your choices are kept.") from None
        return folder / "file", name

    def has(self, visitor: str, key: str) -> bool:
        return key in self.shared or (self._folder(visitor, key) / "name").exists()

    def table(self, visitor: str, key: str, options: ReadOptions) -> Table:
        """A large file is read once, and stored in a form that the other workers map into memory."""
        path, name = self.locate(visitor, key)
        folder = self._folder("" if key in self.shared else visitor, key)
        stored = folder / f"{_digest(storage.LAYOUT, repr(options))}.table"
        with suppress(FileNotFoundError):
            return replace(storage.load(stored), origin=Origin.of(path, name, options))
        with _disk():
            table = read_file(path, options, name)
        if path.stat().st_size > STORED_FROM:
            if key in self.shared:
                folder.mkdir(0o700, exist_ok=True)
            later = threading.Timer(STORING_DELAY, _keep, [table, stored])
            later.daemon = True
            later.start()
        return table

    @contextmanager
    def reporting(self, visitor: str) -> Iterator[None]:
        """Progress goes through a file, so that any worker can tell it."""
        path, written = self._progress(visitor), False

        def write(text: str, share: float | None) -> None:
            nonlocal written
            written = True
            with suppress(OSError):
                path.write_text(json.dumps({"text": text, "share": share}))

        try:
            with progress.listening(write):
                yield
        finally:
            if written:
                with suppress(OSError):
                    path.unlink()

    def progress(self, visitor: str) -> dict[str, Any]:
        try:
            return json.loads(self._progress(visitor).read_text())
        except (OSError, ValueError):  # there is none, or it is being written
            return {}

    def _progress(self, visitor: str) -> Path:
        return self.settings.folder / f"progress-{_digest(visitor)}"

    def remove(self, visitor: str, key: str) -> None:
        _delete(self._folder(visitor, key))

    def remove_all(self, visitor: str) -> None:
        for folder in self.settings.folder.glob(f"upload-{_digest(visitor)[:16]}-*"):
            _delete(folder)

    def expire(self, room: int = 0, arriving: Path | None = None) -> None:
        """Delete what has not been used for long, and then the longest unused until there is `room`."""
        uploads = []
        for folder in set(self.settings.folder.glob("upload-*")) - {arriving}:
            with suppress(OSError):  # another worker may be deleting it
                uploads.append((folder.stat().st_mtime, sum(f.stat().st_size for f in folder.iterdir()), folder))
        for used, size, folder in sorted(uploads, reverse=True):
            room += size
            if used < time.time() - 3600 * self.settings.keep_hours or room > self.settings.store_mb * MEGABYTE:
                _delete(folder)


def _covered(folder: Path) -> int:
    """How far the parts that have arrived reach, from the start and without a gap."""
    reached = 0
    for start, stop in sorted(tuple(map(int, mark.name.split("-")[1:])) for mark in folder.glob("part-*")):
        reached = stop if start == reached else reached
    return reached


def _keep(table: Table, stored: Path) -> None:
    """If this fails, as on a full disk, the other workers read the file for themselves."""
    with suppress(OSError):
        for older in sorted(stored.parent.glob("*.table"), key=os.path.getmtime)[:-1]:
            older.unlink()
        storage.save(table, stored)


def _digest(*parts: str) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:40]


def _delete(folder: Path) -> None:
    with suppress(OSError):
        (folder / "name").unlink()  # first, as Windows cannot delete a file that is mapped
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        os.utime(folder, (0, 0))  # whatever is left goes at the next expiry


@contextmanager
def _disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise InputError("The server's disk is full.", "Free some space, then open the file again.") from None
