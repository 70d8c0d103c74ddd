"""A student's answer, read as a number. It is parsed here, and never run as code."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import log10

_NUMBER = re.compile(r"(\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE]([+-]?\d{1,3}))?", re.A)
_TOKEN = re.compile(rf"{_NUMBER.pattern}|\S", re.A)
_SIGNS = str.maketrans("×·⋅∙xX÷:−–[]", "******//--()")
_WHOLE = r"(\d+|[1-9]\d{0,2}(?:,\d{3})+)"  # commas may group thousands, as they do on screen
_FRACTION = re.compile(f"{_WHOLE} */ *{_WHOLE}", re.A)
_TIMES_A_POWER_OF_TEN = re.compile(r"\*10\^\(?-?\d+\)?")
_EXAMPLES = "Type a decimal, a percentage, a fraction or a sum, such as 0.25, 25%, 1/4 or 1/2 × 1/2."
_DIGITS_OF_A_SUM = 3  # the decimals in a sum may be rounded, so its result is trusted only this far
_FLOAT_ERROR = Fraction(1, 10**11)
LEAST_DIGITS = 2


@dataclass(frozen=True)
class Attempt:
    text: str
    value: Fraction
    digits: int | None  # the significant digits that it claims; None for fractions, which claim to be exact
    fraction: tuple[int, int] | None = None  # as typed, if it is one whole number over another

    @property
    def is_rounded(self) -> bool:
        """Whether it has enough digits to stand for the numbers that round to it."""
        return self.digits is not None and self.digits >= LEAST_DIGITS

    @cached_property
    def last_place(self) -> Fraction:
        """The gap to the next answer that is as short: 0.001 for 0.801, and about 1/25 for 3/5."""
        if self.digits is None or not self.value:
            return Fraction(1, self.value.denominator**2)
        return _place(abs(self.value), self.digits)

    def equals(self, number: Fraction) -> bool:
        return abs(self.value - number) <= abs(number) * _FLOAT_ERROR

    def rounds_from(self, number: Fraction) -> bool:
        """Whether the number, rounded to this many digits, is this. A half may go either way."""
        if self.digits is None or self.value <= 0 or not self.value / 2 < number < self.value * 2:
            return False
        return abs(self.value - number) <= _place(min(self.value, number), self.digits) / 2 + number * _FLOAT_ERROR

    def matches(self, number: Fraction) -> bool:
        low, high = self._neighbourhood
        return low <= number <= high and (self.equals(number) or (self.is_rounded and self.rounds_from(number)))

    @cached_property
    def _neighbourhood(self) -> tuple[Fraction, Fraction]:
        """No number outside it can match, which rules most out with no arithmetic."""
        reach = self.last_place + 2 * abs(self.value) * _FLOAT_ERROR
        return self.value - reach, self.value + reach


def _place(number: Fraction, digits: int) -> Fraction:
    """The worth of the last of so many significant digits."""
    return Fraction(10) ** (math.floor(log10(number) + 1e-12) - digits + 1)


def read_attempt(text: str) -> Attempt:
    """A decimal with a point or a comma, a percentage, a fraction, or arithmetic on these. Raises InputError."""
    limits.check(len(text), limits.ANSWER_LENGTH, "characters in an answer")
    text = labels.clean(text).lstrip("=≈~ ")
    if not text:
        raise InputError(f"The answer is blank. {_EXAMPLES}")
    plain = text.replace(",", "") if _FRACTION.fullmatch(text) else text
    tokens = [found[0] for found in _TOKEN.finditer(plain.translate(_SIGNS).replace("**", "^"))]
    try:
        value = _Parser(tokens).whole()
    except _NotArithmeticError:
        raise InputError(f"“{text[:60]}” is not a number or a sum. {_EXAMPLES}") from None
    except ZeroDivisionError:
        raise InputError(f"“{text[:60]}” divides by 0.") from None
    fraction = _FRACTION.fullmatch(plain)
    return Attempt(text, value, _digits(tokens), (int(fraction[1]), int(fraction[2])) if fraction else None)


def _digits(tokens: list[str]) -> int | None:
    number = _NUMBER.fullmatch(tokens[0])
    is_scientific = _TIMES_A_POWER_OF_TEN.fullmatch("".join(tokens[1:]))
    if number and (tokens[1:] in ([], ["%"]) or is_scientific):
        return len(re.sub("[.,]", "", number[1]).lstrip("0"))
    has_decimals = any(token == "%" or (_NUMBER.fullmatch(token) and not token.isdigit()) for token in tokens)
    return _DIGITS_OF_A_SUM if has_decimals else None


class _NotArithmeticError(Exception):
    pass


class _Parser:
    """Recursive descent, with one method for each level of precedence."""

    def __init__(self, tokens: list[str]) -> None:
        self._tokens = tokens[::-1]
        self._depth = 0

    def whole(self) -> Fraction:
        value = self._sum()
        if self._tokens:
            raise _NotArithmeticError
        return value

    def _sum(self) -> Fraction:
        value = self._product()
        while sign := self._take("+", "-"):
            term = self._product()
            value = _bounded(value + term if sign == "+" else value - term)
        return value

    def _product(self) -> Fraction:
        value = self._power()
        while True:
            if self._take("/"):
                value = _bounded(value / self._power())
            elif self._take("*") or self._tokens[-1:] == ["("]:  # books write (3/5)(1/5)
                value = _bounded(value * self._power())
            else:
                return value

    def _power(self) -> Fraction:
        sign, value = self._sign(), self._number()
        if self._take("^"):
            exponent = self._sign() * self._number()
            if exponent.denominator != 1:
                raise InputError("A power must be a whole number.")
            _check_bits(_bits(value) * abs(exponent.numerator))
            value **= exponent.numerator
        return sign * value

    def _sign(self) -> int:
        return -1 if self._take("+", "-") == "-" else 1

    def _number(self) -> Fraction:
        if self._take("("):
            self._depth += 1
            limits.check(self._depth, limits.QUERY_DEPTH, "brackets inside each other")
            value = self._sum()
            self._depth -= 1
            if not self._take(")"):
                raise _NotArithmeticError
        elif self._tokens and _NUMBER.fullmatch(self._tokens[-1]):
            value = Fraction(self._tokens.pop().replace(",", "."))
        else:
            raise _NotArithmeticError
        return value / 100 if self._take("%") else value

    def _take(self, *signs: str) -> str | None:
        """The next token, if it is one of these."""
        return self._tokens.pop() if self._tokens and self._tokens[-1] in signs else None


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _check_bits(bits: int) -> None:
    limits.check(bits * 3 // 10, limits.ANSWER_DIGITS, "digits in the answer's numbers")  # 10 bits make 3 digits


def _bounded(number: Fraction) -> Fraction:
    _check_bits(_bits(number))
    return number
