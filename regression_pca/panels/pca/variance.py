import numpy as np
import pandas as pd

from regression_pca.models.pca.components import Components, component_name
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Grid, Item, Text
from regression_pca.panels.panel import Panel
from regression_pca.wording import brief, percent

HOW = r"""
A component's variance is its eigenvalue, $\lambda_j = s_j^2 / (n - 1)$, where $s_j$ is a singular value of the centred
data. Rotating loses nothing, so the $\lambda_j$ add up to the variables' total variance.
"""


def build(result: Components, choices: Choices) -> list[Item]:
    frame = pd.DataFrame(
        {
            "Component": [component_name(at) for at in range(len(result.variance))],
            "Variance": result.variance,
            "Std. dev.": np.sqrt(result.variance),
            "Share": result.proportion,
            "Cumulative": result.cumulative,
        }
    )
    formats = dict.fromkeys(["Share", "Cumulative"], lambda share: percent(share, 2 if share >= 0.1 else 3))
    total = f"{brief(result.variance.sum(), 4)}{', one for each variable' * result.spec.standardise}"
    return [Text(f"The variances add up to {total}."), Grid("variance", frame, formats, marked=result.components)]


PANEL = Panel("variance", "Variance", build, HOW)
