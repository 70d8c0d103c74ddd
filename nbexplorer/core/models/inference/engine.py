"""Exact inference in any Bayesian network: in fractions if it is small, and otherwise in floats."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from nbexplorer.core.basics import limits, progress
from nbexplorer.core.basics.blocks import blocks, rows_per_block
from nbexplorer.core.basics.errors import LimitError
from nbexplorer.core.basics.ratios import Array, Ratios
from nbexplorer.core.data import configurations, graph
from nbexplorer.core.data.prefixes import fold_each
from nbexplorer.core.data.schema import Box, Schema, only
from nbexplorer.core.models.inference import ordering
from nbexplorer.core.models.inference.arithmetic import FLOATS, INTEGERS, Arithmetic, Logarithms, ratios_from_logs
from nbexplorer.core.models.inference.elimination import sum_out
from nbexplorer.core.models.inference.factor import ROW, Factor, pointwise_product
from nbexplorer.core.models.inference.junction_tree import JunctionTree
from nbexplorer.core.models.probability_table import ProbabilityTable

_EXACT_VARIABLES, _EXACT_CELLS = 30, 10_000  # up to these, fractions are quick enough for a click
_TREE_CELLS = 20_000_000  # past this, each belief is summed on its own, over just the variables that it needs
_LIGHT_CELLS = 10_000  # for each variable; up to here a pass over the tree takes about as long as one long sum
_SHORT_AXIS = 8  # NumPy is so slow along a shorter last axis that the boxes are better taken one at a time


class Engine:
    """A network's tables as factors, with what is worked out once and serves every question."""

    def __init__(self, schema: Schema, tables: Sequence[ProbabilityTable], always_exact: bool = False) -> None:
        self._always_exact = always_exact
        self.schema, self.tables = schema, tables
        self.parents = [table.parents for table in tables]
        cells = sum(table.row_count * table.size for table in tables)
        limits.check(cells, limits.NETWORK_ENTRIES, "entries in the network's tables", "Remove some arcs.")
        self.logarithms = Logarithms(operations=len(tables))
        self._factors: dict[tuple[int, Arithmetic], Factor] = {}
        self._trees: dict[Arithmetic, JunctionTree] = {}
        self._last_pairs: tuple[int, Array] | None = None

    @cached_property
    def is_exact(self) -> bool:
        if self._always_exact:
            return True
        if len(self.tables) > _EXACT_VARIABLES or not all(table.is_exact for table in self.tables):
            return False
        return self._whole_plan is not None and self._whole_plan.cells <= _EXACT_CELLS

    @property
    def arithmetic(self) -> Arithmetic:
        return INTEGERS if self.is_exact else self.logarithms

    @property
    def tree_cells(self) -> float:
        return self._whole_plan.cells if self._whole_plan else math.inf

    @property
    def has_tree(self) -> bool:
        return self.tree_cells <= _TREE_CELLS

    @property
    def has_light_tree(self) -> bool:
        """Whether the tree is the quicker way even where a sum could leave most of the variables out."""
        return self.has_tree and self.tree_cells <= _LIGHT_CELLS * len(self.tables)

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

    def hidden_variables(self, factors: Sequence[Factor], asked: Collection[int] = ()) -> Sequence[int]:
        """The factors' variables that are not asked about, in a good order for summing them out."""
        return ordering.plan((factor.variables for factor in factors), self.schema.sizes, asked).order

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
            left = sum_out(plan.order, [factor.for_rows(some) for factor in factors], arithmetic)
            result[block] = pointwise_product(left, arithmetic).spread_over([ROW, *kept])
        return result

    def ratios(self, values: Array, relevant: Sequence[int]) -> Ratios:
        """The probabilities that some results stand for, given the tables that went into them."""
        if self.is_exact:
            return Ratios(values, math.prod(self.tables[variable].probabilities.denominator for variable in relevant))
        return ratios_from_logs(values, self.logarithms)

    def log_beliefs(self, boxes: Sequence[Box]) -> Iterator[tuple[Array, Array]]:
        """ln P(box), and ln P(value | box) with every value of every variable down, for a block of boxes at a time.

        The beliefs of an impossible box mean nothing.
        """
        parts = blocks(len(boxes), int(self.tree_cells))
        if rows_per_block(int(self.tree_cells)) < _SHORT_AXIS:
            parts = (slice(at, at + 1) for at in range(len(boxes)))
        for block in parts:
            progress.report(block.start / len(boxes))
            some = boxes[block]
            allowed = self._allowed(some)
            try:
                with np.errstate(under="raise", divide="ignore"):
                    scales, logs = map(np.log, self._tree(FLOATS).beliefs(allowed, len(some)))
            except FloatingPointError:
                scales, logs = self._tree(self.logarithms).beliefs(allowed, len(some))
            sums = np.logaddexp.reduceat(logs, self.schema.starts).repeat(self.schema.sizes, axis=0)
            yield np.array([math.fsum(own) for own in scales.T.tolist()]), self.logarithms.over(logs, sums)

    def log_joints(self, boxes: Sequence[Box], values: Array | slice = slice(None)) -> Array:
        """ln P(box, value), with boxes down and, across, these places among the values of all the variables."""
        return np.concatenate([(logs[values] + totals).T for totals, logs in self.log_beliefs(boxes)])

    def log_marginal(self, variables: Sequence[int]) -> Factor | None:
        """ln P(variables), if it can be read from work that serves the marginals of all the other variables too."""
        if within_a_clique := self._tree(self.logarithms).marginal(variables):
            return within_a_clique
        sizes = self.schema.sizes
        if len(variables) != 2 or sizes[variables[0]] * self.tree_cells > _TREE_CELLS:
            return None
        first, second = variables  # such as the class, which is paired with each feature in turn
        if self._last_pairs is None or self._last_pairs[0] != first:
            self._last_pairs = first, self.log_joints([{first: only(code)} for code in range(sizes[first])])
        start = self.schema.starts[second]
        return Factor.of(variables, self._last_pairs[1][:, start : start + sizes[second]])

    def _allowed(self, boxes: Sequence[Box]) -> dict[int, Array]:
        """For each variable that the boxes mention, which of its values (down) each box allows."""
        starts, sizes = self.schema.starts, self.schema.sizes
        places = {each: slice(starts[each], starts[each] + sizes[each]) for each in set().union(*boxes)}

        def narrowed(holds: Array, variable: int, codes: frozenset[int]) -> Array:
            holds = holds.copy()
            holds[places[variable]] = configurations.among(np.arange(sizes[variable]), codes, sizes[variable])
            return holds

        by_box = np.array(list(fold_each(boxes, np.ones(sum(sizes), dtype=bool), narrowed)))
        return {variable: by_box[:, own].T for variable, own in places.items()}

    def _tree(self, arithmetic: Arithmetic) -> JunctionTree:
        if arithmetic not in self._trees:
            assert self._whole_plan
            factors = [self.factor(variable, arithmetic) for variable in range(len(self.tables))]
            self._trees[arithmetic] = JunctionTree(factors, self._whole_plan.order, arithmetic)
        return self._trees[arithmetic]

    def _family(self, variable: int) -> list[int]:
        return [*(parent for parent in self.parents[variable] if self.schema.sizes[parent] > 1), variable]

    @cached_property
    def _whole_plan(self) -> ordering.Plan | None:
        """For eliminating every variable, if that can be done at all."""
        try:
            return ordering.plan(map(self._family, range(len(self.tables))), self.schema.sizes)
        except LimitError:
            return None
