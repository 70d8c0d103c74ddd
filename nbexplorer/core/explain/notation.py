"""How a worked solution is written: in fractions, decimals or both, and with the short names of a board."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum

from nbexplorer.core.data.schema import Schema
from nbexplorer.core.explain.solution import (
    Equation,
    Number,
    Solution,
    StatedNumber,
    Symbol,
    Token,
    WorkedFraction,
    WorkedLine,
    WorkedTable,
    chain,
    parts,
    sides_of,
)
from nbexplorer.core.query.syntax import Condition


class Notation(StrEnum):
    FRACTIONS = "Fractions"
    DECIMALS = "Decimals"
    BOTH = "Both"


NOTATIONS = {notation.lower(): notation for notation in Notation}  # by the name that programs use


def natural_notation(solution: Solution) -> Notation:
    """Decimals for a solution that starts from decimals, and otherwise both."""
    tokens = [token for step in solution.steps for each in step.equations for token in each]
    entries = [token for token in tokens if isinstance(token, WorkedFraction)]
    from_decimals = all(isinstance(token, StatedNumber) and len(parts(token)) == 1 for token in entries)
    return Notation.DECIMALS if from_decimals else Notation.BOTH


def as_m_estimates(solution: Solution) -> Solution:
    """With each smoothed fraction in Mitchell's form, (c + m × p) / (n + m)."""

    def rewrite(tokens: Equation) -> Equation:
        return tuple(
            replace(token, as_m_estimate=True) if isinstance(token, WorkedFraction) else token for token in tokens
        )

    return _rewritten(solution, rewrite)


def written_in(solution: Solution, notation: Notation) -> Solution:
    """A solution that has both, rewritten."""
    if notation is Notation.BOTH:
        return solution
    return _rewritten(solution, _in_decimals if notation is Notation.DECIMALS else _in_fractions)


def _rewritten(solution: Solution, rewrite: Callable[[Equation], Equation]) -> Solution:
    def rewritten(line: WorkedLine) -> WorkedLine:
        return line.rewritten(rewrite) if isinstance(line, WorkedTable) else rewrite(line)

    steps = [replace(step, lines=tuple(map(rewritten, step.lines))) for step in solution.steps]
    return replace(solution, steps=tuple(steps))


def _in_decimals(tokens: Equation) -> Equation:
    def decimal(token: Token) -> Token:
        is_typed = isinstance(token, StatedNumber) and len(parts(token)) == 1
        return replace(token, as_decimal=True) if isinstance(token, Number | WorkedFraction) and not is_typed else token

    return chain(list(map(decimal, side)) for side in sides_of(tokens))


def _in_fractions(tokens: Equation) -> Equation:
    def fraction(token: Token) -> Token:
        return replace(token, as_decimal=False, as_fraction=True) if isinstance(token, Number) else token

    return chain(list(map(fraction, side)) for side in sides_of(tokens))


_PLAIN_CONDITION = re.compile(r'"(?:\\.|[^"\\])*"|[^\s,|()"]+')  # quoted text is matched too, to be passed over


def with_short_names(solution: Solution, schema: Schema) -> Solution:
    """With each value standing alone in the equations, if it is a word that can mean nothing else."""
    words = [*schema.names, *(value for variable in schema.variables for value in variable.values)]
    uses = Counter(word.casefold() for word in words)
    short = {
        str(Condition(variable.name, "in", (value,))): value
        for variable in schema.variables
        for value in variable.values
        if value.isalpha() and uses[value.casefold()] == 1
    }

    def shortened(token: Token) -> Token:
        if type(token) is not Symbol:
            return token
        return replace(token, text=_PLAIN_CONDITION.sub(lambda found: short.get(found[0], found[0]), token.text))

    return _rewritten(solution, lambda tokens: tuple(map(shortened, tokens)))
