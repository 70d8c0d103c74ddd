"""How far from the truth a typed answer may be."""

from dataclasses import dataclass
from fractions import Fraction

from nbexplorer.core.errors import InputError
from nbexplorer.core.numbers import exact_text, parse_number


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
