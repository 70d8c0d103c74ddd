"""Each variable at a glance: how much of it is missing, and how strongly it goes with the class."""

from dataclasses import dataclass

import numpy as np

from nbexplorer.core.basics import progress
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.table import CountTable


@dataclass(frozen=True)
class VariableSummary:
    column: int
    missing: float = 0  # as a share of the cases
    link: float | None = None  # Cramér's V with the class, over the cases that have both


def summaries(table: CountTable, class_column: int) -> list[VariableSummary]:
    """The class, and then the other variables from the strongest link down."""
    found = []
    for column in progress.track(range(len(table.variables))):
        link = None if column == class_column else cramers_v(table.tally(column, class_column))
        found.append(VariableSummary(column, _share_missing(table, column), link))
    return sorted(found, key=lambda each: (each.column != class_column, -(each.link or 0)))


def cramers_v(units: Array) -> float | None:
    counts = np.asarray(units / (units.sum() or 1), dtype=float)
    p = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(p.shape) < 2:
        return None
    expected = np.outer(p.sum(axis=1), p.sum(axis=0))
    return float(np.sqrt(((p - expected) ** 2 / expected).sum() / (min(p.shape) - 1)))


def _share_missing(table: CountTable, column: int) -> float:
    if column not in table.with_gaps or not table.total:
        return 0
    whole = int(table.units.sum())
    return (whole - int(table.tally(column).sum())) / whole
