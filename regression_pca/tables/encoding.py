"""A text file's bytes, as UTF-8."""

import codecs
import mmap

import chardet
import numpy as np

from regression_pca import scratch
from regression_pca.errors import InputError
from regression_pca.parallel import spread

Bytes = bytes | mmap.mmap

ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
BLOCK = 1 << 17


def to_utf8(data: Bytes, encoding: str | None) -> tuple[Bytes, str]:
    """The text in UTF-8, and the encoding that it came in."""
    if encoding is None:
        found = chardet.detect(_telling_part(data), include_encodings=ENCODINGS, compat_names=False)
        if found["encoding"] is None:
            what = "a picture" if str(found["mime_type"]).startswith("image/") else "not a table"
            raise InputError(f"This file is {what}.", "Open a CSV or other text table, a workbook or a Parquet file.")
        encoding = "utf-8" if found["encoding"] in ("ascii", "utf-8-sig") else found["encoding"]
    encoding = codecs.lookup(encoding).name
    try:
        if encoding == "utf-8":
            return data, encoding
        texts = codecs.iterdecode((data[at : at + 64 * BLOCK] for at in range(0, len(data), 64 * BLOCK)), encoding)
        chunks = (text.encode() for text in texts)
        return scratch.mapped(chunks) if len(data) > scratch.LARGE else b"".join(chunks), encoding
    except UnicodeError:
        raise InputError(f"The file is not {encoding} text.", "Choose its encoding.", "encoding") from None


def _telling_part(data: Bytes) -> bytes:
    """The first block that is not plain ASCII: chardet reads 200 kB, and the first accent may come much later."""
    codes = np.frombuffer(data, np.uint8)
    pieces = [codes[at : at + 32 * BLOCK] for at in range(0, len(codes), 32 * BLOCK)]
    highest = spread(lambda piece: np.maximum.reduceat(piece, range(0, len(piece), BLOCK)), pieces)
    start = BLOCK * int(np.argmax(np.concatenate(highest) > 127))
    return data[start : start + BLOCK + 1024].rstrip(b"\x1a")  # DOS programs end a file with Ctrl-Z
