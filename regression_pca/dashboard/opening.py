"""Opening an uploaded file. One that cannot be analysed is refused, and what was open stays open."""

from pathlib import Path
from typing import Any

from regression_pca.dashboard.guard import visitor
from regression_pca.dashboard.sidebars.data import reading_controls
from regression_pca.dashboard.workspace import Workspace
from regression_pca.errors import InputError
from regression_pca.export import saved
from regression_pca.models.regression.expressions import label
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Fold, Item
from regression_pca.panels.data.source import KEY, NAME, PREFIX
from regression_pca.panels.regression.spec import starting_formula
from regression_pca.wording import listing

RETRY = "do.retry."


def open_upload(workspace: Workspace, current: Choices, wanted: dict[str, Any]) -> tuple[dict[str, Any], str]:
    """The choices that show the file of `wanted`, and anything to say about it."""
    store, key = workspace.store, wanted[KEY]
    path, name = store.locate(visitor(), key)
    if saved.is_saved(path):
        workspace.turns.take()
        restored = saved.unpack(path, store.settings.upload_bytes, lambda *file: store.add(visitor(), *file))
        store.remove(visitor(), key)
        return restored, ""
    if current.get(NAME, "") == name and not store.has(visitor(), current.get(KEY, "")):
        attached = [name for name in saved.ATTACHED if not store.has(visitor(), current.get(name, ""))]
        return {**current.values, **dict.fromkeys(attached), **wanted}, ""
    choices = workspace.choices({**wanted, NAME: name, "tab": current.get("tab", "regression")})
    with workspace.reporting():
        table = workspace.table(choices)
        response = label(starting_formula(table).response)
    numbers = [column.name for column in table.measurements]
    passed = numbers[numbers.index(response) + 1 :]
    said = f"{listing(passed)} {'is' if len(passed) == 1 else 'are'} constant or empty, so the response is {response}."
    return dict(choices.values), said if passed else ""


def open_at_start(workspace: Workspace, file: Path) -> dict[str, Any]:
    """The file named on the command line. It is read now, so that a refusal reaches the terminal."""
    store = workspace.store
    if not file.is_file():
        raise InputError(f"{file} is not a file.", "Check the path.")
    if saved.is_saved(file):
        return saved.unpack(file, store.settings.upload_bytes, store.share_unpacked)
    choices = {KEY: store.share(file, file.name), NAME: file.name}
    starting_formula(workspace.table(workspace.choices(choices)))
    return choices


def ways_out(problem: InputError, wanted: dict[str, Any]) -> list[Item]:
    """The reading option that would settle a refusal, with the others one click down."""
    tried = Choices({RETRY + name.removeprefix(PREFIX): value for name, value in wanted.items()})
    if problem.option == "sheet":
        tried = Choices({f"{RETRY}sheet": "", **tried.values})
    if problem.option is None and len(wanted) == 1:
        return []
    controls = reading_controls(None, tried, RETRY)
    first = [control for control in controls if control.name == f"{RETRY}{problem.option}"]
    return [*first, Fold("Other ways to read it", [control for control in controls if control not in first])]
