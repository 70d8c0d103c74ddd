"""A run of EM by hand: the table of its steps, and each step as a worked solution."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from nbexplorer.core.analysis.em_by_hand import EmRun, em_run
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.formats import UNDEFINED, stated_text, working_text
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import graph
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.explain.results import MarkedResult, Slip
from nbexplorer.core.explain.solution import (
    Cell,
    Equation,
    Number,
    Sign,
    Solution,
    Step,
    Symbol,
    Token,
    WorkedFraction,
    WorkedLine,
    WorkedTable,
    chain,
    joined,
    short_count_text,
)
from nbexplorer.core.models import Models
from nbexplorer.core.models.estimate import Estimate
from nbexplorer.core.models.learning.em_steps import EStep, Start
from nbexplorer.present.sheet import Column, Kind, Sheet

_SETTLED = 5e-5  # a gain in log-likelihood that four decimals don't show
_MOST_TERMS = 8  # in a sum that is written out
_MOST_ASKED = 16  # rows whose posteriors an exercise asks for


def free_entries(run: EmRun) -> list[tuple[int, int, int]]:
    """The variable, row and value of each entry but the last of its row, which is what the others leave."""
    return [
        (variable, row, code)
        for variable in run.variables
        for row, entries in enumerate(run.start[variable])
        for code in range(len(entries) - 1)
    ]


def steps_sheet(run: EmRun) -> Sheet:
    """A row for each free entry and for the log-likelihood, and a column for the start and for each step."""
    entries = free_entries(run)
    columns = [Column("Entry", [*(run.entry_text(*each) for each in entries), "Log-likelihood"], key="entry")]
    for number, tables in enumerate(run.tables):
        cells = [float(tables[variable][row, code]) for variable, row, code in entries]
        height = run.e_steps[number].log_likelihood if run.e_steps else UNDEFINED
        columns.append(Column(f"Step {number}" if number else "Start", [*cells, height], Kind.NUMBER))
    return Sheet("Steps of EM", columns)


def cell_text(run: EmRun, number: int, entry: tuple[int, int, int] | None) -> str:
    """An entry after so many steps or, for None, the log-likelihood."""
    if entry is None:
        return _log_text(run.e_steps[number].log_likelihood) if run.e_steps else UNDEFINED
    variable, row, code = entry
    if number == 0:
        return stated_text(run.start[variable][row][code])
    return f"{run.tables[number][variable][row, code]:.4f}"


def start_text(run: EmRun) -> str:
    return ", ".join(f"{run.entry_text(*entry)} = {cell_text(run, 0, entry)}" for entry in free_entries(run))


def tables_text(run: EmRun, number: int) -> str:
    entries = (f"{run.entry_text(*entry)} = {cell_text(run, number, entry)}" for entry in free_entries(run))
    return f"{', '.join(entries)}; ln L = {cell_text(run, number, None)}"


def run_caption(run: EmRun) -> str:
    if run.problem:
        return run.problem
    if len(run.e_steps) == 1:
        return "Type over any starting value, and press Step. The last value of a variable takes what is left."
    if abs(run.e_steps[-1].log_likelihood - run.e_steps[-2].log_likelihood) < _SETTLED:
        return "EM has settled. Another start may settle elsewhere, and one with equal classes never parts them."
    return "Click a step to see its working. Queries go on using the best fit, and not these tables."


def step_title(number: int) -> str:
    return f"Step {number} of EM"


def solve_step(models: Models, name: str | None, start: Start, number: int) -> Solution:
    """The working of one step. Step 0 is only the start."""
    return worked_step(em_run(models, name, start, number), number)


def worked_step(run: EmRun, number: int) -> Solution:
    if run.problem:
        raise UndefinedError(run.problem)
    before = max(0, number - 1)
    tables, found = run.tables[before], run.e_steps[before]
    listed = _tables(run, "P({})", lambda variable, row, code: (_number(tables[variable][row, code]),))
    first = Step(f"Start from the tables of step {before}" if before else "Start from these tables", listed)
    if number == 0:
        likelihood = Step("Their log-likelihood", (_log_likelihood(run, 0, "ln L"),))
        return Solution("The start of EM", run.title, (first, likelihood))
    heights = (_log_likelihood(run, before, "ln L before"), _log_likelihood(run, number, "ln L after"))
    note = "Smoothing pulls the tables away from the best fit, so it may fall." if any(run.alphas) else ""
    steps = (
        Step(first.rule, listed, is_preamble=True),
        *(_posteriors(run, tables, found, hidden) for hidden in sorted(found.posteriors)),
        _expected_counts(run, found),
        replace(_new_tables(run, found), results=_marked_entries(run, number)),
        Step("The log-likelihood: add each row's count times the logarithm of its probability", heights, note),
    )
    gain = run.e_steps[number].log_likelihood - found.log_likelihood
    verdict = f"The log-likelihood has {'risen' if gain > 0 else 'fallen'} by {abs(gain):.4f}."
    return Solution(
        step_title(number), run.title, steps, verdict="EM has settled." if abs(gain) < _SETTLED else verdict
    )


def _posteriors(run: EmRun, tables: Sequence[Array], found: EStep, hidden: int) -> Step:
    cases, posteriors = run.cases, found.posteriors[hidden]
    joints = posteriors * found.likelihoods[:, None]
    classes = [run.event(hidden, code) for code in range(cases.sizes[hidden])]
    headings = [*(cases.names[at] for at in cases.observable), "Count"]
    headings += [*(f"P({each}, row)" for each in classes), *(f"P({each} | row)" for each in classes)]
    rows: list[list[Cell]] = [
        [
            *(cases.value(row, at) or "?" for at in cases.observable),
            (_count(cases.count(row)),),
            *((_number(p),) for p in (*joints[row], *posteriors[row])),
        ]
        for row in range(len(cases))
    ]
    lines: list[WorkedLine] = [
        chain([[Symbol(f"P({each}, first row)")], _factors(run, tables, hidden, code), [_number(joints[0, code])]])
        for code, each in enumerate(classes)
    ]
    total = joined(Sign.PLUS, map(_number, joints[0]))
    share: list[Token] = [_number(joints[0, 0]), Sign.OVER, Sign.OPEN, *total, Sign.CLOSE]
    lines.append(chain([[Symbol(f"P({classes[0]} | first row)")], share, [_number(posteriors[0, 0])]]))
    rule = f"E step: share each row among the values of {cases.names[hidden]} (Bayes' rule)"
    first, last = len(headings) - 2 * len(classes), len(headings) - len(classes)  # the columns of P(class, row)
    brief = WorkedTable.of(headings[:first] + headings[last:], [row[:first] + row[last:] for row in rows])
    return Step(
        rule,
        (*lines, replace(WorkedTable.of(headings, rows), brief=brief)),
        results=_marked_posteriors(run, found, hidden),
    )


def _factors(run: EmRun, tables: Sequence[Array], hidden: int, code: int) -> list[Token]:
    """The entries whose product is P(class, the first row), or none where that needs a sum over another gap."""
    state = [code if at == hidden else int(column[0]) for at, column in enumerate(run.cases.columns)]
    known = [variable for variable in run.variables if state[variable] != ABSENT]
    if any(state[variable] == ABSENT for variable in graph.ancestors(run.parents, known)):
        return []
    entries = []
    for variable in known:
        family = [*run.parents[variable], variable]
        by_value = tables[variable].reshape([run.cases.sizes[member] for member in family])
        entries.append(by_value[tuple(state[member] for member in family)])
    return joined(Sign.TIMES, map(_number, entries))


def _expected_counts(run: EmRun, found: EStep) -> Step:
    hidden = min(found.posteriors)
    shares = found.posteriors[hidden][:, 0]
    terms = _weighted_sum(run, lambda row: [_number(shares[row])])
    example = chain(
        [[Symbol(f"N({run.event(hidden, 0)})")], terms, [_count(_exact(float(run.cases.weights @ shares)))]]
    )
    counts = _tables(run, "N({})", lambda variable, row, code: (_count(_exact(found.counts[variable][row, code])),))
    return Step(
        "Expected counts: add up the shares of the rows that have the value",
        (example, *counts),
        results=_marked_counts(run, found),
    )


def _new_tables(run: EmRun, found: EStep) -> Step:
    def entry(variable: int, row: int, code: int) -> Equation:
        counts = found.counts[variable][row]
        estimate = Estimate(_exact(counts[code]), _exact(counts.sum()), run.alphas[variable], 1, len(counts))
        if not estimate.is_defined:  # with no cases, every value is as likely
            return (Number(Fraction(1, len(counts))),)
        about = f"the expected count for {run.entry_text(variable, row, code)}, over its total"
        return chain([[WorkedFraction(estimate, about)], [Number(estimate.value, as_decimal=True)]])

    return Step("M step: divide each expected count by its total, as if it had been seen", _tables(run, "P({})", entry))


def _marked_posteriors(run: EmRun, found: EStep, hidden: int) -> list[MarkedResult]:
    """The last class's is what the others leave."""
    cases, results = run.cases, []
    advice = "Score each class by the product of its entries for this row, and divide by the sum of the scores."
    for row, posteriors in enumerate(found.posteriors[hidden][:_MOST_ASKED]):
        values = ", ".join(cases.value(row, at) or "?" for at in cases.observable)
        for code, p in enumerate(posteriors[:-1]):
            score = Slip(_exact(p * found.likelihoods[row]), "is only the score", "Divide it by the sum of the scores.")
            results.append(MarkedResult(f"P({run.event(hidden, code)} | {values})", _exact(p), advice, [score]))
    return results


