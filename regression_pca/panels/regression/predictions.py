import numpy as np
import pandas as pd
import pyarrow as pa

from regression_pca.errors import InputError
from regression_pca.models.regression.curves import response_name, typical
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.prediction import predict, prediction_notes, read_new, typed_row
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Grid, Item, Notes, Text
from regression_pca.panels.controls import Attach, Control, Entry
from regression_pca.panels.panel import Panel
from regression_pca.tables.table import Column, Table
from regression_pca.tables.words import from_text
from regression_pca.wording import brief, count, estimate

HOW = r"""
The confidence interval is for the mean response at these values; the wider prediction interval is for one new row. If
the response is transformed, all five numbers are turned back into its own units, where the fit is a median.

A row is an *extrapolation* if a predictor is outside the data's range, or if the combination of values lies further
from the data's centre, by leverage, than any row that was fitted.
"""
FILE = "predictions.file"
MOST_TYPED = 30
HEADINGS = {
    "fit": "Prediction",
    "conf_low": "95% confidence, low",
    "conf_high": "95% confidence, high",
    "pred_low": "95% prediction, low",
    "pred_high": "95% prediction, high",
    "status": "Status",
}


def build(fit: Fit, choices: Choices) -> list[Item]:
    if not fit.formula.predictors:
        return [Text("The model has no predictors to give values for.")]
    key = choices.get(FILE, "")
    attach = Attach(FILE, "Predict a file of new rows", "file" if key else "")
    controls = [] if key else _entries(fit, choices)
    typed = {control.label: control.value for control in controls}
    try:
        new = read_new(fit, lambda options: choices.open_file(key, options)) if key else typed_row(fit, typed)
        said, *rest = describe(fit, new)
    except InputError as error:
        return [Text(str(error), "warning"), *controls[:MOST_TYPED], attach]
    return [said, *controls[:MOST_TYPED], Attach(FILE, attach.label, new.name if key else ""), *rest]


def describe(fit: Fit, new: Table) -> list[Item]:
    result = predict(fit, new)
    failed, outside = int(result["fit"].isna().sum()), int(result["extrapolation"].sum())
    said = f"{count(len(result) - failed, 'row')} predicted, {failed:,} failed, {outside:,} by extrapolation."
    if len(result) == 1:
        row = result.iloc[0]
        said = f"No prediction: {row['status']}."
        if not failed:
            said = (
                f"The model gives {response_name(fit)} {brief(row['fit'], 4)}; 95% of such rows should lie between "
                f"{brief(row['pred_low'], 4)} and {brief(row['pred_high'], 4)}."
            ) + (f" This is {row['status']}." if outside else "")
    shown = dict.fromkeys([*filter(None, [new.reading.label]), *fit.formula.predictors[:6]])
    inputs = pd.DataFrame({"Row": np.arange(len(new)) + 1} | {name: new[name].to_pandas() for name in shown})
    frame = pd.concat([inputs, result[list(HEADINGS)].rename(columns=HEADINGS)], axis=1)
    formats = dict.fromkeys(list(HEADINGS.values())[:-1], estimate)

    def whole() -> list[Column]:
        numbers = [Column(name, "number", result[name].to_numpy()) for name in list(HEADINGS)[:-1]]
        return [*new.columns, *numbers, from_text("status", pa.array(result["status"]), "label")]

    grid = Grid("predictions", frame, formats, whole=whole)
    items: list[Item] = [Text(" ".join([said, *prediction_notes(fit, new)])), grid]
    return [*items, Notes("How the new rows were read", new.notes)] if new.notes else items


def _entries(fit: Fit, choices: Choices) -> list[Control]:
    controls: list[Control] = []
    for name, (value,) in typical(fit).items():
        key, column = f"predictions.value.{name}", fit.sample.table[name]
        if levels := fit.design.levels.get(name):
            controls.append(choices.select(key, name, levels, levels[int(value)]))
        else:
            usual = column.spell(round(value)) if column.kind == "date" else brief(value, 4).replace("−", "-")
            controls.append(Entry(key, name, choices.get(key, usual)))
    return controls


PANEL = Panel("predictions", "Predictions", build, HOW, wide=True)
