from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.terms import term_table
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Grid, Item, Text
from regression_pca.panels.panel import Panel
from regression_pca.wording import count, estimate, p_value

HOW = r"""
A category has several coefficients, and one $F$ test asks whether they matter together. These are Type II tests: each
term is added last to the model of all the other terms, apart from the interactions that contain it.
$$F = \frac{(SS_\text{res, without} - SS_\text{res, with}) / \mathit{df}}{\hat\sigma^2}$$
The generalised variance inflation factor (GVIF) extends VIF to a whole term; $\text{GVIF}^{1/\mathit{df}}$ compares
across terms.
"""


def build(fit: Fit, choices: Choices) -> list[Item]:
    if not fit.formula.terms:
        return [Text("The model has no terms to test.")]
    table = term_table(fit).set_axis(["Term", "df", "F", "p", "GVIF"], axis=1)
    said = f"With p under 0.05, given the others: {(table['p'] < 0.05).sum()} of {count(len(table), 'term')}."
    return [Text(said), Grid("term tests", table, {"F": estimate, "p": p_value}, most=500)]


PANEL = Panel("term-tests", "Type II F tests", build, HOW, wide=True)
