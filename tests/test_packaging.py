"""What is installed, and what the docs promise."""

import doctest
import re
import shlex
import tomllib
from pathlib import Path

import pytest

from nbexplorer.cli import main
from nbexplorer.core import limits

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    found = {".".join(path.parent.relative_to(ROOT).parts) for path in (ROOT / "nbexplorer").rglob("*.py")}
    assert set(listed) == found | {"nbexplorer.assets", "nbexplorer.sample_datasets"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_examples_run(page):
    text = page.read_text("utf-8")
    assert [link for link in re.findall(r"\]\(([^):#]+)[)#]", text) if not (page.parent / link).exists()] == []
    examples = doctest.DocTestParser().get_doctest(text.replace("```", ""), {}, page.name, None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples).failed == 0


def test_every_limit_is_stated():
    stated = (ROOT / "docs" / "limits.md").read_text("utf-8")
    assert [name for name, limit in vars(limits).items() if name.isupper() and f" {limit:,} " not in stated] == []


def test_the_readme_shows_what_the_command_prints(capsys, monkeypatch):
    ((command, printed),) = re.findall(r"\$ nbexplorer (.*)\n([^`]*)", (ROOT / "README.md").read_text("utf-8"))
    monkeypatch.chdir(ROOT)
    assert (main(shlex.split(command)), capsys.readouterr().out) == (0, printed)
