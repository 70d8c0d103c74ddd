"""Zooming the whole window, by the factor with which Qt scales everything for a screen.

Qt documents one way to set that factor, the variable QT_SCALE_FACTOR, and reads it only at the start. To change it
while running, this calls the function behind it, which Qt exports but PySide does not wrap.
"""

import ctypes
import os
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6 import QtGui
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QApplication, QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.gui.app.window import SMALLEST
from nbexplorer.gui.widgets import keys

STEPS = (80, 90, 100, 110, 125, 150, 175, 200, 250, 300)  # per cent
ACTUAL = 100
_in_force = ACTUAL


def current() -> int:
    return _in_force


def restore() -> None:
    """Take up the zoom that was last chosen, as far as this screen has room. Call this before the window is made."""
    stored = int(str(QSettings().value("zoom", ACTUAL, int)))
    possible = [step for step in STEPS if step <= stored and _fits(step, QApplication.primaryScreen())]
    percent = max(possible, default=ACTUAL)
    if percent != _in_force and (set_factor := _find_set_factor()):
        _scale(set_factor, percent)


def next_step(direction: int) -> int:
    """Return the next larger zoom, or with a direction of -1 the next smaller one, as far as there is one."""
    return STEPS[max(0, min(STEPS.index(_in_force) + direction, len(STEPS) - 1))]


def change(window: QWidget, percent: int) -> None:
    """Zoom to one of STEPS. The window keeps its place and size on the screen, unless its contents need more."""
    if percent == _in_force:
        return
    if percent > _in_force and not _fits(percent, window.screen()):
        advice = f"{keys.name('F11')} shows the working large."
        raise InputError(f"Any larger, and the window would not fit on this screen. {advice}")
    set_factor = _find_set_factor()
    if set_factor is None:
        raise InputError("This version of Qt can't zoom while it runs. Start with QT_SCALE_FACTOR=1.5, for example.")

    # Qt applies the factor to a window only as it is created, so those on show are taken down and put up again.
    shown = [each for each in QApplication.topLevelWidgets() if each.isVisible() and each is not window]
    size, state, focused = window.size(), window.windowState(), window.focusWidget()
    ratio, place = _in_force / percent, window.pos() - window.screen().geometry().topLeft()
    for each in (*shown, window):
        each.hide()
    window.setWindowState(Qt.WindowState.WindowNoState)  # or setting it again below would do nothing
    for each in QApplication.topLevelWidgets():
        each.destroy()
    _scale(set_factor, percent)
    QSettings().setValue("zoom", percent)
    window.resize(size * ratio)
    window.move(window.screen().geometry().topLeft() + place * ratio)
    window.setWindowState(state)
    for each in (window, *shown):
        each.show()
    window.activateWindow()
    (focused or window).setFocus()


def _fits(percent: int, screen: QtGui.QScreen) -> bool:
    room = screen.availableSize() * (_in_force / percent)
    return percent <= ACTUAL or (SMALLEST.width() <= room.width() and SMALLEST.height() <= room.height())


def _scale(set_factor: Callable[[ctypes.c_double], object], percent: int) -> None:
    global _in_force
    set_factor(ctypes.c_double(float(os.environ.get("QT_SCALE_FACTOR") or 1) * percent / ACTUAL))
    _in_force = percent


def _find_set_factor() -> Callable[[ctypes.c_double], object] | None:
    """Return QHighDpiScaling::setGlobalFactor, by the name that each compiler gives it."""
    if sys.platform == "win32":
        library, name = Path(QtGui.__file__).with_name("Qt6Gui.dll"), "?setGlobalFactor@QHighDpiScaling@@SAXN@Z"
    else:
        library, name = Path(QtGui.__file__), "_ZN15QHighDpiScaling15setGlobalFactorEd"
    try:
        return getattr(ctypes.CDLL(str(library)), name, None)
    except OSError:  # a Qt that is not PySide's own keeps its library elsewhere
        return None
