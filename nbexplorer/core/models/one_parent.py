"""What the independent model and Naive Bayes share: no variable has a parent other than the class."""

from collections.abc import Collection, Sequence
from functools import cached_property

from nbexplorer.core.data.schema import Box
from nbexplorer.core.models.data import is_exact, probability_table
from nbexplorer.core.models.gaussian import GaussianTable
from nbexplorer.core.models.probability_table import ProbabilityTable
from nbexplorer.core.models.product_of_tables import ProductOfTables


class OneParent(ProductOfTables):
    """Such a model is exact at any size, and can give a measurement a normal curve."""

    @cached_property
    def curves(self) -> Collection[int]:
        named = {column for column in self.schema.measured if self.schema.names[column] in self.settings.gaussian}
        return named - {self.settings.class_column(self.schema)}

    @property
    def is_exact(self) -> bool:
        return is_exact(self.data) and not self.curves and not self.em

    def may_round_parts(self, boxes: Sequence[Box]) -> bool:
        """Whether an event's parts need no exact common denominator, since the tables come from floats anyway."""
        return len(boxes) > 1 and not is_exact(self.data)

    def table_given(self, variable: int, parents: Sequence[int]) -> ProbabilityTable:
        if variable in self.curves:
            return GaussianTable(self.data.counts(), variable, parents, self.settings.sample_variance)
        return probability_table(self.data, variable, parents, self.pseudo_count(variable))
