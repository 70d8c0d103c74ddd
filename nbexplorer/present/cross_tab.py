"""A cross-tab as a sheet."""

from enum import StrEnum

import numpy as np

from nbexplorer.core.analysis.cross_tab import CrossTab
from nbexplorer.core.basics.formats import UNDEFINED
from nbexplorer.present.sheet import Column, Kind, Sheet, count_kind


class Shown(StrEnum):
    COUNTS = "Counts"
    ROWS = "Row percentages"
    COLUMNS = "Column percentages"
    PRODUCT = "P(A, B) and P(A)·P(B)"


def cases_caption(table: CrossTab) -> str:
    return f"The cross-tab counts {table.cases}." if table.cases else ""


def cross_tab_sheet(table: CrossTab, shown: Shown) -> Sheet:
    first, second = table.first, table.second
    if shown is Shown.PRODUCT:
        columns = [
            Column(first.name, np.repeat(first.values, len(second)).tolist()),
            Column(second.name, second.values * len(first)),
            Column("P(A, B)", table.joint, Kind.PROBABILITY, "joint"),
            Column("P(A)·P(B)", table.product_of_marginals, Kind.PROBABILITY, "independent"),
        ]
        return Sheet(table.title, columns, cases_caption(table))
    columns = [Column(f"{first.name} \\ {second.name}", first.values)]
    for column, value in enumerate(second.values):
        if shown is Shown.COUNTS:
            columns.append(Column(value, table.counts(column), count_kind(table.is_weighted)))
        else:
            percentages = table.percentages(column, of_rows=shown is Shown.ROWS)
            columns.append(Column(value, [UNDEFINED if each is None else each for each in percentages], Kind.PERCENT))
    return Sheet(table.title, columns, cases_caption(table))
