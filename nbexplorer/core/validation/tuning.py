"""Choosing what Naive Bayes learns with, by how well it does on held-out cases: its features, and its α.

The best choice has the least cost or, without costs, the least log loss. Accuracy would give up on a rare class,
and is the criterion only for the choices that a project was saved with (`Settings.tuned_by_accuracy`).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice
from typing import Literal

import numpy as np

from nbexplorer.core.basics import budget, progress
from nbexplorer.core.basics.blocks import blocks
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import measurements
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Settings
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.models.naive_bayes import NaiveBayes
from nbexplorer.core.validation.costs import CostCurve, case_costs
from nbexplorer.core.validation.folds import WeightedCases, pick
from nbexplorer.core.validation.metrics import Predictions, log_posteriors

ALPHAS = [Fraction(text) for text in ("0.001", "0.01", "0.1", "0.5", "1", "2", "5", "10", "30")]
_FOLDS = 5
_LEAST_SCORED, _MOST_SCORED = 200, 30_000  # held-out cases
_MANY_ROWS = 100_000  # which would take longer to put into folds than the choice itself
_MOST_TERMS = 10_000_000  # cases times classes times features
_BYTES_PER_TERM = 24
_IN_CACHE = 30  # so many times fewer sets than fit in a block are tried at once, to stay in the cache
_FOR_ZERO = 1e-6  # the probability that stands in for 0, or else one case would make every log loss infinite
_LEAST_GAIN = 0.001  # of the log loss, for a feature to be worth adding
_CLEARLY = 3  # standard errors. Two would be too few for the cheapest of many sets


def settled(table: CountTable, settings: Settings) -> tuple[CountTable, Settings]:
    """The table and the settings, with all that is to be chosen from the class chosen from these cases."""
    table = with_cuts(table, settings)
    return table, tuned(table, settings)


def tuned(table: CountTable, settings: Settings) -> Settings:
    """With α and then the features chosen in the table's own bins, if they are left to cross-validation."""
    if "alpha" in settings.tuned:
        among = replace(settings, features=None) if "features" in settings.tuned else settings
        columns, by_accuracy = among.feature_columns(table), criterion(settings) == "accuracy"
        scores = {
            alpha: replace(terms, by_accuracy=by_accuracy).score(columns) for alpha, terms in alpha_terms(table, among)
        }
        settings = replace(settings, alpha=min(scores, key=scores.__getitem__), m_estimate=None)
    if "features" in settings.tuned:
        columns = ranked_features(feature_terms(table, settings), table, settings)
        settings = replace(settings, features=tuple(table.names[column] for column in columns))
    return settings


def with_cuts(table: CountTable, settings: Settings) -> CountTable:
    class_column = settings.class_column(table)
    for column in table.numbers:
        if table.names[column] in settings.cut_by_class and column != class_column:
            table = measurements.cut_by_class(table, column, class_column)
    return table


def criterion(settings: Settings) -> Literal["accuracy", "cost", "log loss"]:
    """What the features and α are chosen by."""
    if settings.tuned and settings.tuned_by_accuracy:
        return "accuracy"
    return "cost" if costs_to_go_by(settings) else "log loss"


def afresh(settings: Settings) -> Settings:
    """The settings for a new choice, which never goes by accuracy."""
    return replace(settings, tuned_by_accuracy=False)


def costs_to_go_by(settings: Settings) -> Costs | None:
    """The costs, unless they only name a positive class. With every mistake at 1, cost is accuracy by another name."""
    costs = settings.costs
    if costs is None or costs.is_threshold_learned or costs.threshold is not None:
        return costs
    return costs if any(cost != (actual != predicted) for actual, predicted, cost in costs.mistakes) else None


@dataclass(frozen=True, order=True)
class Score:
    """Means over the held-out cases. The lower cost is the better, and then the lower log loss."""

    cost: float  # 0 without costs; by accuracy, the share that is wrong
    log_loss: float

    def clearly_beats(self, other: "Score") -> bool:
        return self < Score(other.cost, other.log_loss * (1 - _LEAST_GAIN))


