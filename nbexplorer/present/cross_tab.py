"""A cross-tab in words, as the lines of a table, and as sheets and records to export."""

from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from nbexplorer.core.analysis.chi_squared import SMALL_COUNT, ChiSquared
from nbexplorer.core.analysis.cross_tab import MOST_VALUES, SIGNIFICANT, CrossTab, Tally
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import UNDEFINED, count_text, number_text, p_text, percent_text, probability_text
from nbexplorer.core.basics.labels import shortened
from nbexplorer.present.sheet import Column, Kind, Sheet, count_kind, from_rows

ALL = "All"
_NONE = "–"  # in place of a share of no cases
_WEAK, _STRONG = 0.1, 0.5  # in Cramér's V
_LONG_NAME = 16  # characters; a longer name of a variable is not repeated over each of its values


class Shown(StrEnum):
    ROWS = "Row %"
    COLUMNS = "Column %"
    COUNTS = "Counts"
    RESIDUALS = "Residuals"


class TableLine(NamedTuple):
    tally: Tally
    row: int | None  # None for the tally's totals


def title(found: CrossTab) -> str:
    within = f", within {found.stratifier}" if found.strata else ""
    return f"{found.rows.name} by {found.columns.name}{within}"


def headline(found: CrossTab) -> str:
    """What the table shows, in one sentence."""
    rows, columns = _in_a_sentence(found.rows.name), _in_a_sentence(found.columns.name)
    strengths = [each.cramers_v for each in found.tallies if each.cramers_v is not None]
    within = f"Within {_in_a_sentence(found.stratifier)}, " if found.strata else ""
    if not strengths and found.strata:
        return f"{within}{rows} and {columns} never both vary."
    if not strengths:
        return f"{rows if len(found.rows) < 2 else columns} has only one value in these cases."
    if max(strengths) < 1e-9:
        return f"{within}{columns} is independent of {rows}{' in these cases' if found.test else ''}."
    strength = ""
    if not found.strata and not _WEAK <= strengths[0] < _STRONG:
        strength = " weakly" if strengths[0] < _WEAK else " strongly"
    if found.test is None:
        return f"{within}{columns} depends{strength} on {rows}."
    p_value = found.test.p_value if found.strata else found.pooled.p_value
    if p_value is None or p_value >= SIGNIFICANT:
        return f"{within}{'there' if within else 'There'} is no clear sign that {columns} depends on {rows}."
    is_sure = found.test.is_reliable or (not found.strata and found.pooled.fisher_p is not None)
    return f"{within}{columns} {'depends' if is_sure else 'seems to depend'}{strength} on {rows}{_in_which(found)}."


def _in_a_sentence(name: str) -> str:
    """A name of several words, such as a survey's question, is quoted."""
    return f"“{shortened(name, 60)}”" if " " in name else shortened(name)


def _in_which(found: CrossTab) -> str:
    """The strata that show the dependence on their own."""
    clear = [each for each in found.strata if each.p_value is not None and each.p_value < SIGNIFICANT]
    if len(found.strata) < 2 or not clear:
        return ""
    if len(clear) == len(found.strata):
        return ", in both strata" if len(clear) == 2 else ", in every stratum"
    if len(clear) == 1:
        return f", clearly so only for {shortened(found.name_of(clear[0]))}"
    return f", clearly so in {len(clear):,} of the {len(found.strata):,} strata"


def summary(found: CrossTab) -> str:
    """The test, the strength and the cases, as a paper gives them."""
    pooled, sentences = found.pooled, []
    if test := found.test:
        name = "Rao–Scott χ²" if found.is_weighted else "χ²"
        degrees = f"{_df_text(test)} degree{'' if test.df == 1 else 's'} of freedom"
        added = "Added over the strata, " if found.strata else ""
        sentences.append(f"{added}{name} = {_statistic_text(test)} on {degrees}, {p_text(test.p_value)}.")
    if not found.strata and pooled.fisher_p is not None:
        sentences.append(f"Fisher's exact {p_text(pooled.fisher_p)}.")
    if not found.strata and pooled.cramers_v is not None:
        sentences.append(f"Cramér's V = {pooled.cramers_v:.2f}.")
    sentences.append(_cases_text(found))
    sentences += [f"All but {MOST_VALUES - 1} values of {shortened(name)} are made one." for name in found.lumped]
    return " ".join(sentences)


