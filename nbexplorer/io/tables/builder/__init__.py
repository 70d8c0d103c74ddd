"""The last stage of reading: from a draft to a count table. The builder decides no row's or column's role."""

from nbexplorer.io.tables.builder.counts import exact_counts
from nbexplorer.io.tables.builder.gathering import tally
from nbexplorer.io.tables.builder.values import ADDED_UP, make_table, make_variables

__all__ = ["ADDED_UP", "exact_counts", "make_table", "make_variables", "tally"]
