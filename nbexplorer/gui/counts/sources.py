"""Where count tables come from: the New form, the samples, files and the clipboard."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics.errors import InputError, QueryError
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable, Data
from nbexplorer.core.study.first_look import first_study
from nbexplorer.core.study.measurement_edits import as_cut_by_hand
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
from nbexplorer.io.importing import Imported, first_name, import_table, pasted
from nbexplorer.io.importing_again import (
    TableEdits,
    class_in,
    date_part_of,
    import_with_column,
    import_with_date_part,
    left_out,
)
from nbexplorer.io.project import Origin, Project
from nbexplorer.io.samples import TableSample, samples
from nbexplorer.io.tables import SUFFIXES, Notice, ReadOptions
from nbexplorer.present.variables import first_click

_EDITS_WILL_GO = (
    "Importing again replaces the table. Edits to its rows and counts will be lost, though Undo brings them back."
)


@dataclass(frozen=True)
class _Provenance:
    """What Import Settings changes besides the study."""

    origin: Origin | None
    imported: Imported | None
    note: str


class TableFiles(QObject):
    class_guessed = Signal(str)  # why that variable was taken for the class; "" if it was no guess
    click_suggested = Signal(str)  # a first thing to try in a sample
    received = Signal()  # a table has been imported, and is on screen
    text_wanted = Signal(Path, object)  # a file to open as a corpus instead, and its encoding

    def __init__(self, parent: QWidget, document: Document, files: Files) -> None:
        super().__init__(parent)
        self._parent, self._document, self._files = parent, document, files
        self.samples = samples().values()
        self._importer = Importer(parent, document.worker)
        self._importer.text_wanted.connect(self.text_wanted)
        document.opened.connect(self._importer.stop)  # a file still being read must not replace what was opened since
        document.source_changed.connect(self._adopt)
        NoteFollower(self, document, is_imported=lambda: files.origin is not None)

    def new(self) -> None:
        start_new(self._parent, self._document, self._files)

    def open_table(self, table: CountTable, title: str) -> bool:
        return self._files.replace_counts(Project(first_study(table), title), is_saved=False)

    def open_sample(self, sample: TableSample) -> None:
        if self._files.replace_counts(Project(sample.study, sample.title, sample.note)):
            self.click_suggested.emit(first_click(sample.study))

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
        self._with_earlier_import(self._ask_again)

    @property
    def left_out(self) -> list[str]:
        """The variables that can be brought back."""
        return left_out(self._files.origin, self._document.study.data) if self._files.origin else []

    def can_bring_back(self, variable: Variable) -> bool:
        return self._files.origin is not None and first_name(variable) in dict(self._files.origin.columns)

    def bring_back(self, name: str) -> None:
        def go_on(origin: Origin, edits: TableEdits | None) -> None:
            if edits and name in edits.imported.data.index:  # it was left out after the import
                self._receive_unasked(edits, edits.imported, name)
            else:
                self._read_unasked(partial(import_with_column, name=name), origin, edits)

        imported = self._files.imported
        if imported and name in imported.data.index:  # so the file is not needed
            go_on(imported.origin, TableEdits(imported, self._document.study.data))
        else:
            self._with_earlier_import(go_on)

    def date_part_of(self, variable: Variable) -> str | None:
        """The part of a date that the variable is, "" for the whole, or None if it comes from no column of dates."""
        found = self._files.origin and date_part_of(variable, self._files.origin)
        return found[1] if found else None

    def take_date_part(self, variable: Variable, part: str) -> None:
        found = self._files.origin and date_part_of(variable, self._files.origin)
        if found and found[1] != part:
            read = partial(import_with_date_part, column=found[0], old=found[1], new=part)
            self._with_earlier_import(partial(self._read_unasked, read))

    def _with_earlier_import(self, then: Callable[[Origin, TableEdits | None], None]) -> None:
        """Find the table's file and what has been edited since, and pass those on. The origin has the present class."""

        def go_on(origin: Origin, before: Imported | None) -> None:
            study = self._document.study
            edits = TableEdits(before, study.data) if before else None
            if edits and (name := edits.name_as_read(study.class_name)) not in (None, edits.imported.class_name):
                origin = replace(origin, options=replace(origin.options, class_variable=name))
            then(origin, edits)

        origin = self._files.origin
        if origin is None:
            self._document.said.emit("This table was not imported, so it has no import settings.")
            return
        if isinstance(origin.source, Path) and not origin.source.is_file():
            found = self._find(origin.source.name)
            if found is None:
                return
            origin = replace(origin, source=found)
        if self._files.imported:
            go_on(origin, self._files.imported)
        else:  # a project keeps only the edited table, so the file has to show what the edits were
            work = partial(_import_if_possible, origin, by_class=not self._document.study.data.has_whole_cases)
            self._importer.run(name_of(origin), work, partial(go_on, origin))

    def _find(self, name: str) -> Path | None:
        """Look for a file that has moved among the recent ones, or else ask where it is."""
        for path in recent.paths():
            if path.name == name and path.is_file():
                return path
        return dialogs.choose_to_open(self._parent, f"Find {name}", list(SUFFIXES))

    def _adopt(self, source: _Provenance) -> None:
        self._files.origin, self._files.imported = source.origin, source.imported
        self._document.annotate(source.note)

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
        self._files.imported = imported
        self.received.emit()
        if note or imported.class_choice.could_surprise or imported.class_name != imported.data.names[-1]:
            self.class_guessed.emit(imported.class_choice.reason)
        if file:
            recent.remember(file)

    def _ask_again(self, origin: Origin, edits: TableEdits | None) -> None:
        def receive(imported: Imported, kept: TableEdits | None) -> None:
            data = kept.applied_to(imported) if kept else imported.data
            name = self._document.study.class_name
            is_hidden = data.index.get(name) in data.hidden  # so the dialog could not show it
            self._receive_again(edits, imported, data, name if is_hidden else class_in(data, imported))

        by_class = edits.imported.is_by_class if edits else not self._document.study.data.has_whole_cases
        self._importer.ask(origin, receive, by_class, edits)

    def _read_unasked(self, read: Callable[[Origin], Imported], origin: Origin, edits: TableEdits | None) -> None:
        def receive(imported: Imported) -> None:  # with any edits that were made while it was being read
            self._receive_unasked(edits and replace(edits, edited=self._document.study.data), imported)

        self._importer.run(name_of(origin), partial(read, origin), receive)

    def _receive_unasked(self, edits: TableEdits | None, imported: Imported, brought_back: str = "") -> None:
        """With no dialog to take over the columns' names and roles, every edit is made again."""
        data = imported.data
        if edits:
            data = replace(edits, brought_back=brought_back).applied_to(imported, to_columns=True)
        name = self._document.study.class_name
        self._receive_again(edits, imported, data, name if name in data.index else class_in(data, imported))

    def _receive_again(self, edits: TableEdits | None, imported: Imported, data: Data, class_name: str) -> None:
        document, files = self._document, self._files
        if not (edits and edits.are_all):
            buttons = Button.Ok | Button.Cancel
            if dialogs.ask(self._parent, "Import", _EDITS_WILL_GO, buttons) != Button.Ok:
                return
        study = edits.following_renames(document.study, imported, data) if edits else document.study
        try:
            study = study.with_data(data).with_class(class_name)
        except InputError as error:  # as when the filter names a variable that would go
            dialogs.report(self._parent, "Import", error)
            return
        newly_binned = set(imported.origin.options.bins) - set(files.origin.options.bins if files.origin else ())
        study = as_cut_by_hand(study, [name for name, _ in newly_binned if name in study.settings.cut_by_class])
        files.stop_saving_to(imported.origin.source)  # the file now holds more than the table does
        if imported.question and not (edits and edits.imported.question):
            with suppress(QueryError):  # it may name a value that has been renamed
                study = study.asking(imported.question)
        source = _Provenance(imported.origin, imported, _note(imported.notices))
        document.apply_from("import again", study, source, _Provenance(files.origin, files.imported, document.note))
        self.class_guessed.emit("")  # the dialog showed the class


def _import_if_possible(origin: Origin, by_class: bool) -> Imported | None:
    """Return None if the file has changed so that its old settings no longer read it."""
    try:
        return import_table(origin, by_class)
    except InputError:
        return None


def _note(notices: Iterable[Notice]) -> str:
    return "\n".join(notice.text for notice in notices)