def caution(found: CrossTab) -> str:
    """Why χ² can't be trusted, if it can't. Where only some strata's can't, this explains their stars."""
    test = found.test
    has_stars = bool(found.strata) and any(
        each.test and not each.test.is_reliable for each in (*found.strata, found.pooled)
    )
    if test is None or test.is_reliable:
        return "* Expected counts are too small to trust this χ²." if has_stars else ""
    verb, least = "is" if test.small_cells == 1 else "are", test.expected.min()
    cause = f"{test.small_cells:,} of the {len(test.expected):,} expected counts {verb} under {SMALL_COUNT}"
    cause += f", and the least is {least:.2g}" if least < 1 else ""
    remedy = ""
    if len(test.expected) > 4:
        remedy = " Merging rare values would help."
    elif found.tallies[0].fisher_p is not None:
        remedy = " Go by Fisher's test."
    return f"{'* ' if has_stars else ''}χ² is unreliable here: {cause}.{remedy}"


def _cases_text(found: CrossTab) -> str:
    if not found.pooled.is_sample:
        return found.why_untested
    noun = "weighted respondent" if found.is_weighted else "case"
    count = found.pooled.head_count()
    cases = f"{count_text(count)} {noun}{'' if count == 1 else 's'}"
    if (known := found.known) is None or known.count == known.total:
        return f"{cases}." if found.is_filtered else f"{cases}, none missing."  # a filter leaves out gaps too
    lacking = labels.listing([shortened(name, 32) for name in known.names], "or")
    return f"{cases}, leaving out {count_text(known.total - known.count)} with no {lacking}."


def _statistic_text(test: ChiSquared) -> str:
    return f"{test.statistic:,.1f}" if 10 <= test.statistic < 1e8 else number_text(float(f"{test.statistic:.3g}"))


def _df_text(test: ChiSquared) -> str:
    return f"{test.df:,.2f}".rstrip("0").rstrip(".")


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


def brief_test(tally: Tally) -> str:
    """The p of a stratum's own test."""
    if tally.test is None:
        return ""
    if tally.test.is_reliable or tally.fisher_p is None:
        return _starred_p(tally.test)
    return f"Fisher's {p_text(tally.fisher_p)}*"


def _starred_p(test: ChiSquared) -> str:
    return p_text(test.p_value) + ("" if test.is_reliable else "*")


def about_test(tally: Tally) -> str:
    """A line for each of a stratum's statistics."""
    if (test := tally.test) is None:
        return ""
    lines = [f"χ² = {_statistic_text(test)}, df = {_df_text(test)}, {p_text(test.p_value)}"]
    if not test.is_reliable:
        lines.append("Expected counts are too small to trust χ²")
    if tally.fisher_p is not None:
        lines.append(f"Fisher's exact {p_text(tally.fisher_p)}")
    return "\n".join([*lines, f"Cramér's V = {tally.cramers_v:.2f}"])


def about_cell(found: CrossTab, tally: Tally, row: int, column: int) -> str:
    """All of a cell's numbers, on a few lines."""
    names = [found.rows.name, found.columns.name], [found.rows.values[row], found.columns.values[column]]
    observed, expected = number_text(tally.observed[row, column]), number_text(tally.expected[row, column])
    what = "Weighted count" if found.is_weighted else "Count" if found.has_cases else "Probability"
    shares = {"row": tally.share_of_row(row, column), "column": tally.share_of_column(row, column)}
    lines = [
        ", ".join(filter(None, [found.name_of(tally), labels.assignments(*names)])),
        f"{what} {observed}; independence predicts {expected}",
        ", ".join(f"{percent_text(share)} of the {whole}" for whole, share in shares.items() if share is not None),
    ]
    if tally.test:
        lines.append(f"Adjusted residual {number_text(tally.residuals[row, column])}")
    return "\n".join(lines)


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
        tests = [_test_cells(tally) if row is None else {} for tally, row in lines]
        headings = [
            each for each in ("χ²", "df", "p", "Fisher's p", "Cramér's V") if any(each in test for test in tests)
        ]
        columns += [Column(each, [test.get(each, "") for test in tests], Kind.NUMBER) for each in headings]
    notes = [_key(found, shown), summary(found), caution(found)]
    return Sheet(title(found), columns, footnote=" ".join(filter(None, notes)))


def _test_cells(tally: Tally) -> dict[str, str]:
    """A stratum's test, under the headings that it has in a sheet."""
    if (test := tally.test) is None:
        return {}
    cells = {
        "χ²": _statistic_text(test),
        "df": _df_text(test),
        "p": _starred_p(test),
        "Cramér's V": f"{tally.cramers_v:.2f}",
    }
    if tally.fisher_p is not None:
        cells["Fisher's p"] = p_text(tally.fisher_p)
    return {heading: text.removeprefix("p ").removeprefix("= ") for heading, text in cells.items()}