@dataclass(frozen=True, eq=False)
class Terms:
    """Naive Bayes's log scores for some held-out cases, feature by feature, so that any set of them can be tried."""

    prior: Array  # classes down, cases across
    features: Array  # the same, for each variable in turn
    actual: Array
    weights: Array
    classes: Sequence[str]
    costs: Costs | None
    by_accuracy: bool = False

    @classmethod
    def of(cls, learned: CountTable, tested: CountTable, settings: Settings) -> "Terms":
        model, tested = NaiveBayes(learned, replace(settings, features=None)), measurements.binned_like(tested, learned)
        prior = np.tile(model.prior.logs[0, :-1, None], len(tested))
        features = np.zeros((len(model.tables), *prior.shape))
        for table in model.tables:
            if table is not model.prior:
                logs = table.log_likelihoods(tested.columns[table.variable], tested.numbers.get(table.variable))
                features[table.variable] = np.where(np.isnan(logs), -np.inf, logs).T
        actual, classes = tested.columns[model.class_column], tested.variables[model.class_column].values
        return cls(prior, features, actual, tested.weights, classes, costs_to_go_by(settings))

    @classmethod
    def joined(cls, parts: Sequence["Terms"]) -> "Terms":
        fields = zip(*((part.prior, part.features, part.actual, part.weights) for part in parts), strict=True)
        prior, features, actual, weights = (np.concatenate(own, axis=-1) for own in fields)
        return replace(parts[0], prior=prior, features=features, actual=actual, weights=weights)

    def total(self, columns: Sequence[int]) -> Array:
        return np.asarray(self.prior + sum(self.features[column] for column in columns))

    def accuracy(self, columns: Sequence[int]) -> float:
        """Of the most probable class, whatever the costs."""
        return round(Predictions(self.actual, self.weights, _log_posteriors(self.total(columns)).T).accuracy, 12)

    def score(self, columns: Sequence[int]) -> Score:
        return self._scores(self.total(columns)[None])[0]

    def is_clearly_cheaper(self, columns: Sequence[int], others: Sequence[int]) -> bool:
        """Whether one set of features costs less than another by more than chance, case for case."""
        savings = self._case_costs(others) - self._case_costs(columns)
        mean = np.average(savings, weights=self.weights)
        variance = np.average((savings - mean) ** 2, weights=self.weights)
        return bool(mean > _CLEARLY * np.sqrt(variance / self.weights.sum()))

    def best_set(self, candidates: Sequence[int]) -> list[int]:
        """Forward selection, for as long as the score improves or all the features together would cost less."""
        added, chosen, best = list[int](), list[int](), Score(np.inf, np.inf)
        cost_with_all = self.score(candidates).cost
        for column, score in self.forward(candidates):
            added.append(column)
            if score.clearly_beats(best):
                chosen, best = added.copy(), score
            elif best.cost <= cost_with_all:
                break
        return chosen

    def most_accurate_set(self, candidates: Sequence[int]) -> list[int]:
        """Forward selection, for as long as fewer cases are wrong."""
        chosen, wrong = list[int](), np.inf
        for column, score in self.forward(candidates):
            if score.cost >= wrong:
                break
            chosen, wrong = [*chosen, column], score.cost
        return chosen

    def forward(self, candidates: Sequence[int], used: Sequence[int] = ()) -> Iterator[tuple[int, Score]]:
        """Forward selection: add whichever feature helps most, again and again."""
        total, left = self.total(used), [column for column in candidates if column not in used]
        while left:
            progress.report()
            batches = (left[block] for block in blocks(len(left), total.size * _IN_CACHE))
            scores = [score for batch in batches for score in self._scores(total + self.features[batch])]
            place = scores.index(min(scores))
            total = total + self.features[left[place]]
            yield left.pop(place), scores[place]

    def _scores(self, totals: Array) -> list[Score]:
        """For each of several totals."""
        logs = _log_posteriors(totals)
        if self.by_accuracy:
            return [_accuracy_score(Predictions(self.actual, self.weights, each.T)) for each in logs]
        own = logs.reshape(len(logs), -1).take(self._true_cells, axis=1)
        own[~np.isfinite(own)] = np.log(_FOR_ZERO)
        log_losses = (0 - own @ self.weights / self.weights.sum()).round(12)
        return list(map(Score, self._mean_costs(logs).tolist(), log_losses.tolist()))

    @cached_property
    def _true_cells(self) -> Array:
        """Where each case's own class is, in a flattened total."""
        return np.asarray(np.ravel_multi_index((self.actual, np.arange(len(self.actual))), self.prior.shape))

    def _case_costs(self, columns: Sequence[int]) -> Array:
        assert self.costs
        costs, logs = self.costs, _log_posteriors(self.total(columns)).T
        if costs.is_threshold_learned and costs.has_threshold(self.classes):
            curve = CostCurve(Predictions(self.actual, self.weights, logs), self.classes, costs)
            costs = replace(costs, threshold=curve.best)
        return case_costs(logs, self.actual, self.classes, costs)

    def _mean_costs(self, logs: Array) -> Array:
        """A threshold that is to be learned is the cheapest for each total."""
        costs, classes = self.costs, self.classes
        if costs is None:
            return np.zeros(len(logs))
        if costs.is_threshold_learned and costs.has_threshold(classes):
            held_out = (Predictions(self.actual, self.weights, own.T) for own in logs)
            sums = np.array([CostCurve(each, classes, costs).least for each in held_out])
        else:
            by_case = case_costs(np.hstack(list(logs)).T, np.tile(self.actual, len(logs)), classes, costs)
            sums = by_case.reshape(len(logs), -1) @ self.weights
        unit = costs.matrix(classes).max() or 1  # so that rounding makes the same ties in any currency
        return np.asarray((sums / self.weights.sum() / unit).round(12) * unit)


