"""From a file or the clipboard to a table, asking only where the reader had to guess or failed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from nbexplorer.core.basics.errors import InputError, LimitError
from nbexplorer.gui.importing.dialog import ImportDialog
from nbexplorer.gui.state.worker import Cancelled, Worker
from nbexplorer.gui.widgets import dialogs
from nbexplorer.io.importing import PREVIEW_ROWS, Imported, import_table, is_corpus
from nbexplorer.io.importing_again import TableEdits
from nbexplorer.io.project import Origin
from nbexplorer.present import bidi

T = TypeVar("T")
Receiver = Callable[[Imported, TableEdits | None], object]  # the whole table, and the edits to make to it again


class Importer(QObject):
    text_wanted = Signal(Path, object)  # a file to open as a corpus instead, and its encoding

    def __init__(self, parent: QWidget, worker: Worker) -> None:
        super().__init__(parent)
        self._parent, self._worker = parent, worker

    def start(self, origin: Origin, receive: Receiver) -> None:
        """A quick look comes first, so that a large file is not read whole only to ask a question."""
        source = origin.source
        if not isinstance(source, Path):
            self._read(origin, receive, PREVIEW_ROWS)
            return

        def read(is_messages: bool) -> None:
            if not is_messages or self._stays_with_counts(source):
                self._read(origin, receive, PREVIEW_ROWS)

        self.run(source.name, partial(is_corpus, source, origin.options.encoding), read)

    def ask(
        self,
        origin: Origin,
        receive: Receiver,
        by_class: bool = False,
        edits: TableEdits | None = None,
        late_error: InputError | None = None,
        already_read: Imported | None = None,
    ) -> None:
        dialog = ImportDialog(self._parent, self._worker, origin, by_class, edits, late_error, already_read)
        is_accepted = dialogs.run(dialog)
        imported, kept_edits = dialog.imported, dialog.kept_edits
        if dialog.wants_text:
            self.text_wanted.emit(origin.source, dialog.file.chosen.encoding)
        elif is_accepted and imported and imported.is_partial:
            work, failed = partial(import_table, imported.origin), partial(self._fail, imported.origin, receive, edits)
            self.run(name_of(origin), work, lambda whole: receive(whole, kept_edits), failed)
        elif is_accepted and imported:
            receive(imported, kept_edits)

    def run(
        self,
        name: str,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[InputError], object] | None = None,
    ) -> None:
        """Read a file on the worker, in place of any that is still being read."""
        failed = failed or partial(dialogs.report, self._parent, f"Can't open {name}")
        self._worker.start(self, f"Reading {name}…", work, done, failed, urgent=True)

    def stop(self) -> None:
        self._worker.drop(self)

    def _read(self, origin: Origin, receive: Receiver, preview: int | None) -> None:
        def done(imported: Imported) -> None:
            if imported.is_doubtful:
                self.ask(origin, receive, already_read=imported)
            elif imported.is_partial:
                self._read(origin, receive, None)
            else:
                receive(imported, None)

        work = partial(import_table, origin, preview=preview)
        self.run(name_of(origin), work, done, partial(self._fail, origin, receive, None))

    def _fail(self, origin: Origin, receive: Receiver, edits: TableEdits | None, error: InputError) -> None:
        is_gone = isinstance(origin.source, Path) and not origin.source.is_file()
        if is_gone or isinstance(error, Cancelled | LimitError):
            dialogs.report(self._parent, f"Can't open {name_of(origin)}", error)
        else:  # another setting may help
            self.ask(origin, receive, edits=edits, late_error=error)

    def _stays_with_counts(self, path: Path) -> bool:
        """Offer to open a file of labelled messages as text. Return whether the user wants it as counts."""
        text = f"“{path.name}” looks like labelled messages. The Text workspace learns from their words."
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Open", bidi.for_display(text), dialogs.Button.Cancel, self._parent)
        box.setTextFormat(Qt.TextFormat.PlainText)
        as_text = box.addButton("Open as &Text", QMessageBox.ButtonRole.AcceptRole)
        as_counts = box.addButton("Open as &Counts", QMessageBox.ButtonRole.ActionRole)
        box.setDefaultButton(as_text)
        dialogs.run(box)
        clicked = box.clickedButton()
        if clicked is as_text:
            self.text_wanted.emit(path, None)
        return clicked is as_counts


def name_of(origin: Origin) -> str:
    return origin.source.name if isinstance(origin.source, Path) else "Pasted table"
