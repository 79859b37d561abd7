"""The page, from the user's action to the painted picture, beside a Dash app written the usual way."""

import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from functools import partial

from benchmarks.measuring import heading, peak_memory, repeated, row, show
from benchmarks.shapes import ROOT
from tests.browser import Page, launch

PEER_MOST_BYTES = 250e6  # dcc.Upload crashes the tab soon after this

# The clock starts at the next input event, and stops once a frame has been painted with the condition true.
STOPWATCH = """
const condition = new Function(`return ${arguments[0]}`);
window.title = (id, axis) => document.querySelector(`#${id} .${axis}title`)?.textContent;
window.fresh = (id) => !document.querySelector(`[data-section=${id}]`).hasAttribute("data-stale")
    && [...document.querySelectorAll(`[data-section=${id}] .chart`)].every((chart) =>
        chart.querySelector(".main-svg") && !chart.querySelector("[data-pending]"));
window.before = title("biplot", "x");
window.taken = null;
const begin = () => {
    for (const type of ["click", "change"]) removeEventListener(type, begin, true);
    const start = performance.now();
    const painted = () => setTimeout(() => (window.taken = (performance.now() - start) / 1000));
    const check = () => (condition() ? painted() : requestAnimationFrame(check));
    requestAnimationFrame(check);
};
for (const type of ["click", "change"]) addEventListener(type, begin, true);
"""


@contextmanager
def serving(command, **environment):
    """`command` takes a port. Yields the address and the process."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"REGRESSION_PCA_FOLDER": folder} | environment
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command(port), cwd=ROOT, env=environment, **quiet) as process:
            try:
                for _ in range(600):
                    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                        break
                    time.sleep(0.05)
                yield f"http://127.0.0.1:{port}/", process
            finally:
                process.terminate()


def ours(port):
    return [sys.executable, "-m", "regression_pca", "--no-browser", "--port", str(port)]


def peer(port):
    return [sys.executable, "benchmarks/peers/usual_app.py", str(port)]


@contextmanager
def browsing(command):
    with serving(command) as (address, process), launch() as driver, peak_memory(process.pid) as peak:
        driver.set_script_timeout(600)
        yield Page(driver).emulate(), address, peak


def timed(page, condition, action):
    page.run(STOPWATCH, condition)
    action()
    return page.driver.execute_async_script(
        "const poll = () => (taken ? arguments[0](taken) : setTimeout(poll, 50)); poll()"
    )


def afresh(page, address):
    page.driver.get(address)
    page.run("sessionStorage.clear()")
    page.driver.get(address)
    page.until(lambda: page.all("#fit-plot .main-svg"))
    return page


def main_path(shape, command):
    """Seconds from file chosen to fit drawn, and from the toggle to the biplot, and the server's peak memory."""
    with browsing(command) as (page, address, peak):
        response = "z" if shape.name == "diamonds" else "y"

        def rest():
            page.settle() if command is ours else time.sleep(0.4)

        def upload():
            afresh(page, address)
            rest()
            drawn = f"title('fit-plot', 'y') === '{response}'"
            return timed(page, drawn, lambda: page.all("#upload input")[0].send_keys(str(shape.path)))

        def toggle(selector="#standardise input"):
            rest()
            changed = "title('biplot', 'x') !== before && /PC1/.test(title('biplot', 'x'))"
            return timed(page, changed, lambda: page.run("document.querySelector(arguments[0]).click()", selector))

        opened = repeated(upload, budget=6, most=5)
        toggle("#tab-pca")
        return opened, repeated(toggle, budget=4), peak[0]


