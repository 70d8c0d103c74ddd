"""Networks that are trees: Chow and Liu's, and tree-augmented Naive Bayes (Friedman, Geiger and Goldszmidt)."""

from collections.abc import Iterable

import numpy as np

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models.learning.cases import TIE, first_best
from nbexplorer.core.models.learning.pairwise import pairwise
from nbexplorer.core.models.learning.score import Graph


def chow_liu(table: CountTable, class_column: int) -> Graph:
    """The tree with the most mutual information along its arcs, which point away from the class."""
    variables = range(len(table.variables))
    parent = maximum_spanning_tree(pairwise(table, class_column).overall, variables, root=class_column)
    return tuple((parent[variable],) if variable in parent else () for variable in variables)


def maximum_spanning_tree(weights: Array, variables: Iterable[int], root: int) -> dict[int, int]:
    """The parent of each variable but the root, by Prim's algorithm.

    Of tied variables the earliest column joins first. Of tied parents it takes the one that joined first.
    """
    outside = np.array([variable for variable in variables if variable != root], dtype=int)
    nearest, strength = np.full(len(weights), root), weights[root].copy()
    parent = {}
    while len(outside):
        joining = int(outside[first_best(strength[outside])])
        parent[joining] = int(nearest[joining])
        outside = outside[outside != joining]
        closer = outside[weights[joining, outside] > strength[outside] + TIE]
        nearest[closer], strength[closer] = joining, weights[joining, closer]
    return parent


def tree_augmented_naive_bayes(table: CountTable, class_column: int) -> Graph:
    """Naive Bayes's arcs, plus the tree over the features with the most mutual information within the class.

    The tree's root is the feature that says most about the class.
    """
    features = [variable for variable in range(len(table.variables)) if variable != class_column]
    graph: list[tuple[int, ...]] = [(class_column,) for _ in table.variables]
    graph[class_column] = ()
    if len(features) > 1:
        information = pairwise(table, class_column)
        root = features[first_best(information.overall[class_column, features])]
        for feature, parent in maximum_spanning_tree(information.within_class, features, root).items():
            graph[feature] = tuple(sorted((class_column, parent)))
    return tuple(graph)
