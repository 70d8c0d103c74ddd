"""A teacher zooms in and out again in the middle of their work. Each window's scale is printed."""

import os
import sys
import traceback
from pathlib import Path

import pytest
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtTest import QTest

from nbexplorer.gui.app import application
from nbexplorer.gui.app.launch import launch
from nbexplorer.gui.files import recovery
from nbexplorer.io import project
from tests.gui.user import User, named

FILE = Path("week.nbx").absolute()


class Waiter:
    def waitUntil(self, is_done):
        while not is_done():
            QTest.qWait(5)


def work_and_zoom_in(user):
    user.will_choose(FILE)
    user.menu("File", "Save")
    user.cell(0, 3)
    user.type("7\n9\n")
    user.press("Ctrl+Z")
    if "crash" not in sys.argv:
        user.tab("Simulate")
        user.click(user.counts.views.current.numbers)
        user.type("0.1 0.2 0.3\n")
        user.tab("Tables")
        user.switch_to("Text")
        user.tab("Train")
        user.click(named(user.window, "Step"))
        user.switch_to("Counts")
        user.press("Ctrl+Shift+P", "Ctrl+PgDown", "Ctrl+G", "Ctrl+G")
        user.type("1/")
    user.press("Ctrl+=", "Ctrl+=")


def go_on_and_zoom_out(user):
    window = user.window
    assert (window.windowTitle(), window.isWindowModified()) == ("week.nbx[*] – nbexplorer", True)
    assert (window.size().toTuple(), QSettings().value("zoom")) == ((1152, 704), 125)
    assert window.files.recovery.path.exists()
    assert window.practice.place.text().startswith("Question 2 of 3")
    assert (window.practice.work.steps.filled, window.practice.work.steps.box.text()) == ([None], "1/")
    user.press("Ctrl+Shift+P")
    assert user.counts.views.current_title == "Tables"
    user.tab("Simulate")
    assert len(user.counts.views.current.simulation.samples) == 1
    user.switch_to("Text")
    assert window.text.steps_in_sight == 1
    user.press("Ctrl+0")


def undo_and_save(user):
    assert user.window.current.name == "Text"
    user.switch_to("Counts")
    user.cell(0, 0)
    user.press("Ctrl+Y")
    assert user.rows[:2] == ["Y Y Y 7", "Y Y N 9"]
    user.press("Ctrl+Z", "Ctrl+Z")
    assert not user.window.isWindowModified()
    user.press("Ctrl+Y", "Ctrl+S")
    assert project.load(FILE).study.table.total == 87
    user.window.close()


def watched_window(new_window=application.new_window):
    if "crash" in sys.argv and len(STEPS) < 3:
        os._exit(9)
    window, step = new_window(), STEPS.pop(0)

    def take_step():
        print(round(window.devicePixelRatioF(), 2))
        try:
            user = User(window, Waiter(), pytest.MonkeyPatch())
            user._activate(window)
            user.wait()
            step(user)
        except Exception:
            traceback.print_exc()
            os._exit(1)

    QTimer.singleShot(50, window, take_step)
    return window


STEPS = [work_and_zoom_in, go_on_and_zoom_out, undo_and_save]

if __name__ == "__main__":
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(Path.cwd()))
    recovery.folder = lambda: Path("recovery").absolute()
    application.new_window = watched_window
    sys.exit(launch(None))
