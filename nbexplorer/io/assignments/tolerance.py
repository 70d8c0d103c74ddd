"""How a typed answer is marked: how far from the truth it may be, and the unit that keeps a small one's digits."""

from dataclasses import dataclass
from fractions import Fraction

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import exact_text, parse_number


@dataclass(frozen=True)
class Tolerance:
    amount: Fraction
    is_relative: bool  # a share of the answer, and not a fixed distance

    def __str__(self) -> str:
        return f"{exact_text(100 * self.amount)}% of its value" if self.is_relative else exact_text(self.amount)

    def around(self, answer: Fraction) -> Fraction:
        return self.amount * answer if self.is_relative else self.amount


def parse_tolerance(text: str) -> Tolerance:
    """Read a share of the answer, such as "0.5%", or a distance, such as "0.001"."""
    is_relative = text.strip().endswith("%")
    number = parse_number(text.strip().removesuffix("%").strip().replace(",", "."))
    if number is not None:
        amount = number / 100 if is_relative else number
        if 0 < amount < 1:
            return Tolerance(amount, is_relative)
    raise InputError("The tolerance must be a share of the answer, such as 0.5%, or a distance below 1, such as 0.001.")


THREE_DIGITS_IN_FOUR_PLACES = Fraction(1, 100)  # the least number that has them
_MILLION = 6  # as a power of ten


@dataclass(frozen=True)
class Unit:
    power: int = 0  # of ten, by which the probability is multiplied

    def __str__(self) -> str:
        return "per million" if self.power == _MILLION else f"per 10^{self.power}"

    def of(self, probability: Fraction) -> Fraction:
        return probability * Fraction(10) ** self.power

    @property
    def instruction(self) -> str:
        factor = "a million" if self.power == _MILLION else f"10^{self.power}"
        return f"Answer {self}: multiply the probability by {factor}." if self.power else ""


def unit_for(smallest: Fraction) -> Unit:
    """Return the first of 1, per million, per 10^12 and so on that suits. Such long steps tell little of the answer."""
    unit = Unit()
    while unit.of(smallest) < THREE_DIGITS_IN_FOUR_PLACES:
        unit = Unit(unit.power + _MILLION)
    return unit
