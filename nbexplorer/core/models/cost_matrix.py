"""What wrong predictions cost, and so which class to predict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.ratios import Array


@dataclass(frozen=True)
class Costs:
    """Classes are named, so that the costs outlive edits. A mistake that is not listed costs 1."""

    positive: str  # the class that a threshold is for
    mistakes: tuple[tuple[str, str, float], ...] = ()  # the actual class, the predicted one, and the cost
    threshold: float | None = None  # with two classes; None is the textbook's, which follows from the costs
    is_threshold_learned: bool = False  # then each model gets the one that was cheapest on held-out cases

    @classmethod
    def of_one_class(cls, positive: str, classes: Sequence[str], miss: float, false_alarm: float) -> "Costs":
        """The costs of missing the positive class, and of predicting it wrongly."""
        others = [other for other in classes if other != positive]
        misses = [(positive, other, float(miss)) for other in others]
        return cls(positive, (*misses, *((other, positive, float(false_alarm)) for other in others)))

    def with_cost(self, actual: str, predicted: str, cost: float) -> "Costs":
        limits.check_range("cost of a mistake", cost, 0, limits.SETTING)
        others = [each for each in self.mistakes if each[:2] != (actual, predicted)]
        return replace(self, mistakes=tuple(sorted([*others, (actual, predicted, float(cost))])))

    def with_two(self, classes: Sequence[str], miss: float, false_alarm: float) -> "Costs":
        """With these costs of missing the positive one of two classes, and of predicting it wrongly."""
        (negative,) = set(classes) - {self.positive}
        return self.with_cost(self.positive, negative, miss).with_cost(negative, self.positive, false_alarm)

    def renamed(self, new: Mapping[str, str]) -> "Costs":
        """With these classes renamed. A mistake between two that have been merged is no longer one.

        Where a merge makes several mistakes into one, it costs as much as the dearest of them.
        """
        merged: dict[tuple[str, str], float] = {}
        for actual, predicted, cost in self.mistakes:
            pair = new.get(actual, actual), new.get(predicted, predicted)
            if actual == predicted or pair[0] != pair[1]:
                merged[pair] = max(cost, merged.get(pair, 0.0))
        mistakes = tuple((*pair, cost) for pair, cost in merged.items())
        return replace(self, positive=new.get(self.positive, self.positive), mistakes=mistakes)

    def miss_and_false_alarm(self, classes: Sequence[str]) -> tuple[float, float]:
        matrix, positive = self.matrix(classes), list(classes).index(self.positive)
        return float(matrix[positive, 1 - positive]), float(matrix[1 - positive, positive])

    def matrix(self, classes: Sequence[str]) -> Array:
        """Actual classes down, and predicted ones across."""
        matrix, codes = 1 - np.eye(len(classes)), {name: code for code, name in enumerate(classes)}
        for actual, predicted, cost in self.mistakes:
            if actual in codes and predicted in codes:
                matrix[codes[actual], codes[predicted]] = cost
        return matrix

    def has_threshold(self, classes: Sequence[str]) -> bool:
        return len(classes) == 2 and self.positive in classes

    def textbook_threshold(self, classes: Sequence[str]) -> float:
        """Above this probability, predicting the positive class is expected to cost less than not doing so."""
        matrix, positive = self.matrix(classes), list(classes).index(self.positive)
        miss = matrix[positive, 1 - positive] - matrix[positive, positive]
        false_alarm = matrix[1 - positive, positive] - matrix[1 - positive, 1 - positive]
        return float(false_alarm / (false_alarm + miss)) if false_alarm + miss > 0 else 0.5


def with_positive_class(costs: Costs | None, classes: Sequence[str]) -> Costs:
    """Costs that are about one of these classes: their own positive class, or else the last."""
    if costs is None:
        return Costs(classes[-1])
    return costs if costs.positive in classes else replace(costs, positive=classes[-1])
