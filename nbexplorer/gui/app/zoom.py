"""Zooming the whole window, through QT_SCALE_FACTOR.

Qt reads that only when an application is made, and has no public way to change its scale. So a new zoom ends the
application, and `launch` makes another in the same process, whose window takes over the work.
"""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, QSettings, QThread, QTimer
from PySide6.QtGui import QKeySequence, QScreen
from PySide6.QtWidgets import QApplication, QMenu

from nbexplorer.core.basics.errors import InputError
from nbexplorer.gui.app.window import SMALLEST, Window
from nbexplorer.gui.widgets import action, dialogs, keyboard, keys

if TYPE_CHECKING:
    from nbexplorer.gui.app.handover import Handover

A = TypeVar("A", bound=QApplication)

_STEPS = (80, 90, 100, 110, 125, 150, 175, 200, 250, 300)  # per cent
_ACTUAL = 100
_VARIABLE = "QT_SCALE_FACTOR"
_PAUSE = 500  # milliseconds to wait for another press
_in_force = _ACTUAL


def start(make_application: Callable[[], A], percent: int | None) -> A:
    """Make the application at this zoom, or else at the one that was last chosen, as far as the screen has room."""
    if percent:
        return _start_at(percent, make_application)
    app = _start_at(_remembered(), make_application)
    fitting = _fitting(_in_force, app.primaryScreen())  # only a running application can measure the screen
    if fitting != _in_force:
        app.shutdown()
        app = _start_at(fitting, make_application)
    return app


class Zoom(QObject):
    """A window's zoom commands. Once they have ended the application, `handover` is for the next window."""

    def __init__(self, window: Window, menu: QMenu) -> None:
        super().__init__(window)
        self._window, self._wanted = window, _in_force
        self.handover: Handover | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self._hand_over)
        action(menu, "Zoom &In", lambda: self._step(1), QKeySequence.StandardKey.ZoomIn, "Ctrl+=")
        action(menu, "Zoom &Out", lambda: self._step(-1), QKeySequence.StandardKey.ZoomOut)
        action(menu, "Actual Si&ze", lambda: self._choose(_ACTUAL), "Ctrl+0")

    def remember(self) -> None:
        QSettings().setValue("zoom", self._wanted)
        self._say(f"The zoom is {self._wanted}%.")

    def _step(self, direction: int) -> None:
        place = _STEPS.index(self._wanted) + direction
        percent = _STEPS[max(0, min(place, len(_STEPS) - 1))]
        if direction < 0 or _fitting(percent, self._window.screen()) == percent:
            self._choose(percent)
        else:
            advice = f"{keys.name('F11')} shows the working large."
            self._say(f"Above {self._wanted}%, the window would not fit on this screen. {advice}")

    def _choose(self, percent: int) -> None:
        self._wanted = percent
        if percent == _in_force:
            self._pause.stop()
            self.remember()
        else:
            self._pause.start()
            self._say(f"Zooming to {percent}%…")

    def _hand_over(self) -> None:
        from nbexplorer.gui.app.handover import Handover  # here, so that the window opens sooner

        if not self._window.isVisible():  # it has been closed since
            return
        if self._is_busy():
            self._pause.start()
            return
        keyboard.commit_typing()
        try:
            self.handover = Handover.take_from(self._window, self._wanted, _in_force / self._wanted)
        except InputError as error:
            self._wanted = _in_force
            self._say("")
            dialogs.ask(self._window, "Zoom", f"Save your work before you zoom, as no copy of it can be kept. {error}")
        else:
            QApplication.exit()  # unlike quit, this closes no window, so nothing is asked

    def _is_busy(self) -> bool:
        """Whether a dialog, a menu or a lecture is open, or a file is being read or written."""
        is_covered = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        return bool(is_covered) or QThread.currentThread().loopLevel() > 1 or self._window.worker.has_urgent_work

    def _say(self, text: str) -> None:
        self._window.current.store.said.emit(text)


def _start_at(percent: int, make_application: Callable[[], A]) -> A:
    """The zoom multiplies the user's own factor, which is put back for any program that this one starts."""
    global _in_force
    _in_force, own = percent, os.environ.get(_VARIABLE)
    os.environ[_VARIABLE] = str(_factor(own) * percent / _ACTUAL)
    app = make_application()
    if own is None:
        del os.environ[_VARIABLE]
    else:
        os.environ[_VARIABLE] = own
    return app


def _factor(text: str | None) -> float:
    """Qt ignores a factor that is no number, and so does this."""
    try:
        return float(text or 1)
    except ValueError:
        return 1


def _remembered() -> int:
    stored = str(QSettings().value("zoom"))
    return next((step for step in _STEPS if str(step) == stored), _ACTUAL)


def _fitting(percent: int, screen: QScreen) -> int:
    """Return the largest zoom up to this one at which the window fits the screen. The actual size is always allowed."""
    room = screen.availableSize()
    most = _in_force * min(room.width() / SMALLEST.width(), room.height() / SMALLEST.height())
    return max(step for step in _STEPS if step <= min(percent, max(most, _ACTUAL)))
