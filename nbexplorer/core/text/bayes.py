"""Multinomial and Bernoulli Naive Bayes. Arrays have words down and classes across."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from nbexplorer.core.basics.blocks import blocks, rows_per_block
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.text.matrices import Matrix, in_blocks, present
from nbexplorer.core.text.settings import BERNOULLI, MULTINOMIAL


def _log_ratio(count: Array, total: Array) -> Array:
    """log(count / total), which is −∞ wherever the count is 0, even if the total is 0 too."""
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(count) - np.log(np.where(total > 0, total, 1)))


@dataclass(frozen=True, eq=False)
class TextNaiveBayes(ABC):
    """P(word | class) = (count + α) / (total + α · outcomes)."""

    key: ClassVar[str]
    gives_probabilities: ClassVar[bool] = True
    documents: Array  # the number in each class
    counts: Array  # the sum of each word's `inputs` in each class
    alpha: Fraction

    @staticmethod
    @abstractmethod
    def inputs(x: Matrix) -> Matrix:
        """Documents' word counts in the form that this model counts: as they are, or as 1 for present."""

    @property
    @abstractmethod
    def totals(self) -> Array:
        """For each class, the total that a word's count is a share of."""

    @property
    @abstractmethod
    def outcomes(self) -> int:
        """The number of outcomes that share a total, each of which smoothing gives α."""

    @abstractmethod
    def word_weights(self, words: Array | slice) -> Array:
        """What one more of each of these words adds to each class's score."""

    @abstractmethod
    def log_likelihoods(self, x: Matrix) -> Array:
        """log P(document | class), with documents down and classes across."""

    @abstractmethod
    def draw(self, label: int, random: np.random.Generator) -> Array:
        """The words of a random document of a class."""

    @cached_property
    def log_estimates(self) -> Array:
        """log P(word | class)."""
        return self._smoothed(self.counts)

    def scores(self, x: Matrix) -> Array:
        """log P(class) + log P(document | class)."""
        classes, log_priors = len(self.documents), _log_ratio(self.documents, self.documents.sum())
        scores, is_one_block = np.empty((x.shape[0], classes)), classes <= rows_per_block(len(self.counts))
        for labels in blocks(classes, len(self.counts)):
            model = self if is_one_block else self._of(labels)
            for rows, some in in_blocks(x, len(model.documents)):
                scores[rows, labels] = log_priors[labels] + model.log_likelihoods(some)
        return scores

    def of_class(self, label: int) -> Self:
        """The model of one class alone, whose estimates take little room however many classes there are."""
        return self._of(slice(label, label + 1))

    def _of(self, labels: slice) -> Self:
        return replace(self, documents=self.documents[labels], counts=self.counts[:, labels])

    def _smoothed(self, counts: Array) -> Array:
        return _log_ratio(counts + float(self.alpha), self.totals + float(self.alpha) * self.outcomes)


class Multinomial(TextNaiveBayes):
    """A document is a series of throws of its class's die, which has a face for each word."""

    key = MULTINOMIAL

    @staticmethod
    def inputs(x: Matrix) -> Matrix:
        return x

    @cached_property
    def totals(self) -> Array:
        return np.asarray(self.counts.sum(axis=0, dtype=np.int64))

    @property
    def outcomes(self) -> int:
        return len(self.counts)

    def word_weights(self, words: Array | slice) -> Array:
        return self._smoothed(self.counts[words])

    def log_likelihoods(self, x: Matrix) -> Array:
        return np.asarray(x @ self.log_estimates)

    def draw(self, label: int, random: np.random.Generator) -> Array:
        """The words of a random document. The model has no length, so that is drawn around the class's mean."""
        probabilities = np.exp(self.of_class(label).log_estimates[:, 0])
        length = max(1, random.poisson(self.totals[label] / self.documents[label]))
        if not probabilities.any():
            return np.zeros(0, dtype=int)
        return random.choice(len(probabilities), length, p=probabilities / probabilities.sum())


@dataclass(frozen=True, eq=False)
class _EmptyDocument:
    """Bernoulli's starting point, so that scoring a document costs its own words and not the whole vocabulary."""

    log_likelihoods: Array  # of each class
    corrections: Array  # what a word adds by being present instead of absent
    required: Array | None  # 1 where a class can't be without a word


class Bernoulli(TextNaiveBayes):
    """A document is one toss of a coin for each word, so a word that is absent is evidence too."""

    key = BERNOULLI

    @staticmethod
    def inputs(x: Matrix) -> Matrix:
        return present(x)

    @property
    def totals(self) -> Array:
        return self.documents

    @property
    def outcomes(self) -> int:
        return 2

    @cached_property
    def log_absences(self) -> Array:
        """log P(the word is absent | class)."""
        return self._smoothed(self.documents - self.counts)

    def word_weights(self, words: Array | slice) -> Array:
        return np.asarray(self._smoothed(self.counts[words]) - self._smoothed(self.documents - self.counts[words]))

    def log_likelihoods(self, x: Matrix) -> Array:
        """The log likelihood of a document with no word, corrected for each word that is present."""
        x, empty = present(x), self._empty_document
        logs = np.asarray(empty.log_likelihoods + x @ empty.corrections)
        if empty.required is not None:
            logs[x @ empty.required < empty.required.sum(axis=0)] = -np.inf
        return logs

    def draw(self, label: int, random: np.random.Generator) -> Array:
        heads = random.random(len(self.counts)) < np.exp(self.of_class(label).log_estimates[:, 0])
        return random.permutation(np.flatnonzero(heads))

    @cached_property
    def _empty_document(self) -> _EmptyDocument:
        # With α = 0 a class can require a word. Its −∞ could not be subtracted again, so it is counted apart.
        required = np.isinf(self.log_absences)
        absences = np.where(required, 0, self.log_absences)
        return _EmptyDocument(
            log_likelihoods=absences.sum(axis=0),
            corrections=self.log_estimates - absences,
            required=required.astype(float) if required.any() else None,
        )


MODELS: dict[str, type[TextNaiveBayes]] = {MULTINOMIAL: Multinomial, BERNOULLI: Bernoulli}
