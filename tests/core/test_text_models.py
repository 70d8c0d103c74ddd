"""The text classifiers against scikit-learn, finite differences and hand calculation."""

import unicodedata
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.svm import SVC, LinearSVC

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.explain.solution import Number, is_zero
from nbexplorer.core.text.classifier import fit
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.dataset import dataset
from nbexplorer.core.text.descent import GradientDescent
from nbexplorer.core.text.features import count_table
from nbexplorer.core.text.linear import LOSS, Linear, gradient, unit_length
from nbexplorer.core.text.overfitting import overfitting
from nbexplorer.core.text.settings import BayesSettings, Features, Training, Trial, WordOptions
from nbexplorer.core.text.solution import solve
from nbexplorer.core.text.tokens import spans, tokenize
from nbexplorer.core.text.validation import cross_validate, mislabel
from nbexplorer.core.text.verdicts import judge
from nbexplorer.io import project
from nbexplorer.io.export import solutions
from nbexplorer.io.samples import samples, text_samples
from nbexplorer.present.documents import generate
from nbexplorer.present.training import TrainingRun, overfitting_sheet
from nbexplorer.present.validation.text import CorpusSheets
from nbexplorer.present.vocabulary import rank_words

PLAIN = WordOptions()
REFERENCES = {"multinomial": MultinomialNB, "bernoulli": BernoulliNB}
NOTES = text_samples()["five_notes"].study.corpus


def random_corpus(seed, size=90, classes=3, words=60, longest=12):
    random = np.random.default_rng(seed)
    dice, y = random.dirichlet(np.full(words, 0.4), classes), random.permutation(size) % classes
    draws = (random.choice(words, random.integers(longest), p=dice[label]) for label in y)
    texts = (" ".join(f"{'wW'[random.integers(2)]}{word}" for word in draw) for draw in draws)
    return Corpus(tuple(f"c{label}" for label in y), tuple(texts))


def reference_logs(train, labels, test, options, key, alpha):
    counter = CountVectorizer(
        token_pattern=r"\w+", lowercase=options.lowercase, ngram_range=(1, options.ngrams), binary=options.presence
    )
    x = counter.fit_transform(train)
    common = np.flatnonzero(np.asarray(x.sum(axis=0)).ravel() >= options.min_count)
    return REFERENCES[key](alpha=alpha).fit(x[:, common], labels).predict_log_proba(counter.transform(test)[:, common])


def test_a_word_is_a_run_of_letters_marks_digits_or_underscores():
    text = "I'm 50%_a, cafe\u0301 हिन्दी!😀x"
    assert tokenize(text, PLAIN) == ["i", "m", "50", "_a", "café", "हिन्दी", "x"]
    assert [text[start:end] for start, end in spans(text)][-2:] == ["हिन्दी", "x"]
    assert tokenize("A b c", WordOptions(False, 3)) == ["A", "b", "c", "A b", "b c", "A b c"]


