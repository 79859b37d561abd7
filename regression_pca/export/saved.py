"""A saved analysis: a ZIP archive of the user's own files and one JSON document of choices."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any

from regression_pca.errors import InputError
from regression_pca.export.archives import archive
from regression_pca.panels.data.source import KEY, NAME, SAMPLE_SHEET
from regression_pca.panels.pca import new_rows
from regression_pca.panels.regression import predictions

VERSION = 1
ENDING = ".rpca"
MANIFEST = "regression-pca.json"
MOST_MANIFEST_BYTES = 8 << 20
ATTACHED = (SAMPLE_SHEET, predictions.FILE, new_rows.FILE)
FILES = (KEY, *ATTACHED)  # the choices that hold a file

File = tuple[str, Path | bytes]  # a name, and the content


def pack(choices: Mapping[str, Any], files: Mapping[str, File]) -> Iterator[bytes]:
    listed = {choice: {"name": name, "member": f"files/{choice}"} for choice, (name, _) in files.items()}
    kept = {name: value for name, value in choices.items() if name not in FILES and value is not None}
    manifest = json.dumps({"format": VERSION, "files": listed, "choices": kept}, indent=1).encode()
    contents = {f"files/{choice}": _chunks(content) for choice, (_, content) in files.items()}
    return archive({MANIFEST: iter([manifest]), **contents})


def _chunks(content: Path | bytes) -> Iterator[bytes]:
    with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as file:
        while chunk := file.read(1 << 20):
            yield chunk


def is_saved(path: Path) -> bool:
    """The manifest is the first member, so even a file that is cut short is recognised."""
    try:
        with path.open("rb") as file:
            start = file.read(30 + len(MANIFEST)) if path.is_file() else b""
        if start.startswith(b"PK") and not start.endswith(MANIFEST.encode()):
            with zipfile.ZipFile(path) as zipped:
                return MANIFEST in zipped.namelist()
    except (OSError, zipfile.BadZipFile, NotImplementedError):
        return False
    return start.startswith(b"PK")


def unpack(path: Path, most_bytes: int, keep: Callable[[str, IO[bytes], int], str]) -> dict[str, Any]:
    """The choices. `keep` takes each file's name, content and size, and returns a key for it."""
    try:
        with zipfile.ZipFile(path) as zipped:
            # zipfile never gives more of a member than its declared size.
            if (
                sum(m.file_size for m in zipped.infolist()) > most_bytes
                or zipped.getinfo(MANIFEST).file_size > MOST_MANIFEST_BYTES
            ):
                raise InputError(f"This saved analysis unpacks to more than {most_bytes >> 20:,} MB.", "Use less data.")
            manifest = json.loads(zipped.read(MANIFEST))
            if manifest["format"] > VERSION:
                raise InputError("This analysis was saved by a later version of regression-pca.", "Upgrade to open it.")
            choices = {name: value for name, value in manifest["choices"].items() if name not in FILES}
            for choice in (KEY, *(name for name in ATTACHED if name in manifest["files"])):
                member = zipped.getinfo(manifest["files"][choice]["member"])
                with zipped.open(member) as content:
                    choices[choice] = keep(str(manifest["files"][choice]["name"]), content, member.file_size)
            return choices | {NAME: str(manifest["files"][KEY]["name"])}
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, AttributeError, RuntimeError):
        raise InputError("This saved analysis is damaged or cut short.", "Save it again.") from None
