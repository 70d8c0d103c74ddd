"""How numbers are written on screen."""

import math
from fractions import Fraction

from nbexplorer.core.basics.numbers import LONG_TERM, exact_text, significant

UNDEFINED = "undefined"  # in place of a number that would divide by zero
_BY_HAND = 10**6  # nobody would write a fraction that has a term this large


def count_text(count: Fraction) -> str:
    """A count for the screen: thousands grouped, at most ten digits of a fractional one."""
    if count.denominator == 1 and count < 10**15:
        return f"{count.numerator:,}"
    rounded = significant(count, 10)
    return f"{rounded:,f}" if -6 <= rounded.adjusted() < 15 else f"{rounded:e}"


def size_text(size: int) -> str:
    """A number of configurations or parameters, which can run to thousands of digits."""
    return f"{size:,}" if size < 10**9 else f"{significant(Fraction(size), 2):e}".replace("+", "")


def probability_text(p: Fraction, digits: int = 4) -> str:
    """A probability for the screen. Only 0 shows as 0 and only 1 as 1; a short exact decimal is not rounded."""
    if 10 ** (digits + 2) % p.denominator == 0:
        return exact_text(p)
    rounded = significant(p, digits)
    if rounded == 1 and p < 1:  # a density may be over 1
        rounded = significant(p, 1 - significant(abs(1 - p), 1).adjusted())
        return f"{rounded:f}" if 1 - p > Fraction(1, 10**8) else f"1 − {significant(1 - p, 2):e}"
    return f"{rounded:f}" if -4 <= rounded.adjusted() < 9 else f"{significant(p, digits - 1):e}"


def working_text(p: Fraction) -> str:
    """A number in a worked solution. A small one keeps four digits too, so that the next line can be checked."""
    return probability_text(p, 5 if 0 < p < Fraction(1, 10_000) and 10**7 % p.denominator else 4)


def stated_text(p: Fraction) -> str:
    """A probability as someone would type it: a short exact decimal, or a simple fraction, or else rounded."""
    if 10**8 % p.denominator == 0:
        return exact_text(p)
    return str(p) if p.denominator <= 1_000 else probability_text(p)


def belief_text(p: Fraction) -> str:
    """A probability to three decimals, to line up in a column, unless that would pass for 0 or 1."""
    thousandths = (2000 * p.numerator + p.denominator) // (2 * p.denominator)
    if 0 < thousandths < 1000 or p in (0, 1):
        return f"{thousandths / 1000:.3f}"
    return ">0.999" if thousandths else f"{significant(p, 2):e}"


def percent_text(share: float) -> str:
    """A percentage to one decimal, or more where that would pass for none or all."""
    places = next((places for places in range(1, 7) if 0 < round(100 * share, places) < 100), 0)
    return f"{share:.{places}%}"


def whole_percent_text(share: float) -> str:
    """A percentage without decimals. A few must not look like none, nor nearly all like all."""
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


def p_text(p: float) -> str:
    """A p-value as papers give it."""
    return f"p = {p:#.2g}" if p >= 0.001 else "p < 0.001"


def fraction_text(p: Fraction) -> str | None:
    """The fraction in lowest terms, if someone might write it by hand."""
    return str(p) if max(abs(p.numerator), p.denominator) < _BY_HAND else None


def long_fraction_text(p: Fraction) -> str | None:
    """The same up to twelve digits, for a program, or for someone who has asked for fractions."""
    return str(p) if max(abs(p.numerator), p.denominator) < LONG_TERM else None


def fraction_beside(p: Fraction) -> str:
    """The fraction to show beside a decimal, or "" where it would add nothing."""
    return (fraction_text(p) or "") if p.denominator > 1 else ""


def probability_in_full(p: Fraction) -> str:
    """A probability with any short fraction and twelve digits: “1325/1654 = 0.801088270859”."""
    fraction = fraction_beside(p)
    return f"{fraction} = {probability_text(p, 12)}" if fraction else probability_text(p, 12)


def number_text(number: float) -> str:
    """A statistic for the screen, to about four digits."""
    size = abs(number)
    if math.isinf(size):
        text = "∞"
    elif size < 1e3:
        text = f"{size:.4g}"
    elif size < 1e4:
        text = f"{size:,.1f}"
    else:
        text = f"{size:,.0f}" if size < 1e8 else f"{size:.1e}"
    text = text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    return f"−{text}" if number < 0 else text


def subscript(number: int) -> str:
    """The ₁₂ of f₁₂."""
    return "".join("₀₁₂₃₄₅₆₇₈₉"[int(digit)] for digit in str(number))
