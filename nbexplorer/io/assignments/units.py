"""The unit in which a probability is typed, where a platform would lose the digits of a small one."""

from dataclasses import dataclass
from fractions import Fraction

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
