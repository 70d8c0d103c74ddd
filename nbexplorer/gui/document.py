"""The study that the window shows. Every change to it is an undo command."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from nbexplorer.core.errors import InputError
from nbexplorer.core.study import Study
from nbexplorer.core.table import CountTable
from nbexplorer.gui.worker import Worker

_UNDO_STEPS = 500


class Document(QObject):
    changed = Signal()
    opened = Signal()  # another table altogether; `changed` follows
    saved = Signal()
    said = Signal(str)  # for the status bar

    def __init__(self, parent: QObject, study: Study) -> None:
        super().__init__(parent)
        self.study = self._saved = study
        self.title = "Untitled"
        self.note = ""  # what there is to say about where the table came from
        self.path: Path | None = None  # where Save writes
        self.worker = Worker(self)
        self.history = QUndoStack(self)
        self.history.setUndoLimit(_UNDO_STEPS)

    @property
    def is_modified(self) -> bool:
        return not self.study.table.same_as(self._saved.table)

    def open(self, study: Study, title: str, note: str = "", path: Path | None = None) -> None:
        self.history.clear()
        self.study = self._saved = study
        self.title, self.note, self.path = title, note, path
        self.opened.emit()
        self.changed.emit()

    def mark_saved(self, study: Study, path: Path) -> None:
        self._saved, self.path, self.title = study, path, path.name
        self.saved.emit()

    def apply(self, action: str, study: Study, merge: bool = False) -> None:
        """Make `study` current. With `merge`, a run of the same action, such as typing, undoes as one step."""
        if study != self.study:
            self.history.push(_Change(self, action, study, merge))

    def edit(self, action: str, change: Callable[[CountTable], CountTable]) -> None:
        """Edit the table; an InputError leaves it as it was."""
        self.apply(action, self.study.with_table(change(self.study.table)))

    def attempt(self, work: Callable[[], object]) -> None:
        try:
            work()
        except InputError as error:
            self.said.emit(str(error))

    def _show(self, study: Study) -> None:
        self.study = study
        self.changed.emit()


class _Change(QUndoCommand):
    """Studies share all that they don't change, so keeping both is cheap."""

    def __init__(self, document: Document, action: str, after: Study, merge: bool) -> None:
        super().__init__(action)
        self._document, self._before, self._after, self._merge = document, document.study, after, merge

    def id(self) -> int:
        return 1 if self._merge else -1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Change) or other.text() != self.text():
            return False
        self._after = other._after
        self.setObsolete(self._after == self._before)
        return True

    def redo(self) -> None:
        self._document._show(self._after)

    def undo(self) -> None:
        self._document._show(self._before)
