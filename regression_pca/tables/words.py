"""Text columns: categories with sorted levels, and labels."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regression_pca.tables import numerals
from regression_pca.tables.options import Kind
from regression_pca.tables.table import Column, Floats
from regression_pca.wording import listing, quote

# Narrower than among numbers: None, Nil, Na and Nan are names and answers.
MISSING = rf"^(?:NA|na|[Nn][./][Aa]\.?|NaN|nan|NULL|null|<NA>|\\N|{numerals.ERRORS}|[-–—.…?*_/:]*)$"
MOST_LEVELS = 1_000


def kind_of(cells: pa.Array) -> Kind:
    """Text that repeats is a category; text that hardly does labels its rows."""
    present = cells.drop_null()
    sample = present.take(np.arange(0, len(present), max(len(present) // 5_000, 1)))
    distinct = len(pc.unique(sample))
    rare = distinct > MOST_LEVELS or distinct == len(sample) or distinct > max(20, len(sample) / 2)
    return "label" if rare else "category"


def from_text(name: str, cells: pa.Array, kind: Kind) -> Column:
    """`cells` exactly as they are spelt, null where missing."""
    cells = (cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells).cast(pa.large_string())
    if kind == "label":
        return Column(name, kind, np.where(np.asarray(cells.is_valid()), np.arange(len(cells)), np.nan), cells)
    levels = pa.array(sorted(pc.unique(cells).drop_null().to_pylist(), key=_dictionary_order), pa.large_string())
    return Column(name, kind, np.asarray(pc.index_in(cells, levels), float), levels)


def _dictionary_order(word: str) -> tuple[str, str]:
    """As R sorts levels in an English locale: case and accents only break ties, lower case first."""
    bare = "".join(letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))
    return bare.casefold(), word.swapcase()


def in_order(column: Column, levels: Iterable[str]) -> list[str]:
    """Levels gathered from several partitions, in the order that one table would give them."""
    if column.kind == "number":
        return sorted(levels, key=float)
    own = column.words.to_pylist() if column.kind == "category" and column.words is not None else []
    declared = own != sorted(own, key=_dictionary_order) and set(levels) <= set(own)
    return sorted(levels, key=own.index if declared else _dictionary_order)


def as_category(column: Column) -> Column:
    """Any column with each distinct value as a level. Numbers keep their numerical order."""
    if column.kind == "category":
        return column
    if column.words is not None:
        return replace(from_text(column.name, column.words, "category"), doubt=column.doubt)
    levels = np.unique(column.values[~np.isnan(column.values)])
    places = np.where(np.isnan(column.values), np.nan, np.searchsorted(levels, column.values))
    return Column(column.name, "category", places, pa.array(map(column.spell, levels), pa.large_string()))


def sort_keys(column: Column) -> Floats:
    """Numbers that sort as the column does, with NaN for missing."""
    if column.kind != "label" or column.words is None:
        return column.values
    return np.where(np.isnan(column.values), np.nan, np.asarray(pc.rank(pc.utf8_lower(column.words))))


def read(name: str, cells: pa.Array, kind: Kind | None) -> tuple[Column, list[str]]:
    """Trimmed cells of a file as a text column. A kind that the user gave keeps every spelling apart."""
    remarks = []
    suspects = pc.unique(cells) if kind_of(cells) == "category" else cells  # each spelling need be judged only once
    if len(found := pc.unique(suspects.filter(numerals.matches(suspects, MISSING)))):
        missing = np.asarray(pc.is_in(cells, found))
        others = pc.unique(cells.filter(~missing)[:5_000]).drop_null().to_pylist()
        codes = [code for code in found.to_pylist() if code]
        if real := [code for code in codes if _is_value(code, others)]:
            missing = missing & ~np.asarray(pc.is_in(cells, pa.array(real)))
            remarks.append(f"{listing(map(quote, real))} kept as a value, like the codes around it")
        if gone := [code for code in codes if code not in real]:
            remarks.append(f"{listing(map(quote, gone))} read as missing")
        cells = pc.if_else(missing, None, cells)
    guessed, kind = kind is None, kind or kind_of(cells)
    if guessed and kind == "category":
        cells, merged = _one_spelling(cells)
        if merged:
            remarks.append(f"variant spellings read as one ({listing(merged)})")
    return from_text(name, cells, kind), remarks


def _is_value(code: str, others: Sequence[str]) -> bool:
    """NA is Namibia or North America among other capital codes, and a minus has a meaning beside a plus."""
    if code == "NA":
        capitals = [word for word in others if re.fullmatch("[A-Z]{2,5}", word)]
        regional = any(len(word) == 2 and word != "NO" for word in capitals) or {"EMEA", "APAC"} & set(capitals)
        return len(capitals) >= 0.9 * len(others) and bool(regional)
    return code in ("-", "--") and "+" in others


def _one_spelling(cells: pa.Array) -> tuple[pa.Array, list[str]]:
    """Male, male and MALE. become the commonest of them."""
    counts = {entry["values"]: entry["counts"] for entry in pc.value_counts(cells.drop_null()).to_pylist()}
    groups = defaultdict(list)
    # Among codes such as Ab or mM, letter case carries meaning.
    cased = any(len(word) == 2 and word not in (word.lower(), word.upper(), "No") for word in counts)
    for word in sorted(counts, key=lambda word: (-counts[word], _dictionary_order(word))):
        groups[word if cased and len(word) == 2 else _essence(word)].append(word)
    # The same letter in both cases, and nothing else, is two codes.
    same = [] if len(groups) == 1 and len(next(iter(groups))) == 1 else groups.values()
    usual = {word: commonest for commonest, *rarer in same for word in rarer}
    if usual:
        spellings = pa.array([usual.get(word, word) for word in counts])
        cells = spellings.take(pc.index_in(cells, pa.array(list(counts))))
    return cells, [f"{quote(word)} as {quote(commonest)}" for word, commonest in usual.items()]


def _essence(word: str) -> str:
    """Without what typing varies. Case that carries meaning, as in the genotypes AABB and AaBb, stays."""
    visible = "".join(filter(str.isprintable, " ".join(unicodedata.normalize("NFKC", word).split())))
    bare = visible.removesuffix(".").strip() or word
    styled = bare in (bare.lower(), bare.upper(), bare.title(), bare.capitalize())
    return bare.casefold() if styled and not re.fullmatch(r"(?i)(?:(.)\1)+", bare) else bare
