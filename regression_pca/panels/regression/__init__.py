"""The Regression tab's panels, in the order that they are shown."""

from regression_pca.panels.panel import Section
from regression_pca.panels.regression import (
    added_variable,
    coefficients,
    comparison,
    correlations,
    findings,
    fitted_line,
    headline,
    histogram,
    leverage,
    observed,
    on_components,
    predictions,
    projection,
    quantiles,
    residuals,
    scale_location,
    selection,
    slopes,
    solvers,
    summary,
    term_tests,
)

SECTIONS = (
    Section("regression", [headline.PANEL, fitted_line.PANEL, residuals.PANEL, coefficients.PANEL, selection.PANEL]),
    Section("shape", [summary.PANEL, observed.PANEL, histogram.PANEL, quantiles.PANEL]),
    Section("geometry", [projection.PANEL]),
    Section("numerics", [solvers.PANEL], slow=True),
    Section(
        "diagnostics",
        [findings.PANEL, scale_location.PANEL, leverage.PANEL],
        "Diagnostics",
        "What is wrong with this model, and what would mend it",
    ),
    Section("tests", [term_tests.PANEL], "Tests of whole terms", "An F test for each category and interaction"),
    Section(
        "collinearity",
        [slopes.PANEL, correlations.PANEL, added_variable.PANEL],
        "Collinearity",
        "What a coefficient means when predictors are correlated",
    ),
    Section("compare", [comparison.PANEL], "Compare models", "Pin this model, change it, and see both"),
    Section("pcr", [on_components.PANEL], "Regression on components", "Fit the predictors' leading components"),
    Section("predict", [predictions.PANEL], "Predict", "For typed values or a file of new rows"),
)
