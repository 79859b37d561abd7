"""The command's arguments."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

COMMANDS = """commands for scripts and large files (each has its own --help):
  regression-pca inspect FILE           how a file is read, and its columns
  regression-pca regress FILE FORMULA   a linear regression
  regression-pca pca FILE               principal components"""


def parse(arguments: Sequence[str]) -> Namespace:
    builders = {"inspect": _inspect, "regress": _regress, "pca": _pca}
    if arguments and (command := arguments[0]) in builders:
        return builders[command]().parse_args(arguments[1:], Namespace(command=command))
    return _dashboard().parse_args(arguments, Namespace(command="dashboard"))


def _dashboard() -> ArgumentParser:
    parser = ArgumentParser(
        "regression-pca",
        description="Open a table and understand it through linear regression and PCA.",
        epilog=COMMANDS,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a table or a saved analysis to start with")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=_port, help="default: the first free one from 8050")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    return parser


def _inspect() -> ArgumentParser:
    return _reading("inspect", "Say how a file is read, and describe its columns.")


def _regress() -> ArgumentParser:
    parser = _reading("regress", "Fit a linear regression.")
    parser.add_argument(
        "formula", metavar="FORMULA", help="as in R, such as 'log(y) ~ a * group + I(b^2) + `my column`'"
    )
    add = parser.add_argument_group("the model").add_argument
    add("--weights", metavar="COLUMN")
    add("--se", choices=["classical", "hc3"], default="classical", type=str.lower, help="the standard errors")
    add("--baseline", **_pairs("COLUMN=LEVEL"), help="the level that a category's others are compared with")
    add("--predict", type=Path, metavar="NEW_FILE", help="predict the rows of another file")
    return _analysing(parser)


def _pca() -> ArgumentParser:
    parser = _reading("pca", "Find the principal components.")
    add = parser.add_argument_group("the analysis").add_argument
    add("--columns", metavar="A,B,C", help="default: every number column; put a name with a comma in double quotes")
    add("--no-standardise", "--no-standardize", dest="standardise", action="store_false", help="only centre")
    add("--components", type=int, metavar="K", help="how many to keep (default: 2)")
    add("--equal-totals", action="store_true", help="first scale each row to a total of a million")
    add("--log", nargs="?", const="log2(1+x)", choices=["log2(1+x)", "log"], help="then take logs (default: the first)")
    add("--impute", nargs="?", const=2, default=0, type=int, metavar="K", help="then impute with K components (2)")
    add("--top", type=int, metavar="N", help="then keep the N most variable columns")
    add("--project", type=Path, metavar="NEW_FILE", help="score the rows of another file")
    return _analysing(parser)


def _reading(command: str, description: str) -> ArgumentParser:
    parser = ArgumentParser(f"regression-pca {command}", description=description, allow_abbrev=False)
    parser.add_argument("file", type=Path, metavar="FILE", help="a text table, a workbook or a Parquet file")
    parser.add_argument("--json", action="store_true", help="print JSON in place of a summary")
    add = parser.add_argument_group("reading the file (each is worked out if left out)").add_argument
    add("--separator", help="one character, or tab, semicolon, pipe, comma, spaces or wide-spaces")
    add("--decimal", help="point or comma")
    add("--encoding", help="such as utf-8, utf-16 or cp1252")
    add("--header", type=int, metavar="LINE", help="the line that names the columns, or 0 for none")
    add("--last-line", type=int, metavar="LINE", help="the last line of data")
    add("--sheet", metavar="NAME")
    add("--missing", action="append", metavar="CODE", help="a further code for a missing value; may be repeated")
    add("--dates", choices=["day-first", "month-first", "year-first"])
    add("--skip-ragged", action="store_true", help="skip lines with the wrong number of cells")
    add("--kind", **_pairs("COLUMN=KIND"), dest="kinds", help="number, category, date or label")
    add("--label", metavar="COLUMN", help="the column that names the rows")
    add = parser.add_argument_group("shaping the table").add_argument
    add("--transpose", action="store_true", help="the variables are in rows")
    add("--samples", type=Path, metavar="FILE", help="join a sample sheet by identifier")
    add("--where", **_pairs("COLUMN=A,B|LOW..HIGH"), help="keep only these rows")
    return parser


def _analysing(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("--exclude", type=_numbers, default=[], metavar="1,2,3", help="rows to leave out, by number")
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="a Dask scheduler; FILE is then a folder of Parquet files"
    )
    add = parser.add_argument_group("exports").add_argument
    add("--report", type=Path, metavar="OUT.html")
    add("--code", type=Path, metavar="OUT.py|OUT.R", action="append", default=[], help="a script that gives the same")
    add("--data", type=Path, metavar="OUT.csv", help="every row with its results")
    add("--tables", type=Path, metavar="FOLDER", help="each table as CSV")
    add("--figures", type=Path, metavar="FOLDER", help="each chart as SVG and PNG")
    add("--save", type=Path, metavar="OUT.rpca", help="an analysis that the dashboard opens")
    return parser


def _pairs(form: str) -> dict[str, Any]:
    def pair(text: str) -> tuple[str, str]:
        name, equals, value = text.partition("=")
        if not equals:
            raise ArgumentTypeError(f"write it like {form}")
        return name, value

    return {"type": pair, "action": "append", "default": [], "metavar": form}


def _numbers(text: str) -> list[int]:
    return [int(number) for number in text.split(",")]


def _port(text: str) -> int:
    if not (text.isdigit() and int(text) < 65_536):
        raise ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)
