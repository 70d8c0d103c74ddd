"""A worked solution: steps made of equations and tables, whose fractions know the rows that they count."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property

from nbexplorer.core.basics.formats import (
    count_text,
    fraction_text,
    long_fraction_text,
    probability_text,
    size_text,
    stated_text,
    working_text,
)
from nbexplorer.core.basics.numbers import parse_number, significant
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.schema import Box
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.explain.results import MarkedResult
from nbexplorer.core.models.entries import Entry
from nbexplorer.core.models.estimate import Estimate
from nbexplorer.core.query.syntax import quoted

_FOLD_LINES = 4
_FOLD_TERMS = 8
_FOLD_ROWS = 12
NEVER_FOLDED = _FOLD_LINES + 1  # lines in a step
_COUNT_DIGITS = 5  # of a weighted count


class Sign(StrEnum):
    TIMES = "·"
    PLUS = "+"
    MINUS = "−"
    OVER = "÷"
    EQUALS = "="
    ABOUT = "≈"
    OPEN = "("
    CLOSE = ")"


@dataclass(frozen=True)
class Symbol:
    """Words that stand for a number or a result, such as P(Spam=Y). They may hold users' text."""

    text: str
    is_rounded: bool = field(default=False, kw_only=True)  # whether it holds numbers that are


@dataclass(frozen=True)
class Sigma(Symbol):
    """The sign for a sum over a variable's values."""

    variable: str

    @classmethod
    def over(cls, variable: str) -> "Sigma":
        return cls(f"Σ_{quoted(variable)}", variable)


@dataclass(frozen=True)
class Number:
    """A result: shown as a fraction in lowest terms where that is short, or else as a decimal."""

    value: Fraction
    as_decimal: bool = False  # even if its fraction is short
    as_fraction: bool = False  # even if it is long, so long as it can be read at all

    @cached_property
    def texts(self) -> tuple[str, ...]:
        if self.as_decimal:
            return (working_text(self.value),)
        fraction = long_fraction_text(self.value) if self.as_fraction else fraction_text(self.value)
        return tuple((fraction or probability_text(self.value, 6)).split("/"))


@dataclass(frozen=True, eq=False)
class WorkedFraction:
    """An estimate written with its counts and its smoothing, never reduced."""

    estimate: Estimate
    about: str = ""  # a sentence on what was counted
    as_decimal: bool = False  # shown as its value
    as_m_estimate: bool = False

    @property
    def value(self) -> Fraction:
        return self.estimate.value

    @cached_property
    def texts(self) -> tuple[str, ...]:
        if self.as_decimal:
            return (working_text(self.value),)
        estimate = self.estimate
        count, total = _plain(estimate.count), _plain(estimate.total)
        if not estimate.alpha:
            return count, total
        if self.as_m_estimate:
            m = _plain(estimate.pseudo_total)
            return f"{count} + {m} × {estimate.cells}/{estimate.all_cells}", f"{total} + {m}"
        alpha = _plain(estimate.alpha)
        return f"{count} + {alpha}{_times(estimate.cells)}", f"{total} + {alpha}{_times(estimate.all_cells)}"

    @property
    def box(self) -> Box | None:
        """The rows counted or the cell given, if this is a model's entry."""
        return self.estimate.box if isinstance(self.estimate, Entry) else None

    def rows(self, table: CountTable) -> Array:
        """Which of the table's rows are behind the count."""
        return self.estimate.rows(table) if isinstance(self.estimate, Entry) else table.matching([])


@dataclass(frozen=True, eq=False)
class StatedNumber(WorkedFraction):
    """A probability that has no counts behind it. It is shown as it was typed."""

    estimate: Entry

    @property
    def variable(self) -> int:
        """Whose table it is in."""
        return next(iter(self.estimate.event))

    @cached_property
    def texts(self) -> tuple[str, ...]:
        if self.as_decimal:
            return (working_text(self.value),)
        return tuple(stated_text(self.value).split("/"))


@dataclass(frozen=True)
class Gap:
    """Stands for the terms or lines that folding left out."""

    text: str


Term = Symbol | Number | WorkedFraction | Gap
Token = Term | Sign
Equation = tuple[Token, ...]


