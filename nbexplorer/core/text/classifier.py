"""A model together with the vocabulary and classes that it was learned on."""

from dataclasses import dataclass, replace

import numpy as np

from nbexplorer.core.basics.blocks import blocks
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.text.bayes import MODELS, TextNaiveBayes
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.dataset import Dataset, dataset
from nbexplorer.core.text.descent import Outset, train
from nbexplorer.core.text.linear import Linear
from nbexplorer.core.text.matrices import Matrix, class_counts
from nbexplorer.core.text.settings import Learner, Training, WordOptions
from nbexplorer.core.validation.costs import choices

Model = TextNaiveBayes | Linear


@dataclass(frozen=True, eq=False)
class Classifier:
    data: Dataset
    model: Model
    costs: Costs | None = None
    learned_threshold: float | None = None

    def deciding(self, costs: Costs | None, learned_threshold: float | None = None) -> "Classifier":
        """The same classifier, predicting what these costs call for. Nothing is learned again."""
        return replace(self, costs=costs, learned_threshold=learned_threshold)

    @property
    def followed_costs(self) -> Costs | None:
        """The costs that predictions follow. Scores that are no probabilities can't be weighed against any."""
        return self.costs if self.model.gives_probabilities else None

    @property
    def threshold(self) -> float | None:
        """The probability above which the positive class is predicted, where there is one."""
        costs, classes = self.followed_costs, self.data.classes
        if costs is None or not costs.has_threshold(classes):
            return None
        if self.learned_threshold is not None:
            return self.learned_threshold
        return costs.textbook_threshold(classes) if costs.threshold is None else costs.threshold

    def choices(self, logs: Array) -> Array:
        """Which classes to predict for each row of log posteriors."""
        return choices(logs, self.data.classes, self.followed_costs, self.learned_threshold)

    def scores(self, x: Matrix) -> Array:
        self.data.check_room_to_score(x.shape[0])
        return self.model.scores(x)

    def weight_gaps(self, label: int) -> Array:
        """For each word, its weight for a class minus its greatest weight for another. For Naive Bayes, log odds."""
        gaps, classes = np.zeros(len(self.data.words)), len(self.data.classes)
        if classes == 1:
            return gaps
        for words in blocks(len(gaps), classes):
            weights = self.model.word_weights(words)
            gaps[words] = difference(weights[:, label], np.delete(weights, label, axis=1).max(axis=1))
        return gaps


def difference(weights: Array, rivals: Array) -> Array:
    """weights − rivals, where the difference of two equal infinities is 0."""
    return np.asarray(np.subtract(weights, rivals, out=np.zeros_like(weights), where=weights != rivals))


def learn(x: Matrix, y: Array, classes: int, learner: Learner, data: Dataset | None = None) -> Model:
    """The model learned from the word counts `x` of documents whose classes are `y`, which `data` names."""
    if isinstance(learner, Training):
        return train(x, y, classes, learner, Outset.of(data, learner) if data else None)
    kind = MODELS[learner.key]
    return kind(np.bincount(y, minlength=classes), class_counts(kind.inputs(x), y, classes), learner.alpha)


def fit(corpus: Corpus, options: WordOptions, learner: Learner) -> Classifier:
    """The classifier learned from all the labelled documents of a corpus."""
    data = dataset(corpus, options)
    data.check()
    ordered = data.in_fixed_order if isinstance(learner, Training) else data  # counting needs no order
    return Classifier(data, learn(ordered.x, ordered.y, len(data.classes), learner, ordered))
