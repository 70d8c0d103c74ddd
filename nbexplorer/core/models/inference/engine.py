"""Exact inference in any Bayesian network: in fractions if it is small, and otherwise in floats."""

import math
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

import numpy as np

from nbexplorer.core import configurations, graph, limits, progress
from nbexplorer.core.blocks import blocks
from nbexplorer.core.errors import LimitError
from nbexplorer.core.models.inference import ordering
from nbexplorer.core.models.inference.arithmetic import FLOATS, INTEGERS, LOGARITHMS, Arithmetic, ratios_from_logs
from nbexplorer.core.models.inference.elimination import Elimination
from nbexplorer.core.models.inference.factor import ROW, Factor, multiply
from nbexplorer.core.models.inference.junction_tree import JunctionTree
from nbexplorer.core.models.probability_table import ProbabilityTable
from nbexplorer.core.ratios import Array, Ratios
from nbexplorer.core.schema import Box, Schema

_EXACT_VARIABLES, _EXACT_CELLS = 30, 10_000  # up to these, fractions are quick enough for a click
_TREE_CELLS = 20_000_000  # past this, each belief is summed on its own, over just the variables that it needs


class Engine:
    """A network's tables as factors, with what is worked out once and serves every question."""

    def __init__(self, schema: Schema, tables: Sequence[ProbabilityTable], always_exact: bool = False) -> None:
        self._always_exact = always_exact
        self.schema, self.tables = schema, tables
        self.parents = [table.parents for table in tables]
        cells = sum(table.row_count * table.size for table in tables)
        limits.check(cells, limits.NETWORK_CELLS, "entries in the network's tables", "Remove some arcs.")
        self._factors: dict[tuple[int, Arithmetic], Factor] = {}
        self._trees: dict[Arithmetic, JunctionTree] = {}

    @cached_property
    def is_exact(self) -> bool:
        if self._always_exact:
            return True
        if len(self.tables) > _EXACT_VARIABLES:
            return False
        return self._whole_plan is not None and self._whole_plan.cells <= _EXACT_CELLS

    @property
    def arithmetic(self) -> Arithmetic:
        return INTEGERS if self.is_exact else LOGARITHMS

    @property
    def has_tree(self) -> bool:
        return self._whole_plan is not None and self._whole_plan.cells <= _TREE_CELLS

    def relevant(self, boxes: Sequence[Box], asked: Collection[int] = ()) -> list[int]:
        """The variables in the question and their ancestors. The tables of all others add up to 1, and drop out."""
        return sorted(graph.ancestors(self.parents, set(asked).union(*boxes)))

    def factor(self, variable: int, arithmetic: Arithmetic) -> Factor:
        """A variable's table. A parent with only one value needs no axis."""
        if (variable, arithmetic) not in self._factors:
            family = self._family(variable)
            values = arithmetic.entries(self.tables[variable]).reshape([self.schema.sizes[each] for each in family])
            self._factors[variable, arithmetic] = Factor.of(family, values)
        return self._factors[variable, arithmetic]

    def factors(
        self, relevant: Sequence[int], box: Box, arithmetic: Arithmetic, asked: Collection[int] = ()
    ) -> list[Factor]:
        """The relevant tables within a box. A variable that it fixes loses its axis, unless that is asked for."""
        fixed = {variable: min(codes) for variable, codes in box.items() if len(codes) == 1 and variable not in asked}
        factors = [self.factor(variable, arithmetic).given(fixed) for variable in relevant]
        for variable in box.keys() - fixed.keys():
            size = self.schema.sizes[variable]
            allowed = configurations.among(np.arange(size), box[variable], size)
            factors.append(Factor((variable,), arithmetic.indicator(allowed)))
        return factors

    def elimination(self, factors: Sequence[Factor], arithmetic: Arithmetic, keep: Collection[int] = ()) -> Elimination:
        """The summing out of every variable but those to keep."""
        plan = ordering.plan((factor.variables for factor in factors), self.schema.sizes, keep)
        return Elimination(factors, plan.order, arithmetic)

    def for_rows(
        self,
        factors: Sequence[Factor],
        columns: Mapping[int, Array],
        rows: int,
        arithmetic: Arithmetic,
        keep: int | None,
    ) -> Array:
        """The factors summed for each row of codes: rows down and, across, the values of the variable to keep."""
        kept = [] if keep is None else [keep]
        scopes = ([variable for variable in factor.variables if variable not in columns] for factor in factors)
        plan = ordering.plan(scopes, self.schema.sizes, kept)
        result = np.empty((rows, *(self.schema.sizes[variable] for variable in kept)), arithmetic.dtype)
        for block in blocks(rows, max(plan.widest, len(factors) * max(result.shape[1:], default=1))):
            progress.report()
            some = {variable: column[block] for variable, column in columns.items()}
            left = Elimination([factor.for_rows(some) for factor in factors], plan.order, arithmetic).remaining()
            result[block] = multiply(left, arithmetic).spread_over([ROW, *kept])
        return result

    def ratios(self, values: Array, relevant: Sequence[int]) -> Ratios:
        """The probabilities that some results stand for, given the tables that went into them."""
        if self.is_exact:
            return Ratios(values, math.prod(self.tables[variable].probabilities.denominator for variable in relevant))
        return ratios_from_logs(values)

    def log_beliefs(self, evidence: Box) -> Array | None:
        """ln P(value | evidence) of every value of every variable, end to end. None if the evidence is impossible."""
        try:
            with np.errstate(under="raise", divide="ignore"):
                weights = self._tree_beliefs(evidence, FLOATS)
                logs = None if weights is None else np.log(weights)
        except FloatingPointError:
            logs = self._tree_beliefs(evidence, LOGARITHMS)
        if logs is None:
            return None
        return np.asarray(logs - np.logaddexp.reduceat(logs, self.schema.starts).repeat(self.schema.sizes))

    def _tree_beliefs(self, evidence: Box, arithmetic: Arithmetic) -> Array | None:
        variables = range(len(self.tables))
        if arithmetic not in self._trees:
            assert self._whole_plan
            factors = [self.factor(variable, arithmetic) for variable in variables]
            self._trees[arithmetic] = JunctionTree(factors, self._whole_plan.order, arithmetic)
        beliefs = self._trees[arithmetic].beliefs(evidence)
        return None if beliefs is None else np.concatenate([beliefs[variable] for variable in variables])

    def _family(self, variable: int) -> list[int]:
        return [*(parent for parent in self.parents[variable] if self.schema.sizes[parent] > 1), variable]

    @cached_property
    def _whole_plan(self) -> ordering.Plan | None:
        """For eliminating every variable, if that can be done at all."""
        try:
            return ordering.plan(map(self._family, range(len(self.tables))), self.schema.sizes)
        except LimitError:
            return None
