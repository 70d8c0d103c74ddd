"""The features that say most about the class, among those that a model draws on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbexplorer.core.analysis.chi_squared import ChiSquared, chi_squared
from nbexplorer.core.analysis.dependence import mutual_information, shares
from nbexplorer.core.basics import progress
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Model


@dataclass(frozen=True)
class Driver:
    feature: str
    explained: float  # its mutual information with the class, as a share of the class's entropy
    value: str  # the one that adds most to that information
    cases: float  # that have the value, and a class; with weights, respondents
    favoured: str  # the class that the value points to
    rate: float  # of that class among those cases
    usual_rate: float  # and among all cases that have the feature
    known: float  # how many those are, counted like `cases`


def features_used(model: Model, class_column: int) -> list[int]:
    """The class's Markov blanket in the model: its parents, its children and their other parents."""
    blanket = set(model.parents(class_column))
    for variable in range(len(model.schema.variables)):
        if class_column in (parents := model.parents(variable)):
            blanket.update([variable, *parents])
    return sorted(blanket - {class_column})


def drivers(table: CountTable, class_column: int, features: Sequence[int], level: float) -> list[Driver]:
    """The features that are related to the class by more than chance, the most informative first.

    Without that test an identifier would come first, since it tells the class of every case that has been seen.
    """
    found = []
    for column in progress.track(features):
        counts = np.asarray(table.tally(class_column, column) / table.scale, dtype=float)
        if p_of_independence([counts]) * len(features) < 1 - level:  # Bonferroni's correction
            found.append(_driver(table, column, class_column, counts))
    return sorted(found, key=lambda driver: -driver.explained)


def p_of_independence(cross_tabs: Sequence[Array]) -> float:
    """By Pearson's χ², added up over the cross-tabs."""
    return ChiSquared.added([chi_squared(each) for each in cross_tabs]).p_value


def _driver(table: CountTable, column: int, class_column: int, counts: Array) -> Driver:
    """`counts` has the feature's values down, and the classes across."""
    from scipy.special import rel_entr

    p = shares(counts)
    classes = p.sum(axis=0)
    terms = rel_entr(p, np.outer(p.sum(axis=1), classes))
    value = int(terms.sum(axis=1).argmax())
    favoured, cases = int(terms[value].argmax()), counts[value].sum()
    heads = counts.sum(axis=1)
    if table.weighting:
        respondents = replace(table, units=(table.units > 0).astype(np.int64), scale=1, weighting=None)
        heads = respondents.tally(class_column, column).sum(axis=1)
    return Driver(
        table.names[column],
        mutual_information(p) / mutual_information(np.diag(classes)),  # a variable's entropy is I(C; C)
        table.variables[column].values[value],
        float(heads[value]),
        table.variables[class_column].values[favoured],
        float(counts[value, favoured] / cases),
        float(classes[favoured]),
        float(heads.sum()),
    )