Cell = str | Equation  # a label, or working


@dataclass(frozen=True)
class WorkedTable:
    """A line that is a labelled table, such as a factor. Its headings and labels may hold users' text."""

    headings: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    brief: "WorkedTable | None" = None  # the same without its arithmetic, for a solution that is folded

    @classmethod
    def of(cls, headings: Iterable[str], rows: Iterable[Iterable[Cell | Term | Fraction]]) -> "WorkedTable":
        """From cells that may also be single terms, or exact numbers."""

        def cell(content: Cell | Term | Fraction) -> Cell:
            if isinstance(content, str | tuple):
                return content
            return (Number(content) if isinstance(content, Fraction) else content,)

        return cls(tuple(headings), tuple(tuple(map(cell, row)) for row in rows))

    def holds_numbers(self, column: int) -> bool:
        """Whether the column is set to the right."""
        cells = [row[column] for row in self.rows]
        return any(isinstance(cell, tuple) and not isinstance(cell[0], Gap) for cell in cells if cell)

    def rewritten(self, rewrite: Callable[[Equation], Equation]) -> "WorkedTable":
        rows = (tuple(cell if isinstance(cell, str) else rewrite(cell) for cell in row) for row in self.rows)
        return replace(self, rows=tuple(rows), brief=self.brief and self.brief.rewritten(rewrite))


WorkedLine = Equation | WorkedTable


@dataclass(frozen=True)
class Step:
    rule: str
    lines: tuple[WorkedLine, ...]
    note: str = ""
    is_preamble: bool = False  # it only sets out what the next steps show anyway, so folding leaves it out
    results: Sequence[MarkedResult] = field(default=(), compare=False)  # those that an exercise asks for

    @property
    def equations(self) -> list[Equation]:
        """All of them, with those in the cells of its tables."""
        return [each for line in self.lines for each in equations_in(line)]

    @property
    def has_table(self) -> bool:
        return any(isinstance(line, WorkedTable) for line in self.lines)


@dataclass(frozen=True)
class Solution:
    question: str
    model: str  # its title
    steps: tuple[Step, ...]
    undefined: bool = False  # then its zero counts are the cause
    rule: str = ""  # in symbols, to stand before the steps
    verdict: str = ""  # to stand after them
    offers_smoothing: bool = False  # because the answer rests on a row that has no cases
    method: str = ""  # such as “Enumeration”, where there is a choice
    largest_factor: int = 0  # the entries of the largest that an elimination makes

    def folded(self) -> "Solution":
        """With long steps and long sums or products cut short."""
        return replace(self, steps=tuple(_folded(step, self.undefined) for step in self.steps if not step.is_preamble))


def equations_in(line: WorkedLine) -> list[Equation]:
    if isinstance(line, WorkedTable):
        return [cell for row in line.rows for cell in row if isinstance(cell, tuple)]
    return [line]


def joined(sign: Sign, terms: Iterable[Term]) -> list[Token]:
    return [token for term in terms for token in (sign, term)][1:]


def equation(*sides: Sequence[Token], result: Fraction, decimal: bool = False) -> Equation:
    """The sides and their result, equal to each other. With `decimal`, the result is given in decimals too."""
    results: list[list[Token]] = [[Number(result)]]
    if decimal and fraction_text(result):
        results.append([Number(result, as_decimal=True)])
    return chain([*sides, *results])


def chain(sides: Iterable[Sequence[Token]]) -> Equation:
    """The sides with = between them, or ≈ beside a rounded number. One that reads like the last is left out."""
    tokens: list[Token] = []
    before: Sequence[Token] = []
    for side in sides:
        if not side or (len(side) == len(before) == 1 and parts(side[0]) == parts(before[0])):
            continue
        if before:
            tokens.append(Sign.ABOUT if any(map(is_rounded, [*before, *side])) else Sign.EQUALS)
        tokens += side
        before = side
    return tuple(tokens)


def sides_of(tokens: Equation) -> list[list[Token]]:
    """What stands between the equals signs."""
    sides: list[list[Token]] = [[]]
    for token in tokens:
        if token is Sign.EQUALS or token is Sign.ABOUT:
            sides.append([])
        else:
            sides[-1].append(token)
    return sides


