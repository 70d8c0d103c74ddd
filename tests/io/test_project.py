import contextlib
import json
import struct
import zipfile
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import InputError, LimitError
from nbexplorer.core.data import edits
from nbexplorer.core.models import Settings
from nbexplorer.core.query.answers import answer_each
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study.state import Study, Task
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.settings import Features, Training, Trial, WordOptions
from nbexplorer.core.text.study import TextStudy
from nbexplorer.io import project
from nbexplorer.io.project import Project
from nbexplorer.io.project.text import TextPart
from nbexplorer.io.tables import ReadOptions
from tests.tables import cases, queries, rows_of

EXAMPLES = Path(__file__).with_name("projects")
VERSIONS = [f"version-{number}.nbx" for number in range(1, project.VERSION + 1)]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("projects") / "work.nbx"


def rewrite(path, change, example="version-2.nbx", replaced=()):
    with zipfile.ZipFile(EXAMPLES / example) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    record = json.loads(members["project.json"])
    change(record)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in {**members, "project.json": json.dumps(record), **dict(replaced)}.items():
            archive.writestr(name, data)


@pytest.mark.slow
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
    assert loaded == Project(replace(study, data=loaded.study.table), "<b>", "é")


@pytest.mark.parametrize("example", VERSIONS)
def test_every_version_opens_whole(example):
    loaded = project.load(EXAMPLES / example)
    study = loaded.study
    assert rows_of(study.table) == [
        (("Zürich", "<38", "y"), Fraction(5, 2)),
        (("R&D", "", "n"), 4),
        (("R&D", "≥38", "y"), 0),
    ]
    city = study.table.variables[0]
    assert (city.former_name, city.former_values) == ("Town", (("Zurich", "Zürich"),))
    settings = Settings("Owner", Fraction(1, 3), Fraction(1, 2), smooth_prior=True)
    assert study.settings == replace(settings, complete_cases=example != "version-3.nbx")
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
    options = ReadOptions(missing=("?",), missing_as_value=example != "version-3.nbx", bins=(("Age", (38,)),))
    assert loaded.origin == project.Origin(EXAMPLES / "survey.csv", replace(options, header=True))


def test_a_corpus_of_version_1_opens_whole_and_survives_saving(path):
    released = project.load(EXAMPLES / "version-1-corpus.nbx")
    project.save(released, path)
    for loaded in (released, project.load(path)):
        study = loaded.text.study
        assert study.corpus.labels == ("спам", "ham", "", "ham", "спам")
        assert study.corpus.texts == ("Выиграй приз 🎁", 'two\r\nlines,\t"quoted"', "no label", "", "WIN \\ now")
        assert study == TextStudy(
            study.corpus,
            WordOptions(False, 3, 2, True),
            "linear",
            Fraction(1, 3),
            Training("logistic", "l1", 0.5, 2, 0, 7, 0.1, seed=9, bias_rate=1, unit_length=False, even_batches=False),
            Trial(3, 15, 4),
            Features(("приз", "now"), True, "спам"),
            "приз?",
        )
        assert (loaded.text.title, loaded.text.note, loaded.in_text) == ("Письма", "Five letters.", False)
        options = loaded.origin.options
        assert (options.crosstab, options.header, options.skip, options.decimal) == (("A", "B"), False, 2, ",")
        assert (options.roles, options.bins) == ((("Id", "left out"),), (("Age", 3),))


def with_corpus(labels, texts, title=""):
    part = TextPart(TextStudy(Corpus(tuple(labels), tuple(texts))), title)
    return replace(project.load(EXAMPLES / "version-2.nbx"), text=part)


