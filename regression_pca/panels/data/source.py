"""Which table the analyses see: a file, how it is read, and how it is then shaped."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from regression_pca.errors import InputError
from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.tables.filters import Between, Filter, OneOf
from regression_pca.tables.options import ReadOptions

PREFIX = "data."
KEY = "data.key"
NAME = "data.name"
TRANSPOSE = "data.transpose"
SAMPLE_SHEET = "data.samples"
FILTERED = "data.filtered"
TYPED = ("separator", "decimal", "encoding", "sheet", "dates")  # options that are kept as they are spelt

# Row numbers mean other rows once the file is read another way, and names other columns once it is transposed.
ROW_RESETS = (SELECTION, "regression.excluded", "pca.excluded", "comparison.pinned")
TRANSPOSE_RESETS = (*ROW_RESETS, FILTERED, SAMPLE_SHEET, "pca.columns", "regression.response", "regression.terms")


@dataclass(frozen=True)
class Source:
    key: str
    options: ReadOptions
    transpose: bool = False
    sample_sheet: str = ""
    filters: tuple[Filter, ...] = ()


def source_from(choices: Choices) -> Source:
    filters = (filter_on(name, choices) for name in choices.list_of(FILTERED, str))
    return Source(
        choices.get(KEY, ""),
        options_from(choices, PREFIX),
        choices.get(TRANSPOSE, False),
        choices.get(SAMPLE_SHEET, ""),
        tuple(rule for rule in filters if rule),
    )


def options_from(choices: Choices, prefix: str) -> ReadOptions:
    def text(name: str) -> str | None:
        return choices.get(prefix + name, "") or None

    header = choices.get(prefix + "header", "")
    return ReadOptions.of(
        **{name: text(name) for name in TYPED},
        header=0 if header.strip().lower() in ("0", "none") else choices.whole(prefix + "header", "The header line"),
        last_line=choices.whole(prefix + "last_line", "The last line"),
        missing=[code for code in (text("missing") or "").replace(", ", ";").split(";") if code.strip()],
        skip_ragged=choices.get(prefix + "skip_ragged", False),
        kinds=sorted((name, kind) for name, kind in choices.under(prefix + "kind.").items() if isinstance(kind, str)),
        label=None if text("label") is None else str(text("label")).removeprefix("column:"),
    )


def filter_on(name: str, choices: Choices) -> Filter | None:
    if levels := choices.list_of(f"data.levels.{name}", str):
        return OneOf(name, tuple(levels))
    low, high = (choices.get(f"data.{end}.{name}", "").strip() for end in ("low", "high"))
    return Between(name, low, high) if low or high else None


def choices_for(options: ReadOptions, transpose: bool, filters: Sequence[Filter]) -> dict[str, Any]:
    given: dict[str, Any] = {name: getattr(options, name) for name in TYPED}
    given |= {name: None if (line := getattr(options, name)) is None else str(line) for name in ("header", "last_line")}
    given |= {"missing": "; ".join(options.missing) or None, "skip_ragged": options.skip_ragged, "transpose": transpose}
    given |= {"label": None if options.label is None else f"column:{options.label}"}
    given |= {f"kind.{name}": kind for name, kind in options.kinds}
    if len({rule.column for rule in filters}) < len(filters):
        raise InputError("A saved analysis holds one filter for each column.", "Combine those on the same column.")
    given["filtered"] = [rule.column for rule in filters]
    for rule in filters:
        ends = {"levels": list(rule.levels)} if isinstance(rule, OneOf) else {"low": rule.low, "high": rule.high}
        given |= {f"{end}.{rule.column}": value for end, value in ends.items()}
    return {PREFIX + name: value for name, value in given.items()}
