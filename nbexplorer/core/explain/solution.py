"""A worked solution: steps made of equations, whose fractions know the rows that they count."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property

from nbexplorer.core.basics.formats import (
    count_text,
    fraction_text,
    probability_text,
    size_text,
    stated_text,
    working_text,
)
from nbexplorer.core.basics.numbers import parse_number
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.schema import Box
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models.entries import Entry
from nbexplorer.core.models.estimate import Estimate
from nbexplorer.core.query.syntax import quoted

_FOLD_LINES = 4
_FOLD_TERMS = 8
NEVER_FOLDED = _FOLD_LINES + 1  # lines in a step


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

    @cached_property
    def texts(self) -> tuple[str, ...]:
        if self.as_decimal:
            return (working_text(self.value),)
        return tuple((fraction_text(self.value) or probability_text(self.value, 6)).split("/"))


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


@dataclass(frozen=True)
class Step:
    rule: str
    equations: tuple[Equation, ...]
    note: str = ""


@dataclass(frozen=True)
class Solution:
    question: str
    model: str  # its title
    steps: tuple[Step, ...]
    undefined: bool = False  # then its zero counts are the cause
    rule: str = ""  # in symbols, to stand before the steps
    verdict: str = ""  # to stand after them
    offers_smoothing: bool = False  # because the answer rests on a row that has no cases

    def folded(self) -> "Solution":
        """With long steps and long sums or products cut short."""
        return replace(self, steps=tuple(_folded(step, self.undefined) for step in self.steps))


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
    return len(texts) == 1 and parse_number(texts[0]) != token.value


def is_zero(token: Token) -> bool:
    return isinstance(token, WorkedFraction) and not token.value


def _plain(count: Fraction) -> str:
    return count_text(count).replace(",", "")


def _times(cells: int) -> str:
    """The end of “47 + 1 × 2”."""
    return "" if cells == 1 else f" × {size_text(cells).replace(',', '')}"


def _folded(step: Step, keep_zeros: bool) -> Step:
    equations = [_shortened(each, keep_zeros) for each in step.equations[:NEVER_FOLDED]]
    if len(step.equations) > NEVER_FOLDED:
        last = _shortened(step.equations[-1], keep_zeros)  # which may be what the others lead up to
        equations[_FOLD_LINES - 1 :] = [(Gap(f"{len(step.equations) - _FOLD_LINES:,} more lines"),), last]
    return replace(step, equations=tuple(equations))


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
