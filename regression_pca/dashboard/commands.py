"""Changes to the choices that take the server's knowledge: a typed formula, a lasso, a file to open."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from regression_pca.dashboard.examples import EXAMPLES, FIRST
from regression_pca.dashboard.failures import explain
from regression_pca.dashboard.opening import open_upload, ways_out
from regression_pca.dashboard.tabs import PANELS
from regression_pca.dashboard.turns import Busy
from regression_pca.dashboard.widgets import nodes
from regression_pca.dashboard.workspace import Workspace
from regression_pca.errors import InputError
from regression_pca.models.regression import editing
from regression_pca.models.regression.expressions import names
from regression_pca.models.regression.formula import Formula, parse
from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.panels.cloud import inside
from regression_pca.panels.content import Action, Chart, Item, Text, flatten
from regression_pca.panels.data.source import KEY, PREFIX
from regression_pca.panels.regression.spec import formula_choices, spec_from

MOST_SELECTED = 10_000
DISMISS = Action("Dismiss", {"page.dismiss": True})


@dataclass(frozen=True)
class Command:
    workspace: Workspace
    choices: Choices
    subject: str  # what follows the command's name
    value: Any
    pending: dict[str, Any]  # the choices of a file that was refused

    @property
    def formula(self) -> Formula:
        return spec_from(self.workspace.table(self.choices), self.choices).formula


@dataclass(frozen=True)
class Reply:
    change: dict[str, Any] = field(default_factory=dict)
    afresh: bool = False  # whether `change` replaces all the choices
    notice: list[Item] = field(default_factory=list)
    pending: dict[str, Any] = field(default_factory=dict)


def _example(command: Command) -> Reply:
    return Reply(EXAMPLES[command.value].choices, afresh=True) if command.value in EXAMPLES else Reply()


def _open(command: Command) -> Reply:
    wanted = (
        {**command.pending, PREFIX + command.subject: command.value} if command.subject else {KEY: str(command.value)}
    )
    try:
        choices, said = open_upload(command.workspace, command.choices, wanted)
    except Busy as error:
        return Reply(notice=[Text(str(explain(error))), Action("Try again", {"do.open": wanted[KEY]})])
    except InputError as problem:
        return Reply(notice=[Text(str(problem)), *ways_out(problem, wanted)], pending=wanted)
    return Reply(choices, afresh=True, notice=[Text(said)] if said else [])


def _remove(command: Command) -> Reply:
    command.workspace.remove_uploads()
    return Reply(FIRST.choices | {"tab": "data"}, afresh=True, notice=[Text("Your files are deleted from the server.")])


def _formula(command: Command) -> Reply:
    table = command.workspace.table(command.choices)
    formula = parse(str(command.value), lambda: table.variables)
    for name in names(formula.response, *formula.factors):
        table[name]  # raises if there is no such column
    return Reply(formula_choices(formula))


def _form(command: Command) -> Reply:
    formula, name = command.formula, command.subject
    changed = editing.with_factors(formula, editing.factors_of(formula, name), editing.FORMS[command.value](name))
    return Reply(formula_choices(changed))


def _response_form(command: Command) -> Reply:
    formula = command.formula
    return Reply(
        formula_choices(replace(formula, response=editing.FORMS[command.value](names(formula.response)[0])[0]))
    )


def _interaction(command: Command) -> Reply:
    return Reply(formula_choices(editing.with_interaction(command.formula, *parse(f"y ~ {command.value}").predictors)))


def _lasso(command: Command) -> Reply:
    """Picks the dots in view or, over a density, every row."""
    tab, panel = PANELS[command.value["panel"]]
    with command.workspace.reporting():
        items = panel.items(tab.result(command.workspace, command.choices), command.choices)
    chart = next(item for item in flatten(items) if isinstance(item, Chart) and item.id == command.value["chart"])
    rows = command.value["rows"]
    if chart.points:
        x, y, positions = chart.points
        corners = np.array([command.value["x"], command.value["y"]], float)
        rows = positions(inside(x, y, *corners[:, :: corners.shape[1] // 200 + 1])) + 1
    if len(rows) > MOST_SELECTED:
        raise InputError(f"That is {len(rows):,} rows; a selection holds {MOST_SELECTED:,}.", "Filter on the Data tab.")
    return Reply({SELECTION: sorted(set(map(int, rows)))})


COMMANDS: dict[str, Callable[[Command], Reply]] = {
    "example": _example,
    "open": _open,
    "retry": _open,
    "remove": _remove,
    "formula": _formula,
    "form": _form,
    "response_form": _response_form,
    "interaction": _interaction,
    "lasso": _lasso,
}


def obey(workspace: Workspace, request: dict[str, Any]) -> dict[str, Any]:
    try:
        name, _, subject = request["name"].removeprefix("do.").partition(".")
        choices = workspace.choices(request["choices"])
        reply = COMMANDS[name](Command(workspace, choices, subject, request["value"], request.get("pending") or {}))
    except Exception as error:
        reply = Reply(notice=[Text(str(explain(error)))])
    return vars(reply) | {"notice": nodes([*reply.notice, DISMISS] if reply.notice else [], "notice")}
