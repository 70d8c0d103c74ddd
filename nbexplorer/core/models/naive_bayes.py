"""Naive Bayes: within each class, no feature says anything about another."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np

from nbexplorer.core.basics import budget, labels
from nbexplorer.core.basics.errors import LimitError, UndefinedError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.schema import Box, only
from nbexplorer.core.data.table import NO_NUMBERS, Numbers
from nbexplorer.core.models.data import probability_table
from nbexplorer.core.models.entries import Entry, Product, Recipe, Split
from nbexplorer.core.models.inference.mixture import ExactMixture, LogMixture
from nbexplorer.core.models.one_parent import OneParent
from nbexplorer.core.models.probability_table import ProbabilityTable, SameInEveryRow
from nbexplorer.core.models.restriction import Restriction

_EXACT_CLASSES = 100  # with more, it is worked in floating-point logarithms
_BYTES_PER_PARAMETER = 60
_SCORE = "Score each class: its prior times one factor per feature (chain rule, Naive Bayes assumption)"


class NaiveBayes(OneParent):
    """P(x) = P(class) Π P(feature | class)."""

    key = "naive_bayes"
    title = "Naive Bayes"
    short_title = "N. Bayes"
    assumption = "related only through the class"
    formula = "P(class, A, B, …) = P(class) · P(A | class) · P(B | class) · …"
    hue = "green"
    why_unlearned = "Naive Bayes can learn it only as the class of some features."

    @cached_property
    def class_column(self) -> int:
        return self.settings.class_column(self.schema)

    @property
    def prior(self) -> ProbabilityTable:
        return self.tables[self.class_column]

    @property
    def learns_from_gaps(self) -> bool:
        if self.class_column in self.schema.hidden:
            return True
        return self.settings.use_unlabelled and bool(self.data.table.tally(self.class_column).any())

    @property
    def rounds_long_sums(self) -> bool:
        return self.schema.sizes[self.class_column] > _EXACT_CLASSES and not self.settings.always_exact

    @property
    def is_exact(self) -> bool:
        return super().is_exact and not self.rounds_long_sums

    def table_of(self, variable: int) -> ProbabilityTable:
        if variable == self.class_column:
            return probability_table(self.data, variable, (), self.pseudo_count(variable, is_prior=True))
        return self.table_given(variable, [self.class_column] if variable in self._used else [])

    def restrict(self, boxes: Sequence[Box]) -> Restriction:
        self._check_size()
        self.check_has_data()
        mixture = LogMixture if self.rounds_long_sums or self.may_round_parts(boxes) else ExactMixture
        return mixture(self.schema, self._by_class, self.class_column, boxes)

    def log_scores(self, target: int, columns: Sequence[Array], numbers: Numbers = NO_NUMBERS) -> Array:
        self._check_size()
        self.run_em()
        prior = self.prior.logs[0, :-1]
        scores = np.tile(prior, (len(columns[0]), 1))
        for table, column in zip(self.tables, columns, strict=True):
            if table.parents:
                scores += table.log_likelihoods(column, numbers.get(table.variable))
        scores[:, np.isneginf(prior)] = -np.inf  # a class that never occurs has no tables
        return scores

    def why_zero(self, box: Box) -> str:
        zeros = [self._first_zero(box, code) for code in sorted(self.schema.allowed(box, self.class_column))]
        return self.never(labels.listing(zeros, "or", most=4))

    def entries(self) -> Iterator[Entry]:
        self._check_size()
        return super().entries()

    def derive(self, box: Box, asked: Collection[int]) -> Recipe:
        classes, features = self.schema.allowed(box, self.class_column), self._features(box)
        prior = self.prior.entry(classes, {})
        if not features:
            return Product("Count the class (its prior)" if prior.is_counted else "Take the class's prior", [prior])
        if len(classes) > 1:
            one_class_each = [{**box, self.class_column: only(code)} for code in sorted(classes)]
            return Split("Add the scores (total probability)", one_class_each, self.class_column)
        if not prior.numerator:  # a class that never occurs has no tables
            return Product(_SCORE, [prior])
        likelihoods = [self._by_class[column].entry(codes, prior.event) for column, codes in features.items()]
        return Product(_SCORE, [prior, *likelihoods], scored_on=features)

    @cached_property
    def _used(self) -> set[int]:
        """The chosen features. Any other is taken to be related to nothing."""
        return set(self.settings.feature_columns(self.schema))

    @cached_property
    def _by_class(self) -> list[ProbabilityTable]:
        """The tables, with a row for each class even where the class makes no difference."""
        return [
            table if table.parents or table is self.prior else SameInEveryRow(table, self.class_column)
            for table in self.tables
        ]

    def _features(self, box: Box) -> Box:
        return {column: codes for column, codes in box.items() if column != self.class_column}

    def _first_zero(self, box: Box, code: int) -> str:
        """The empty cell that gives one class a score of 0."""
        within = self.schema.box_text({self.class_column: only(code)})
        if not self.prior.numerators[0, code]:
            return within
        features = self._features(box)
        column = next(column for column, codes in features.items() if not self._by_class[column].mass(codes)[code])
        return f"{self.schema.box_text({column: box[column]})} with {within}"

    def _check_size(self) -> None:
        """Refuse a class whose tables would not fit in memory, in a way that lets the other models answer."""
        remedy = f"Choose a class with fewer values than “{self.schema.names[self.class_column]}”."
        try:
            budget.check(remedy, memory=self.free_parameters * _BYTES_PER_PARAMETER)
        except LimitError as error:
            raise UndefinedError(str(error)) from None
