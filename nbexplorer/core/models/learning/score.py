"""BIC, which is a sum over families: each variable with its parents."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.graph import Parents
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models.learning.cases import TIE, Bundle, WeightedRows, check_steps, check_variables, n_log_n

MOST_ENTRIES = 1_000_000  # a search passes over a family whose table would have more

Edge = tuple[int, int]  # the columns of an arc's source and target
Graph = tuple[tuple[int, ...], ...]  # each variable's parents, in column order


def bic_of(log_likelihood: float, free_parameters: float, n: float) -> float:
    """−2 log-likelihood + parameters · ln N. NaN unless N is over 1: the penalty would vanish, or become a reward."""
    return free_parameters * math.log(n) - 2 * log_likelihood if n > 1 else math.nan


def bic(table: CountTable, parents: Parents) -> float:
    """The BIC of a graph, over the cases with no missing value."""
    complete = table.complete
    if complete.total <= 1:
        return math.nan
    cases, n = WeightedRows(complete), float(complete.total)
    nats = math.fsum(cases.entropy((*own, child)) - cases.entropy(own) for child, own in enumerate(parents))
    return bic_of(-n * nats, sum(parameters(table.sizes, child, own) for child, own in enumerate(parents)), n)


def parameters(sizes: Sequence[int], child: int, parents: Sequence[int]) -> float:
    """The number of free parameters in the child's table."""
    return math.prod((sizes[parent] for parent in parents), start=sizes[child] - 1.0)


def has_cases_to_score(table: CountTable) -> bool:
    """Whether there is more than one case. Refuses a table that has counts but no sample size for BIC."""
    if table.holds_probabilities or 0 < table.total < 1:
        raise UndefinedError(
            "BIC needs a sample size, and these counts add up to 1 or so, like probabilities. "
            "Learn a tree, which needs none, or use counts."
        )
    return table.total > 1


_BUNDLE_SPANS = 512, 64, 8, 1  # the larger a family's table, the fewer variables are counted with it at once


class FamilyScores:
    """Each family's cost: its part of BIC, divided by 2N to be in nats per case. The table has no gaps."""

    def __init__(self, table: CountTable) -> None:
        check_variables(table)
        self.cases, self.sizes = WeightedRows(table), table.sizes
        self.n = float(table.total)
        # However large N is, a parameter must gain more than rounding error.
        self.penalty = max(math.log(self.n) / 2 / self.n, 2 * TIE)
        self._bundles: dict[int, list[Bundle]] = {}
        self._entropies: dict[frozenset[int], float] = {}
        self._gains: dict[tuple[int, tuple[int, ...]], Array] = {}

    @cached_property
    def steps_per_family(self) -> int:
        """About the work of finding one small family's gains."""
        return (len(self._bundled(_BUNDLE_SPANS[0])) + 2) * self.cases.steps_per_pass

    def entropy(self, variables: Sequence[int]) -> float:
        key = frozenset(variables)
        if key not in self._entropies:
            self._entropies[key] = self.cases.entropy(variables)
        return self._entropies[key]

    def cost(self, child: int, parents: Sequence[int]) -> float:
        return self._uncertainty(child, parents) + self.penalty * parameters(self.sizes, child, parents)

    def is_affordable(self, child: int, parents: Sequence[int]) -> bool:
        """Whether the table is within the limit, and its parameters alone cost no more than having no parents."""
        is_small = self._entries(child, parents) <= MOST_ENTRIES
        return is_small and self.penalty * parameters(self.sizes, child, parents) <= self.cost(child, ())

    def gains(self, child: int, parents: tuple[int, ...]) -> Array:
        """How far the cost falls if each variable is added to the parents or, if it is one, removed.

        It is −∞ for the child itself, and for an addition whose parameters cost more than it could ever gain.
        """
        if (child, parents) not in self._gains:
            gains = self._gains_of_adding(child, parents)
            cost = self.cost(child, parents)
            for parent in parents:
                gains[parent] = cost - self.cost(child, [other for other in parents if other != parent])
            self._gains[child, parents] = gains
            check_steps(self.cases.steps)
        return self._gains[child, parents]

    def _entries(self, child: int, parents: Sequence[int]) -> float:
        return math.prod(float(self.sizes[variable]) for variable in (child, *parents))

    def _uncertainty(self, child: int, parents: Sequence[int]) -> float:
        """H(child | parents)."""
        return self.entropy((*parents, child)) - self.entropy(parents)

    def _bundled(self, span: int) -> list[Bundle]:
        if span not in self._bundles:
            self._bundles[span] = self.cases.bundles(span)
        return self._bundles[span]

    def _gains_of_adding(self, child: int, parents: tuple[int, ...]) -> Array:
        sizes, entries = np.array(self.sizes), self._entries(child, parents)
        if entries > MOST_ENTRIES:
            return np.full(len(sizes), -np.inf)
        uncertainty = self._uncertainty(child, parents)
        penalties = self.penalty * parameters(self.sizes, child, parents) * (sizes - 1)
        could_gain = (penalties < uncertainty) & (entries * sizes <= MOST_ENTRIES)
        could_gain[[child, *parents]] = False
        left = self._uncertainties_with(child, parents, set(np.flatnonzero(could_gain).tolist()))
        return np.where(could_gain, uncertainty - left - penalties, -np.inf)

    def _uncertainties_with(self, child: int, parents: tuple[int, ...], candidates: set[int]) -> Array:
        """H(child | parents, X) for each X among the candidates."""
        cases, entries = self.cases, self._entries(child, parents)
        span = next((span for span in _BUNDLE_SPANS if 4 * entries * span <= cases.most_cells), 1)
        uncertainties = np.zeros(len(self.sizes))
        together = []
        for bundle in self._bundled(span):
            wanted = candidates.intersection(bundle.variables)
            if entries * bundle.span > cases.most_cells:
                for variable in wanted:
                    uncertainties[variable] = self._uncertainty(child, (*parents, variable))
            elif wanted:
                together.append(bundle)
        if together:
            variables = [variable for bundle in together for variable in bundle.variables]
            counts = cases.count_beside((child, *parents), together)
            totals = np.einsum("vcp->vp", counts.reshape(len(counts), self.sizes[child], -1))
            terms = n_log_n(totals).sum(axis=1) - n_log_n(counts).sum(axis=1)
            starts = np.cumsum([0, *(self.sizes[variable] for variable in variables[:-1])])
            uncertainties[variables] = np.add.reduceat(terms, starts) / cases.total
        return uncertainties
