"""ZIP archives that are sent as they are made."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any


class _Sink(io.RawIOBase):
    """Collects what zipfile writes."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def write(self, data: Any) -> int:
        self.chunks.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        chunks, self.chunks = self.chunks, []
        return b"".join(chunks)


def archive(members: Mapping[str, Iterator[bytes]]) -> Iterator[bytes]:
    sink = _Sink()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        for name, chunks in members.items():
            with zipped.open(name, "w", force_zip64=True) as member:
                for chunk in chunks:
                    member.write(chunk)
                    yield sink.drain()
    yield sink.drain()
