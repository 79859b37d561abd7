"""Scripts for pandas, statsmodels and scikit-learn."""

import keyword
from collections.abc import Iterable

from regression_pca.export.scripts import facts
from regression_pca.export.scripts.source import Source, string
from regression_pca.models.pca.components import Components
from regression_pca.models.regression.expressions import ADJUST, FACTOR, FUNCTIONS, Expression, write
from regression_pca.models.regression.fit import Fit
from regression_pca.tables.filters import OneOf

WORDS = {name: f"np.{name}" for name in FUNCTIONS if name != "I"} | {"^": "**", FACTOR: ""}
PLAIN_WORDS = WORDS | {"I": ""}  # outside a formula
DIGITS = 'to_string(float_format="{:.7g}".format)'
TAKEN = {"C", "I", "Q", "np", "data", "Intercept", ADJUST}  # a column with such a name would hide it in a formula


def _list(items: Iterable[object]) -> str:
    return f"[{', '.join(map(str, items))}]"


def _reading(source: Source, imports: list[str]) -> list[str]:
    def column(name: str) -> str:
        return f"data[{source.text(name)}]"

    path = f"Path(__file__).with_name({string(source.path.name)})" if source.cleaned else string(str(source.path))
    texts = ", ".join(f"{source.text(c.name)}: str" for c in source.columns if not c.numeric)
    arguments = [
        path,
        "keep_default_na=False",
        f"na_values={_list(map(string, source.missing))}",
    ]
    arguments += [f"dtype={{{texts}}}"] * bool(texts)
    lines = ["from pathlib import Path", ""] * source.cleaned + [
        "import numpy as np",
        "import pandas as pd",
        *imports,
        "",
    ]
    lines += ["data = pd.read_csv(", *(f"    {argument}," for argument in arguments), ")"]
    for date in (c.name for c in source.columns if c.kind == "date"):
        lines.append(f"{column(date)} = (pd.to_datetime({column(date)}) - pd.Timestamp(0)) / pd.Timedelta(days=1)")
    if source.excluded:
        lines.append(
            f"data = data.drop(index={_list(row - 1 for row in source.excluded)})  # pandas counts rows from 0"
        )
    for rule in source.filters:
        if isinstance(rule, OneOf):
            values = source.passing(rule)
            test = f"{column(rule.column)}.isin({_list(values)})"
        else:
            test = " & ".join(f"({column(rule.column)} {sign} {bound!r})" for sign, bound in source.bounds(rule))
        lines.append(f"data = data[{test}]")
    return lines


def regression(fit: Fit, source: Source) -> list[str]:
    def column(name: str) -> str:
        return f"data[{source.text(name)}]"

    weights, by_formula = fit.spec.weights, _formula_serves(fit)
    imports = ["import statsmodels.api as sm"] * (not by_formula or bool(fit.design.adjustments))
    lines = _reading(source, imports + ["import statsmodels.formula.api as smf"] * by_formula)
    lines.append(f"data = data[{_list(source.text(name) for name in fit.spec.columns)}].dropna()")
    if not all(isinstance(part, str) for part in (fit.formula.response, *fit.formula.factors)):
        lines.append('data = data.astype(dict.fromkeys(data.select_dtypes("integer"), float))  # integers overflow')
    if fit.survey.tally.weightless and weights:
        lines.append(f"data = data[{column(weights)} > 0]")
    for category, levels in fit.design.levels.items():
        values = source.levels(category, levels)
        lines.append(f"{column(category)} = pd.Categorical({column(category)}, {_list(values)})")
    weighting = f", weights={column(weights)}{'.astype(float)' * (weights in fit.design.levels)}" if weights else ""
    if fit.design.adjustments:
        design = "pd.get_dummies(pd.concat(others, axis=1, keys=range(len(others))), drop_first=True, dtype=float)"
        lines += [
            "",
            "",
            f"def {ADJUST}(x, *others):",
            f"    z = {design}",
            f"    return sm.WLS(x, z.assign(one=1){weighting}).fit().resid",
            "",
        ]
    weighting += "" if fit.formula.intercept else ", hasconst=False"
    table = "fit.summary2().tables[1]"
    if by_formula:
        lines += ["", f"model = smf.{'wls' if weights else 'ols'}({string(_formula(fit, source))}, data{weighting})"]
    else:
        lines += ["", "x = pd.DataFrame(index=data.index)"]
        for model_column in fit.columns:
            parts = [
                f"({column(name)}.cat.codes == {level})"
                if (name := fit.design.category(factor))
                else write(factor, column, PLAIN_WORDS)
                for factor, level in model_column.parts
            ]
            lines.append(f"x[{string(model_column.name)}] = {' * '.join(['1.0', *parts])}")
        if facts.badly_scaled(fit):
            lines += [
                "# statsmodels loses digits on columns of such different sizes, so they are rescaled and then put back",
                "centre = x.mean() * (x.std() > 0)" if fit.formula.intercept else "centre = x.mean() * 0",
                "scale = (x - centre).abs().max()",
                "x, back = (x - centre) / scale, np.diag(1 / scale)",
                "back[0] -= centre / scale",
            ]
            table = "fit.t_test(back).summary_frame().set_axis(x.columns)"
        response = write(fit.formula.response, column, PLAIN_WORDS)
        lines.append(f"model = sm.{'WLS' if weights else 'OLS'}({response}, x{weighting})")
    robust = 'cov_type="HC3", use_t=True' * (fit.spec.se == "hc3")
    return [
        *lines,
        f"fit = model.fit({robust})",
        f"print({table}.{DIGITS})",
        'print(f"Rows {fit.nobs:.0f}  residual SE {fit.scale**0.5:.7g}")',
        'print(f"R2 {fit.rsquared:.7g}  adjusted R2 {fit.rsquared_adj:.7g}")',
        "# The dashboard and R count the error's variance as a parameter, and statsmodels does not",
        'print(f"F {fit.fvalue:.7g}  AIC {fit.aic + 2:.7g}  BIC {fit.bic + np.log(fit.nobs):.7g}")',
    ]


