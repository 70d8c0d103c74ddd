"""Corpora as people save them, and the text part of a project."""

import json
from dataclasses import replace
from fractions import Fraction

import pandas as pd
import pytest

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.text.settings import Training, Trial, WordOptions
from nbexplorer.io import export
from nbexplorer.io.corpora.options import CorpusOptions
from nbexplorer.io.corpora.reader import read_corpus
from nbexplorer.io.project.text import TextPart, from_record, to_record
from nbexplorer.io.samples import text_samples
from nbexplorer.present.documents import corpus_sheet

ROWS = [("spam", "win cash now"), ("ham", "lunch, then tea"), ("spam", "cheap pills here"), ("ham", "see you at noon")]


@pytest.fixture
def read(tmp_path):
    def read(text, name="corpus.csv", classes=None, /, **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_corpus(tmp_path / name, CorpusOptions(**options), classes)

    return read


def lines(pattern, head=""):
    return head + "".join(pattern.format(label, text, n=n) for n, (label, text) in enumerate(ROWS))


def rows(reading):
    return list(zip(reading.corpus.labels, reading.corpus.texts, strict=True))


def notices(reading):
    return " ".join(map(str, reading.notices))


@pytest.mark.parametrize(
    "text",
    [
        lines("{}\t{}\n"),
        lines("{1}\t{0}\r\n"),
        lines('{},"{}"\n', "\ufefflabel,text\n"),
        lines("{};{}\r", "Kategorie;Nachricht\r"),
        lines("{}|{}\n\n"),
        lines('{n},"{1}",{0}\n', ",Review,Sentiment\n"),
        lines('{n},2024-01-0{n} 10:00,{0},"{1}"\n', "id,when,kind,words\n"),
        lines('{},"{}",,\n', "My messages,,,\n,,,\nv1,v2,,\n"),
        lines("{n}\t{1}\t{0}\n", "text\tlabel\n"),
        lines(' {} ,"{}"\n', "sep=,\nlabel,text\n"),
    ],
)
def test_the_columns_are_found(read, text):
    assert rows(read(text)) == ROWS


@pytest.mark.parametrize(
    "text",
    [
        lines("{},{}\n"),
        lines("{1},{0}\n", "text,label\n"),
        "v1,v2,,\nspam,win cash now,,\nham,lunch, then tea,\nspam,cheap pills here,,\nham,see you at noon,,\n",
    ],
)
def test_spilled_text_is_joined_up_with_a_notice(read, text):
    reading = read(text)
    assert rows(reading) == ROWS
    assert "spilled into extra columns in 1 row" in notices(reading)


def test_between_tabs_only_a_line_end_ends_a_line(read):
    assert read('a\t"open\x85one\nb\tclose"\u2028two\n').corpus.texts == ('"open\x85one', 'close"\u2028two')


def test_guesses_can_be_overridden(read):
    text = lines("{}\t{}\tgroup {n}\n", "a\tb\tc\n")
    assert read(text, label="c", text="1").corpus.labels[0] == "group 0"
    assert len(read(text, header=False).corpus) == 5
    assert read("a\tx\nA\ty\na\tz\n").corpus.classes == ("a",)
    assert read("a\tx\nA\ty\na\tz\n", keep_case=True).corpus.classes == ("A", "a")


def test_blank_labels_and_texts_are_kept_and_remarked_on(read):
    corpus = read(lines("{}\t{}\n") + "\tno label\nham\t\n").corpus
    assert (corpus.labels[4:], corpus.texts[4:]) == (("", "ham"), ("no label", ""))
    assert [remark[:26] for remark in corpus.remarks()] == ["1 document without a label", "1 document without text: a"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("label,text\n", "header|one column"),
        ("one line\nanother line\n", "needs two"),
        ("ham,caf\xe9\n".encode("latin-1"), "--encoding"),
        ('ham,fine\nspam,"never closed\nham,more\n', "line 2, a quotation mark"),
        ("".join(f"c{n},some text {n}\n" for n in range(1_100)), "Too many classes"),
    ],
    ids=range(6),
)
def test_bad_files_say_what_is_wrong(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENTS", 3)
    with pytest.raises(InputError, match="Too many documents: the limit is 3"):
        read(lines("{}\t{}\n"))


def test_a_class_of_one_among_many_is_remarked_on(read):
    assert read(lines("{}\t{}\n") * 5 + "hamm\tend\0").corpus.remarks() == [
        "Only one document is labelled “hamm”. Is that a typing mistake?"
    ]


def test_stray_quotation_marks_get_a_notice(read):
    assert "on line 2 seems to join" in notices(read('ham,a b\nspam,"one\nham,two"\nspam,c d\nham,e f\n'))


def test_a_folder_has_a_sub_folder_for_each_class(tmp_path):
    for name in ("ham/1.txt", "ham/deep/2", "spam/3.txt", "spam/.DS_Store", "README"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"in\n{name}")
    reading = read_corpus(tmp_path, CorpusOptions())
    assert rows(reading) == [("ham", "in\nham/1.txt"), ("ham", "in\nham/deep/2"), ("spam", "in\nspam/3.txt")]
    assert "README" in notices(reading)


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_an_exported_corpus_reads_back(tmp_path, ending):
    frame = pd.DataFrame([*ROWS, ("=1+1", '<b>R&D</b> "50%_a"'), ("NA", "=1+1\nmore")], columns=["label", "text"])
    first = read_corpus(frame, CorpusOptions())
    export.save(corpus_sheet(first.corpus), path := tmp_path / f"corpus{ending}")
    assert rows(read_corpus(path, CorpusOptions())) == rows(first) == list(frame.itertuples(index=False))


@pytest.mark.parametrize(
    ("name", "text", "labelled"),
    [
        ("new.txt", lines("{1}\n"), False),
        ("new.csv", lines('"{1}"\n', "text\n"), False),
        ("new.csv", lines('{n},"{1}"\n', "id,message\n"), False),
        ("new.tsv", lines("{1}\t{0}\n"), True),
    ],
)
def test_new_documents_need_no_labels(read, name, text, labelled):
    assert rows(read(text, name, ("ham", "spam"))) == [(label * labelled, text) for label, text in ROWS]


STUDY = replace(
    text_samples()["five_notes"].study,
    words=WordOptions(False, 2, 2, True),
    model="linear",
    alpha=Fraction(1, 3),
    training=Training("logistic", "l1", 0.5, 2, 0, 7, 0.1, seed=9, bias_rate=1, unit_length=False),
    trial=Trial(3, 15, 4),
)


def test_a_study_survives_json():
    study = from_record(json.loads(json.dumps(to_record(TextPart(STUDY))))).study
    assert (study.corpus.labels, study.corpus.texts) == (STUDY.corpus.labels, STUDY.corpus.texts)
    assert replace(study, corpus=STUDY.corpus) == STUDY


@pytest.mark.parametrize("junk", [None, -1, float("nan"), 10**400, [[]], ["\ud800"], {}], ids=range(7))
def test_any_damage_to_a_record_is_an_input_error(junk):
    whole = to_record(TextPart(STUDY))
    inner = [
        {**whole, key: {**part, field: junk}} for key, part in whole.items() if isinstance(part, dict) for field in part
    ]
    keys = [key for key in whole if whole[key] is not None or junk is not None]  # an optional part may be null
    for record in (junk, {**whole, "labels": ["a"]}, *({**whole, key: junk} for key in keys), *inner):
        with pytest.raises(InputError):
            from_record(record)


def test_a_fenced_table_with_loosely_spelt_labels(tmp_path):
    rows = "".join(f"{label},some words\n" for label in ("ham", "ham", "ham.", "spam", "spam", "\uff53pam"))
    (path := tmp_path / "a.csv").write_text(f"```csv\nlabel,text\n{rows}```\n", "utf-8")
    assert read_corpus(path, CorpusOptions()).corpus.labels == ("ham",) * 3 + ("spam",) * 3