@pytest.mark.parametrize("character", ["a", "ж", "語", "🎁", "\x01", '"'])
def test_a_corpus_at_the_limits_is_saved_and_opened(path, monkeypatch, character):
    """The limits are shrunk a thousandfold, and keep their proportions."""
    for name in ("CHARACTERS", "DOCUMENTS", "ARCHIVE_BYTES", "PROJECT_INDEX_BYTES"):
        monkeypatch.setattr(limits, name, getattr(limits, name) // 1_000)
    labels = ("ж" * limits.LABEL_LENGTH,) * limits.DOCUMENTS
    texts = (character * (limits.CHARACTERS // limits.DOCUMENTS),) * limits.DOCUMENTS
    project.save(with_corpus(labels, texts), path)
    corpus = project.load(path).text.study.corpus
    assert (corpus.labels, corpus.texts) == (labels, texts)


def test_an_empty_corpus_and_half_characters_are_saved_and_opened(path):
    project.save(with_corpus([], []), path)
    assert len(project.load(path).text.study.corpus) == 0
    project.save(with_corpus("ab", ["cut \ud83c", "next"], title="caf\udce9.csv"), path)
    part = project.load(path).text
    assert (part.title, part.study.corpus.texts) == ("caf?.csv", ("cut ?", "next"))


def test_what_would_not_open_is_not_saved(tmp_path, monkeypatch):
    work = with_corpus("a", "b")
    monkeypatch.setattr(limits, "PROJECT_INDEX_BYTES", 100)
    with pytest.raises(LimitError):
        project.save(work, tmp_path / "work.nbx")
    assert not list(tmp_path.iterdir())


def test_a_setting_that_a_project_lacks_takes_its_default(path):
    rewrite(path, lambda record: record["text"]["training"].pop("loss"))
    assert project.load(path).text.study.training == Training(
        learning_rate=8, batch_size=32, epochs=20, bias_rate=1, even_batches=False
    )


@pytest.mark.parametrize(
    ("keys", "junk"),
    [
        ("study smooth_prior", "no"),
        ("study class", "Gone"),
        ("study model", "oracle"),
        ("study hidden", ["oracle"]),
        ("study query top", True),
        ("study query top", 0),
        ("study query asked", "Age"),
        ("table scale", "0"),
        ("origin options header", 0),
        ("origin options crosstab", ["one"]),
        ("origin options roles", [["Age", "king"]]),
        ("text training epochs", 2.5),
        ("text message", "\ud800"),
    ],
    ids=ascii,
)
def test_a_wrong_value_is_named(path, keys, junk):
    *outer, key = keys.split()

    def damage(record):
        for each in outer:
            record = record[each]
        record[key] = junk

    rewrite(path, damage)
    with pytest.raises(InputError, match=f"damaged.*“{key}” is missing or wrong"):
        project.load(path)


@pytest.mark.parametrize(
    ("member", "data"),
    [
        ("texts.txt", b"too short"),
        ("documents.bin", struct.pack("<4I", 0, 6, 2, 9)),
        ("codes.bin", struct.pack("<9h", 0, 0, 0, 0, 0, 0, 0, 0, 2)),
        ("counts.txt", b"1\n-1\n1"),
        ("counts.txt", b"1\n1"),
    ],
)
def test_a_wrong_member_is_named(path, member, data):
    rewrite(path, lambda record: None, replaced={member: data})
    with pytest.raises(InputError, match=f"“{member}” is missing or wrong"):
        project.load(path)


def test_the_hidden_models_and_the_workspace_are_saved(path):
    work = project.load(EXAMPLES / "version-1.nbx")
    assert work.study.unshown == frozenset()
    project.save(replace(work, study=work.study.showing(["independent"]), in_text=True), path)
    loaded = project.load(path)
    assert (loaded.study.unshown, loaded.in_text) == ({"joint", "naive_bayes"}, True)


def test_a_project_neither_tells_nor_follows_the_folder_of_its_origin(path):
    work = project.load(EXAMPLES / "version-2.nbx")
    project.save(work, path)
    with zipfile.ZipFile(path) as archive:
        assert json.loads(archive.read("project.json"))["origin"]["file"] == "survey.csv"
    rewrite(path, lambda record: record["origin"].update(file="../elsewhere/survey.csv"))
    assert project.load(path).origin.source == path.with_name("survey.csv")


def test_the_current_query_must_name_what_the_table_has(path):
    rewrite(path, lambda record: record["study"]["query"].update(asked=["Gone"]))
    with pytest.raises(InputError, match=r"damaged.*Gone"):
        project.load(path)


def test_a_newer_version_says_so(path):
    rewrite(path, lambda record: record.update(version=99, variables="something new"))
    with pytest.raises(InputError, match="newer nbexplorer"):
        project.load(path)


def test_a_file_that_unpacks_to_too_much_is_refused(path, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 100_000)
    rewrite(path, lambda record: None)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(200_000))
    with pytest.raises(LimitError, match="unpacked"):
        project.load(path)


@given(st.data())
def test_damaged_bytes_give_a_project_or_our_own_error(path, data):
    whole = (EXAMPLES / data.draw(st.sampled_from(VERSIONS))).read_bytes()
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

    rewrite(path, damage, data.draw(st.sampled_from(VERSIONS)))
    with contextlib.suppress(InputError):
        study = project.load(path).study
        assert len(answer_each(study.models, [study.query, *study.kept])) == 1 + len(study.kept)
