"""Drawing documents from a Naive Bayes model."""

import numpy as np

from nbexplorer.core.text.bayes import TextNaiveBayes
from nbexplorer.core.text.classifier import Classifier
from nbexplorer.core.text.settings import TITLES
from nbexplorer.present.sheet import Column, Sheet

_DRAWN = 8


def generate(classifier: Classifier, label: int, seed: int) -> Sheet:
    """A few random documents of one class."""
    data, model = classifier.data, classifier.model
    assert isinstance(model, TextNaiveBayes)
    name, random = data.classes[label], np.random.default_rng([seed, label])
    texts = [" ".join(data.words[word] for word in model.draw(label, random)) for _ in range(_DRAWN)]
    note = f"{TITLES[model.key]} Naive Bayes draws each word independently, so these have no grammar."
    return Sheet("Random documents", [Column(f"Random documents of class {name}", texts, key="text")], note)
