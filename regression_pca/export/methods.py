"""A methods paragraph, fit for a paper."""

from importlib.metadata import version

from regression_pca.models.pca.components import Components
from regression_pca.models.regression.expressions import ADJUST, is_call, label, walk
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.formula import label_term
from regression_pca.tables.rows import Tally
from regression_pca.tables.table import Table
from regression_pca.wording import count, listing, percent


def software() -> str:
    return f"regression-pca {version('regression-pca')}"


def paragraph(result: Fit | Components) -> str:
    sentences = _regression(result) if isinstance(result, Fit) else _pca(result)
    return " ".join([*filter(None, sentences), f"The analysis was done in {software()}."])


def _rows(table: Table, tally: Tally) -> str:
    lost = (
        (tally.filtered, f"did not meet the condition {'; '.join(map(str, table.filters))}"),
        (tally.excluded, f"{'was' if tally.excluded == 1 else 'were'} excluded individually"),
        (tally.incomplete, "had missing values"),
        (tally.weightless, "had a weight of zero"),
    )
    reasons = [f"{n:,} {reason}" for n, reason in lost if n]
    if not reasons:
        return f"All {tally.used:,} observations were used."
    return f"Of {tally.total:,} observations, {tally.used:,} were used: {listing(reasons)}."


def _regression(fit: Fit) -> list[str]:
    spec, formula = fit.spec, fit.formula
    how = f"least squares, weighted by {spec.weights}" if spec.weights else "ordinary least squares"
    terms = listing(map(label_term, formula.terms), 20) or "a constant"
    baselines = [f"“{level}” as the reference level of {name}" for name, level in fit.design.baselines.items()]
    adjusted = [label(part) for factor in formula.factors for part in walk(factor) if is_call(part, ADJUST)]
    errors = "Heteroscedasticity-consistent (HC3)" if spec.se == "hc3" else "Classical"
    return [
        f"{fit.response} was regressed on {terms} by {how}{'' if formula.intercept else ', without an intercept'}.",
        f"Categories were treatment-coded, with {listing(baselines, 20)}." if baselines else "",
        f"In {listing(adjusted)}, the first variable was replaced by its residual on the others." if adjusted else "",
        _rows(fit.data.head, fit.survey.tally),
        *fit.terms_left_out,
        f"{errors} standard errors were used for two-sided t tests and 95% confidence intervals.",
    ]


def _pca(result: Components) -> list[str]:
    steps, prepared = result.spec.preparation, result.prepared
    done = (
        (steps.equal_totals, "each observation was scaled to a total of one million"),
        (steps.log, f"values were transformed as {'their natural logarithm' if steps.log == 'log' else steps.log}"),
        (prepared.imputed, f"missing values were imputed by regularised iterative PCA of rank {prepared.imputed}"),
        (steps.top, f"the {len(result.variables):,} most variable were kept"),
        (True, f"variables were centred{' and scaled to unit variance' * result.spec.standardise}"),
    )
    k, constant = result.components, prepared.constant
    named = f" ({listing(result.variables, 10)})" if len(result.variables) <= 10 else ""
    return [
        f"Principal components of {count(len(result.variables), 'variable')}{named} were "
        "computed by singular value decomposition.",
        f"Beforehand, {listing(text for applies, text in done if applies)}.",
        _rows(prepared.data.head, prepared.tally),
        f"{count(constant, 'constant variable')} {'was' if constant == 1 else 'were'} left out." * bool(constant),
        f"{count(k, 'component')} {'was' if k == 1 else 'were'} kept, "
        f"with {percent(result.cumulative[k - 1])} of the variance.",
    ]
