"""Gibbs sampling: each variable in turn is drawn again, given all the others."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from operator import add, itemgetter
from typing import Any

import numpy as np

from nbexplorer.core.basics import budget, labels, progress
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.configurations import CODE
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.models.inference.factor import Factor
from nbexplorer.core.sampling.forward import ByVariable, logs_within
from nbexplorer.core.sampling.plan import TICKS

_REMEMBERED = 1_000_000  # ends of intervals, over all the variables
_SECONDS_PER_DRAW, _SECONDS_PER_TABLE = 0.3e-6, 1.5e-6  # the second, where the intervals have to be worked out
_SEARCHED_STATES = 1_000_000
_LOG_AS_GOOD_AS_ZERO = math.log(1e-6)  # beside a table's largest entry. EM leaves such entries in place of zeros


def factors_of(start: ByVariable) -> list[Factor]:
    """Each variable's table in logarithms, with the evidence filled in."""
    fixed = {variable: min(codes) for variable, codes in start.box.items() if len(codes) == 1}
    factors = []
    for table in start.tables:
        family = [*table.parents, table.variable]
        logs = logs_within(table, start.box).reshape([table.schema.sizes[variable] for variable in family])
        factors.append(Factor.of(family, logs).given(fixed))
    return factors


class _Conditional:
    """P(variable | all the others), which is in proportion to its own entry times those of its children."""

    def __init__(self, variable: int, factors: Sequence[Factor], schema: Schema, room: int) -> None:
        self._room = room // schema.sizes[variable]
        self._tables: list[tuple[list[tuple[int, int]], list[list[float]]]] = []
        for factor in factors:
            logs = np.moveaxis(factor.values, factor.variables.index(variable), -1)
            others = [(other, schema.sizes[other]) for other in factor.variables if other != variable]
            self._tables.append((others, logs.reshape(-1, schema.sizes[variable]).tolist()))
        blanket = sorted({other for factor in factors for other in factor.variables} - {variable})
        self._states = math.prod(schema.sizes[other] for other in blanket)
        self.blanket_of: Callable[[list[int]], Any] = itemgetter(*blanket) if blanket else len
        self.known: dict[Any, list[int]] = {}  # the intervals' ends, by the values of the Markov blanket

    def seconds(self, sweeps: int) -> float:
        worked_out = min(sweeps, self._states) if self._states <= self._room else sweeps
        return sweeps * _SECONDS_PER_DRAW + worked_out * (len(self._tables) + 2) * _SECONDS_PER_TABLE

    def work_out(self, state: list[int]) -> list[int]:
        logs: list[float] = []
        for others, rows in self._tables:
            row = 0
            for other, size in others:
                row = row * size + state[other]
            logs = list(map(add, logs, rows[row])) if logs else rows[row]
        highest = max(logs)
        sums = list(accumulate([math.exp(log - highest) for log in logs]))
        ends = [round(each / sums[-1] * TICKS) for each in sums]
        if len(self.known) < self._room:
            self.known[self.blanket_of(state)] = ends
        return ends


class Chain:
    """A sample is the state after one sweep over the variables that the evidence leaves free."""

    def __init__(self, start: ByVariable, state: Sequence[int]) -> None:
        """The first state must be possible."""
        schema, factors = start.tables[0].schema, factors_of(start)
        children = start.children
        self._state, room = list(state), _REMEMBERED // max(1, start.numbers_each)
        self._conditionals = {
            variable: _Conditional(variable, [factors[each] for each in (variable, *children[variable])], schema, room)
            for variable in start.drawn
        }

    def check_time(self, sweeps: int) -> None:
        seconds = sum(conditional.seconds(sweeps) for conditional in self._conditionals.values())
        budget.check("Draw fewer samples, or use likelihood weighting.", seconds=seconds)

    def sample(self, numbers: Array) -> tuple[list[Array], Array]:
        """Go on for a sweep for each row of numbers. The result is as that of `ByVariable.sample`."""
        state, states = self._state, list[int]()
        turns = [
            (variable, own.known.get, own.blanket_of, own.work_out) for variable, own in self._conditionals.items()
        ]
        next_number = iter(numbers.ravel().tolist()).__next__
        for sweep in range(len(numbers)):
            for variable, known, blanket_of, work_out in turns:
                state[variable] = bisect_right(known(blanket_of(state)) or work_out(state), next_number())
            states += state
            if not sweep % 256:
                progress.report()
        return list(np.array(states, dtype=CODE).reshape(len(numbers), len(state)).T), np.zeros(len(numbers))


def trap(start: ByVariable, state: Sequence[int]) -> str:
    """Sentences on zeros that keep the chain from some possible states or, if those are too many to search, may."""
    schema, box = start.tables[0].schema, start.box
    ties: dict[int, Factor] = {}  # by variable: where its table is not 0, if that ties several variables together
    possible: list[Factor] = []
    for variable, factor in enumerate(factors_of(start)):
        is_possible = factor.values > factor.values.max() + _LOG_AS_GOOD_AS_ZERO
        possible.append(Factor(factor.variables, is_possible))
        allowed = np.ix_(*(sorted(schema.allowed(box, each)) for each in factor.variables))
        if len(factor.variables) > 1 and not is_possible[allowed].all():
            ties[variable] = possible[-1]
    if not ties:
        return ""
    tied = sorted({variable for factor in ties.values() for variable in factor.variables})
    tables = (
        f"the {'table' if len(ties) == 1 else 'tables'} of {labels.listing([schema.names[v] for v in ties], most=4)}"
    )
    advice = "so the estimate may never settle on the answer. Likelihood weighting can't be trapped."
    is_searched = math.prod(schema.sizes[variable] for variable in tied) <= _SEARCHED_STATES and len(tied) <= 20
    first = tuple(state[variable] for variable in tied)
    if not is_searched or not (support := _support(schema, tied, possible))[first]:
        return f"Zeros in {tables} can trap Gibbs sampling, which changes one variable at a time, {advice}"
    if _reached(support, first).sum() == support.sum():
        return ""
    return f"Zeros in {tables} trap Gibbs sampling: changing one variable at a time can't reach every state, {advice}"


def _support(schema: Schema, tied: Sequence[int], possible: Sequence[Factor]) -> Array:
    """Which configurations of the tied variables are possible."""
    support = np.ones([schema.sizes[variable] for variable in tied], dtype=bool)
    for factor in possible:
        # Beyond the ties, a table only rules out values of one variable, whatever the others are.
        others = tuple(axis for axis, variable in enumerate(factor.variables) if variable not in tied)
        own = tuple(variable for variable in factor.variables if variable in tied)
        support &= Factor(own, np.asarray(factor.values.any(axis=others))).spread_over(tied)
    return support


def _reached(support: Array, state: tuple[int, ...]) -> Array:
    reached, count = np.zeros_like(support), 0
    reached[state] = True
    while reached.sum() > count:
        count = reached.sum()
        for axis in range(support.ndim):
            reached = support & reached.any(axis=axis, keepdims=True)
    return reached