@pytest.mark.parametrize("key", REFERENCES)
@pytest.mark.parametrize("seed", range(12))
def test_naive_bayes_matches_scikit_learn(key, seed):
    corpus, test = random_corpus(seed, classes=2 + seed % 4), random_corpus(seed + 99, 20, words=70).texts
    options = WordOptions(seed % 2 == 0, 1 + seed % 3, 1 + seed // 4, seed % 5 == 0)
    alpha = Fraction(1 + seed % 5, 4)
    logs = [verdict.logs for verdict in judge(fit(corpus, options, BayesSettings(key, alpha)), test)]
    expected = reference_logs(corpus.texts, corpus.labels, test, options, key, float(alpha))
    np.testing.assert_allclose(logs, expected, rtol=0, atol=1e-9)


@pytest.mark.parametrize("key", REFERENCES)
@pytest.mark.parametrize(("options", "trial"), [(PLAIN, Trial()), (WordOptions(True, 2, 2), Trial(4, 20, 3))])
def test_each_fold_is_judged_by_a_model_that_saw_nothing_of_it(key, options, trial):
    corpus = random_corpus(1)
    found = cross_validate(corpus, options, BayesSettings(key), trial)
    texts, y = np.array(corpus.texts)[found.rows], found.only.actual
    fold_of, noisy = found.fold_of, mislabel(y, 3, trial)
    assert (noisy != y).mean() == trial.mislabelled / 100
    for fold in range(trial.folds):
        expected = reference_logs(
            texts[fold_of != fold], noisy[fold_of != fold], texts[fold_of == fold], options, key, 1
        )
        np.testing.assert_allclose(found.only.logs[fold_of == fold], expected, rtol=0, atol=1e-9)


def test_precision_recall_and_f1_match_scikit_learn():
    corpus = random_corpus(2)
    found = cross_validate(corpus, PLAIN, BayesSettings("bernoulli"), Trial())
    actual, predicted = found.only.actual, found.only.logs.argmax(axis=1)
    assert found.only.rates(None) == pytest.approx(
        precision_recall_fscore_support(actual, predicted, average="macro")[:3]
    )
    assert set(CorpusSheets(found).in_cell("bernoulli", 0, 1)[0]) == set(found.rows[(actual == 0) & (predicted == 1)])


@pytest.mark.parametrize("loss", ["hinge", "logistic"])
def test_gradients_match_finite_differences(loss):
    data, random = dataset(random_corpus(3, 20, words=15), PLAIN), np.random.default_rng(0)
    point, training = random.normal(size=(len(data.words) + 1, 3)), Training(loss, unit_length=False)
    by_weights, by_bias = gradient(data.x, LOSS[loss](data.x @ point[:-1] + point[-1], data.y)[1])
    differences = np.zeros_like(point)
    for at in np.ndindex(point.shape):
        nudge = np.zeros_like(point)
        nudge[at] = 1e-6
        up, down = (Linear(p[:-1], p[-1], training).loss(data.x, data.y) for p in (point + nudge, point - nudge))
        differences[at] = (up - down) / 2e-6
    np.testing.assert_allclose(np.vstack([by_weights, by_bias]), differences, atol=1e-7)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::UserWarning")
@pytest.mark.parametrize(("batch_size", "rate", "epochs"), [(0, 4, 600), (16, 2, 100), (1, 0.1, 50)])
@pytest.mark.parametrize(("loss", "penalty"), [("hinge", "l2"), ("logistic", "l2"), ("logistic", "l1")])
def test_the_objective_comes_within_two_percent_of_a_solver(loss, penalty, batch_size, rate, epochs):
    corpus, training = random_corpus(4, 120), Training(loss, penalty, 0.01, rate, batch_size, epochs)
    ours, data, c = fit(corpus, PLAIN, training).model, dataset(corpus, PLAIN), 1 / (0.01 * 120)
    if loss == "hinge":  # its intercept is penalised, which scaling makes negligible
        solver = LinearSVC(C=c, multi_class="crammer_singer", intercept_scaling=10, tol=1e-6, random_state=0)
    else:
        solver = LogisticRegression(
            C=c, l1_ratio=float(penalty == "l1"), solver="saga", tol=1e-7, max_iter=5_000, random_state=0
        )
    solver.fit(unit_length(data.x).toarray(), data.y)
    theirs = Linear(solver.coef_.T, solver.intercept_, training)
    objectives = [model.loss(data.x, data.y) + model.penalty for model in (ours, theirs)]
    assert objectives[0] == pytest.approx(objectives[1], rel=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("loss", ["hinge", "logistic"])
def test_the_defaults_come_within_three_percent_of_a_solver_on_a_small_corpus(loss):
    """One document is left over from batches of 64."""
    corpus, training = random_corpus(10, 129, classes=2, words=900, longest=25), Training(loss)
    data, c = dataset(corpus, PLAIN), 2 / (training.strength * 129)
    solver = SVC(C=c, kernel="linear", tol=1e-6) if loss == "hinge" else LogisticRegression(C=c, tol=1e-8)
    solver.fit(unit_length(data.x).toarray(), data.y)
    halves = np.array([-0.5, 0.5])  # its weights are the gap between those of our two classes
    models = fit(corpus, PLAIN, training).model, Linear(solver.coef_.T * halves, solver.intercept_ * halves, training)
    ours, theirs = (model.loss(data.x, data.y) + model.penalty for model in models)
    assert ours == pytest.approx(theirs, rel=0.03)


@pytest.mark.parametrize(
    ("size", "stated", "epochs"),
    [
        (100, {}, 2_500),
        (1_000, {}, 313),
        (100, {"batch_size": 0}, 5_000),
        (200, {"batch_size": 1}, 50),
        (100, {"epochs": 3}, 3),
    ],
)
def test_auto_epochs_give_enough_steps_and_stated_epochs_are_kept(size, stated, epochs):
    run = TrainingRun(random_corpus(0, size * 5 // 4, classes=2), PLAIN, Training(**stated), Trial())
    assert run.first.epochs == epochs


@pytest.mark.parametrize(("even", "sizes"), [(True, [43, 43, 44]), (False, [64, 64, 2])])
def test_an_epoch_takes_each_document_once(even, sizes):
    data = dataset(random_corpus(0, 130), PLAIN)
    descent = GradientDescent(data.x, data.y, 3, Training(even_batches=even))
    batches = [descent.step() for _ in sizes]
    assert list(map(len, batches)) == sizes
    assert sorted(np.concatenate(batches)) == list(range(130))


def test_a_released_project_gives_the_scores_that_it_gave():
    """Version 0.1.0 saved the subject lines with its default training, and printed these scores."""
    study = project.load_text(Path(__file__).parents[1] / "io/projects/version-2-linear.nbx")
    classifier = fit(study.corpus, study.words, study.training)
    scores = classifier.scores(classifier.data.vectorize(["free tickets for the team"]))
    assert scores[0] == pytest.approx([0.34189391522930834, -0.34189391522930834], rel=1e-12)


@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
@pytest.mark.parametrize("few_weights", [0, 6_000])
def test_shrinking_late_is_the_same_as_shrinking_every_weight_at_every_step(penalty, few_weights, monkeypatch):
    monkeypatch.setattr("nbexplorer.core.text.descent._FEW_WEIGHTS", few_weights)
    data, training = (
        dataset(random_corpus(5, 30), PLAIN),
        Training("logistic", penalty, 0.01, 1, 4, 3, bias_rate=1, unit_length=False),
    )
    descent, weights, bias = GradientDescent(data.x, data.y, 3, training), np.zeros((len(data.words), 3)), np.zeros(3)
    while not descent.ending:
        move = descent.watched_step()
        assert len(move.words) == len(set(data.x[move.documents].indices))
        x = data.x[move.documents]
        by_weights, by_bias = gradient(x, LOSS["logistic"](x @ weights + bias, data.y[move.documents])[1])
        weights, bias, shrink = weights - move.rate * by_weights, bias - move.rate * by_bias, move.rate * 0.01
        soft = np.sign(weights) * np.maximum(0, np.abs(weights) - shrink)
        weights = {"none": weights, "l1": soft, "l2": weights / (1 + shrink)}[penalty]
    np.testing.assert_allclose(descent.model().weights, weights, atol=1e-12)


def test_l1_gives_exact_zeros_and_l2_does_not():
    l1, l2 = (
        fit(random_corpus(6), PLAIN, Training("logistic", p, 0.02, epochs=50)).model.weights for p in ("l1", "l2")
    )
    assert 0.5 < (l1 == 0).mean() < 1
    assert l2.all()


def test_training_stops_at_the_stopping_loss_and_reports_divergence():
    corpus = random_corpus(7)
    assert (
        "stopping loss in epoch" in TrainingRun(corpus, PLAIN, Training(stop_loss=0.4), Trial()).advance(10**4).caption
    )
    with pytest.raises(InputError, match=r"diverged.*Lower the learning rate"):
        fit(corpus, PLAIN, Training(learning_rate=1e5))


@pytest.mark.slow
def test_regularization_mends_overfitting():
    corpus = random_corpus(8, 500, 2, words=900, longest=30)
    sheet = overfitting_sheet(overfitting(corpus, PLAIN, Training(epochs=50), [], Trial(mislabelled=30)))
    _, training, held_out = (column.cells for column in sheet.columns)
    assert training[0] > held_out[0] + 10
    assert max(held_out) > held_out[0] + 5


def test_the_worked_solution_shows_each_smoothed_count():
    text = solutions.as_text(solve(fit(NOTES, PLAIN, BayesSettings()), "win lunch now zebra"))
    assert "2/5 · (3 + 1)/(6 + 1 × 6) · (0 + 1)/(6 + 1 × 6) · (1 + 1)/(6 + 1 × 6) = 1/540" in text
    assert "Skipped as unknown: “zebra”" in text


@pytest.mark.parametrize("key", REFERENCES)
@pytest.mark.parametrize("corpus", [NOTES, random_corpus(9)])
def test_the_worked_solution_ends_in_the_answer(key, corpus):
    classifier, message = fit(corpus, PLAIN, BayesSettings(key)), f"{corpus.texts[1]} {corpus.texts[2]}"
    worked = [
        [t for t in line if isinstance(t, Number)][-1].value for line in solve(classifier, message).steps[-1].equations
    ]
    assert list(map(float, worked)) == pytest.approx(sorted(np.exp(judge(classifier, [message])[0].logs), reverse=True))


@pytest.mark.parametrize("key", REFERENCES)
def test_without_smoothing_the_solution_points_at_the_zero(key):
    classifier = fit(NOTES, PLAIN, BayesSettings(key, Fraction(0)))
    step = solve(classifier, "win " * 30 + "lunch").folded().steps[0]
    assert "P(“lunch” | spam) = 0 rules out spam" in step.note
    assert any(map(is_zero, step.equations[1]))
    ruled_out, impossible = judge(classifier, ["win lunch", "cash lunch"])
    assert (ruled_out.headline, ruled_out.number(1), impossible.headline) == ("ham", "0", "undefined")


def test_bernoulli_without_smoothing_can_require_a_word():
    classifier = fit(NOTES, PLAIN, BayesSettings("bernoulli", Fraction(0)))
    assert [verdict.headline for verdict in judge(classifier, ["win", "win cash"])] == ["ham", "spam"]
    assert "P(no “cash” | spam) = 0" in solve(classifier, "win").steps[0].note
    assert "infinite" in rank_words(classifier, 1, "").caption


def test_unknown_words_give_the_prior_and_long_messages_never_round_to_certainty():
    unknown, long = judge(fit(NOTES, PLAIN, BayesSettings()), ["zebra", "cash " * 2_000])
    assert (unknown.number(0), unknown.contributions()[0].size) == ("0.6", None)
    assert "prior" in unknown.note
    assert (long.number(0), long.number(1)) == ("1.1e-1088", "1 − 1.1e-1088")


def test_the_pulls_add_up_to_the_log_odds():
    (verdict,) = judge(fit(NOTES, WordOptions(ngrams=2), BayesSettings()), ["Win cash now, team!"])
    assert sum(pull.size for pull in verdict.contributions()) + np.log(2 / 3) == pytest.approx(np.diff(verdict.logs)[0])


@pytest.mark.parametrize("key", REFERENCES)
def test_generated_documents_use_the_words_of_their_class(key):
    texts = generate(fit(NOTES, PLAIN, BayesSettings(key, Fraction(0))), 1, 0).columns[0].cells
    assert set(" ".join(texts).split()) == {"win", "cash", "now"}


def test_the_subject_lines_give_exactly_the_spam_table():
    study = text_samples()["subject_lines"].study
    assert len(set(study.corpus.texts)) == 100
    assert count_table(study.corpus, study.features).same_as(samples()["spam"].study.table)
    by_label = count_table(study.corpus, replace(study.features, words=("Click Here", " ", "label"), positive=""))
    assert by_label.names == ("Click Here", "Label", "Caps", "Label (2)")


@pytest.mark.parametrize(
    ("labels", "texts", "message"),
    [("", [], "no labelled documents"), ("ab", ["", "?"], "vocabulary is empty")],
)
def test_a_corpus_that_teaches_nothing_says_why(labels, texts, message):
    with pytest.raises(InputError, match=message):
        fit(Corpus(tuple(labels), tuple(texts)), PLAIN, BayesSettings())


@pytest.mark.parametrize("learner", [BayesSettings(), BayesSettings("bernoulli", Fraction(0)), Training(epochs=2)])
def test_folds_may_lack_a_class_or_every_word(learner):
    corpus = Corpus(("a", "b", ""), ("x", "", "unlabelled"))
    assert cross_validate(corpus, PLAIN, learner, Trial()).only.accuracy == 0


def test_a_feature_is_named_for_what_it_looks_for():
    assert count_table(NOTES, Features(("£100", "WIN cash"))).names == ("100", "WIN cash", "Label")


def test_han_and_kana_give_a_word_for_each_character_and_hangul_does_not():
    text = "iPhone很好。ビールか\u3099飲みたい 𠮷2 한국어"
    words = ["iphone", *"很好ビールが飲みたい𠮷2", "한국어"]
    assert tokenize(text, PLAIN) == words
    assert [unicodedata.normalize("NFC", text[start:end].lower()) for start, end in spans(text)] == words
    assert count_table(Corpus(("a", "b"), ("足球队", "球足")), Features(("足球",))).names[0] == "足球"


def test_the_dotted_capital_i_lower_cases_to_a_plain_i():
    assert tokenize("İndirim İNDİRİM I\u0307ndirim", PLAIN) == ["indirim"] * 3
    assert tokenize("İndirim", WordOptions(lowercase=False)) == ["İndirim"]
    classifier = fit(Corpus(("a", "b"), ("indirim", "ders")), PLAIN, BayesSettings())
    assert rank_words(classifier, 0, "İNDİRİM").sheet.columns[0].cells == ["indirim"]


@given(st.text("aİ球か\u3099\u0301\u0323\ufe0f ｶﾞ・ー.\uf900"))
@settings(derandomize=True, database=None)
def test_there_is_a_span_for_every_word(text):
    assert len(spans(text)) == len(tokenize(text, PLAIN))


def test_one_document_can_not_be_cross_validated():
    with pytest.raises(InputError, match="at least 2"):
        cross_validate(Corpus(("a",), ("x",)), PLAIN, Training(), Trial())


@pytest.mark.parametrize(
    "learner", [BayesSettings(), BayesSettings("bernoulli", Fraction(0)), Training(batch_size=7, epochs=2)], ids=str
)
def test_working_in_blocks_changes_no_number(monkeypatch, learner):
    def numbers():
        corpus = random_corpus(3, 60)
        held_out = cross_validate(corpus, PLAIN, learner, Trial()).only
        return held_out.logs, fit(corpus, PLAIN, learner).weight_gaps(1)

    whole = numbers()
    monkeypatch.setattr("nbexplorer.core.basics.blocks._CELLS", 40)
    monkeypatch.setattr("nbexplorer.core.text.descent._SMALL_BATCH", 0)
    for in_blocks, at_once in zip(numbers(), whole, strict=True):
        np.testing.assert_allclose(in_blocks, at_once, rtol=1e-12)


@pytest.mark.parametrize(
    ("part", "remedy"),
    [("WORD", "Use fewer documents"), ("COUNT", "Use fewer documents"), ("CLASS", "Raise the minimum count")],
)
def test_a_corpus_too_large_to_count_is_refused(monkeypatch, part, remedy):
    monkeypatch.setattr(f"nbexplorer.core.text.dataset._BYTES_PER_{part}", 10**9)
    with pytest.raises(InputError, match=f"memory.*{remedy}"):
        fit(random_corpus(3), PLAIN, BayesSettings())
