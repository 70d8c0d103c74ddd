"""One split of the documents, for experiments that train many times or step by step."""

import numpy as np

from nbexplorer.core.text.classifier import Model
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.dataset import dataset
from nbexplorer.core.text.settings import Trial, WordOptions
from nbexplorer.core.text.validation import deal, mislabel, predictions

_PARTS = 5
FEWEST = 10  # documents: a corpus small enough to work by hand is trained on whole


class Split:
    """A fifth of the documents held out, truly labelled. The rest give the vocabulary, and may be mislabelled."""

    def __init__(self, corpus: Corpus, options: WordOptions, trial: Trial) -> None:
        data = dataset(corpus, options).by_content
        data.check()
        held = (deal(data.y, _PARTS, trial.seed) == _PARTS - 1) & (len(data.y) >= FEWEST)
        x = data.x[np.flatnonzero(~held)]
        known = np.flatnonzero(x.sum(axis=0) >= options.min_count)
        self.classes, self.words = data.classes, [data.words[column] for column in known.tolist()]
        self.texts, self.true_y = [corpus.texts[row] for row in data.rows[~held].tolist()], data.y[~held]
        self.x, self.y = x[:, known], mislabel(self.true_y, len(data.classes), trial)
        self.held_x, self.held_y = data.x[np.flatnonzero(held)][:, known], data.y[held]

    def training_accuracy(self, model: Model) -> float:
        return predictions(model.scores(self.x), self.y).accuracy

    def held_accuracy(self, model: Model) -> float:
        return predictions(model.scores(self.held_x), self.held_y).accuracy
