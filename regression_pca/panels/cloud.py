"""Rows as a scatter plot. Past a few thousand it is a density of all rows, under a sample and the loneliest points."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from regression_pca.linalg import Floats
from regression_pca.linalg.blocks import map_blocks
from regression_pca.panels.content import Chart, Trace
from regression_pca.panels.figures import DATA, MUTED, PALETTE, faded, plain
from regression_pca.tables.rows import Part, Rows
from regression_pca.tables.table import Column, Positions, Table
from regression_pca.wording import count, shorten_apart

ALL_POINTS = 2_500
SAMPLED = 250
LONELY = 150
ACROSS, UP, COARSE = 200, 140, 10  # cells of the density, and how many make one side of a coarse cell
SYMBOLS = ["circle", "square", "diamond", "triangle-up", "cross", "x", "star", "triangle-down"]


def sample_of(n: int, size: int) -> Positions:
    return np.arange(n) if n <= size else np.sort(np.random.default_rng(0).choice(n, size, replace=False))


@dataclass(frozen=True)
class Groups:
    """A category on the rows in use, cut down to as many levels as there are colours."""

    names: Sequence[str]
    colours: Sequence[str]
    of_rows: Callable[[Part], np.ndarray]  # each one's place in `names`

    @classmethod
    def of(cls, column: Column, rows: Rows) -> "Groups":
        assert column.words is not None
        counts = rows.counts(column)
        common = np.sort(np.argsort(-counts[:-1], kind="stable")[: min(len(PALETTE), np.count_nonzero(counts[:-1]))])
        places = np.full(len(counts), len(common), np.uint8)
        places[common] = np.arange(len(common))
        names, colours = shorten_apart(column.words.take(common).to_pylist(), 24), PALETTE[: len(common)]
        if rest := counts.sum() - counts[common].sum():
            names, colours = [*names, "missing" if rest == counts[-1] else "other"], [*colours, MUTED]
        return cls(names, colours, lambda part: places[rows.codes(column, part)])


@dataclass(frozen=True, eq=False)
class Cloud:
    x: Floats
    y: Floats
    table: Table
    rows: Rows

    @property
    def dense(self) -> bool:
        return len(self.x) > ALL_POINTS

    @property
    def caption(self) -> str:
        said = f" Shading counts all {count(len(self.x), 'row')}; dots are a sample and the outlying ones."
        return said if self.dense else ""

    @cached_property
    def _ends(self) -> Positions:
        """The rows furthest left, right, down and up."""
        return np.array([*_finite_ends(self.x), *_finite_ends(self.y)])

    @cached_property
    def bounds(self) -> tuple[float, float, float, float]:
        ends = np.r_[self.x[self._ends[:2]], self.y[self._ends[2:]]]
        return tuple(np.where(np.isfinite(ends), ends, [0, 1, 0, 1]).tolist())

    @cached_property
    def _density(self) -> tuple[np.ndarray, Positions]:
        left, right, bottom, top = self.bounds
        cells, nowhere = np.empty(len(self.x), np.uint16), UP * ACROSS

        def tally(part: slice) -> np.ndarray:
            with np.errstate(invalid="ignore"):
                cell = np.floor((self.y[part] - bottom) * ((UP - 1e-6) / ((top - bottom) or 1))) * ACROSS
                cell += (self.x[part] - left) * ((ACROSS - 1e-6) / ((right - left) or 1))
            cells[part] = np.fmin(np.abs(cell, out=cell), nowhere, out=cell)  # for a value that is not finite
            return np.bincount(cells[part], minlength=nowhere + 1)

        counts = sum(map_blocks(tally, len(self.x), 2), np.zeros(nowhere + 1, int))[:-1].reshape(UP, ACROSS)
        coarse = counts.reshape(UP // COARSE, COARSE, -1, COARSE).sum(axis=(1, 3))
        order = np.argsort(coarse, axis=None, kind="stable")
        lonely = np.zeros(coarse.size, bool)
        lonely[order[np.cumsum(coarse.ravel()[order]) <= LONELY]] = True
        lookup = np.append(np.kron(lonely.reshape(coarse.shape), np.ones((COARSE, COARSE), bool)), False)
        return counts, np.union1d(np.flatnonzero(lookup.take(cells)), self._ends)

    @cached_property
    def shown(self) -> Positions:
        """The rows drawn as dots."""
        return np.union1d(sample_of(len(self.x), SAMPLED), self._density[1]) if self.dense else np.arange(len(self.x))

    def traces(
        self, groups: Groups | None = None, shapes: Groups | None = None, shade: Column | None = None
    ) -> list[Trace]:
        traces = [self._heatmap(MUTED if groups or shade else DATA)] if self.dense else []
        size = 4 if len(self.x) > 1_000 else 6 if len(self.x) > 200 else 7.5
        places = groups.of_rows(self.shown) if groups else None
        for at, (name, colour) in enumerate(zip(groups.names, groups.colours, strict=True) if groups else [("", DATA)]):
            part = self.shown[places == at] if groups else self.shown
            marker: dict[str, Any] = {"size": size, "color": faded(colour, 0.72)}
            if shade:
                bar = {"title": {"text": plain(shade.name, 24), "side": "right"}, "thickness": 10, "outlinewidth": 0}
                marker |= {"color": self.rows.take(shade.values, part), "colorscale": "Viridis", "colorbar": bar}
            if shapes:
                marker["symbol"] = [[*SYMBOLS, "circle-open"][place] for place in shapes.of_rows(part)]
            traces.append(self.dots(part, marker) | {"name": plain(name, 24), "showlegend": bool(groups)})
        for name, symbol in zip(shapes.names if shapes else [], [*SYMBOLS, "circle-open"], strict=False):
            key = {"type": "scatter", "mode": "markers", "x": [None], "y": [None], "name": plain(name, 24)}
            traces.append(key | {"marker": {"symbol": symbol, "color": MUTED}})
        return traces

    def dots(self, part: Positions, marker: dict[str, Any]) -> Trace:
        return dots(self.x[part], self.y[part], self.table, self.rows.positions(part), marker)

    def _heatmap(self, colour: str) -> Trace:
        left, right, bottom, top = self.bounds
        dx, dy = ((right - left) or 1) / ACROSS, ((top - bottom) or 1) / UP
        shade = np.log1p(self._density[0])
        return {
            "type": "heatmap",
            "z": np.ceil(shade * (255 / (shade.max() or 1))).astype(np.uint8),
            "x0": left + dx / 2,
            "dx": dx,
            "y0": bottom + dy / 2,
            "dy": dy,
            "zmin": 0,
            "zmax": 255,
            "colorscale": [[0, faded(colour, 0)], [0.003, faded(colour, 0.1)], [1, faded(colour, 0.85)]],
            "zsmooth": "fast",
            "showscale": False,
            "hoverinfo": "skip",
        }

    def chart(
        self,
        id: str,
        description: str,
        traces: Sequence[Trace],
        layout: dict[str, Any],
        selection: Sequence[int],
        height: int = 320,
    ) -> Chart:
        """With rings on the selected rows, and open to selection by lasso."""
        selected = self.rows.find(selection)[:ALL_POINTS]
        rings = [self.dots(selected, RING)] if len(selected) else []
        points = (self.x, self.y, self.rows.positions) if self.dense else None
        return Chart(id, description, [*traces, *rings], layout, height, points)


RING = {"size": 11, "symbol": "circle-open", "color": "#e0218a", "line": {"width": 2}}


def dots(x: Floats, y: Floats, table: Table, positions: Positions, marker: dict[str, Any]) -> Trace:
    named = {"hovertext": [plain(name, 60) for name in table.row_names(positions)]} if table.reading.label else {}
    who = "%{hovertext}" if named else "Row %{customdata:,}"
    return named | {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "marker": marker,
        "customdata": (positions + 1).tolist(),
        "hovertemplate": f"<b>{who}</b><br>%{{x}}, %{{y}}<extra></extra>",
        "showlegend": False,
    }


def _finite_ends(values: Floats) -> list[int]:
    ends = [int(values.argmin()), int(values.argmax())]
    if not np.isfinite(values[ends]).all() and len(finite := np.flatnonzero(np.isfinite(values))):
        return finite[_finite_ends(values[finite])].tolist()
    return ends


def inside(x: Floats, y: Floats, corners_x: Sequence[float], corners_y: Sequence[float]) -> Positions:
    """The points within a polygon, by the even–odd rule."""
    near = np.flatnonzero((x >= min(corners_x)) & (x <= max(corners_x)) & (y >= min(corners_y)) & (y <= max(corners_y)))
    x, y, within = x[near], y[near], np.zeros(len(near), bool)
    for x0, y0, x1, y1 in zip(corners_x, corners_y, np.roll(corners_x, 1), np.roll(corners_y, 1), strict=True):
        crossing = np.flatnonzero((y0 > y) != (y1 > y))
        within[crossing] ^= x[crossing] < x0 + (y[crossing] - y0) * (x1 - x0) / ((y1 - y0) or 1)
    return near[within]
