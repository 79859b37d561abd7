"""Taking a result away: a report, scripts, tables, figures and a saved analysis."""

import io
import os
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa

from regression_pca.errors import InputError
from regression_pca.export import methods, saved, spreadsheets
from regression_pca.export.analysis import Analysis, file_name
from regression_pca.export.images import write_images
from regression_pca.export.report import report
from regression_pca.export.scripts import LANGUAGES, script
from regression_pca.models.regression.fit import Fit
from regression_pca.panels import pca, regression
from regression_pca.panels.choices import Choices
from regression_pca.panels.data import source
from regression_pca.panels.pca import spec as pca_choices
from regression_pca.panels.regression import spec as regression_choices
from regression_pca.tables.options import ReadOptions
from regression_pca.tables.table import Table
from regression_pca.wording import listing

Place = str | os.PathLike[str]

USUAL_SECTIONS = ("diagnostics", "tests", "meaning")


class Exportable:
    """Each method that writes returns what it wrote. `sections` are the page's folded ones, by their ids."""

    def _analysis(self: Any, sections: Iterable[str] = USUAL_SECTIONS) -> Analysis:
        known = [section.id for section in (*regression.SECTIONS, *pca.SECTIONS) if section.title]
        if unknown := [name for name in sections if name not in known]:
            raise InputError(f"There is no section {listing(unknown)}.", f"The sections are {listing(known, 20)}.")
        own = regression_choices.choices_for(self.spec) if isinstance(self, Fit) else pca_choices.choices_for(self.spec)
        return Analysis(self, Choices(own | {f"open.{name}": True for name in sections}))

    @property
    def methods(self: Any) -> str:
        """A paragraph for a paper."""
        return methods.paragraph(self)

    def report(self, path: Place, sections: Iterable[str] = USUAL_SECTIONS) -> Path:
        """One HTML file that opens offline."""
        return self._write(path, [report([self._analysis(list(sections))]).encode()])

    def code(self, path: Place) -> list[Path]:
        """An R or a Python script, by the path's ending, with a cleaned table beside it if it needs one."""
        path, analysis = Path(path).expanduser(), self._analysis()
        if path.suffix.lower() not in LANGUAGES:
            raise InputError(f"{path.name} is not a script's name.", "End it with .R or .py.")
        cleaned, origin = path.absolute().with_name(f"{path.stem}-data.csv"), analysis.table.origin
        made = script(analysis.result, path.suffix, cleaned, origin.path if origin else None)
        return [
            self._write(path, [made.text.encode()]),
            *([self._write(cleaned, made.cleaned)] if made.cleaned else []),
        ]

    def export_data(self: Any, path: Place) -> Path:
        """Every row as CSV, with its results or the reason why it has none."""
        return self._write(path, spreadsheets.csv_of(spreadsheets.rows_with_results(self)))

    def export_tables(self, folder: Place, sections: Iterable[str] = USUAL_SECTIONS) -> list[Path]:
        """Each table as CSV."""
        analysis = self._analysis(list(sections))
        return [
            self._write(
                Path(folder, file_name(analysis.table, grid.name, ".csv")),
                spreadsheets.csv_of(spreadsheets.grid_columns(grid)),
            )
            for grid in analysis.grids()
        ]

    def export_figures(self, folder: Place, sections: Iterable[str] = USUAL_SECTIONS) -> list[Path]:
        """Each chart as SVG and PNG. This needs the `images` extra, and Chrome or Chromium."""
        analysis = self._analysis(list(sections))
        folder = Path(folder).expanduser()
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{folder} cannot be a folder: {error.strerror}.", "Choose another place.") from None
        charts = {
            Path(folder, file_name(analysis.table, chart.id, ending)): chart
            for chart in analysis.charts()
            for ending in (".svg", ".png")
        }
        write_images(charts)
        return list(charts)

    def save(self, path: Place) -> Path:
        """The data and the choices in one file, which the dashboard opens."""
        analysis = self._analysis([])
        table = analysis.table
        origins = {source.KEY: table.origin} | ({source.SAMPLE_SHEET: table.sheet_origin} if table.annotations else {})
        files: dict[str, saved.File] = {choice: (o.name, o.path) for choice, o in origins.items() if o and o.unchanged}
        plain_sheet = not table.sheet_origin or table.sheet_origin.options == ReadOptions()
        if table.origin and len(files) == len(origins) and plain_sheet:
            shape = source.choices_for(table.origin.options, table.transposed, table.filters)
        else:
            files = {source.KEY: ("data.parquet", _parquet(table))}
            kinds = tuple((column.name, column.kind) for column in table.of_kind("label"))
            shape = source.choices_for(ReadOptions(kinds=kinds, label=table.reading.label), False, table.filters)
            if analysis.kind == "pca":
                shape["pca.columns"] = list(analysis.result.prepared.chosen)  # type: ignore[union-attr]
        return self._write(path, saved.pack({**analysis.choices.values, **shape, "tab": analysis.kind}, files))

    def _write(self, place: Place, chunks: Iterable[bytes]) -> Path:
        """Whole or not at all, and never over the data."""
        path, table = Path(place).expanduser(), self._analysis().table
        if path.exists() and any(
            o and o.path.exists() and path.samefile(o.path) for o in (table.origin, table.sheet_origin)
        ):
            raise InputError(f"{path} is the data file itself.", "Choose another name.")
        partial = path.with_name(f".{secrets.token_hex(6)}.partial")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with partial.open("wb") as file:
                file.writelines(chunks)
            partial.replace(path)
        except OSError as error:
            raise InputError(f"{path} cannot be written: {error.strerror}.", "Choose another place.") from None
        finally:
            if partial.exists():
                partial.unlink()
        return path


def _parquet(table: Table) -> bytes:
    import pyarrow.parquet  # slow to import, and seldom needed

    buffer = io.BytesIO()
    pyarrow.parquet.write_table(
        pa.table({column.name: pa.array(column.to_pandas()) for column in table.columns}), buffer
    )
    return buffer.getvalue()