def _key(found: CrossTab, shown: Shown) -> str:
    """What the numbers in the cells are."""
    if shown is Shown.COUNTS:
        return "Weighted counts, scaled to the effective size." if found.is_weighted else ""
    weighted = "weighted " if found.is_weighted else ""
    number = {Shown.ROWS: f"{weighted}% of the row", Shown.COLUMNS: f"{weighted}% of the column"}
    return f"{total_heading(found) if found.has_cases else 'Probabilities'} ({number.get(shown, 'adjusted residual')})."


def cells_sheet(found: CrossTab) -> Sheet:
    """A row for each cell, with all its numbers at full precision."""
    given = " | C" if found.strata else ""
    layout = [
        *([(found.stratifier, "stratum", Kind.TEXT)] if found.strata else []),
        (found.rows.name, "row", Kind.TEXT),
        (found.columns.name, "column", Kind.TEXT),
        ("Count", "count", Kind.AMOUNT if found.has_cases else Kind.PROBABILITY),
        *([("Respondents", "respondents", Kind.COUNT)] if found.is_weighted else []),
        ("Expected", "expected", Kind.NUMBER),
        ("Row %", "row_percent", Kind.PERCENT),
        ("Column %", "column_percent", Kind.PERCENT),
        ("Adjusted residual", "residual", Kind.NUMBER),
        (f"P(A, B{given})", "joint", Kind.PROBABILITY),
        (f"P(A{given})·P(B{given})", "independent", Kind.PROBABILITY),
    ]
    rows = []
    for tally in found.tallies:
        cases = tally.observed.sum()
        for cell in np.ndindex(tally.units.shape):
            shares = {"joint": tally.observed[cell] / cases, "independent": tally.expected[cell] / cases}
            record = {"stratum": tally.stratum, **_cell_record(found, tally, *cell), **shares}
            rows.append([UNDEFINED if record[key] is None else record[key] for _, key, _ in layout])
    return from_rows(title(found), layout, rows)


def cross_tab_record(found: CrossTab) -> dict[str, Any]:
    """For programs. What is undefined is None."""
    record = {"rows": found.rows.name, "columns": found.columns.name, **_tally_record(found, found.pooled)}
    if found.strata:
        record["within"] = {"variable": found.stratifier, **_test_record(found.test)}
        record["strata"] = [{"stratum": each.stratum, **_tally_record(found, each)} for each in found.strata]
    return record


def _tally_record(found: CrossTab, tally: Tally) -> dict[str, Any]:
    method = "Rao–Scott" if found.is_weighted else "Pearson"
    is_two_by_two = tally.fisher_p is not None or tally.units.shape == (2, 2)
    return {
        "cases": _plain(tally.head_count()) if found.has_cases else None,
        "method": method if tally.test else None,
        **_test_record(tally.test),
        "cramers_v": tally.cramers_v,
        **({"fisher_p": tally.fisher_p} if is_two_by_two else {}),
        "cells": [_cell_record(found, tally, row, column) for row, column in np.ndindex(tally.units.shape)],
    }


def _test_record(test: ChiSquared | None) -> dict[str, Any]:
    keys = "chi_squared", "df", "p_value", "reliable"
    if test is None:
        return dict.fromkeys(keys)
    return dict(zip(keys, (test.statistic, test.df, test.p_value, test.is_reliable), strict=True))


def _cell_record(found: CrossTab, tally: Tally, row: int, column: int) -> dict[str, Any]:
    shares = {"row_percent": tally.share_of_row(row, column), "column_percent": tally.share_of_column(row, column)}
    return {
        "row": found.rows.values[row],
        "column": found.columns.values[column],
        "count": _plain(tally.count(row, column)),
        **({"respondents": int(tally.head_count(row, column))} if found.is_weighted else {}),
        "expected": float(tally.expected[row, column]),
        **{key: None if share is None else 100 * share for key, share in shares.items()},
        "residual": float(tally.residuals[row, column]) if tally.test and tally.expected[row, column] else None,
    }


def _plain(count: Fraction) -> int | float:
    return int(count) if count.denominator == 1 else float(count)


def cross_tab_text(found: CrossTab, sheet: Sheet) -> str:
    """For a terminal: the sentence, its sheet in columns, and the test."""
    columns = []
    for column in sheet.columns:
        texts = [column.heading, *map(column.text, range(len(sheet)))]
        align, width = str.ljust if column.kind is Kind.TEXT else str.rjust, max(map(len, texts))
        columns.append([align(text, width) for text in texts])
    table = ["  ".join(line).rstrip() for line in zip(*columns, strict=True)]
    return "\n".join([headline(found), "", *table, "", sheet.footnote])
