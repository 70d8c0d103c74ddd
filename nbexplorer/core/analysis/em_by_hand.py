"""EM one plain step at a time, from starting values that a student can type."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from nbexplorer.core.analysis.hidden_classes import hidden_column, learner
from nbexplorer.core.basics import labels, progress
from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations
from nbexplorer.core.data.graph import Parents
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Models, title_of
from nbexplorer.core.models.learning.em_steps import EStep, Start, e_step, m_step

MOST_STEPS = 200
_MOST_ROWS, _MOST_ENTRIES = 500, 200
_TILT = 0.2  # of the first values that are offered. From equal rows, EM would never part the classes


@dataclass(frozen=True, eq=False)
class EmRun:
    """`tables[n]` are those after n steps, and `e_steps[n]` is what they make of the cases."""

    key: str  # of the model
    cases: CountTable  # each distinct row once, in the variables that take part
    parents: Parents
    alphas: Sequence[Fraction]
    start: Start
    tables: Sequence[Sequence[Array]] = ()
    e_steps: Sequence[EStep] = ()
    problem: str = ""  # why there are no steps from this start

    @property
    def title(self) -> str:
        return title_of(self.key)

    @property
    def variables(self) -> list[int]:
        """In the order in which their tables are written: those with no parents first."""
        return sorted(range(len(self.parents)), key=lambda variable: len(self.parents[variable]))

    def givens(self, variable: int) -> list[str]:
        """What is given in each row of a variable's table, such as “Bag=1”."""
        parents, cases = self.parents[variable], self.cases
        every = configurations.every([cases.sizes[parent] for parent in parents]) if parents else []
        values = [cases.variables[parent].labels(codes) for parent, codes in zip(parents, every, strict=True)]
        names = [cases.names[parent] for parent in parents]
        return [labels.assignments(names, row) for row in zip(*values, strict=True)] or [""]

    def event(self, variable: int, code: int) -> str:
        return labels.assignment(self.cases.names[variable], self.cases.variables[variable].values[code])

    def entry_text(self, variable: int, row: int, code: int) -> str:
        return f"P({' | '.join(filter(None, [self.event(variable, code), self.givens(variable)[row]]))})"


def em_run(models: Models, name: str | None, start: Start, steps: int) -> EmRun:
    """So many steps from `start` or, where that does not suit the model's tables, from round numbers."""
    model = learner(models, hidden_column(models, name))
    em = model.em
    assert em
    if em.curves:
        raise UndefinedError("EM by hand fills in tables, and not normal curves. Count the measurements' bins instead.")
    cases = replace(em.cases.select(em.variables), numbers={}, weighting=None)
    cases = cases.take(cases.units > 0).merged()
    tables = [model.tables[variable] for variable in em.variables]
    if len(cases) > _MOST_ROWS or em.free_parameters > _MOST_ENTRIES:
        raise UndefinedError(
            f"EM by hand takes up to {_MOST_ROWS} different rows and {_MOST_ENTRIES} parameters, and this has "
            f"{len(cases):,} and {em.free_parameters:,}. Leave some variables out of the fit."
        )
    if [[len(row) for row in rows] for rows in start] != [[table.size] * table.row_count for table in tables]:
        start = tuple(_round_numbers(table.row_count, table.size) for table in tables)
    run = EmRun(model.key, cases, em.parents, [table.alpha for table in tables], start)
    return _stepped(run, steps)


def _stepped(run: EmRun, steps: int) -> EmRun:
    cases, parents, alphas = run.cases, run.parents, list(map(float, run.alphas))
    tables: list[Sequence[Array]] = [[np.array(rows, dtype=float) for rows in run.start]]
    try:
        e_steps = [e_step(cases, parents, tables[0])]
    except UndefinedError as error:  # the start stays in sight, to be typed over
        return replace(run, tables=tables, problem=str(error))
    for _ in progress.track(range(steps)):
        tables.append(m_step(cases, parents, e_steps[-1].counts, alphas))
        e_steps.append(e_step(cases, parents, tables[-1]))
    return replace(run, tables=tables, e_steps=e_steps)


def _round_numbers(rows: int, size: int) -> tuple[tuple[Fraction, ...], ...]:
    """The first row leans to the first values, and the last row to the last."""
    parts = 100 if size <= 10 else 10_000
    leaning = 1 + np.outer(np.linspace(_TILT, -_TILT, rows), np.linspace(1, -1, size))
    firsts = [[Fraction(round(parts * each / size), parts) for each in row[:-1]] for row in leaning.tolist()]
    return tuple((*row, 1 - sum(row, Fraction(0))) for row in firsts)


def with_entry(start: Start, variable: int, row: int, code: int, p: Fraction) -> Start:
    """With one probability typed over. The later entries of its row share what is left, so a row is typed in order."""
    entries = start[variable][row]
    before, after = entries[:code], entries[code + 1 :]
    if not 0 <= p <= 1:
        raise InputError("A probability is from 0 to 1.")
    if (left := 1 - sum(before) - p) < 0:
        raise InputError("With the values before it, that adds up to more than 1. Lower one of those first.")
    rest = [left * each / sum(after) if any(after) else left / len(after) for each in after]
    rows = (*start[variable][:row], (*before, p, *rest), *start[variable][row + 1 :])
    return (*start[:variable], rows, *start[variable + 1 :])
