import contextlib
import json
import zipfile
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbexplorer.core import edits, limits
from nbexplorer.core.errors import InputError, LimitError
from nbexplorer.core.models import Settings
from nbexplorer.core.query.answers import answer_each
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study import Study, Task
from nbexplorer.io import project
from nbexplorer.io.project import Project
from nbexplorer.io.reading import ReadOptions
from tests.tables import cases, queries, rows_of

EXAMPLES = Path(__file__).with_name("projects")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("projects") / "work.nbx"


def rewrite(path, change):
    with zipfile.ZipFile(EXAMPLES / "version-1.nbx") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    record = json.loads(members["project.json"])
    change(record)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in {**members, "project.json": json.dumps(record)}.items():
            archive.writestr(name, data)


@given(st.data())
def test_save_then_load_is_the_identity(path, data):
    case = data.draw(cases())
    table = case.models.table
    first, *kept = (parse(data.draw(queries(case))[0], table) for _ in range(3))
    study = replace(Study(table, case.models.settings, "joint").asking(first), kept=tuple(kept))
    if len(table.variables) > 1:  # which may break kept queries
        study = study.with_table(edits.remove_variable(table, 0))
    project.save(Project(study, "<b>", "é"), path)
    loaded = project.load(path)
    assert loaded.study.table.same_as(study.table)
    assert loaded == Project(replace(study, table=loaded.study.table), "<b>", "é")


def test_there_is_an_example_of_every_version():
    assert {each.name for each in EXAMPLES.iterdir()} == {f"version-{n}.nbx" for n in range(1, project.VERSION + 1)}


def test_version_1_opens_whole():
    loaded = project.load(EXAMPLES / "version-1.nbx")
    study = loaded.study
    assert rows_of(study.table) == [
        (("Zürich", "<38", "y"), Fraction(5, 2)),
        (("R&D", "", "n"), 4),
        (("R&D", "≥38", "y"), 0),
    ]
    assert study.settings == Settings("Owner", Fraction(1, 3), Fraction(1, 2), smooth_prior=True)
    assert (study.model, study.task, str(study.query)) == ("independent", Task.COMPLETE, "top 2 P(Age | Owner=y)")
    assert [str(query) for query in study.kept] == ['P(City=Zürich or not (Age="<38" and Owner != y))', "P(Gone >= 2)"]
    text = loaded.text.study
    assert (text.corpus.labels, text.corpus.texts, text.message) == (("ham", "spam"), ("lunch?", "free café"), "free")
    assert (text.model, text.alpha, text.words.ngrams, text.training.loss) == (
        "bernoulli",
        Fraction(1, 2),
        2,
        "logistic",
    )
    assert (loaded.text.title, loaded.in_text) == ("Notes", True)
    assert (loaded.title, loaded.note) == ("Survey", "A note.")
    assert loaded.origin == project.Origin(EXAMPLES / "survey.csv", ReadOptions(missing=("?",), bins=(("Age", (38,)),)))


def test_a_newer_version_says_so(path):
    rewrite(path, lambda record: record.update(version=99, variables="something new"))
    with pytest.raises(InputError, match="newer nbexplorer"):
        project.load(path)


def test_a_file_that_unpacks_to_too_much_is_refused(path, monkeypatch):
    monkeypatch.setattr(limits, "PROJECT_BYTES", 100_000)
    rewrite(path, lambda record: None)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(200_000))
    with pytest.raises(LimitError, match="unpacked"):
        project.load(path)


@given(st.data())
def test_damaged_bytes_give_a_project_or_our_own_error(path, data):
    whole = (EXAMPLES / "version-1.nbx").read_bytes()
    at = data.draw(st.integers(0, len(whole)))
    path.write_bytes(whole[:at] + data.draw(st.binary(max_size=4)) + whole[at + data.draw(st.integers(0, 4)) :])
    with contextlib.suppress(InputError):
        assert project.load(path).study.table.total == Fraction(13, 2)


JSON = st.recursive(
    st.none() | st.integers(-2, 5) | st.sampled_from(["", "x", "Age", "in", "1e999", True, 0.5]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["not", "or", "name"]), inner, max_size=1)
    ),
    max_leaves=3,
)


@given(st.data())
def test_any_damaged_field_gives_a_usable_project_or_our_own_error(path, data):
    def damage(node):
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 3)):
            damage(node[key])
        else:
            node[key] = data.draw(JSON)

    rewrite(path, damage)
    with contextlib.suppress(InputError):
        study = project.load(path).study
        assert len(answer_each(study.models, [study.query, *study.kept])) == 1 + len(study.kept)
