import numpy as np

from regression_pca.linalg import Floats
from regression_pca.models.pca.components import Components
from regression_pca.panels.choices import SELECTION, Choices
from regression_pca.panels.cloud import RING, dots, sample_of
from regression_pca.panels.content import Chart, Item, Text, Trace
from regression_pca.panels.figures import DATA, MUTED, faded, plain
from regression_pca.panels.panel import Panel
from regression_pca.panels.pca.arrows import LABEL
from regression_pca.panels.pca.axes import colour_choice, colouring, strongest, title
from regression_pca.tables.table import Positions
from regression_pca.wording import percent, shorten_apart

HOW = "The rows' scores on the first three components, on equal scales, with the heaviest variables' weights."
MOST_POINTS = 800  # more would hide each other, and the arrows


def build(result: Components, choices: Choices) -> list[Item]:
    if len(result.variance) < 3:
        return [Text("A view in 3D takes three components, and this data has two.")]
    weights = result.vectors[:, :3]

    def markers(part: Positions, marker: dict[str, object]) -> Trace:
        x, y, z = (result.points(part) @ weights).T
        flat = dots(x, y, result.table, result.rows.positions(part), marker)
        return flat | {
            "type": "scatter3d",
            "z": z,
            "hovertemplate": flat["hovertemplate"].replace("%{y}", "%{y}, %{z}"),
        }

    part = sample_of(result.n, MOST_POINTS)
    groups, shade = colouring(result, colour_choice(result, choices).value)
    size = 1.8 if result.n > 500 else 2.3 if result.n > 100 else 3.5
    if groups:
        places = groups.of_rows(part)
        traces = [
            markers(part[places == at], {"size": size, "color": colour}) | {"name": plain(name, 24), "showlegend": True}
            for at, (name, colour) in enumerate(zip(groups.names, groups.colours, strict=True))
        ]
    else:
        colour = result.rows.take(shade.values, part) if shade else DATA
        traces = [markers(part, {"size": size, "color": colour, "colorscale": "Viridis"})]
    if len(selected := result.rows.find(choices.selection)[:MOST_POINTS]):
        traces.append(markers(selected, RING | {"size": 7}))
    heavy, named = strongest(weights, 12), _spread_out(weights)
    heavy = np.array(list(dict.fromkeys([*named, *heavy])))
    tips = weights[heavy] * 3.2 * np.sqrt(result.variance[0]) / np.linalg.norm(weights[heavy[0]])
    x, y, z = np.hstack([np.zeros_like(tips), tips]).reshape(-1, 3).T
    traces.append(
        {"type": "scatter3d", "mode": "lines", "x": x, "y": y, "z": z, "line": {"color": MUTED, "width": 3}}
        | {"showlegend": False, "hoverinfo": "text"}
        | {"hovertext": [plain(result.variables[at], 100) for at in heavy for _ in range(2)]}
    )
    labels = [
        LABEL | dict(zip("xyz", tip.tolist(), strict=True)) | {"text": plain(name)}
        for name, tip in zip(shorten_apart([result.variables[at] for at in named], 20), tips, strict=False)
    ]
    look = {"color": MUTED, "gridcolor": faded(MUTED, 0.3), "showbackground": False, "showspikes": False, "nticks": 5}
    scene = {f"{axis}axis": look | {"title": {"text": title(result, at)}} for at, axis in enumerate("xyz")}
    layout = {
        "scene": scene
        | {
            "aspectmode": "data",
            "camera": {"eye": {"x": 1.15, "y": -1.9, "z": 0.85}, "center": {"z": -0.2}},
            "annotations": labels,
        },
        "legend": {"itemsizing": "constant"},
        "margin": dict.fromkeys("lrtb", 0),
    }
    said = f"Three components hold {percent(result.cumulative[2])} of the variance."
    said += f" {len(part):,} of the rows are drawn." if len(part) < result.n else ""
    return [Text(said), Chart("biplot-3d", "Scores on the first three components", traces, layout, 460)]


def _spread_out(weights: Floats) -> list[int]:
    """The heaviest variables that point different ways, so that their labels stay apart."""
    chosen: list[int] = []
    ways = weights / np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), 1e-300)
    for at in strongest(weights, 200).tolist():
        if len(chosen) < 6 and np.all(ways[chosen] @ ways[at] < 0.93 - 0.3 * (len(weights) > 12)):
            chosen.append(at)
    return chosen


PANEL = Panel("space", "Biplot in 3D", build, HOW, uses=(SELECTION, "scores.colour"))
