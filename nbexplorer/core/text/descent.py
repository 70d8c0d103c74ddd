"""Gradient descent on batches of any size. The cost of a step depends on its batch, not on the vocabulary."""

import math
from dataclasses import dataclass, replace

import numpy as np

from nbexplorer.core.basics import factorize, progress
from nbexplorer.core.basics.blocks import rows_per_block
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import number_text
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.text.linear import Linear, gradient
from nbexplorer.core.text.matrices import Matrix, SmallMatrix, matrix, unit_length
from nbexplorer.core.text.settings import AUTO_EPOCHS, AUTO_STEPS, Training

# Training has diverged if an epoch ends with this many times the starting loss. Early epochs may overshoot.
_DIVERGED, _DIVERGED_AT_THE_END = 20, 2
_SMALL_BATCH, _ENTRIES_PER_CALL = 16_000, 1_000  # entries times classes; the entries that take as long as starting does


@dataclass(eq=False, slots=True)
class Update:
    """One step: its documents with their scores and losses, and the weights of their words, with the bias last."""

    documents: Array
    x: "Matrix | SmallMatrix"  # over `words` alone
    losses: Array
    rate: float
    words: Array
    before: Array
    after: Array

    @property
    def scores(self) -> Array:
        """The batch's scores before the step, with documents down and classes across."""
        return np.asarray(self.x @ self.before[:-1] + self.before[-1])


