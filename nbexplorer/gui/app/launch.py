"""Starting the window, or saying what is missing where Qt would abort."""

import ctypes
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from nbexplorer.core.basics.errors import InputError

if TYPE_CHECKING:
    from nbexplorer.gui.app.window import Window

LINUX_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-xkb1"
)
_INSTALL = f"On Debian or Ubuntu:\n  sudo apt install {LINUX_PACKAGES}"
_NO_DISPLAY = (
    "There is no display to open the window on. Run it from a desktop, or over `ssh -X`. "
    "`nbexplorer query` and `nbexplorer export` need no display."
)


@contextmanager
def needing_qt() -> Iterator[None]:
    """Say what to install if an import fails."""
    try:
        yield
    except ImportError as error:
        advice = _INSTALL if sys.platform == "linux" else "Install nbexplorer again."
        raise InputError(f"Qt can't load: {error}. {advice}") from None


def launch(path: Path | None, then: "Callable[[Window], object] | None" = None) -> int:
    """Open the window on a file, or `then` do something else with it. Each new zoom has a window of its own."""
    with needing_qt():
        from nbexplorer.gui.app import application

    def begin(window: "Window") -> None:
        if then:  # first, since a notebook waits for it, and must not wait for the user too
            then(window)
        window.files.offer_recovery()
        if path:
            window.open(path)

    handover = None
    while True:
        with _explaining_failure():
            app = application.start(handover.zoom if handover else None)
        zoom = application.open_window(app, handover or begin)
        del handover  # or its data would stay in memory when other data is opened
        status, handover = app.exec(), zoom.handover
        if handover is None:
            return status
        del zoom  # which holds the window
        application.end(app)


@contextmanager
def _explaining_failure() -> Iterator[None]:
    """Qt aborts if it can't make an application."""
    from PySide6 import QtCore

    def explain(kind: QtCore.QtMsgType, _context: object, message: str) -> None:
        if kind is QtCore.QtMsgType.QtFatalMsg:
            plugins = Path(QtCore.QLibraryInfo.path(QtCore.QLibraryInfo.LibraryPath.PluginsPath))
            print(f"nbexplorer: {_diagnosis(plugins, message)}", file=sys.stderr, flush=True)
            os._exit(1)  # Qt aborts as soon as this returns

    QtCore.qInstallMessageHandler(explain)
    yield
    QtCore.qInstallMessageHandler(None)


def _diagnosis(plugins: Path, message: str) -> str:
    if sys.platform != "linux" or os.environ.get("QT_QPA_PLATFORM", "xcb") not in ("", "xcb", "wayland"):
        return message.strip()
    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        try:
            ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
        except OSError as error:
            return f"A system library is missing: {error}. {_INSTALL}"
    return _NO_DISPLAY
