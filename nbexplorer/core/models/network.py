"""The Bayesian network: any model between the independent one and the joint, according to its arcs."""

from dataclasses import replace
from functools import cached_property

from nbexplorer.core.basics.ratios import Ratios
from nbexplorer.core.data import graph
from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.data.table import Data
from nbexplorer.core.models import learning
from nbexplorer.core.models.base import Model
from nbexplorer.core.models.data import engine_of
from nbexplorer.core.models.inference.engine import Engine
from nbexplorer.core.models.probability_table import ProbabilityTable, UniformWhereEmpty
from nbexplorer.core.models.product_of_tables import ProductOfTables
from nbexplorer.core.models.settings import Settings


class Network(ProductOfTables):
    """P(x) = Π P(variable | its parents), with the tables counted from the cases, or found by EM if those have gaps."""

    key = "network"
    title = short_title = "Network"
    assumption = "related along the arcs"
    hue = "purple"
    why_unlearned = "no arc leads from it to a known variable. Add some, for the network to learn it."

    @classmethod
    def learn(cls, data: Data, settings: Settings) -> Model | None:
        if data.is_network:
            return AsGiven(data, settings)
        return cls(data, settings) if data.has_whole_cases and settings.has_network else None

    @cached_property
    def _parents(self) -> graph.Parents:
        """The arcs of the settings or, where there are none yet, those that their method learns."""
        if self.settings.arcs is None and self.settings.learn:
            class_column = self.settings.class_column(self.schema)
            chosen = sorted({class_column, *self.settings.feature_columns(self.schema)})
            table = self.data.counts()
            table = table if len(chosen) == len(table.variables) else table.select(chosen)
            if self.settings.learn == "search" and not self.learns_from_gaps:
                table = table.complete
            found = learning.learn(table, self.settings.learn, chosen.index(class_column))
            return graph.parents_from(graph.arcs_of(found, table), self.schema)
        return graph.parents_from(self.settings.arcs or (), self.schema)

    @property
    def learns_from_gaps(self) -> bool:
        return not self.settings.complete_cases or bool(self.schema.hidden)

    def table_of(self, variable: int) -> ProbabilityTable:
        parents = self._parents[variable]
        # A class that heads the graph is smoothed as in Naive Bayes, so that the same arcs give the same model.
        is_prior = variable == self.settings.class_column(self.schema) and not parents
        is_prior = is_prior and any(variable in own for own in self._parents)
        return UniformWhereEmpty(self.data.counts(), variable, parents, self.pseudo_count(variable, is_prior))

    def as_probabilities(self) -> GivenNetwork:
        """Its tables with the counts divided out, as a network file holds them."""
        self.about(self.unlearned).restrict([{}])  # refuses what has not been learned
        tables = tuple(
            tuple(tuple(Ratios(row, total)) for row, total in zip(table.numerators, table.denominators, strict=True))
            for table in self.engine.tables
        )
        variables = tuple(replace(variable, is_hidden=False) for variable in self.schema.variables)
        return GivenNetwork(variables, tuple(table.parents for table in self.tables), tables)


class AsGiven(Network):
    """The network whose tables were typed in, or read from a file."""

    data: GivenNetwork

    @cached_property
    def engine(self) -> Engine:
        return engine_of(self.data)

    def table_of(self, variable: int) -> ProbabilityTable:
        return self.engine.tables[variable]
