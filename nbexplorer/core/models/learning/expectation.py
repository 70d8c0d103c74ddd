"""EM's E step: how much of each row to expect in each entry of each table, given the cells that the row has.

This is variable elimination over a row's missing cells, for all the rows and all the starts at once. Which numbers go
into which sum depends only on where the gaps are, so that is worked out once, as a sparse matrix for each variable.
Going through the sums gives the likelihood, and going back through them shares out the rows' counts.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from nbexplorer.core.basics import budget, factorize, progress
from nbexplorer.core.basics.blocks import blocks
from nbexplorer.core.basics.errors import LimitError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import graph
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.table import NO_NUMBERS, Numbers
from nbexplorer.core.models.inference import ordering
from nbexplorer.core.models.learning.parameters import POWERS, EntryLayout
from nbexplorer.core.models.learning.sparse_sums import Addends, SparseSums, sparse_matrix

_BYTES_PER_TERM = 32
_CACHED = 8  # terms that fill only one such part of a block stay in the processor's cache
IMPOSSIBLE = -1e200  # a logarithm that, unlike −∞, can be taken from itself
_MANY_STARTS = 12
_UNDERFLOW = -746  # e to a lower power is 0 in floats
_REMEDY = "To learn from the missing cells, remove some arcs, or leave out the variables with the most gaps."


@dataclass(frozen=True, eq=False)
class _RowFactor:
    """Where a table, or the result of an earlier sum, has its numbers for some of the rows."""

    rows: Array
    places: Array  # in each of those rows, with every unknown variable at its first value
    strides: Mapping[int, Array] = field(default_factory=dict)  # to a variable's next value; 0 where it is known
    times: Array | None = None  # what the number is multiplied by: a power of a measurement

    def take(self, which: Array) -> "_RowFactor":
        if which.all():
            return self
        strides = {variable: some for variable, own in self.strides.items() if (some := own[which]).any()}
        times = None if self.times is None else self.times[which]
        return _RowFactor(self.rows[which], self.places[which], strides, times)


@dataclass(frozen=True, eq=False)
class _SumOver:
    """Summing out one variable: a sum for each row that lacks it and each configuration of the linked unknowns."""

    variable: int
    inputs: Array  # the places of some numbers, with the variable's values across
    products: SparseSums  # which of those go into each sum
    result: _RowFactor
    outputs: slice


class Expectation:
    """The E step for some rows. A measurement that has normal curves goes by its `numbers`, and has no children."""

    def __init__(self, layout: EntryLayout, columns: Sequence[Array], numbers: Numbers = NO_NUMBERS) -> None:
        self.layout, self._columns = layout, columns
        self._size, self.terms = layout.entries, 0  # the numbers held for each start, and the work of a step
        needed = _needed(layout, columns, numbers)
        gaps = {at: needed[at] & (columns[at] == ABSENT) for at in needed if at not in layout.curves}
        self._unknown = {variable: rows for variable, rows in gaps.items() if rows.any()}
        self._turns = {variable: turn for turn, variable in enumerate(self._elimination_order())}
        self._buckets: dict[int, list[_RowFactor]] = {variable: [] for variable in self._turns}
        self._left: list[_RowFactor] = []  # a row's log-likelihood is the sum of these
        for variable, is_needed in needed.items():
            progress.report()
            factor = self._table_factor(variable, np.flatnonzero(is_needed))
            if variable in layout.curves:
                for power in range(POWERS):
                    times = numbers[variable][factor.rows] ** power
                    self._put(replace(factor, places=factor.places + power, times=times))
            else:
                self._put(factor)
        self._sums = [self._sum_out(variable) for variable in self._turns]
        left = [Addends(factor.rows, factor.places, factor.times) for factor in self._left]
        self._by_row = sparse_matrix(left, (len(columns[0]), self._size))
        del self._left
        widths = [each.products.count * each.inputs.shape[1] for each in self._sums]
        self.cells = max(self._size + sum(widths), _CACHED * max(widths, default=0))  # a start's share of a block

    def log_likelihoods(self, logs: Array) -> Array:
        """ln P(the cells that a row has), with rows down and starts across. An entry may be 0, or 0/0."""
        found = self._by_row @ self._forward(np.fmax(logs, IMPOSSIBLE))[0]
        return np.where(found < IMPOSSIBLE / 2, -np.inf, found)

    def weighted(self, weights: Array) -> Array:
        """The rows' counts, as `e_step` takes them."""
        return np.asarray(self._by_row.T @ weights.reshape(len(weights), -1))

    def e_step(self, logs: Array, weighted: Array) -> tuple[Array, Array]:
        """Under the tables whose logarithms these are, the expected counts and the log-likelihood of each start."""
        values, posteriors = self._forward(logs)
        counts = np.broadcast_to(weighted, values.shape).copy()
        log_likelihoods = np.einsum("ij,ij->j", counts, values)
        for step, posterior in zip(reversed(self._sums), reversed(posteriors), strict=True):
            posterior *= _across(counts[step.outputs], logs.shape[1])
            shared_out = step.products.shared_out(posterior.reshape(-1, step.products.count).T)
            counts[step.inputs] += shared_out.reshape(*step.inputs.shape, -1)
        return counts[: self.layout.entries], log_likelihoods

    def completed(self, logs: Array, random: np.random.Generator) -> list[Array]:
        """The rows, with their missing cells drawn from the posterior under one start's tables."""
        columns = [column.copy() for column in self._columns]
        for step, posterior in reversed(list(zip(self._sums, self._forward(logs)[1], strict=True))):
            result = step.result
            places = result.places + sum(own * columns[other][result.rows] for other, own in result.strides.items())
            columns[step.variable][result.rows] = _draw(posterior[:, 0, places - step.outputs.start].T, random)
        for variable in graph.parents_first(self.layout.parents):  # those with nothing known below them
            rows = np.flatnonzero(columns[variable] == ABSENT)
            table_rows = np.zeros(len(rows), dtype=int)
            for parent in self.layout.parents[variable]:
                table_rows = table_rows * self.layout.sizes[parent] + columns[parent][rows]
            columns[variable][rows] = _draw(np.exp(self.layout.table(logs, variable)[table_rows, :, 0]), random)
        return columns

    def _forward(self, logs: Array) -> tuple[Array, list[Array]]:
        """The logarithms of the tables and of all the sums, and the terms' shares, by value, start and sum."""
        values, posteriors = np.empty((self._size, logs.shape[1])), []
        values[: len(logs)] = logs
        for step in self._sums:
            terms = step.products.of(values[step.inputs].reshape(len(step.inputs), -1))
            terms = _across(terms, logs.shape[1]).reshape(step.inputs.shape[1], logs.shape[1], -1)
            largest = terms.max(axis=0)
            terms -= largest
            shares = _exp(terms)
            totals = shares.sum(axis=0)
            shares /= totals
            values[step.outputs] = (largest + np.log(totals)).T
            posteriors.append(shares)
        return values, posteriors

    def _elimination_order(self) -> Sequence[int]:
        families = ([*own, variable] for variable, own in enumerate(self.layout.parents))
        scopes = [[variable for variable in family if variable in self._unknown] for family in families]
        with suppress(LimitError):  # too dense for a row that lacked them all, but it may be that none does
            return ordering.plan(scopes, self.layout.sizes).order
        return sorted(self._unknown, key=lambda variable: sum(variable in scope for scope in scopes))

    def _table_factor(self, variable: int, rows: Array) -> _RowFactor:
        layout, strides = self.layout, {}
        family = [*layout.parents[variable], *([] if variable in layout.curves else [variable])]
        places, stride = np.full(len(rows), layout.offsets[variable]), POWERS if variable in layout.curves else 1
        for member in reversed(family):
            codes = self._columns[member][rows].astype(int)
            places += stride * np.maximum(codes, 0)
            if (is_unknown := codes == ABSENT).any():
                strides[member] = np.int32(stride) * is_unknown
            stride *= layout.sizes[member]
        return _RowFactor(rows, places, strides)

    def _put(self, factor: _RowFactor) -> None:
        """In each row, a factor waits in the bucket of the first of its unknown variables to go."""
        for variable in sorted(factor.strides, key=self._turns.__getitem__):
            if variable in factor.strides and (is_unknown := factor.strides[variable] > 0).any():
                self._buckets[variable].append(factor.take(is_unknown))
                factor = factor.take(~is_unknown)
        self._left.append(factor)

    def _sum_out(self, variable: int) -> _SumOver:
        progress.report()
        sizes, factors = self.layout.sizes, self._buckets.pop(variable)
        rows, place_of = np.flatnonzero(self._unknown[variable]), np.cumsum(self._unknown[variable]) - 1
        # The result has a number for each configuration of the others. The next of them to go changes fastest.
        spans, strides = np.ones(len(rows), dtype=int), {}
        for other in sorted({each for f in factors for each in f.strides} - {variable}, key=self._turns.__getitem__):
            is_linked = np.zeros(len(rows), dtype=bool)
            for factor in factors:
                if other in factor.strides:
                    is_linked[place_of[factor.rows]] |= factor.strides[other] > 0
            strides[other], spans = spans * is_linked, np.where(is_linked, spans * sizes[other], spans)
            budget.check(_REMEDY, memory=int(spans.sum()) * _BYTES_PER_TERM)
        self.terms += sum(int(spans[place_of[f.rows]].sum()) for f in factors) + int(spans.sum()) * sizes[variable]
        budget.check(_REMEDY, memory=self.terms * _BYTES_PER_TERM)

        firsts, inputs, parts = np.cumsum(spans) - spans, list[Array](), []
        for factor in factors:
            own = place_of[factor.rows]
            which = np.repeat(np.arange(len(own)), spans[own])  # the factor's row, for each sum that it is in
            nth = np.arange(len(which)) - (np.cumsum(spans[own]) - spans[own])[which]
            places = factor.places[which]
            for other in factor.strides.keys() - {variable}:
                places += nth // np.maximum(strides[other][own][which], 1) % sizes[other] * factor.strides[other][which]
            numbered, examples = factorize.number(places)
            times = None if factor.times is None else factor.times[which]
            numbered += sum(map(len, inputs))
            parts.append(Addends((firsts[own][which] + nth).astype(np.int32), numbered.astype(np.int32), times))
            inputs.append(places[examples, None] + int(factor.strides[variable][0]) * np.arange(sizes[variable]))
        outputs = slice(self._size, self._size + int(spans.sum()))
        result, self._size = _RowFactor(rows, outputs.start + firsts, strides), outputs.stop
        self._put(result)
        products = SparseSums(parts, int(spans.sum()), sum(map(len, inputs)))
        return _SumOver(variable, np.concatenate(inputs), products, result, outputs)


