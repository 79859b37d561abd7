"""The wheel, built from the source distribution, serves the dashboard from outside the checkout."""

import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

from tests.dashboard.visitor import Visitor

ROOT = Path(__file__).parent.parent


def build(kind, source, target):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", kind, "-d", target], cwd=source, check=True)
    return next(target.iterdir())


def test_the_wheel_has_the_assets_and_the_examples(tmp_path):
    with tarfile.open(build("sdist", ROOT, tmp_path / "sdist")) as sdist:
        sdist.extractall(tmp_path / "source", filter="data")
    with zipfile.ZipFile(build("wheel", next((tmp_path / "source").iterdir()), tmp_path / "wheel")) as wheel:
        assert {name.split("/")[0].split("-")[0] for name in wheel.namelist()} == {"regression_pca"}
        wheel.extractall(tmp_path / "site")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "REGRESSION_PCA_FOLDER": str(tmp_path / "store")}
    marked = tmp_path / "site" / "regression_pca" / "assets" / "page.js"
    marked.write_text("// from the wheel")
    command = [sys.executable, "-m", "regression_pca", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(word for word in server.stdout.readline().split() if word.startswith("http"))
            visitor = Visitor(address)
            assert address.startswith("http://127.0.0.1:")
            assert visitor.get("assets/page.js").text == "// from the wheel"
            assert "4.0341" in visitor.draw({"data.key": "example:cats.csv"})
        finally:
            server.kill()
