"""Each variable at a glance: how much of it is missing, and how strongly it goes with the class."""

from dataclasses import dataclass, replace

from nbexplorer.core.analysis.chi_squared import cramers_v
from nbexplorer.core.analysis.dependence import shares
from nbexplorer.core.basics import progress
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Models


@dataclass(frozen=True)
class VariableSummary:
    column: int
    missing: float = 0  # as a share of the cases
    link: float | None = None  # Cramér's V with the class, over the cases that have both


def summaries(table: CountTable, class_column: int) -> list[VariableSummary]:
    """The class, and then the other variables from the strongest link down."""
    found = []
    for column in progress.track(range(len(table.variables))):
        link = None if column == class_column else _link(table, column, class_column)
        found.append(VariableSummary(column, _share_missing(table, column), link))
    return _in_order(found, class_column)


def summaries_with_hidden(models: Models) -> list[VariableSummary]:
    """The links with a hidden class are those of its expected counts, as in a cross-tab."""
    from nbexplorer.core.analysis.hidden_classes import against_the_class, filled_in, learner, left_out

    target = models.class_column
    found = {each.column: each for each in summaries(filled_in(models, [models.class_name]).table, target)}
    if target in models.schema.hidden:
        for column, table in against_the_class(models, left_out(learner(models, target))):
            found[column] = replace(found[column], link=_link(table, column, target))
    return _in_order(list(found.values()), target)


def _link(table: CountTable, column: int, class_column: int) -> float | None:
    return cramers_v(shares(table.tally(column, class_column)))


def _in_order(found: list[VariableSummary], class_column: int) -> list[VariableSummary]:
    return sorted(found, key=lambda each: (each.column != class_column, -(each.link or 0)))


def _share_missing(table: CountTable, column: int) -> float:
    if column not in table.with_gaps or not table.total:
        return 0
    whole = int(table.units.sum())
    return (whole - int(table.tally(column).sum())) / whole