def log_joints(layout: EntryLayout, logs: Array, columns: Sequence[Array], target: int) -> Array:
    """ln P(target = t, a row's other cells) under one start's tables, with rows down and values t across."""
    size, found = layout.sizes[target], []
    for block in blocks(len(columns[0]), size * len(columns)):
        copies = [column[block].repeat(size) for column in columns]
        copies[target] = np.tile(np.arange(size), len(copies[target]) // size)
        found.append(Expectation(layout, copies).log_likelihoods(logs).reshape(-1, size))
    return np.concatenate(found) if found else np.zeros((0, size))


def _needed(layout: EntryLayout, columns: Sequence[Array], numbers: Numbers) -> dict[int, Array]:
    """For each variable, the rows that have it or a descendant. In any other, its table adds up to 1 and drops out."""
    needed = {at: ~np.isnan(numbers[at]) if at in layout.curves else own != ABSENT for at, own in enumerate(columns)}
    for variable in reversed(graph.parents_first(layout.parents)):
        for parent in layout.parents[variable]:
            needed[parent] |= needed[variable]
    return needed


def _across(numbers: Array, starts: int) -> Array:
    """The transpose. NumPy is slow where a short axis changes fastest in memory, so with few starts it is a copy."""
    return numbers.T.copy() if starts < _MANY_STARTS else numbers.T


def _exp(logs: Array) -> Array:
    """`np.exp`, which may overwrite the logarithms. It is slow to find that a result is 0, so it is spared those."""
    if logs.min() > _UNDERFLOW:
        return np.asarray(np.exp(logs, out=logs))
    return np.asarray(np.exp(logs, out=np.zeros_like(logs), where=logs > _UNDERFLOW))


def _draw(probabilities: Array, random: np.random.Generator) -> Array:
    """A value for each row of probabilities."""
    return np.asarray((probabilities.cumsum(axis=1)[:, :-1] < random.random((len(probabilities), 1))).sum(axis=1))
