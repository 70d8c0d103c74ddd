"""New, Open and Save. Nothing unsaved is dropped without asking."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from nbexplorer.core.errors import InputError
from nbexplorer.core.study import Study
from nbexplorer.core.table import CountTable
from nbexplorer.gui import dialogs, widgets
from nbexplorer.gui.counts.new_table import ask_for_table
from nbexplorer.gui.dialogs import Button
from nbexplorer.gui.document import Document
from nbexplorer.gui.files import recent
from nbexplorer.gui.files.importer import Importer, name_of
from nbexplorer.gui.files.recovery import Recovery
from nbexplorer.gui.files.saved import Saved, is_project
from nbexplorer.gui.worker import Cancelled
from nbexplorer.io import export, project
from nbexplorer.io.project import Origin, Project
from nbexplorer.io.reading import SUFFIXES, Pasted, Reading, ReadOptions
from nbexplorer.io.samples import Sample

_FORMATS = {project.SUFFIX: "Project: counts, settings and queries", ".csv": "Counts only, as CSV"}


class Files(QObject):
    saved = Signal()

    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self._parent, self._document = parent, document
        self.origin: Origin | None = None
        self._saved = Saved(document.study)
        self._imported: CountTable | None = None  # as it was read from the origin
        self._importer = Importer(parent, document.worker)
        self.recovery = Recovery(self, lambda: self._project() if self.is_modified else None)
        self.recovery.failed.connect(document.said)
        document.changed.connect(self.recovery.note_change)
        self.saved.connect(self.recovery.note_change)

    @property
    def is_modified(self) -> bool:
        return self._saved.differs_from(self._document.study)

    def new(self) -> None:
        tables: list[CountTable] = []
        ask_for_table(self._parent, tables.append)
        if tables:
            self.open_table(tables[0], "Untitled")
            self._document.said.emit("Type the counts: Enter moves down a row.")

    def open_table(self, table: CountTable, title: str) -> None:
        self._replace(Project(Study.of(table), title), is_saved=False)

    def open_sample(self, sample: Sample) -> None:
        self._replace(Project(sample.study(), sample.title, f"{sample.shows} ({sample.credit}.)"))

    def choose_and_open(self) -> None:
        if path := dialogs.choose_to_open(self._parent, "Open", [project.SUFFIX, *SUFFIXES]):
            self.open(path)

    def open(self, path: Path) -> None:
        path = path.absolute()
        if not is_project(path):
            self._importer.start(Origin(path, ReadOptions()), self._receive)
            return
        try:
            loaded = dialogs.wait_for(
                self._parent, self._document.worker, f"Opening {path.name}…", partial(project.load, path)
            )
        except InputError as error:
            self._report(f"Can't open {path.name}", error)
            return
        if self._replace(replace(loaded, title=path.name), path):
            recent.remember(path)

    def paste_as_new(self) -> None:
        self._importer.start(Origin(Pasted(QGuiApplication.clipboard().text()), ReadOptions()), self._receive)

    def import_again(self) -> None:
        """Reopen the import settings. The new table is an edit, so the queries stay and it can be undone."""
        origin = self.origin
        if origin and isinstance(origin.source, Path) and not origin.source.is_file():
            name = origin.source.name
            found = next((path for path in recent.paths() if path.name == name and path.is_file()), None)
            found = found or dialogs.choose_to_open(self._parent, f"Find {name}", list(SUFFIXES))
            origin = replace(origin, source=found) if found else None
        if origin:
            self._importer.ask(origin, self._receive_again)

    def save(self) -> bool:
        path = self._saved.path
        if not path or (not is_project(path) and self._saved.needs_project(self._document.study)):
            return self.save_as()
        if self._saved.was_changed_elsewhere:
            question = f"Another program has changed {path.name} since it was opened. Replace it?"
            if dialogs.ask(self._parent, "Save", question, Button.Yes | Button.No) != Button.Yes:
                return self.save_as()
        return self._write(path)

    def save_as(self) -> bool:
        path = dialogs.choose_to_save(self._parent, "Save", Path(self._document.title).stem, _FORMATS)
        return path is not None and self._write(path)

    def may_discard(self) -> bool:
        widgets.commit_typing()
        if not self.is_modified:
            return True
        question = f"Save the changes to “{self._document.title}”?"
        choice = dialogs.ask(self._parent, "Unsaved changes", question, Button.Save | Button.Discard | Button.Cancel)
        return self.save() and not self.is_modified if choice == Button.Save else choice == Button.Discard

    def offer_recovery(self) -> None:
        """Offer back what a killed window left. Closing the question keeps it for the next start."""
        for path in self.recovery.orphans():
            try:
                found = project.load(path)
            except InputError as error:
                kept = path.replace(path.with_suffix(".damaged"))
                dialogs.ask(
                    self._parent,
                    "Unsaved work",
                    f"Unsaved work was found, but can't be opened. {error} It is now {kept}.",
                )
                continue
            when = datetime.fromtimestamp(path.stat().st_mtime).strftime("%H:%M on %d %B")
            question = (
                f"nbexplorer ended with unsaved changes to “{found.title}”, made at {when}. Open them?\n\n"
                "Cancel keeps them, and asks again at the next start."
            )
            choice = dialogs.ask(self._parent, "Unsaved work", question, Button.Open | Button.Discard | Button.Cancel)
            if choice == Button.Discard:
                path.unlink()
            elif choice == Button.Open and self._replace(found, is_saved=False):
                self.recovery.adopt(path)
                return

    def fill_recent(self, menu: QMenu) -> None:
        for path in recent.paths():
            widgets.action(menu, widgets.caption(f"{path.name}  –  {path.parent}", 80), partial(self.open, path))
        if menu.isEmpty():
            menu.addAction("No recent files").setEnabled(False)

    def _project(self) -> Project:
        document = self._document
        return Project(document.study, document.title, document.note, self.origin)

    def _replace(self, opened: Project, path: Path | None = None, is_saved: bool = True) -> bool:
        before = self._saved
        if not self.may_discard():
            return False
        source = path or (opened.origin and opened.origin.source)
        if self._saved is not before and self._saved.path == source:  # just saved over: what was read is out of date
            return False
        self._importer.stop()  # a file still being read must not replace this later
        self._saved = Saved.at(path, opened.study) if is_saved else Saved()
        self.origin, self._imported = opened.origin, None
        self._document.open(opened.study, opened.title, opened.note)
        return True

    def _receive(self, reading: Reading, origin: Origin) -> None:
        file = origin.source if isinstance(origin.source, Path) else None
        # Save must not overwrite a file that holds more than, or other than, the counts.
        is_plain = file and file.suffix.lower() == ".csv" and not reading.notices and origin.options == ReadOptions()
        opened = Project(Study.of(reading.table), name_of(origin), _notices(reading), origin)
        if reading.notices and len(reading.table.variables) > 1:
            opened = replace(
                opened, note=f"The class is {reading.table.names[-1]}; change it under Model.\n{opened.note}"
            )
        if self._replace(opened, file if is_plain else None, is_saved=file is not None):
            self._imported = reading.table
            if file:
                recent.remember(file)

    def _receive_again(self, reading: Reading, origin: Origin) -> None:
        document = self._document
        if not (self._imported and document.study.table.same_as(self._imported)):
            question = "Importing again replaces the table, with any edits made to it. Undo brings them back."
            if dialogs.ask(self._parent, "Import", question, Button.Ok | Button.Cancel) != Button.Ok:
                return
        if self._saved.path == origin.source:  # the file now holds more than the table does
            self._saved = Saved(self._saved.study)

        def adopt(origin: Origin | None, note: str, table: CountTable | None) -> None:
            self.origin, self._imported = origin, table
            document.annotate(note)

        do, undo = (origin, _notices(reading), reading.table), (self.origin, document.note, self._imported)
        document.apply_with(
            "import again", document.study.with_table(reading.table), lambda: adopt(*do), lambda: adopt(*undo)
        )

    def _write(self, path: Path) -> bool:
        work = self._project()

        def write() -> None:
            if is_project(path):
                project.save(work, path)
            else:
                export.save(export.counts_sheet(work.study.table), path)

        try:
            dialogs.wait_for(self._parent, self._document.worker, f"Saving {path.name}…", write)
        except InputError as error:
            self._report("Not saved", error)
            return False
        self._saved, self._document.title = self._saved.after_writing(path, work.study), path.name
        self.saved.emit()
        rest = " The kept queries are not saved: only a project holds them." * self.is_modified
        self._document.said.emit(f"Saved {path}." + rest)
        recent.remember(path)
        return True

    def _report(self, title: str, error: InputError) -> None:
        if not isinstance(error, Cancelled):
            dialogs.ask(self._parent, title, str(error))


def _notices(reading: Reading) -> str:
    return "\n".join(notice.text for notice in sorted(reading.notices, key=lambda notice: notice.routine))
