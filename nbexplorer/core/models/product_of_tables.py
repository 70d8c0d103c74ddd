"""Any model that is a product of conditional probability tables. A subclass need only say which tables."""

import math
from abc import abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import islice

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.errors import LimitError, UndefinedError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations, graph
from nbexplorer.core.data.schema import Box
from nbexplorer.core.data.table import NO_NUMBERS, CountTable, Numbers
from nbexplorer.core.models.base import NO_DATA, Model
from nbexplorer.core.models.data import marginal
from nbexplorer.core.models.entries import Entry, Recipe
from nbexplorer.core.models.expected import Em, Unlearned
from nbexplorer.core.models.inference import derivation, posterior
from nbexplorer.core.models.inference.engine import Engine
from nbexplorer.core.models.inference.network_restriction import NetworkRestriction
from nbexplorer.core.models.learning.expectation import Expectation, log_joints
from nbexplorer.core.models.learning.parameters import EntryLayout
from nbexplorer.core.models.probability_table import ProbabilityTable
from nbexplorer.core.models.restriction import Restriction, Shares

_FEW_PATTERNS = 20  # of gaps. Up to here, the rows of each are summed on their own


class ProductOfTables(Model):
    """P(x) = Π P(variable | its parents)."""

    formula = "P(A, B, …) = P(A | its parents) · P(B | its parents) · …"

    @abstractmethod
    def table_of(self, variable: int) -> ProbabilityTable:
        """P(variable | its parents)."""

    @cached_property
    def tables(self) -> Sequence[ProbabilityTable]:
        return list(map(self.em.in_place_of, self._counted)) if self.em else self._counted

    @cached_property
    def _counted(self) -> Sequence[ProbabilityTable]:
        tables = [self.table_of(variable) for variable in range(len(self.schema.variables))]
        if self.schema.hidden:
            above_known = graph.ancestors([table.parents for table in tables], self.schema.observable)
            return [table if table.variable in above_known else Unlearned(self.schema, table) for table in tables]
        return tables

    @cached_property
    def unlearned(self) -> frozenset[int]:
        return frozenset(at for at in self.schema.hidden if isinstance(self._counted[at], Unlearned))

    @property
    def learns_from_gaps(self) -> bool:
        """Whether a case that lacks a table's parent still adds to that table, by EM."""
        return False

    @cached_property
    def em(self) -> Em | None:
        """What fills in its tables, unless counting is enough."""
        if not (self.learns_from_gaps and self.data.has_whole_cases and self.data.table.with_gaps and self.data.total):
            return None
        em = Em(self.data.table, self._counted, self.settings)
        return em if em.unknown else None

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.schema, self.tables)

    @property
    def is_exact(self) -> bool:
        return super().is_exact and self.engine.is_exact

    def pseudo_count(self, variable: int, is_prior: bool = False) -> Fraction:
        """What is added to each count in a variable's table. The class's prior is smoothed only if that is asked."""
        if is_prior and not self.settings.smooth_prior:
            return Fraction(0)
        return self.settings.pseudo_count(self.schema.sizes[variable])

    @cached_property
    def free_parameters(self) -> int:
        return sum(table.free_parameters for table in self.tables)

    @property
    def entry_count(self) -> int:
        return self.free_parameters

    def parents(self, variable: int) -> Sequence[int]:
        return self.tables[variable].parents

    def restrict(self, boxes: Sequence[Box]) -> Restriction:
        self.check_has_data()
        return NetworkRestriction(self.engine, boxes)

    def check_has_data(self) -> None:
        """With no cases at all, only a model whose every table is smoothed has anything to say."""
        self.check_can_answer()
        if not self.data.total and not all(table.alpha for table in self.tables):
            raise UndefinedError(NO_DATA)
        self.run_em()

    def run_em(self) -> None:
        """A table would run it too, but inside a `cached_property`, whose lock every thread shares in Python 3.11."""
        if self.em:
            self.em.fit()

    def log_scores(self, target: int, columns: Sequence[Array], numbers: Numbers = NO_NUMBERS) -> Array:
        self.run_em()
        engine, others = self.engine, [variable for variable in range(len(columns)) if variable != target]
        patterns = list(islice(configurations.by_gaps(columns, others), _FEW_PATTERNS + 1))
        if len(patterns) > _FEW_PATTERNS:
            with suppress(LimitError):  # too dense for all the rows at once
                return log_joints(*self._end_to_end, columns, target)
        scores = np.empty((len(columns[0]), self.schema.sizes[target]))
        for rows, known in configurations.by_gaps(columns, others):
            factors = engine.factors(engine.relevant([], [target, *known]), {}, engine.logarithms)
            codes = {variable: columns[variable][rows] for variable in known}
            scores[rows] = engine.for_rows(factors, codes, len(rows), engine.logarithms, keep=target)
        return scores

    def log_fitted(self, seen: CountTable) -> Array:
        self.run_em()
        if seen.with_gaps:
            layout, entries = self._end_to_end
            return Expectation(layout, seen.columns).log_likelihoods(entries)[:, 0]
        logs = np.zeros(len(seen))
        for table in progress.track(self.tables):
            family = [seen.columns[variable] for variable in (*table.parents, table.variable)]
            by_parents = table.logs.reshape(*(self.schema.sizes[parent] for parent in table.parents), -1)
            logs += by_parents[tuple(family)]
        return logs

    @property
    def _end_to_end(self) -> tuple[EntryLayout, Array]:
        """The tables' logarithms as an E step takes them, which sums out the gaps of many rows at once."""
        layout = EntryLayout(self.schema.sizes, tuple(table.parents for table in self.tables))
        return layout, layout.joined([table.logs[:, :-1] for table in self.tables])

    def why_zero(self, box: Box) -> str:
        for variable, codes in box.items():
            table = self.tables[variable]
            given = {parent: box[parent] for parent in table.parents if parent in box}
            if not table.mass(codes)[table.rows_within(given)].any():
                parts = [self.schema.box_text(part) for part in ({variable: codes}, given) if part]
                return self.never(" with ".join(parts))
        return "each way for it to happen needs an entry that is 0"

    def entries(self) -> Iterator[Entry]:
        for table in sorted(self.tables, key=lambda table: bool(table.parents)):
            yield from table.entries()

    def derive(self, box: Box, asked: Collection[int]) -> Recipe:
        return derivation.derive(self.engine, box, asked)

    def look_up(self, event: Box, given: Box) -> Entry | None:
        if len(event) != 1:
            return None
        ((variable, codes),) = event.items()
        table = self.tables[variable]
        is_a_row = given.keys() == set(table.parents) and all(len(values) == 1 for values in given.values())
        return table.entry(codes, given) if is_a_row else None

    def interval(self, shares: Shares, level: float) -> tuple[Array, Array] | None:
        mentioned = set(shares.variables).union(*shares.both, *shares.given)
        if self.schema.hidden & graph.ancestors([table.parents for table in self.tables], mentioned):
            return None  # expected counts say nothing of how well the classes are known
        return posterior.interval(self.tables, shares, level)

    def expected_log(self) -> float:
        terms = []
        for table in progress.track(self.tables):
            family = marginal(self.data, [*table.parents, table.variable])
            p, logs = np.asarray(family.units / family.scale, dtype=float), table.logs[:, :-1].ravel()
            terms.append(p[p > 0] @ logs[p > 0])
        return math.fsum(terms)
