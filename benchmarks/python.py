"""The Python functions, beside the libraries that they stand in for."""

import subprocess
import tempfile
import tracemalloc
from pathlib import Path

import dask.dataframe
import pandas as pd
import pyarrow.csv
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import regression_pca as rp
from benchmarks.measuring import heading, repeated, row, seconds
from benchmarks.shapes import ROOT

R_SCRIPT = ["Rscript", str(ROOT / "benchmarks" / "peers" / "script.R")]


def cost(work):
    """Seconds, and the peak of the memory that the work allocates through Python and NumPy."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds(work, budget=1.0), peak


def in_r(*arguments):
    return repeated(lambda: float(subprocess.check_output([*R_SCRIPT, *arguments]).split()[-1]), budget=1.0, most=3)


def reading(shapes):
    heading("Reading a CSV", "shape", "`rp.read`", "`pyarrow.csv.read_csv`", "`pandas.read_csv`")
    for shape in shapes:
        row(
            shape.name, *(seconds(lambda f=f, s=shape: f(s.path)) for f in (rp.read, pyarrow.csv.read_csv, pd.read_csv))
        )
        if shape.name == "1Mx21":
            comma = shape.path.with_suffix(".semicolons")
            comma.write_bytes(shape.path.read_bytes().translate(bytes.maketrans(b",.", b";,")))
            options = None, pyarrow.csv.ParseOptions(delimiter=";"), pyarrow.csv.ConvertOptions(decimal_point=",")
            readers = (
                rp.read,
                lambda p, o=options: pyarrow.csv.read_csv(p, *o),
                lambda p: pd.read_csv(p, sep=";", decimal=","),
            )
            row("1Mx21, decimal commas", *(seconds(lambda f=f, p=comma: f(p)) for f in readers))


def fitting(shapes):
    heading(
        "A fit with standard errors, from a DataFrame",
        "shape",
        "`rp.regress`",
        "statsmodels",
        "R `lm`",
        "scikit-learn, no errors",
    )
    for shape in shapes:
        row(shape.name, *_fits(shape, rp.read(shape.path).to_pandas()))


def _fits(shape, frame):
    def design():
        rows = frame[[*shape.predictors, shape.response]].dropna() if shape.mixed else frame
        x = rows[shape.predictors]
        return pd.get_dummies(x, drop_first=True, dtype=float) if shape.mixed else x, rows[shape.response]

    def statsmodels():
        x, y = design()
        return sm.OLS(y, sm.add_constant(x)).fit().bse

    return (
        cost(lambda: rp.regress(frame, shape.formula).coefficients),
        cost(statsmodels),
        in_r("regress", shape.path, shape.formula),
        cost(lambda: LinearRegression().fit(*design())),
    )


def decomposing(shapes):
    heading("Standardised PCA, from a DataFrame", "shape", "`rp.pca`", "scikit-learn", "R `prcomp`")
    for shape in shapes:
        frame = rp.read(shape.path).to_pandas().select_dtypes("number")
        theirs = cost(lambda f=frame, s=shape: PCA().fit(StandardScaler().fit_transform(f.dropna() if s.mixed else f)))
        row(shape.name, cost(lambda f=frame: rp.pca(f).weights), theirs, in_r("pca", shape.path))


def features(shapes):
    """Each starts from the DataFrame, so each includes its fit."""
    shapes = [shape for shape in shapes if shape.name in ("diamonds", "1Mx21")]
    heading(
        "Other features, from a DataFrame", "feature", *(f"{s.name}: {who}" for s in shapes for who in ("ours", "peer"))
    )
    with tempfile.TemporaryDirectory() as folder:
        tables = [_features(shape, Path(folder)) for shape in shapes]
        for name in tables[0] if tables else []:
            row(name, *(work and seconds(work, budget=0.5, most=3) for table in tables for work in table[name]))
        for shape, table in zip(shapes, tables, strict=True):
            print(f"\nThe report for {shape.name} is {table['report'][0]().stat().st_size / 1e6:.1f} MB.")


def _features(shape, folder):
    frame = rp.read(shape.path).to_pandas()
    x, y, smaller = frame[shape.numbers], frame[shape.response], shape.formula.rpartition("+")[0]

    partitions = dask.dataframe.from_pandas(frame, npartitions=8).persist()

    def ours(formula=shape.formula, **options):
        return rp.regress(frame, formula, **options)

    def theirs(formula=shape.formula, **options):
        return smf.ols(formula, frame).fit(**options)

    def pipeline():
        return make_pipeline(StandardScaler(), PCA(2))

    return {
        "HC3 errors": (lambda: ours(se="hc3").coefficients, lambda: theirs(cov_type="HC3").bse),
        "a fit on 8 Dask partitions, by threads": (lambda: rp.regress(partitions, shape.formula).coefficients, None),
        "F tests of terms": (lambda: ours().terms, lambda: sm.stats.anova_lm(theirs(), typ=2)),
        "leverage and Cook's distance": (lambda: ours().rows, lambda: theirs().get_influence().cooks_distance),
        "findings": (lambda: ours().diagnose(), None),
        "comparing two models": (
            lambda: ours(smaller).compare(ours()),
            lambda: theirs().compare_f_test(theirs(smaller)),
        ),
        "predicting every row": (lambda: ours().predict(frame), lambda: theirs().get_prediction(frame).summary_frame()),
        "regression on components (the peer for one number of them)": (
            lambda: ours().on_components(),
            lambda: cross_val_score(make_pipeline(pipeline(), LinearRegression()), x, y, cv=10),
        ),
        "PCA scores": (lambda: rp.pca(x).scores, lambda: pipeline().fit_transform(x)),
        "parallel analysis": (lambda: rp.pca(x).how_many(), None),
        "unusual rows": (lambda: rp.pca(x).unusual(), None),
        "varimax factors": (lambda: rp.pca(x).factors(varimax=True), None),
        "data with results, as CSV": (lambda: ours().export_data(folder / "a.csv"), None),
        "report": (lambda: ours().report(folder / "report.html"), None),
    }


def run(shapes):
    for part in (reading, fitting, decomposing, features):
        part(shapes)
