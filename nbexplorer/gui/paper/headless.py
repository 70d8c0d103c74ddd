"""Painting pages where there is no window, and perhaps no display."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtGui import QFontDatabase, QGuiApplication

from nbexplorer.core.basics.errors import InputError
from nbexplorer.gui.paper.assignment import assignment_files
from nbexplorer.gui.paper.marks import marks_files
from nbexplorer.gui.paper.report import report_pdf
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.io.assignments.contents import Assignment
from nbexplorer.io.assignments.marks import ClassMarks
from nbexplorer.io.assignments.outputs import MarksOutput, Output
from nbexplorer.present.report import Report

# Off screen, Qt finds none of Windows's fonts, and could not set a script that Inter lacks.
_PLATFORM = theme.ON_WINDOWS if sys.platform == "win32" else "offscreen"


def assignment_without_window(assignment: Assignment, outputs: Mapping[Path, Output]) -> dict[Path, bytes]:
    with setting_type():
        return assignment_files(assignment, outputs)


def marks_without_window(marks: ClassMarks, outputs: Mapping[Path, MarksOutput]) -> dict[Path, bytes]:
    with setting_type():
        return marks_files(marks, outputs)


def report_without_window(report: Report, title: str) -> bytes:
    with setting_type():
        return report_pdf(report, title)


@contextmanager
def setting_type() -> Iterator[None]:
    """Provide the application and the fonts that Qt needs to lay out and paint pages.

    An application that is started here is ended again, since it could open no windows, and the calling program may
    want some later.
    """
    running = QGuiApplication.instance()
    if running and not isinstance(running, QGuiApplication):
        raise InputError("A PDF can't be written while the program runs a QCoreApplication, which has no fonts.")
    application = running or QGuiApplication(["nbexplorer", "-platform", _PLATFORM])
    try:
        if not running or not QFontDatabase.hasFamily(theme.font().family()):
            for path in theme.ASSETS.glob("*.otf"):
                QFontDatabase.addApplicationFont(str(path))
        yield
    finally:
        if not running:
            painting.forget_fonts()
            application.shutdown()