def _asked(run: EmRun, found: EStep) -> list[int]:
    """The variables whose first entries stand for all the rest: a hidden one, and one that depends on it."""
    hidden = min(found.posteriors)
    return [hidden, *[variable for variable in run.variables if hidden in run.parents[variable]][:1]]


def _marked_counts(run: EmRun, found: EStep) -> list[MarkedResult]:
    advice = "Over the rows that fit, add up each one's count times its share."
    return [
        MarkedResult(
            f"N({', '.join(filter(None, [run.event(variable, 0), run.givens(variable)[0]]))})",
            _exact(found.counts[variable][0, 0]),
            advice,
        )
        for variable in _asked(run, found)
    ]


def _marked_entries(run: EmRun, number: int) -> list[MarkedResult]:
    found, results = run.e_steps[number - 1], []
    for variable in _asked(run, found):
        name, count = run.entry_text(variable, 0, 0), found.counts[variable][0, 0]
        total = f"N({given})" if (given := run.givens(variable)[0]) else "the number of cases"
        advice = f"Divide its expected count by {total}{', with the smoothing' if run.alphas[variable] else ''}."
        slips = [
            Slip(_exact(count), "is only the expected count", advice),
            Slip(_exact(count / run.cases.weights.sum()), "is its expected count over all the cases", advice),
            Slip(_exact(run.tables[number - 1][variable][0, 0]), "is the entry before the step", advice),
        ]
        value, question = _exact(run.tables[number][variable][0, 0]), f"After step {number} of EM, what is {name}?"
        results.append(MarkedResult(name, value, advice, slips, question=question))
    return results


