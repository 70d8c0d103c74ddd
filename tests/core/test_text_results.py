"""What the Text views show: splits, rankings, captions and training steps, against hand calculation."""

import math
from collections import Counter

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import precision_recall_fscore_support
from sklearn.naive_bayes import MultinomialNB

from nbexplorer.core.explain.solution import Sign
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.text import validation
from nbexplorer.core.text.classifier import Classifier, fit
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.linear import Linear
from nbexplorer.core.text.overfitting import overfitting
from nbexplorer.core.text.settings import BayesSettings, Training, Trial
from nbexplorer.core.text.solution import CorpusFraction, solve
from nbexplorer.core.text.split import TrainTestSplit
from nbexplorer.core.text.verdicts import judge
from nbexplorer.core.validation.results import Validation
from nbexplorer.io.export.classifications import verdict_record
from nbexplorer.present.training import TrainingRun, overfitting_sheet
from nbexplorer.present.validation.text import CorpusSheets
from nbexplorer.present.vocabulary import agreement, rank_words
from tests.core.test_text_models import NOTES, PLAIN, random_corpus

# Each document has a word that no other has, so nothing about a held-out one can be learned.
UNRELATED = Corpus(tuple("ab" * 20), tuple(f"own{n}" for n in range(40)))


def cells(sheet):
    return {column.heading: list(column.cells) for column in sheet.columns}


def test_a_split_keeps_its_held_out_documents_and_their_words_from_training():
    split = TrainTestSplit(UNRELATED, PLAIN, Trial())
    assert (len(split.y), len(split.held_y)) == (32, 8)
    assert sorted(split.words) == sorted(split.texts)
    assert split.held_x.nnz == 0


def test_mislabelling_leaves_the_held_out_labels_true():
    clean, noisy = (TrainTestSplit(UNRELATED, PLAIN, Trial(mislabelled=share)) for share in (0, 50))
    assert (clean.y != noisy.y).sum() == 16
    assert clean.held_y.tolist() == noisy.held_y.tolist()


def test_every_fold_has_its_share_of_each_class():
    y = np.repeat([0, 1, 2], [50, 20, 10])
    folds = validation.stratified_folds(y, 5, seed=3)
    assert [Counter(y[folds == fold].tolist()) for fold in range(5)] == [{0: 10, 1: 4, 2: 2}] * 5


def test_memorising_gains_nothing_on_held_out_documents():
    assert validation.cross_validate(UNRELATED, PLAIN, Training(epochs=50), Trial()).only.accuracy == 0.5
    found = overfitting(UNRELATED, PLAIN, Training(epochs=50), [BayesSettings()], Trial())
    assert (cells(overfitting_sheet(found))["Training"][0], cells(overfitting_sheet(found))["Held out"][0]) == (100, 50)
    assert found.baselines == {"multinomial": 50}
    losses = cells(TrainingRun(UNRELATED, PLAIN, Training(epochs=50), Trial()).advance(10**4).losses)
    assert losses["Training"][-1] < 0.01
    assert losses["Held out"][-1] >= 1


def test_the_caption_names_the_most_accurate_classifier_and_the_baseline():
    corpus = Corpus(tuple("aaab" * 5), tuple(word + "!" * at for at, word in enumerate("xxxy" * 5)))
    perfect = validation.cross_validate(corpus, PLAIN, BayesSettings(), Trial())
    swamped = validation.cross_validate(corpus, PLAIN, BayesSettings("bernoulli", 10**6), Trial())
    assert CorpusSheets(Validation.joined([swamped, perfect])).caption() == (
        "In 5 folds, Multinomial got the most held-out documents right: 100%. Always answering “a” gets 75.0%."
    )


