from collections.abc import Iterable
from itertools import islice

from regression_pca.models.regression import editing
from regression_pca.models.regression.expressions import FACTOR, is_call, label, names, quoted, write
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.formula import Formula, label_term, write_term
from regression_pca.panels.choices import MOST_OPTIONS, Choices, trimmed
from regression_pca.panels.content import Fold, Item, Text
from regression_pca.panels.controls import Entry, Select
from regression_pca.panels.regression.spec import spec_from
from regression_pca.tables.table import Table

MOST_EDITED = 12


def build(table: Table, fit: Fit | None, choices: Choices) -> list[Item]:
    formula = spec_from(table, choices).formula
    response, own = write(formula.response), names(formula.response)
    usable = [c for c in table.columns if c.kind != "label" or c.numeric or c.name != table.reading.label]
    responses = _quoted(c.name for c in usable if c.numeric and c.kind != "date")
    chosen = {write_term(term): label_term(term) for term in formula.terms}
    terms = _quoted(c.name for c in usable if c.name not in own) | chosen
    numbers = [column.name for column in table.of_kind("number")]
    options: list[Item] = [
        choices.switch("regression.intercept", "Intercept", True, anchor="intercept"),
        choices.select("regression.weights", "Weights", numbers, empty="equal", search="numbers"),
        choices.switch("regression.robust", "Robust (HC3) errors"),
    ]
    responses |= {response: label(formula.response)}
    return [
        trimmed(Select("regression.response", "Response", response, responses, search="terms", anchor="response")),
        trimmed(Select("regression.terms", "Predictors", list(chosen), terms, search="terms", anchor="predictors")),
        options[0],
        Entry("do.formula", "Formula", str(formula), long=True, anchor="formula"),
        Fold("Terms", [*_forms(table, fit, formula, choices), *_interactions(formula)]),
        Fold("Options", options[1:]),
    ]


def _quoted(columns: Iterable[str]) -> dict[str, str]:
    """One more than a menu shows is enough for it to offer a search."""
    return {quoted(name): name for name in islice(columns, MOST_OPTIONS + 1)}


def _forms(table: Table, fit: Fit | None, formula: Formula, choices: Choices) -> list[Item]:
    response = names(formula.response)[0]
    form = editing.form_of(response, [formula.response])
    items: list[Item] = [_form("do.response_form", f"{response} (response)", form, editing.RESPONSE_FORMS)]
    for name in formula.predictors[:MOST_EDITED]:
        column, factors = table[name], editing.factors_of(formula, name)
        if column.numeric and factors:
            items.append(_form(f"do.form.{name}", name, editing.form_of(name, factors), list(editing.FORMS)))
        if not column.numeric or any(is_call(factor, FACTOR) for factor in factors):
            key = f"regression.baseline.{name}"
            levels = list(fit.survey.counts[name]) if fit else column.words[:200].to_pylist() if column.words else []
            items += (
                [choices.select(key, f"{name}: baseline", filter(None, levels), empty="the first")] if levels else []
            )
    if len(formula.predictors) > MOST_EDITED:
        items.append(Text("Type in the formula to transform the others.", "hint"))
    return items


def _form(name: str, title: str, form: str | None, forms: list[str]) -> Select:
    return Select(name, title, form, {option: option for option in forms})


def _interactions(formula: Formula) -> list[Item]:
    present = [set(names(*term)) for term in formula.terms if len(term) > 1]
    columns = [name for name in formula.predictors[:MOST_EDITED] if editing.factors_of(formula, name)]
    pairs = {
        f"{quoted(a)}:{quoted(b)}": f"{a} × {b}"
        for at, a in enumerate(columns)
        for b in columns[at + 1 :]
        if {a, b} not in present
    }
    return [Select("do.interaction", "Add an interaction", None, pairs, anchor="interaction")] if pairs else []
