"""Learning a network's arcs from counts.

Choices that differ by no more than rounding error are tied, and a tie goes to the earlier columns.
"""

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models.learning.score import Graph, bic
from nbexplorer.core.models.learning.search import reversible_arcs, search
from nbexplorer.core.models.learning.suggestions import HelpfulArc, helpful_arcs
from nbexplorer.core.models.learning.trees import chow_liu, tree_augmented_naive_bayes

__all__ = ["METHODS", "HelpfulArc", "bic", "helpful_arcs", "learn", "reversible_arcs"]

METHODS = {"tree": "Best tree (Chow–Liu)", "tan": "Tree-augmented Naive Bayes", "search": "Search by BIC"}


def learn(table: CountTable, method: str, class_column: int) -> Graph:
    """Each variable's parents, in column order, as learned by one of the METHODS."""
    if method == "tree":
        return chow_liu(table, class_column)
    if method == "tan":
        return tree_augmented_naive_bayes(table, class_column)
    if method == "search":
        return search(table)
    raise InputError(f"There is no way of learning arcs called “{method}”. Use {labels.listing(list(METHODS), 'or')}.")
