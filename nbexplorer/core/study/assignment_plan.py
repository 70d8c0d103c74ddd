"""What a teacher chooses for an assignment. With the same data and settings, it gives the same sheets again."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import StrEnum
from typing import Self

from nbexplorer.core.data.table import Data
from nbexplorer.core.models import Models, Settings, fit
from nbexplorer.core.query.syntax import Query

# Any answer that is rounded to three significant digits is within this, and no wrong option is.
DEFAULT_TOLERANCE = "0.5%"
_DECIDE_THE_SHEETS = ("questions", "model", "roster", "students", "seed", "multiple_choice")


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
    exported: "ExportedSheets | None" = None  # the last that were written for students

    @property
    def sheets(self) -> int:
        return len(self.roster) or self.students

    def rewritten(self, change: Callable[[Query], Query]) -> Self:
        return replace(self, questions=tuple(map(change, self.questions)))

    def as_exported(self) -> Self:
        """With the choices that decided the exported sheets' questions and numbers. Its wording stays as it is."""
        if self.exported is None:
            return self
        return replace(self, **{name: getattr(self.exported.plan, name) for name in _DECIDE_THE_SHEETS})


@dataclass(frozen=True)
class ExportedSheets:
    """All that some sheets were drawn from. No later edit touches it, so the same sheets can be drawn for marking."""

    data: Data
    settings: Settings
    plan: AssignmentPlan

    @classmethod
    def of(cls, models: Models, plan: AssignmentPlan) -> Self:
        data = replace(models.table, filter=None) if models.data.table.filter else models.data  # it has done its work
        return cls(data, models.settings, replace(plan, exported=None))

    @property
    def models(self) -> Models:
        return fit(self.data, self.settings)

    def extended_for(self, plan: AssignmentPlan) -> Self:
        """With further sheets for the plan's students who have none. Everybody else keeps theirs."""
        roster, students = list(self.plan.roster), max(self.plan.sheets, plan.sheets)
        if roster:
            newcomers = [name for name in plan.roster if name not in roster]
            for place, name in enumerate(plan.roster[: len(roster)]):
                was = roster[place]
                if name in newcomers and was not in plan.roster and get_close_matches(name, [was], cutoff=0.75):
                    roster[place] = name  # only its spelling was mended
                    newcomers.remove(name)
            roster += newcomers
        elif len(plan.roster) == students:  # numbered sheets get names
            roster = list(plan.roster)
        return replace(self, plan=replace(self.plan, roster=tuple(roster), students=len(roster) or students))

    def are_kept_by(self, models: Models, plan: AssignmentPlan) -> bool:
        """Whether these would give the same sheets again, and at most add some."""
        is_roster_kept = plan.roster[: len(self.plan.roster)] == self.plan.roster
        return is_roster_kept and self.extended_for(plan).are_drawn_by(models, plan)

    def are_drawn_by(self, models: Models, plan: AssignmentPlan) -> bool:
        """Whether these would give each student the same questions and numbers again."""
        is_same_plan = all(getattr(plan, name) == getattr(self.plan, name) for name in _DECIDE_THE_SHEETS)
        return is_same_plan and models.settings == self.settings and models.data.same_as(self.data)
