import compileall
from argparse import ArgumentParser

from benchmarks import command, load, page, python
from benchmarks.shapes import ROOT, SHAPES

PARTS = {
    "page": page.run,
    "controls": page.run_controls,
    "python": python.run,
    "command": command.run,
    "load": load.run,
}

parser = ArgumentParser("python -m benchmarks", description="Print every timing as Markdown.")
parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
given = parser.parse_args()
compileall.compile_dir(ROOT / "regression_pca", quiet=1)  # as pip did for the peers
shapes = [SHAPES[name] for name in given.shapes if SHAPES[name].path]  # written before any clock starts
for part in given.parts:
    PARTS[part](shapes)
