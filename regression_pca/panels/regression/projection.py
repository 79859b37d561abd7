from typing import Any

import numpy as np
import pandas as pd

from regression_pca.linalg import Floats
from regression_pca.models.regression.fit import Fit
from regression_pca.models.regression.geometry import OTHERS, Projection, project
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Beside, Chart, Grid, Item, Text, Trace
from regression_pca.panels.figures import DATA, MODEL, MUTED, PALETTE, THIRD
from regression_pca.panels.panel import Panel
from regression_pca.wording import brief, number

HOW = r"""
Think of $y$ as one arrow in a space with an axis for every row. All the fits that the model can make form a flat, the
*column space* of $X$. The nearest point to $y$ in it is its shadow, $\hat y = Hy$ with
$H = X(X^\top X)^{-1}X^\top = QQ^\top$, where the columns of $Q$ are an orthonormal basis.

The residual is perpendicular to the flat, so $\hat y^\top (y - \hat y) = 0$, and Pythagoras splits the sum of squares.
Once every column is centred, $\cos^2\theta = \lVert \hat y \rVert^2 / \lVert y \rVert^2 = R^2$.

Three dimensions hold $y$, $\hat y$ and one more direction of the flat exactly, so lengths and angles here are true.
The grey lines give the directions of the model's columns, not their lengths.
"""


def build(fit: Fit, choices: Choices) -> list[Item]:
    centre = choices.switch("projection.centred", "Centred", True)
    basis = choices.switch("projection.basis", "Orthonormal basis")
    picture = project(fit, centre.value)
    model, error = float(picture.fitted @ picture.fitted), fit.ss_residual
    space = {1: "a line, drawn within a plane", 2: "the ruled plane"}
    slice_of = f"{picture.dimensions}-dimensional, and the ruled plane is a slice of it"
    said = f"{'Centred, ' * picture.centred}y stands {brief(picture.angle)}° from its shadow ŷ. "
    said += f"The column space is {space.get(picture.dimensions, slice_of)}."
    is_r_squared = picture.centred or not fit.formula.intercept
    figures = {
        "|ŷ|², the model's sum of squares": model,
        "+ |y − ŷ|², the residual's": error,
        "= |y|², the total": model + error,
        "ŷᵀ(y − ŷ), zero but for rounding": picture.inner_product,
        "Angle θ, in degrees": picture.angle,
        "cos²θ = R²" if is_r_squared else "cos²θ, which is R² once centred": np.cos(np.radians(picture.angle)) ** 2,
    }
    frame = pd.DataFrame({"Pythagoras": list(figures), "Value": list(figures.values())})
    controls: list[Item] = [centre, basis] if fit.formula.intercept and fit.rank > 1 else [basis]
    grid = Grid("projection", frame, {"Value": lambda value: number(value, 4)})
    spanning = [
        (_symbol(name, at), "the column of ones" if name == "1" else name) for at, name in enumerate(picture.spanning)
    ]
    key = Text(f"In the plane: {'; '.join(f'{symbol} is {name}' for symbol, name in spanning)}.", "note")
    return [Text(said), Beside([[_chart(picture, basis.value, said, choices.narrow), key], [*controls, grid]])]


