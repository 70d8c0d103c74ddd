"""Choosing what Naive Bayes learns with, by how well it does on held-out cases: its features, and its α."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice

import numpy as np

from nbexplorer.core import limits, measurements, progress
from nbexplorer.core.errors import InputError
from nbexplorer.core.insight.folds import Stacks, pick
from nbexplorer.core.insight.metrics import TIE
from nbexplorer.core.models import Settings
from nbexplorer.core.models.naive_bayes import NaiveBayes
from nbexplorer.core.ratios import Array
from nbexplorer.core.table import CountTable

ALPHAS = [Fraction(text) for text in ("0.001", "0.01", "0.1", "0.5", "1", "2", "5", "10", "30")]
_FOLDS = 5
_MOST_SCORED = 30_000  # held-out cases
_MOST_TERMS = 10_000_000  # cases times classes times features


def settled(table: CountTable, settings: Settings) -> tuple[CountTable, Settings]:
    """The table and the settings, with all that is to be chosen from the class chosen from these cases."""
    table = with_cuts(table, settings)
    if "alpha" in settings.tuned:
        among = replace(settings, features=None) if "features" in settings.tuned else settings
        scores = alpha_scores(table, among)
        settings = replace(settings, alpha=max(scores, key=scores.__getitem__), m_estimate=None)
    if "features" in settings.tuned:
        settings = replace(settings, features=tuple(table.names[column] for column in ranked_features(table, settings)))
    return table, settings


def with_cuts(table: CountTable, settings: Settings) -> CountTable:
    class_column = settings.class_column(table)
    for column in table.numbers:
        if table.names[column] in settings.cut_by_class and column != class_column:
            table = measurements.cut_by_class(table, column, class_column)
    return table


@dataclass(frozen=True, order=True)
class Score:
    """Of two that are as accurate, the one that gave the true classes more probability is the better."""

    accuracy: float
    mean_log: float


@dataclass(frozen=True, eq=False)
class Terms:
    """Naive Bayes's log scores for some held-out cases, feature by feature, so that any set of them can be tried."""

    prior: Array  # classes down, cases across
    features: Array  # the same, for each variable in turn
    actual: Array
    weights: Array

    @classmethod
    def of(cls, learned: CountTable, tested: CountTable, settings: Settings) -> "Terms":
        model, tested = NaiveBayes(learned, replace(settings, features=None)), measurements.binned_like(tested, learned)
        prior = np.tile(model.prior.logs[0, :-1, None], len(tested))
        features = np.zeros((len(model.tables), *prior.shape))
        for table in model.tables:
            if table is not model.prior:
                logs = table.log_likelihoods(tested.columns[table.variable], tested.numbers.get(table.variable))
                features[table.variable] = np.where(np.isnan(logs), -np.inf, logs).T
        return cls(prior, features, tested.columns[model.class_column], tested.weights)

    @classmethod
    def joined(cls, parts: Sequence["Terms"]) -> "Terms":
        fields = zip(*((part.prior, part.features, part.actual, part.weights) for part in parts), strict=True)
        return cls(*(np.concatenate(own, axis=-1) for own in fields))

    def total(self, columns: Sequence[int]) -> Array:
        return np.asarray(self.prior + self.features[list(columns)].sum(axis=0))

    def score(self, columns: Sequence[int]) -> Score:
        return self.scores(self.total(columns)[None])[0]

    def scores(self, totals: Array) -> list[Score]:
        """For each of several totals. As in validation, a tie is shared and an undefined case is wrong."""
        best, own = totals.max(axis=1), totals[:, self.actual, np.arange(len(self.actual))]
        ties = (totals >= best[:, None] - TIE).sum(axis=1)
        right = np.where((own >= best - TIE) & np.isfinite(own), 1 / ties, 0)
        with np.errstate(invalid="ignore"):
            logs = np.where(np.isfinite(own), own - np.logaddexp.reduce(totals, axis=1), -np.inf)
        accuracies, mean_logs = (np.average(each, axis=1, weights=self.weights).round(12) for each in (right, logs))
        return list(map(Score, accuracies.tolist(), mean_logs.tolist()))

    def forward(self, candidates: Sequence[int]) -> Iterator[tuple[int, Score]]:
        """Forward selection: add whichever feature helps most, again and again."""
        total, left = self.prior, list(candidates)
        while left:
            progress.report()
            scores = self.scores(total + self.features[left])
            place = scores.index(max(scores))
            total = total + self.features[left[place]]
            yield left.pop(place), scores[place]


def folds_of(table: CountTable, settings: Settings, folds: int, seed: int = 0) -> list[tuple[CountTable, CountTable]]:
    """For each fold, the cases to learn from and those to score: of a large table, a random part of the fold."""
    class_column, random = settings.class_column(table), np.random.default_rng(seed)
    stacks = Stacks.of(table, class_column, settings.needs_numbers)
    if stacks.heights.sum() < 2 or stacks.fractional_share > 0.5:
        raise InputError("Choosing by cross-validation needs at least two whole cases.")
    terms_per_case = len(table.variables) * table.sizes[class_column]
    limits.check(terms_per_case, limits.TUNING_CELLS, "variables times classes to choose by cross-validation")
    folds = min(folds, int(stacks.heights.sum()))
    most = max(1, min(_MOST_SCORED, _MOST_TERMS // terms_per_case) // folds)
    dealt = stacks.deal(class_column, folds, random)
    return [(stacks.table.without(*stacks.part(held)), stacks.cases(pick(held, most, random))) for held in dealt]


def held_out_terms(folds: Sequence[tuple[CountTable, CountTable]], settings: Settings) -> Terms:
    return Terms.joined([Terms.of(learned, tested, settings) for learned, tested in progress.track(folds)])


def ranked_features(table: CountTable, settings: Settings, steps: int | None = None) -> list[int]:
    """The features in the order that forward selection adds them: for so many steps, or while accuracy rises."""
    terms = held_out_terms(folds_of(table, settings, _FOLDS), settings)
    path = terms.forward(replace(settings, features=None).feature_columns(table))
    if steps is not None:
        return [column for column, _ in islice(path, steps)]
    chosen, accuracy = list[int](), -1.0
    for column, score in path:
        if score.accuracy <= accuracy:
            break
        chosen, accuracy = [*chosen, column], score.accuracy
    return chosen


def alpha_scores(table: CountTable, settings: Settings) -> dict[Fraction, Score]:
    folds = [(with_cuts(learned, settings), tested) for learned, tested in folds_of(table, settings, _FOLDS)]
    columns = settings.feature_columns(table)
    return {
        alpha: held_out_terms(folds, replace(settings, alpha=alpha, m_estimate=None)).score(columns) for alpha in ALPHAS
    }
