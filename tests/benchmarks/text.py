"""The classifiers of documents, beside scikit-learn's pipelines. Both start from the raw text."""

import time

import numpy as np

import nbexplorer
from nbexplorer.core.text.classifier import fit
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.settings import Training, WordOptions
from tests.benchmarks.measure import documents, in_turn, line


def run(_folder):
    yield from naive_bayes()
    yield from linear(1_000)
    yield from linear(20_000)


def linear(count):
    """Each side with its own defaults, in CPU time, and how far above the exact solver's objective it ends."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import SGDClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import Normalizer
    from sklearn.svm import LinearSVC

    frame, strength = documents(count), Training().strength
    words = make_pipeline(CountVectorizer(token_pattern=r"\w+"), Normalizer())
    start = time.process_time()
    classifier = fit(Corpus(tuple(frame.label), tuple(frame.text)), WordOptions(), Training())
    middle = time.process_time()
    x = words.fit_transform(frame.text)
    sgd = SGDClassifier(alpha=strength / 2, random_state=0).fit(x, frame.label)
    end = time.process_time()
    exact = LinearSVC(C=2 / (strength * count), loss="hinge", intercept_scaling=3, max_iter=100_000).fit(x, frame.label)

    def objective(solver):
        """Its weights are the gap between those of our two classes, which halves the penalty."""
        margins = np.where(frame.label == "spam", 1, -1) * solver.decision_function(x)
        return np.maximum(0, 1 - margins).mean() + strength / 4 * (solver.coef_**2).sum()

    ours = classifier.model.loss(classifier.data.x, classifier.data.y) + classifier.model.penalty
    our_gap, their_gap = (100 * (each / objective(exact) - 1) for each in (ours, objective(sgd)))
    yield line(f"Linear fit, {count:,} documents", middle - start, "SGDClassifier", end - middle)
    yield line("Its objective, above LinearSVC's", our_gap, "SGDClassifier", their_gap, unit="%")


def naive_bayes():
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.model_selection import cross_val_score
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    pipeline = make_pipeline(CountVectorizer(token_pattern=r"\w+"), MultinomialNB())
    many, few, asked = documents(100_000), documents(5_000), ["w1 w2 w2 w30"]
    works = {
        "ours": lambda: nbexplorer.fit_text(many).predict(asked)[["P(ham)", "P(spam)"]],
        "theirs": lambda: pipeline.fit(many.text, many.label).predict_proba(asked),
    }
    seconds, results = in_turn(works, rounds=3)
    assert np.allclose(*results.values(), rtol=1e-9)
    yield line("Multinomial fit, 100,000 documents", seconds["ours"], "scikit-learn", seconds["theirs"])

    works = {
        "ours": lambda: nbexplorer.fit_text(few).cross_validate(10)["accuracy"].item(),
        "theirs": lambda: cross_val_score(pipeline, few.text, few.label, cv=10).mean(),
    }
    seconds, results = in_turn(works, rounds=5)
    assert np.isclose(*results.values(), atol=0.02)  # the folds are dealt differently
    yield line("Its 10-fold cross-validation, 5,000 documents", seconds["ours"], "scikit-learn", seconds["theirs"])
