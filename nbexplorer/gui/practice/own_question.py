"""The line in which a student types a question of their own."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics.errors import InputError, QueryError
from nbexplorer.gui import widgets
from nbexplorer.gui.practice.answer_box import AnswerBox


class OwnQuestion(QWidget):
    entered = Signal(str)
    dismissed = Signal()

    def __init__(self, example: str) -> None:
        super().__init__()
        self.line = AnswerBox("Your own question", "blank")
        self.line.setPlaceholderText(example)
        self.line.entered.connect(self.entered)
        self.problem = widgets.label(role="error", wrap=True)
        ask = widgets.button("Ask", self.line.enter)
        cancel = widgets.button("Cancel", self._dismiss)
        self.setLayout(widgets.column(widgets.row(self.line, ask, cancel), self.problem, spacing=4))
        self.setFocusProxy(self.line)

    def open(self) -> None:
        """Show the line with its last question selected, since the next is often much the same."""
        self.problem.hide()
        self.show()
        self.line.setFocus()
        self.line.selectAll()

    def refuse(self, error: InputError) -> None:
        widgets.show_text(self.problem, str(error))
        self.line.mark_wrong()
        if isinstance(error, QueryError):
            self.line.setSelection(error.start, error.end - error.start)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._dismiss()
        else:
            super().keyPressEvent(event)

    def _dismiss(self) -> None:
        self.hide()
        self.dismissed.emit()
