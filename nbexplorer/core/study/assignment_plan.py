"""What a teacher chooses for an assignment. With the same data and settings, it gives the same sheets again."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from nbexplorer.core.query.syntax import Query

# Any answer that is rounded to three significant digits is within this, and no wrong option is.
DEFAULT_TOLERANCE = "0.5%"


class PaperSize(StrEnum):
    A4 = "a4"
    LETTER = "letter"


@dataclass(frozen=True)
class AssignmentPlan:
    questions: tuple[Query, ...] = ()
    model: str | None = None  # the key of the one to use; None: the data's first model
    title: str = ""
    story: str = ""
    roster: tuple[str, ...] = ()
    students: int = 30  # where there is no roster
    seed: int = 0
    multiple_choice: bool = False
    tolerance: str = DEFAULT_TOLERANCE  # as it was typed
    paper: PaperSize = PaperSize.A4
    separate: bool = False  # a file for each student's questions, and for their feedback
    handed_out: tuple[tuple[str, str], ...] = ()  # each sheet's student and answers, as they were last exported

    @property
    def sheets(self) -> int:
        return len(self.roster) or self.students

    def rewritten(self, change: Callable[[Query], Query]) -> Self:
        return replace(self, questions=tuple(map(change, self.questions)))
