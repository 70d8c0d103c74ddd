"""Exact numbers from text, and back."""

import math
import re
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from nbexplorer.core.errors import InputError

# The lengths are bounded because 1e999999999 would take minutes to expand.
_NUMBER = re.compile(r"[+-]?(\d{1,400}/0*[1-9]\d{0,400}|(\d{1,400}\.?\d{0,800}|\.\d{1,800})([eE][+-]?\d{1,3})?)", re.A)
_GROUPED = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_SMALLEST, _LARGEST = Fraction(1, 10**330), 10**300
_FLOAT_LOG = -700
_FLOAT_BITS = 1_020
_READABLE = 10**12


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


def _rounded(number: Fraction, digits: int) -> Decimal:
    context = Context(prec=digits, rounding=ROUND_HALF_UP, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return context.divide(number.numerator, number.denominator).normalize(context)


def exact_text(number: Fraction) -> str:
    """Text that `parse_number` reads back unchanged: a decimal where one ends, or else "1/3"."""
    places = number.denominator.bit_length()
    if 10**places % number.denominator:
        return str(number)
    return f"{_rounded(number, number.numerator.bit_length() + places):f}"


def count_text(count: Fraction) -> str:
    """A count for the screen: thousands grouped, at most ten digits of a fractional one."""
    if count.denominator == 1 and count < 10**15:
        return f"{count.numerator:,}"
    rounded = _rounded(count, 10)
    return f"{rounded:,f}" if -6 <= rounded.adjusted() < 15 else f"{rounded:e}"


def size_text(size: int) -> str:
    """A number of configurations or parameters, which can run to thousands of digits."""
    return f"{size:,}" if size < 10**9 else f"{_rounded(Fraction(size), 2):e}".replace("+", "")


def probability_text(p: Fraction, digits: int = 4) -> str:
    """A probability for the screen. Only 0 shows as 0 and only 1 as 1; a short exact decimal is not rounded."""
    if 10 ** (digits + 2) % p.denominator == 0:
        return exact_text(p)
    rounded = _rounded(p, digits)
    if rounded == 1:
        rounded = _rounded(p, 1 - _rounded(abs(1 - p), 1).adjusted())
        return f"{rounded:f}" if 1 - p > Fraction(1, 10**8) else f"1 − {_rounded(1 - p, 2):e}"
    return f"{rounded:f}" if rounded.adjusted() >= -4 else f"{_rounded(p, digits - 1):e}"


def belief_text(p: Fraction) -> str:
    """Three decimals, to line up in a column, unless that would pass for 0 or 1."""
    thousandths = int(p * 1000 + Fraction(1, 2))
    if p in (0, 1) or 0 < thousandths < 1000:
        return f"{thousandths / 1000:.3f}"
    return ">0.999" if thousandths else f"{_rounded(p, 2):e}"


def percent_text(share: float) -> str:
    """One decimal, or more where that would pass for none or all."""
    places = next((places for places in range(1, 7) if 0 < round(100 * share, places) < 100), 0)
    return f"{share:.{places}%}"


def fraction_text(p: Fraction) -> str | None:
    """The fraction in lowest terms, when it is short enough to read."""
    return str(p) if max(abs(p.numerator), p.denominator) < _READABLE else None


def probability_in_full(p: Fraction) -> str:
    """“1325/1654 = 0.801088270859”."""
    fraction = fraction_text(p) if p.denominator > 1 else None
    return f"{fraction} = {probability_text(p, 12)}" if fraction else probability_text(p, 12)


def full_precision(numerator: int, denominator: int) -> float | Decimal:
    """The nearest float, or a 17-digit Decimal for a ratio too small or large for floats."""
    if not numerator or abs(numerator.bit_length() - denominator.bit_length()) < _FLOAT_BITS:
        return numerator / denominator
    return _rounded(Fraction(numerator, denominator), 17)


def exp(log: float, digits: int = 17) -> Decimal:
    """However small."""
    return Decimal(log).exp(Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX))


def from_log(log: float) -> float | Decimal:
    """A probability to the digits that its logarithm can vouch for. A Decimal where a float would pass for 0."""
    return exp(log, 12) if -math.inf < log < _FLOAT_LOG else float(f"{math.exp(log):.15g}")


def log10(p: Fraction) -> float:
    """However small; −∞ for 0."""
    return math.log10(p.numerator) - math.log10(p.denominator) if p else -math.inf
