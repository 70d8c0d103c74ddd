"""What each hidden class is like: its share of the cases, and what it makes of each variable. This may run EM."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbexplorer.core.analysis.hidden_classes import ClassFit, class_fit, memberships
from nbexplorer.core.basics import progress
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Models


@dataclass(frozen=True, eq=False)
class Trait:
    """The probability of one value, or the mean of a measurement, in each class."""

    variable: str
    value: str | None  # None for a mean
    by_class: Array
    low: float = 0  # a measurement's least number
    high: float = 1

    @property
    def heights(self) -> Array:
        """From 0 to 1, so that means and probabilities can share an axis."""
        return (self.by_class - self.low) / (self.high - self.low or 1)


@dataclass(frozen=True, eq=False)
class ClassProfiles:
    fit: ClassFit
    shares: Array
    traits: Sequence[Trait]
    left_out: Sequence[str]  # the variables that take no part in the fit

    @property
    def classes(self) -> Sequence[str]:
        return self.fit.model.schema.variables[self.fit.variable].values

    def in_the_rest(self, trait: Trait, code: int) -> float:
        """The trait among the cases of all the other classes."""
        shares = np.delete(self.shares, code)
        return float(np.delete(trait.by_class, code) @ shares / shares.sum() if shares.any() else trait.by_class[code])

    def lead(self, trait: Trait, code: int) -> float:
        """How far the class is above the rest, on the scale of the trait's heights."""
        return float(trait.by_class[code] - self.in_the_rest(trait, code)) / (trait.high - trait.low or 1)

    def telling(self, code: int) -> list[Trait]:
        """For each variable, what sets the class apart most: a value that it has more often, or a mean. Best first."""

        def strength(trait: Trait) -> float:
            return abs(self.lead(trait, code)) if trait.value is None else self.lead(trait, code)

        best: dict[str, Trait] = {}
        for trait in sorted(self.traits, key=strength, reverse=True):
            best.setdefault(trait.variable, trait)
        return list(best.values())


def class_profiles(models: Models, name: str | None = None) -> ClassProfiles:
    fit = class_fit(models, name)
    assert fit.model.em
    table, used = models.table, fit.model.em.variables
    cases = table.take(table.units > 0)
    expected = cases.weights[:, None] * memberships(fit.model, fit.variable, cases)
    traits: list[Trait] = []
    for column in progress.track([column for column in table.observable if column in used]):
        variable = table.variables[column]
        if column in cases.numbers and not np.isnan(cases.numbers[column]).all():
            traits.append(_mean(variable.name, cases.numbers[column], expected))
        else:
            by_value = zip(variable.values, _given_each_class(fit, column).T, strict=True)
            traits += [Trait(variable.name, value, by_class) for value, by_class in by_value]
    left_out = [table.names[column] for column in table.observable if column not in used]
    return ClassProfiles(fit, expected.sum(axis=0) / expected.sum(), traits, left_out)


def _mean(name: str, numbers: Array, expected: Array) -> Trait:
    """A class in which nobody was measured gets the mean of all the cases."""
    known = ~np.isnan(numbers)
    sums, cases = numbers[known] @ expected[known], expected[known].sum(axis=0)
    means = np.divide(sums, cases, out=np.full(len(sums), sums.sum() / cases.sum()), where=cases > 0)
    return Trait(name, None, means, float(numbers[known].min()), float(numbers[known].max()))


def _given_each_class(fit: ClassFit, column: int) -> Array:
    """P(value | class), with classes down. In a network, that may take inference."""
    model, size = fit.model, fit.classes
    if model.tables[column].parents == (fit.variable,):
        return np.exp(model.tables[column].logs[:, :-1])
    codes = [np.arange(size) if at == fit.variable else np.full(size, ABSENT) for at in range(len(model.tables))]
    only_the_class = CountTable(model.schema.variables, tuple(codes), np.ones(size, dtype=np.int64))
    with np.errstate(invalid="ignore"):  # a class may be empty
        return np.nan_to_num(memberships(model, column, only_the_class))
