"""The fully independent model: no variable says anything about another."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.schema import Box
from nbexplorer.core.data.table import NO_NUMBERS, Numbers
from nbexplorer.core.models.entries import Product, Recipe
from nbexplorer.core.models.inference.mixture import ExactMixture, LogMixture
from nbexplorer.core.models.one_parent import OneParent
from nbexplorer.core.models.probability_table import ProbabilityTable
from nbexplorer.core.models.restriction import Restriction


class Independent(OneParent):
    """P(x) = Π P(variable)."""

    key = "independent"
    title = "Independent"
    short_title = "Indep."
    assumption = "nothing is related"
    formula = "P(A, B, …) = P(A) · P(B) · …"
    hue = "orange"

    def table_of(self, variable: int) -> ProbabilityTable:
        return self.table_given(variable, ())

    def restrict(self, boxes: Sequence[Box]) -> Restriction:
        self.check_has_data()
        mixture = LogMixture if self.may_round_parts(boxes) else ExactMixture
        return mixture(self.schema, self.tables, None, boxes)

    def log_scores(self, target: int, columns: Sequence[Array], numbers: Numbers = NO_NUMBERS) -> Array:
        # The other variables favour no class, but a value that has probability 0 makes the row undefined.
        scores = np.tile(self.tables[target].logs[0, :-1], (len(columns[0]), 1))
        for table in self._with_zeros:
            if table.variable != target:
                scores += table.log_likelihoods(columns[table.variable], None)
        return scores

    @cached_property
    def _with_zeros(self) -> list[ProbabilityTable]:
        counted = (table for table in self.tables if table.variable not in self.curves)
        return [table for table in counted if not np.isfinite(table.logs).all()]

    def derive(self, box: Box, asked: Collection[int]) -> Recipe:
        factors = [self.tables[column].entry(codes, {}) for column, codes in box.items()]
        if len(factors) > 1:
            return Product("Multiply the marginals (independence)", factors)
        return Product("Count the matching rows" if factors[0].is_counted else "Take the marginal", factors)
