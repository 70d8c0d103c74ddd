"""Inference where the only parent is the class, if any. An event is then a sum of products: one per box and class."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, reduce

import numpy as np

from nbexplorer.core.basics import limits, progress
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.ratios import Array, Ratios
from nbexplorer.core.data import configurations
from nbexplorer.core.data.configurations import CODE
from nbexplorer.core.data.prefixes import fold_each
from nbexplorer.core.data.schema import Box, Schema
from nbexplorer.core.models.inference.best_first import Path, best_first
from nbexplorer.core.models.probability_table import ProbabilityTable
from nbexplorer.core.models.restriction import Restriction, draw
from nbexplorer.core.models.settings import ALPHA

_BLOCK = 100_000  # products held at once


class Mixture(Restriction):
    """A *term* is one box with one class. Numerators and denominators are kept apart, as exact integers.

    Each class has its own denominator, so their common one grows with the classes. If `may_round`, it is kept short.
    """

    def __init__(
        self,
        schema: Schema,
        tables: Sequence[ProbabilityTable],
        class_column: int | None,
        boxes: Sequence[Box],
        may_round: bool = False,
    ) -> None:
        self.schema = schema
        self._tables = tables
        self._class_column = class_column
        self._boxes = boxes
        self._may_round = may_round
        self._prior = np.ones(1, dtype=object) if class_column is None else tables[class_column].numerators[0]
        self._classes = np.arange(len(self._prior))
        self._narrowed: dict[tuple[int, frozenset[int]], tuple[ProbabilityTable, Array]] = {}
        if not any(self._prior):
            raise UndefinedError("The class is missing in every case. Choose another class.")
        limits.check(len(boxes) * len(self._prior), limits.TERMS, "classes times parts of this event", "Simplify it.")
        prior_totals = np.array([sum(self._prior)] * len(self._prior), dtype=object)
        # P(class, box) for each box. Variables outside the box sum to 1 and drop out.
        self._scores = list(fold_each(boxes, (self._prior, prior_totals), self._times_mass))

    @cached_property
    def total(self) -> Fraction:
        return self._terms.sum()

    def probabilities(self, variables: Sequence[int], columns: Sequence[Array]) -> Ratios:
        asked = dict(zip(variables, columns, strict=True))
        features = [variable for variable in variables if variable != self._class_column]
        weights = self._weights(features)
        summed_out = 1 if self._class_column in asked else len(self._classes)
        result = np.zeros(len(columns[0]), dtype=object)
        for box, scores in zip(self._boxes, weights.numerators.reshape(-1, len(self._classes)), strict=True):
            own = {variable: box[variable] for variable in box.keys() & asked.keys()}
            inside = np.flatnonzero(self.schema.inside([own], asked))
            for rows in np.array_split(inside, 1 + len(inside) * summed_out // _BLOCK):
                progress.report()
                # An asked class picks one term per configuration; otherwise all are added.
                classes = (
                    asked[self._class_column][None, rows] if self._class_column in asked else self._classes[:, None]
                )
                terms = scores[classes]
                for feature in features:
                    terms = terms * self._table(feature, box).numerators[classes, asked[feature][rows]]
                result[rows] += terms.sum(axis=0)
        return replace(weights, numerators=result).settled()

    def marginals(self, variables: Sequence[int]) -> list[Ratios]:
        # Each is the class posterior times one table, unless the event is about the variable itself.
        posterior = reduce(np.add, self._terms.numerators.reshape(-1, len(self._classes)))
        whole, restricted, results = sum(posterior), set().union(*self._boxes), []
        for variable in variables:
            if variable == self._class_column:
                results.append(Ratios(posterior, whole, self._terms.is_rounded))
            elif len(self._boxes) == 1 and len(self._boxes[0].get(variable, ())) == 1:  # observed
                certain = np.zeros(self.schema.sizes[variable], dtype=object)
                certain[min(self._boxes[0][variable])] = 1
                results.append(Ratios(certain, 1))
            elif variable in restricted or self._may_round:
                results.append(self.probabilities([variable], [np.arange(self.schema.sizes[variable])]) / self.total)
            else:
                self._check_learned(variable)
                table = self._tables[variable].probabilities
                results.append(Ratios(posterior.dot(table.numerators), whole * table.denominator))
        return results

    def candidates(self, variables: Sequence[int], count: int, ties: int) -> list[Array]:
        features = [variable for variable in variables if variable != self._class_column]
        weights = self._weights(features)
        cells = len(weights) * sum(self.schema.sizes[feature] for feature in features)
        limits.check(cells, 2 * limits.NAIVE_BAYES_CELLS, "terms in the search", "Simplify the event.")
        steps = [self._within_boxes(f)[:, self.schema.variables[f].alphabetical] for f in features]
        terms = np.arange(len(weights))
        if self._class_column is not None and self._class_column in variables:
            order = [self._class_column, *features]
            by_rank = self.schema.variables[self._class_column].alphabetical
            roots: dict[Path, Array] = {(rank,): terms[code :: len(self._classes)] for rank, code in enumerate(by_rank)}
            paths = best_first(roots, weights, steps, count, ties)
        else:
            order, paths = features, best_first({(): terms}, weights, steps, count, ties)
        ranks = dict(zip(order, np.array(paths).T, strict=True))
        return [self.schema.variables[variable].alphabetical[ranks[variable]].astype(CODE) for variable in variables]

    def sample(self, size: int, random: np.random.Generator) -> list[Array]:
        terms = draw(self._terms.numerators, size, random)
        by_term = np.argsort(terms, kind="stable")
        drawn, starts = np.unique(terms[by_term], return_index=True)
        columns = []
        for variable in progress.track(range(len(self._tables))):
            column = (terms % len(self._classes)).astype(CODE)
            if variable != self._class_column:
                self._check_learned(variable)
                numerators = self._within_boxes(variable)
                for term, rows in zip(drawn, np.split(by_term, starts[1:]), strict=False):
                    column[rows] = draw(numerators[term], len(rows), random)
            columns.append(column)
        return columns

    @cached_property
    def _terms(self) -> Ratios:
        """P(box, class), for each box and class."""
        return self._weigh(())

    def _times_mass(self, score: tuple[Array, Array], variable: int, codes: frozenset[int]) -> tuple[Array, Array]:
        """Each class's numerator and denominator, times P(variable in codes | class)."""
        (above, below), box = score, {variable: codes}
        if variable == self._class_column:
            return above * configurations.among(self._classes, codes, len(self._classes)), below
        return above * self._mass(variable, box), below * self._denominator(variable, box)

    def _weights(self, features: Sequence[int]) -> Ratios:
        """For each box and class, what to multiply by one numerator of each feature to get a probability."""
        if not features:
            return self._terms
        return self._weigh(features)

    def _weigh(self, features: Sequence[int]) -> Ratios:
        aboves, belows = list[int](), list[int]()
        for box, (above, below) in zip(self._boxes, self._scores, strict=True):
            for feature in features:
                if feature in box:
                    above = above // np.maximum(self._mass(feature, box), 1)
                else:
                    below = below * self._denominator(feature, box)
            aboves += above.tolist()
            belows += below.tolist()
        return Ratios.over_or_rounded(aboves, belows) if self._may_round else Ratios.over(aboves, belows)

    def _within_boxes(self, feature: int) -> Array:
        """The feature's numerators for each box and class, 0 where the box excludes the value."""
        codes = {feature: np.arange(self.schema.sizes[feature])}
        own = [{feature: box[feature]} if feature in box else {} for box in self._boxes]
        parts = [np.where(self.schema.inside([box], codes), self._table(feature, box).numerators, 0) for box in own]
        return np.concatenate([self._tables[feature].numerators[:0], *parts])

    def _table(self, variable: int, box: Box) -> ProbabilityTable:
        return self._within(variable, box[variable])[0] if variable in box else self._tables[variable]

    def _mass(self, variable: int, box: Box) -> Array:
        return self._within(variable, box[variable])[1]

    def _within(self, variable: int, codes: frozenset[int]) -> tuple[ProbabilityTable, Array]:
        """The table for these values, and their numerator in each of its rows. Many boxes share them."""
        if (variable, codes) not in self._narrowed:
            table = self._tables[variable].within(codes)
            self._narrowed[variable, codes] = table, table.mass(codes)
        return self._narrowed[variable, codes]

    def _denominator(self, variable: int, box: Box) -> Array:
        """The sum of each class's row. A class of prior 0 has an empty row, which never matters, and gets 1."""
        table = self._table(variable, box)
        self._check_learned(variable)
        return np.maximum(table.denominators, 1) if table.has_empty_row else table.denominators

    def _check_learned(self, variable: int) -> None:
        """Refuse to use a table that has 0/0 for a class that occurs."""
        table = self._tables[variable]
        if table.has_empty_row and self._prior[table.denominators == 0].any():
            scope = "" if self._class_column is None else " of one class"
            raise UndefinedError(f"“{self.schema.names[variable]}” is missing in every case{scope}. {ALPHA.remedy}.")
