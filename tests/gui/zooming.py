"""A teacher zooms in and out again in the middle of their work. Each window's scale is printed."""

import gc
import os
import sys
import traceback
from dataclasses import replace
from pathlib import Path

import pytest
import shiboken6
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QClipboard, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from nbexplorer.gui.app import application
from nbexplorer.gui.app.launch import launch
from nbexplorer.gui.files import recovery
from nbexplorer.io import project
from nbexplorer.io.importing import import_table
from nbexplorer.io.samples import samples
from nbexplorer.io.tables import ReadOptions
from tests.gui.user import User, named

FILE = Path("week.nbx").absolute()
# Plain values, and what describes Qt itself. A font, text layout, icon, pixmap, picture or widget is none of these.
MAY_OUTLIVE_THE_APPLICATION = {
    *("QColor", "QPainterPath", "QPointF", "QRect", "QRectF", "QSize", "QSizeF", "QTransform", "QModelIndex"),
    *("QLocale", "QMetaObject", "QMutex", "QOperatingSystemVersion", "QOperatingSystemVersionBase"),
    "QTimer",  # PySide never frees that of a `singleShot` that was still waiting
}


class Waiter:
    def waitUntil(self, is_done):
        while not is_done():
            QTest.qWait(5)


def work_and_zoom_in(user):
    user.will_choose(FILE)
    user.menu("File", "Save")
    user.press("F8", "F8")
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
    assert user.counts.query.tiles.isVisible()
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


def type_and_zoom_in(user):
    Path("table.csv").write_text("Sky,Wind,Play\n" + "sun,low,yes\nrain,high,no\nsun,high,no\n" * 3)
    Path("notes.tsv").write_text("label\ttext\n" + "good\tfine day\nbad\tawful day\n" * 3)
    user.window.open(Path("table.csv"))
    user.wait()
    user.in_dialog("OK")
    user.counts.sources._read_unasked(without_wind, user.window.files.origin, None)  # as Import Settings ends
    user.wait()
    user.switch_to("Text")
    user.window.open(Path("notes.tsv"))
    user.wait()
    user.in_dialog(lambda form: (user.type(" for week 3\tfine weather"), form.reject()))
    user.menu("Export", "Handout as PDF")
    user.press("Ctrl+F")
    user.type("awful")
    user.switch_to("Counts")
    user.ask("P(Play | Sky=")
    QGuiApplication.clipboard().setText("12")
    user.press("F1")
    user._activate(user.window)
    user.press("Ctrl+Shift+P", "Ctrl+L")
    user.type("P(Sky")
    user.press("Ctrl+=")


def find_it_all_and_see_every_view(user):
    window = user.window
    assert (window.practice.own.line.text(), window.practice.own.isVisible()) == ("P(Sky", True)
    assert (user.line, window.text.corpus.search.text()) == ("P(Play | Sky=", "awful")
    handout = window.text.form("Handout")
    assert handout.title.text().endswith("for week 3")
    assert "fine weather" in handout.messages.toPlainText()
    assert QGuiApplication.clipboard().text() == "12"
    assert window.findChild(QDialog, "help.md").isVisible()
    assert window.files.corpus_reading
    user.press("Ctrl+Shift+P")
    assert window.document.study.schema.names == ("Sky", "Play")
    window.document.history.setIndex(0)
    assert (window.document.study.schema.names, window.files.origin.options) == (("Sky", "Wind", "Play"), ReadOptions())
    for name in ("Text", "Counts"):
        user.switch_to(name)
        for title in window.current.views.titles:
            user.tab(title)
    user.menu("Samples", samples()["sprinkler"].title)
    for command in ("Handout as PDF", "Assignment", "Report as PDF"):
        user.in_dialog(lambda form: (user.wait(), form.grab(), form.reject()))
        user.menu("Export", command)
    user.press("Ctrl+0")


def without_wind(origin):
    return import_table(replace(origin, options=ReadOptions(roles=(("Wind", "left out"),))))


def watched_start(percent, start=application.start):
    """A Qt object that is cached past the end of its application is the usual cause of a crash in the next."""
    if percent:
        alive = (each for each in gc.get_objects() if isinstance(each, shiboken6.Shiboken.Object))
        kinds = {qt_class(each) for each in alive if shiboken6.isValid(each)}
        assert kinds <= MAY_OUTLIVE_THE_APPLICATION, kinds - MAY_OUTLIVE_THE_APPLICATION
    app = start(percent)
    app.clipboard().clear()  # as under X11
    return app


def qt_class(value):
    return next(kind.__name__ for kind in type(value).__mro__ if kind.__module__.startswith("PySide6"))


def watched_window(new_window=application.new_window):
    if "crash" in sys.argv and len(STEPS) < 3:
        os._exit(9)
    window, step = new_window(), STEPS.pop(0)

    def take_step():
        print(round(window.devicePixelRatioF(), 2))
        try:
            with pytest.MonkeyPatch.context() as monkeypatch:
                user = User(window, Waiter(), monkeypatch)
                user._activate(window)
                user.wait()
                step(user)
        except Exception:
            traceback.print_exc()
            os._exit(1)

    QTimer.singleShot(50, window, take_step)
    return window


STEPS = [work_and_zoom_in, go_on_and_zoom_out, undo_and_save]
if "typing" in sys.argv:
    STEPS = [type_and_zoom_in, find_it_all_and_see_every_view, lambda user: user.window.close()]

if __name__ == "__main__":
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(Path.cwd()))
    recovery.folder = lambda: Path("recovery").absolute()
    application.new_window, application.start = watched_window, watched_start
    QClipboard.ownsClipboard = lambda _clipboard: True  # which it never says off screen
    sys.exit(launch(None))