def batch_starts(documents: int, training: Training) -> list[int]:
    """How far into an epoch's documents each batch starts, and then where the last one ends."""
    starts = range(0, documents, training.batch_size or documents)
    if training.even_batches:
        return [batch * documents // len(starts) for batch in range(len(starts) + 1)]
    return [*starts, documents]


class GradientDescent:
    """Each step follows the gradient of its batch's mean loss, and then shrinks every weight by the penalty.

    The penalty is applied lazily: a word outside the batch catches up on its shrinking when it is next needed.
    """

    def __init__(self, x: Matrix, y: Array, classes: int, training: Training) -> None:
        self.x, self.y, self.training = x, y, training
        self._starts = batch_starts(len(y), training)
        self.batch_size = int(np.diff(self._starts).max())
        self.epoch_steps = len(self._starts) - 1
        self.epochs = training.epochs or max(AUTO_EPOCHS, math.ceil(AUTO_STEPS / self.epoch_steps))
        self.planned_steps = self.epoch_steps * self.epochs
        self.steps = 0
        self.ending = ""  # why it stopped, once it has
        self.diverged = False
        self._weights, self._bias = np.zeros((x.shape[1], classes)), np.zeros(classes)
        self._shrinkage = 0.0  # the sum over all steps so far
        self._applied = np.zeros(x.shape[1])  # how much of that sum each word's weights have had
        self._random = np.random.default_rng(training.seed)
        self._places = np.zeros(x.shape[1], dtype=np.intp)  # of each word among those of a batch
        # Documents are fetched a run of batches at a time, which is quicker than one and takes less room than all.
        self._run_steps = rows_per_block(x.nnz, self.epoch_steps)
        self._on_x = training  # says whether `self.x` is still to be scaled
        if training.unit_length and self._run_steps >= self.epoch_steps:  # there is room to scale it once and for all
            self.x, self._on_x = unit_length(x), replace(training, unit_length=False)
        self._first_loss = self._loss()

    def model(self) -> Linear:
        """The classifier as it stands after the steps so far."""
        return Linear(self._shrunk(self._weights, self._shrinkage - self._applied[:, None]), self._bias, self.training)

    def step(self) -> Update:
        documents, words, x = self._next_batch()
        rate = self.training.learning_rate * (1 - self.steps / self.planned_steps)
        weights, bias = self._current_weights(words), self._bias
        losses, by_weights, by_bias = gradient(x, self.y[documents], weights, bias, self.training.loss)
        shrinkage = rate * self.training.strength
        if self.training.penalty == "l2":  # dividing by 1 + rate·λ, as a logarithm so that steps add up
            shrinkage = math.log1p(shrinkage)
        self._shrinkage += shrinkage
        moved = self._shrunk(weights - rate * by_weights, shrinkage)
        self._weights[words] = moved
        self._applied[words] = self._shrinkage
        self._bias = bias - rate * self.training.bias_rate * by_bias
        self.steps += 1
        if self.steps % self.epoch_steps == 0:
            self._end_epoch()
        before, after = np.concatenate([weights, bias[None]]), np.concatenate([moved, self._bias[None]])
        return Update(documents, x, losses, rate, words, before, after)

    def _loss(self) -> float:
        return replace(self.model(), training=self._on_x).loss(self.x, self.y)

    def _current_weights(self, words: Array) -> Array:
        return self._shrunk(self._weights.take(words, axis=0), self._shrinkage - self._applied.take(words)[:, None])

    def _next_batch(self) -> tuple[Array, Array, "Matrix | SmallMatrix"]:
        """The next batch's documents, the words that they use, and its matrix over those words alone."""
        batch = self.steps % self.epoch_steps
        start, end = self._starts[batch : batch + 2]
        if batch == 0:
            self._order = self._random.permutation(len(self.y))
        if batch % self._run_steps == 0:
            run_end = self._starts[min(batch + self._run_steps, self.epoch_steps)]
            run = self.x[self._order[start:run_end]]
            self._run, self._run_start = unit_length(run) if self._on_x.unit_length else run, start
        documents = self._order[start:end]
        starts = self._run.indptr[start - self._run_start :][: len(documents) + 1]
        entries = slice(starts[0], starts[-1])
        values, (words, columns) = self._run.data[entries], self._renumbered(self._run.indices[entries])
        if (len(values) + _ENTRIES_PER_CALL) * len(self._bias) > _SMALL_BATCH:
            return documents, words, matrix(values, columns, starts - starts[0], len(words))
        rows = np.arange(len(documents)).repeat(starts[1:] - starts[:-1])
        return documents, words, SmallMatrix(values, rows, columns, (len(documents), len(words)))

    def _renumbered(self, columns: Array) -> tuple[Array, Array]:
        """The distinct columns in order, and the place of each column among them. Quicker than `np.unique`."""
        ordered = np.sort(columns)
        distinct = ordered[factorize.starts_a_run(ordered)].astype(np.intp)
        self._places[distinct] = np.arange(len(distinct))
        return distinct, self._places.take(columns)

    def _shrunk(self, weights: Array, amount: Array | float) -> Array:
        """The weights after the penalty's proximal step: L1 moves them towards 0 and stops there; L2 scales them."""
        if self.training.penalty == "l1":
            clipped = np.clip(weights, -amount, amount)
            return np.asarray(np.subtract(weights, clipped, out=clipped))
        if self.training.penalty == "l2":
            return np.asarray(weights * np.exp(-amount))
        return weights.copy()

    def _end_epoch(self) -> None:
        loss, epochs = self._loss(), self.steps // self.epoch_steps
        last = self.steps == self.planned_steps
        allowed = self._first_loss * (_DIVERGED_AT_THE_END if last else _DIVERGED)
        if math.isnan(loss) or loss > allowed:
            self.diverged = True
            rise = f"from {number_text(self._first_loss)} to {number_text(loss)}"
            self.ending = f"Training diverged: by epoch {epochs} the loss had gone {rise}. Lower the learning rate."
        elif self.training.stop_loss and loss <= self.training.stop_loss:
            self.ending = f"Reached the stopping loss in epoch {epochs}."
        elif last:
            self.ending = "Finished the last epoch."


def train(x: Matrix, y: Array, classes: int, training: Training) -> Linear:
    """The classifier at the end of training. Raises InputError if training diverges."""
    descent = GradientDescent(x, y, classes, training)
    while not descent.ending:
        progress.report(descent.steps / descent.planned_steps)
        descent.step()
    if descent.diverged:
        raise InputError(descent.ending)
    return descent.model()
