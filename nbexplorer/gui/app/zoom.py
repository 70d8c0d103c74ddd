"""Zooming the whole window, through QT_SCALE_FACTOR. Qt reads that once, so a new zoom waits for the next start.

The window does not restart itself, which would lose the undo history and any half-worked exercise.
"""

import os
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSettings
from PySide6.QtGui import QKeySequence, QScreen
from PySide6.QtWidgets import QApplication, QMenu

from nbexplorer.gui.app.window import SMALLEST, Window
from nbexplorer.gui.widgets import action, dialogs, keys

A = TypeVar("A", bound=QApplication)

_STEPS = (80, 90, 100, 110, 125, 150, 175, 200, 250, 300)  # per cent
_ACTUAL = 100
_VARIABLE = "QT_SCALE_FACTOR"
_in_force = _ACTUAL


def start(make_application: Callable[[], A]) -> A:
    """Make the application at the zoom that was last chosen, as far as the screen has room."""
    app = _start_at(_remembered(), make_application)
    fitting = _fitting(_in_force, app.primaryScreen())  # only a running application can measure the screen
    if fitting != _in_force:
        app.shutdown()
        app = _start_at(fitting, make_application)
    return app


def add_commands(window: Window, menu: QMenu) -> None:
    action(menu, "Zoom &In", lambda: _step(window, 1), QKeySequence.StandardKey.ZoomIn, "Ctrl+=")
    action(menu, "Zoom &Out", lambda: _step(window, -1), QKeySequence.StandardKey.ZoomOut)
    action(menu, "Actual Si&ze", lambda: _choose(window, _ACTUAL), "Ctrl+0")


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


def _at_next_start(window: Window) -> int:
    return _fitting(_remembered(), window.screen())


def _step(window: Window, direction: int) -> None:
    place = _STEPS.index(_at_next_start(window)) + direction
    percent = _STEPS[max(0, min(place, len(_STEPS) - 1))]
    if _fitting(percent, window.screen()) == percent:
        _choose(window, percent)
    else:
        refusal = f"Any larger, and the window would not fit on this screen. {_advice()}"
        window.current.store.said.emit(f"{_state(window)} {refusal}")


def _choose(window: Window, percent: int) -> None:
    is_first_change = _at_next_start(window) == _in_force != percent
    QSettings().setValue("zoom", percent)
    window.current.store.said.emit(_state(window))
    if is_first_change:  # nothing else on screen has changed, and the status bar is easily missed
        dialogs.ask(window, "Zoom", f"{_state(window)} Quit and open it again to see that.\n\n{_advice()}")


def _state(window: Window) -> str:
    percent = _at_next_start(window)
    if percent == _in_force:
        return f"The zoom is {percent}%."
    return f"The zoom will be {percent}% when nbexplorer next starts."


def _advice() -> str:
    return f"{keys.name('F11')} shows the working large at once."
