"""Inference where the only parent is the class, if any. An event is then a sum of products: one per box and class."""

from abc import abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property, reduce
from typing import Any

import numpy as np

from nbexplorer.core.basics import budget, progress
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.ratios import Array, Ratios, inexact, log_ratios
from nbexplorer.core.data import configurations
from nbexplorer.core.data.configurations import CODE
from nbexplorer.core.data.prefixes import fold_each
from nbexplorer.core.data.schema import Box, Schema
from nbexplorer.core.models.inference.arithmetic import INTEGERS, Arithmetic, Logarithms, ratios_from_logs
from nbexplorer.core.models.inference.best_first import Path, best_first
from nbexplorer.core.models.probability_table import ProbabilityTable
from nbexplorer.core.models.restriction import Restriction, draw
from nbexplorer.core.models.settings import ALPHA

_BLOCK = 100_000  # products held at once
_BYTES_PER_TERM = 80  # in logarithms; exact terms are checked again as they are added
_BYTES_PER_SEARCHED_ENTRY = 30


class Mixture(Restriction):
    """A *term* is one box with one class. What follows holds whether the terms are exact or logarithms."""

    def __init__(
        self, schema: Schema, tables: Sequence[ProbabilityTable], class_column: int | None, boxes: Sequence[Box]
    ) -> None:
        self.schema = schema
        self._tables = tables
        self._class_column = class_column
        self._boxes = boxes
        self._prior = np.ones(1, dtype=object) if class_column is None else tables[class_column].numerators[0]
        self._classes = np.arange(len(self._prior))
        self._narrowed: dict[tuple[int, frozenset[int]], tuple[ProbabilityTable, Array]] = {}
        if not any(self._prior):
            raise UndefinedError("The class is missing in every case. Choose another class.")
        budget.check("Simplify the event.", memory=len(boxes) * len(self._prior) * _BYTES_PER_TERM)
        self._scores = self._score_boxes()

    @property
    @abstractmethod
    def _arithmetic(self) -> Arithmetic: ...

    @abstractmethod
    def _score_boxes(self) -> Any:
        """P(class, box) for each box. Variables outside the box sum to 1 and drop out."""

    @abstractmethod
    def _weights(self, features: Sequence[int]) -> tuple[Array, int]:
        """For each term, what to multiply by one entry of each feature to get a probability; and their denominator."""

    @abstractmethod
    def _entries(self, table: ProbabilityTable, cells: Any = ...) -> Array:
        """The table's entries as they are multiplied: all of them, or those that `cells` picks."""

    @abstractmethod
    def _ratios(self, values: Array, denominator: int) -> Ratios:
        """The probabilities that some results stand for."""

    @abstractmethod
    def _marginal(self, variable: int) -> Ratios:
        """P(x | E) for each value x of a variable that is not observed."""

    def probabilities(self, variables: Sequence[int], columns: Sequence[Array]) -> Ratios:
        arithmetic, asked = self._arithmetic, dict(zip(variables, columns, strict=True))
        features = [variable for variable in variables if variable != self._class_column]
        weights, denominator = self._weights(features)
        summed_out = 1 if self._class_column in asked else len(self._classes)
        whole_table = cache(self._entries)
        result = np.full(len(columns[0]), arithmetic.zero, arithmetic.dtype)
        for box, scores in zip(self._boxes, weights.reshape(-1, len(self._classes)), strict=True):
            own = {variable: box[variable] for variable in box.keys() & asked.keys()}
            inside = np.flatnonzero(self.schema.inside([own], asked))
            for rows in np.array_split(inside, 1 + len(inside) * summed_out // _BLOCK):
                progress.report()
                # An asked class picks one term per configuration; otherwise all are added.
                picked = asked[self._class_column][None, rows] if self._class_column in asked else None
                terms = scores[:, None] if picked is None else scores[picked]
                for feature in features:
                    table, codes = self._table(feature, box), asked[feature][rows]
                    entries = whole_table(table)[:, codes] if picked is None else self._entries(table, (picked, codes))
                    terms = arithmetic.times(terms, entries)
                result[rows] = arithmetic.plus(result[rows], arithmetic.add_up(terms, 0))
        return self._ratios(result, denominator)

    def marginals(self, variables: Sequence[int]) -> list[Ratios]:
        results = []
        for variable in variables:
            if len(self._boxes) == 1 and len(self._boxes[0].get(variable, ())) == 1:  # observed
                certain = np.zeros(self.schema.sizes[variable], dtype=object)
                certain[min(self._boxes[0][variable])] = 1
                results.append(Ratios(certain, 1))
            else:
                results.append(self._marginal(variable))
        return results

    def candidates(self, variables: Sequence[int], count: int, ties: int) -> list[Array]:
        features = [variable for variable in variables if variable != self._class_column]
        weights, _ = self._weights(features)
        cells = len(weights) * sum(self.schema.sizes[feature] for feature in features)
        budget.check("Simplify the event, or ask about fewer variables.", memory=cells * _BYTES_PER_SEARCHED_ENTRY)
        steps = [self._within_boxes(f)[:, self.schema.variables[f].alphabetical] for f in features]
        terms = np.arange(len(weights))
        if self._class_column is not None and self._class_column in variables:
            order = [self._class_column, *features]
            by_rank = self.schema.variables[self._class_column].alphabetical
            roots: dict[Path, Array] = {(rank,): terms[code :: len(self._classes)] for rank, code in enumerate(by_rank)}
        else:
            order, roots = features, {(): terms}
        paths = best_first(roots, weights, steps, self._arithmetic, count, ties)
        ranks = dict(zip(order, np.array(paths).T, strict=True))
        return [self.schema.variables[variable].alphabetical[ranks[variable]].astype(CODE) for variable in variables]

    def sample(self, size: int, random: np.random.Generator) -> list[Array]:
        terms = draw(self._arithmetic.proportions(self._weights(())[0]), size, random)
        by_term = np.argsort(terms, kind="stable")
        drawn, starts = np.unique(terms[by_term], return_index=True)
        columns = []
        for variable in progress.track(range(len(self._tables))):
            column = (terms % len(self._classes)).astype(CODE)
            if variable != self._class_column:
                self._check_learned(variable)
                entries = self._within_boxes(variable)
                for term, rows in zip(drawn, np.split(by_term, starts[1:]), strict=False):
                    column[rows] = draw(self._arithmetic.proportions(entries[term]), len(rows), random)
            columns.append(column)
        return columns

    def _within_boxes(self, feature: int) -> Array:
        """The feature's entries for each box and class, 0 where the box excludes the value."""
        codes, whole_table = {feature: np.arange(self.schema.sizes[feature])}, cache(self._entries)
        own = [{feature: box[feature]} if feature in box else {} for box in self._boxes]
        zero = self._arithmetic.zero
        parts = [
            np.where(self.schema.inside([box], codes), whole_table(self._table(feature, box)), zero) for box in own
        ]
        return np.concatenate([np.empty((0, self.schema.sizes[feature]), self._arithmetic.dtype), *parts])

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
            cause = f"“{self.schema.names[variable]}” is missing in every case{scope}."
            raise UndefinedError(f"{cause} {ALPHA.remedy}, or count its missing cells as a value.")


class ExactMixture(Mixture):
    """Numerators and denominators are kept apart, as integers. The common denominator grows with the classes."""

    _arithmetic = INTEGERS

    @cached_property
    def total(self) -> Fraction:
        return self._terms.sum()

    def _score_boxes(self) -> list[tuple[Array, Array]]:
        prior_totals = np.array([sum(self._prior)] * len(self._prior), dtype=object)
        return list(fold_each(self._boxes, (self._prior, prior_totals), self._times_mass))

    def _times_mass(self, score: tuple[Array, Array], variable: int, codes: frozenset[int]) -> tuple[Array, Array]:
        """Each class's numerator and denominator, times P(variable in codes | class)."""
        (above, below), box = score, {variable: codes}
        if variable == self._class_column:
            return above * configurations.among(self._classes, codes, len(self._classes)), below
        return above * self._mass(variable, box), below * self._denominator(variable, box)

    def _weights(self, features: Sequence[int]) -> tuple[Array, int]:
        weights = self._weigh(features) if features else self._terms
        return weights.numerators, weights.denominator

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
        return Ratios.over(aboves, belows)

    def _entries(self, table: ProbabilityTable, cells: Any = ...) -> Array:
        return np.asarray(table.numerators[cells])

    def _ratios(self, values: Array, denominator: int) -> Ratios:
        return Ratios(values, denominator)

    def _marginal(self, variable: int) -> Ratios:
        """The class posterior times one table, unless the event is about the variable itself."""
        posterior = self._posterior
        if variable == self._class_column:
            return posterior
        if variable in self._restricted:
            return self.probabilities([variable], [np.arange(self.schema.sizes[variable])]) / self.total
        self._check_learned(variable)
        table = self._tables[variable].probabilities
        return Ratios(posterior.numerators.dot(table.numerators), posterior.denominator * table.denominator)

    @cached_property
    def _terms(self) -> Ratios:
        """P(box, class), for each box and class."""
        return self._weigh(())

    @cached_property
    def _posterior(self) -> Ratios:
        weights = reduce(np.add, self._terms.numerators.reshape(-1, len(self._classes)))
        return Ratios(weights, sum(weights))

    @cached_property
    def _restricted(self) -> set[int]:
        return set().union(*self._boxes)


class LogMixture(Mixture):
    """In floating-point logarithms, for where the exact common denominator would be too long."""

    @cached_property
    def total(self) -> Fraction:
        if not self._boxes:
            return Fraction(0)
        return inexact(ratios_from_logs(self._arithmetic.add_up(self._scores, (0, 1))[None])[0])

    @cached_property
    def _arithmetic(self) -> Logarithms:
        return Logarithms(operations=len(self._tables) + len(self._boxes))

    def _score_boxes(self) -> Array:
        self._log_masses: dict[tuple[int, frozenset[int]], Array] = {}
        prior = log_ratios(self._prior, np.array(sum(self._prior), dtype=object))
        scores = np.empty((len(self._boxes), len(prior)))
        for place, own in enumerate(fold_each(self._boxes, prior, self._times_mass)):
            scores[place] = own
        return scores

    def _times_mass(self, score: Array, variable: int, codes: frozenset[int]) -> Array:
        return np.asarray(score + self._log_mass(variable, codes))

    def _log_mass(self, variable: int, codes: frozenset[int]) -> Array:
        """ln P(variable in codes | class), for each class."""
        if variable == self._class_column:
            return self._arithmetic.indicator(configurations.among(self._classes, codes, len(self._classes)))
        box = {variable: codes}
        logs = self._log_masses.get((variable, codes))
        if logs is None:
            logs = log_ratios(self._mass(variable, box), self._denominator(variable, box))
            if len(self._boxes) > 1:  # others may need it
                self._log_masses[variable, codes] = logs
        return logs

    def _weights(self, features: Sequence[int]) -> tuple[Array, int]:
        weights = self._scores.copy() if features else self._scores
        for place, box in enumerate(self._boxes):
            for feature in features:
                if feature in box:
                    weights[place] = self._arithmetic.over(weights[place], self._log_mass(feature, box[feature]))
                else:
                    self._check_learned(feature)
        return weights.ravel(), 1

    def _entries(self, table: ProbabilityTable, cells: Any = ...) -> Array:
        sums = np.maximum(table.denominators, 1) if table.has_empty_row else table.denominators
        return log_ratios(table.numerators[cells], np.broadcast_to(sums[:, None], table.numerators.shape)[cells])

    def _ratios(self, values: Array, denominator: int) -> Ratios:
        return ratios_from_logs(values, self._arithmetic)

    def _marginal(self, variable: int) -> Ratios:
        weights = self.probabilities([variable], [np.arange(self.schema.sizes[variable])]).numerators
        return Ratios(weights, sum(weights)).inexact()