def _accuracy_score(held_out: Predictions) -> Score:
    """Here nothing stands in for a probability of 0."""
    return Score(1 - round(held_out.accuracy, 12), np.inf if held_out.undefined else round(held_out.log_loss, 12))


def _log_posteriors(totals: Array) -> Array:
    """With classes down and cases across, which is the quicker way to sum."""
    return log_posteriors(totals, axis=-2)


def folds_of(table: CountTable, settings: Settings, folds: int, seed: int = 0) -> list[tuple[CountTable, CountTable]]:
    """For each fold, the cases to learn from and those to score: of a large table, a random part of the fold."""
    class_column, random = settings.class_column(table), np.random.default_rng(seed)
    cases = WeightedCases.of(table, class_column, settings.needs_numbers)
    if cases.counts.sum() < 2 or cases.fractional_share > 0.5:
        raise InputError("Choosing by cross-validation needs at least two whole cases.")
    terms_per_case = len(table.variables) * table.sizes[class_column]
    scored = max(_LEAST_SCORED, min(_MOST_SCORED, _MOST_TERMS // terms_per_case))
    remedy = "To choose by cross-validation, use fewer variables or classes."
    budget.check(remedy, memory=scored * terms_per_case * _BYTES_PER_TERM)
    folds = min(folds, int(cases.counts.sum()))
    most = max(1, scored // folds)
    if len(cases.rows) > _MANY_ROWS and not settings.tuned_by_accuracy:
        cases = cases.sample(scored, random)  # only those that are scored need be held out
    held_out = cases.stratified_folds(class_column, folds, random)
    return [(cases.table.without(*cases.part(held)), cases.table_of(pick(held, most, random))) for held in held_out]


def held_out_terms(folds: Sequence[tuple[CountTable, CountTable]], settings: Settings) -> Terms:
    return Terms.joined([Terms.of(learned, tested, settings) for learned, tested in progress.track(folds)])


def cut_folds(table: CountTable, settings: Settings, folds: int, seed: int = 0) -> list[tuple[CountTable, CountTable]]:
    """With any cuts by the class made again in each fold. Bins that had seen the held-out cases would flatter them."""
    return [(with_cuts(learned, settings), tested) for learned, tested in folds_of(table, settings, folds, seed)]


def feature_terms(table: CountTable, settings: Settings) -> Terms:
    """What the features are chosen by. Very many cases would give each fold much the same cuts, and slowly."""
    keeps_bins = len(table) > _MANY_ROWS or criterion(settings) == "accuracy"
    return held_out_terms((folds_of if keeps_bins else cut_folds)(table, settings, _FOLDS), settings)


def ranked_features(terms: Terms, table: CountTable, settings: Settings, steps: int | None = None) -> list[int]:
    """The features in the order that forward selection adds them: for so many steps, or up to the best score."""
    every = settings.possible_features(table)
    if criterion(settings) == "accuracy":
        terms = replace(terms, by_accuracy=True)
        chosen = terms.most_accurate_set(every)
    else:
        chosen = replace(terms, costs=None).best_set(every)
        # A cost turns on the few cases near the threshold, so a set that is only a little cheaper was mostly lucky.
        if terms.costs and terms.is_clearly_cheaper(cheapest := terms.best_set(every), chosen):
            chosen = cheapest
        else:
            terms = replace(terms, costs=None)
    if steps is None:
        return chosen
    further = (column for column, _ in terms.forward(every, chosen))
    return list(islice(chain(chosen, further), steps))


def alpha_terms(table: CountTable, settings: Settings) -> Iterator[tuple[Fraction, Terms]]:
    folds = cut_folds(table, settings, _FOLDS)
    for alpha in ALPHAS:
        yield alpha, held_out_terms(folds, replace(settings, alpha=alpha, m_estimate=None))
