"""The linear classifier, its losses and their gradients."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.text.matrices import Matrix, SmallMatrix, in_blocks, unit_length
from nbexplorer.core.text.settings import LINEAR, Training


def hinge(scores: Array, y: Array) -> tuple[Array, Array]:
    """max(0, 1 + the best wrong score − the true score) for each document, and its derivative by each score."""
    firsts, wrong = np.arange(0, scores.size, scores.shape[1]), scores.copy()
    own = firsts + y  # places among all the scores, which are quicker to reach than rows and columns
    wrong.put(own, -np.inf)
    rivals = firsts + wrong.argmax(axis=1)
    losses = np.maximum(0.0, 1.0 + wrong.take(rivals) - scores.take(own))
    slopes, is_violating = np.zeros(scores.shape), losses != 0
    slopes.put(rivals[is_violating], 1.0)
    slopes.put(own[is_violating], -1.0)
    return losses, slopes


def logistic(scores: Array, y: Array) -> tuple[Array, Array]:
    """−log softmax(scores)[true class] for each document, and its derivative by each score."""
    rows = np.arange(len(y))
    lowered = scores - scores[rows, scores.argmax(axis=1), None]  # so that exp can't overflow
    slopes = np.exp(lowered)
    totals = slopes.sum(axis=1)
    slopes /= totals[:, None]
    slopes[rows, y] -= 1
    return np.log(totals) - lowered[rows, y], slopes


LOSS = {"hinge": hinge, "logistic": logistic}


def gradient(x: "Matrix | SmallMatrix", slopes: Array) -> tuple[Array, Array]:
    """The gradient of the documents' mean loss by the weights and by the bias, from each loss's derivatives."""
    shares = slopes / len(slopes)
    return np.asarray(x.transpose() @ shares), shares.sum(axis=0)


@dataclass(frozen=True, eq=False)
class Linear:
    """A classifier that scores each class as weights · x + bias."""

    key: ClassVar[str] = LINEAR
    weights: Array  # words down, classes across
    bias: Array
    training: Training

    @property
    def gives_probabilities(self) -> bool:
        return self.training.gives_probabilities

    @property
    def penalty(self) -> float:
        """λ Σ|w| for L1, or ½ λ Σw² for L2. The bias is not penalised."""
        if self.training.penalty == "none":
            return 0.0
        size = np.abs(self.weights).sum() if self.training.penalty == "l1" else (self.weights**2).sum() / 2
        return self.training.strength * float(size)

    def inputs(self, x: Matrix) -> Matrix:
        return unit_length(x) if self.training.unit_length else x

    def scores(self, x: Matrix) -> Array:
        scores = np.empty((x.shape[0], len(self.bias)))
        for rows, some in in_blocks(x, len(self.bias)):
            scores[rows] = self.inputs(some) @ self.weights + self.bias
        return scores

    def word_weights(self, words: Array | slice) -> Array:
        return self.weights[words]

    def loss(self, x: Matrix, y: Array) -> float:
        """The mean loss over the documents. Training minimises this plus the penalty."""
        losses = np.empty(len(y))
        for rows, some in in_blocks(x, len(self.bias)):
            losses[rows], _ = LOSS[self.training.loss](self.scores(some), y[rows])
        return float(losses.mean())
