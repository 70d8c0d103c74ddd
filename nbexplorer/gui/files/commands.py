"""Saving, and replacing what the window holds. Nothing unsaved is dropped without asking."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.study.state import Study
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui.files import recent
from nbexplorer.gui.files.recovery import Recovery
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.widgets import dialogs, keyboard
from nbexplorer.gui.widgets.dialogs import Button
from nbexplorer.io import export, project
from nbexplorer.io.files import check_target
from nbexplorer.io.project import Origin, Project, is_project
from nbexplorer.io.project.saved import Saved
from nbexplorer.io.project.text import TextPart
from nbexplorer.io.samples import first_text

if TYPE_CHECKING:
    from nbexplorer.io.corpora.options import CorpusReading
    from nbexplorer.io.importing import Imported

_PROJECT = {project.SUFFIX: "Project: everything in the window"}
_COUNTS = {".csv": "Counts only, as CSV"}
_ABOUT_PRACTICE = (
    "This copy will open in Practice, with its answers hidden. Its questions are the current query and the kept "
    "ones or, in Text, the message.\n\n"
    "An assignment, with its roster and seed, is left out. A test file goes with it.\n\n"
    "This is no secure exam. Anyone who has the file can show a solution, or switch to Explore and see every answer."
)


@dataclass(frozen=True)
class Whereabouts:
    """Where the work came from and is saved, for another window to take over."""

    saved: Saved
    is_for_practice: bool
    origin: Origin | None
    imported: "Imported | None"
    corpus_source: Path | None
    corpus_reading: "CorpusReading | None"


class Files(QObject):
    saved = Signal()
    workspace_wanted = Signal(str)
    practice_wanted = Signal()
    choices_wanted = Signal()  # the automatic ones, which recovered work was waiting for

    def __init__(self, parent: QWidget, document: Store[Study], corpus: Store[TextStudy]) -> None:
        super().__init__(parent)
        self._parent, self._document, self._corpus = parent, document, corpus
        self.in_text = False  # whether that workspace is the current one
        self._is_for_practice = False  # the file that Save writes
        self.origin: Origin | None = None
        self.imported: Imported | None = None  # the table as it was read from its origin
        self.corpus_source: Path | None = None
        self.corpus_reading: CorpusReading | None = None  # how the corpus was read from its source
        self._saved = Saved(document.study, corpus.study)
        document.open_files = corpus.open_files = self.open_files
        corpus.title, corpus.note = first_text().title, first_text().note
        self.recovery = Recovery(self, lambda: self._project() if self.is_modified else None)
        self.recovery.failed.connect(document.said)
        for signal in (document.changed, corpus.changed, self.saved):
            signal.connect(self.recovery.note_change)

    @property
    def is_modified(self) -> bool:
        return bool(self.unsaved(counts=True, text=True))

    def open_files(self) -> list[Path]:
        """Return the files that the two workspaces were read from or are saved to."""
        sources = (self._saved.path, self.origin.source if self.origin else None, self.corpus_source)
        return [source for source in sources if isinstance(source, Path)]

    def whereabouts(self) -> Whereabouts:
        sources = self.origin, self.imported, self.corpus_source, self.corpus_reading
        return Whereabouts(self._saved, self._is_for_practice, *sources)

    def resume(self, found: Whereabouts) -> None:
        self._saved, self._is_for_practice = found.saved, found.is_for_practice
        self.origin, self.imported = found.origin, found.imported
        self.corpus_source, self.corpus_reading = found.corpus_source, found.corpus_reading
        self.saved.emit()

    def may_discard(self, counts: bool = True, text: bool = True) -> bool:
        """Offer to save these workspaces if they have changed. Return whether they may now be replaced."""
        keyboard.commit_typing()
        titles = self.unsaved(counts, text)
        if not titles:
            return True
        names = " and ".join(f"“{title}”" for title in dict.fromkeys(titles))
        buttons = Button.Save | Button.Discard | Button.Cancel
        choice = dialogs.ask(self._parent, "Unsaved changes", f"Save the changes to {names}?", buttons)
        if choice == Button.Save:
            return self.save() and not self.unsaved(counts, text)  # a CSV file may not have taken everything
        return choice == Button.Discard

    def replace_counts(self, opened: Project, path: Path | None = None, is_saved: bool = True) -> bool:
        """Show another table unless the user cancels. `path` is where Save may then write."""
        source = opened.origin.source if opened.origin else None
        if not self._may_open(path or source, text=False):
            return False
        self._is_for_practice = False
        self._saved = self._saved.with_new_counts(opened.study if is_saved else None, path)
        self._show_counts(opened)
        return True

    def replace_text(
        self, opened: TextPart, source: Path | None = None, reading: "CorpusReading | None" = None
    ) -> bool:
        """Show another corpus unless the user cancels. `source` is the file or folder that it was read from."""
        if not self.may_discard(counts=False):
            return False
        self._saved = self._saved.with_new_text(opened.study)
        self.corpus_source, self.corpus_reading = source, reading
        self._corpus.open(opened.study, opened.title, opened.note)
        return True

    def open_project(self, path: Path) -> None:
        try:
            work = partial(project.load, path)
            opened = dialogs.wait_for(self._parent, self._document.worker, f"Opening {path.name}…", work)
        except InputError as error:
            dialogs.report(self._parent, f"Can't open {path.name}", error)
            return
        if self._may_open(path, text=True):
            self._saved = Saved.in_project(path, opened.study, (opened.text or first_text()).study)
            self._is_for_practice = opened.in_practice
            if opened.in_practice:
                self.practice_wanted.emit()  # first, so that no answer is ever drawn
            self._show_project(opened)
            self._name_after(path)

    def stop_saving_to(self, source: object) -> None:
        if self._saved.path == source:
            self._saved = self._saved.saving_to(None)

    def save(self) -> bool:
        path = self._saved.path
        text_has_changed = self._saved.text_differs_from(self._corpus.study)
        needs_project = not self._has_counts or text_has_changed or self._saved.needs_project(self._document.study)
        if not path or self._would_give_students_the_roster or (needs_project and not is_project(path)):
            return self.save_as()
        if self._saved.was_changed_elsewhere:
            question = f"Another program has changed {path.name} since it was opened. Replace it?"
            if dialogs.ask(self._parent, "Save", question, Button.Yes | Button.No) != Button.Yes:
                return self.save_as()
        return self._write(path, self._is_for_practice)

    def save_as(self) -> bool:
        formats = _PROJECT | _COUNTS if self._has_counts else _PROJECT
        name = Path(self._current.title).stem
        if self._would_give_students_the_roster:  # not the name of the students' file
            name += " assignment"
        path = dialogs.choose_to_save(self._parent, "Save", name, formats)
        return path is not None and self._write(path)

    def save_for_practice(self) -> None:
        """Write a copy for students. The window keeps its own file, so that no later Save reaches theirs."""
        if dialogs.ask(self._parent, "Save for Practice", _ABOUT_PRACTICE, Button.Save | Button.Cancel) != Button.Save:
            return
        name = f"{Path(self._current.title).stem} practice"
        path = dialogs.choose_to_save(self._parent, "Save for Practice", name, _PROJECT)
        if path is None:
            return
        self._document.finish_choosing(self._parent)
        work = self._project()
        copy = replace(work, study=replace(work.study, assignment=None), in_practice=True)

        def write() -> None:
            check_target(path, None if self._is_for_practice else self._saved.path)
            project.save(copy, path)

        if self._finishes(write, path):
            self._document.said.emit(f"Saved a copy as {path}. It opens in Practice.")

    def offer_recovery(self) -> None:
        """Offer to open the unsaved work of any window that crashed or was killed."""
        ask = partial(dialogs.ask, self._parent, "Unsaved work")
        for path in self.recovery.orphans():
            try:
                found = project.load(path)
            except InputError as error:
                kept = path.replace(path.with_suffix(".damaged"))
                ask(f"Unsaved work was found, but can't be opened. {error} The file has been kept as {kept}.")
                continue
            title = found.text.title if found.text and found.in_text else found.title
            when = datetime.fromtimestamp(path.stat().st_mtime).strftime("%H:%M on %d %B")
            choice = ask(
                f"nbexplorer closed before it could save your changes to “{title}”, made at {when}. Open them?\n\n"
                "Cancel keeps them, and asks again at the next start.",
                Button.Open | Button.Discard | Button.Cancel,
            )
            if choice == Button.Discard:
                path.unlink()
            elif choice == Button.Open and self.may_discard():
                self._saved = Saved(text=None if found.text else first_text().study)
                self._show_project(found)
                self.recovery.adopt(path)
                if found.is_choosing:
                    self.choices_wanted.emit()
                return

    def unsaved(self, counts: bool, text: bool) -> list[str]:
        """Return the titles of the workspaces that have unsaved changes, among those asked about."""
        titles = []
        if counts and self._saved.differs_from(self._document.study):
            titles.append(self._document.title)
        if text and self._saved.text_differs_from(self._corpus.study):
            titles.append(self._corpus.title)
        return titles

    @property
    def _current(self) -> Store[Study] | Store[TextStudy]:
        return self._corpus if self.in_text else self._document

    @property
    def _would_give_students_the_roster(self) -> bool:
        """Whether the open file is one for Practice, and has since been given an assignment."""
        return self._is_for_practice and self._document.study.assignment is not None

    @property
    def _has_counts(self) -> bool:
        """Whether the current workspace holds counts, which are all that a CSV file can take."""
        return not self.in_text and self._document.study.data.has_whole_cases

    def _may_open(self, source: object, text: bool) -> bool:
        """Offer to save, and return whether what was read from `source` may replace the work."""
        before = self._saved
        if not self.may_discard(text=text):
            return False
        saved_over_source = self._saved is not before and self._saved.path == source
        return not saved_over_source  # what was read from it would be out of date

    def _show_counts(self, opened: Project) -> None:
        self.origin, self.imported = opened.origin, None
        self._document.open(opened.study, opened.title, opened.note)

    def _show_project(self, opened: Project) -> None:
        text = opened.text or first_text()
        self.corpus_source = self.corpus_reading = None
        self._corpus.open(text.study, text.title, text.note)
        self._show_counts(opened)
        self.workspace_wanted.emit("Text" if opened.in_text else "Counts")

    def _project(self) -> Project:
        document, corpus = self._document, self._corpus
        text = None if corpus.study == first_text().study else TextPart(corpus.study, corpus.title, corpus.note)
        work = Project(document.study, document.title, document.note, self.origin, text, self.in_text)
        return replace(work, is_choosing=document.is_choosing)

    def _write(self, path: Path, for_practice: bool = False) -> bool:
        self._document.finish_choosing(self._parent)
        work, text = replace(self._project(), in_practice=for_practice and is_project(path)), self._corpus.study

        def write() -> None:
            if is_project(path):
                project.save(work, path)
            else:
                check_target(path, self.corpus_source)
                export.save(export.counts_sheet(work.study.data.counts()), path)

        if not self._finishes(write, path):
            return False
        self._saved = self._saved.after_writing(path, work.study, text)
        self._name_after(path)
        self._is_for_practice = work.in_practice
        message = f"Saved {path}."
        if work.in_practice:
            message += " It opens in Practice."
        elif self.is_modified:
            message += " A CSV file has no place for settings, arcs, kept queries or documents, so those are not saved."
        self._document.said.emit(message)
        return True

    def _finishes(self, write: Callable[[], None], path: Path) -> bool:
        try:
            dialogs.wait_for(self._parent, self._document.worker, f"Saving {path.name}…", write)
        except InputError as error:
            dialogs.report(self._parent, "Not saved", error)
            return False
        return True

    def _name_after(self, path: Path) -> None:
        self._current.title = path.name
        recent.remember(path, self.in_text)
        self.saved.emit()
