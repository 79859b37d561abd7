from argparse import ArgumentParser

from benchmarks import command, load, page, python
from benchmarks.shapes import SHAPES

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
for part in given.parts:
    PARTS[part]([SHAPES[name] for name in given.shapes])
