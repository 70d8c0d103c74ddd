"""`nbexplorer classify` and the Python API for text."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from nbexplorer import InputError, ReadingNotice, fit_text, load_sample, read_corpus
from nbexplorer.cli import text as classify_command
from nbexplorer.core.text.settings import WordOptions
from nbexplorer.io import project
from nbexplorer.io.project.text import TextPart
from nbexplorer.io.samples import samples, text_samples

SAMPLES = Path(__file__).parents[1] / "sample_datasets"
NOTES, LINES = SAMPLES / "five_notes.csv", SAMPLES / "subject_lines.csv"
P_SPAM = (1 / 540) / (1 / 540 + 3 / 5 * 2 / 14 * 3 / 14 * 2 / 14)  # of "win lunch now"


@pytest.fixture
def classify(capsys):
    def classify(*arguments):
        classify_command.run(list(map(str, arguments)))
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in arguments else printed

    return classify


def test_classify_prints_probabilities_and_the_working(classify):
    result = classify(NOTES, "win lunch now", "--json")
    assert (result["documents"], result["vocabulary"], result["predictions"][0]["label"]) == (5, 6, "ham")
    assert result["predictions"][0]["probabilities"]["spam"] == pytest.approx(P_SPAM)
    printed = classify(NOTES, "zebra", "--explain")
    assert "ham: zebra\n  ham   0.6\n  spam  0.4\n  No word is in the vocabulary" in printed
    assert "Bayes' rule" in printed


@pytest.mark.slow
def test_hinge_gives_scores_and_an_undefined_answer_is_an_answer(classify):
    assert set(classify(NOTES, "cash", "--model", "linear", "--json")["predictions"][0]) == {"text", "label", "scores"}
    assert "probabilities" in classify(NOTES, "x", "--model=linear", "--loss=logistic", "--json")["predictions"][0]
    assert "Raise α" in classify(NOTES, "cash lunch", "--alpha", "0", "--json")["predictions"][0]["undefined"]


def test_a_file_is_scored_with_or_without_labels(classify, tmp_path):
    (labelled := tmp_path / "test.tsv").write_text("spam\tcash\nspam\tlunch\nham\tteam\nham\ttoday\n")
    assert classify(NOTES, "--test", labelled, "--json")["accuracy"] == 0.75
    (plain := tmp_path / "new.txt").write_text("cash, cash\nteam lunch\n")
    assert "accuracy" not in classify(NOTES, "--test", plain, "-o", tmp_path / "out.csv", "--json")
    assert pd.read_csv(tmp_path / "out.csv")["Prediction"].tolist() == ["spam", "ham"]
    with pytest.warns(ReadingNotice, match="each line"):
        assert fit_text(NOTES).score(plain)["text"].tolist() == ["cash, cash", "team lunch"]
    with pytest.raises(InputError, match="being read"):
        classify(NOTES, "--test", plain, "-o", plain)


@pytest.mark.parametrize("model", ["multinomial", "bernoulli", "linear"])
def test_the_command_and_the_api_cross_validate_alike(classify, model):
    accuracy = classify(LINES, "--model", model, "--epochs", 50, "--folds", 4, "--json")["accuracy"]
    assert fit_text(LINES, model=model, epochs=50).cross_validate(4).loc[model, "accuracy"] == accuracy > 0.7


@pytest.mark.parametrize("flags", ["--folds 1", "--folds 0", "--ngrams 4", "--alpha -1", "--learning-rate nan", "-o x"])
def test_a_wrong_call_exits_2(classify, flags):
    with pytest.raises(SystemExit, match="2"):
        classify(NOTES, *flags.split())


def test_the_api_takes_and_gives_data_frames():
    frame = read_corpus(NOTES).rename(columns={"label": "kind", "text": "note"})
    fitted = fit_text(frame, label="kind", text="note")
    new = pd.DataFrame({"id": [1, 2], "note": ["win lunch now", None]}, index=["a", "b"])
    assert fitted.score(new)["P(spam)"].to_dict() == pytest.approx({"a": P_SPAM, "b": 0.4})
    assert fitted.predict("cash")["prediction"].tolist() == ["spam"]
    assert fitted.predict([]).empty
    assert fitted.table("parameters").set_index("word").loc[
        "win", ["count(spam)", "P(word | spam)"]
    ].tolist() == pytest.approx([3, 1 / 3])
    assert "1/540" in fitted.explain("win lunch now")
    with pytest.warns(ReadingNotice, match="without a label"):
        fit_text(frame.assign(kind=frame["kind"].shift()), label="kind", text="note")
    with pytest.raises(InputError, match="Did you mean “bernoulli”"):
        fit_text(NOTES, model="bernouli")


def test_importing_brings_neither_qt_nor_scipy():
    code = "import sys, nbexplorer.cli; assert not {'PySide6', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_predictions_keep_the_files_other_columns(classify, tmp_path):
    (path := tmp_path / "new.csv").write_text("id,text\n007,win cash now\n8,team lunch today\n")
    classify(NOTES, "--test", path, "-o", tmp_path / "out.csv", "--json")
    assert pd.read_csv(tmp_path / "out.csv", dtype=str)[["id", "Prediction"]].to_numpy().tolist() == [
        ["007", "spam"],
        ["8", "ham"],
    ]


def test_a_test_file_is_read_by_the_columns_that_were_learned_from(classify, tmp_path):
    rows = "".join(
        f"{label},{title} story,some long words all alike {n}\n"
        for n, (label, title) in enumerate([("a", "x"), ("b", "y")] * 4)
    )
    (path := tmp_path / "news.csv").write_text(f"label,title,body\n{rows}")
    assert classify(path, "--text", "title", "--test", path, "--json")["accuracy"] == 1


def test_json_lines_are_refused_by_name(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"label": "a", "text": "b"}\n' * 3)
    with pytest.raises(InputError, match="JSON"):
        read_corpus(path)


def test_columns_named_label_and_text_are_never_swapped():
    corpus = pd.DataFrame({"label": ["positive"] * 15 + ["negative"] * 15, "text": ["good"] * 13 + ["bad"] * 17})
    assert fit_text(corpus).predict("good")["prediction"].tolist() == ["positive"]


@pytest.mark.parametrize("model", ["multinomial", "linear"])
def test_no_result_depends_on_the_order_of_the_documents(model):
    corpus = load_sample("subject_lines")
    forwards, backwards = (fit_text(each, model=model, epochs=5) for each in (corpus, corpus[::-1]))
    pd.testing.assert_frame_equal(forwards.cross_validate(5), backwards.cross_validate(5))
    pd.testing.assert_frame_equal(forwards.predict("free lunch"), backwards.predict("free lunch"))


def test_undefined_answers_are_accounted_for(classify):
    result = classify(LINES, "--alpha", 0, "--folds", 4, "--json")
    assert result["undefined"] > 0
    assert sum(map(sum, result["confusion"])) == pytest.approx(100 * (1 - result["undefined"]))


def test_a_project_brings_its_corpus_and_settings(classify, tmp_path):
    study = replace(text_samples()["five_notes"].study, model="bernoulli", words=WordOptions(ngrams=2))
    project.save(project.Project(samples()["die"].study, text=TextPart(study)), path := tmp_path / "a.nbx")
    assert classify(path, "win now", "--json") == classify(
        NOTES, "win now", "--model=bernoulli", "--ngrams=2", "--json"
    )
    assert classify(path, "--ngrams=1", "--json")["vocabulary"] == 6
    assert read_corpus(path).equals(load_sample("five_notes"))


def test_scores_line_up_with_the_frame_and_keep_its_columns():
    new = pd.DataFrame({"id": [7, 8], "text": ["", None], "prediction": ["x", "y"]}, index=[5, 5])
    scored = fit_text(NOTES).score(new)
    assert list(scored) == ["id", "prediction (2)", "text", "prediction", "P(ham)", "P(spam)"]
    assert (scored.index.tolist(), scored["id"].tolist()) == ([5, 5], [7, 8])


def test_an_alpha_that_floats_would_lose_is_refused():
    with pytest.raises(InputError, match="between 1e-12"):
        fit_text(NOTES, alpha=1e-300)


def test_a_series_of_texts_is_labelled_by_its_index():
    frame = load_sample("five_notes")
    named = frame.set_index("label")["text"]
    for series in (named, pd.Series(frame["text"].tolist(), frame["label"].tolist())):
        assert fit_text(series).predict("win lunch now")["P(spam)"].item() == pytest.approx(P_SPAM)
    assert read_corpus(frame.set_index("text")["label"]).equals(frame)
    with pytest.raises(InputError, match="no labels"):
        fit_text(frame["text"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit_text(NOTES).explain(None), "one string, not None"),
        (lambda: fit_text(NOTES).explain(["win"]), "one string, not list"),
        (lambda: fit_text(NOTES).predict(None), "a string or several"),
        (lambda: fit_text(NOTES).score(["win"]), "use `predict`"),
        (lambda: fit_text(None), "a path, or a DataFrame"),
        (lambda: fit_text(NOTES, lowercase="no"), "True or False"),
        (lambda: fit_text(NOTES, presence="False"), "True or False"),
        (lambda: fit_text(NOTES, unit_length=[]), "True or False"),
        (lambda: read_corpus(NOTES, header="infer"), "True or False"),
        (lambda: read_corpus(NOTES, separator=9), "a string"),
        (lambda: read_corpus(NOTES, encoding=8), "a string"),
    ],
)
def test_an_argument_of_the_wrong_type_is_both_kinds_of_error(call, message):
    with pytest.raises(InputError, match=message) as caught:
        call()
    assert isinstance(caught.value, TypeError)


@pytest.mark.parametrize(
    "settings", [{"alfa": 1}, {"alpha": [1]}, {"ngrams": (1, 2)}, {"model": 3}, {"epochs": "5"}, {"label": []}]
)
def test_a_setting_that_makes_no_sense_is_an_input_error(settings):
    with pytest.raises(InputError):
        fit_text(NOTES, **settings)


@pytest.mark.parametrize("model", ["multinomial", "bernoulli", "linear"])
def test_one_class_answers_1_with_a_notice(model, capsys, tmp_path):
    (path := tmp_path / "a.csv").write_text("label,text\nham,lunch now\nham,team lunch\nham,tea\n")
    flags = f"--model {model} --loss logistic --epochs 5 --folds 3 --mislabel 40 --explain --json".split()
    classify_command.run([str(path), "lunch zebra", *flags])
    printed = capsys.readouterr()
    assert json.loads(printed.out)["predictions"][0]["probabilities"] == {"ham": 1}
    assert "only one class" in printed.err


def test_a_headed_test_file_is_recognised_though_the_corpus_had_no_header(classify, tmp_path):
    (corpus := tmp_path / "old.csv").write_text("spam,win cash\nham,team lunch\n")
    (test := tmp_path / "new.csv").write_text("text,label\nlunch today,ham\ncash now,spam\n")
    result = classify(corpus, "--no-header", "--test", test, "--json")
    assert [each["text"] for each in result["predictions"]] == ["lunch today", "cash now"]
    test.write_text("new,lunch today\nham,a b\nham,c d\nham,e f\nham,g h\n")  # its first row only looks like a header
    assert len(classify(corpus, "--no-header", "--test", test, "--json")["predictions"]) == 5


def test_typed_texts_come_before_a_test_files_in_the_output(classify, tmp_path):
    (path := tmp_path / "new.csv").write_text("id,text\n7,win cash now\n")
    classify(NOTES, "team lunch", "--test", path, "-o", tmp_path / "out.csv")
    written = pd.read_csv(tmp_path / "out.csv", dtype=str).fillna("")
    assert written[["id", "Prediction"]].to_numpy().tolist() == [["", "ham"], ["7", "spam"]]


def test_a_test_file_is_split_at_the_separator_that_was_chosen_for_the_corpus(classify, tmp_path):
    (path := tmp_path / "a.csv").write_text("spam~win, cash\nham~team, lunch\n")
    assert classify(path, "--separator", "~", "--test", path, "--json")["accuracy"] == 1


def test_a_test_files_labels_take_the_spelling_of_the_classes(classify, tmp_path):
    (path := tmp_path / "a.tsv").write_text("SPAM\twin cash\nHam\tteam lunch\n")
    assert classify(NOTES, "--test", path, "--json")["accuracy"] == 1


def test_a_test_lines_first_word_is_a_label_only_if_the_corpus_was_written_that_way(classify, tmp_path):
    (path := tmp_path / "a.txt").write_text("spam win cash\nham team lunch\n" * 2)
    assert classify(path, "--test", path, "--json")["accuracy"] == 1
    assert classify(NOTES, "--test", path, "--json")["predictions"][0]["text"] == "spam win cash"
    (plain := tmp_path / "b.txt").write_text("win cash\nteam lunch\n")
    assert classify(path, "--test", plain, "--json")["predictions"][0]["text"] == "win cash"
