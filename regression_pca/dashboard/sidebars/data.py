from dataclasses import replace

from regression_pca.panels.choices import Choices, trimmed
from regression_pca.panels.content import Action, Fold, Item
from regression_pca.panels.controls import Attach, Control, Entry, Select
from regression_pca.panels.data.source import (
    FILTERED,
    PREFIX,
    ROW_RESETS,
    SAMPLE_SHEET,
    TRANSPOSE,
    TRANSPOSE_RESETS,
)
from regression_pca.tables.options import DATE_ORDERS, DECIMALS, SEPARATORS, ReadOptions
from regression_pca.tables.table import Table

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows Western",
    "cp1250": "Windows Central European",
    "cp1251": "Windows Cyrillic",
    "cp1253": "Windows Greek",
    "cp1254": "Windows Turkish",
    "mac-roman": "Mac Western",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
    "cp950": "Chinese (Big5)",
    "cp949": "Korean",
}
# Options that leave every row where it was, so that exclusions still mean the same rows.
KEEP_ROWS = ("decimal", "encoding", "missing", "dates")


def build(table: Table | None, _: object, choices: Choices) -> list[Item]:
    controls = reading_controls(table, choices, PREFIX)
    reading: list[Item] = [
        c if c.name.removeprefix(PREFIX) in KEEP_ROWS else replace(c, resets=ROW_RESETS) for c in controls
    ]
    kinds = {f"data.kind.{name}": None for name, kind in choices.under("data.kind.").items() if kind}
    if table and not table.transposed:
        labels = {"column:": "row numbers"} | {
            f"column:{name}": name for name in table.names[:100] if name not in table.annotations
        }
        reading.append(
            choices.select("data.label", "Rows are named by", labels, empty=table.reading.label or "row numbers")
        )
    reading += [Action("Reset the columns' kinds", kinds)] if kinds else []
    removal = Action("Delete my files from the server", {"do.remove": True})
    return [
        *_filters(table, choices),
        Fold("How the file is read", reading, open=not choices.narrow),
        shaping(table, choices),
        removal,
    ]


def reading_controls(table: Table | None, choices: Choices, prefix: str) -> list[Control]:
    """Each shows what was worked out, until the user overrides it."""
    found = table.reading if table else ReadOptions()

    def menu(name: str, label: str, options: dict[str, str], worked_out: str | None) -> Select:
        automatic = f"automatic: {options.get(worked_out, worked_out)}" if worked_out else "automatic"
        return choices.select(prefix + name, label, options, empty=automatic)

    def entry(name: str, label: str, placeholder: str) -> Entry:
        return Entry(prefix + name, label, choices.get(prefix + name, ""), placeholder)

    header = "0 for none" if found.header is None else f"automatic: {found.header or 'none'}"
    controls: list[Control] = []
    if table and table.sheets:
        controls.append(menu("sheet", "Sheet", {name: name for name in table.sheets}, table.reading.sheet))
    elif choices.has(prefix + "sheet"):
        controls.append(entry("sheet", "Sheet", "automatic"))
    if not table or found.separator:
        separators = {mark: name.replace("-", " ") for name, mark in SEPARATORS.items()}
        controls.append(menu("separator", "Separator", separators, found.separator))
        controls.append(menu("encoding", "Encoding", ENCODINGS, found.encoding))
    return [
        *controls,
        menu("decimal", "Decimal mark", {mark: name for name, mark in DECIMALS.items()}, found.decimal),
        menu("dates", "Dates such as 01/02/2024", {order: order.replace("-", " ") for order in DATE_ORDERS}, None),
        entry("header", "Header line", header),
        entry("last_line", "Last line of data", "automatic"),
        entry("missing", "Also missing", "such as -200; 999"),
        choices.switch(prefix + "skip_ragged", "Skip lines of the wrong length"),
    ]


def shaping(table: Table | None, choices: Choices) -> Fold:
    sheet = table.sheet_origin.name if table and table.sheet_origin else "the sample sheet"
    return Fold(
        "Samples and variables",
        [
            choices.switch(TRANSPOSE, "Variables are in rows", resets=TRANSPOSE_RESETS),
            Attach(SAMPLE_SHEET, "Join a sample sheet", sheet if choices.get(SAMPLE_SHEET, "") else ""),
        ],
        open=choices.get(TRANSPOSE, False) or bool(choices.get(SAMPLE_SHEET, "")),
    )


def _filters(table: Table | None, choices: Choices) -> list[Item]:
    chosen = choices.list_of(FILTERED, str)
    options = {c.name: c.name for c in (table.columns if table else []) if c.numeric or c.kind == "category"}
    options |= {name: name for name in chosen}
    items: list[Item] = [
        trimmed(Select(FILTERED, "Keep only some rows, by", chosen, options, "no filter", "all", anchor="filter"))
    ]
    for column in (table[name] for name in chosen if table and name in table):
        if column.words is not None:
            key, levels = (
                f"data.levels.{column.name}",
                {level: level for level in column.words[:2_000].to_pylist() if level},
            )
            items.append(Select(key, f"{column.name} is", choices.list_of(key, str), levels, "anything"))
            continue
        for end, word, value in zip(("low", "high"), ("from", "to"), column.range, strict=True):
            key = f"data.{end}.{column.name}"
            items.append(
                Entry(key, f"{column.name} {word}", choices.get(key, ""), column.spell(value) if value == value else "")
            )
    return items
