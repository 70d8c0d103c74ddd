"""Which of a column's texts mean that the value is missing."""

import re
from collections.abc import Sequence

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.data.schema import BLANK
from nbexplorer.io.cells import words
from nbexplorer.io.cells.numerals import decimal_mark, floats
from nbexplorer.io.cells.options import ReadOptions

# Letter case matters: Na is sodium, and Nan a name.
_USUAL = frozenset({"NA", "N/A", "n/a", "NULL", "null", "NaN", "nan", "?", BLANK})
_TWO_LETTER_CODE = re.compile("[A-Z]{2}")
_REGIONS = frozenset(
    {"EMEA", "APAC", "APJ", "ASPAC", "LATAM", "MEA", "MENA", "ANZ"}
)  # in shape, just like LOW and HIGH


def matching(tokens: Sequence[str], texts: Sequence[str], options: ReadOptions) -> set[str]:
    """The texts that are one of the tokens. A number is the same however it is spelled."""
    tokens = [labels.clean(token) for token in tokens]
    found = set(tokens).intersection(texts)
    if not np.isnan(numbers := floats(tokens, decimal_mark(tokens, options)[0])).all():
        same = np.isin(floats(texts, decimal_mark(texts, options)[0]), numbers)
        found.update(texts[at] for at in np.flatnonzero(same).tolist())
    return found


def stated_marks(texts: Sequence[str], options: ReadOptions) -> set[str]:
    """The texts that the user has called missing."""
    return matching(options.missing, texts, options)


def marks_among_numbers(texts: Sequence[str], options: ReadOptions) -> set[str]:
    """The texts that stand in place of a weight or a measurement."""
    return stated_marks(texts, options).union(filter(words.GAP.match, texts))


def usual_marks(texts: Sequence[str]) -> set[str]:
    """The texts that programs and people write in place of a missing value."""
    return set(_USUAL.intersection(texts))


def has_na_as_a_code(texts: Sequence[str]) -> bool:
    """Whether NA stands among values that are mostly two capitals, as Namibia does, or among sales regions."""
    if "NA" not in texts:
        return False
    values = [text for text in texts if text and text not in _USUAL]
    is_a_region = not _REGIONS.isdisjoint(values)
    return is_a_region or 2 * sum(bool(_TWO_LETTER_CODE.fullmatch(value)) for value in values) > len(values)
