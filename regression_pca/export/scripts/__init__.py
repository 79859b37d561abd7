"""A result as a short R or Python script that prints the same numbers."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from regression_pca.export.scripts import python, r
from regression_pca.export.scripts.source import source_for
from regression_pca.models.pca.components import Components
from regression_pca.models.regression.fit import Fit

LANGUAGES = {".r": r, ".py": python}


@dataclass(frozen=True)
class Script:
    text: str
    cleaned: Iterator[bytes] | None  # the table that it reads, if the original file will not do


def script(result: Fit | Components, ending: str, cleaned: Path, original_at: Path | None = None) -> Script:
    """`cleaned` is where a cleaned table would be saved, and `original_at` where the script finds the user's file."""
    language = LANGUAGES[ending.lower()]
    source = source_for(result, cleaned, original_at)
    lines = language.regression(result, source) if isinstance(result, Fit) else language.pca(result, source)
    return Script("\n".join(lines) + "\n", source.csv() if source.cleaned else None)
