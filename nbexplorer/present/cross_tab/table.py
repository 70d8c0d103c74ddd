"""A cross-tab as the lines of a table: in the window, in a sheet for a paper, and in a terminal."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from nbexplorer.core.analysis.cross_tab import CrossTab, Tally
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import count_text, number_text, percent_text, probability_text
from nbexplorer.present.cross_tab.sentences import caution, cells_of_test, headline, summary, title
from nbexplorer.present.sheet import Column, Kind, Sheet, count_kind

ALL = "All"
_NONE = "–"  # in place of a share of no cases
_LONG_NAME = 16  # characters; a longer name of a variable is not repeated over each of its values


class Shown(StrEnum):
    ROWS = "Row %"
    COLUMNS = "Column %"
    COUNTS = "Counts"
    RESIDUALS = "Residuals"


class TableLine(NamedTuple):
    tally: Tally
    row: int | None  # None for the tally's totals


def table_lines(found: CrossTab) -> list[TableLine]:
    """The rows and then their totals. With strata, each one's totals head its rows, and all the cases come last."""

    def rows_of(tally: Tally) -> list[TableLine]:
        return [TableLine(tally, int(row)) for row in np.flatnonzero(tally.observed.any(axis=1))]

    if not found.strata:
        return [*rows_of(found.pooled), TableLine(found.pooled, None)]
    return [line for each in (*found.strata, found.pooled) for line in (TableLine(each, None), *rows_of(each))]


def value_label(name: str, value: str) -> str:
    """“Survived=1”, or the value alone where the name is long."""
    return labels.assignment(name, value) if len(name) <= _LONG_NAME else value


def line_label(found: CrossTab, line: TableLine) -> str:
    if line.row is not None:
        return found.rows.values[line.row]
    return value_label(found.stratifier, line.tally.stratum) if line.tally.stratum else ALL


def total_heading(found: CrossTab) -> str:
    if found.is_weighted:
        return "Respondents"
    return "Cases" if found.has_cases else "Total"


def total_text(found: CrossTab, line: TableLine, column: int | None = None) -> str:
    """The cases of a line or of one of its cells: with weights its respondents, and without cases its probability."""
    count = line.tally.head_count(line.row, column)
    if not found.has_cases:
        return probability_text(count)
    return count_text(count) if found.pooled.is_sample else f"{float(count):,.1f}"


def cell_texts(found: CrossTab, line: TableLine, column: int, shown: Shown) -> tuple[str, str]:
    """The number that was asked for, and a lesser one to stand beside it."""
    tally, row = line
    cases = total_text(found, line, column)
    if shown is Shown.COUNTS:
        return (number_text(float(tally.count(row, column))), cases) if found.is_weighted else (cases, "")
    if shown is Shown.RESIDUALS:
        return "" if row is None else f"{tally.residuals[row, column]:+z.1f}".replace("-", "−"), cases
    share = tally.share_of_row(row, column) if shown is Shown.ROWS else tally.share_of_column(row, column)
    return _NONE if share is None else percent_text(share), cases


def cross_tab_sheet(found: CrossTab, shown: Shown) -> Sheet:
    """The table for a paper: with its totals and, under it, the test. Plain counts stay numbers."""
    lines = table_lines(found)
    columns = [Column(found.rows.name, [ALL if row is None else found.rows.values[row] for _, row in lines])]
    if found.strata:
        columns.insert(0, Column(found.stratifier, [tally.stratum or ALL for tally, _ in lines]))
    kind = count_kind(found.is_weighted or not found.pooled.is_sample) if found.has_cases else Kind.PROBABILITY
    for at, value in enumerate(found.columns.values):
        heading = labels.assignment(found.columns.name, value)
        if shown is Shown.COUNTS:
            columns.append(Column(heading, [tally.count(row, at) for tally, row in lines], kind))
        else:
            texts = (cell_texts(found, line, at, shown) for line in lines)
            cells = [f"{cases} ({number})" if number else cases for number, cases in texts]
            columns.append(Column(heading, cells, Kind.NUMBER))
    totals = [tally.head_count(row) for tally, row in lines]
    columns.append(Column(total_heading(found), totals, Kind.COUNT if found.is_weighted else kind))
    if found.strata and found.test:
        tests = [cells_of_test(tally) if row is None else {} for tally, row in lines]
        headings = [
            each for each in ("χ²", "df", "p", "Fisher's p", "Cramér's V") if any(each in test for test in tests)
        ]
        columns += [Column(each, [test.get(each, "") for test in tests], Kind.NUMBER) for each in headings]
    notes = [_key(found, shown), summary(found), caution(found)]
    return Sheet(title(found), columns, footnote=" ".join(filter(None, notes)))


def _key(found: CrossTab, shown: Shown) -> str:
    """What the numbers in the cells are."""
    if shown is Shown.COUNTS:
        return "Weighted counts, scaled to the effective size." if found.is_weighted else ""
    weighted = "weighted " if found.is_weighted else ""
    number = {Shown.ROWS: f"{weighted}% of the row", Shown.COLUMNS: f"{weighted}% of the column"}
    return f"{total_heading(found) if found.has_cases else 'Probabilities'} ({number.get(shown, 'adjusted residual')})."


def cross_tab_text(found: CrossTab, sheet: Sheet) -> str:
    """For a terminal: the sentence, its sheet in columns, and the test."""
    columns = []
    for column in sheet.columns:
        texts = [column.heading, *map(column.text, range(len(sheet)))]
        align, width = str.ljust if column.kind is Kind.TEXT else str.rjust, max(map(len, texts))
        columns.append([align(text, width) for text in texts])
    table = ["  ".join(line).rstrip() for line in zip(*columns, strict=True)]
    return "\n".join([headline(found), "", *table, "", sheet.footnote])
