"""How much one variable says about another in the data."""

import numpy as np

from nbexplorer.core import limits, progress
from nbexplorer.core.ratios import Array
from nbexplorer.core.table import CountTable


def shares(units: Array) -> Array:
    """Exact counts as floats that add up to 1, or are all 0."""
    return np.asarray(units / max(units.sum(), 1), dtype=float)


def mutual_information(p: Array) -> float:
    """I(row; column) of a two-way distribution, in bits."""
    rows, columns = np.nonzero(p)
    logs = np.log2(p[rows, columns]) - np.log2(p.sum(axis=1)[rows]) - np.log2(p.sum(axis=0)[columns])
    return max(0.0, float(p[rows, columns] @ logs))


def by_relevance(table: CountTable, class_column: int) -> list[int]:
    """The class, then the other variables by how much they say about it."""
    features = [column for column in range(len(table.variables)) if column != class_column]
    if table.sizes[class_column] * sum(table.sizes[column] for column in features) > limits.NAIVE_BAYES_CELLS:
        return [class_column, *features]
    bits = {
        column: mutual_information(shares(table.tally(column, class_column))) for column in progress.track(features)
    }
    return [class_column, *sorted(features, key=lambda column: -bits[column])]
