"""Scripts in base R."""

import re
from collections.abc import Iterable

from regression_pca.export.scripts import facts
from regression_pca.export.scripts.source import Source, string
from regression_pca.models.pca.components import Components
from regression_pca.models.regression.expressions import ADJUST, FACTOR, write
from regression_pca.models.regression.fit import Fit
from regression_pca.tables.filters import OneOf

RESERVED = (
    "if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA NA_integer_ NA_real_ NA_character_"
)


def _vector(items: Iterable[object]) -> str:
    return f"c({', '.join(map(str, items))})"


def _name(text: str) -> str:
    plain = re.fullmatch(r"[A-Za-z][A-Za-z0-9._]*", text) and text not in RESERVED.split()
    return text if plain else "`" + string(text)[1:-1].replace('\\"', '"').replace("`", "\\`") + "`"


def _reading(source: Source) -> list[str]:
    def column(name: str) -> str:
        return f"data${_name(source.spell(name))}"

    texts = [c.name for c in source.columns if not c.numeric]
    classes = _vector(f'{source.text(name)} = "character"' for name in texts)
    arguments = [
        string(source.path.as_posix()),
        "check.names = FALSE",
        f"na.strings = {_vector(map(string, source.missing))}",
    ]
    arguments += ['fileEncoding = "UTF-8-BOM"' if source.bom else 'encoding = "UTF-8"'] + [
        f"colClasses = {classes}"
    ] * bool(texts)
    lines = [f"data <- read.csv({', '.join(arguments[:2])},", f"                 {', '.join(arguments[2:])})"]
    for date in (c.name for c in source.columns if c.kind == "date"):
        lines.append(f'{column(date)} <- as.numeric(as.POSIXct({column(date)}, tz = "UTC")) / 86400  # days since 1970')
    if source.excluded:
        lines.append(f"data <- data[-{_vector(source.excluded)}, ]")
    for rule in source.filters:
        if isinstance(rule, OneOf):
            values = source.passing(rule)
            test = f"{column(rule.column)} %in% {_vector(values)}"
        else:
            test = " & ".join(f"{column(rule.column)} {sign} {bound!r}" for sign, bound in source.bounds(rule))
        lines.append(f"data <- data[which({test}), ]")
    return lines


def regression(fit: Fit, source: Source) -> list[str]:
    def name(text: str) -> str:
        return _name(source.spell(text))

    formula, weights = facts.usable_formula(fit), fit.spec.weights
    lines = _reading(source)
    lines.append(f"data <- na.omit(data[{_vector(source.text(column) for column in fit.spec.columns)}])")
    if fit.survey.tally.weightless and weights:
        lines.append(f"data <- data[data${name(weights)} > 0, ]")
    if not all(isinstance(part, str) for part in (formula.response, *formula.factors)):
        lines.append("data[] <- lapply(data, function(x) if (is.integer(x)) as.numeric(x) else x)  # integers overflow")
    weighting = weights and (
        f"as.numeric(as.character(data${name(weights)}))" if weights in fit.design.levels else f"data${name(weights)}"
    )
    for category, levels in fit.design.levels.items():
        if len(levels) == 1:
            lines.append(f"data${name(category)} <- 1  # it has one level, which R refuses in a factor")
            continue
        values = source.levels(category, levels)
        lines.append(f"data${name(category)} <- factor(data${name(category)}, levels = {_vector(values)})")
    if fit.design.adjustments:
        weighted = f", weights = {weighting}" if weights else ""
        lines.append(f"{ADJUST} <- function(x, ...) resid(lm(x ~ ., data.frame(x, other = list(...)){weighted}))")
    terms = [
        ":".join(write(fit.design.category(factor) or factor, name, {FACTOR: ""}) for factor in term)
        for term in formula.terms
    ]
    arguments = [
        f"{write(formula.response, name)} ~ {' + '.join(terms) or '1'}{'' if formula.intercept else ' - 1'}",
        "data",
    ]
    arguments += [f"weights = {weighting if weights in fit.design.levels else name(weights)}"] if weights else []
    arguments += ["tol = 1e-11"] * facts.ill_conditioned(fit)
    lines += ["", f"fit <- lm({', '.join(arguments)})", "print(summary(fit), digits = 7)"]
    if fit.spec.se == "classical":
        return [*lines, "print(confint(fit))", "print(c(AIC = AIC(fit), BIC = BIC(fit)))"]
    return [
        *lines,
        "print(c(AIC = AIC(fit), BIC = BIC(fit)))",
        "",
        '# HC3 errors, as sandwich::vcovHC(fit, "HC3") gives them',
        "estimate <- na.omit(coef(fit))",
        "q <- qr.Q(fit$qr)[, seq_along(estimate), drop = FALSE]",
        "pull <- backsolve(qr.R(fit$qr), t(q * weighted.residuals(fit) / (1 - rowSums(q^2))), length(estimate))",
        "std_error <- sqrt(rowSums(pull^2))",
        "half <- qt(0.975, fit$df.residual) * std_error",
        "p_value <- 2 * pt(-abs(estimate / std_error), fit$df.residual)",
        "print(cbind(estimate, std_error, p_value, conf_low = estimate - half, conf_high = estimate + half))",
    ]


def pca(result: Components, source: Source) -> list[str]:
    steps, k = result.spec.preparation, result.components
    names, included = facts.variable_list(result, source)
    listed = _vector(source.text(name) for name in names)
    selection = f"data[{listed}]" if included else f"data[setdiff(names(data), {listed})]" if names else "data"
    lines = [*_reading(source), f"x <- na.omit(as.matrix({selection}))"]
    if source.prepared:
        lines.insert(0, "# The table has been through the steps before PCA, and its missing values are imputed.")
    else:
        lines += ["x <- x / rowSums(x) * 1e6"] * steps.equal_totals
        lines += [f"x <- {'log(x)' if steps.log == 'log' else 'log2(1 + x)'}"] * bool(steps.log)
    if not steps.top and len(result.variables) < len(result.prepared.chosen):
        lines.append(
            "x <- x[, apply(x, 2, function(v) diff(range(v)) > 1e-13 * max(abs(v)))]  # without constant columns"
        )
    elif len(result.variables) < len(result.prepared.chosen):
        lines.append(
            f'x <- x[, rank(-apply(x, 2, var), ties.method = "first") <= {len(result.variables)}]  # the most variable'
        )
    places, signs = facts.sign_anchors(result)
    return [
        *lines,
        "",
        f"pca <- prcomp(x, scale. = {str(result.spec.standardise).upper()})",
        "variance <- pca$sdev^2",
        "share <- variance / sum(variance)",
        f"print(head(cbind(variance, share, cumulative = cumsum(share)), {min(len(result.variance), 100)}))",
        "",
        "# A component's sign is arbitrary: these are the dashboard's",
        f"signs <- sign(pca$rotation[cbind({_vector(place + 1 for place in places)}, 1:{k})]) * {_vector(signs)}",
        f'weights <- sweep(pca$rotation[, 1:{k}, drop = FALSE], 2, signs, "*")',
        "print(head(weights, 100))"
        if len(result.variables) <= 100
        else "print(head(weights[order(-rowSums(weights^2)), , drop = FALSE], 100))",
    ]
