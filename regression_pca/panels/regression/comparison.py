from dataclasses import replace

from regression_pca.errors import InputError
from regression_pca.models.regression.comparison import Comparison, compare
from regression_pca.models.regression.fit import Fit
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Action, Beside, Grid, Item, Text
from regression_pca.panels.panel import Panel
from regression_pca.panels.regression.spec import choices_for, spec_from
from regression_pca.wording import brief, estimate, p_value

HOW = r"""
Both models are fitted to the rows that both can use. Adjusted $R^2$ and AIC charge for each coefficient; an AIC lower
by more than about 2 is worth noting. The leave-one-out error predicts each row from all the others,
$e_i / (1 - h_i)$. If one model is a special case of the other, an $F$ test asks whether the extra terms fit more than
chance would. None of these compares a model of $y$ with one of $\log y$.
"""
PINNED = "comparison.pinned"
STATISTICS = {
    "n": "Rows",
    "coefficients": "Coefficients",
    "adj_r_squared": "Adjusted R²",
    "aic": "AIC",
    "bic": "BIC",
    "leave_one_out_rmse": "Leave-one-out RMSE",
}


def build(fit: Fit, choices: Choices) -> list[Item]:
    pin = {PINNED: choices_for(fit.spec)}
    if not choices.get(PINNED, {}):
        return [
            Text("Pin this model, then change the terms to see both side by side.", "tip"),
            Action("Pin this model", pin),
        ]
    unpin = Action("Unpin", {PINNED: None})
    try:
        spec = spec_from(fit.sample.table, replace(choices, values=choices.get(PINNED, {})))
        if spec == fit.spec:
            return [Text(f"Pinned: {spec.formula}. Now change the model.", "tip"), unpin]
        result = compare(Fit.of(fit.data, spec), fit)
    except InputError as error:
        return [Text(f"The pinned model cannot be compared. {error}", "warning"), unpin]
    back = dict.fromkeys(choices_for(fit.spec)) | choices_for(spec)
    return [*describe(result), Action("Pin the current model", pin), Action("Go back to the pinned", back), unpin]


def describe(result: Comparison, names: tuple[str, str] = ("Pinned", "Current")) -> list[Item]:
    said = []
    if "aic" in result.statistics.index and result.first.sigma and result.second.sigma:
        change = result.second.aic - result.first.aic
        said.append(
            f"The {names[1].lower()} model's AIC is {'lower' if change < 0 else 'higher'} by {brief(abs(change))}."
        )
    if test := result.f_test:
        robust = "hc3" in (result.first.spec.se, result.second.spec.se)
        said.append(
            f"One lies within the other: F {estimate(test.f_statistic)} on {test.df} and {test.df_residual:,} df, "
            f"p {p_value(test.p_value)}{' (with classical errors)' * robust}."
        )
    elif "leave_one_out_rmse" in result.statistics.index:
        said.append("Neither adds terms to the other, so there is no F test.")
    statistics = result.statistics.rename(index=STATISTICS).reset_index().set_axis(["Statistic", *names], axis=1)
    formats = dict.fromkeys(names, lambda value: f"{value:,.0f}" if value % 1 == 0 else estimate(value))
    coefficients = result.coefficients.set_axis(["Term", *names], axis=1)
    return [
        Text(" ".join([*said, *result.notes])),
        Text(f"{names[0]}: {result.first.formula}", "equation"),
        Text(f"{names[1]}: {result.second.formula}", "equation"),
        Beside(
            [
                [Grid("model comparison", statistics, formats)],
                [Grid("coefficients compared", coefficients, dict.fromkeys(names, estimate))],
            ]
        ),
    ]


PANEL = Panel("comparison", "Two models on the same rows", build, HOW, wide=True)
