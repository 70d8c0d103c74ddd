"""A table's rows, made ready for counting many times over."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from nbexplorer.core.basics import budget, factorize, limits
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.table import CountTable

TIE = 1e-12  # nats per case. A smaller difference is taken for rounding error
STEPS_TO_SORT = 15  # for each row
_SECONDS_PER_STEP = 2.5e-9  # a step is reading one row once


def first_best(scores: Array) -> int:
    """The flat position of the first score that ties with the highest."""
    return int(np.argmax(scores >= scores.max() - TIE))


def check_variables(table: CountTable) -> None:
    limits.check(len(table.variables), limits.LEARNED_VARIABLES, "variables to learn arcs between", "Leave some out.")


def check_steps(steps: int) -> None:
    budget.check("To learn arcs, leave some variables out.", seconds=steps * _SECONDS_PER_STEP)


def n_log_n(counts: Array) -> Array:
    """n ln n of each whole count, and 0 for 0."""
    terms = np.maximum(counts, 1.0)
    np.log(terms, out=terms)
    terms *= counts
    return terms


@dataclass(frozen=True, eq=False)
class Bundle:
    """Several variables coded as one, so that one pass over the rows counts them all."""

    variables: list[int]
    sizes: list[int]
    levels: list[int]  # each variable's size, plus one if it is ABSENT somewhere
    codes: Array  # each row's configuration

    @cached_property
    def span(self) -> int:
        """The number of configurations."""
        return math.prod(self.levels)

    @cached_property
    def starts(self) -> Array:
        """Where each variable's values start, when they are all listed one after another."""
        return np.cumsum([0, *self.sizes[:-1]])

    def separate(self, counts: Array) -> Array:
        """Counts with a row per configuration, added up into a row per value of each variable."""
        if len(self.variables) == 1:
            return counts[..., : self.sizes[0], :]
        return np.asarray(self._has_value @ counts)

    @cached_property
    def _has_value(self) -> Array:
        """A row per value and a column per configuration: 1 where the configuration has that value."""
        codes = np.array(list(product(*map(range, self.levels)))).T
        rows = [np.arange(size)[:, None] == own for size, own in zip(self.sizes, codes, strict=True)]
        return np.concatenate(rows).astype(float)


class WeightedRows:
    """The rows with whole-number weights that floats add exactly, so that no count depends on the order of rows.

    In `columns`, ABSENT is one more code after a variable's values.
    """

    def __init__(self, table: CountTable) -> None:
        if not table.units.all():
            table = table.take(table.units > 0)
        self.sizes, self.rows = table.sizes, len(table)
        self.columns, self.levels = list(table.columns), list(table.sizes)
        for variable, column in enumerate(table.columns):
            if column.min(initial=0) == ABSENT:
                self.columns[variable] = np.where(column == ABSENT, self.sizes[variable], column)
                self.levels[variable] += 1
        excess_bits = max(0, int(table.units.sum()).bit_length() - 52)
        self.weights = np.asarray(-(-table.units >> excess_bits), dtype=float)  # rounded up, so that no row is lost
        self.total = max(float(self.weights.sum()), 1.0)
        self.most_cells = max(4 * self.rows, 2**14)  # past this, sorting the rows is quicker than a table of counts
        self.steps = 0  # the work done so far, in rows read
        self.steps_per_pass = self.rows + 5_000  # even a pass over few rows takes time to start
        self._are_all_one = self.total == self.rows

    def count(self, codes: Array, span: int) -> Array:
        """The weight of each code."""
        self.steps += self.steps_per_pass
        return np.bincount(codes, None if self._are_all_one else self.weights, span).astype(float, copy=False)

    def count_beside(self, variables: Sequence[int], bundles: Sequence[Bundle]) -> Array:
        """Counts with a column per configuration of the variables, and a row per value of each bundled variable."""
        codes, span = self.configurations(variables)
        tables = []
        for bundle in bundles:
            narrowest = np.int16 if bundle.span * span < 2**15 else np.int32
            counts = self.count(bundle.codes * narrowest(span) + codes, bundle.span * span)
            tables.append(bundle.separate(counts.reshape(bundle.span, span)))
        return np.concatenate(tables)

    def configurations(self, variables: Sequence[int]) -> tuple[Array, int]:
        """A code for each row's configuration, and the number of codes.

        The last variable changes fastest, unless there are more than `most_cells` configurations: then only those
        that occur are numbered.
        """
        codes: Array = np.zeros(self.rows, dtype=np.int16)  # narrow integers are much quicker
        span = 1
        for variable in variables:
            if span * self.levels[variable] >= 2**62:
                codes, span = self._renumbered(codes)
            span *= self.levels[variable]
            if span > np.iinfo(codes.dtype).max:
                codes = codes.astype(np.int32 if span < 2**31 else np.int64)
            codes *= self.levels[variable]
            codes += self.columns[variable]
        return self._renumbered(codes) if span > self.most_cells else (codes, span)

    def entropy(self, variables: Sequence[int]) -> float:
        """H of the variables together, in nats."""
        return self.entropy_of(self.count(*self.configurations(variables)))

    def entropy_of(self, counts: Array) -> float:
        """H of a table of counts that holds every case, in nats."""
        return math.log(self.total) - float(n_log_n(counts).sum()) / self.total

    def bundles(self, most_configurations: int) -> list[Bundle]:
        """Every variable in one bundle. A variable with too many values is alone in its own."""
        groups: list[list[int]] = []
        spans: list[int] = []
        for variable in sorted(range(len(self.levels)), key=lambda variable: -self.levels[variable]):
            levels = self.levels[variable]
            room = next((at for at, span in enumerate(spans) if span * levels <= most_configurations), len(spans))
            if room == len(spans):
                groups.append([])
                spans.append(1)
            groups[room].append(variable)
            spans[room] *= levels
        return [self._bundle(group) for group in groups]

    def _bundle(self, variables: list[int]) -> Bundle:
        sizes, levels = [self.sizes[each] for each in variables], [self.levels[each] for each in variables]
        codes = self.columns[variables[0]] if len(variables) == 1 else self.configurations(variables)[0]
        return Bundle(variables, sizes, levels, codes)

    def _renumbered(self, codes: Array) -> tuple[Array, int]:
        self.steps += STEPS_TO_SORT * self.rows
        return factorize.ranks(codes)
