"""Awkward tables and any valid choices, through every panel and export: a right answer or a clear refusal."""

import re
from pathlib import Path

import numpy as np
import orjson
import pandas as pd
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import regression_pca as rp
from regression_pca.export import figures, html, methods, record, spreadsheets, summaries, terminal
from regression_pca.export.scripts import script
from regression_pca.models.regression.expressions import quoted
from regression_pca.panels import data, pca, regression
from regression_pca.panels.choices import Choices
from regression_pca.panels.content import Animation, Chart, Grid, flatten

MARKUP = '<img src=x onerror=alert(1)>%{x} $a$ `b` "c"'
KINDS = {
    "normal": lambda rng, n: rng.normal(size=n),
    "positive": lambda rng, n: rng.lognormal(size=n),
    "counts": lambda rng, n: rng.poisson(1.0, n).astype(float),
    "line": lambda rng, n: np.arange(n) * 0.5 + 1,
    "constant": lambda rng, n: np.full(n, 2.5),
    "empty": lambda rng, n: np.full(n, np.nan),
    "gappy": lambda rng, n: np.where(rng.random(n) < 0.3, np.nan, rng.normal(size=n)),
    "infinite": lambda rng, n: np.where(rng.random(n) < 0.2, np.inf, rng.normal(size=n)),
    "huge": lambda rng, n: rng.normal(size=n) * 1e300,
    "large": lambda rng, n: rng.normal(size=n) * 1e120,
    "small": lambda rng, n: rng.normal(size=n) * 1e-120,
    "tiny": lambda rng, n: rng.normal(size=n) * 1e-300,
    "offset": lambda rng, n: rng.normal(size=n) + 1e9,
    "spike": lambda rng, n: np.eye(1, n)[0],
}
ORDINARY = ["normal", "positive", "counts", "line"]
NAMES = ["y", "a", MARKUP, "b"]


@st.composite
def frames(draw):
    rng, n = np.random.default_rng(draw(st.integers(0, 999))), draw(st.sampled_from([2, 3, 4, 6, 30, 30, 2_600]))
    frame = pd.DataFrame({name: KINDS[draw(st.sampled_from([*ORDINARY * 4, *KINDS]))](rng, n) for name in NAMES})
    if draw(st.booleans()) and draw(st.booleans()):
        frame["b"] = frame[draw(st.sampled_from(["y", "a"]))]
    levels = draw(st.sampled_from([["only"], ["p", MARKUP], ["p", "q", "r", None], ["p"] * 29 + ["rare"]]))
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 99, n), "D")
    return frame.assign(g=np.resize(np.array(levels, object), n), day=days)


TERMS = [
    "a",
    "b",
    quoted(MARKUP),
    "g",
    "day",
    "log(a)",
    "I(a^2)",
    "a:b",
    "a:g",
    "factor(day)",
    "adjust(b, a)",
    "I(1/b)",
]
VIEWS = st.fixed_dictionaries(
    {"selection": st.sampled_from([[], [1, 2], [99_999]])}
    | {name: st.booleans() for name in ("fit.segments", "fit.observed", "projection.centred", "projection.basis")}
    | {
        name: st.booleans()
        for name in ("scores.ellipses", "scores.labels", "scree.rules", "factors.varimax", "rotation.line")
    }
    | {
        "fit.along": st.sampled_from(["a", "g", "day"]),
        "scores.colour": st.sampled_from(["g", "a", ""]),
        "scores.shape": st.sampled_from(["g", ""]),
        "scores.scaling": st.sampled_from(["distance", "correlation"]),
        "comparison.pinned": st.just({"regression.response": "y", "regression.terms": ["a"]}),
    }
)


