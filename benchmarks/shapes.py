"""The tables that are timed. Each is generated once, from a seed, into a folder outside the project."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

ROOT = Path(__file__).resolve().parent.parent
FOLDER = Path(tempfile.gettempdir()) / "regression-pca-benchmarks"


@dataclass(frozen=True)
class Shape:
    name: str
    rows: int
    columns: int
    mixed: bool = False  # with two categories, and 2% of the values NA in half of the columns
    seed: int = 1

    @property
    def path(self):
        if self.name == "diamonds":
            return ROOT / "data" / "diamonds.csv"
        path = FOLDER / f"{self.name}.csv"
        if not path.exists():
            FOLDER.mkdir(exist_ok=True)
            self._write(path.with_suffix(".partial")).replace(path)
        return path

    @property
    def response(self):
        return "price" if self.name == "diamonds" else "y"

    @property
    def numbers(self):
        if self.name == "diamonds":
            return ["carat", "depth", "table", "x", "y", "z"]
        return [f"x{at + 1}" for at in range(self.columns - 1 - 2 * self.mixed)]

    @property
    def predictors(self):
        """All the other columns, or the first 20 of a table that is wider than it is long."""
        return self.numbers[: 20 if self.columns > self.rows else None] + ["site", "grade"] * self.mixed

    @property
    def formula(self):
        return f"{self.response} ~ {' + '.join(self.predictors)}"

    def _write(self, path):
        rng, p = np.random.default_rng(self.seed), len(self.numbers)
        mixing, slopes = rng.normal(size=(3, p)), rng.normal(size=p) / np.sqrt(p)
        with path.open("wb") as file:
            for start in range(0, self.rows, 250_000):
                n = min(250_000, self.rows - start)
                x = rng.normal(size=(n, 3)) @ mixing + rng.normal(size=(n, p))
                y = x @ slopes + rng.normal(size=n)
                gaps = (rng.random((n, p)) < 0.02 * self.mixed) & (np.arange(p) % 2 == 0)
                columns = {name: pa.array(x[:, at].round(6), mask=gaps[:, at]) for at, name in enumerate(self.numbers)}
                if self.mixed:
                    columns["site"] = rng.choice([f"site {letter}" for letter in "ABCDEFGH"], n)
                    columns["grade"] = rng.choice(["low", "middle", "high"], n)
                options = pyarrow.csv.WriteOptions(
                    include_header=not start, quoting_style="none", quoting_header="none", null_string="NA"
                )
                pyarrow.csv.write_csv(pa.table(columns | {"y": y.round(6)}), file, options)
        return path


SHAPES = {
    shape.name: shape
    for shape in (
        Shape("150x5", 150, 5),
        Shape("1kx21", 1_000, 21),
        Shape("diamonds", 53_940, 10),
        Shape("100kx21", 100_000, 21),
        Shape("1Mx21", 1_000_000, 21),
        Shape("1Mx11", 1_000_000, 11),
        Shape("10Mx11", 10_000_000, 11),
        Shape("20kx500", 20_000, 500),
        Shape("100x40k", 100, 40_000),
        Shape("500kx12-mixed", 500_000, 12, mixed=True),
        Shape("10Mx11-mixed", 10_000_000, 11, mixed=True),
    )
}
