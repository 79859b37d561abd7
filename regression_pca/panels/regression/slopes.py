from regression_pca.models.regression import editing
from regression_pca.models.regression.collinearity import Reversal, reversals, slope_places, slopes
from regression_pca.models.regression.expressions import ADJUST, Call, Expression, label, write
from regression_pca.models.regression.fit import Fit
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Action, Finding, Grid, Item, Text
from regression_pca.panels.controls import Select
from regression_pca.panels.panel import Panel
from regression_pca.panels.regression.spec import formula_choices
from regression_pca.wording import brief, estimate

HOW = r"""
A slope *alone* comes from a line on that predictor only. A slope *in the model* compares rows that differ in it while
the others are equal, and can even have the other sign. A standardised coefficient is the same in standard deviations.
The variance inflation factor, $1 / (1 - R_j^2)$, says how much the other predictors multiply its variance.

*Adjusting* $x$ for $z$ replaces $x$ by its residual on $z$. The fit and the coefficient of $x$ stay as they are, and
$z$ takes over the part that they share.
"""
HEADINGS = ["Term", "Correlation", "Slope alone", "Slope in model", "Standardised", "VIF"]


def build(fit: Fit, choices: Choices) -> list[Item]:
    if len(slope_places(fit)) < 2:
        return [Text("Collinearity takes two or more predictors. Add another.", "tip")]
    table = slopes(fit).set_axis(HEADINGS, axis=1)
    worst = table.loc[table["VIF"].idxmax()]
    return [
        Text(f"{worst['Term']} overlaps most with the others, which multiply its variance by {brief(worst['VIF'])}."),
        *(_finding(fit, reversal) for reversal in reversals(fit)[:2]),
        Grid("slopes", table, {"Slope alone": estimate, "Slope in model": estimate}),
        *_adjusting(fit, choices),
    ]


def _numbers(fit: Fit) -> list[Expression]:
    return [term[0] for term in fit.formula.terms if len(term) == 1 and fit.design.category(term[0]) is None]


def _finding(fit: Fit, reversal: Reversal) -> Finding:
    one, cause = fit.columns[reversal.place], fit.columns[reversal.cause]
    text = (
        f"{one.name} correlates {reversal.correlation:+.2f} with {fit.response}, yet its coefficient is "
        f"{estimate(fit.estimates[reversal.place])}. {cause.name} is why: the two correlate {reversal.between:+.2f}, "
        f"and the coefficient compares rows with the same {cause.name}."
    ).replace(" -0.", " −0.")
    actions = []
    if len(one.term) == len(cause.term) == 1 and one.term[0] in _numbers(fit) and fit.formula.intercept:
        formula = editing.adjusted(fit.formula, one.term[0], [cause.term[0]])
        actions.append(Action(f"Adjust {one.name} for {label(cause.term[0])}", formula_choices(formula)))
    return Finding("The sign reverses", text, actions)


def _adjusting(fit: Fit, choices: Choices) -> list[Item]:
    numbers = {write(factor): factor for factor in _numbers(fit)}
    others = {write(term[0]): term[0] for term in fit.formula.terms if len(term) == 1}
    if not numbers or len(others) < 2:
        return []
    labels = {text: label(factor) for text, factor in numbers.items()}
    target = choices.select("slopes.target", "Replace", labels, empty="a predictor…")
    chosen = [text for text in choices.list_of("slopes.others", str) if text in others and text != target.value]
    rest = {text: label(factor) for text, factor in others.items() if text != target.value}
    items: list[Item] = [target, Select("slopes.others", "by what is left of it after", chosen, rest, "others…")]
    if target.value and chosen:
        formula = editing.adjusted(fit.formula, numbers[target.value], [others[text] for text in chosen])
        items.append(Action("Adjust", formula_choices(formula) | {"slopes.target": None, "slopes.others": None}))
    for factor in numbers.values():
        if isinstance(factor, Call) and factor.function == ADJUST:
            restored = formula_choices(editing.adjusted(fit.formula, factor, []))
            items.append(Action(f"Put {label(factor.arguments[0])} back", restored))
    return items


PANEL = Panel("slopes", "Alone and together", build, HOW, wide=True)
