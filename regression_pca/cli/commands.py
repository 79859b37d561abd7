"""`inspect`, `regress` and `pca`: thin doors to the package."""

import csv
import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

from regression_pca import api, progress
from regression_pca.errors import InputError
from regression_pca.export import summaries, terminal
from regression_pca.models.regression.prediction import predict, prediction_notes, read_new
from regression_pca.panels.content import Grid, Item
from regression_pca.panels.regression import predictions
from regression_pca.tables.files import read_file
from regression_pca.tables.options import ReadOptions
from regression_pca.tables.partitions import Partitions, parquet_folder
from regression_pca.tables.table import Table


def run(given: Namespace) -> None:
    with _cluster(getattr(given, "scheduler", None)), _progress_bar():
        result = _data(given)
        if given.command != "inspect":
            result = {"regress": _regress, "pca": _pca}[given.command](result, given)
        if given.json:
            text = json.dumps(_as_json(result, given), allow_nan=False)
        else:
            text = terminal.render([*summaries.items(result), *_new_rows(result, given)])
        written = _export(result, given) if given.command != "inspect" else []
    print(text)
    for path in written:
        print(f"Wrote {path}", file=sys.stderr)


def complaint(error: InputError) -> str:
    flag = (error.option or "").replace("_", "-").replace("kinds", "kind")
    return terminal.safe(f"{error} (See --{flag}.)" if flag else str(error))


def _data(given: Namespace) -> Any:
    options = {field.name: getattr(given, field.name) for field in fields(ReadOptions)}
    if given.command != "inspect" and (given.file.is_dir() or given.scheduler):
        if given.transpose or given.samples or given.where:
            raise InputError("A folder cannot be transposed, joined or filtered here.", "Do that in Dask first.")
        return Partitions.of(parquet_folder(given.file), ReadOptions.of(**options))
    table = api.read(given.file, **options)
    table = table.transpose() if given.transpose else table
    table = table.join(given.samples) if given.samples else table
    for name, wanted in given.where:
        ranged = ".." in wanted and table[name].numeric
        table = table.where({name: tuple(end or None for end in wanted.split("..", 1)) if ranged else _list(wanted)})
    return table


def _list(text: str) -> list[str]:
    return [item.strip() for item in next(csv.reader([text], skipinitialspace=True), [])]


def _regress(data: Any, given: Namespace) -> api.Fit:
    baselines = dict(given.baseline)
    return api.regress(
        data, given.formula, weights=given.weights, se=given.se, baselines=baselines, exclude=given.exclude
    )


def _pca(data: Any, given: Namespace) -> api.PCA:
    options = {
        name: getattr(given, name)
        for name in ["standardise", "components", "equal_totals", "log", "impute", "top", "exclude"]
    }
    return api.pca(data, None if given.columns is None else _list(given.columns), **options)


def _as_json(result: Any, given: Namespace) -> dict[str, Any]:
    answer = summaries.as_json(result)
    if getattr(given, "predict", None):
        new = _to_predict(result, given)
        answer["predictions"] = summaries.defined(predict(result, new))
        answer["notes"] += [*prediction_notes(result, new), *(f"In {new.name}: {note}" for note in new.notes)]
    if getattr(given, "project", None):
        answer["projected"] = summaries.defined(result.transform(given.project))
    return answer


def _to_predict(fit: api.Fit, given: Namespace) -> Table:
    return read_new(fit, lambda options: read_file(given.predict, options))


def _new_rows(result: Any, given: Namespace) -> list[Item]:
    if getattr(given, "predict", None):
        return predictions.describe(result, _to_predict(result, given))
    if getattr(given, "project", None):
        scores = result.transform(given.project)
        return [Grid("scores", scores.set_axis(scores.index + 1).reset_index(names="New row"))]
    return []


def _export(result: api.Fit | api.PCA, given: Namespace) -> list[Path]:
    new_rows = getattr(given, "predict", None) or getattr(given, "project", None)
    for path in filter(None, (given.report, given.data, given.save, *given.code)):
        if new_rows and path.exists() and path.samefile(new_rows):
            raise InputError(f"{path} holds the new rows.", "Choose another name.")
    written = [result.report(given.report)] if given.report else []
    written += [result.export_data(given.data)] if given.data else []
    written += [result.save(given.save)] if given.save else []
    written += result.export_tables(given.tables) if given.tables else []
    written += result.export_figures(given.figures) if given.figures else []
    return written + [path for script in given.code for path in result.code(script)]


@contextmanager
def _cluster(address: str | None) -> Iterator[None]:
    if address is None:
        yield
        return
    try:
        from distributed import Client

        client = Client(address, timeout=10)
    except ImportError:
        raise InputError("--scheduler needs Dask.", "Install the dask extra of this package.") from None
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {address}.", "Check the address.") from None
    with client:
        yield


@contextmanager
def _progress_bar() -> Iterator[None]:
    """On a terminal only, and only once the work has taken a moment."""
    with ExitStack() as stack:
        bars: list[Any] = []

        def show(text: str, share: float | None) -> None:
            if not bars:
                from rich.console import Console
                from rich.progress import Progress

                bars.append(stack.enter_context(Progress(console=Console(stderr=True), transient=True)))
                bars[0].add_task(text, total=1)
            bars[0].update(0, description=text, completed=share or 0)

        if sys.stderr.isatty():
            stack.enter_context(progress.listening(show))
        yield
