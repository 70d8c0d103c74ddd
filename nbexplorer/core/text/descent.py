"""Gradient descent on batches of any size. The cost of a step depends on its batch, not on the vocabulary.

docs/performance.md says how far above the optimum it ends. That optimum is `LogisticRegression`'s; for hinge loss with
L2, it is that of `SVC(kernel="linear", C=2 / (λn))` or, with more classes or 20,000 documents, of `LinearSVC`. More
epochs close the gap slowly: 5,000 bring hinge loss on 200 manual pages from 10% above to 3.6%.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from nbexplorer.core.basics import labels, progress
from nbexplorer.core.basics.blocks import rows_per_block
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import number_text
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.text.dataset import Dataset
from nbexplorer.core.text.linear import LOSS, Linear, gradient
from nbexplorer.core.text.matrices import Matrix, SmallMatrix, matrix, unit_length
from nbexplorer.core.text.settings import AUTO_EPOCHS, AUTO_STEPS, Training, read_weights

# Training has diverged if an epoch ends with this many times the starting loss. Early epochs may overshoot.
_DIVERGED, _DIVERGED_AT_THE_END = 20, 2
_SMALL_BATCH, _ENTRIES_PER_CALL = 16_000, 1_000  # entries times classes; the entries that take as long as starting does
_FEW_WEIGHTS = 6_000  # shrinking so many takes less time than picking a batch's out
_RUN_ENTRIES = 50_000  # a corpus with fewer is shuffled for several epochs at once
_ALL = slice(None)
NOISE = 1e-12  # what floats may leave where the exact result is 0
BIAS = "(bias)"

# Its documents, the words that they use, and its matrix over those words alone.
Batch = tuple[Array, Array | slice, "Matrix | SmallMatrix"]


@dataclass(frozen=True, eq=False)
class Update:
    """One step, with all its numbers. Weights have the batch's words down, then the bias, and the classes across."""

    number: int  # from 1
    rate: float
    documents: Array
    words: Array
    x: Matrix  # over `words` alone, and scaled if training scales
    y: Array
    scores: Array  # documents down, classes across
    losses: Array
    slopes: Array  # of each document's loss, by each score
    before: Array
    gradient: Array
    after: Array