def _formula_serves(fit: Fit) -> bool:
    """Otherwise statsmodels would code the categories differently from R, or share a coefficient among aliases."""
    terms = {frozenset(term) for term in fit.formula.terms}
    nested = all(term - {factor} in terms for term in terms if len(term) > 1 for factor in term)
    coded_alike = not fit.design.levels or (
        nested and fit.formula.intercept and all(len(v) > 1 for v in fit.design.levels.values())
    )
    full_rank = fit.rank == len(fit.design.columns) - (not fit.formula.intercept)
    return coded_alike and full_rank and not facts.badly_scaled(fit) and not TAKEN & set(fit.spec.columns)


def _formula(fit: Fit, source: Source) -> str:
    def name(text: str) -> str:
        text = source.spell(text)
        return text if text.isidentifier() and text.isascii() and not keyword.iskeyword(text) else f"Q({text!r})"

    def factor(expression: Expression) -> str:
        return write(fit.design.category(expression) or expression, name, WORDS)

    response = factor(fit.formula.response)
    terms = " + ".join(":".join(map(factor, term)) for term in fit.formula.terms) or "1"
    arithmetic = getattr(fit.formula.response, "function", "I") not in (*FUNCTIONS, ADJUST)
    return f"{f'I({response})' if arithmetic else response} ~ {terms}{'' if fit.formula.intercept else ' - 1'}"


def pca(result: Components, source: Source) -> list[str]:
    steps, k = result.spec.preparation, result.components
    names, included = facts.variable_list(result, source)
    listed = _list(source.text(name) for name in names)
    selection = f"data[{listed}]" if included else f"data.drop(columns={listed})" if names else "data"
    lines = _reading(source, ["from sklearn.decomposition import PCA"])
    lines.append(f"x = {selection}.dropna().astype(float)")
    if source.prepared:
        lines.append("# The table has been through the steps before PCA, and its missing values are imputed.")
    else:
        lines += ["x = x.div(x.sum(axis=1), axis=0) * 1e6"] * steps.equal_totals
        lines += [f"x = {'np.log(x)' if steps.log == 'log' else 'np.log2(1 + x)'}"] * bool(steps.log)
    if not steps.top and len(result.variables) < len(result.prepared.chosen):
        lines.append("x = x.loc[:, x.max() - x.min() > 1e-13 * x.abs().max()]  # without constant columns")
    elif len(result.variables) < len(result.prepared.chosen):
        lines.append(
            f'x = x.loc[:, x.var().rank(ascending=False, method="first") <= {len(result.variables)}]'
            "  # the most variable"
        )
    places, signs = facts.sign_anchors(result)
    shown = "weights" if len(result.variables) <= 100 else "weights.loc[(weights**2).sum(axis=1).nlargest(100).index]"
    return [
        *lines,
        *["x = (x - x.mean()) / x.std()"] * result.spec.standardise,
        "",
        'pca = PCA(svd_solver="full").fit(x)  # the default solver loses digits on values far from zero',
        'table = pd.DataFrame({"variance": pca.explained_variance_, "share": pca.explained_variance_ratio_})',
        'table["cumulative"] = table["share"].cumsum()',
        f"print(table.head({min(len(result.variance), 100)}).{DIGITS})",
        "",
        "# A component's sign is arbitrary: these are the dashboard's",
        f"signs = np.sign(pca.components_[range({k}), {places}]) * {signs}",
        f'weights = pd.DataFrame(pca.components_[:{k}].T * signs, x.columns, [f"PC{{j + 1}}" for j in range({k})])',
        f"print({shown}.{DIGITS})",
    ]
