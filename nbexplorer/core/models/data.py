"""What models ask of their data. Counts answer by counting, and given probabilities by inference."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations
from nbexplorer.core.data.given import BY_CLASS, GivenNetwork
from nbexplorer.core.data.schema import Box
from nbexplorer.core.data.table import CountTable, Data
from nbexplorer.core.models.entries import Basis, Entry
from nbexplorer.core.models.inference.engine import Engine
from nbexplorer.core.models.inference.network_restriction import NetworkRestriction
from nbexplorer.core.models.probability_table import CountedTable, GivenTable, ProbabilityTable


def is_exact(data: Data) -> bool:
    """Whether what is worked out from the data is exact, and not rounded to floats."""
    return not isinstance(data, GivenNetwork) or engine_of(data).is_exact


def marginal(data: Data, variables: Sequence[int]) -> CountTable:
    """The counts, or the probabilities, of just these variables."""
    if not isinstance(data, GivenNetwork):
        return data.counts().select(variables)
    if not data.is_network and len(set(variables) - {data.root}) > 1:
        raise UndefinedError(f"{BY_CLASS}, so nothing is known of two features together.")
    columns = configurations.every([data.sizes[variable] for variable in variables])
    p = NetworkRestriction(engine_of(data), [{}]).probabilities(variables, columns)
    chosen = [data.variables[variable] for variable in variables]
    if data.is_network:
        return CountTable(tuple(chosen), tuple(columns), p.numerators, p.denominator)
    return CountTable.from_counts(chosen, columns, list(p * data.total))  # in lowest terms, so that counts are whole


def pairs_with(data: Data, target: int, variables: Sequence[int]) -> list[Array]:
    """For each variable, weights in proportion to P(target, variable), with the target's values down."""
    if not isinstance(data, GivenNetwork):
        return [data.counts().tally(variable, target) for variable in progress.track(variables)]
    return NetworkRestriction(engine_of(data), [{}]).pairs(target, variables)


def probability_table(data: Data, variable: int, parents: Sequence[int], alpha: Fraction) -> ProbabilityTable:
    """P(variable | parents): estimated from counts and smoothed, or worked out from given probabilities."""
    if not isinstance(data, GivenNetwork):
        return CountedTable(data.counts(), variable, parents, alpha)
    if data.is_network and tuple(parents) == data.parents[variable]:
        return GivenTable(data, variable)
    return _ProjectedTable(data, variable, parents, alpha)


@lru_cache(maxsize=2)  # the models of one network all draw on the same engine
def engine_of(network: GivenNetwork) -> Engine:
    tables = [GivenTable(network, variable) for variable in range(len(network.variables))]
    return Engine(network, tables, always_exact=not network.is_network)


class _ProjectedTable(ProbabilityTable):
    """A table counted from the marginal of its own variables, which is worked out when it is first needed."""

    def __init__(self, network: GivenNetwork, variable: int, parents: Sequence[int], alpha: Fraction) -> None:
        super().__init__(network, variable, parents)
        self._network, self._alpha = network, alpha

    @cached_property
    def _counted(self) -> CountedTable:
        family = [*self.parents, self.variable]
        return CountedTable(marginal(self._network, family), len(self.parents), range(len(self.parents)), self._alpha)

    @property
    def numerators(self) -> Array:
        return self._counted.numerators

    def draw_logs(self, draws: int, random: np.random.Generator) -> Array:
        return self._counted.draw_logs(draws, random)

    def entry(self, codes: frozenset[int], given: Box) -> Entry:
        event = {self.variable: codes}
        counted = self._counted.entry(codes, {place: given[parent] for place, parent in enumerate(self.parents)})
        if self._network.has_sample_size or not counted.is_defined:
            return replace(counted, event=event, given=given)
        return Entry.stated(event, given, counted.value, Basis.PROJECTED)
