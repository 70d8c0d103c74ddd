"""The assignment's marks, and the writing of files that both of its dialogs do."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFormLayout, QListWidget, QProgressDialog, QTableView, QWidget

from nbexplorer.core.basics import labels, progress
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.practice.marking import Grade
from nbexplorer.gui import widgets
from nbexplorer.gui.paper.marks import class_pages, feedback_pages, marks_files
from nbexplorer.gui.paper.preview import Preview
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.widgets import dialogs, keyboard, theme
from nbexplorer.gui.widgets.sheet_view import InOneInk, SheetView
from nbexplorer.gui.workspace.exporting import Exporter
from nbexplorer.io.assignments.contents import Paper
from nbexplorer.io.assignments.marks import AnswerRow, ClassMarks, Doubt
from nbexplorer.io.assignments.outputs import MarksOutput, Output, student_path
from nbexplorer.io.files import check_target, write_all
from nbexplorer.present import bidi

AnyOutput = TypeVar("AnyOutput", Output, MarksOutput)
_CLASS, _STUDENT = "Class", "Student"
_SCORES_WIDTH, _ANSWERS_HEIGHT, _DOUBTS_HEIGHT = 372, 230, 150
_HINT = "Click a student to see their feedback, to retype an answer, or to say which row of the file is theirs."
_KEPT = "The gradebook keeps what you settle. To go on later, mark the gradebook."
_NOT_EXPORTED = "What you have settled here is not exported yet. Discard it?"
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


class StudentAnswers(QWidget):
    """One student's answers, where the teacher settles a doubt: by choosing their row of the file, or by retyping."""

    settled = Signal(object)  # the class's marks

    def __init__(self, marks: ClassMarks) -> None:
        super().__init__()
        self._marks, self._place = marks, 0
        self._rows: list[AnswerRow | None] = []  # on offer
        self.name = widgets.Line("section")
        self.row = widgets.Choice("Row of the file")
        self.row.activated.connect(self._choose_row)
        self.fields = [widgets.Field(f"Q{number}") for number in range(1, len(marks.papers[0].marks) + 1)]
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("From", self.row)
        for question, field in enumerate(self.fields):
            field.editingFinished.connect(partial(self._retype, question))
            form.addRow(field.accessibleName(), field)
        self._scroller = widgets.ScrollsDown(form)
        self.setLayout(widgets.column(self.name, self._scroller))
        self.setMaximumHeight(_ANSWERS_HEIGHT)

    def show_student(self, marks: ClassMarks, place: int) -> None:
        self._marks, self._place = marks, place
        paper = marks.papers[place]
        self.name.setText(f"Answers of {paper.student}")
        self._rows = [None, *sorted(filter(None, [paper.row, *marks.spare_rows]), key=lambda row: row.line)]
        no_row = "Choose their row…" if place in marks.unmatched else "No row"
        texts = [_row_text(row) if row else no_row for row in self._rows]
        self.row.offer(texts, texts[self._rows.index(paper.row)])
        for field, mark in zip(self.fields, paper.marks, strict=True):
            field.setText(mark.answer)

    def start_retyping(self, question: int) -> None:
        self.fields[question].setFocus()
        self.fields[question].selectAll()
        self._scroller.ensureWidgetVisible(self.fields[question])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # which ends an answer, and must not export
            super().keyPressEvent(event)

    def _choose_row(self, at: int) -> None:
        if self._rows[at] != self._marks.papers[self._place].row:
            self.settled.emit(self._marks.with_row(self._place, self._rows[at]))

    def _retype(self, question: int) -> None:
        if self.fields[question].isModified():
            self.settled.emit(self._marks.with_answer(self._place, question, self.fields[question].text()))


def _row_text(row: AnswerRow) -> str:
    return labels.shortened(f"Row {row.line}: {' · '.join(filter(None, [row.name, *row.answers]))}", 80)


