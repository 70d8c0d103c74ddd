"""Predicting the class that is expected to cost least, and what that costs on held-out cases. For counts and text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nbexplorer.core.basics.blocks import blocks
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.validation.metrics import TIE, Predictions, winners

_GRID = np.linspace(0, 1, 101)
_ROUNDING = 1e-12  # totals that differ by less than this share of the highest are equal, in any unit of cost


def choices(logs: Array, classes: Sequence[str], costs: Costs | None, threshold: float | None = None) -> Array:
    """Which classes to predict for each row of log posteriors: several in a tie, none where undefined.

    `threshold` is one that has been learned, and takes the place of any in the costs.
    """
    if costs is None:
        return winners(logs)
    threshold = costs.threshold if threshold is None else threshold
    if threshold is None or not costs.has_threshold(classes):
        return _cheapest(logs, costs.matrix(classes))
    # The positive class wins when p / threshold is more than (1 − p) / (1 − threshold).
    bars = np.full(2, 1 - threshold)
    bars[list(classes).index(costs.positive)] = threshold
    return winners(logs - _log(bars))


def _cheapest(logs: Array, costs: Array) -> Array:
    chosen = np.empty_like(logs, dtype=bool)
    for block in blocks(*logs.shape):
        expected = np.exp(logs[block]) @ costs
        chosen[block] = expected <= expected.min(axis=1, keepdims=True) * (1 + TIE)
    return chosen


def _log(thresholds: Array) -> Array:
    """0 is taken for the least number above it, so that an impossible class is never predicted."""
    return np.asarray(np.log(np.maximum(thresholds, np.finfo(float).tiny)))


def decided(held_out: Predictions, classes: Sequence[str], costs: Costs | None, fold_of: Array) -> Predictions:
    """The predictions under the costs. A threshold that is to be learned is, for each fold, learned from the others."""
    if costs is None:
        return replace(held_out, chosen=None)
    chosen = choices(held_out.logs, classes, costs)
    if costs.is_threshold_learned and costs.has_threshold(classes):
        for fold in np.unique(fold_of):
            own = fold_of == fold
            threshold = CostCurve(held_out.take(~own), classes, costs).best
            chosen[own] = choices(held_out.logs[own], classes, costs, threshold)
    return replace(held_out, chosen=chosen)


def total_cost(predictions: Predictions, classes: Sequence[str], costs: Costs) -> float:
    return cost_of(predictions.confusion, classes, costs)


def cost_of(confusion: Array, classes: Sequence[str], costs: Costs) -> float:
    """An undefined case costs as much as the worst mistake about it would."""
    matrix = costs.matrix(classes)
    return float((confusion * np.column_stack([matrix, matrix.max(axis=1)])).sum())


def cheapest_guess(class_sizes: Array, classes: Sequence[str], costs: Costs) -> tuple[int, float]:
    """The class that costs least as the answer to all of these cases, and what it costs."""
    totals = class_sizes @ costs.matrix(classes)
    return int(totals.argmin()), float(totals.min())


def case_costs(logs: Array, actual: Array, classes: Sequence[str], costs: Costs) -> Array:
    """What the prediction for each case costs, as `cost_of` counts it."""
    chosen, matrix = choices(logs, classes, costs).T, costs.matrix(classes)
    ties = chosen.sum(axis=0, dtype=np.int32)
    shared = np.einsum("ij,ij->j", matrix.T.take(actual, axis=1), chosen) / np.maximum(ties, 1)
    shared[ties == 0] = matrix.max(axis=1)[actual[ties == 0]]
    return np.asarray(shared)


def check_two_classes(classes: Sequence[str]) -> None:
    if len(classes) != 2:
        raise InputError("A threshold needs a class with two values.")


class CostCurve:
    """The total cost of some held-out cases of two classes, at each threshold."""

    def __init__(self, held_out: Predictions, classes: Sequence[str], costs: Costs) -> None:
        positive, matrix = list(classes).index(costs.positive), costs.matrix(classes)
        self.textbook = costs.textbook_threshold(classes)
        defined = held_out.take(held_out.defined)
        self._levels, level = np.unique(defined.log_odds(positive), return_inverse=True)
        if_positive, if_negative = (matrix[defined.actual, said] * defined.weights for said in (positive, 1 - positive))
        undefined = (matrix.max(axis=1)[held_out.actual] * held_out.weights)[~held_out.defined].sum()
        # Raising the threshold past a level turns its cases from positive to negative.
        changes = np.bincount(level, if_negative - if_positive, len(self._levels))
        self._costs = undefined + if_positive.sum() + np.append(0, changes.cumsum())

    def at(self, thresholds: Array) -> Array:
        """Cases that lie on a threshold are shared between the classes."""
        log_odds = (_log(thresholds) - _log(1 - thresholds)).round(9)
        below, up_to = (np.searchsorted(self._levels, log_odds, side) for side in ("left", "right"))
        return np.asarray((self._costs[below] + self._costs[up_to]) / 2)

    @property
    def least(self) -> float:
        """The cost at the cheapest threshold."""
        return float(self._costs.min())

    @cached_property
    def best(self) -> float:
        """The cheapest threshold; of several, the nearest to the textbook's."""
        from scipy.special import expit

        bounds = np.concatenate([[0], expit(self._levels), [1]])
        candidates = np.append((bounds[:-1] + bounds[1:]) / 2, self.textbook)
        costs = self.at(candidates)
        cheapest = candidates[costs <= costs.min() + _ROUNDING * costs.max()]
        return float(cheapest[np.argmin(abs(cheapest - self.textbook))])


@dataclass(frozen=True, eq=False)
class CostCurves:
    """Each model's cost against the threshold, by its key."""

    curves: Mapping[str, CostCurve]

    @property
    def thresholds(self) -> Array:
        """Every hundredth, the textbook's, and each model's best."""
        marked = [each for curve in self.curves.values() for each in (curve.textbook, curve.best)]
        return np.unique(np.append(_GRID.round(2), marked))

    @property
    def textbook(self) -> float:
        return next(iter(self.curves.values())).textbook

    @property
    def cheapest(self) -> str:
        """The model with the lowest minimum."""
        return min(self.curves, key=lambda key: float(self.curves[key].at(np.array(self.curves[key].best))))
