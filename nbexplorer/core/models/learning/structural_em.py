"""Learning arcs from rows with gaps, by Friedman's structural EM.

Fill the gaps in by the present network, learn a graph from the filled rows, and repeat while that lowers the BIC of
the cells that are known.
"""

from collections.abc import Callable

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.data import configurations
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.graph import Parents
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models.learning.em import EmRows, cases_known, scale_for, to_whole_units
from nbexplorer.core.models.learning.em_fit import fit_by_em
from nbexplorer.core.models.learning.expectation import Expectation
from nbexplorer.core.models.learning.score import Graph, bic_of, parameters

_ROUNDS = 6
_DRAWS_PER_CASE, _LEAST_DRAWS, _MOST_DRAWS = 3, 5_000, 300_000  # in all, beyond the one that each row has


def structural_em(table: CountTable, start: Parents, learn: Callable[[CountTable], Graph]) -> Graph:
    """The best graph that `learn` finds in the filled rows, which are first filled in by the graph `start`."""
    best = learn(filled_at_random(table, start))
    for _ in progress.track(range(_ROUNDS)):
        found = learn(filled_at_random(table, best))
        if found == best or not observed_bic(table, found) < observed_bic(table, best):
            break
        best = found
    return best


def observed_bic(table: CountTable, parents: Parents) -> float:
    """The BIC of a graph, over every cell that is known."""
    free = sum(parameters(table.sizes, child, own) for child, own in enumerate(parents))
    return bic_of(fit_by_em(table, parents).log_likelihood, free, cases_known(table))


def filled_at_random(table: CountTable, parents: Parents) -> CountTable:
    """The cases, with each row that has gaps split into copies whose gaps are drawn from their posterior."""
    rows = EmRows.of(table, parents)
    logs = rows.layout.m_step(rows.layout.joined(fit_by_em(table, parents).counts))
    lacking = np.where(np.logical_or.reduce([column == ABSENT for column in rows.columns]), rows.weights, 0)
    draws = np.clip(_DRAWS_PER_CASE * lacking.sum(), _LEAST_DRAWS, _MOST_DRAWS)
    copies = np.maximum(1, np.rint(draws * lacking / (lacking.sum() or 1))).astype(int)
    columns = configurations.take(rows.columns, np.repeat(np.arange(len(copies)), copies))
    weights, scale = np.repeat(rows.weights / copies, copies), scale_for(table)
    filled = Expectation(rows.layout, columns).completed(logs, np.random.default_rng(0))
    return CountTable(table.variables, tuple(filled), to_whole_units(weights, scale), scale).merged()
