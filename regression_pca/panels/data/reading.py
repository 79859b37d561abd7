from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Facts, Item, Notes, Text
from regression_pca.panels.panel import Panel
from regression_pca.tables.options import Kind
from regression_pca.tables.rows import complete_rows
from regression_pca.tables.table import Table
from regression_pca.wording import count


def build(table: Table, choices: Choices) -> list[Item]:
    said = f"{table.name} has {count(len(table), 'row')} and {count(len(table.columns), 'column')}."
    kinds: dict[str, Kind] = {"Numbers": "number", "Categories": "category", "Dates": "date", "Labels": "label"}
    counts = {name: len(table.of_kind(kind)) for name, kind in kinds.items()}
    facts = [(name, f"{n:,}") for name, n in counts.items() if n]
    facts.append(("Missing cells", f"{sum(column.missing for column in table.columns):,}"))
    items: list[Item] = [Text(said, "lead"), Facts(facts)]
    if table.keep is not None:
        items.append(Text(complete_rows(table, []).tally.notes(table.filters)[0], "note"))
    if not table.all_notes:
        return [*items, Text("The file was read as it stands, with nothing guessed or skipped.", "note")]
    return [*items, Notes("How the file was read", table.all_notes, open=True)]


PANEL = Panel("reading", "", build, wide=True)
