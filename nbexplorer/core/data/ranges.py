"""Values that stand for numbers: 3, 18-29, 65+, <=50K, (0, 10] or a bin. Such values have an order of their own."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from nbexplorer.core.data import bins
from nbexplorer.core.data.bins import Interval

_DIGITS = r"-?(?:[1-9]\d{0,2}(?:,\d{3}){1,5}|\d{1,18})(?:\.\d{1,18})?"
_LOW, _HIGH = (rf"[$€£]?(?P<{end}>{_DIGITS}k?)" for end in ("low", "high"))
_UNIT = r"(?: ?(?:%|€|years?(?: old)?|yrs?|months?|weeks?|days?|hours?|hrs?|min(?:utes)?|km|miles|kg|cm))?"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{_LOW}%? ?(?:-|–|—|to|\.\.\.?|…) ?(?P<below><)?{_HIGH}{_UNIT}",
        rf"(?:\[|(?P<above>\()){_LOW}, ?{_HIGH}(?:\]|(?P<below>\)))",
        rf"(?:<=|≤|up to|(?P<below><|under|below|less than|fewer than)) ?{_HIGH}{_UNIT}",
        rf"(?:>=|≥|at least|(?P<above>>|over|above|more than)) ?{_LOW}{_UNIT}",
        rf"{_HIGH}{_UNIT} (?:or|and) (?:less|fewer|under|below|younger)",
        rf"{_LOW}{_UNIT} ?(?:\+|(?:or|and) (?:more|over|above|older|up)){_UNIT}",
    )
]
_NO_ANSWER = re.compile(
    r"refus(ed|al)|(declined?|prefer(s|red)? not|rather not)( to)?( say| answer)?|(don['’]?t|do not) know"
    r"|unknown|unsure|not (sure|known|stated|applicable|answered|given)|no (answer|response)|missing",
    re.IGNORECASE,
)


def of_value(value: str) -> Interval | None:
    """The numbers that a value stands for. An upper end that is included is held as the next float after it."""
    if (number := bins.number_in(value)) is not None:
        return Interval(number, just_above(number))
    if found_bin := bins.interval(value):
        return found_bin
    ends = next((found.groupdict() for form in _FORMS if (found := form.fullmatch(value))), None)
    if ends is None:
        return None
    low, high = _number(ends.get("low"), -math.inf), _number(ends.get("high"), math.inf)
    low, high = just_above(low) if ends.get("above") else low, high if ends.get("below") else just_above(high)
    return Interval(low, high) if low < high else None


def of_values(values: Mapping[int, str]) -> dict[int, Interval]:
    """Each value's numbers by its code, from least to greatest. Empty if ranges overlap, or a value is a word.

    "Refused" and the like are on neither side of a comparison. Another word, such as "None" or "more", may be on one.
    """
    found = {}
    for code, value in values.items():
        if (numbers := of_value(value)) is not None:
            found[code] = numbers
        elif not _NO_ANSWER.fullmatch(value):
            return {}
    found = dict(sorted(found.items(), key=lambda item: item[1]))
    for (code, lower), (_, upper) in pairwise(list(found.items())):
        if lower.high <= upper.low or (is_one_number(lower) and lower == upper):
            continue
        if lower.high != just_above(upper.low) or is_one_number(lower):
            return {}
        found[code] = Interval(lower.low, upper.low)  # of 10-20 and 20-30, the second has 20
    return found


def in_order(values: Sequence[str]) -> list[str]:
    """Numbers and ranges from least to greatest, and then other values as they came."""
    by_size = of_values(dict(enumerate(values)))
    return [values[code] for code in dict.fromkeys([*by_size, *range(len(values))])]


def is_one_number(numbers: Interval) -> bool:
    return numbers.high == just_above(numbers.low)


def just_above(number: float) -> float:
    return math.nextafter(number, math.inf)


def _number(text: str | None, otherwise: float) -> float:
    return otherwise if text is None else float(text.replace(",", "").lower().replace("k", "e3"))
