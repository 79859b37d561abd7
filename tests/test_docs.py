"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from regression_pca.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = (ROOT / "docs" / "reference.md").read_text("utf-8")


@pytest.fixture
def beside_the_examples(data, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(data, tmp_path / "data"))


def test_the_python_examples_run(beside_the_examples):
    names = {}
    for block in re.findall(r"```python\n(.*?)```", REFERENCE, re.DOTALL):
        exec(block, names)
    assert Path("report.html").exists()
    for owner, title in ((names["fit"], "Of a fit"), (names["result"], "Of a result")):
        rows = REFERENCE.split(f"| {title} |")[1].split("\n\n")[0].splitlines()[2:]
        for name in (name for row in rows for name in re.findall(r"`(\w+)", row.split("|")[1])):
            assert hasattr(owner, name)


@pytest.mark.parametrize("line", re.findall(r"^\$ regression-pca (.*)", REFERENCE, re.MULTILINE))
def test_the_commands_run(beside_the_examples, capsys, line):
    main(shlex.split(line))
    assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            assert re.search(rf"(?im)^#+ {anchor.replace('-', ' ')}$", target.read_text("utf-8"))
