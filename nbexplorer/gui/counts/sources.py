"""Where count tables come from: the New form, the samples, files and the clipboard."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics.errors import InputError, QueryError
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.study.first_look import first_study
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.new_table import start_new
from nbexplorer.gui.counts.note import NoteFollower
from nbexplorer.gui.files import recent
from nbexplorer.gui.files.commands import Files
from nbexplorer.gui.importing.importer import Importer, name_of
from nbexplorer.gui.widgets import dialogs
from nbexplorer.gui.widgets.dialogs import Button
from nbexplorer.gui.workspace.encoding import report_or_retry
from nbexplorer.io import networks
from nbexplorer.io.importing import Imported, import_table, pasted
from nbexplorer.io.importing_again import TableEdits, class_in
from nbexplorer.io.project import Origin, Project
from nbexplorer.io.samples import TableSample, samples
from nbexplorer.io.tables import SUFFIXES, Notice, ReadOptions

_EDITS_WILL_GO = (
    "Importing again replaces the table. Edits to its rows and counts will be lost, though Undo brings them back."
)


class TableFiles(QObject):
    class_guessed = Signal(str)  # why that variable was taken for the class; "" if it was no guess
    text_wanted = Signal(Path, object)  # a file to open as a corpus instead, and its encoding

    def __init__(self, parent: QWidget, document: Document, files: Files) -> None:
        super().__init__(parent)
        self._parent, self._document, self._files = parent, document, files
        self.samples = samples().values()
        self._imported: Imported | None = None  # the data as it was read from its origin
        self._importer = Importer(parent, document.worker)
        self._importer.text_wanted.connect(self.text_wanted)
        document.opened.connect(self._forget)
        NoteFollower(self, document, is_imported=lambda: files.origin is not None)

    def new(self) -> None:
        start_new(self._parent, self._document, self._files)

    def open_table(self, table: CountTable, title: str) -> bool:
        return self._files.replace_counts(Project(first_study(table), title), is_saved=False)

    def open_sample(self, sample: TableSample) -> None:
        self._files.replace_counts(Project(sample.study, sample.title, sample.note))

    def open(self, path: Path) -> None:
        self._importer.start(Origin(path, ReadOptions()), self._receive)

    def open_network(self, path: Path, encoding: str | None = None) -> None:
        def show(found: networks.NetworkFile) -> None:
            study = replace(first_study(found.network), positions=tuple(found.positions.items()))
            if self._files.replace_counts(Project(study, path.name, _note(found.notices))):
                self._files.workspace_wanted.emit("Counts")
                recent.remember(path)

        failed = partial(report_or_retry, self._parent, f"Can't open {path.name}", partial(self.open_network, path))
        self._importer.run(path.name, partial(networks.read_network, path, encoding), show, failed)

    def paste_as_new(self) -> None:
        self._importer.start(Origin(pasted(QGuiApplication.clipboard().text()), ReadOptions()), self._receive)

    def import_again(self) -> None:
        """Reopen the import settings. The new table is an edit, so the queries stay and it can be undone."""
        origin = self._files.origin
        if origin is None:
            self._document.said.emit("This table was not imported, so it has no import settings.")
            return
        if isinstance(origin.source, Path) and not origin.source.is_file():
            found = self._find(origin.source.name)
            if found is None:
                return
            origin = replace(origin, source=found)
        if self._imported:
            self._ask_again(origin, self._imported)
        else:  # a project keeps only the edited table, so the file has to show what the edits were
            work = partial(_import_if_possible, origin, by_class=not self._document.study.data.has_whole_cases)
            self._importer.run(name_of(origin), work, partial(self._ask_again, origin))

    def _find(self, name: str) -> Path | None:
        """Look for a file that has moved among the recent ones, or else ask where it is."""
        for path in recent.paths():
            if path.name == name and path.is_file():
                return path
        return dialogs.choose_to_open(self._parent, f"Find {name}", list(SUFFIXES))

    def _forget(self) -> None:
        self._importer.stop()  # a file still being read must not replace what was opened since
        self._imported = None

    def _receive(self, imported: Imported, _edits: TableEdits | None) -> None:
        origin, note = imported.origin, _note(imported.notices)
        file = origin.source if isinstance(origin.source, Path) else None
        study = first_study(imported.data, imported.class_name)
        if imported.question:
            study = study.asking(imported.question)
        # Save must not overwrite a file that holds more than, or other than, the counts.
        opens_like_this = file is not None and not imported.is_by_class and origin.options == ReadOptions()
        saves_to = file if opens_like_this and not imported.guesses and file and file.suffix.lower() == ".csv" else None
        if not self._files.replace_counts(Project(study, name_of(origin), note, origin), saves_to, opens_like_this):
            return
        self._imported = imported
        if note or imported.class_choice.could_surprise or imported.class_name != imported.data.names[-1]:
            self.class_guessed.emit(imported.class_choice.reason)
        if file:
            recent.remember(file)

    def _ask_again(self, origin: Origin, before: Imported | None) -> None:
        study = self._document.study
        edits = TableEdits(before, study.data) if before else None
        if edits and (name := edits.name_as_read(study.class_name)) not in (None, edits.imported.class_name):
            origin = replace(origin, options=replace(origin.options, class_variable=name))
        by_class = before.is_by_class if before else not study.data.has_whole_cases
        self._importer.ask(origin, partial(self._receive_again, edits), by_class, edits)

    def _receive_again(self, edits: TableEdits | None, imported: Imported, kept_edits: TableEdits | None) -> None:
        document, files = self._document, self._files
        if not (edits and edits.are_all):
            buttons = Button.Ok | Button.Cancel
            if dialogs.ask(self._parent, "Import", _EDITS_WILL_GO, buttons) != Button.Ok:
                return
        files.stop_saving_to(imported.origin.source)  # the file now holds more than the table does
        data = kept_edits.applied_to(imported) if kept_edits else imported.data
        study = edits.following_renames(document.study, imported, data) if edits else document.study
        study = study.with_data(data).with_class(class_in(data, imported))
        if imported.question and not (edits and edits.imported.question):
            with suppress(QueryError):  # it may name a value that has been renamed
                study = study.asking(imported.question)

        def adopt(origin: Origin | None, note: str, source: Imported | None) -> None:
            files.origin, self._imported = origin, source
            document.annotate(note)

        do = partial(adopt, imported.origin, _note(imported.notices), imported)
        undo = partial(adopt, files.origin, document.note, self._imported)
        document.apply_with("import again", study, do, undo)
        self.class_guessed.emit("")  # the dialog showed the class


def _import_if_possible(origin: Origin, by_class: bool) -> Imported | None:
    """Return None if the file has changed so that its old settings no longer read it."""
    try:
        return import_table(origin, by_class)
    except InputError:
        return None


def _note(notices: Iterable[Notice]) -> str:
    return "\n".join(notice.text for notice in notices)
