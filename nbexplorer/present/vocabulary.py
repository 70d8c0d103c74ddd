"""What classifiers have learned, word by word."""

from dataclasses import dataclass, replace

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.text.classifier import Classifier
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.dataset import Dataset, dataset
from nbexplorer.core.text.linear import Linear
from nbexplorer.core.text.settings import TITLES, WordOptions
from nbexplorer.core.text.tokens import lower_case
from nbexplorer.core.text.wording import brief, quoted
from nbexplorer.present.sheet import Column, Kind, NumberCells, Sheet

_RANKED = 40
_PLOTTED = 2_000


def vocabulary_size(corpus: Corpus, options: WordOptions) -> int:
    return len(dataset(corpus, options).words)


def parameters_sheet(classifier: Classifier) -> Sheet:
    """Every word, alphabetically, with its count and its estimate or weight in each class."""
    data = classifier.data
    order = np.array(sorted(range(len(data.words)), key=data.words.__getitem__))
    columns = [Column("Word", _words(data, order), key="word")]
    for label, name in enumerate(data.classes):
        columns.append(Column(f"count({name})", NumberCells(_counts(classifier)[order, label]), Kind.COUNT))
    columns += [_parameters(classifier, order, label) for label in range(len(data.classes))]
    return Sheet("Words", columns)


@dataclass(frozen=True, eq=False)
class WordRanking:
    """The vocabulary in the order of how strongly each word favours one class."""

    key: str
    title: str
    ranking: list[tuple[str, float]]  # the first few, for a plot
    sheet: Sheet
    caption: str


def rank_words(classifier: Classifier, label: int, search: str) -> WordRanking:
    """The words by their weight gap for a class. The sheet has only those that contain `search`."""
    data, model = classifier.data, classifier.model
    gaps, counts = classifier.weight_gaps(label), _counts(classifier)
    order = np.lexsort((-counts[:, label], -gaps))
    top = order[np.isfinite(gaps[order]) & (gaps[order] > 0)][:_RANKED]
    if wanted := _for_search(labels.clean(search)):
        order = _matches(data, order, wanted)
        caption = f"{quoted(search.strip())} is in {labels.counted(len(order), 'word')} of the vocabulary."
    else:
        caption = _ranking_caption(classifier, label, gaps, int(order[0]))
    if isinstance(model, Linear):
        parameter, measure, heading = "Weight", "Weight gap", "Gap"
    else:
        parameter, measure, heading = "Probability", "Log odds", "Log odds"
    own = counts[order, label]
    columns = [
        Column("Word", _words(data, order), key="word"),
        Column("In class", own.tolist(), Kind.COUNT),
        Column("In others", (counts.sum(axis=1)[order] - own).tolist(), Kind.COUNT),
        replace(_parameters(classifier, order, label), heading=parameter),
        Column(heading, gaps[order].tolist(), Kind.NUMBER),
    ]
    ranking = list(zip(_words(data, top), gaps[top].tolist(), strict=True))
    return WordRanking(
        model.key, f"{measure} for {brief(data.classes[label])}", ranking, Sheet("Words", columns), caption
    )


def _for_search(text: str) -> str:
    return lower_case(text).casefold()


def _matches(data: Dataset, order: Array, wanted: str) -> Array:
    """The words in `order` that contain `wanted`, with those that equal it first."""
    folded = [_for_search(word) for word in data.words]
    found = [word for word in order.tolist() if wanted in folded[word]]
    return np.array(sorted(found, key=lambda word: folded[word] != wanted), dtype=int)


def _ranking_caption(classifier: Classifier, label: int, gaps: Array, first: int) -> str:
    data, model, name = classifier.data, classifier.model, brief(classifier.data.classes[label])
    if len(data.classes) == 1:
        return "With only one class, no word is evidence for or against it."
    if gaps[first] > 0:
        sentences = [
            f"{quoted(data.words[first])} is the strongest evidence for {name} rather than {_rival(data, label)}."
        ]
    else:
        sentences = [f"No word is evidence for {name}."]
    if infinite := int(np.isposinf(gaps).sum()):
        sentences.append(f"With α = 0 the log odds of {labels.counted(infinite, 'word')} are infinite, so not plotted.")
    if isinstance(model, Linear):
        unused = (~model.weights.any(axis=1)).sum()
        sentences.append(f"{unused:,} of {len(data.words):,} words have weights of exactly 0.")
    return " ".join(sentences)


@dataclass(frozen=True, eq=False)
class Agreement:
    """The commonest words' log odds under Naive Bayes (x) against their weight gaps in the linear classifier (y)."""

    x_label: str
    y_label: str
    words: list[str]
    x: Array
    y: Array
    sheet: Sheet  # of all words
    caption: str


def agreement(bayes: Classifier, linear: Classifier, label: int) -> Agreement:
    bayes.data.corpus.check_several_classes()
    data, x, y = bayes.data, bayes.weight_gaps(label), linear.weight_gaps(label)
    name, totals = brief(data.classes[label]), data.counts.sum(axis=1)
    order = np.argsort(-totals, kind="stable")
    shown = order[np.isfinite(x[order])][:_PLOTTED]
    if not len(shown):
        raise InputError("With α = 0, every word's log odds are infinite. Raise α above 0.")
    opposed = np.sign(x[shown]) * np.sign(y[shown]) < 0
    caption = (
        f"The two classifiers favour different classes for {opposed.sum():,} of the"
        f" {labels.counted(len(shown), 'word')} plotted. Naive Bayes weighs each word alone; the linear classifier"
        " gives a word weight only if the other words don't already settle the class."
    )
    columns = [
        Column("Word", _words(data, order), key="word"),
        Column("Count", totals[order].tolist(), Kind.COUNT),
        Column("Log odds", x[order].tolist(), Kind.NUMBER),
        Column("Weight gap", y[order].tolist(), Kind.NUMBER),
    ]
    return Agreement(
        f"{TITLES[bayes.model.key]} log odds for {name}",
        f"Linear weight for {name} minus {_rival(data, label)}'s",
        _words(data, shown),
        x[shown],
        y[shown],
        Sheet("Log odds and weights", columns),
        caption,
    )


def _words(data: Dataset, columns: Array) -> list[str]:
    return [data.words[column] for column in columns.tolist()]


def _counts(classifier: Classifier) -> Array:
    return classifier.data.counts if isinstance(classifier.model, Linear) else classifier.model.counts


def _parameters(classifier: Classifier, words: Array, label: int) -> Column:
    model, name = classifier.model, classifier.data.classes[label]
    if isinstance(model, Linear):
        return Column(f"weight({name})", NumberCells(model.weights[words, label]), Kind.NUMBER)
    estimates = np.exp(model.of_class(label).log_estimates[words, 0])
    return Column(f"P(word | {name})", NumberCells(estimates), Kind.PROBABILITY)


def _rival(data: Dataset, label: int) -> str:
    return brief(data.classes[1 - label]) if len(data.classes) == 2 else "the next class"
