"""The working of a cross-tab's test, as it would be done by hand."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from nbexplorer.core.analysis.chi_squared import ChiSquared, pearson
from nbexplorer.core.analysis.cross_tab import NOTABLE, CrossTab, Tally
from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.formats import number_text
from nbexplorer.core.explain.solution import (
    Equation,
    Sign,
    Solution,
    Step,
    Symbol,
    Token,
    WorkedTable,
    chain,
    joined,
    short_count_text,
)

_MOST_CELLS = 1_000


def cross_tab_solution(found: CrossTab) -> Solution:
    if found.test is None:
        raise UndefinedError("There is no test here, and so no working.")
    tested = [each for each in found.tallies if each.test]
    limits.check(sum(int(np.count_nonzero(each.expected)) for each in tested), _MOST_CELLS, "cells to show the working")
    steps = [step for tally in tested for step in _steps_for(found, tally)]
    if found.strata:
        tests = [each.test for each in tested if each.test]
        statistics = _sum("χ²", [each.statistic for each in tests], found.test.statistic)
        freedoms = _sum("df", [each.df for each in tests], found.test.df)
        steps.append(Step("Add up the strata", (statistics, freedoms, _tail(found.test))))
    else:
        steps += [_strength(found.pooled), _residuals(found), *_fisher(found.pooled)]
    within = f" within {found.stratifier}" if found.strata else ""
    return Solution(f"{found.rows.name} by {found.columns.name}{within}", "Independent", tuple(steps))


def _steps_for(found: CrossTab, tally: Tally) -> list[Step]:
    assert tally.test
    where = f"{found.name_of(tally)}: " if tally.stratum else ""
    terms: list[float] = []
    lines: list[list[str | Symbol | Equation]] = []
    for row, column, names in _cells(found, tally):
        totals: list[Token] = [_count(tally.count(row, None)), Sign.TIMES, _count(tally.count(None, column))]
        expected = tally.count(row, None) * tally.count(None, column) / tally.count()
        terms.append(float((tally.count(row, column) - expected) ** 2 / expected))
        working = chain([[*totals, Sign.OVER, _count(tally.count())], [_rounded(expected)]])
        lines.append([*names, _count(tally.count(row, column)), working, _rounded(terms[-1])])
    headings = [found.rows.name, found.columns.name, "O", "E", "(O − E)² ÷ E"]
    note = "O is the count observed, and E the count expected: row total · column total ÷ all the cases."
    steps = [
        Step(f"{where}Compare each count with what independence predicts", (WorkedTable.of(headings, lines),), note)
    ]

    statistic = pearson(tally.observed)
    down, across = _size(tally)
    freedom = chain([[Symbol("df")], [Symbol(f"({down} − 1) · ({across} − 1)")], [_rounded((down - 1) * (across - 1))]])
    added, note = (_sum("χ²", terms, statistic), freedom), "There is no continuity correction."
    if tally.squares is None:
        return [*steps, Step(f"{where}Add up, and look up the sum", (*added, _tail(tally.test)), note)]
    corrected = _sum("χ²", [], tally.test.statistic), _sum("df", [], tally.test.df)
    note = "This is Rao and Scott's second-order correction. It uses the squared weights of each cell's respondents."
    return [
        *steps,
        Step(f"{where}Add up", added, "The counts are sums of weights, scaled to the effective size."),
        Step(f"{where}Correct for the weights", (*corrected, _tail(tally.test)), note),
    ]


def _strength(tally: Tally) -> Step:
    statistic, cases = number_text(pearson(tally.observed)), short_count_text(tally.count())
    formula = Symbol(f"√({statistic} ÷ ({cases} · ({min(_size(tally))} − 1)))", is_rounded=True)
    line = chain(
        [[Symbol("V"), Sign.EQUALS, Symbol("√(χ² ÷ (n · (k − 1)))")], [formula], [_rounded(tally.cramers_v or 0)]]
    )
    return Step(
        "Measure the strength by Cramér's V", (line,), "k is the number of rows or of columns, whichever is less."
    )


def _residuals(found: CrossTab) -> Step:
    tally = found.pooled
    lines: list[list[str | Symbol]] = [
        [*names, Symbol(number_text(tally.residuals[row, column]))] for row, column, names in _cells(found, tally)
    ]
    error = "its standard error" if found.is_weighted else "√(E · (1 − row total ÷ n) · (1 − column total ÷ n))"
    note = f"An adjusted residual is O − E, divided by {error}. Chance seldom takes it beyond ±{NOTABLE}."
    table = WorkedTable.of([found.rows.name, found.columns.name, "Adjusted residual"], lines)
    return Step("See which cells stand out", (table,), note)


def _fisher(tally: Tally) -> list[Step]:
    if tally.fisher_p is None:
        return []
    note = "Of all the tables with these totals, add up the chances of those that are no likelier than this one."
    return [Step("Fisher's exact test", (chain([[Symbol("p")], [_chance(tally.fisher_p)]]),), note)]


def _cells(found: CrossTab, tally: Tally) -> Iterator[tuple[int, int, list[str]]]:
    for row, column in np.argwhere(tally.expected).tolist():
        yield row, column, [found.rows.values[row], found.columns.values[column]]


def _size(tally: Tally) -> tuple[int, int]:
    """The rows and the columns that have cases."""
    return int(tally.observed.any(axis=1).sum()), int(tally.observed.any(axis=0).sum())


def _sum(name: str, terms: list[float], total: float) -> Equation:
    return chain([[Symbol(name)], joined(Sign.PLUS, map(_rounded, terms)), [_rounded(total)]])


def _tail(test: ChiSquared) -> Equation:
    event = Symbol(f"P(χ² ≥ {number_text(test.statistic)}, with df = {number_text(test.df)})")
    return chain([[Symbol("p")], [event], [_chance(test.p_value)]])


def _chance(p: float) -> Symbol:
    return Symbol(number_text(float(f"{p:.3g}")), is_rounded=p < 1)


def _count(count: Fraction) -> Symbol:
    return Symbol(short_count_text(count))


def _rounded(number: Fraction | float) -> Symbol:
    """A statistic, which stays a decimal in any notation."""
    text = number_text(float(number))
    return Symbol(text, is_rounded=float(f"{float(number):.4g}") != float(f"{float(number):.12g}"))
