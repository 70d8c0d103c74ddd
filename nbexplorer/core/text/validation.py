"""Cross-validation. Documents are tokenized once, but each fold's vocabulary comes from its training documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbexplorer.core.basics import labels, progress
from nbexplorer.core.basics.blocks import blocks
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.text.bayes import MODELS
from nbexplorer.core.text.classifier import Classifier, Model, learn
from nbexplorer.core.text.corpus import UNLABELLED, Corpus, HeldOutCorpus
from nbexplorer.core.text.dataset import dataset
from nbexplorer.core.text.descent import train
from nbexplorer.core.text.matrices import class_counts
from nbexplorer.core.text.settings import TITLES, BayesSettings, Learner, Trial, WordOptions
from nbexplorer.core.text.wording import quoted
from nbexplorer.core.validation import differences
from nbexplorer.core.validation.costs import choices, decided, total_cost
from nbexplorer.core.validation.metrics import Predictions, log_posteriors
from nbexplorer.present.sheet import UNDEFINED, Column, Kind, Sheet, from_rows

NO_PROBABILITIES = (
    "Hinge loss gives no probabilities, so the linear classifier takes the highest score whatever the costs and the"
    " threshold. With logistic loss it follows them."
)


def stratified_folds(y: Array, folds: int, seed: int) -> Array:
    """Each document's fold. Each class is spread as evenly as it can be."""
    shuffled = np.random.default_rng([seed, 0]).permutation(len(y))
    fold_of = np.empty(len(y), dtype=np.intp)
    fold_of[np.lexsort((shuffled, y))] = np.arange(len(y)) % folds
    return fold_of


def mislabel(y: Array, classes: int, trial: Trial) -> Array:
    """The labels, with a share of them changed to another class at random."""
    if classes == 1:
        return y
    random, noisy = np.random.default_rng([trial.seed, 1]), y.copy()
    chosen = random.permutation(len(y))[: round(len(y) * trial.mislabelled / 100)]
    noisy[chosen] = (y[chosen] + random.integers(1, classes, len(chosen))) % classes
    return noisy


def predictions(scores: Array, y: Array) -> Predictions:
    """The predictions that follow from the scores, which are overwritten by their log posteriors."""
    for block in blocks(*scores.shape):
        scores[block] = log_posteriors(scores[block])
    return Predictions(y, np.ones(len(y)), scores)


@dataclass(frozen=True, eq=False)
class Validation:
    """One classifier's predictions for labelled documents that it did not learn from."""

    key: str
    classes: tuple[str, ...]
    corpus: Corpus
    rows: Array  # those of the corpus that were judged
    held_out: Predictions
    gives_probabilities: bool
    fold_of: Array | None = None  # each document's fold; None for test documents
    costs: Costs | None = None

    @property
    def positive(self) -> int | None:
        """The class that the costs are about, if there is one."""
        if self.costs is None or self.costs.positive not in self.classes:
            return None
        return self.classes.index(self.costs.positive)

    def deciding(self, costs: Costs | None, learned_threshold: float | None = None) -> "Validation":
        """With the predictions that these costs call for. Nothing is trained again.

        In folds, each learns its threshold from the others. Test documents take the one learned from the corpus.
        """
        followed = costs if self.gives_probabilities else None
        if self.fold_of is None:
            chosen = choices(self.held_out.logs, self.classes, followed, learned_threshold)
            held_out = replace(self.held_out, chosen=chosen)
        else:
            held_out = decided(self.held_out, self.classes, followed, self.fold_of)
        return replace(self, held_out=held_out, costs=costs)

    def scores(self, level: float | None = None) -> dict[str, float]:
        """The scores under their JSON keys. Precision, recall and F1 are the positive class's, or the mean of all."""
        rates = dict(zip(("precision", "recall", "f1"), self.held_out.rates(self.positive), strict=True))
        scores = {"accuracy": self.held_out.accuracy, **rates, "undefined": self.held_out.undefined}
        if level:
            scores["low"], scores["high"] = differences.accuracy_interval(self.held_out, level)
        if self.costs:
            scores["cost"] = total_cost(self.held_out, self.classes, self.costs)
        return scores

    def cases(self, actual: int, predicted: int) -> tuple[Array, Sheet]:
        """The documents behind a cell of the confusion matrix: which rows of the corpus they are, and as a sheet."""
        corpus, names = self.corpus, (*self.classes, UNDEFINED)
        rows = np.sort(self.rows[(self.held_out.actual == actual) & self.held_out.votes[:, predicted]])
        title = f"{labels.counted(len(rows), 'document')} labelled {names[actual]}, predicted {names[predicted]}"
        columns = [
            Column("Number", [str(row + 1) for row in rows]),
            Column("Text", [corpus.texts[r] for r in rows], key="text"),
        ]
        return np.isin(np.arange(len(corpus)), rows), Sheet(f"{TITLES[self.key]}: {title}", columns)


