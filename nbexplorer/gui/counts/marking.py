"""The assignment's marks, and the writing of files that both of its dialogs do."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QProgressDialog, QTableView, QWidget

from nbexplorer.core.basics import labels, progress
from nbexplorer.core.basics.errors import InputError
from nbexplorer.gui import widgets
from nbexplorer.gui.paper.marks import class_pages, feedback_pages, marks_files
from nbexplorer.gui.paper.preview import Preview
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.widgets import dialogs, theme
from nbexplorer.gui.widgets.sheet_view import InOneInk, SheetView
from nbexplorer.gui.workspace.exporting import Exporter
from nbexplorer.io.assignments.contents import Paper
from nbexplorer.io.assignments.marks import ClassMarks
from nbexplorer.io.assignments.outputs import MarksOutput, Output, student_path
from nbexplorer.io.files import check_target, write_all

AnyOutput = TypeVar("AnyOutput", Output, MarksOutput)
_CLASS, _STUDENT = "Class", "Student"
_SCORES_WIDTH = 372
_OUTPUTS = {
    MarksOutput.GRADEBOOK: ("Gradebook", "A workbook with each student's points, answers and slips"),
    MarksOutput.FEEDBACK: ("Feedback", "A PDF with a page for each student"),
    MarksOutput.SLIPS: ("Plot of slips", "A picture of the slips that the class made most"),
}


def export_all(
    form: QWidget,
    store: Store[Any],
    name: str,
    outputs: Sequence[AnyOutput],
    make: Callable[[Mapping[Path, AnyOutput]], dict[Path, bytes]],
    apart: Sequence[Paper],
    *sources: Path | None,
) -> bool:
    """Ask for the first file's name, from which the others take theirs, and write all. Return whether they were.

    `apart` has the papers that get a file each, and no file may replace one of the `sources`.
    """
    first = outputs[0]
    chosen = Exporter(form, store).choose(name, {first.ending: first.title})
    if chosen is None:
        return False
    paths = {chosen: first}
    for output in outputs[1:]:
        paths[chosen.with_name(f"{chosen.stem} {output.title.lower()}{output.ending}")] = output
    files = []
    for path, output in paths.items():
        is_split = apart and output in (Output.QUESTIONS, MarksOutput.FEEDBACK)
        files += [student_path(path, paper, len(apart)) for paper in apart] if is_split else [path]
    try:
        for path in files:
            check_target(path, *sources, *store.open_files())
        if existing := [path.name for path in files if path != chosen and path.exists()]:
            buttons = dialogs.Button.Yes | dialogs.Button.No
            if dialogs.ask(form, "Export", f"Replace {labels.listing(existing)}?", buttons) != dialogs.Button.Yes:
                return False
        contents = _with_progress(form, partial(make, paths))
        dialogs.wait_for(form, store.worker, "Writing…", partial(write_all, contents))
    except CancelledError:
        return False
    except InputError as error:
        dialogs.report(form, "Export", error)
        return False
    store.said.emit(f"Exported {labels.listing([str(path) for path in files], most=5)}")
    return True


def _with_progress(form: QWidget, make: Callable[[], dict[Path, bytes]]) -> dict[Path, bytes]:
    """Pages can't be painted on the worker, so the files are made here. Each report lets the window respond."""
    waiting = QProgressDialog("Setting the pages…", "Cancel", 0, 1000, form, minimumDuration=400)
    waiting.setWindowModality(Qt.WindowModality.WindowModal)

    def hear(share: float | None) -> None:
        waiting.setValue(max(waiting.value(), int(1000 * (share or 0))))
        if waiting.wasCanceled():
            raise CancelledError

    try:
        with progress.listening(hear):
            return make()
    finally:
        waiting.reset()
        waiting.deleteLater()


class MarksForm(dialogs.Form):
    """The scores on the left, and on the right the class's slips or the chosen student's feedback."""

    def __init__(self, parent: QWidget, store: Store[Any], marks: ClassMarks, *sources: Path | None) -> None:
        """No export may replace one of the `sources`."""
        self.marks, self._store, self._sources = marks, store, sources
        self.scores, self.preview = SheetView("Scores", compact=True, model=InOneInk()), Preview()
        self.scores.setFixedWidth(_SCORES_WIDTH)
        self.scores.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.scores.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.scores.fill_cells(self._fill)
        self.scores.show_sheet(marks.scores())
        self.shown = widgets.Segments("Preview", (_CLASS, _STUDENT))
        self.outputs = {output: widgets.check(_OUTPUTS[output][0], True) for output in MarksOutput}
        right = widgets.column(widgets.row(self.shown, None), self.preview)
        super().__init__(parent, "Marks", "Export…", lambda: None, widgets.row(self.scores, right, spacing=12))
        self.cancel_button.setText("Close")
        self.put_beside_buttons(widgets.label("Write", "section"), *self.outputs.values())
        for output, box in self.outputs.items():
            box.setToolTip(widgets.tooltip(_OUTPUTS[output][1]))
            box.toggled.connect(lambda: self.submit_button.setEnabled(bool(self._ticked())))
        self.shown.chosen.connect(self._show)
        self.scores.selectionModel().selectionChanged.connect(self._show_student)
        self.resize(parent.size())
        self._show()

    def accept(self) -> None:
        marks = self.marks
        apart = [each.paper for each in marks.papers] if marks.assignment.separate else []
        if export_all(self, self._store, "Marks", self._ticked(), partial(marks_files, marks), apart, *self._sources):
            self.done(self.DialogCode.Accepted)

    def _ticked(self) -> list[MarksOutput]:
        return [output for output, box in self.outputs.items() if box.isChecked()]

    def _fill(self, row: int, column: int) -> QColor | None:
        assert self.scores.sheet is not None
        cells = self.scores.sheet.columns[column]
        if not cells.heading.startswith("Q"):
            return None
        colours = theme.colours()
        fill = {1: colours.success_wash, 0: colours.error_wash, "?": colours.highlight}.get(cells.cells[row])
        return QColor(fill) if fill else None

    def _show_student(self) -> None:
        self.shown.choose(_STUDENT)
        self._show()

    def _show(self) -> None:
        place = max(0, self.scores.currentIndex().row())
        is_class = self.shown.current == _CLASS
        self.preview.show_pages(class_pages(self.marks) if is_class else feedback_pages(self.marks, place))
