"""What is installed, and what the docs promise."""

import doctest
import re
import shlex
import tomllib
import warnings
from collections import Counter
from contextlib import suppress
from importlib import metadata
from itertools import chain
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from nbexplorer import ReadingNotice
from nbexplorer.cli import _COMMANDS, main
from nbexplorer.core.basics import budget, limits

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PROJECT = SETTINGS["project"]


def caps_of(requirement):
    return [Version(each.version) for each in requirement.specifier if each.operator == "<"]


def test_every_requirement_is_capped():
    extras = PROJECT["optional-dependencies"].values()
    listed = chain(SETTINGS["build-system"]["requires"], PROJECT["dependencies"], *extras)
    assert [text for text in listed if not caps_of(Requirement(text))] == []


def test_a_library_at_0_x_is_capped_at_a_minor_version():
    listed = map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["test"])
    young = [each for each in listed if metadata.version(each.name).startswith("0.")]
    assert [each.name for each in young if caps_of(each)[0].major > 0] == []


@pytest.mark.filterwarnings("always", *SETTINGS["tool"]["pytest"]["ini_options"]["filterwarnings"])
@pytest.mark.parametrize(
    ("category", "module", "fails"),
    [
        (ReadingNotice, "tests.test_api", True),
        (RuntimeWarning, "nbexplorer.core.data.table", True),
        (RuntimeWarning, "numpy._core.fromnumeric", True),
        (ResourceWarning, "nbexplorer.io.files", True),
        (DeprecationWarning, "nbexplorer.io.files", False),
        (FutureWarning, "nbexplorer.io.files", False),
        (UserWarning, "nbexplorer.io.files", False),
        (RuntimeWarning, "statsmodels.base.model", False),
    ],
)
def test_only_the_projects_own_warnings_fail_a_test(category, module, fails):
    with warnings.catch_warnings(record=True) as shown, suppress(category):
        warnings.warn_explicit("Look out", category, "file.py", 1, module)
    assert len(shown) == (0 if fails else 1)


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
    return anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_examples_run(page):
    text = page.read_text("utf-8")
    assert [link for link in re.findall(r"\]\(([^):]+)\)", text) if not leads_somewhere(link, page)] == []
    examples = doctest.DocTestParser().get_doctest(text.replace("```", ""), {}, page.name, None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples).failed == 0


@pytest.mark.parametrize("command", _COMMANDS)
def test_every_flag_is_in_the_manual_and_its_help_is_in_one_style(command, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "1000")
    with pytest.raises(SystemExit):
        main([command, "--help"])
    usage, _, _description, *lines = capsys.readouterr().out.splitlines()
    assert len(usage) < 80
    assert [line for line in lines if line.endswith(".")] == []
    manual = set(re.findall(r"--(?:no-)?([a-z-]+)", " ".join(page.read_text("utf-8") for page in PAGES)))
    assert set(re.findall(r"^  --([a-z-]+)", "\n".join(lines), re.M)) - manual == set()


def test_every_limit_is_stated():
    stated = (ROOT / "docs" / "limits.md").read_text("utf-8")
    assert [name for name, limit in vars(limits).items() if name.isupper() and f" {limit:,} " not in stated] == []
    assert f"{budget.MEMORY // 10**9} GB of memory" in stated
    assert f"{budget.SECONDS} seconds" in stated


def test_the_readme_shows_what_the_command_prints(capsys, monkeypatch):
    ((command, printed),) = re.findall(r"\$ nbexplorer (.*)\n([^`]*)", (ROOT / "README.md").read_text("utf-8"))
    monkeypatch.chdir(ROOT)
    assert (main(shlex.split(command)), capsys.readouterr().out) == (0, printed)


def test_no_class_name_means_two_things():
    sources = (path.read_text("utf-8") for path in (ROOT / "nbexplorer").rglob("*.py"))
    names = Counter(name for source in sources for name in re.findall(r"^class (\w+)", source, re.M))
    assert [name for name, count in names.items() if count > 1] == []
