"""An analyst's choices come back from a project as they were saved."""

import json
import zipfile
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from nbexplorer.cli import main
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.measurements import as_measurement
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Settings
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.query.answers import answers
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study.state import Study
from nbexplorer.io import project
from nbexplorer.io.samples import samples
from nbexplorer.io.scoring import take_in
from nbexplorer.io.tables import ReadOptions

SETTINGS = Settings(
    "Sex",
    Fraction(1, 2),
    features=("Height",),
    gaussian=("Height",),
    sample_variance=True,
    cut_by_class=("Height",),
    tuned=frozenset({"alpha"}),
    costs=Costs("f", (("f", "m", 5.0), ("m", "f", 0.5)), 0.3, is_threshold_learned=True),
    cut_by_hand=("Height",),
    folds=4,
    seed=7,
)


@pytest.fixture
def study():
    variables = [
        Variable("Team", ("red", "blue")),
        Variable("Height", ("151.5", "160", "171.25", "183", "190", "(blank)")),
        Variable("Sex", ("f", "m")),
    ]
    columns = [np.array([0, 1, 0, 1, 0, 1]), np.arange(6), np.array([0, 0, 1, 0, 1, 1])]
    table = as_measurement(CountTable.from_counts(variables, columns, [Fraction(2)] * 6), 1)
    by_team = parse("P(Sex=f | Team)", table)
    return Study(table, SETTINGS, query=parse("P(Sex | Height=175.5)", table), kept=(by_team,), interval=0.9)


def test_numbers_settings_and_groups_come_back(study, tmp_path):
    project.save(project.Project(study), tmp_path / "a.nbx")
    opened = project.load(tmp_path / "a.nbx").study
    assert replace(opened, data=study.data) == study
    assert opened.kept[0].by == ("Team",)
    np.testing.assert_array_equal(opened.table.numbers[1], [151.5, 160, 171.25, 183, 190, np.nan])
    before, after = (answers(each.models, each.query)["naive_bayes"].probabilities for each in (study, opened))
    assert list(after) == list(before)


@pytest.mark.parametrize(
    ("section", "key", "value"),
    [
        ("study", "features", ["Weight"]),
        ("study", "gaussian", ["Team"]),
        ("study", "tuned", ["arcs"]),
        ("study", "interval", 95),
        ("study", "folds", 1),
        ("study", "seed", -1),
        ("study", "costs", {"positive": "f", "threshold": 2}),
        ("study", "costs", {"positive": "f", "mistakes": [["f", "m", -1]]}),
        ("study", "costs", {"threshold": 0.5}),
        ("table", "measured", [3]),
        ("table", "measured", [0, 1]),
    ],
)
def test_a_damaged_setting_is_refused(study, tmp_path, section, key, value):
    project.save(project.Project(study), tmp_path / "a.nbx")
    with zipfile.ZipFile(tmp_path / "a.nbx") as whole, zipfile.ZipFile(tmp_path / "b.nbx", "w") as damaged:
        members = {name: whole.read(name) for name in whole.namelist()}
        record = json.loads(members["project.json"])
        record[section][key] = value
        for name, data in {**members, "project.json": json.dumps(record)}.items():
            damaged.writestr(name, data)
    with pytest.raises(InputError, match="damaged"):
        project.load(tmp_path / "b.nbx")


def test_export_validates_on_a_projects_own_test_file(tmp_path, capsys):
    spam = samples()["spam"].study
    (tmp_path / "new.csv").write_text("Free,Caps,Spam\nY,Y,Y\nN,N,N\nN,N,Y\nN,N,N\n")
    kept = take_in(tmp_path / "new.csv", ReadOptions(), spam.models)
    project.save(project.Project(replace(spam, test_file=kept)), tmp_path / "a.nbx")
    assert main(["export", str(tmp_path / "a.nbx"), "validation", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)[-1]["accuracy"] == 0.75


def test_a_projects_arcs_are_learned_again_from_the_features_that_a_command_names(tmp_path, capsys):
    spam = samples()["spam"].study.with_arcs([("Spam", "Free"), ("Spam", "Caps"), ("Free", "Caps")], learn="tan")
    project.save(project.Project(spam), tmp_path / "a.nbx")
    assert main(["export", str(tmp_path / "a.nbx"), "arcs", "--features", "Caps", "--json"]) == 0
    assert [list(arc.values()) for arc in json.loads(capsys.readouterr().out)] == [["Spam", "Caps"]]