def cross_validate(corpus: Corpus, options: WordOptions, learner: Learner, trial: Trial) -> Validation:
    """Predict each fold from the others. With fewer documents than folds, each document is a fold."""
    data = dataset(corpus, options).in_fixed_order
    data.check()
    if len(data.y) == 1:
        raise InputError("Cross-validation needs at least 2 labelled documents: one to learn from, one to hold out.")
    x, classes, folds = data.x, len(data.classes), min(trial.folds, len(data.y))
    y, fold_of = mislabel(data.y, classes, trial), stratified_folds(data.y, folds, trial.seed)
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
                model = train(x[rest][:, known], y[rest], classes, learner)
        scores[held] = model.scores(test)
        del model  # before the next is made
    held_out = predictions(scores, data.y)
    return Validation(learner.key, data.classes, corpus, data.rows, held_out, learner.gives_probabilities, fold_of)


def hold_out(
    corpus: Corpus, options: WordOptions, learner: Learner, trial: Trial, test: HeldOutCorpus | None
) -> Validation:
    """The predictions for the test documents, after learning from the whole corpus. With none, cross-validate."""
    if test is None:
        return cross_validate(corpus, options, learner, trial)
    data = dataset(corpus, options).in_fixed_order
    data.check()
    check_test(test, data.classes)
    model = learn(data.x, mislabel(data.y, len(data.classes), trial), len(data.classes), learner)
    found = evaluate(Classifier(data, model), test.corpus)
    assert found is not None
    return found


def check_test(test: HeldOutCorpus, classes: Sequence[str]) -> None:
    """Refuse test documents of which none can be marked right or wrong."""
    if not set(test.corpus.classes) & set(classes):
        known = labels.listing([quoted(name) for name in classes], "or", 5)
        raise InputError(f"No document in {test.name} is labelled {known}, so there is nothing to validate on.")


def remarks_on_test(test: Corpus, classes: Sequence[str]) -> list[str]:
    """A sentence on the documents that the accuracy leaves out, if there are labels and it leaves any out."""
    left_out = int(np.count_nonzero(test.targets(classes) == UNLABELLED))
    if not (test.classes and left_out):
        return []
    return [f"The accuracy leaves out {labels.counted(left_out, 'test document')} with no label or an unknown one."]


def evaluate(classifier: Classifier, test: Corpus) -> Validation | None:
    """The predictions for the test documents whose label is one of the classifier's classes; None if none is."""
    targets = test.targets(classifier.data.classes)
    rows = np.flatnonzero(targets != UNLABELLED)
    if not len(rows):
        return None
    scores = classifier.scores(classifier.data.vectorize([test.texts[row] for row in rows.tolist()]))
    model, held_out = classifier.model, predictions(scores, targets[rows])
    found = Validation(model.key, classifier.data.classes, test, rows, held_out, model.gives_probabilities)
    return found.deciding(classifier.costs, classifier.learned_threshold)


def scores_sheet(found: Sequence[Validation], label: int | None = None, level: float | None = None) -> Sheet:
    """A row of percentages for each classifier, with the accuracy's interval at any `level`, and any cost.

    Precision, recall and F1 are one class's, or the mean of all.
    """
    names = ["Accuracy", "Low", "High"] if level else ["Accuracy"]
    layout = [("Classifier", "classifier", Kind.TEXT)]
    layout += [(name, name.lower(), Kind.PERCENT) for name in (*names, "Precision", "Recall", "F1")]
    if found[0].costs:
        layout.append(("Cost", "cost", Kind.AMOUNT))
    rows = []
    for each in found:
        bounds = differences.accuracy_interval(each.held_out, level) if level else ()
        rates = [each.held_out.accuracy, *bounds, *each.held_out.rates(label)]
        row = [TITLES[each.key], *(100 * rate for rate in rates)]
        if each.costs:
            row.append(total_cost(each.held_out, each.classes, each.costs))
        rows.append(row)
    return from_rows("Held-out scores", layout, rows)


def confusion_sheet(found: Sequence[Validation]) -> Sheet:
    """The classifiers' confusion matrices, one under another. A tie is shared between its classes."""
    classes = found[0].classes
    names = (*classes, UNDEFINED) if any(v.held_out.undefined for v in found) else classes
    stacked = np.vstack([v.held_out.confusion for v in found])
    columns = [
        Column("Classifier", [TITLES[v.key] for v in found for _ in classes], key="classifier"),
        Column("Labelled", classes * len(found)),
        *(Column(f"Predicted {name}", stacked[:, at].tolist(), Kind.AMOUNT) for at, name in enumerate(names)),
    ]
    return Sheet("Confusion matrices", columns)


def caption(found: Sequence[Validation], level: float | None = None) -> str:
    """Sentences on the most accurate classifier, the commonest class and, at any `level`, whether the lead is noise."""
    best = max(found, key=lambda v: v.held_out.accuracy)
    leaders = [TITLES[v.key] for v in found if v.held_out.accuracy == best.held_out.accuracy]
    sizes = np.bincount(best.held_out.actual)
    documents = "the test documents" if best.fold_of is None else "held-out documents"
    sentences = [
        f"Best on {documents}: {labels.listing(leaders)}, with {best.held_out.accuracy:.1%} right.",
        f"Always answering {quoted(best.classes[sizes.argmax()])} gets {sizes.max() / sizes.sum():.1%}.",
    ]
    if best.fold_of is None:
        sentences += remarks_on_test(best.corpus, best.classes)
    if level:
        sentences.append(differences.sentence({TITLES[each.key]: each.held_out for each in found}, level))
    return " ".join(filter(None, sentences))
