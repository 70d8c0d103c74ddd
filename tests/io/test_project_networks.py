"""Projects that hold arcs, positions, typed probabilities or counts by class."""

import json
import zipfile
from dataclasses import replace
from fractions import Fraction as F

import pytest

from nbexplorer.core.basics.errors import InputError, LimitError
from nbexplorer.core.data.given import ClassSummary, GivenNetwork
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.study.state import Study
from nbexplorer.io import project
from nbexplorer.io.samples import samples

VARIABLES = (Variable("Größe", ("<5", "R&D", "c")), Variable("Ill", ("yes", "no")))
TABLES = (((F(1, 3), F(2, 3), F(0)), (F("1e-300"), F("0.5"), F("0.5") - F("1e-300"))), ((F("0.01"), F("0.99")),))
GIVEN = replace(Study.of(GivenNetwork(VARIABLES, ((1,), ()), TABLES)), positions=(("Ill", (-1.5, 20.0)),))
BY_CLASS = Study.of(ClassSummary(VARIABLES, ((1,), ()), TABLES, F(1000)))
MARKED = Study.of(GivenNetwork(VARIABLES, ((1,), ()), TABLES, marks=("gccppp", "gg")))
MARKED_BY_CLASS = Study.of(replace(BY_CLASS.data, marks=MARKED.data.marks))
SPAM = samples()["spam"].study
M_ESTIMATE = replace(SPAM, settings=replace(SPAM.settings, m_estimate=F(5, 2)))
DRAWN = replace(SPAM.with_arcs([("Free", "Caps")], "tree"), positions=(("Free", (0.0, 1.0)),))


@pytest.mark.parametrize("study", [GIVEN, BY_CLASS, MARKED, MARKED_BY_CLASS, DRAWN, SPAM.with_arcs([]), M_ESTIMATE])
def test_a_network_survives_saving(tmp_path, study):
    project.save(project.Project(study), tmp_path / "a.nbx")
    loaded = project.load(tmp_path / "a.nbx").study
    assert loaded.data.same_as(study.data)
    assert replace(loaded, data=study.data) == study


def damaged(path, study, section="study", changes=(), rows=None):
    project.save(project.Project(study), path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    record = json.loads(members["project.json"])
    record[section].update(changes)
    members["project.json"] = json.dumps(record)
    if rows is not None:
        members["probabilities.txt"] = rows
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize(
    ("study", "section", "key", "junk"),
    [
        (DRAWN, "study", "arcs", [["Free", "Gone"]]),
        (DRAWN, "study", "arcs", [["Free", "Caps"], ["Caps", "Free"]]),
        (DRAWN, "study", "arcs", ["Free"]),
        (DRAWN, "study", "learn", "guess"),
        (DRAWN, "study", "positions", [["Gone", [0, 0]]]),
        (DRAWN, "study", "positions", [["Free", [float("nan"), 0]]]),
        (DRAWN, "study", "positions", [["Free", [10**400, 0]]]),
        (GIVEN, "probabilities", "parents", [[-1], []]),
        (GIVEN, "probabilities", "parents", [[1]]),
        (GIVEN, "probabilities", "marks", ["gggggg"]),
        (GIVEN, "probabilities", "marks", ["gggggg", "gx"]),
        (GIVEN, "probabilities", "parents", [[], []]),
        (GIVEN, "probabilities", "variables", []),
        (BY_CLASS, "probabilities", "cases", "0"),
    ],
)
def test_a_damaged_section_gives_our_own_error(tmp_path, study, section, key, junk):
    with pytest.raises(InputError, match="is damaged"):
        project.load(damaged(tmp_path / "a.nbx", study, section, {key: junk}))


@pytest.mark.parametrize(
    "rows", ["", "1 1 1\n1 1 1\n0 0", "1 1 1\n1 1 1\n2 -1", "1 1 1\n1 1\n1 1 1", "1 1 1\n1 1 1\n1 x"]
)
def test_damaged_tables_give_our_own_error(tmp_path, rows):
    with pytest.raises(InputError, match="is damaged"):
        project.load(damaged(tmp_path / "a.nbx", GIVEN, rows=rows))


def test_enormous_tables_are_refused_before_they_are_made(tmp_path):
    variables = [{"name": f"V{n}", "values": ["a", "b"]} for n in range(60)]
    changes = {"variables": variables, "parents": [list(range(n)) for n in range(60)]}
    with pytest.raises(LimitError):
        project.load(damaged(tmp_path / "a.nbx", GIVEN, "probabilities", changes))