def test_the_scores_of_one_class_match_scikit_learn():
    found = validation.cross_validate(random_corpus(2), PLAIN, BayesSettings("bernoulli"), Trial())
    expected = precision_recall_fscore_support(found.only.actual, found.only.logs.argmax(axis=1))
    shown = cells(CorpusSheets(found.deciding(Costs(found.target.values[1]))).scores())
    assert [shown[name][0] for name in ("Precision", "Recall", "F1")] == pytest.approx(
        [100 * r[1] for r in expected[:3]]
    )


def test_words_are_ranked_by_their_log_odds_against_the_strongest_rival():
    corpus, counter = random_corpus(3), CountVectorizer()
    logs = MultinomialNB().fit(counter.fit_transform(corpus.texts), corpus.labels).feature_log_prob_
    expected = dict(zip(counter.get_feature_names_out(), logs[0] - np.maximum(logs[1], logs[2]), strict=True))
    found = rank_words(fit(corpus, PLAIN, BayesSettings()), 0, "")
    shown = cells(found.sheet)
    assert dict(zip(shown["Word"], shown["Log odds"], strict=True)) == pytest.approx(expected)
    assert shown["Log odds"] == sorted(shown["Log odds"], reverse=True)
    assert found.caption.startswith(f"“{max(expected, key=expected.get)}” is the strongest evidence for c0")


def with_weights(spam_weights):
    """A linear classifier of the five notes, whose weights for ham are 0."""
    data = fit(NOTES, PLAIN, BayesSettings()).data
    weights = np.array([[0.0, spam_weights.get(word, 0)] for word in data.words])
    return Classifier(data, Linear(weights, np.zeros(2), Training(unit_length=False)))


def test_compare_counts_the_words_on_which_the_classifiers_disagree():
    found = agreement(fit(NOTES, PLAIN, BayesSettings()), with_weights({"win": 1, "cash": 2, "lunch": 1}), 1)
    assert "different classes for 1 of the 6 words" in found.caption


def test_a_linear_solution_subtracts_a_negative_weight():
    ham, spam = solve(with_weights({"win": 1, "lunch": -2}), "win lunch lunch").steps[0].equations
    assert ham[0].text == "score(ham)"
    written = " ".join(token.value if isinstance(token, Sign) else token.text for token in spam)
    assert written.replace("-", "−") == "score(spam) = 0 + 1 × 1 (win) − 2 × 2 (lunch) ≈ −3"


def test_a_steps_hinge_loss_follows_from_its_margin():
    batch = cells(
        TrainingRun(random_corpus(4), PLAIN, Training(batch_size=32, bias_rate=1), Trial()).advance(4).step.batch
    )
    assert batch["Loss"] == pytest.approx([max(0, 1 - margin) for margin in batch["Margin"]])
    assert min(batch["Margin"]) < 0 < max(batch["Margin"])


def test_each_bernoulli_fraction_finds_the_documents_that_it_counts():
    lines = solve(fit(NOTES, PLAIN, BayesSettings("bernoulli")), "win").steps[0].equations
    fractions = [token for line in lines for token in line if isinstance(token, CorpusFraction)]
    assert len(fractions) == 14
    assert [each.documents().sum() for each in fractions] == [each.estimate.count for each in fractions]


@pytest.mark.parametrize(("key", "per_document"), [("bernoulli", 1 / 4), ("multinomial", 3 * 1 / 12)])
def test_words_are_drawn_as_often_as_the_model_says(key, per_document):
    classifier, random = fit(NOTES, PLAIN, BayesSettings(key)), np.random.default_rng(0)
    drawn = np.concatenate([classifier.model.draw(1, random) for _ in range(2_000)])
    assert math.isclose((drawn == classifier.data.columns["lunch"]).sum() / 2_000, per_document, abs_tol=0.04)


def test_a_tie_is_listed_in_the_json_and_a_clear_answer_is_not():
    tied, clear = map(verdict_record, judge(fit(Corpus(("a", "b"), ("x", "y")), PLAIN, BayesSettings()), ["x y", "y"]))
    assert (tied["label"], tied["tied"]) == ("a", ["a", "b"])
    assert "tied" not in clear
