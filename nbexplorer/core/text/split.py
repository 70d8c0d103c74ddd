"""One split of the documents, for experiments that train many times or step by step."""

import numpy as np

from nbexplorer.core.text.classifier import Model
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.dataset import dataset
from nbexplorer.core.text.descent import GradientDescent, Outset
from nbexplorer.core.text.settings import Training, Trial, WordOptions
from nbexplorer.core.text.validation import folds_of, mislabel, predictions

_PARTS = 5
FEWEST = 10  # documents: a corpus small enough to work by hand is trained on whole


class TrainTestSplit:
    """A fifth of the documents held out, truly labelled. The rest give the vocabulary, and may be mislabelled."""

    def __init__(self, corpus: Corpus, options: WordOptions, trial: Trial) -> None:
        corpus.check_several_classes()
        data = dataset(corpus, options).in_fixed_order
        data.check()
        is_held = (folds_of(data, _PARTS, trial) == _PARTS - 1) & (len(data.y) >= FEWEST)
        self.holds_out = bool(is_held.any())
        training, held = np.flatnonzero(~is_held), np.flatnonzero(is_held)
        x = data.x[training]
        known = np.flatnonzero(x.sum(axis=0) >= options.min_count)

        self._data, self._documents, self._known = data, training, known
        self.classes = data.classes
        self.words = [data.words[column] for column in known.tolist()]
        self.rows = data.rows[training]  # of the corpus
        self.texts = [corpus.texts[row] for row in self.rows.tolist()]
        self.true_y = data.y[training]
        self.x, self.y = x[:, known], mislabel(self.true_y, len(data.classes), trial)
        self.held_x, self.held_y = data.x[held][:, known], data.y[held]

    def outset(self, training: Training) -> Outset:
        return Outset.of(self._data, training, self._documents, self._known)

    def descent(self, training: Training) -> GradientDescent:
        return GradientDescent(self.x, self.y, len(self.classes), training, self.outset(training))

    def training_accuracy(self, model: Model) -> float:
        return predictions(model.scores(self.x), self.y).accuracy

    def held_accuracy(self, model: Model) -> float:
        return predictions(model.scores(self.held_x), self.held_y).accuracy
