"""A Bayesian network within one event."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.blocks import blocks
from nbexplorer.core.basics.ratios import Array, Ratios
from nbexplorer.core.data import graph
from nbexplorer.core.data.configurations import CODE
from nbexplorer.core.data.schema import Box, only
from nbexplorer.core.models.inference import ordering
from nbexplorer.core.models.inference.arithmetic import ratios_from_logs
from nbexplorer.core.models.inference.elimination import Elimination, check_sums, normalize, sum_out
from nbexplorer.core.models.inference.engine import Engine
from nbexplorer.core.models.inference.factor import Factor, pointwise_product
from nbexplorer.core.models.inference.most_probable import most_probable
from nbexplorer.core.models.restriction import Restriction, draw

_SMALL_TABLE = 4_096  # configurations: up to this many are worked out together, and then looked up
_FEW_BOXES = 8  # more go over the junction tree together


class NetworkRestriction(Restriction):
    """The boxes don't overlap, so each is worked out on its own and the results are added."""

    def __init__(self, engine: Engine, boxes: Sequence[Box]) -> None:
        self._engine, self.schema, self._boxes = engine, engine.schema, boxes

    @cached_property
    def total(self) -> Fraction:
        return self._totals.sum()

    def probabilities(self, variables: Sequence[int], columns: Sequence[Array]) -> Ratios:
        engine, arithmetic, rows = self._engine, self._engine.arithmetic, len(columns[0])
        asked = dict(zip(variables, columns, strict=True))
        if table := self._table_from_tree(variables):
            return ratios_from_logs(table.for_rows(asked).values, engine.logarithms)
        relevant = self._relevant(variables)
        is_small = len(variables) <= 12 and math.prod(self.schema.sizes[each] for each in variables) <= _SMALL_TABLE
        total = np.full(rows, arithmetic.zero, arithmetic.dtype)
        for box in self._boxes:
            factors = engine.factors(relevant, box, arithmetic, variables)
            if is_small:
                hidden = engine.hidden_variables(factors, variables)
                table = pointwise_product(sum_out(hidden, factors, arithmetic), arithmetic)
                values = table.for_rows(asked).values
            else:
                values = engine.for_rows(factors, asked, rows, arithmetic, None)
            total = arithmetic.add_up(np.stack([total, values]), 0)
        return engine.ratios(total, relevant)

    def marginals(self, variables: Sequence[int]) -> list[Ratios]:
        logs = None if self._engine.is_exact else self._log_beliefs
        results = []
        for variable in progress.track(variables):
            start, size = self.schema.starts[variable], self.schema.sizes[variable]
            if len(self._boxes) == 1 and len(codes := self._boxes[0].get(variable, ())) == 1:  # observed
                weights = np.array([int(code in codes) for code in range(size)], dtype=object)
            elif logs is None:
                weights = self.probabilities([variable], [np.arange(size)]).numerators
            else:
                # Rounding grows with the size of ln P(x, E), so ties are found before dividing by P(E).
                joint = logs[start : start + size] + self._log_total
                weights = ratios_from_logs(joint, self._engine.logarithms).numerators
            results.append(normalize(weights))
        return results if self._engine.is_exact else [each.inexact() for each in results]

    def beliefs(self) -> Array | None:
        logs = self._log_beliefs
        return super().beliefs() if logs is None else np.exp(logs)

    def pairs(self, target: int, variables: Sequence[int]) -> list[Array]:
        """One pass over the tree for each value of the target serves all the variables."""
        size, starts = self.schema.sizes[target], self.schema.starts
        if not self._engine.has_tree or size > len(variables):
            return super().pairs(target, variables)
        joint = np.zeros((size, sum(self.schema.sizes)))
        for code, p in enumerate(self.marginals([target])[0].floats()):
            if p:
                boxes = [{**box, target: only(code)} for box in self._boxes if code in self.schema.allowed(box, target)]
                joint[code] = p * NetworkRestriction(self._engine, boxes).beliefs()
        return [joint[:, starts[each] : starts[each] + self.schema.sizes[each]] for each in variables]

    def candidates(self, variables: Sequence[int], count: int, ties: int) -> list[Array]:
        engine, arithmetic = self._engine, self._engine.arithmetic
        relevant = self._relevant(variables)
        terms = []
        for box in self._boxes:
            factors = engine.factors(relevant, box, arithmetic, variables)
            hidden = engine.hidden_variables(factors, variables)
            terms.append(sum_out(hidden, factors, arithmetic))
        if not terms:  # the event is impossible, so every configuration has probability 0
            sizes = self.schema.sizes
            terms = [[Factor((each,), arithmetic.indicator(np.zeros(sizes[each], dtype=bool))) for each in variables]]
        found = most_probable(self.schema, terms, arithmetic, count, ties)
        return [np.array([each[variable] for each in found], dtype=CODE) for variable in variables]

    def sample(self, size: int, random: np.random.Generator) -> list[Array]:
        columns = [np.zeros(size, dtype=CODE) for _ in self.schema.variables]
        box_of = draw(self._totals.numerators, size, random)
        for number in np.unique(box_of):
            rows = np.flatnonzero(box_of == number)
            for variable, codes in self._sample_box(self._boxes[number], len(rows), random).items():
                columns[variable][rows] = codes
        return columns

    def _relevant(self, asked: Sequence[int] = ()) -> list[int]:
        """The variables to sum over, if there is time to do that for each box in turn."""
        relevant = self._engine.relevant(self._boxes, asked)
        check_sums(len(self._boxes), len(relevant), "Simplify the event.")
        return relevant

    @property
    def _prefers_tree(self) -> bool:
        """Whether many sums can be saved: one for each box or, with no evidence, for each marginal that is asked."""
        is_shared = len(self._boxes) > _FEW_BOXES or self._boxes == [{}]
        return is_shared and not self._engine.is_exact and self._engine.has_light_tree

    def _table_from_tree(self, variables: Sequence[int]) -> Factor | None:
        """ln P(variables, E), where the junction tree has it sooner than a sum would."""
        if not self._prefers_tree:
            return None
        if self._boxes == [{}]:
            return self._engine.log_marginal(variables)
        if len(variables) > 1 or self._log_beliefs is None:
            return None
        start, size = self.schema.starts[variables[0]], self.schema.sizes[variables[0]]
        return Factor((variables[0],), self._log_beliefs[start : start + size] + self._log_total)

    @cached_property
    def _log_total(self) -> float:
        """ln P(E), from the junction tree."""
        log_totals, _ = self._over_tree
        return float(np.logaddexp.reduce(log_totals))

    @cached_property
    def _totals(self) -> Ratios:
        """P(box), for each box."""
        if len(self._boxes) > 1 and self._prefers_tree:
            log_totals, _ = self._over_tree
            return ratios_from_logs(log_totals, self._engine.logarithms)
        engine, arithmetic = self._engine, self._engine.arithmetic
        relevant, totals = self._relevant(), []
        for box in self._boxes:
            factors = engine.factors(relevant, box, arithmetic)
            hidden = engine.hidden_variables(factors)
            totals.append(pointwise_product(sum_out(hidden, factors, arithmetic), arithmetic).values[()])
        return engine.ratios(np.array(totals, dtype=arithmetic.dtype), relevant)

    @property
    def _log_beliefs(self) -> Array | None:
        """From the junction tree. None if there is no tree, or the event is impossible."""
        return self._over_tree[1] if self._engine.has_tree and self._boxes else None

    @cached_property
    def _over_tree(self) -> tuple[Array, Array | None]:
        """ln P(box) for each box, and ln P(value | E) unless E is impossible. Each box weighs in by its probability."""
        log_totals, so_far, mixed = [], -math.inf, None
        for totals, logs in self._engine.log_beliefs(self._boxes):
            log_totals.append(totals)
            before, so_far = so_far, np.logaddexp.reduce(totals, initial=so_far)
            if so_far > -math.inf:
                own = self._engine.logarithms.add_up(logs + (totals - so_far), 1)
                mixed = own if mixed is None else np.logaddexp(own, mixed + (before - so_far))
        return np.concatenate(log_totals), mixed

    def _sample_box(self, box: Box, size: int, random: np.random.Generator) -> dict[int, Array]:
        """The evidence's ancestors are drawn by undoing their elimination, and then the rest from their tables."""
        engine, relevant = self._engine, self._engine.relevant([box])
        factors = engine.factors(relevant, box, engine.logarithms)
        plan = ordering.plan((factor.variables for factor in factors), self.schema.sizes)
        plan.check_room_for_all()
        steps = list(Elimination(plan.order, factors, engine.logarithms).steps())
        drawn = {variable: np.full(size, min(codes), CODE) for variable, codes in box.items() if len(codes) == 1}
        for step in reversed(steps):
            drawn[step.variable] = _draw_from(step.product, drawn, size, random)
        for variable in progress.track(graph.parents_first(engine.parents)):
            if variable not in drawn:
                drawn[variable] = _draw_from(engine.factor(variable, engine.logarithms), drawn, size, random)
        return drawn


def _draw_from(logs: Factor, drawn: Mapping[int, Array], size: int, random: np.random.Generator) -> Array:
    """For each of `size` cases, a code of the one variable of the factor that has not been drawn yet."""
    shares, codes = random.random((size, 1)), np.empty(size, dtype=CODE)
    for rows in blocks(size, max(logs.values.shape)):
        own = logs.for_rows({each: drawn[each][rows] for each in logs.variables if each in drawn}).values
        cumulative = np.exp(own - own.max(axis=-1, keepdims=True)).cumsum(axis=-1)
        codes[rows] = (cumulative <= shares[rows] * cumulative[..., -1:]).sum(axis=-1)
    return codes
