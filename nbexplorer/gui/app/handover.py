"""What a window hands to the one that takes its place at another zoom. None of it belongs to Qt's application."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from nbexplorer.gui.app import help
from nbexplorer.gui.app.window import SMALLEST, Window
from nbexplorer.gui.files.commands import Whereabouts
from nbexplorer.gui.practice.page import PracticeProgress
from nbexplorer.gui.state.store import History
from nbexplorer.gui.workspace.frame import Workspace, WorkspaceLayout


@dataclass(frozen=True)
class WindowPlace:
    screen: str  # its name
    frame: QRect  # from the screen's corner, in pixels of the zoom to come
    state: Qt.WindowState

    @classmethod
    def of(cls, window: Window, scale: float) -> Self:
        frame = window.normalGeometry().translated(-window.screen().geometry().topLeft())
        return cls(window.screen().name(), QRect(frame.topLeft() * scale, frame.size() * scale), window.windowState())

    def give_to(self, window: Window) -> None:
        """The window covers the same part of the same screen, unless it now needs more."""
        screen = next((each for each in QGuiApplication.screens() if each.name() == self.screen), window.screen())
        room, frame = screen.availableGeometry(), self.frame.translated(screen.geometry().topLeft())
        frame.setSize(frame.size().expandedTo(SMALLEST).boundedTo(room.size()))
        frame.moveLeft(max(room.left(), min(frame.left(), room.right() + 1 - frame.width())))
        frame.moveTop(max(room.top(), min(frame.top(), room.bottom() + 1 - frame.height())))
        window.setWindowState(Qt.WindowState.WindowNoState)  # it may have opened as it was last closed
        window.setScreen(screen)
        window.setGeometry(frame)
        window.setWindowState(self.state)


@dataclass(frozen=True)
class Handover:
    zoom: int
    place: WindowPlace
    counts: History[Any]
    text: History[Any]
    node: int  # the network's variable whose table is shown
    files: Whereabouts
    recovery_copy: Path | None  # of any unsaved work, which the next start offers if the new window never opens
    arrangements: dict[str, WorkspaceLayout]  # by the names of the workspaces that were built
    practice: dict[str, PracticeProgress]
    workspace: str
    mode: str
    help_pages: list[str]  # that are open
    copied: str  # under X11 and Wayland, what an application has put on the clipboard goes with it

    @classmethod
    def take_from(cls, window: Window, zoom: int, scale: float) -> Self:
        """The window is of no use afterwards. Raises InputError, and takes nothing, if unsaved work can't be copied."""
        recovery_copy = window.files.recovery.hand_over()
        window.worker.shut_down()
        clipboard = QGuiApplication.clipboard()
        return cls(
            zoom,
            WindowPlace.of(window, scale),
            window.document.whole_history(),
            window.corpus.whole_history(),
            window.document.node,
            window.files.whereabouts(),
            recovery_copy,
            {workspace.name: workspace.arrangement() for workspace in window.findChildren(Workspace)},
            {name: page.progress() for name, page in window.practice_pages.items()},
            window.current.name,
            window.mode.current,
            help.open_pages(window),
            clipboard.text() if clipboard.ownsClipboard() else "",
        )

    def give_to(self, window: Window) -> None:
        """This comes before the window is shown, so that Practice never lets an answer be seen."""
        window.document.resume(self.counts)
        window.document.select_node(self.node)
        window.corpus.resume(self.text)
        window.files.resume(self.files)
        for name, arrangement in self.arrangements.items():
            window.workspace(name).resume(arrangement)
        for name, progress in self.practice.items():
            window.practice_page(name).resume(progress)
        window.switch_to(self.workspace)
        window.set_mode(self.mode)
        self.place.give_to(window)
        if self.recovery_copy:
            window.files.recovery.adopt(self.recovery_copy)
        for page in self.help_pages:
            QTimer.singleShot(0, window, partial(help.show_help, window, page))  # once there is a window to be over
        if self.copied and not QGuiApplication.clipboard().text():
            QGuiApplication.clipboard().setText(self.copied)
