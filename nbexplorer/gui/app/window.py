"""The main window: two workspaces under one menu bar, with one project between them."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QSettings, QSize, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QUndoGroup
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from nbexplorer.core.data.table import CountTable
from nbexplorer.core.study.state import Study
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.workspace import CountsWorkspace
from nbexplorer.gui.files.commands import Files
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.state.worker import Worker
from nbexplorer.gui.widgets import dialogs, keyboard, theme
from nbexplorer.gui.workspace.frame import Workspace, stored_state
from nbexplorer.gui.workspace.status import StatusBar
from nbexplorer.io import networks, project
from nbexplorer.io.samples import first_text, samples
from nbexplorer.io.tables import SUFFIXES

if TYPE_CHECKING:
    from nbexplorer.gui.practice.page import PracticePage
    from nbexplorer.gui.text.workspace import TextWorkspace

EXPLORE, PRACTICE = "Explore", "Practice"
SMALLEST = QSize(940, 540)  # one side column, a folded one and the views


class Window(QMainWindow):
    switched = Signal()  # to another workspace, or between Explore and Practice

    def __init__(self) -> None:
        super().__init__()
        self.scheme = str(QSettings().value("scheme", theme.SCHEMES[0]))
        self.worker, first = Worker(self), samples()["spam"]
        self.document = Document(self, self.worker, first.study)
        self.corpus = Store(self, self.worker, first_text().study)
        self.files = Files(self, self.document, self.corpus)
        self.history = QUndoGroup(self)
        self.counts = CountsWorkspace(self.document, self.files)
        self.current: Workspace = self.counts
        self.switch = widgets.Segments("Workspace", ("Counts", "Text"))
        self.mode = widgets.Segments("Mode", (EXPLORE, PRACTICE))
        self.practice: PracticePage | None = None  # the page that stands in for the current workspace
        self.practice_pages: dict[str, PracticePage] = {}
        self.status = StatusBar(self.document, self.corpus)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.counts)
        self.setCentralWidget(self._stack)
        self.setStatusBar(self.status)
        theme.apply(self.scheme)  # only now: a style sheet is worked out again each time a widget gets a new parent
        self.setAcceptDrops(True)
        self.setMinimumSize(SMALLEST)  # or Qt would refuse to shrink the window before a side has folded

        for store in (self.document, self.corpus):
            self.history.addStack(store.history)
            store.changed.connect(self._show_title)
        self.files.saved.connect(self._show_title)
        self.files.workspace_wanted.connect(self.switch_to)
        self.files.practice_wanted.connect(lambda: self.set_mode(PRACTICE))
        self.counts.sources.text_wanted.connect(self._open_as_text)
        self.switch.chosen.connect(self.switch_to)
        self.mode.chosen.connect(self.set_mode)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        if not self.restoreGeometry(stored_state("geometry")):
            room = self.screen().availableSize()
            self.resize(min(1440, room.width()), min(880, room.height() - 30))
        self.counts.sources.open_sample(first)
        self.counts.restore_layout()
        self.switch_to(self.counts.name)

    @cached_property
    def text(self) -> "TextWorkspace":
        """The Text workspace, which is built when it is first wanted so that the window opens sooner."""
        from nbexplorer.gui.text.workspace import TextWorkspace

        workspace = TextWorkspace(self.corpus, self.files)
        workspace.counts_made.connect(self._take_counts)
        self._stack.addWidget(workspace)
        workspace.restore_layout()
        return workspace

    def workspace(self, name: str) -> Workspace:
        return self.counts if name == self.counts.name else self.text

    def switch_to(self, name: str) -> None:
        self.current = self.workspace(name)
        self.files.in_text = self.current is not self.counts
        self.switch.choose(name)
        self._show_page()
        self.history.setActiveStack(self.current.store.history)
        (self.practice or self.current).take_focus()
        self._show_title()
        self.switched.emit()

    def set_mode(self, mode: str) -> None:
        """Practice hides the workspace and changes nothing in it, so Explore finds it as it was."""
        keyboard.commit_typing()
        if mode == PRACTICE:  # a late choice would take away the student's work
            self.document.finish_choosing(self)
        self.mode.choose(mode)
        self.status.message.setText("")
        self._show_page()
        if self.practice:
            self.practice.take_focus()
        self.switched.emit()

    def choose_and_open(self) -> None:
        endings = [project.SUFFIX, *SUFFIXES, *networks.FORMATS]
        if self.current is not self.counts:
            endings = []  # a corpus often has no ending
        if path := dialogs.choose_to_open(self, "Open", endings):
            self.open(path)

    def open(self, path: Path) -> None:
        """Open a project, a network, a folder (which is a corpus), or a file for the current workspace."""
        dialogs.start_beside(path.absolute())
        if project.is_project(path):
            self.files.open_project(path.absolute())
            return
        if path.is_dir():
            self.switch_to("Text")
        elif networks.is_network(path):
            self.counts.sources.open_network(path.absolute())
            return
        self.current.sources.open(path.absolute())

    def set_scheme(self, scheme: str) -> None:
        self.scheme = scheme
        QSettings().setValue("scheme", scheme)
        theme.apply(scheme)

    def shut_down(self) -> None:
        self.worker.shut_down()
        self.files.recovery.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_discard():
            event.ignore()
            return
        QSettings().setValue("geometry", self.saveGeometry())
        for workspace in self.findChildren(Workspace):
            workspace.save_layout()
        self.shut_down()
        event.accept()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            QTimer.singleShot(0, self, lambda: self.open(path))  # let the drag end before any question

    def _take_counts(self, table: CountTable, title: str) -> None:
        if self.counts.sources.open_table(table, title):
            self.switch_to(self.counts.name)

    def _open_as_text(self, path: Path, encoding: str | None) -> None:
        self.switch_to("Text")
        self.text.sources.open(path, encoding)

    def _show_page(self) -> None:
        self.practice = self.practice_page(self.current.name) if self.mode.current == PRACTICE else None
        widgets.show_page(self._stack, self.practice or self.current)

    def practice_page(self, name: str) -> "PracticePage":
        """Return a workspace's page, which is built when it is first wanted."""
        from nbexplorer.gui.practice.page import PracticePage
        from nbexplorer.present.practice_subjects import CountSubject, EmSubject
        from nbexplorer.present.text_subject import TextSubject

        def count_subject(study: Study) -> CountSubject | EmSubject:
            if step := self.document.em_step:
                return EmSubject(study, step.hidden, step.number)
            return CountSubject(study, self.document.method)

        def text_subject(study: TextStudy) -> TextSubject:
            steps = self.text.steps_in_sight
            return TextSubject(study) if steps is None else TextSubject.in_training(study, steps)

        if name not in self.practice_pages:
            subject = count_subject if name == self.counts.name else text_subject
            self.practice_pages[name] = PracticePage(self.workspace(name).store, subject)
            self._stack.addWidget(self.practice_pages[name])
        return self.practice_pages[name]

    def _follow_system(self) -> None:
        theme.apply(self.scheme)

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.current.store.title}[*] – nbexplorer")
        modified = bool(self.files.unsaved(self.current is self.counts, self.current is not self.counts))
        if modified != self.isWindowModified():  # Qt would tell the window system each time
            self.setWindowModified(modified)


def _dropped_file(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)
