"""Isolation, limits and faults, against real servers on the loopback address."""

import errno
import io
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import psutil
import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st
from werkzeug.serving import make_server

from regression_pca import progress
from regression_pca.dashboard import turns
from regression_pca.dashboard.app import create_app
from regression_pca.dashboard.settings import Settings
from regression_pca.dashboard.store import Part, Store
from regression_pca.errors import InputError
from regression_pca.models.regression.fit import Fit
from regression_pca.tables.options import ReadOptions
from tests.browser import Page
from tests.dashboard.visitor import Visitor

SECRET = b"x,salary\n1,11\n2,19\n3,32\n5,48\n"
GONE = "no longer on the server"
unix = pytest.mark.skipif(os.name == "nt", reason="gunicorn and file modes are not on Windows")


@contextmanager
def serving(settings):
    server = make_server("127.0.0.1", 0, create_app(settings).server, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    yield f"http://127.0.0.1:{server.port}{settings.prefix}"
    server.shutdown()


@pytest.fixture
def address(settings):
    with serving(settings) as address:
        yield address


def test_another_visitor_gets_nothing_even_with_the_key(address):
    owner, other = Visitor(address), Visitor(address)
    choices = owner.open(SECRET)
    assert "more salary" in owner.draw(choices)
    assert GONE in other.draw(choices)
    assert GONE in other.post("export", json={"kind": "analysis", "choices": choices}).text
    other.command("do.remove", True, choices)
    assert "more salary" in owner.draw(choices)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_can_neither_upload_nor_read(address, headers):
    visitor = Visitor(address)
    assert visitor.upload(SECRET, **headers).status_code == 403
    assert visitor.get("_dash-layout", headers=headers).status_code == 403
    assert visitor.get("").headers["Content-Security-Policy"].startswith("default-src 'self';")


def test_a_named_host_and_a_prefix_serve_the_page(browser_found, dash_br, settings, data):
    with serving(replace(settings, hosts="class.example", path="/stats")) as address:
        assert Visitor(address).get("../health", headers={"Host": "class.example"}).text == "OK"
        page = Page(dash_br.driver).visit(address).upload(data / "cats.csv")
        assert "4.0341" in page.text("#fit")
        assert page.errors() == []


def test_nothing_from_a_browser_is_a_path(address, settings, tmp_path):
    (tmp_path / "outside.csv").write_bytes(SECRET)
    visitor = Visitor(address)
    for key in (str(tmp_path / "outside.csv"), "../outside.csv", "example:../pyproject.toml", "file:x"):
        assert GONE in visitor.draw({"data.key": key})
    assert visitor.open(SECRET, "../../name.csv")["data.name"] == "name.csv"
    assert {path.name for path in tmp_path.iterdir()} == {"outside.csv", "store"}


@pytest.fixture(scope="module")
def visitor(tmp_path_factory):
    with serving(Settings(tmp_path_factory.mktemp("store"))) as address:
        yield Visitor(address)


NAMES = """regression.response regression.terms regression.weights regression.excluded regression.baseline.species
    pca.columns pca.components pca.impute pca.top pca.log pca.flipped pca.excluded selection data.header data.last_line
    data.separator data.encoding data.missing data.kind.sex data.label data.filtered data.levels.sex data.low.sex
    data.transpose data.samples data.sheet data.dates fit.along scores.x scores.colour"""
VALUES = st.sampled_from([None, True, -1, 0, 3, 10**30, 1.5, "", "sex", "body_mass_g", "2", "(", "hex", "\0", {}])


@given(st.dictionaries(st.sampled_from(NAMES.split()), VALUES | st.lists(VALUES, max_size=2), max_size=3))
def test_any_choices_are_answered_or_refused(visitor, choices):
    for section in ("regression", "pca", "data"):
        assert "went wrong" not in visitor.draw({"data.key": "example:penguins.csv"} | choices, section)


def test_an_upload_past_the_limit_is_refused_before_it_is_read(address, settings):
    with socket.create_connection(("127.0.0.1", urlsplit(address).port)) as line:
        line.sendall(
            b"POST /upload HTTP/1.1\r\nHost: localhost\r\nX-File-Name: a\r\nContent-Length: 9999999999\r\n\r\n"
        )
        line.shutdown(socket.SHUT_WR)
        assert b"over the limit" in line.makefile("rb").read()
    assert not list(settings.folder.iterdir())


@unix
def test_uploads_are_private_and_can_be_removed(address, settings):
    visitor = Visitor(address)
    choices = visitor.open(SECRET)
    visitor.upload(b"not a table")
    assert settings.folder.stat().st_mode & 0o077 == 0
    visitor.command("do.remove", True, choices)
    assert not list(settings.folder.iterdir())
    assert GONE in visitor.draw(choices)


def test_uploads_expire_by_age_and_by_total_size(settings):
    store = Store(replace(settings, store_mb=1))
    keys = []
    for age in (25, 2, 1):
        keys.append(store.add("me", "a.csv", io.BytesIO(bytes(400_000)), 400_000))
        os.utime(store.locate("me", keys[-1])[0].parent, (time.time() - 3600 * age,) * 2)
    assert [store.has("me", key) for key in keys] == [False, True, True]
    store.add("me", "a.csv", io.BytesIO(bytes(400_000)), 400_000)
    assert [store.has("me", key) for key in keys] == [False, False, True]


def test_an_upload_cut_off_halfway_leaves_nothing(settings):
    with pytest.raises(InputError, match="cut off"):
        Store(settings).add("me", "a.csv", io.BytesIO(SECRET), 2 * len(SECRET))
    assert not list(settings.folder.iterdir())


def test_a_file_counts_only_once_all_its_parts_have_come(settings):
    store = Store(settings)
    for start, stop in ((20, len(SECRET)), (0, 8), (8, 20)):
        assert not store.has("me", "key")
        store.add("me", "a.csv", io.BytesIO(SECRET[start:stop]), stop - start, Part("key", start, len(SECRET)))
    assert store.locate("me", "key")[0].read_bytes() == SECRET
    with pytest.raises(InputError, match="do not fit"):
        store.add("me", "a.csv", io.BytesIO(b"x"), 1, Part("key", 0, len(SECRET)))


def test_a_file_in_parts_does_not_push_itself_out(settings):
    store = Store(replace(settings, store_mb=1))
    for start in (0, 300_000, 600_000):
        store.add("me", "a.csv", io.BytesIO(bytes(300_000)), 300_000, Part("key", start, 900_000))
    assert store.has("me", "key")


def test_slow_uploads_take_only_a_few_threads(address, settings):
    start = b"POST /upload HTTP/1.1\r\nHost: localhost\r\nX-File-Name: a\r\nContent-Length: 2000000\r\n\r\n"
    with ExitStack() as stack:
        for _ in range(turns.UPLOADS):
            stack.enter_context(socket.create_connection(("127.0.0.1", urlsplit(address).port))).sendall(start)
        wait_for(lambda: len(list(settings.folder.glob("upload-*"))) == turns.UPLOADS)
        assert Visitor(address).upload(bytes(2_000_000)).status_code == 503
        assert Visitor(address).upload(SECRET).ok
    wait_for(lambda: Visitor(address).upload(bytes(2_000_000)).ok)


def test_a_full_disk_gives_a_message_and_no_half_written_table(settings, monkeypatch):
    attempts = []

    def full(*_):
        attempts.append(threading.current_thread())
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("regression_pca.dashboard.store.STORED_FROM", 0)
    monkeypatch.setattr("regression_pca.dashboard.store.STORING_DELAY", 0)
    store = Store(settings)
    key = store.add("me", "a.csv", io.BytesIO(SECRET), len(SECRET))
    with monkeypatch.context() as patch:
        patch.setattr("pyarrow.ipc.new_stream", full)
        patch.setattr("shutil.copyfileobj", full)
        assert len(store.table("me", key, ReadOptions())) == 4
        wait_for(lambda: attempts)[0].join()
        with pytest.raises(InputError, match="disk is full"):
            store.add("me", "b.csv", io.BytesIO(SECRET), len(SECRET))
    assert sorted(path.name for path in settings.folder.glob("*/*")) == ["file", "name"]
    store.table("me", key, ReadOptions())
    wait_for(lambda: list(settings.folder.glob("*/*.table")))
    monkeypatch.setattr("regression_pca.dashboard.store.read_file", None)
    assert Store(settings).table("me", key, ReadOptions())["salary"].mean == 27.5


def test_heavy_work_takes_turns_and_shows_progress(settings, monkeypatch):
    monkeypatch.setattr(turns, "HEAVY_BYTES", 1_000_000)
    monkeypatch.setattr(turns, "PATIENCE", 0.1)
    fit, release = Fit.of.__func__, threading.Event()

    def slow(*given):
        while len(given[1]) > 50_000 and not release.wait(0.05):
            progress.report(0.5)
        return fit(*given)

    monkeypatch.setattr(Fit, "of", classmethod(slow))
    diamonds = {"data.key": "example:diamonds.csv"}
    with serving(replace(settings, heavy_jobs=1)) as address:
        first, second = Visitor(address), Visitor(address)
        worker = threading.Thread(target=first.draw, args=[diamonds])
        worker.start()
        try:
            wait_for(lambda: first.get("progress").json().get("share") == 0.5)
            assert second.get("progress").json() == {}
            assert "busy" in second.draw(diamonds, "pca")
            assert "49.7" in second.draw({"data.key": "example:penguins.csv"})
        finally:
            release.set()
        worker.join()
        assert "busy" not in second.draw(diamonds, "pca")


def wait_for(condition):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            if value := condition():
                return value
        time.sleep(0.05)
    raise TimeoutError


# The product, except that a fit kills its own worker if the file named in the environment exists.
MORTAL = """
import os, signal
from regression_pca.dashboard.app import create_app
from regression_pca.models.regression import fit
solve = fit.solve
def mortal(*given):
    if os.path.exists(os.environ["TRIGGER"]):
        os.kill(os.getpid(), signal.SIGKILL)
    return solve(*given)
fit.solve = mortal
server = create_app().server
"""


@pytest.fixture
def gunicorn(settings, tmp_path):
    (tmp_path / "mortal.py").write_text(MORTAL)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = os.environ | {"REGRESSION_PCA_FOLDER": str(settings.folder), "TRIGGER": str(tmp_path / "trigger")}

    @contextmanager
    def running():
        command = [
            sys.executable,
            "-m",
            "gunicorn",
            "-w",
            "2",
            "--threads",
            "4",
            "-b",
            f"127.0.0.1:{port}",
            "mortal:server",
        ]
        with subprocess.Popen(command, cwd=tmp_path, env=environment) as process:
            try:
                yield wait_for(lambda: Visitor(f"http://127.0.0.1:{port}")), psutil.Process(process.pid)
            finally:
                process.send_signal(signal.SIGINT)

    return running


@unix
def test_any_worker_answers_any_request(gunicorn):
    with gunicorn() as (visitor, master):
        choices = visitor.open(SECRET)
        wait_for(lambda: len(master.children()) == 2)
        for asleep in master.children():
            visitor.session.close()
            asleep.suspend()
            try:
                assert f"{np.polyfit([1, 2, 3, 5], [11, 19, 32, 48], 1)[0]:.3g} more salary" in visitor.draw(choices)
            finally:
                asleep.resume()


@unix
def test_a_killed_worker_and_a_restart_keep_the_choices(browser_found, dash_br, gunicorn, write, tmp_path):
    dash_br.driver.implicitly_wait(0)
    with gunicorn() as (visitor, _):
        page = Page(dash_br.driver).visit(visitor.address).upload(write(SECRET))
        Path(tmp_path, "trigger").touch()
        assert "did not answer" in page.press("Intercept").text("#trouble")
        Path(tmp_path, "trigger").unlink()
        assert page.press("Try again").text("#fit .equation") == f"salary = {385 / 39:.4f} × x"
    with gunicorn():
        assert page.visit(visitor.address).text("#fit .equation") == f"salary = {385 / 39:.4f} × x"
