from regression_pca.models.regression.expressions import names
from regression_pca.models.regression.findings import can_diagnose, diagnose
from regression_pca.models.regression.fit import Fit
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Action, Finding, Item, Text
from regression_pca.panels.panel import Panel
from regression_pca.panels.regression.spec import choices_for

HOW = r"""
With many rows every test rejects, so a pattern is listed only if it is large as well as unlikely by chance:

- **Curvature:** one number's square and cube would explain 4% of the residual sum of squares.
- **Unequal spread:** residuals differ 1.6-fold between the outer thirds of the fitted values, or two levels.
- **Heavy tails:** 1% of the rows lie beyond three standard deviations.
- **Influential row:** Cook's distance is over 0.5, or one row has 10% of the residual sum of squares.
- **Collinearity:** a variance inflation factor is over 10.

They are ranked by how far they pass their limit.
"""


def build(fit: Fit, choices: Choices) -> list[Item]:
    found = diagnose(fit)
    if not can_diagnose(fit):
        return [Text("There are no residuals to judge: the model needs a predictor and rows to spare.")]
    if not found:
        checks = "curvature, unequal spread, heavy tails, influential row or collinearity"
        if fit.spec.se == "hc3":
            checks = "curvature, influential row or collinearity"
        related = len(names(*fit.formula.factors)) < sum(len(term) for term in fit.formula.terms)
        aside = " A power or an interaction has a high VIF by its nature, which does no harm." * related
        return [Text(f"No {checks} large enough to matter.{aside}")]
    return [
        Text("The largest first. Each remedy can be taken back with Undo.", "tip"),
        *(Finding(f.kind, f.text, [Action(f.remedy, choices_for(f.remedied))]) for f in found),
    ]


PANEL = Panel("findings", "Findings", build, HOW, wide=True)