def check_items(items):
    page = html.render_all(items, live=True)
    assert "<img" not in page
    assert not re.search(r"\b(nan|inf|NaN|Infinity)\b", page + terminal.render(items)), terminal.render(items)
    for item in items:
        if isinstance(item, Chart):
            assert not re.search(r"<img|>%\{x\} |\$a\$", orjson.dumps(figures.figure(item)).decode())
        elif isinstance(item, Grid):
            assert b"".join(spreadsheets.csv_of(spreadsheets.grid_columns(item)))
        elif isinstance(item, Animation):
            assert np.isfinite(item.scene["points"]).all()


def check_everything(result, sections, view):
    for panel in (panel for section in sections for panel in section.panels):
        check_items(list(flatten(panel.items(result, Choices(view)))))
    orjson.dumps(summaries.as_json(result))
    if sections is not data.SECTIONS:
        check_items(record.of_choices(result))
        assert "nan" not in methods.paragraph(result)
        assert b"".join(spreadsheets.csv_of(spreadsheets.rows_with_results(result)))
        compile(script(result, ".py", Path("cleaned.csv")).text, "script", "exec")
        assert script(result, ".R", Path("cleaned.csv")).text


@given(frames())
def test_the_data_tab(frame):
    check_everything(rp.read(frame), data.SECTIONS, {})


@given(
    frames(),
    st.sampled_from(["y", "y", "log(y)", "sqrt(y)", "1/y"]),
    st.lists(st.sampled_from(TERMS), max_size=3, unique=True),
    st.sampled_from(["", "", " - 1"]),
    st.fixed_dictionaries({"weights": st.sampled_from([None, None, "b"]), "se": st.sampled_from(["classical", "hc3"])}),
    VIEWS,
)
def test_regression(frame, response, terms, intercept, options, view):
    try:
        fit = rp.regress(frame, f"{response} ~ {' + '.join(terms) or 1}{intercept}", **options)
        assert fit.coefficients["std_error"].count() == fit.rank
    except rp.InputError as error:
        assert error.remedy
        return
    # The normal equations: the weighted residuals are perpendicular to every column.
    block, weights = fit.sample.read(slice(None))
    block = block[:, [*fit.solution.kept, -1]] * np.sqrt(1 if weights is None else weights[:, None])
    block, residuals = (
        block / np.linalg.norm(block, axis=0),
        fit.rows["residual"] * np.sqrt(1 if weights is None else weights),
    )
    assert np.abs(block[:, :-1].T @ residuals).max() <= 1e-4 * np.linalg.norm(fit.factor.raw[:, -1])
    check_everything(fit, regression.SECTIONS, view)


@given(
    frames(),
    st.fixed_dictionaries(
        {
            "standardise": st.booleans(),
            "components": st.integers(1, 3),
            "impute": st.booleans(),
            "log": st.sampled_from([False, False, False, True]),
            "equal_totals": st.sampled_from([False, False, False, True]),
        }
    ),
    VIEWS,
)
@settings(max_examples=250)  # most of these tables are refused, and the rest must be enough
def test_pca(frame, options, view):
    try:
        result = rp.pca(frame, **options)
    except rp.InputError as error:
        assert error.problem
        return
    assert_allclose(result.scores["PC1"].var(), result.variance[0], rtol=1e-5)
    check_everything(result, pca.SECTIONS, view)


@pytest.mark.parametrize("rows", [100, 4_000])
def test_every_chart_follows_plotlys_schema(diamonds, rows):
    view = Choices(
        {"selection": [1], "fit.segments": True, "scree.rules": True, "scores.labels": True, "scores.shape": "cut"}
    )
    results = {regression: rp.regress(diamonds[:rows], "price ~ carat + x + cut"), pca: rp.pca(diamonds[:rows])}
    for tab, result in results.items():
        items = [
            item for section in tab.SECTIONS for panel in section.panels for item in flatten(panel.build(result, view))
        ]
        charts = [item for item in items if isinstance(item, Chart)]
        assert len(charts) > 8
        for chart in charts:
            go.Figure(list(chart.traces), figures.figure(chart)["layout"])
