"""Training that can be watched, a step at a time."""

import math
from dataclasses import dataclass

import numpy as np

from nbexplorer.core.basics import labels, progress
from nbexplorer.core.basics.formats import number_text
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.descent import BIAS, Update
from nbexplorer.core.text.linear import Linear
from nbexplorer.core.text.overfitting import Overfitting
from nbexplorer.core.text.settings import Training, Trial, WordOptions
from nbexplorer.core.text.split import TrainTestSplit
from nbexplorer.core.text.step_solution import TrainingStep, has_penalty
from nbexplorer.present.sheet import Column, Kind, Sheet, from_rows

_OVERFITTING_LAYOUT = [
    ("λ", "strength", Kind.NUMBER),
    ("Training", "training", Kind.PERCENT),
    ("Held out", "held", Kind.PERCENT),
]

_SNAPSHOTS = 80  # in a whole run
_LISTED = 500  # of a step's documents, and of its weights
_LOSS_LAYOUT = [(name, name.lower(), Kind.NUMBER) for name in ("Epoch", "Training", "Held out")]
_BATCH_LAYOUT = [
    ("Label", "label", Kind.TEXT),
    ("Text", "text", Kind.TEXT),
    ("Margin", "margin", Kind.NUMBER),
    ("Loss", "loss", Kind.NUMBER),
]


@dataclass(frozen=True, eq=False)
class LastStep:
    """The documents of the latest step, and the weights that it moved."""

    title: str = ""
    batch: Sheet | None = None
    moved: Sheet | None = None
    numbers: TrainingStep | None = None


@dataclass(frozen=True, eq=False)
class Snapshot:
    """What there is to show of a training run after its steps so far."""

    losses: Sheet  # epoch, training loss, held-out loss
    epochs: int
    steps: int
    planned_steps: int
    step: LastStep
    caption: str
    finished: bool


