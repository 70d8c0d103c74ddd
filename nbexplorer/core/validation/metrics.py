"""Classification metrics over weighted cases, some of which may have no prediction."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.blocks import blocks
from nbexplorer.core.basics.ratios import Array

TIE = 1e-9  # in log probability: closer than this is rounding, not a preference


def log_posteriors(scores: Array, axis: int = 1) -> Array:
    """Log scores, normalised over the classes, which lie along the `axis`. All NaN where the evidence is impossible."""
    with np.errstate(invalid="ignore"):
        logs = scores - scores.max(axis=axis, keepdims=True)
        logs -= np.log(np.exp(logs).sum(axis=axis, keepdims=True))
    return np.asarray(logs)


def winners(logs: Array) -> Array:
    """Which classes are the most probable in each row: several in a tie, none where undefined."""
    return np.asarray(logs >= logs.max(axis=1, keepdims=True) - TIE)


def area_under(false: Array, true: Array) -> float:
    return float(np.trapezoid(true, false)) if len(false) else math.nan


def mean_roc(curves: Sequence[tuple[Array, Array]]) -> tuple[Array, Array, float]:
    """The mean true positive rate at each false positive rate, and the mean area, of the curves that exist."""
    curves = [curve for curve in curves if len(curve[0])]
    if not curves:
        return np.zeros(0), np.zeros(0), math.nan
    rates = np.linspace(0, 1, 201)
    mean = np.mean([np.interp(rates, *curve) for curve in curves], axis=0)
    return np.append(0, rates), np.append(0, mean), float(np.mean([area_under(*curve) for curve in curves]))


def _area_by_ranks(scores: Array, hits: Array, weights: Array) -> float:
    """The chance that a hit scores above a miss, a tie counting half. That is the area under the ROC curve."""
    order = np.argsort(scores[hits])
    ranked, below = scores[hits][order], np.append(0, weights[hits][order].cumsum())
    order = np.argsort(scores[~hits])  # sorted numbers are much quicker to look up
    misses, of_misses = scores[~hits][order], weights[~hits][order]
    not_above = sum(below[np.searchsorted(ranked, misses, side)] for side in ("left", "right")) / 2
    return float(1 - not_above @ of_misses / (below[-1] * of_misses.sum()))


@dataclass(frozen=True, eq=False)
class Predictions:
    actual: Array  # each case's class
    weights: Array
    logs: Array  # log posteriors: cases down, classes across
    chosen: Array | None = None  # which classes are predicted for each case, if not simply the most probable
    are_probabilities: bool = True  # or else the logs are only scores, as hinge loss gives

    @cached_property
    def defined(self) -> Array:
        return np.asarray(~np.isnan(self.logs[:, 0]))

    @property
    def votes(self) -> Array:
        """Which classes each case goes to, and last whether it is "undefined"."""
        chosen = winners(self.logs) if self.chosen is None else self.chosen
        votes = np.empty_like(chosen, shape=(len(chosen), chosen.shape[1] + 1))  # stored as the posteriors are
        votes[:, :-1], votes[:, -1] = chosen, ~self.defined
        return votes

    def shares(self, predicted: Array | int) -> Array:
        """The share of each case that goes to a class, which may be another for each. A tie is shared equally."""
        votes = self.votes
        return np.asarray(votes[np.arange(len(votes)), predicted] / votes.sum(axis=1))

    @cached_property
    def confusion(self) -> Array:
        """Actual classes down; predicted classes, then "undefined", across."""
        classes = self.logs.shape[1]
        cells = np.zeros(classes * (classes + 1))
        for some in self.in_blocks():
            cases, predicted = np.nonzero(some.votes)
            shares = 1 / np.bincount(cases) * some.weights
            np.add.at(cells, some.actual[cases].astype(np.intp) * (classes + 1) + predicted, shares[cases])
        return cells.reshape(classes, classes + 1)

    @property
    def accuracy(self) -> float:
        """The share of all cases that are right. An undefined one is not."""
        return float(np.trace(self.confusion) / self.confusion.sum())

    @property
    def undefined(self) -> float:
        return float(self.confusion[:, -1].sum() / self.confusion.sum())

    @cached_property
    def log_loss(self) -> float:
        """The mean loss in nats over the defined cases. Nothing is clipped, so a confident miss makes it infinite."""
        loss = weight = 0.0
        for some in self.in_blocks():
            weights = some.weights[some.defined]
            loss -= (some.logs[np.arange(len(some.actual)), some.actual][some.defined] * weights).sum()
            weight += weights.sum()
        return float(loss / weight) if weight else math.nan

    @property
    def right(self) -> Array:
        """The share of each case that is predicted rightly."""
        return self.shares(self.actual)

    @property
    def support(self) -> Array:
        """What each case's true class got: its log probability, or else its score less the predicted class's."""
        cases = np.arange(len(self.actual))
        own = self.logs[cases, self.actual]
        return np.asarray(own if self.are_probabilities else own - self.logs[cases, self.votes.argmax(axis=1)])

    def log_odds(self, positive: int) -> Array:
        """Of one class against the rest, rounded so that only real differences show. NaN where undefined.

        Log odds keep apart the cases whose probabilities all round to 1.
        """
        with np.errstate(invalid="ignore"):
            is_other = np.arange(self.logs.shape[1]) != positive
            others = np.logaddexp.reduce(self.logs, axis=1, where=is_other, initial=-np.inf)
        return np.asarray((self.logs[:, positive] - others).round(9))

    def areas(self, among: Array) -> Array:
        """For each class against the rest, the area under the ROC curve of these cases. NaN where there is none.

        It ranks by `log_odds`, which are found here for all the classes in one pass.
        """
        cases, classes = np.flatnonzero(among & self.defined & (self.weights > 0)), self.logs.shape[1]
        actual, weights, areas = self.actual[cases], self.weights[cases], np.full(classes, np.nan)
        present = np.flatnonzero(np.bincount(actual, minlength=classes))
        if len(present) < 2:
            return areas
        with np.errstate(invalid="ignore", divide="ignore"):
            if classes == 2:
                odds = (self.logs[cases, 1] - self.logs[cases, 0]).round(9)
                return np.full(2, _area_by_ranks(odds, actual == 1, weights))
            best, rest, total = np.empty(len(cases), dtype=int), *np.empty((2, len(cases)))
            for block in blocks(len(cases), classes):
                logs = self.logs[cases[block]]
                best[block], highest = logs.argmax(axis=1), logs.max(axis=1)
                logs[np.arange(len(logs)), best[block]] = -np.inf
                second = logs.max(axis=1, keepdims=True).clip(min=-1e300)
                rest[block] = second[:, 0] + np.log(np.exp(logs - second).sum(axis=1))
                total[block] = np.logaddexp(highest, rest[block])
            for code in progress.track(present.tolist()):
                own = self.logs[cases, code]
                # Taking the best class from the total would leave only rounding error.
                others = np.where(best == code, rest, total + np.log1p(-np.exp(own - total)))
                areas[code] = _area_by_ranks((own - others).round(9), actual == code, weights)
        return areas

    @cached_property
    def zeros(self) -> tuple[Array, Array]:
        """In which cases some class has probability 0 or none has any, and in which it is the true class that has 0."""
        some = np.concatenate([~np.isfinite(each.logs).all(axis=1) for each in self.in_blocks()])
        return some, np.isneginf(self.logs[np.arange(len(self.actual)), self.actual])

    def rates(self, label: int | None) -> list[float]:
        """Precision, recall and F1 for a class, or their means over the classes that occur. 0/0 counts as 0."""
        confusion = self.confusion
        hits, predicted, actual = confusion.diagonal(), confusion[:, :-1].sum(axis=0), confusion.sum(axis=1)
        rates = [hits / np.where(total > 0, total, 1) for total in (predicted, actual, (predicted + actual) / 2)]
        return [float(rate[predicted + actual > 0].mean() if label is None else rate[label]) for rate in rates]

    def recalls(self) -> dict[int, float]:
        """The share that is found of each class that occurs, the commonest class first."""
        cases = self.confusion.sum(axis=1)
        codes = [int(code) for code in np.argsort(-cases, kind="stable") if cases[code]]
        return {code: float(self.confusion[code, code] / cases[code]) for code in codes}

    def misses_and_false_alarms(self, positive: int) -> tuple[float, float]:
        hits = self.confusion[positive, positive]
        return float(self.confusion[positive].sum() - hits), float(self.confusion[:, positive].sum() - hits)

    def take(self, cases: Array | slice) -> "Predictions":
        chosen = None if self.chosen is None else self.chosen[cases]
        return Predictions(self.actual[cases], self.weights[cases], self.logs[cases], chosen, self.are_probabilities)

    def in_blocks(self) -> Iterator["Predictions"]:
        return map(self.take, blocks(*self.logs.shape))

    def prepare(self) -> None:
        """Work out now, on this thread, what every view will ask for."""
        _ = self.confusion, self.log_loss

    def roc(self, positive: int) -> tuple[Array, Array]:
        """False and true positive rates of one class against the rest; empty if either side has no defined case."""
        _, level = np.unique(-self.log_odds(positive)[self.defined], return_inverse=True)
        hits, weights = self.actual[self.defined] == positive, self.weights[self.defined]
        if hits.all() or not hits.any():
            return np.zeros(0), np.zeros(0)
        false, true = (np.concatenate([[0], np.bincount(level, weights * side).cumsum()]) for side in (~hits, hits))
        return false / false[-1], true / true[-1]

    def roc_thresholds(self, positive: int) -> Array:
        """For each point of the ROC curve, the least probability at which a case is called positive."""
        from scipy.special import expit

        return np.append(np.inf, expit(self.roc_log_odds(positive)[1:]))

    def roc_log_odds(self, positive: int) -> Array:
        """The same thresholds as log odds or, where there are no probabilities, as the class's lead in score."""
        return np.append(np.inf, np.unique(self.log_odds(positive)[self.defined])[::-1])

    def calibration(self, positive: int) -> tuple[Array, Array, Array]:
        """For each tenth of predicted probability that has cases: its mean, how often it came true, and its weight."""
        mass, predicted, observed = np.zeros((3, 10))
        for some in self.in_blocks():
            p, weights = np.exp(some.logs[some.defined, positive]), some.weights[some.defined]
            tenth = np.searchsorted(np.arange(1, 10) / 10, p.round(12))
            mass += np.bincount(tenth, weights, 10)
            predicted += np.bincount(tenth, weights * p, 10)
            observed += np.bincount(tenth, weights * (some.actual[some.defined] == positive), 10)
        return predicted[mass > 0] / mass[mass > 0], observed[mass > 0] / mass[mass > 0], mass[mass > 0]