def space_before(tokens: Equation, at: int) -> str:
    """A space, except at the start of a line and just inside brackets."""
    return "" if at == 0 or tokens[at] is Sign.CLOSE or tokens[at - 1] is Sign.OPEN else " "


def parts(token: Token) -> tuple[str, ...]:
    """The token's text, or its numerator's and denominator's."""
    if isinstance(token, Sign):
        return (str(token),)
    if isinstance(token, (Symbol, Gap)):
        return (token.text,)
    return token.texts


def is_rounded(token: Token) -> bool:
    """Whether what is shown differs from the token's value."""
    if not isinstance(token, Number | WorkedFraction):
        return isinstance(token, Symbol) and token.is_rounded
    texts = parts(token)
    if len(texts) == 1:
        return parse_number(texts[0]) != token.value
    if isinstance(token, Number | StatedNumber):
        return False
    estimate = token.estimate
    return any(_shortened_count(count) != count for count in (estimate.count, estimate.total, estimate.alpha))


def is_zero(token: Token) -> bool:
    return isinstance(token, WorkedFraction) and not token.value


def short_count_text(count: Fraction) -> str:
    """A count as it would be copied by hand: a weighted one to a few digits."""
    return count_text(_shortened_count(count))


def _shortened_count(count: Fraction) -> Fraction:
    if count.denominator == 1:
        return count
    return Fraction(round(count) if count >= 10**_COUNT_DIGITS else significant(count, _COUNT_DIGITS))


def _plain(count: Fraction) -> str:
    return short_count_text(count).replace(",", "")


def _times(cells: int) -> str:
    """The end of “47 + 1 × 2”."""
    return "" if cells == 1 else f" × {size_text(cells).replace(',', '')}"


def _folded(step: Step, keep_zeros: bool) -> Step:
    def fold(line: WorkedLine) -> WorkedLine:
        return _first_rows(line.brief or line) if isinstance(line, WorkedTable) else _shortened(line, keep_zeros)

    lines = [fold(line) for line in step.lines[:NEVER_FOLDED]]
    if len(step.lines) > NEVER_FOLDED:
        last = fold(step.lines[-1])  # which may be what the others lead up to
        lines[_FOLD_LINES - 1 :] = [(Gap(f"{len(step.lines) - _FOLD_LINES:,} more lines"),), last]
    return replace(step, lines=tuple(lines))


def _first_rows(table: WorkedTable) -> WorkedTable:
    """With its last row too, which may hold the totals."""
    if len(table.rows) <= _FOLD_ROWS + 2:
        return table
    gap: tuple[Cell, ...] = ((Gap(f"{len(table.rows) - _FOLD_ROWS:,} more rows"),), *[""] * (len(table.headings) - 1))
    return replace(table, rows=(*table.rows[: _FOLD_ROWS - 1], gap, table.rows[-1]))


def _shortened(tokens: Equation, keep_zeros: bool) -> Equation:
    """The equation with only the first terms of each side, and the zero that makes an answer undefined."""
    if len(tokens) <= 2 * _FOLD_TERMS:
        return tokens
    relations = [at for at, token in enumerate(tokens) if token is Sign.EQUALS or token is Sign.ABOUT]
    shortened: list[Token] = []
    for start, end in zip([0, *(at + 1 for at in relations)], [*relations, len(tokens)], strict=True):
        side = list(tokens[start:end])
        if len(side) > 2 * _FOLD_TERMS and not any(map(_nests, side)):
            keep = 2 * (3 if isinstance(side[0], Symbol) else _FOLD_TERMS - 2)
            zeros = [token for token in side[keep:] if keep_zeros and is_zero(token)][:1]
            left_out = (len(side) + 1 - keep) // 2 - len(zeros)
            side[keep:] = [*(token for zero in zeros for token in (zero, side[1])), Gap(f"{left_out:,} more")]
        shortened += [*side, *tokens[end : end + 1]]
    return tuple(shortened)


def _nests(token: Token) -> bool:
    """Whether the token opens an inner sum, which could not be cut short and still make sense."""
    return token is Sign.OPEN or isinstance(token, Sigma)
