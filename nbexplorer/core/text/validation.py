"""Validating a corpus's classifiers: in folds, or on test documents.

Documents are tokenized once, but each fold's vocabulary comes from its training documents.
"""

from collections.abc import Sequence

import numpy as np

from nbexplorer.core.basics import factorize, labels, progress
from nbexplorer.core.basics.blocks import blocks
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.text.bayes import MODELS
from nbexplorer.core.text.classifier import Classifier, Model, learn
from nbexplorer.core.text.corpus import UNLABELLED, Corpus, HeldOutCorpus
from nbexplorer.core.text.dataset import Dataset, dataset
from nbexplorer.core.text.descent import Outset, train
from nbexplorer.core.text.matrices import class_counts
from nbexplorer.core.text.settings import BayesSettings, Learner, Trial, WordOptions
from nbexplorer.core.text.wording import quoted
from nbexplorer.core.validation.metrics import Predictions, log_posteriors
from nbexplorer.core.validation.results import Validation


def label_variable(classes: tuple[str, ...]) -> Variable:
    return Variable("The label", classes)


def stratified_folds(y: Array, folds: int, seed: int) -> Array:
    """Each document's fold. Each class is spread as evenly as it can be."""
    shuffled = np.random.default_rng([seed, 0]).permutation(len(y))
    fold_of = np.empty(len(y), dtype=np.intp)
    fold_of[np.lexsort((shuffled, y))] = np.arange(len(y)) % folds
    return fold_of


def folds_of(data: Dataset, folds: int, trial: Trial) -> Array:
    """Each document's fold, of at most so many. Copies share one, so that none is both learned and tested."""
    groups, first = factorize.number(data.rows if trial.splits_copies else data.corpus.originals[data.rows])
    return np.asarray(stratified_folds(data.y[first], folds, trial.seed)[groups])


def mislabel(y: Array, classes: int, trial: Trial) -> Array:
    """The labels, with a share of them changed to another class at random."""
    if classes == 1:
        return y
    random, noisy = np.random.default_rng([trial.seed, 1]), y.copy()
    chosen = random.permutation(len(y))[: round(len(y) * trial.mislabelled / 100)]
    noisy[chosen] = (y[chosen] + random.integers(1, classes, len(chosen))) % classes
    return noisy


def predictions(scores: Array, y: Array, are_probabilities: bool = True) -> Predictions:
    """The predictions that follow from the scores, which are overwritten by their log posteriors."""
    for block in blocks(*scores.shape):
        scores[block] = log_posteriors(scores[block])
    return Predictions(y, np.ones(len(y)), scores, are_probabilities=are_probabilities)


def cross_validate(corpus: Corpus, options: WordOptions, learner: Learner, trial: Trial) -> Validation[Corpus]:
    """Predict each fold from the others. With fewer documents than folds, each document is a fold."""
    data = dataset(corpus, options).in_fixed_order
    data.check()
    x, classes, fold_of = data.x, len(data.classes), folds_of(data, trial.folds, trial)
    y, folds = mislabel(data.y, classes, trial), int(fold_of.max()) + 1
    if folds == 1:
        raise InputError(
            "Cross-validation needs at least 2 labelled documents that differ: one to learn from, one to hold out."
        )
    word_totals: Array = x.sum(axis=0)
    scores = np.zeros((len(y), classes))
    if isinstance(learner, BayesSettings):
        kind = MODELS[learner.key]
        all_counts = class_counts(kind.inputs(x), y, classes)
    for fold in progress.track(range(folds)):
        held, rest = np.flatnonzero(fold_of == fold), np.flatnonzero(fold_of != fold)
        test = x[held]
        known = np.flatnonzero(word_totals - test.sum(axis=0) >= options.min_count)
        test = test[:, known]
        model: Model
        if isinstance(learner, BayesSettings):  # subtracting one fold is quicker than counting all the others
            counts = all_counts[known]
            counts -= class_counts(kind.inputs(test), y[held], classes)
            model = kind(np.bincount(y[rest], minlength=classes), counts, learner.alpha)
        else:
            with progress.portion(fold, folds):
                model = train(x[rest][:, known], y[rest], classes, learner, Outset.of(data, learner, rest, known))
        scores[held] = model.scores(test)
        del model  # before the next is made
    held_out = {learner.key: predictions(scores, data.y, learner.gives_probabilities)}
    return Validation(corpus, label_variable(data.classes), data.rows, fold_of, folds, held_out)


def hold_out(
    corpus: Corpus, options: WordOptions, learner: Learner, trial: Trial, test: HeldOutCorpus | None
) -> Validation[Corpus]:
    """The predictions for the test documents, after learning from the whole corpus. With none, cross-validate."""
    if test is None:
        return cross_validate(corpus, options, learner, trial)
    data = dataset(corpus, options).in_fixed_order
    data.check()
    check_test(test, data.classes)
    model = learn(data.x, mislabel(data.y, len(data.classes), trial), len(data.classes), learner, data)
    found = evaluate(Classifier(data, model), test.corpus)
    assert found is not None
    return found


def check_test(test: HeldOutCorpus, classes: Sequence[str]) -> None:
    """Refuse test documents of which none can be marked right or wrong."""
    if not set(test.corpus.classes) & set(classes):
        known = labels.listing([quoted(name) for name in classes], "or", 5)
        raise InputError(f"No document in {test.name} is labelled {known}, so there is nothing to validate on.")


def evaluate(classifier: Classifier, test: Corpus) -> Validation[Corpus] | None:
    """The predictions for the test documents whose label is one of the classifier's classes; None if none is."""
    targets = test.targets(classifier.data.classes)
    rows = np.flatnonzero(targets != UNLABELLED)
    if not len(rows):
        return None
    scores = classifier.scores(classifier.data.vectorize([test.texts[row] for row in rows.tolist()]))
    model = classifier.model
    held_out = {model.key: predictions(scores, targets[rows], model.gives_probabilities)}
    found = Validation(test, label_variable(classifier.data.classes), rows, np.zeros_like(rows), 1, held_out)
    return found.deciding(classifier.costs, {model.key: classifier.learned_threshold})
