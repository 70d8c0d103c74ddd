"""A sum as it is done by hand: multiply factors into scores, and divide some scores by the sum of others."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, Self

from nbexplorer.core.basics.formats import count_text, stated_text
from nbexplorer.core.basics.numbers import significant
from nbexplorer.core.models.estimate import Estimate

Rounding = Callable[[Fraction], Fraction]
_MOST_DRIFT = Fraction(1, 20)  # rounding that moves a result by more than this share of it is too coarse to be right


@dataclass(frozen=True, eq=False)
class Multiplicand:
    """One probability of a product. The student knows it as a factor."""

    label: str  # such as P(Strong | No)
    estimate: Estimate
    is_prior: bool = False
    source: Any = None  # what the question made it from

    @property
    def value(self) -> Fraction:
        return self.estimate.value

    @property
    def text(self) -> str:
        """As a student writes it, such as 3/5."""
        if self.estimate.denominator == 1:
            return stated_text(self.value)
        return f"{count_text(self.estimate.numerator)}/{count_text(self.estimate.denominator)}".replace(",", "")

    def changed(self, **numbers: Any) -> Self:
        """With other numbers in its estimate, such as a wrong `total`."""
        return replace(self, estimate=replace(self.estimate, **numbers))


Term = tuple[Multiplicand, ...]  # a product


def _unrounded(number: Fraction) -> Fraction:
    return number


@dataclass(frozen=True, eq=False)
class WorkedScore:
    """A sum of products. It is one product, unless some variable is summed out."""

    name: str  # such as Play=No
    terms: tuple[Term, ...]
    in_numerator: bool = True
    in_denominator: bool = False

    @property
    def factors(self) -> Iterator[Multiplicand]:
        return (factor for term in self.terms for factor in term)

    @cached_property
    def value(self) -> Fraction:
        return self.from_rounded(_unrounded)

    def from_rounded(self, rounding: Rounding) -> Fraction:
        return sum((_product([rounding(factor.value) for factor in term]) for term in self.terms), Fraction(0))


def _product(numbers: list[Fraction]) -> Fraction:
    return Fraction(math.prod(each.numerator for each in numbers), math.prod(each.denominator for each in numbers))


@dataclass(frozen=True, eq=False)
class Calculation:
    scores: tuple[WorkedScore, ...]
    from_one: bool = False  # whether the result is then taken from 1

    @classmethod
    def of(cls, *factors: Multiplicand) -> Self:
        """A plain product."""
        return cls((WorkedScore("", (factors,)),))

    @property
    def factors(self) -> Iterator[Multiplicand]:
        return (factor for score in self.scores for factor in score.factors)

    @property
    def wanted(self) -> list[WorkedScore]:
        return [score for score in self.scores if score.in_numerator]

    @property
    def factors_wanted_first(self) -> list[Multiplicand]:
        scores = sorted(self.scores, key=lambda score: not score.in_numerator)
        return [factor for score in scores for factor in score.factors]

    @property
    def divides(self) -> bool:
        return any(score.in_denominator for score in self.scores)

    @property
    def is_bayes_rule(self) -> bool:
        """Whether rival scores are divided by their own sum."""
        return bool(self.scores) and all(score.in_denominator for score in self.scores)

    @cached_property
    def value(self) -> Fraction | None:
        """The result, or None if it divides by 0."""
        try:
            return self._result([score.value for score in self.scores])
        except ZeroDivisionError:
            return None

    @cached_property
    def rounded_values(self) -> frozenset[Fraction]:
        """The results of rounding the factors, the scores or both, in each of the usual ways."""
        return self._rounded(_ROUNDINGS, _ROUNDINGS)

    @cached_property
    def commonly_rounded_values(self) -> frozenset[Fraction]:
        """The results of just the commonest ways: the factors to 2 or 3 places, or the scores to 2 or 3 digits."""
        places, digits = ([partial(rounding, size) for size in (2, 3)] for rounding in (_to_places, _to_digits))
        return self._rounded(places, [_unrounded]) | self._rounded([_unrounded], digits)

    def _rounded(self, of_factors: Sequence[Rounding], of_scores: Sequence[Rounding]) -> frozenset[Fraction]:
        if not self.value:
            return frozenset()
        results = set()
        for scores in ([score.from_rounded(rounding) for score in self.scores] for rounding in of_factors):
            for rounding in of_scores:  # none of which turns a number into 0
                rounded = list(map(rounding, scores))
                results.add(self._result(rounded))
                if self.is_bayes_rule:  # the scores may be added before they are rounded
                    results.add(self._result(rounded, rounding(self._denominator(scores))))
        return frozenset(result for result in results if abs(result - self.value) <= self.value * _MOST_DRIFT)

    def with_factors(self, change: Callable[[Multiplicand], Multiplicand | None]) -> Self:
        """With each factor changed, or left out where `change` gives None."""

        def changed(score: WorkedScore) -> WorkedScore:
            return replace(score, terms=tuple(tuple(filter(None, map(change, term))) for term in score.terms))

        return replace(self, scores=tuple(map(changed, self.scores)))

    def with_value(self, label: str, value: Fraction) -> Self:
        """With another value for the factor of this label."""
        return self.with_factors(
            lambda factor: Multiplicand(label, Estimate(value)) if factor.label == label else factor
        )

    def wanting(self, *wanted: WorkedScore) -> Self:
        """With other scores in the numerator."""
        return replace(self, scores=tuple(replace(score, in_numerator=score in wanted) for score in self.scores))

    def undivided(self) -> Self:
        return replace(self, scores=tuple(replace(score, in_denominator=False) for score in self.wanted))

    def _denominator(self, values: list[Fraction]) -> Fraction:
        return sum((v for v, score in zip(values, self.scores, strict=True) if score.in_denominator), Fraction(0))

    def _result(self, values: list[Fraction], denominator: Fraction | None = None) -> Fraction:
        result = sum((v for v, score in zip(values, self.scores, strict=True) if score.in_numerator), Fraction(0))
        if self.divides:
            result /= denominator or self._denominator(values)
        return 1 - result if self.from_one else result


def _to_digits(digits: int, number: Fraction) -> Fraction:
    return Fraction(significant(number, digits))


def _to_places(places: int, number: Fraction) -> Fraction:
    """Rounded to so many decimal places, but never to 0, which nobody would multiply by."""
    return Fraction(math.floor(number * 10**places + Fraction(1, 2)), 10**places) or number


_ROUNDINGS: tuple[Rounding, ...] = (
    _unrounded,
    *(partial(rounding, size) for rounding in (_to_digits, _to_places) for size in (2, 3, 4)),
)
