"""The second stage of reading: every guess about what the cells mean, as small named rules in a fixed order.

Four ideas hold in any language: totals are arithmetic, counts are a shape, a table is one block, and no record is lost
to a guess. A word (`cells/words.py`) decides only where those can't. Each rule is declared with the flag that overrides
it, and tests/io/test_reading_rules.py has a table for each on which it fires and one on which it must not.
"""

from collections.abc import Callable
from dataclasses import dataclass

from nbexplorer.io.tables.draft import Draft, Rule
from nbexplorer.io.tables.rules import (
    block,
    cases,
    columns,
    counts,
    crosstab,
    crosstab_header,
    exported_headers,
    gaps,
    given,
    header,
    kinds,
    reports,
    rows,
    totals,
    values,
    weights,
)
from nbexplorer.io.tables.rules.block import lines_within, rows_within
from nbexplorer.io.tables.rules.contents import early_roles
from nbexplorer.io.tables.rules.sample import FirstRows
from nbexplorer.io.tables.rules.values import has_only_tick_boxes

__all__ = [
    "BLOCK",
    "COLUMNS",
    "COUNTS",
    "END",
    "HEADER",
    "HEADINGS",
    "PARTS",
    "REPORT",
    "ROWS",
    "STEPS",
    "TABLE",
    "VALUES",
    "WEIGHTS",
    "FirstRows",
    "early_roles",
    "has_only_tick_boxes",
    "lines_within",
    "rows_within",
]


@dataclass(frozen=True)
class RuleStep:
    """Rules that look at the same thing. They are applied in order, until the step's question is settled."""

    rules: list[Rule]
    settled: Callable[[Draft], bool] = lambda _draft: False

    def apply(self, draft: Draft, *evidence: object) -> None:
        for rule in self.rules:
            if self.settled(draft):
                break
            draft.rule = rule
            rule.apply(draft, *evidence)
        draft.rule = None


# Where is the header, among the first rows?
HEADER = RuleStep(
    [
        block.one_block,
        exported_headers.survey_header,
        crosstab_header.spss_crosstab,
        crosstab_header.crosstab_header,
        header.title_lines,
        header.first_row,
    ],
    settled=lambda draft: bool(draft.headings),
)
HEADINGS = RuleStep([exported_headers.orange_header])

# The last lines of a file, and each block of rows as it is read.
END = RuleStep([block.notes_below])
BLOCK = RuleStep([rows.stray_quotes])

# A small table that another program laid out for people to read.
REPORT = RuleStep([reports.spss_frequencies, reports.counts_with_percentages, reports.compact_pivot])

# Which columns hold the counts? These rules are given a `Sample` of the first rows.
COUNTS = RuleStep(
    [given.given_counts, crosstab.crosstab_columns, counts.counts, cases.records],
    settled=lambda draft: draft.layout is not None,
)
WEIGHTS = RuleStep([weights.weights])

# Which rows are no data?
ROWS = RuleStep(
    [
        rows.repeated_header,
        rows.question,
        crosstab.percentage_rows,
        rows.blank_counts,
        rows.outer_labels,
        totals.totals,
        rows.units,
    ],
    settled=lambda draft: not len(draft.rows),
)

# What becomes of each column?
COLUMNS = RuleStep(
    [columns.given_roles, columns.restated_counts, columns.column_contents, columns.other_columns, columns.error_cells]
)

# Which columns stand for several variables?
PARTS = RuleStep([kinds.parts_of_columns, kinds.several_answers])

# Which texts are no value, and which are the same value?
VALUES = RuleStep([values.tick_boxes, values.missing_cells, values.decimal_commas, values.spellings])

# What does the table show, given the class that it suggests?
TABLE = RuleStep([gaps.gaps_by_class])

STEPS = (HEADER, HEADINGS, END, BLOCK, REPORT, COUNTS, WEIGHTS, ROWS, COLUMNS, PARTS, VALUES, TABLE)
