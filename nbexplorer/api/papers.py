"""Writing an assignment's files and the report, for the API and the command line."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbexplorer.core.analysis.grouping import Grouping
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Models
from nbexplorer.core.study.assignment_plan import AssignmentPlan
from nbexplorer.core.study.state import Study
from nbexplorer.io import export
from nbexplorer.io.assignments.contents import Assignment
from nbexplorer.io.assignments.marks import ClassMarks, mark_class
from nbexplorer.io.assignments.outputs import WRITERS, MarksOutput, Output
from nbexplorer.io.cells.options import Source
from nbexplorer.io.files import check_target, write_all
from nbexplorer.io.loading import Loaded
from nbexplorer.present.report import Report, report

_ASK_FOR_OTHER_SHEETS = ("questions", "model", "seed", "multiple_choice")
_AS_EXPORTED = (
    "These are the sheets that the project last exported, without its later changes. "
    "For new sheets, give another seed or export them from the window."
)
_NOT_AS_EXPORTED = (
    "These are not the sheets that the project last exported. "
    "For those, give no query, model, seed, kind of answer, setting or filter."
)


def sheets_as_stated(models: Models, loaded: Loaded, **stated: Any) -> tuple[Models, AssignmentPlan, list[str]]:
    """What to draw sheets from, and notices. The choices that are not None take the place of a project's own.

    A project gives the sheets that it exported, however it has been edited since, unless others are asked for.
    """
    stated = {name: value for name, value in stated.items() if value is not None}
    if "students" in stated:
        stated["roster"] = ()
    own = loaded.study.assignment if loaded.study and loaded.study.assignment else AssignmentPlan()
    plan, exported = replace(own, **stated), own.exported
    if exported is None:
        return models, plan, []
    went_out = own.as_exported()
    as_exported = replace(went_out, **stated)
    asks_for_others = any(getattr(as_exported, name) != getattr(went_out, name) for name in _ASK_FOR_OTHER_SHEETS)
    if asks_for_others or loaded.is_overridden:
        return models, plan, [] if exported.are_drawn_by(models, plan) else [_NOT_AS_EXPORTED]
    return exported.models, as_exported, [] if exported.are_drawn_by(models, own) else [_AS_EXPORTED]


def save_assignment(assignment: Assignment, outputs: Mapping[Path, Output]) -> None:
    if all(output in WRITERS for output in outputs.values()):
        write_all({path: WRITERS[output](assignment) for path, output in outputs.items()})
        return
    with _loading_qt():
        from nbexplorer.gui.paper.headless import assignment_without_window
    write_all(assignment_without_window(assignment, outputs))


def marked(assignment: Assignment, answers: Source, outputs: Mapping[Path, MarksOutput]) -> ClassMarks:
    """Mark the answers, and write the files."""
    for path in outputs:
        check_target(path, answers if isinstance(answers, Path) else None)
    marks = mark_class(assignment, answers)
    if all(output is MarksOutput.GRADEBOOK for output in outputs.values()):
        write_all({path: export.as_bytes(marks.gradebook(), path.suffix.lower()) for path in outputs})
        return marks
    with _loading_qt():
        from nbexplorer.gui.paper.headless import marks_without_window
    write_all(marks_without_window(marks, outputs))
    return marks


def report_of(
    models: Models,
    saved: Study | None,
    key: str | None,
    grouping: Grouping | None,
    level: float | None,
    test: CountTable | None,
) -> Report:
    """A project's study brings its chosen model, groups and level, wherever none is stated."""
    if saved:
        own, now = saved.settings, models.settings
        has_other_network = own.learn != now.learn or (not now.learn and own.arcs != now.arcs)
        key = key or (None if has_other_network else saved.model)
        grouping = grouping or (saved.grouping and saved.grouping.within(models.schema))
        level = saved.interval if level is None else level
    return report(models, key, grouping, level, test)


def save_report(report: Report, title: str, path: Path) -> None:
    with _loading_qt():
        from nbexplorer.gui.paper.headless import report_without_window
    write_all({path: report_without_window(report, title)})


def check_report_path(path: Path) -> None:
    if path.suffix.lower() != ".pdf":
        raise InputError(f"The report is a PDF, so its name must end in .pdf, which {path.name} doesn't.")


@contextmanager
def _loading_qt() -> Iterator[None]:
    """The API uses Qt only to set the type of a PDF, and so loads it only when one is asked for."""
    try:
        yield
    except ImportError as error:
        raise InputError(f"A PDF needs Qt, which can't load: {error}. The README lists what it needs.") from None
