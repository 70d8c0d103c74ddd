"""The search for the graph with the lowest BIC, and the arcs whose direction no data can tell."""

from nbexplorer.core.data import graph
from nbexplorer.core.data.graph import Parents
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models.learning.dynamic_programming import best_graph
from nbexplorer.core.models.learning.local_search import iterated_local_search
from nbexplorer.core.models.learning.score import FamilyScores, Graph, has_cases_to_score

_EXACT_VARIABLES = 12  # up to here every graph is considered


def search(table: CountTable) -> Graph:
    """The best of all graphs on a few variables, and the best that a local search finds on more."""
    if not has_cases_to_score(table):
        return tuple(() for _ in table.variables)
    scores = FamilyScores(table)
    if len(table.variables) <= _EXACT_VARIABLES:
        return best_graph(scores)
    return iterated_local_search(scores)


def reversible_arcs(parents: Parents) -> set[tuple[int, int]]:
    """The arcs, as (source, target), that point the other way in some equivalent graph (Chickering's algorithm)."""
    order = graph.parents_first(parents)
    place = {variable: at for at, variable in enumerate(order)}
    compelled: list[set[int]] = [set() for _ in parents]  # the parents whose arcs can't turn
    for child in order:
        own = set(parents[child])
        if not own:
            continue
        latest = max(own, key=place.__getitem__)
        would_make_v_structure = not compelled[latest] <= own
        is_in_v_structure = not own <= {latest, *parents[latest]}
        compelled[child] = own if would_make_v_structure or is_in_v_structure else compelled[latest]
    return {(parent, child) for child, own in enumerate(parents) for parent in own if parent not in compelled[child]}
