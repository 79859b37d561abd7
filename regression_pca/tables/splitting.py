"""Lines of text, split into cells one at a time."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence

from regression_pca.errors import InputError
from regression_pca.tables.records import Record

SPACED = {
    " ": re.compile(r'"((?:[^"]|"")*+)"(?!\S)|(\S+)', re.ASCII),
    "  ": re.compile(r'"((?:[^"]|"")*+)"|(\S++(?: (?!")\S++)*+)', re.ASCII),
}


class OpenQuote(InputError):
    """A quoted cell does not end where a cell can."""


def split(lines: Iterable[bytes], separator: str, first: int, checked: bool = False) -> Iterator[Record]:
    """Unless `checked`, each line stands alone where a quote is left open, so that a title cannot swallow a file."""
    pending: list[str] = []

    def decoded() -> Iterator[str]:
        for number, line in enumerate(lines, first):
            try:
                pending.append(line.decode(errors="strict" if checked else "replace"))
            except UnicodeDecodeError:
                raise InputError(f"Line {number} is not UTF-8 text.", "Choose the encoding.", "encoding") from None
            yield pending[-1]

    if separator in SPACED:
        for number, text in enumerate(decoded(), first):
            pending.clear()
            if separator == " " and '"' not in text and text.isascii():
                yield Record(number, text.split())
            else:
                yield Record(number, [a.replace('""', '"') or b for a, b in SPACED[separator].findall(text)])
        return
    number = first
    reader = csv.reader(decoded(), delimiter=separator, skipinitialspace=True)
    while True:
        try:
            cells: list[str] | None = next(reader)
        except StopIteration:
            return
        except csv.Error:  # a cell past csv.field_size_limit()
            cells = None
        if cells is not None and (len(pending) == 1 or well_quoted(pending, separator)):
            yield Record(number, cells)
        elif checked:
            remedy = 'Correct the line; a quote inside a quoted value is written "".'
            if len(pending) == 1:
                raise InputError(f"Line {number} has a cell of over 131,072 characters.", remedy)
            raise OpenQuote(f"Line {number} opens a quote that is not closed.", remedy)
        else:
            yield from (Record(at, text.strip().split(separator)) for at, text in enumerate(pending, number))
        number += len(pending)
        pending.clear()


def well_quoted(lines: Sequence[str], separator: str) -> bool:
    try:
        return len(list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))) == 1
    except csv.Error:
        return False
