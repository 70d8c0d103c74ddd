"""Learning a network's arcs from counts and, in em.py, its tables from rows with gaps.

Choices that differ by no more than rounding error are tied, and a tie goes to the earlier columns.
"""

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.edits import with_values_in_use
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models.learning.score import Graph, bic, has_cases_to_score
from nbexplorer.core.models.learning.search import reversible_arcs, search
from nbexplorer.core.models.learning.structural_em import structural_em
from nbexplorer.core.models.learning.suggestions import HelpfulArc, helpful_arcs
from nbexplorer.core.models.learning.trees import chow_liu, tree_augmented_naive_bayes
from nbexplorer.core.models.settings import METHODS

__all__ = ["METHODS", "HelpfulArc", "bic", "helpful_arcs", "learn", "reversible_arcs"]


def learn(table: CountTable, method: str, class_column: int) -> Graph:
    """Each variable's parents, in column order, as learned by one of the METHODS."""
    if method not in METHODS:
        choices = labels.listing(list(METHODS), "or")
        raise InputError(f"There is no way of learning arcs called “{method}”. Use {choices}.")
    table = with_values_in_use(table)

    def from_counts(counts: CountTable) -> Graph:
        if method == "search":
            return search(counts)
        return (chow_liu if method == "tree" else tree_augmented_naive_bayes)(counts, class_column)

    if class_column in table.hidden and table.total:
        naive_bayes = [() if variable == class_column else (class_column,) for variable in range(len(table.variables))]
        return structural_em(table, naive_bayes, from_counts)
    if method == "search" and table.with_gaps and has_cases_to_score(table):
        return structural_em(table, _clear_arcs(table, chow_liu(table, class_column)), from_counts)
    return from_counts(table)  # a tree takes each pair in the cases that have it


def _clear_arcs(table: CountTable, tree: Graph) -> Graph:
    """The arcs that lower BIC in the cases that have both their ends. Filling in would make a chance one look real."""

    def is_clear(parent: int, child: int) -> bool:
        pair = table.select([parent, child])
        return bic(pair, [(), (0,)]) < bic(pair, [(), ()])

    return tuple(tuple(parent for parent in own if is_clear(parent, child)) for child, own in enumerate(tree))
