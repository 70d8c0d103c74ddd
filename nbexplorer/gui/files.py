"""New, Open, Save and the recent files. Nothing unsaved is dropped without asking."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from nbexplorer.core.errors import InputError
from nbexplorer.core.study import Study
from nbexplorer.core.table import CountTable
from nbexplorer.gui import dialogs, widgets
from nbexplorer.gui.counts import forms
from nbexplorer.gui.dialogs import Button
from nbexplorer.gui.document import Document
from nbexplorer.gui.worker import Cancelled
from nbexplorer.io import export
from nbexplorer.io.reading import SUFFIXES, Pasted, ReadError, Reading, read
from nbexplorer.io.samples import Sample

_RECENT = 10


class Files(QObject):
    saved = Signal()

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self._parent, self._document = parent, document
        self.path: Path | None = None  # where Save writes
        self._saved = document.study

    @property
    def is_modified(self) -> bool:
        return not self._document.study.table.same_as(self._saved.table)

    def new(self) -> None:
        tables: list[CountTable] = []
        forms.new_table(self._parent, tables.append)
        if tables and self.may_discard():
            self._show(Study.of(tables[0]), "Untitled", "Type the counts: Enter moves down a row.")

    def open_sample(self, sample: Sample) -> None:
        if self.may_discard():
            self._show(sample.study(), sample.title, f"{sample.shows} ({sample.credit}.)")

    def choose_and_open(self) -> None:
        if path := dialogs.choose_to_open(self._parent, "Open", list(SUFFIXES)):
            self.open(path)

    def open(self, path: Path) -> None:
        self._read(path.absolute())

    def paste_as_new(self) -> None:
        self._read(Pasted(QGuiApplication.clipboard().text()))

    def save(self) -> bool:
        return self._write(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        path = dialogs.choose_to_save(self._parent, "Save", Path(self._document.title).stem, {".csv": "Counts as CSV"})
        return path is not None and self._write(path)

    def may_discard(self) -> bool:
        _commit_typing()
        if not self.is_modified:
            return True
        question = f"Save the changes to “{self._document.title}”?"
        choice = dialogs.ask(self._parent, "Unsaved changes", question, Button.Save | Button.Discard | Button.Cancel)
        return self.save() if choice == Button.Save else choice == Button.Discard

    def fill_recent(self, menu: QMenu) -> None:
        for path in _recent():
            widgets.action(menu, widgets.caption(f"{path.name}  –  {path.parent}", 80), partial(self.open, path))
        if menu.isEmpty():
            menu.addAction("No recent files").setEnabled(False)

    def _show(self, study: Study, title: str, note: str, path: Path | None = None) -> None:
        self._document.worker.drop(self)  # a file still being read must not replace this later
        self._saved, self.path = study, path
        self._document.open(study, title, note)

    def _read(self, source: Path | Pasted) -> None:
        name = source.name if isinstance(source, Path) else "Pasted table"

        def done(reading: Reading) -> None:
            if not self.may_discard():
                return
            # Save must not overwrite a file that holds more than, or other than, the counts.
            plain = isinstance(source, Path) and source.suffix.lower() == ".csv" and not reading.notices
            note = "\n".join(notice.text for notice in reading.notices)
            self._show(Study.of(reading.table), name, note, source if plain and isinstance(source, Path) else None)
            if isinstance(source, Path):
                _remember(source)

        def failed(error: InputError) -> None:
            if not isinstance(error, Cancelled):
                dialogs.ask(
                    self._parent, f"Can't open {name}", error.text if isinstance(error, ReadError) else str(error)
                )

        self._document.worker.start(self, f"Reading {name}…", partial(read, source), done, failed, slow=True)

    def _write(self, path: Path) -> bool:
        _commit_typing()
        study = self._document.study
        try:
            export.save(export.counts_sheet(study.table), path)
        except InputError as error:
            dialogs.ask(self._parent, "Not saved", str(error))
            return False
        self._saved, self.path, self._document.title = study, path, path.name
        self.saved.emit()
        self._document.said.emit(f"Saved {path}")
        _remember(path)
        return True


def _commit_typing() -> None:
    """A cell or field commits what is typed in it when it loses the focus."""
    if focused := QApplication.focusWidget():
        focused.clearFocus()
        if focused.isVisible():  # a cell's editor has closed by now
            focused.setFocus()


def _recent() -> list[Path]:
    return [Path(name) for name in str(QSettings().value("recent", "")).splitlines()]


def _remember(path: Path) -> None:
    paths = list(dict.fromkeys([path, *_recent()]))[:_RECENT]
    QSettings().setValue("recent", "\n".join(map(str, paths)))
