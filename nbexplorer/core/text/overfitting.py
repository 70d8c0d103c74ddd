"""The validation curve: how the strength of the penalty changes training and held-out accuracy."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.text.classifier import learn
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.settings import BayesSettings, Training, Trial, WordOptions
from nbexplorer.core.text.split import FEWEST, TrainTestSplit
from nbexplorer.present.sheet import Kind, Sheet, from_rows

_STRENGTHS = [10 ** (half / 2) for half in range(-12, -1)]  # from 1e-6 to 0.1
_LAYOUT = [("λ", "strength", Kind.NUMBER), ("Training", "training", Kind.PERCENT), ("Held out", "held", Kind.PERCENT)]


class _Point(NamedTuple):
    strength: float
    training: float
    held_out: float


@dataclass(frozen=True, eq=False)
class Overfitting:
    """The linear classifier's accuracy, in percent, at each strength of the penalty."""

    penalty: str
    sheet: Sheet  # λ, training, held out
    baselines: dict[str, float]  # Naive Bayes, held out
    caption: str


def overfitting(
    corpus: Corpus, options: WordOptions, training: Training, others: Sequence[BayesSettings], trial: Trial
) -> Overfitting:
    split = TrainTestSplit(corpus, options, trial)
    if not split.holds_out:
        raise InputError(f"This needs at least {FEWEST} labelled documents. Add some, or open a larger sample.")
    penalty = "l1" if training.penalty == "l1" else "l2"
    classes, points = len(split.classes), []
    for done, strength in enumerate(_STRENGTHS):
        with progress.portion(done, len(_STRENGTHS)):
            model = learn(split.x, split.y, classes, replace(training, penalty=penalty, strength=strength))
        points.append(_Point(strength, 100 * split.training_accuracy(model), 100 * split.held_accuracy(model)))
    baselines = {other.key: 100 * split.held_accuracy(learn(split.x, split.y, classes, other)) for other in others}
    return Overfitting(penalty.upper(), from_rows("Overfitting", _LAYOUT, points), baselines, _caption(points, trial))


def _caption(points: Sequence[_Point], trial: Trial) -> str:
    weakest, best = points[0], max(points, key=lambda point: point.held_out)
    sentences = [
        f"With almost no penalty, the linear classifier is right on {weakest.training:.1f}% of its training documents"
        f" and {weakest.held_out:.1f}% of the held-out ones."
    ]
    if best is weakest:
        sentences.append("No stronger penalty does better.")
    else:
        sentences.append(f"λ = {best.strength:.1g} raises that to {best.held_out:.1f}%.")
    if not trial.mislabelled:
        sentences.append("Raise Mislabel to see it overfit wrong labels.")
    return " ".join(sentences)
