"""Exact numbers from text, and back."""

import math
import re
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from nbexplorer.core.basics.errors import InputError

# The lengths are bounded because 1e999999999 would take minutes to expand.
_NUMBER = re.compile(r"[+-]?(\d{1,400}/0*[1-9]\d{0,400}|(\d{1,400}\.?\d{0,800}|\.\d{1,800})([eE][+-]?\d{1,3})?)", re.A)
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_SMALLEST, _LARGEST = Fraction(1, 10**330), 10**300
_FLOAT_LOG = -700
_FLOAT_BITS = 1_020

LONG_TERM = 10**12  # a fraction with a term this large may come from rounding, and is never written out


def parse_number(text: str) -> Fraction | None:
    """The exact value of "12", "0.1", "2e-3" or "1/3"; None for any other text."""
    return Fraction(text) if _NUMBER.fullmatch(text) else None


def parse_count(text: str, what: str = "count") -> Fraction:
    """A typed count or pseudo-count. Commas may group thousands, as they do on screen."""
    text = text.strip().replace("−", "-")
    number = parse_number(text.replace(",", "") if _GROUPED.fullmatch(text) else text)
    if number is None:
        hint = " Write decimals with a point." if re.fullmatch(r"\d*,\d+", text) else ""
        raise InputError(f"“{text[:60]}” is not a number.{hint}" if text else f"The {what} is blank.")
    if number < 0:
        raise InputError(f"A {what} can't be negative: {text}.")
    if number and not _SMALLEST <= number <= _LARGEST:
        raise InputError(f"A {what} must be 0, or between 1e-330 and 1e300: {text[:60]}.")
    return number


def significant(number: Fraction, digits: int) -> Decimal:
    """The number rounded to so many significant digits, halves upwards."""
    context = Context(prec=digits, rounding=ROUND_HALF_UP, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return context.divide(number.numerator, number.denominator).normalize(context)


def exact_text(number: Fraction) -> str:
    """Text that `parse_number` reads back unchanged: a decimal where one ends, or else "1/3"."""
    places = number.denominator.bit_length()
    if 10**places % number.denominator:
        return str(number)
    return f"{significant(number, number.numerator.bit_length() + places):f}"


def full_precision(numerator: int, denominator: int) -> float | Decimal:
    """The nearest float, or a 17-digit Decimal for a ratio too small or large for floats."""
    if not numerator or abs(numerator.bit_length() - denominator.bit_length()) < _FLOAT_BITS:
        return numerator / denominator
    return significant(Fraction(numerator, denominator), 17)


def exp(log: float, digits: int = 17) -> Decimal:
    """e to the power of `log`, as a Decimal, which does not underflow to 0."""
    return Decimal(log).exp(Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX))


def from_log(log: float) -> float | Decimal:
    """A probability to the digits that its logarithm can vouch for. A Decimal where a float would pass for 0."""
    return exp(log, 12) if -math.inf < log < _FLOAT_LOG else float(f"{math.exp(log):.15g}")


def log10(p: Fraction) -> float:
    """The base-10 logarithm, even of a fraction too small for a float; −∞ for 0."""
    return math.log10(p.numerator) - math.log10(p.denominator) if p else -math.inf