@dataclass(frozen=True, eq=False)
class Outset:
    """What training needs besides the counts, if it follows the file's order or starts from typed weights."""

    order: Array  # of the documents, as the file has them
    weights: Array | None  # the words down, then the bias, and the classes across

    @classmethod
    def of(
        cls, data: Dataset, training: Training, documents: Array | slice = _ALL, words: Array | slice = _ALL
    ) -> "Outset":
        """For training on these of the documents, with these of the words."""
        order, typed = np.argsort(data.rows[documents]), read_weights(training.start_weights)
        if not typed:
            return cls(order, None)
        weights, rows = np.zeros((len(data.words) + 1, len(data.classes))), {"bias": -1, BIAS: -1, **data.columns}
        for name, word, value in typed:
            label, row = labels.match(name, data.classes), rows.get(word, rows.get(word.lower()))
            if label is None or row is None:
                lacking = f"class “{name[:40]}”" if label is None else f"word “{word[:40]}”"
                raise InputError(f"The starting weights name the {lacking}, which the documents don't have.")
            weights[row, data.classes.index(label)] = value
        return cls(order, np.vstack([weights[:-1][words], weights[-1]]))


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

    def __init__(self, x: Matrix, y: Array, classes: int, training: Training, outset: Outset | None = None) -> None:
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
        self._places = np.zeros(x.shape[1], dtype=np.intp)  # of each word among those of a batch
        # Documents are fetched a run of batches at a time, which is quicker than one and takes less room than all.
        self._run_steps = rows_per_block(x.nnz, self.epoch_steps)
        self._on_x = training  # says whether `self.x` is still to be scaled
        if training.unit_length and self._run_steps >= self.epoch_steps:  # there is room to scale it once and for all
            self.x, self._on_x = unit_length(x), replace(training, unit_length=False)
        self._takes_every_word = x.shape[1] * classes <= _FEW_WEIGHTS
        outset = outset or Outset(np.arange(len(y)), None)
        self._batches = self._every_batch(outset.order)
        # In a small corpus, working out the loss takes longer than an epoch does.
        self._epochs_per_check = 1 if training.stop_loss else math.ceil(self.epochs / AUTO_EPOCHS)
        self._first_loss = self._loss()
        if outset.weights is not None:
            self._weights, self._bias = outset.weights[:-1].copy(), outset.weights[-1].copy()
            self._first_loss = max(self._first_loss, self._loss())  # to rise from a start near 0 is not to diverge

    def model(self) -> Linear:
        """The classifier as it stands after the steps so far."""
        return Linear(self._shrunk(self._weights, self._shrinkage - self._applied[:, None]), self._bias, self.training)

    @property
    def rate(self) -> float:
        """The learning rate of the next step."""
        return self.training.learning_rate * (1 if self.training.constant_rate else 1 - self.steps / self.planned_steps)

    def step(self) -> Array:
        """Take a step, and return its documents."""
        (documents, words, x), rate = next(self._batches), self.rate
        weights = self._weights if isinstance(words, slice) else self._current_weights(words)
        losses, slopes = self._losses(x @ weights + self._bias, self.y[documents])
        if np.count_nonzero(losses):  # with hinge loss, most late steps have none
            by_weights, by_bias = gradient(x, slopes)
            weights = weights - rate * by_weights
            self._bias = self._bias - rate * self.training.bias_rate * by_bias
        shrinkage = rate * self.training.strength
        if self.training.penalty == "l2":  # dividing by 1 + rate·λ, as a logarithm so that steps add up
            shrinkage = math.log1p(shrinkage)
        self._shrinkage += shrinkage
        self._weights[words] = self._shrunk(weights, shrinkage)
        self._applied[words] = self._shrinkage
        self.steps += 1
        if self.steps % (self.epoch_steps * self._epochs_per_check) == 0 or self.steps == self.planned_steps:
            self._check_loss()
        return documents

    def watched_step(self) -> Update:
        """Take a step, and return its numbers."""
        start, rate = self.model(), self.rate
        documents = self.step()
        x, y = self.x[documents], self.y[documents]
        words = np.unique(x.indices)
        x = (unit_length(x) if self._on_x.unit_length else x)[:, words]
        before, after = (np.vstack([model.weights[words], model.bias]) for model in (start, self.model()))
        scores = x @ before[:-1] + before[-1]
        losses, slopes = self._losses(scores, y)
        by_weights = np.vstack(gradient(x, slopes))
        return Update(self.steps, rate, documents, words, x, y, scores, losses, slopes, before, by_weights, after)

    def _losses(self, scores: Array, y: Array) -> tuple[Array, Array]:
        losses, slopes = LOSS[self.training.loss](scores, y)
        if self.training.constant_rate:  # steps of 0.1 often make a margin exactly 1, which floats only nearly are
            is_zero = losses < NOISE
            losses[is_zero], slopes[is_zero] = 0, 0
        return losses, slopes

    def _loss(self) -> float:
        return replace(self.model(), training=self._on_x).loss(self.x, self.y)

    def _current_weights(self, words: Array) -> Array:
        return self._shrunk(self._weights.take(words, axis=0), self._shrinkage - self._applied.take(words)[:, None])

    def _every_batch(self, in_file: Array) -> Iterator[Batch]:
        """The batches of one epoch after another, each epoch in an order of its own or else in the file's."""
        random, size = np.random.default_rng(self.training.seed), len(self.y)
        epochs = range(min(self.epochs, 1 + _RUN_ENTRIES // (self.x.nnz + size)))
        starts = [*(epoch * size + start for epoch in epochs for start in self._starts[:-1]), len(epochs) * size]
        while True:
            order = np.concatenate([random.permutation(size) if self.training.shuffle else in_file for _ in epochs])
            for first in range(0, len(starts) - 1, self._run_steps):
                edges = starts[first : first + self._run_steps + 1]
                run = self.x[order[edges[0] : edges[-1]]]
                run = unit_length(run) if self._on_x.unit_length else run
                yield from self._batches_of(run, order[edges[0] : edges[-1]], np.subtract(edges, edges[0]))

    def _batches_of(self, run: Matrix, documents: Array, edges: Array) -> Iterator[Batch]:
        """The run's documents, from each edge to the next."""
        in_batch = np.arange(len(documents)) - edges[:-1].repeat(np.diff(edges))
        rows, indices = in_batch.repeat(np.diff(run.indptr)), run.indices.astype(np.intp)
        for (start, end), (low, high) in zip(
            pairwise(edges.tolist()), pairwise(run.indptr[edges].tolist()), strict=True
        ):
            values, columns = run.data[low:high], indices[low:high]
            words, columns = (_ALL, columns) if self._takes_every_word else self._renumbered(columns)
            width = len(self._weights) if isinstance(words, slice) else len(words)
            if (len(values) + _ENTRIES_PER_CALL) * len(self._bias) > _SMALL_BATCH:
                yield documents[start:end], words, matrix(values, columns, run.indptr[start : end + 1] - low, width)
            else:
                yield documents[start:end], words, SmallMatrix(values, rows[low:high], columns, (end - start, width))

    def _renumbered(self, columns: Array) -> tuple[Array, Array]:
        """The distinct columns in any order, and the place of each column among them. Quicker than `np.unique`."""
        numbers = np.arange(len(columns))
        self._places[columns] = numbers  # a column that is repeated keeps just one of its numbers
        distinct = columns.compress(self._places.take(columns) == numbers)
        self._places[distinct] = numbers[: len(distinct)]
        return distinct, self._places.take(columns)

    def _shrunk(self, weights: Array, amount: Array | float) -> Array:
        """The weights after the penalty's proximal step: L1 moves them towards 0 and stops there; L2 scales them."""
        if self.training.penalty == "l1":
            clipped = np.clip(weights, -amount, amount)
            return np.asarray(np.subtract(weights, clipped, out=clipped))
        if self.training.penalty == "l2":
            return np.asarray(weights * np.exp(-amount))
        return weights.copy()

    def _check_loss(self) -> None:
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


def train(x: Matrix, y: Array, classes: int, training: Training, outset: Outset | None = None) -> Linear:
    """The classifier at the end of training. Raises InputError if training diverges."""
    descent = GradientDescent(x, y, classes, training, outset)
    while not descent.ending:
        progress.report(descent.steps / descent.planned_steps)
        descent.step()
    if descent.diverged:
        raise InputError(descent.ending)
    return descent.model()