def _changes(shape):
    """Each is a name, the section to wait for, and a change to the choices, in the order that they are made."""
    terms = shape.predictors
    sections = {
        "regression": ["diagnostics", "tests", "collinearity", "pcr", "predict"],
        "pca": ["meaning", "outliers", "dimensions", "compress", "latent"],
    }

    def opening(tab):
        for at, section in enumerate(sections[tab]):
            yield f"open {section}", section, {f"open.{section}": True, f"open.{sections[tab][at - 1]}": None}

    return [
        ("another predictor", "regression", {"regression.response": shape.response, "regression.terms": terms[:2]}),
        ("intercept off", "regression", {"regression.intercept": False}),
        ("residual segments", "regression", {"fit.segments": True}),
        ("all predictors", "regression", {"regression.terms": terms, "regression.intercept": True}),
        ("exclude a row", "regression", {"regression.excluded": [7]}),
        *opening("regression"),
        ("first PCA", "pca", {"tab": "pca"}),
        ("standardise off", "pca", {"pca.standardise": False}),
        ("components", "pca", {"pca.components": 3}),
        ("biplot axis", "pca", {"scores.y": 2}),
        ("colour by a number", "pca", {"scores.colour": shape.response}),
        ("suggest how many", "pca", {"scree.rules": True}),
        *opening("pca"),
        ("Data tab", "data", {"tab": "data"}),
        ("a filter", "data", {"data.filtered": [shape.response], f"data.low.{shape.response}": "0.5"}),
    ]


def controls(shape):
    """The median of three rounds, each on a new upload so that nothing is cached. A huge file gets one round."""
    with browsing(ours) as (page, address, peak):
        results, peaks = defaultdict(list), []
        for _ in range(3 if shape.rows <= 1_000_000 else 1):
            afresh(page, address).settle().upload(shape.path)
            for name, section, change in _changes(shape):
                act = partial(page.settle().run, "document.body.click(); page.change(arguments[0])", change)
                results[name].append(timed(page, f"fresh('{section}')", act))
            peaks.append(f"{peak[0] / 1e6:,.0f} MB")
        medians = {name: statistics.median(times) for name, times in results.items()}
        return medians | {"the server's peak memory in one round": peaks[0]}


def first_visit():
    with browsing(ours) as (page, address, _):
        page.driver.get("data:text/html,")
        time.sleep(2)  # for the browser to finish starting
        page.driver.get(address)
        wait = """const poll = () => document.querySelector('#fit-plot .ytitle') ?
            requestAnimationFrame(() => arguments[0](performance.now() / 1000)) : setTimeout(poll, 5); poll()"""
        opened = page.driver.execute_async_script(wait)
        page.settle().choose("Data set", "diamonds").click("#tab-pca")
        page.run("document.getElementById('rotation-plot').scrollIntoView()")
        count = """const turn = document.getElementById('rotation-plot'), draw = turn.draw; let frames = 0;
            turn.draw = () => (frames++, draw.call(turn)); turn.play();
            setTimeout(() => arguments[0](frames / 2), 2000)"""
        return opened, page.driver.execute_async_script(count)


def run(shapes):
    columns = ["file chosen → fit drawn", "usual app", "toggle → biplot drawn", "usual app", "peak memory", "usual app"]
    heading("The page", "shape", *columns)
    for shape in shapes:
        results = [
            main_path(shape, ours),
            main_path(shape, peer) if shape.path.stat().st_size < PEER_MOST_BYTES else None,
        ]
        times = [result and result[at] for at in (0, 1) for result in results]
        row(shape.name, *times, *(result and f"{result[2] / 1e6:,.0f} MB" for result in results))
    opened, frames = map(statistics.median, zip(*(first_visit() for _ in range(3)), strict=True))
    print(f"\nA first visit to a new server is drawn in {show(opened)}.")
    print(f"The rotation plays 2,000 points at {frames:.0f} frames a second.")


def run_controls(shapes):
    shapes = [shape for shape in shapes if shape.name not in ("1kx21", "100kx21", "1Mx11")] or shapes
    heading("Other controls on the page", "change", *(shape.name for shape in shapes))
    results = [controls(shape) for shape in shapes]
    for name in results[0]:
        row(name, *(result[name] for result in results))
