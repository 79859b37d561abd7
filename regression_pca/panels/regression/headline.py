from regression_pca.models.regression.expressions import label
from regression_pca.models.regression.fit import Fit
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Facts, Item, Text
from regression_pca.panels.panel import Panel
from regression_pca.panels.regression.sentence import sentence
from regression_pca.panels.regression.spec import EXCLUDED
from regression_pca.panels.remarks import remarks
from regression_pca.wording import listing, number


def build(fit: Fit, choices: Choices) -> list[Item]:
    r_squared = "R²" if fit.formula.intercept else "R² about zero"
    facts = [(r_squared, number(fit.r_squared)), ("Residual SE", number(fit.sigma)), ("Rows", f"{fit.n:,}")]
    facts += [("Weights", fit.spec.weights)] if fit.spec.weights else []
    facts += [("Errors", "robust (HC3)")] if fit.spec.se == "hc3" else []
    return [
        Text(sentence(fit), "lead"),
        Facts(facts),
        *remarks(fit.data.head, [*fit.left_out, *_alone(fit)], EXCLUDED, fit.spec.excluded),
    ]


def _alone(fit: Fit) -> list[str]:
    terms = fit.formula.terms
    inner = dict.fromkeys(label(factor) for term in terms for factor in term if (factor,) not in terms)
    return [f"Only in an interaction, with no term of its own: {listing(inner)}."] if inner else []


PANEL = Panel("regression-headline", "", build, wide=True)