class DoubtList(QListWidget):
    """What there is to check. A click on a line, or Enter, chooses it."""

    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("To check")
        self.setWordWrap(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet("QListView { border-radius: 6px; padding: 3px; }")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # or a press would end some retyping, and change the lines
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._doubts: Sequence[Doubt] = ()
        self.clicked.connect(lambda line: self.chosen.emit(self._doubts[line.row()]))

    def show_doubts(self, doubts: Sequence[Doubt]) -> None:
        self._doubts, scrolled = doubts, self.verticalScrollBar().value()
        self.clear()
        self.addItems([bidi.for_display(doubt.text) for doubt in doubts])
        self.verticalScrollBar().setValue(scrolled)
        self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.currentRow() >= 0:
            self.chosen.emit(self._doubts[self.currentRow()])

    def _fit_height(self) -> None:
        self.doItemsLayout()
        needed = sum(self.visualItemRect(self.item(row)).height() for row in range(self.count()))
        self.setFixedHeight(min(2 * self.frameWidth() + needed, _DOUBTS_HEIGHT))


class MarksForm(dialogs.Form):
    """The scores and the chosen student's answers on the left, and on the right the class's slips or their feedback."""

    def __init__(self, parent: QWidget, store: Store[Any], marks: ClassMarks, *sources: Path | None) -> None:
        """No export may replace one of the `sources`."""
        self.marks, self._store, self._sources = marks, store, sources
        self._as_read = marks
        self.scores, self.preview = SheetView("Scores", compact=True, model=InOneInk()), Preview()
        self.scores.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.scores.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.scores.fill_cells(self._fill)
        self.scores.show_sheet(marks.scores())
        self.answers = StudentAnswers(marks)
        self.answers.hide()
        self._hint = widgets.label(_HINT, "muted", wrap=True)
        left = widgets.column(self.scores, self._hint, self.answers, spacing=10)
        left.setStretchFactor(self.scores, 1)
        holder = widgets.holding(left)
        holder.setFixedWidth(_SCORES_WIDTH)
        self.shown = widgets.Segments("Preview", (_CLASS, _STUDENT))
        self.outputs = {output: widgets.check(_OUTPUTS[output][0], True) for output in MarksOutput}
        self.doubts = DoubtList()
        self._to_check = widgets.holding(widgets.column(widgets.label("To check", "section"), self.doubts))
        above = widgets.row(self.shown, widgets.label(_KEPT, "muted", wrap=True), spacing=12)
        above.setStretch(1, 1)
        right = widgets.column(self._to_check, above, self.preview)
        right.setStretchFactor(self.preview, 1)
        super().__init__(parent, "Marks", "Export…", lambda: None, widgets.row(holder, right, spacing=12))
        self.cancel_button.setText("Close")
        self.put_beside_buttons(widgets.label("Write", "section"), *self.outputs.values())
        for output, box in self.outputs.items():
            box.setToolTip(widgets.tooltip(_OUTPUTS[output][1]))
            box.toggled.connect(lambda: self.submit_button.setEnabled(bool(self._ticked())))
        self.shown.chosen.connect(self._show)
        self.scores.selectionModel().selectionChanged.connect(self._show_student)
        self.scores.clicked.connect(self._retype_if_doubtful)
        self.answers.settled.connect(self._take_settled)
        self.doubts.chosen.connect(self._go_to)
        self.resize(parent.size())
        self._show_doubts()
        self._show()

    def reject(self) -> None:
        keyboard.commit_typing()
        buttons = dialogs.Button.Discard | dialogs.Button.Cancel
        if self.marks is self._as_read or dialogs.ask(self, "Marks", _NOT_EXPORTED, buttons) == dialogs.Button.Discard:
            super().reject()

    def accept(self) -> None:
        keyboard.commit_typing()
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

    def _take_settled(self, marks: ClassMarks) -> None:
        self.marks, chosen = marks, self.scores.currentIndex()
        row, column = chosen.row(), chosen.column()
        self.scores.show_sheet(marks.scores())
        model = self.scores.model()  # which gains or loses the column of names if there is no roster
        self.scores.setAutoScroll(False)  # a click on another student may be under way
        self.scores.setCurrentIndex(model.index(row, min(column, model.columnCount() - 1)))
        self.scores.setAutoScroll(True)
        self._show_doubts()

    def _show_doubts(self) -> None:
        self.doubts.show_doubts(self.marks.doubts)
        self._to_check.setVisible(bool(self.marks.doubts))

    def _go_to(self, doubt: Doubt) -> None:
        keyboard.commit_typing()
        if doubt.place is None:  # it is about the whole file
            return
        self.scores.setCurrentIndex(self.scores.model().index(doubt.place, 0))
        self._show_student()
        if doubt.question is None:
            self.answers.row.setFocus()
        else:
            self.answers.start_retyping(doubt.question)

    def _retype_if_doubtful(self, cell: QModelIndex) -> None:
        paper = self.marks.papers[cell.row()]
        question = cell.column() - (self.scores.model().columnCount() - len(paper.marks))
        if cell.row() in self.marks.unmatched:
            self.answers.row.setFocus()
        elif question >= 0 and paper.marks[question].grade is Grade.UNMARKED:
            self.answers.start_retyping(question)

    def _show_student(self) -> None:
        self.answers.show_student(self.marks, max(0, self.scores.currentIndex().row()))
        self._hint.hide()
        self.answers.show()
        self.shown.choose(_STUDENT)
        self._show()

    def _show(self) -> None:
        place = max(0, self.scores.currentIndex().row())
        is_class = self.shown.current == _CLASS
        self.preview.show_pages(class_pages(self.marks) if is_class else feedback_pages(self.marks, place))
