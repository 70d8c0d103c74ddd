"""Each variable at a glance: how much of it is missing, and how strongly it goes with the class."""

from dataclasses import dataclass

from nbexplorer.core.analysis.chi_squared import cramers_v
from nbexplorer.core.analysis.dependence import shares
from nbexplorer.core.basics import progress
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
        link = None if column == class_column else cramers_v(shares(table.tally(column, class_column)))
        found.append(VariableSummary(column, _share_missing(table, column), link))
    return sorted(found, key=lambda each: (each.column != class_column, -(each.link or 0)))


def _share_missing(table: CountTable, column: int) -> float:
    if column not in table.with_gaps or not table.total:
        return 0
    whole = int(table.units.sum())
    return (whole - int(table.tally(column).sum())) / whole