def _chart(picture: Projection, basis: bool, description: str, narrow: bool) -> Chart:
    length = np.linalg.norm(picture.observed)
    y, fitted, origin, up = picture.observed / length, picture.fitted / length, np.zeros(3), np.array([0, 0, 1.0])
    reach = np.linalg.norm(fitted)
    along = fitted / reach if reach > 1e-9 else np.array([1.0, 0, 0])
    across = np.cross(up, along)
    traces = [_path([origin, y], DATA, 7), _path([origin, fitted], MODEL, 7), _path([fitted, y], THIRD, 6, "dash")]
    traces += [_tip(y, DATA), _tip(fitted, MODEL)]
    labels = [(y, "y", 0, 18), (fitted, "ŷ = Hy", 0, -20), (0.75 * y + 0.25 * fitted, "y − ŷ", 26, 0)]
    side = min(0.07, y[2] / 2, max(reach / 2, 0.03))
    traces.append(_path([fitted - side * along, fitted - side * along + side * up, fitted + side * up], THIRD, 3))
    sweep = np.linspace(0, np.radians(picture.angle), 24)[:, None]
    traces.append(_path(list(0.26 * (np.cos(sweep) * along + np.sin(sweep) * up)), MUTED, 3))
    labels.append((0.33 * (np.cos(sweep[12]) * along + np.sin(sweep[12]) * up), "θ", 0, 0))
    ends = [origin, fitted, 0.3 * across, -0.3 * across]
    for at, (name, vector) in enumerate(picture.spanning.items()):
        way = vector / np.linalg.norm(vector)
        end = way * ((1.2 + 0.2 * at) * reach + 0.1 if way @ along > 0.9 else 0.5 + 0.22 * at)
        traces.append(_path([origin, end], MUTED, 5))
        ends.append(end)
        labels.append((end + 0.08 * way, _symbol(name, at), 0, 0))
    for at in range(min(picture.dimensions, 2) if basis else 0):
        end = 0.3 * np.eye(3)[at]
        traces += [_path([origin, end], PALETTE[6], 9), _tip(end, PALETTE[6])]
        labels.append((end, f"q{'₁₂'[at]}", -16 * at, 16 * at - 16))
    first, second = np.array(ends) @ along, np.array(ends) @ across
    # The plane is ruled, because WebGL leaves a ghost of a translucent surface when the chart changes.
    a, b = (np.arange(np.floor(10 * side.min()) - 1, np.ceil(10 * side.max()) + 2) / 10 for side in (first, second))
    gap = np.full(3, np.nan)
    rules = [[at * along + b[0] * across, at * along + b[-1] * across, gap] for at in a]
    rules += [[a[0] * along + at * across, a[-1] * along + at * across, gap] for at in b]
    plane = _path([point for rule in rules for point in rule], "#a5adbb", 1)
    corners = [*rules[0][:2], *rules[len(a) - 1][:2]]
    eye = 0.5 * along - 1.45 * across + 0.7 * up
    scene = _scene([*corners, y], eye, 1.9 if narrow else 3.1) | {"annotations": [_label(*label) for label in labels]}
    layout = {"scene": scene, "margin": dict.fromkeys("lrtb", 0), "showlegend": False, "hovermode": False}
    return Chart("projection-plot", description, [plane, *traces], layout, 340)


def _symbol(name: str, at: int) -> str:
    """Names would overlap in the picture, so a key under it gives them."""
    return name if name == "1" else "rest" if name == OTHERS else f"x{'₁₂'[at]}"


def _xyz(points: list[Floats]) -> dict[str, Any]:
    return dict(zip("xyz", np.array(points).T, strict=True))


def _path(points: list[Floats], colour: str, width: int, dash: str = "solid") -> Trace:
    return _xyz(points) | {
        "type": "scatter3d",
        "mode": "lines",
        "line": {"color": colour, "width": width, "dash": dash},
    }


def _tip(point: Floats, colour: str) -> Trace:
    return _xyz([point]) | {"type": "scatter3d", "mode": "markers", "marker": {"color": colour, "size": 4}}


def _label(point: Floats, text: str, right: int, up: int) -> dict[str, Any]:
    place = dict(zip("xyz", point.tolist(), strict=True))
    return place | {"text": text, "showarrow": False, "xshift": right, "yshift": up, "font": {"size": 14}}


def _scene(points: list[Floats], eye: Floats, width: float) -> dict[str, Any]:
    """Equal scales on all three axes, and no perspective, so that the right angle is one."""
    low, high = np.min(points, axis=0) - 0.05, np.max(points, axis=0) + 0.05
    size = (high - low) / max(np.linalg.norm((high - low)[:2]) / width, (high - low)[2] / 1.3)
    return {
        **{f"{axis}axis": {"visible": False, "range": [low[at], high[at]]} for at, axis in enumerate("xyz")},
        "aspectmode": "manual",
        "aspectratio": dict(zip("xyz", size.tolist(), strict=True)),
        "camera": {"eye": dict(zip("xyz", eye.tolist(), strict=True)), "projection": {"type": "orthographic"}},
    }


PANEL = Panel("projection", "The fit as a projection", build, HOW, wide=True)
