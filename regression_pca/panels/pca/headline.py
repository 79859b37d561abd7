from regression_pca.models.pca.components import Components
from regression_pca.models.pca.findings import diagnose
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Action, Facts, Finding, Item, Text
from regression_pca.panels.data.source import TRANSPOSE, TRANSPOSE_RESETS
from regression_pca.panels.panel import Panel
from regression_pca.panels.pca.axes import strongest
from regression_pca.panels.pca.spec import EXCLUDED, choices_for
from regression_pca.panels.remarks import remarks
from regression_pca.tables.reshaping import looks_transposed
from regression_pca.wording import count, listing, percent


def steps(result: Components) -> list[str]:
    """What was done to the values, in order."""
    done = result.spec.preparation
    applied = (
        (done.equal_totals, "rows scaled to a million"),
        (done.log, done.log),
        (result.prepared.imputed, "gaps imputed"),
        (done.top, f"the {len(result.variables):,} most variable kept"),
        (True, "standardised" if result.spec.standardise else "centred, not standardised"),
    )
    return [str(text) for applies, text in applied if applies]


def build(result: Components, choices: Choices) -> list[Item]:
    k, table, first = result.components, result.prepared.data.head, result.vectors[:, :1]
    heavy = [at for at in strongest(first, 3) if abs(first[at, 0]) > 0.5 * abs(first).max()]
    said = (
        f"{count(k, 'component')} {'keeps' if k == 1 else 'keep'} {percent(result.cumulative[k - 1], 2)} of the "
        f"variance in {count(len(result.variables), 'variable')}. "
        f"The first weighs {listing(result.variables[at] for at in heavy)} most."
    )
    facts = [("PC1", percent(result.proportion[0], 2)), ("PC2", percent(result.proportion[1], 2))]
    items: list[Item] = [
        Text(said, "lead"),
        Facts([*facts, ("Rows", f"{result.n:,}"), ("Values", " → ".join(steps(result)))]),
    ]
    if result.prepared.local:
        if looks_transposed(table):
            text = f"The {len(table):,} rows look like variables, and the columns like samples."
            items.append(
                Finding(
                    "Variables in rows?",
                    text,
                    [Action("Transpose", dict.fromkeys(TRANSPOSE_RESETS) | {TRANSPOSE: True})],
                )
            )
        else:
            items += [Finding(f.kind, f.text, [Action(f.remedy, choices_for(f.remedied))]) for f in diagnose(result)]
    return [*items, *remarks(table, result.left_out, EXCLUDED, result.spec.preparation.excluded)]


PANEL = Panel("pca-headline", "", build, wide=True)
