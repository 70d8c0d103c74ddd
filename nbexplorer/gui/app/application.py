"""What holds for the whole process: its identity, its garbage collection, and its last resort for errors."""

import gc
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QWidget

from nbexplorer.gui.app import menus, zoom
from nbexplorer.gui.app.window import Window
from nbexplorer.gui.widgets import dialogs, painting, theme

if TYPE_CHECKING:
    from nbexplorer.gui.app.handover import Handover


def start(percent: int | None = None) -> "Application":
    _name_the_settings()  # the zoom is read from them before there is an application
    return zoom.start(Application, percent)


def open_window(app: "Application", work: "Handover | Callable[[Window], object]") -> zoom.Zoom:
    """Show a window that takes over an earlier one's work, or else is passed to `work` once it is in sight."""
    prepare(app)
    window = new_window()
    (zooming,) = window.findChildren(zoom.Zoom)

    def begin() -> None:
        if callable(work):
            work(window)
        else:
            zooming.remember()  # only now, so that a zoom that fails is not tried again
        app.open_files_with(window.open)

    if not callable(work):
        work.give_to(window)
    QTimer.singleShot(0, window, begin)
    guard(window)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    window.show()
    if not callable(work):
        window.activateWindow()
    return zooming


def end(app: "Application") -> None:
    """Take the window and the application apart. A font or a picture that outlived them could crash the next."""
    sys.excepthook = sys.__excepthook__  # this and the next two hold the window
    signal.signal(signal.SIGINT, signal.default_int_handler)
    app.open_files_with(None)
    next(each for each in app.topLevelWidgets() if isinstance(each, Window)).deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    painting.forget_fonts()
    theme.font.cache_clear()
    gc.unfreeze()
    gc.collect()
    app.shutdown()


def _name_the_settings() -> None:
    QApplication.setOrganizationName("nbexplorer")
    QApplication.setApplicationName("nbexplorer")


def prepare(app: QApplication) -> None:
    _name_the_settings()
    theme.install(app)


def new_window() -> Window:
    window = Window()
    menus.add_to(window)
    return window


def guard(window: QWidget) -> None:
    """Survive an unexpected exception, and keep the worker thread from upsetting Qt."""
    reporting = False

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        nonlocal reporting
        details = "".join(traceback.format_exception(kind, error, trace))
        print(details, file=sys.stderr)

        def show() -> None:
            nonlocal reporting
            text = f"Something went wrong: {error or kind.__name__}\n\nYour table is unchanged, and can still be saved."
            dialogs.ask(window, "Unexpected error", text, details=details)
            reporting = False

        if not reporting:  # one box, even if every repaint fails
            reporting = True
            QTimer.singleShot(0, window, show)

    sys.excepthook = report
    # A collection on the worker could destroy Qt objects there, so only this thread collects.
    gc.freeze()
    gc.disable()
    timer = QTimer(window, interval=500)
    timer.timeout.connect(_collect)
    timer.start()
    sys.setswitchinterval(0.001)  # a busy worker hands the interpreter back sooner


def _collect() -> None:
    """Collect the oldest generation of garbage that is due, as Python itself would."""
    due = [generation for generation, count in enumerate(gc.get_count()) if count > gc.get_threshold()[generation]]
    if due:
        gc.collect(max(due))


class Application(QApplication):
    """A file that is double-clicked in the Finder or dropped on the Dock waits until the window is free to open it."""

    def __init__(self) -> None:
        # macOS also sends each argument of the process as a file to open, and Qt drops only those that it is given.
        super().__init__([*theme.qt_arguments(), *sys.argv])
        self._wanted: Path | None = None
        self._open: Callable[[Path], object] | None = None
        self._retry = QTimer(self, interval=100)
        self._retry.timeout.connect(self._open_if_free)

    def open_files_with(self, open_file: Callable[[Path], object] | None) -> None:
        self._open = open_file

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._wanted = Path(event.file())  # the window holds one project, so the last of several files wins
            self._retry.start()
            return True
        return super().event(event)

    def _open_if_free(self) -> None:
        if self._open and self._wanted and self.activeModalWidget() is None:
            self._retry.stop()
            self._open(self._wanted)
