"""Set up a private environment in .venv, once, and then open the dashboard or run the tests.

python run.py [FILE] [--port P] …    the dashboard, or any other use of the regression-pca command
python run.py test [pytest options]  the tests
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """Skipped if it was done before for the same requirements."""
    wanted = hashlib.sha256((ROOT / "requirements.txt").read_bytes() + (ROOT / "pyproject.toml").read_bytes())
    stamp = ENVIRONMENT / f"installed{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted.hexdigest():
        return
    print("Installing into .venv; this happens once.", flush=True)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, symlinks=os.name != "nt")
    if subprocess.call([str(PYTHON), "-m", "ensurepip"], stdout=subprocess.DEVNULL):
        sys.exit("This Python cannot install pip. On Debian or Ubuntu, install the package python3-venv.")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-r", "requirements.txt", "-e", f".{extras}"], cwd=ROOT):
        sys.exit("The installation failed; see the messages above.")
    stamp.write_text(wanted.hexdigest())


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("This needs Python 3.11 or later.")
    testing = arguments[:1] == ["test"]
    install("[test]" if testing else "")
    try:
        if testing:
            return subprocess.call([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=ROOT)
        return subprocess.call([str(PYTHON), "-m", "regression_pca", *arguments])
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
