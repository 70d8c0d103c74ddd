"""Writing an assignment's files and the report, for the API and the command line."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral
from pathlib import Path

from nbexplorer.api.arguments import wrong_type
from nbexplorer.core.errors import InputError
from nbexplorer.core.insight.report import Report
from nbexplorer.io.assignments.contents import Assignment
from nbexplorer.io.assignments.outputs import WRITERS, Output
from nbexplorer.io.assignments.roster import checked_names
from nbexplorer.io.files import write_all


def save_assignment(assignment: Assignment, outputs: Mapping[Path, Output]) -> None:
    files = {}
    for path, output in outputs.items():
        files[path] = WRITERS[output](assignment) if output in WRITERS else _pdf(assignment, output)
    write_all(files)


def save_report(report: Report, title: str, path: Path) -> None:
    with _loading_qt():
        from nbexplorer.gui.paper.headless import report_without_window
    write_all({path: report_without_window(report, title)})


def check_report_path(path: Path) -> None:
    if path.suffix.lower() != ".pdf":
        raise InputError(f"The report is a PDF, so its name must end in .pdf, which {path.name} doesn't.")


def count_and_names(students: object) -> tuple[int, list[str]]:
    """Return the number of students and, if they are listed, their names."""
    if isinstance(students, Integral) and not isinstance(students, bool):
        return int(students), []
    if isinstance(students, str | bytes | bool) or not isinstance(students, Iterable):
        raise wrong_type("students", students, "a number, or a list of names")
    names = checked_names([str(name) for name in students])
    return len(names), names


def _pdf(assignment: Assignment, output: Output) -> bytes:
    with _loading_qt():
        from nbexplorer.gui.paper.headless import pdf_without_window
    return pdf_without_window(assignment, output)


@contextmanager
def _loading_qt() -> Iterator[None]:
    """The API uses Qt only to set the type of a PDF, and so loads it only when one is asked for."""
    try:
        yield
    except ImportError as error:
        raise InputError(f"A PDF needs Qt, which can't load: {error}. The README lists what it needs.") from None
