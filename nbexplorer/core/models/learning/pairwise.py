"""The table of every pair of variables, overall and within the class, and the information in each."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement
from weakref import WeakKeyDictionary

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models.learning.cases import (
    STEPS_TO_SORT,
    TIE,
    Bundle,
    WeightedRows,
    check_steps,
    check_variables,
    n_log_n,
)

_CELLS_AT_ONCE = 2**16  # a table of counts that stays in the processor's cache

_kept: WeakKeyDictionary[CountTable, dict[int, "Pairwise"]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Pairwise:
    """Mutual information in bits, with a row and a column for each variable and NaN on the diagonal.

    Each entry is taken over the cases that have all its variables, and is 0 if there are none.
    """

    overall: Array  # I(A; B)
    within_class: Array  # I(A; B | class). NaN for pairs that include the class


def pairwise(table: CountTable, class_column: int) -> Pairwise:
    """The information in every pair. It is worked out once, and kept for as long as the table is."""
    by_class = _kept.setdefault(table, {})
    if class_column not in by_class:
        by_class[class_column] = _all_pairs(table, class_column)
    return by_class[class_column]


def _all_pairs(table: CountTable, class_column: int) -> Pairwise:
    check_variables(table)
    cases = WeightedRows(table)
    classes = cases.levels[class_column]
    bundles = cases.bundles(math.isqrt(min(_CELLS_AT_ONCE, cases.most_cells) // classes))
    pairs = list(combinations_with_replacement(bundles, 2))
    too_large = [classes * first.span * second.span > cases.most_cells for first, second in pairs]
    passes = sum(
        2 * STEPS_TO_SORT * len(first.variables) * len(second.variables) if is_too_large else 1
        for (first, second), is_too_large in zip(pairs, too_large, strict=True)
    )
    check_steps(passes * cases.steps_per_pass)

    nats = np.zeros((2, len(table.variables), len(table.variables)))
    for (first, second), is_too_large in progress.track(list(zip(pairs, too_large, strict=True))):
        work_out = _from_rows if is_too_large else _from_tables
        block = work_out(cases, class_column, first, second)
        down, across = np.ix_(first.variables, second.variables)
        nats[:, down, across] = nats[:, across, down] = block
    nats = np.maximum(nats, nats.swapaxes(1, 2))  # a pair in one bundle was worked out twice, and rounded twice
    bits = np.where(nats > TIE, nats / math.log(2), 0.0)
    diagonal = np.arange(len(table.variables))
    bits[:, diagonal, diagonal] = bits[1, class_column, :] = bits[1, :, class_column] = np.nan
    bits.flags.writeable = False
    return Pairwise(overall=bits[0], within_class=bits[1])


def _from_tables(cases: WeightedRows, class_column: int, first: Bundle, second: Bundle) -> Array:
    """I(A; B) and I(A; B | class) for each A in one bundle and B in another, from one pass over the rows."""
    shape = cases.levels[class_column], second.span, first.span
    cells = cases.columns[class_column].astype(np.int32)
    for bundle in (second, first):
        cells *= bundle.span
        cells += bundle.codes
    counts = cases.count(cells, math.prod(shape)).reshape(shape)
    tables = first.separate(second.separate(counts).swapaxes(1, 2))
    overall, within_class = tables.sum(axis=0, keepdims=True), tables[: cases.sizes[class_column]]
    return np.array([_information(overall, first, second), _information(within_class, first, second)])


def _information(tables: Array, first: Bundle, second: Bundle) -> Array:
    """I(A; B | layer) of each pair. A layer has the pairs' tables side by side: A's values down, B's across."""

    def down(cells: Array) -> Array:
        return np.add.reduceat(cells, first.starts, axis=1)

    def across(cells: Array) -> Array:
        return np.add.reduceat(cells, second.starts, axis=2)

    row_totals, column_totals = across(tables), down(tables)
    totals = down(row_totals)
    terms = down(across(n_log_n(tables)) - n_log_n(row_totals)) - across(n_log_n(column_totals)) + n_log_n(totals)
    return np.asarray(terms.sum(axis=0) / np.maximum(totals.sum(axis=0), 1))


def _from_rows(cases: WeightedRows, class_column: int, first: Bundle, second: Bundle) -> Array:
    """The same as `_from_tables`, for variables with so many values that their tables would be nearly empty."""
    overall = [[_sparse_information(cases, a, b) for b in second.variables] for a in first.variables]
    within = [[_sparse_information(cases, a, b, class_column) for b in second.variables] for a in first.variables]
    return np.array([overall, within])


def _sparse_information(cases: WeightedRows, a: int, b: int, *given: int) -> float:
    """I(A; B | given) = H(A, given) + H(B, given) − H(A, B, given) − H(given)."""
    if a == b or a in given or b in given:
        return 0.0
    present = np.logical_and.reduce([cases.columns[each] < cases.sizes[each] for each in (a, b, *given)])
    weights = np.where(present, cases.weights, 0.0)

    def terms(*variables: int) -> float:
        return float(n_log_n(np.bincount(cases.configurations((*variables, *given))[0], weights)).sum())

    return (terms(a, b) + terms() - terms(a) - terms(b)) / max(float(weights.sum()), 1.0)
