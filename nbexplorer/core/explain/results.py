"""The results that a step of a solution marks. An exercise hides the working, and asks for these in their order."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from nbexplorer.core.data.schema import Box


@dataclass(frozen=True)
class Slip:
    """The number that a classic mistake gives, and two sentences on it."""

    value: Fraction | float
    finding: str  # "is only the change", or for a deed "left out the learning rate"
    advice: str
    is_deed: bool = False


def deed(value: Fraction | float, finding: str, advice: str) -> Slip:
    """A slip that is told as what the student did."""
    return Slip(value, finding, advice, is_deed=True)


@dataclass(frozen=True, eq=False)
class MarkedResult:
    """Its name and advice are seen once the earlier results are known, but its heading and question from the start."""

    name: str  # such as f₁(Rain=yes)
    value: Fraction | float | str
    advice: str  # how to find it
    slips: Sequence[Slip] = ()
    choices: Sequence[str] = ()  # if its value is a word
    heading: str = ""  # in place of its step's rule, where that would give an answer away
    question: str = ""  # which asks for it on its own, if it is the last of the solution
    cell: Box | None = None  # the entries that it is found from, with their own variable first
    slack: float = 0.0  # how far off it may be, for being worked from numbers that are printed rounded
