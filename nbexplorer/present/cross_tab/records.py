"""A cross-tab for programs, at full precision: as JSON, and with a row for each cell."""

from fractions import Fraction
from typing import Any

import numpy as np

from nbexplorer.core.analysis.chi_squared import ChiSquared
from nbexplorer.core.analysis.cross_tab import CrossTab, Tally
from nbexplorer.core.basics.formats import UNDEFINED
from nbexplorer.present.cross_tab.sentences import title
from nbexplorer.present.sheet import Kind, Sheet, from_rows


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