def _log_likelihood(run: EmRun, number: int, name: str) -> Equation:
    found = run.e_steps[number]

    def logarithm(row: int) -> list[Token]:
        return [Symbol(f"ln {working_text(_exact(found.likelihoods[row]))}", is_rounded=True)]

    result = Symbol(_log_text(found.log_likelihood), is_rounded=True)
    return chain([[Symbol(name)], _weighted_sum(run, logarithm), [result]])


def _weighted_sum(run: EmRun, term: Callable[[int], list[Token]]) -> list[Token]:
    """Each row's count times its term. A long sum ends in dots."""
    size, tokens = len(run.cases), list[Token]()
    for row in range(size if size <= _MOST_TERMS else _MOST_TERMS // 2):
        tokens += [Sign.PLUS, _count(run.cases.count(row)), Sign.TIMES, *term(row)]
    return tokens[1:] if size <= _MOST_TERMS else [*tokens[1:], Sign.PLUS, Symbol("…")]


def _tables(run: EmRun, heading: str, cell: Callable[[int, int, int], Equation]) -> tuple[WorkedTable, ...]:
    """Variables that have the same parents share a table, with their values down and what is given across."""
    by_parents: dict[tuple[int, ...], list[int]] = {}
    for variable in run.variables:
        by_parents.setdefault(tuple(run.parents[variable]), []).append(variable)

    def rows(variables: Sequence[int]) -> Iterator[list[Cell]]:
        for variable in variables:
            for code in range(run.cases.sizes[variable]):
                yield [
                    run.event(variable, code),
                    *(cell(variable, row, code) for row in range(len(run.start[variable]))),
                ]

    separator = " | " if heading.startswith("P") else ", "
    return tuple(
        WorkedTable.of(
            ["Value", *(heading.format(separator.join(filter(None, ["value", each]))) for each in run.givens(own[0]))],
            rows(own),
        )
        for own in by_parents.values()
    )


def _exact(number: float | np.floating) -> Fraction:
    """Without a float's last digits, so that 0.6 · 0.5 is 0.3."""
    return Fraction(f"{round(float(number), 100):.12g}")


def _number(number: float | np.floating) -> Number:
    return Number(_exact(number), as_decimal=True)


def _count(count: Fraction) -> Symbol:
    text = short_count_text(count).replace(",", "")
    return Symbol(text, is_rounded=Fraction(text) != count)


def _log_text(log: float) -> str:
    return f"{log:.4f}".replace("-", "−")
