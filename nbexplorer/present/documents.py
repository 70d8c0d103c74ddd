"""Documents as sheets: a corpus, the verdicts on new ones, and random ones."""

from collections.abc import Sequence

import numpy as np

from nbexplorer.core.basics.formats import UNDEFINED
from nbexplorer.core.basics.numbers import from_log
from nbexplorer.core.text.bayes import TextNaiveBayes
from nbexplorer.core.text.classifier import Classifier
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.settings import TITLES
from nbexplorer.core.text.verdicts import Verdict
from nbexplorer.present.sheet import Column, Kind, Sheet


def corpus_sheet(corpus: Corpus) -> Sheet:
    return Sheet("Corpus", [Column("Label", corpus.labels, key="label"), Column("Text", corpus.texts, key="text")])


def verdicts_sheet(classifier: Classifier, verdicts: Sequence[Verdict], first: Sequence[Column] = ()) -> Sheet:
    """A row for each verdict: any `first` columns, the text, the prediction, and each class's probability or score."""
    columns = [
        *first,
        Column("Text", [verdict.text for verdict in verdicts], key="text"),
        Column("Prediction", [" or ".join(verdict.best) or UNDEFINED for verdict in verdicts], key="prediction"),
    ]
    for at, name in enumerate(classifier.data.classes):
        if classifier.model.gives_probabilities:
            cells = [from_log(verdict.logs[at]) if verdict.best else UNDEFINED for verdict in verdicts]
            columns.append(Column(f"P({name})", cells, Kind.PROBABILITY))
        else:
            columns.append(Column(f"score({name})", [float(verdict.scores[at]) for verdict in verdicts], Kind.NUMBER))
    return Sheet("Predictions", columns)


_DRAWN = 8


def generate(classifier: Classifier, label: int, seed: int) -> Sheet:
    """A few random documents of one class."""
    data, model = classifier.data, classifier.model
    assert isinstance(model, TextNaiveBayes)
    name, random = data.classes[label], np.random.default_rng([seed, label])
    texts = [" ".join(data.words[word] for word in model.draw(label, random)) for _ in range(_DRAWN)]
    note = f"{TITLES[model.key]} Naive Bayes draws each word independently, so these have no grammar."
    return Sheet("Random documents", [Column(f"Random documents of class {name}", texts, key="text")], note)
