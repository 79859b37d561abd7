import numpy as np

from regression_pca.models.pca.components import Components
from regression_pca.models.pca.how_many import HowMany, how_many
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Action, Chart, Item, Text, Trace
from regression_pca.panels.figures import DATA, MODEL, MUTED, PALETTE, THIRD, axes, faded, line, span
from regression_pca.panels.panel import Panel
from regression_pca.wording import count, percent

HOW = r"""
Each bar is a component's variance $\lambda_j$, an eigenvalue of the covariance or correlation matrix, as a share of
the total. The line adds them up. Look for the elbow, after which the bars are all about as low.

*Parallel analysis* keeps the components that beat the 95th percentile of unrelated normal variables, in a table of the
same size and variances. *Kaiser's rule* keeps those with $\lambda_j > 1$, which only means something for standardised
variables that are fewer than the rows; it tends to keep too many.
"""
MOST_BARS = 20
TARGETS = {share: f"{share}%" for share in (70, 80, 90, 95, 99)}


def build(result: Components, choices: Choices) -> list[Item]:
    k, total = result.components, len(result.variance)
    suggest = choices.switch("scree.rules", "Suggest how many")
    target = choices.select("scree.target", "Target share", TARGETS, 80)
    rules = how_many(result, target.value / 100) if suggest.value else None
    shown = min(total, max(MOST_BARS, k + 3, rules.target + 1 if rules else 0))
    x, shares = np.arange(1.0, shown + 1), 100 * result.proportion[:shown]
    hover = "PC%{x}: %{y:.2f}%<extra></extra>"
    traces: list[Trace] = [
        {
            "type": "bar",
            "x": x[part],
            "y": shares[part],
            "name": name,
            "marker": {"color": colour},
            "hovertemplate": hover,
        }
        for part, name, colour in ((slice(k), "Kept", DATA), (slice(k, None), "Left out", faded(MUTED, 0.5)))
    ]
    running = line(x, 100 * result.cumulative[:shown], MODEL, "Cumulative", 1.8) | {"mode": "lines+markers"}
    traces.append(running | {"hoverinfo": "all", "hovertemplate": "First %{x}: %{y:.2f}%<extra></extra>"})
    said = f"{k} of {count(total, 'component')} kept"
    said += f"; the next would add {percent(result.proportion[k])}." if k < total else "."
    said += f" The first {shown} are drawn." if shown < total else ""
    ticks = {"dtick": 1} if shown <= 12 else {}
    layout = axes("Component", "Share of variance", ticks, {"ticksuffix": "%", **span(0, 103)}) | {"barmode": "overlay"}
    if rules is None:
        return [Text(said), suggest, Chart("scree-plot", "Scree plot", traces, layout, 510)]
    chart = Chart("scree-plot", "Scree plot", [*traces, *_marks(result, rules, shown)], layout, 440)
    advice = {"parallel analysis": rules.parallel, "Kaiser's rule": rules.kaiser, TARGETS[target.value]: rules.target}
    said += "" if rules.parallel else " No component beats chance."
    said += " Kaiser's rule does not apply here." if rules.kaiser is None else ""
    actions = [Action(f"{count(n, 'component')}: {rule}", {"pca.components": n}) for rule, n in advice.items() if n]
    return [Text(said), suggest, target, chart, *actions]


def _marks(result: Components, rules: HowMany, shown: int) -> list[Trace]:
    scale, ends = 100 / result.variance.sum(), [0.5, shown + 0.5]
    marks = [
        line(
            np.arange(1, shown + 1),
            rules.chance[:shown] * scale,
            THIRD,
            f"Chance ({rules.parallel} above)",
            1.6,
            "dash",
        ),
        line(ends, [100 * rules.share] * 2, MODEL, f"Target ({rules.target} needed)", 1, "dot"),
    ]
    if rules.kaiser is not None:
        marks.append(line(ends, [scale] * 2, PALETTE[6], f"Kaiser ({rules.kaiser} above)", 1.6, "dot"))
    return marks


PANEL = Panel("scree", "Scree plot", build, HOW)
