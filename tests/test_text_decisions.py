"""Costs, thresholds, intervals and held-out tables for text, against scikit-learn and statsmodels."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

from nbexplorer import InputError, ReadingNotice, fit_text, load_sample
from nbexplorer.cli import text as classify_command
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.text.corpus import Corpus, HeldOutCorpus
from nbexplorer.core.text.settings import Training
from nbexplorer.core.text.study import TextStudy
from nbexplorer.io import project
from nbexplorer.io.project import text as text_section
from nbexplorer.io.samples import samples

SPAM = {"positive": "spam", "costs": (5, 1)}


def documents(seed, classes=("ham", "spam"), size=300):
    """Classes whose words overlap, so that every classifier makes mistakes."""
    random, words = np.random.default_rng(seed), [f"w{number}" for number in range(30)]
    shares = np.random.default_rng(0).dirichlet(np.full(30, 4), len(classes))
    y = random.integers(len(classes), size=size)
    texts = [" ".join(random.choice(words, 8, p=shares[label])) for label in y]
    return pd.DataFrame({"label": np.array(classes)[y], "text": texts})


TRAIN, TEST = documents(1), documents(2)


def reference():
    return make_pipeline(CountVectorizer(), MultinomialNB())


def corpus_of(frame):
    return Corpus(tuple(frame.label), tuple(frame.text))


@pytest.fixture
def classify(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TRAIN.to_csv("train.csv", index=False)
    TEST.to_csv("test.csv", index=False)

    def classify(arguments):
        classify_command.run([*arguments.split(), "--json"])
        return json.loads(capsys.readouterr().out)

    return classify


@pytest.mark.parametrize(("flags", "threshold"), [("--costs 5,1", 1 / 6), ("--costs 5,1 --threshold 0.8", 0.8)])
def test_predictions_and_scores_follow_the_threshold(classify, flags, threshold):
    theirs = FixedThresholdClassifier(reference(), threshold=threshold, pos_label="spam")
    said = theirs.fit(TRAIN.text, TRAIN.label).predict(TEST.text)
    found = classify(f"train.csv --test test.csv --positive SPAM --interval 0.9 {flags}")
    confusion = metrics.confusion_matrix(TEST.label, said)
    assert [each["label"] for each in found["predictions"]] == list(said)
    assert found["confusion"] == confusion.tolist()
    assert found["cost"] == 5 * confusion[1, 0] + confusion[0, 1]
    assert found["threshold"] == pytest.approx(threshold)
    rates = metrics.precision_recall_fscore_support(TEST.label, said, pos_label="spam", average="binary")
    assert [found["precision"], found["recall"], found["f1"]] == pytest.approx(rates[:3])
    bounds = proportion_confint(confusion.trace(), len(TEST), 0.1, "jeffreys")
    assert (found["low"], found["high"]) == pytest.approx(bounds)


def test_with_nothing_set_the_json_has_its_released_keys(classify):
    keys = "documents vocabulary classes accuracy precision recall f1 undefined auc confusion predictions"
    assert list(classify("train.csv --folds 3")) == keys.split()


def test_a_matrix_gives_the_class_of_least_expected_cost():
    train, costs = documents(3, ("a", "b", "c")), np.array([[0, 1, 9], [4, 0, 1], [1, 2, 0]])
    expected = reference().fit(train.text, train.label).predict_proba(TEST.text) @ costs
    fitted = fit_text(train, costs=costs)
    assert list(fitted.predict(TEST.text).prediction) == ["abc"[at] for at in expected.argmin(axis=1)]
    assert f"The expected cost is {expected[0].min():.4g} for" in fitted.explain(TEST.text[0])


def test_the_working_ends_with_the_threshold():
    fitted = fit_text(load_sample("five_notes"), **SPAM)
    assert "P(spam) = 0.4138 is above the threshold of 0.1667, so predict spam." in fitted.explain("win lunch now")


def test_hinge_keeps_its_predictions_but_is_charged_for_them():
    plain = fit_text(TRAIN, model="linear", epochs=3)
    with pytest.warns(ReadingNotice, match="Hinge loss gives no probabilities"):
        costly = fit_text(TRAIN, model="linear", epochs=3, threshold="auto", **SPAM)
    said = plain.predict(TEST.text).prediction
    assert list(costly.predict(TEST.text).prediction) == list(said)
    confusion = metrics.confusion_matrix(TEST.label, said)
    assert costly.table("validation", test=TEST).cost[0] == 5 * confusion[1, 0] + confusion[0, 1]
    with pytest.raises(InputError, match="no probabilities"):
        costly.table("costs", test=TEST)
    logistic = fit_text(TRAIN, model="linear", loss="logistic", epochs=3, **SPAM).predict(TEST.text)
    assert list(logistic.prediction == "spam") == list(logistic["P(spam)"] > 1 / 6)


def test_a_learned_threshold_comes_from_the_corpus_and_not_from_the_test_file(classify):
    flags = "train.csv --positive spam --costs 5,1 --threshold auto"
    found, curve = classify(f"{flags} --test test.csv"), pd.DataFrame(classify(f"{flags} --table costs"))
    assert curve.multinomial[np.isclose(curve.threshold, found["threshold"])].iloc[0] == curve.multinomial.min()
    assert found["threshold"] != pytest.approx(1 / 6)
    p = reference().fit(TRAIN.text, TRAIN.label).predict_proba(TEST.text)[:, 1]
    assert [each["label"] == "spam" for each in found["predictions"]] == list(p > found["threshold"])
    assert classify(f"{flags} --test test.csv --table validation")[0]["cost"] == found["cost"]


@pytest.mark.parametrize("model", ["multinomial", "linear"])
def test_each_row_of_the_roc_table_is_what_its_threshold_gives(model):
    fitted = fit_text(TRAIN, model=model, epochs=3)
    roc, said, is_spam = fitted.table("roc", test=TEST), fitted.predict(TEST.text), TEST.label == "spam"
    if model == "linear":
        values, thresholds = said["score(spam)"] - said["score(ham)"], roc.log_odds
    else:
        values, thresholds = reference().fit(TRAIN.text, TRAIN.label).predict_proba(TEST.text)[:, 1], roc.threshold
    called = np.asarray(values)[:, None] >= thresholds.to_numpy(float) - 1e-8
    assert list(roc.true_positive_rate) == pytest.approx(called[is_spam].mean(axis=0))
    assert list(roc.false_positive_rate) == pytest.approx(called[~is_spam].mean(axis=0))
    area = metrics.auc(roc.false_positive_rate, roc.true_positive_rate)
    assert area == pytest.approx(metrics.roc_auc_score(is_spam, values))


def test_mistakes_come_most_confident_first():
    p = reference().fit(TRAIN.text, TRAIN.label).predict_proba(TEST.text)
    own = pd.Series(np.where(TEST.label == "spam", p[:, 1], p[:, 0]))
    wrong, found = own[own < 0.5].sort_values(), fit_text(TRAIN).table("mistakes", test=TEST)
    assert list(found.number - 1) == list(wrong.index)
    assert list(found.text) == list(TEST.text[wrong.index])
    assert list(found.label_probability) == pytest.approx(list(wrong))


def test_differences_are_mcnemars():
    first, second = (
        fit_text(TRAIN, model=key).predict(TEST.text).prediction == TEST.label for key in ("multinomial", "bernoulli")
    )
    found = fit_text(TRAIN, epochs=3).table("differences", test=TEST).iloc[0]
    assert found.difference == pytest.approx(first.mean() - second.mean())
    assert found.p_value == pytest.approx(mcnemar(pd.crosstab(first, second)).pvalue)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"costs": (5, 1)}, "Say which class"),
        ({"positive": "eggs"}, "no value “eggs”"),
        ({"positive": "spam", "threshold": 2}, "threshold"),
        ({"positive": "spam", "costs": (-1, 1)}, "cost of a mistake"),
    ],
)
def test_bad_costs_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        fit_text(TRAIN, **arguments)


@pytest.mark.slow
def test_stating_a_default_changes_nothing(classify):
    def scores(flags=""):
        return classify(f"train.csv w1 --model linear {flags}")["predictions"][0]["scores"]

    assert scores(f"--epochs {Training.epochs}") == scores() != scores("--epochs 3")
    for expected, stated in ((scores(), {}), (scores("--epochs 3"), {"epochs": 3})):
        assert fit_text(TRAIN, model="linear", **stated).predict("w1")["score(spam)"][0] == expected["spam"]


def test_a_test_file_needs_a_known_label():
    with pytest.raises(InputError, match="nothing to validate on"):
        fit_text(TRAIN).table("validation", test=TEST.assign(label=TEST.label + "s"))


def test_a_project_keeps_costs_interval_and_test_documents(classify, tmp_path):
    costs = replace(Costs.of_one_class("spam", ("ham", "spam"), 5, 1), threshold=0.3)
    study = TextStudy(corpus_of(TRAIN), costs=costs, interval=0.9, test=HeldOutCorpus("new.csv", corpus_of(TEST)))
    counts = next(iter(samples().values())).study
    project.save(project.Project(counts, "Saved", text=text_section.TextPart(study)), tmp_path / "saved.nbx")
    stated = "train.csv --test test.csv --positive spam --costs 5,1 --threshold 0.3 --interval 0.9"
    assert classify("saved.nbx --table validation") == classify(f"{stated} --table validation")

    record = text_section.to_record(text_section.TextPart(study))
    older = {key: value for key, value in record.items() if key not in ("costs", "interval", "test")}
    opened = text_section.from_record(older).study
    assert (opened.costs, opened.interval, opened.test) == (None, None, None)


def test_the_test_file_and_the_costs_follow_retyped_labels():
    corpus = Corpus(("ham", "spam"), ("hello there", "win cash"))
    study = TextStudy(corpus, costs=Costs.of_one_class("spam", corpus.classes, 5, 1), test=HeldOutCorpus("t", corpus))
    for row, label in [(0, "x"), (1, "ham"), (0, "spam")]:
        study = study.with_corpus(study.corpus.with_cells({(row, 0): label}))
    assert study.test.corpus.labels == ("spam", "ham")
    assert (study.costs.positive, study.costs.miss_and_false_alarm(corpus.classes)) == ("ham", (5, 1))