class TrainingRun:
    """Gradient descent that goes on when asked. It changes as it goes, so only one thread may use it at a time."""

    def __init__(self, corpus: Corpus, options: WordOptions, training: Training, trial: Trial) -> None:
        self._split = split = TrainTestSplit(corpus, options, trial)
        self._descent = split.descent(training)
        self._losses: list[tuple[float, float, float]] = []
        self.stride = math.ceil(self._descent.planned_steps / _SNAPSHOTS)
        self.first = self.advance(0)

    def advance(self, steps: int) -> Snapshot:
        """Take so many more steps, or fewer if training ends."""
        split, descent, update = self._split, self._descent, None
        for left in reversed(range(min(steps, descent.planned_steps - descent.steps))):
            if descent.ending:
                break
            progress.report(descent.steps / descent.planned_steps)
            if left:
                descent.step()
            else:
                update = descent.watched_step()
        model = descent.model()
        loss = model.loss(split.x, split.y)
        held_out = model.loss(split.held_x, split.held_y) if split.holds_out else math.nan
        self._losses.append((descent.steps / descent.epoch_steps, loss, held_out))
        losses = from_rows("Mean loss", _LOSS_LAYOUT if split.holds_out else _LOSS_LAYOUT[:-1], self._losses)
        step = LastStep()
        if update:
            named = TrainingStep(update, split, descent.training)
            step = LastStep(self._title(update), self._batch(update), self._moved(update), named)
        caption = self._outcome(model, loss, held_out) if descent.steps else self._plan()
        return Snapshot(
            losses, descent.epochs, descent.steps, descent.planned_steps, step, caption, bool(descent.ending)
        )

    def _plan(self) -> str:
        split, size = self._split, self._descent.batch_size
        if size == len(split.y):
            method = "Full-batch gradient descent"
        elif size == 1:
            method = "Online SGD"
        else:
            method = f"Minibatches of {size:,}"
        held = f"{len(split.held_y):,} more are held out" if split.holds_out else "too few to hold any out"
        start = "The weights start as typed" if self._descent.training.start_weights else "All weights start at 0"
        return f"{method} on {labels.counted(len(split.y), 'document')}; {held}. {start}."

    def _outcome(self, model: Linear, loss: float, held_out: float) -> str:
        if self._descent.diverged:
            return self._descent.ending
        losses = f"Training loss {number_text(loss)}"
        if model.penalty:
            losses += f", or {number_text(loss + model.penalty)} with the penalty"
        if self._split.holds_out:
            losses += f"; held-out loss {number_text(held_out)} and accuracy {self._split.held_accuracy(model):.1%}"
        zeros = f"Word weights that are exactly 0: {(model.weights == 0).sum():,} of {model.weights.size:,}"
        return f"{self._descent.ending} {losses}. {zeros}.".strip()

    def _title(self, update: Update) -> str:
        step = f"Step {self._descent.steps:,} of {self._descent.planned_steps:,}"
        batch = f"{labels.counted(len(update.documents), 'document')}, mean loss {number_text(update.losses.mean())}"
        return f"{step}: {batch}, learning rate {number_text(update.rate)}"

    def _batch(self, update: Update) -> Sheet:
        """The documents of a step, those with the greatest loss first."""
        split, scores, rows = self._split, update.scores, []
        for at in np.argsort(-update.losses, kind="stable")[:_LISTED]:
            document = update.documents[at]
            label = split.y[document]
            name = split.classes[label]
            if label != split.true_y[document]:
                name += " (mislabelled)"
            margin = float(scores[at, label] - np.delete(scores[at], label).max())
            rows.append((name, split.texts[document], margin, float(update.losses[at])))
        return from_rows("Documents of the Step", _BATCH_LAYOUT, rows)

    def _moved(self, update: Update) -> Sheet:
        """The weights that a step changed, those that moved furthest first."""
        sizes = np.abs(update.after - update.before).ravel()
        order = np.argsort(-sizes, kind="stable")[: min(_LISTED, np.count_nonzero(sizes))]
        words, classes = np.divmod(order, len(self._split.classes))
        names = [self._split.words[update.words[at]] if at < len(update.words) else BIAS for at in words]
        columns = [
            Column("Word", names),
            Column("Class", [self._split.classes[label] for label in classes]),
            Column("Before", update.before[words, classes].tolist(), Kind.NUMBER),
            Column("After", update.after[words, classes].tolist(), Kind.NUMBER),
        ]
        return Sheet("Weights That Moved", columns)


def training_text(training: Training) -> str:
    """Sentences on all that a student needs to take a step by hand, but for the rate."""
    loss = "max(0, 1 + the best wrong score − the true score)" if training.loss == "hinge" else "−ln P(the true class)"
    sentences = [f"Each class scores Θ·x. The loss is {loss}, and a step is Θ ← Θ − η·g."]
    if training.unit_length:
        sentences.append("x is the counts of the words, divided by their Euclidean length.")
    if training.bias_rate != 1:
        sentences.append(f"The bias moves at {number_text(training.bias_rate)} of the rate.")
    if has_penalty(training):
        how = "moved towards 0 by η·λ" if training.penalty == "l1" else "divided by 1 + η·λ"
        sentences.append(f"Each word's weight is then {how}, where λ = {number_text(training.strength)}.")
    return " ".join(sentences)


def overfitting_sheet(found: Overfitting) -> Sheet:
    return from_rows("Overfitting", _OVERFITTING_LAYOUT, found.points)


def overfitting_caption(found: Overfitting) -> str:
    weakest, best = found.points[0], max(found.points, key=lambda point: point.held_out)
    sentences = [
        f"With almost no penalty, the linear classifier is right on {weakest.training:.1f}% of its training documents"
        f" and {weakest.held_out:.1f}% of the held-out ones."
    ]
    if best is weakest:
        sentences.append("No stronger penalty does better.")
    else:
        sentences.append(f"λ = {best.strength:.1g} raises that to {best.held_out:.1f}%.")
    if not found.is_mislabelled:
        sentences.append("Raise Mislabel to see it overfit wrong labels.")
    return " ".join(sentences)
