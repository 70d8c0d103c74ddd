"""The exact lowest BIC, by Silander and Myllymäki's dynamic programme over sets of variables.

A set is an integer with a bit for each variable, and indexes the arrays here.
"""

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.models.learning.cases import check_steps, first_best
from nbexplorer.core.models.learning.score import MOST_ENTRIES, FamilyScores, Graph


def best_graph(scores: FamilyScores) -> Graph:
    """The graph of least cost. In a tie, later columns come after earlier ones and take the earliest parents."""
    costs = _family_costs(scores)
    cheapest_family = _least_over_subsets(costs)
    cheapest_graph = _graph_costs(cheapest_family)
    sets = np.arange(len(cheapest_graph))
    parents: list[tuple[int, ...]] = [() for _ in scores.sizes]
    left = len(sets) - 1
    while left:
        # Every graph has a variable with no children. Find the best one's, and go on with the rest.
        latest_first = _members(left)[::-1]
        rests = [_without(left, last) for last in latest_first]
        last = latest_first[first_best(-(cheapest_graph[rests] + cheapest_family[latest_first, rests]))]
        left = _without(left, last)
        subsets = sets[(sets & left) == sets]
        parents[last] = _members(int(subsets[first_best(-costs[last, subsets])]))
    return tuple(parents)


def _members(variables: int) -> tuple[int, ...]:
    return tuple(variable for variable in range(variables.bit_length()) if variables & (1 << variable))


def _without(variables: int, variable: int) -> int:
    return variables & ~(1 << variable)


def _lack(sets: Array, variable: int) -> Array:
    """Which of the sets don't have the variable."""
    return np.asarray((sets & (1 << variable)) == 0)


def _each_with(sets: Array, variable: int) -> Array:
    return sets | (1 << variable)


def _family_costs(scores: FamilyScores) -> Array:
    """The cost of each child with each set of parents; ∞ where those can't be its best."""
    everything = range(len(scores.sizes))
    sets = np.arange(2 ** len(everything))
    configurations = np.ones(1)
    for size in scores.sizes:
        configurations = np.concatenate([configurations, configurations * size])
    penalties = scores.penalty * np.outer(np.array(scores.sizes) - 1, configurations)

    choices, needed = [], np.zeros(len(sets), dtype=bool)
    for child in everything:
        # No parents can say more about the child than all the other variables together do.
        others = [other for other in everything if other != child]
        most_gain = scores.entropy([child]) + scores.entropy(others) - scores.entropy(everything)
        could_gain = penalties[child] - penalties[child, 0] < most_gain
        could_gain &= _lack(sets, child) & (configurations * scores.sizes[child] <= MOST_ENTRIES)
        could_gain[0] = True
        choices.append(sets[could_gain])
        needed[choices[child]] = needed[_each_with(choices[child], child)] = True

    entropies = _entropies(scores, needed, configurations)
    costs = np.full(penalties.shape, np.inf)
    for child, parents in enumerate(choices):
        costs[child, parents] = entropies[_each_with(parents, child)] - entropies[parents] + penalties[child, parents]
    return costs


def _entropies(scores: FamilyScores, needed: Array, configurations: Array) -> Array:
    """H of each set that is needed. The largest are counted, and their subsets are summed from those counts."""
    cases = scores.cases
    entropies: dict[int, float] = {}
    check_steps(int(needed.sum()) * cases.steps_per_pass)

    def sum_out(variables: int, counts: Array) -> None:
        entropies[variables] = cases.entropy_of(counts)
        slower = 1  # the configurations of the variables before this one
        for variable in _members(variables):
            if (rest := _without(variables, variable)) not in entropies:
                sum_out(rest, np.einsum("ijk->ik", counts.reshape(slower, cases.sizes[variable], -1)))
            slower *= cases.sizes[variable]

    for variables in progress.track(np.flatnonzero(needed)[::-1].tolist()):
        if configurations[variables] > cases.most_cells:
            entropies[variables] = cases.entropy(_members(variables))
        elif variables not in entropies:
            sum_out(variables, cases.count(*cases.configurations(_members(variables))))
    return np.array([entropies.get(variables, np.nan) for variables in range(len(needed))])


def _least_over_subsets(costs: Array) -> Array:
    """The least cost of each child whose parents may be any of each set."""
    least = costs.copy()
    for variable in range(len(costs)):
        halves = least.reshape(len(costs), -1, 2, 2**variable)  # the sets without the variable, and with it
        np.minimum(halves[:, :, 0], halves[:, :, 1], out=halves[:, :, 1])
    return least


def _graph_costs(cheapest_family: Array) -> Array:
    """The least cost of a graph on each set, from the smallest sets up."""
    variables, sets = len(cheapest_family), np.arange(cheapest_family.shape[1])
    costs = np.where(sets == 0, 0.0, np.inf)
    for size in range(variables):
        of_this_size = sets[np.bitwise_count(sets) == size]
        for last in range(variables):
            rest = of_this_size[_lack(of_this_size, last)]
            whole = _each_with(rest, last)
            costs[whole] = np.minimum(costs[whole], costs[rest] + cheapest_family[last, rest])
    return costs
