"""Keeping each name with its hidden class, when a filter, an edit or a setting makes EM find the classes again."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import spellings
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import NamedClasses, Schema, Variable
from nbexplorer.core.models.learning.em import EmRows
from nbexplorer.core.models.learning.em_fit import EmFit
from nbexplorer.core.models.learning.expectation import Expectation

_MOST_VALUES = 20  # of each variable, that are kept in the profiles

Profiles = dict[tuple[str, str], Array]  # by a variable and a value


@dataclass(frozen=True, eq=False)
class NameMatch:
    order: Array  # for each name, its class's place in the order of size
    doubtful: Sequence[str]  # the names whose classes are no longer much like those that were named


def names_given(variable: Variable) -> NamedClasses | None:
    """Those for the number of classes that there is now."""
    return next((each for each in variable.named_classes if len(each.names) == len(variable)), None)


def profiles_of(schema: Schema, rows: EmRows, fit: EmFit, column: int) -> Profiles:
    """Each value's share of each class's cases. Names are those from before any rename, which so changes nothing."""
    from scipy.special import softmax

    logs, joints = rows.layout.m_step(rows.layout.joined(fit.counts)), []
    for code in range(schema.sizes[column]):
        columns = [np.full_like(own, code) if at == column else own for at, own in enumerate(rows.columns)]
        joints.append(Expectation(rows.layout, columns, rows.numbers).log_likelihoods(logs))
    expected = rows.weights[:, None] * softmax(np.hstack(joints), axis=1)
    profiles = {}
    for variable, codes in zip(schema.variables, rows.columns, strict=True):
        known = codes != ABSENT
        counts = np.column_stack([np.bincount(codes[known], own, len(variable)) for own in expected[known].T])
        if np.count_nonzero(counts.any(axis=1)) < 2:  # as under a filter: it says nothing of the classes
            continue
        shares = counts / np.maximum(counts.sum(axis=0), 1e-300)
        at_first = {now: was for was, now in spellings.original_values(variable).items()}
        for code in np.argsort(-counts.sum(axis=1), kind="stable")[:_MOST_VALUES]:
            profiles[variable.sort_name or variable.name, at_first[variable.values[code]]] = shares[code]
    return profiles


def match_names(named: NamedClasses, present: Profiles) -> NameMatch:
    """Pair the names with the present classes, so that their profiles differ least."""
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    both = [(shares, present[name, value]) for name, value, shares in named.profiles if (name, value) in present]
    if not both:
        return NameMatch(np.arange(len(named.names)), named.names)
    then, now = (np.transpose(each) for each in zip(*both, strict=True))
    distances = cdist(then, now)
    places, order = linear_sum_assignment(distances**2)
    # A class that has moved less than half way to the nearest other can't be mistaken for it.
    nearest_other = (cdist(then, then) + np.diag(np.full(len(then), np.inf))).min(axis=1)
    has_moved = distances[places, order] > nearest_other / 2 + 1e-4
    return NameMatch(order, [name for name, moved in zip(named.names, has_moved, strict=True) if moved])
