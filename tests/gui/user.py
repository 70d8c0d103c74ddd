"""Works the window with real clicks and keys, and reads what it shows."""

import time
from typing import ClassVar

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QMenu, QMessageBox, QProgressDialog, QWidget

from nbexplorer.core.study.state import Study

LEFT, NONE, SHIFT = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


def named(parent, name):
    """The visible widget with this accessible name, or the button with this text."""
    widgets = [widget for widget in parent.findChildren(QWidget) if widget.isVisible()]
    found = [w for w in widgets if w.accessibleName() == name]
    return (found or [w for w in widgets if isinstance(w, QAbstractButton) and w.text().replace("&", "") == name])[0]


def shown(table):
    """An item view's cells, as text."""
    model = table.model()
    return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]


class User:
    _at_work_in: ClassVar = []  # the dialogs, of any window, in which a step is under way

    def __init__(self, window, qtbot, monkeypatch):
        self.window, self._qtbot, self._monkeypatch = window, qtbot, monkeypatch
        self.counts, self.grid = window.counts, window.counts.grid
        self.messages = []
        self._unanswered = 0
        watch = QTimer(window, interval=1000)
        watch.timeout.connect(self._watch_for_dialogs)
        watch.start()

    def _watch_for_dialogs(self):
        """A dialog that nobody answers fails the test, which would otherwise wait for ever."""
        dialog = QApplication.activeModalWidget()
        is_idle = dialog and not User._at_work_in and not self.window.worker.jobs
        self._unanswered = self._unanswered + 1 if is_idle else 0
        if self._unanswered > 5:
            dialog.reject()
            raise AssertionError(f"Nothing answers the dialog “{dialog.windowTitle()}”.")

    def wait(self):
        deadline = time.monotonic() + 60
        QApplication.processEvents()
        while self.window.document.worker.jobs:
            assert time.monotonic() < deadline
            time.sleep(0.002)  # unlike qWait, this lets the worker run
            QApplication.processEvents()

    def resize(self, width, height):
        self.window.resize(width, height)
        self.wait()
        self.wait()  # a layout that changes asks for another pass
        assert self.window.size().toTuple() == (width, height)

    def click(self, widget, modifier=NONE, at=None):
        QTest.mouseClick(widget, LEFT, modifier, at or widget.rect().center())
        self.wait()

    def type(self, text):
        """A tab or a line end in the text presses Tab or Enter."""
        for character in text:
            key = {"\n": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab}.get(character)
            QTest.keyClick(self._focus(), key) if key else QTest.keyClicks(self._focus(), character)
            QApplication.processEvents()
        self.wait()

    def press(self, *keys):
        for each in keys:
            combination = QKeySequence(each)[0]
            QTest.keyClick(self._focus(), combination.key(), combination.keyboardModifiers())
            self.wait()

    def menu(self, *path):
        """Choose a command from the menu bar, from the Export button, or from File › Samples."""
        if path[0] == "Export":
            self.choose(self.window.current.views.export, *path[1:])
        else:
            self._follow(self.window.menuBar(), ("File", *path) if path[0] == "Samples" else path)

    def choose(self, button, *path):
        """Choose a command from a button's menu."""
        button.menu().aboutToShow.emit()
        self._follow(button.menu(), path)

    def _follow(self, holder, path):
        for text in path:
            action = next(a for a in holder.actions() if a.text().replace("&", "").rstrip("…") == text)
            if holder := QMenu.menuInAction(action):  # after action.menu(), PySide 6.8 takes the menu for deleted
                holder.aboutToShow.emit()
        action.trigger()
        self.wait()
        self._activate(self.window)

    def switch_to(self, workspace):
        self.click(self.window.switch.buttons[workspace])

    def tab(self, title):
        """Click a view's tab, or else More and then the view."""
        tabs = self.window.current.views.tabs
        at = next((at for at in range(tabs.count()) if tabs.tabText(at) == title), tabs.count() - 1)
        self.click(tabs, at=tabs.tabRect(at).center())
        if tabs.more.isVisible():
            action = next(each for each in tabs.more.actions() if each.text().split("\t")[0] == title)
            self.click(tabs.more, at=tabs.more.actionGeometry(action).center())
            self._activate(self.window)

    def cell(self, row, column, modifier=NONE):
        if self.counts.table.variables.isVisible():
            self.click(named(self.window, "Data: Rows"))
        index = self.grid.model().index(row, column)
        self.grid.scrollTo(index)
        self.grid.setFocus()
        self.click(self.grid.viewport(), modifier, self.grid.visualRect(index).center())

    def card(self, name):
        """The variable's card, which is opened if it was folded."""
        card = next(view for view in self.counts.query.cards.views if view.head.name == name)
        if not card.head.is_open:
            self.click(card.head, at=QPoint(10, 10))
        return card

    def role(self, name, role):
        card = self.card(name)
        card.head.setFocus()  # which brings out the roles, as the pointer does
        self.wait()
        self.click(named(card, f"{name}: {role}"))

    def value(self, name, label):
        return next(row for row in self.card(name).rows if row.value.label == label)

    def ask(self, text):
        self.press("Ctrl+L")
        self.counts.query.line.insertPlainText(text)
        self.wait()

    def in_dialog(self, *steps, waiting=False):
        """Run each step on the next modal dialog to open. A step that is a string presses that button.

        The dialog that shows the progress of awaited work counts only with `waiting`.
        """
        steps = list(steps)

        def look():
            dialog = QApplication.activeModalWidget()
            # While work is awaited, the active dialog is the form that started it, and later one with a progress bar.
            is_awaited = isinstance(dialog, QProgressDialog) or any(job.is_awaited for job in self.window.worker.jobs)
            if dialog is None or dialog in User._at_work_in or (is_awaited and not waiting):
                return QTimer.singleShot(5, self.window, look)
            step = steps.pop(0)
            User._at_work_in.append(dialog)
            try:
                self._activate(dialog)
                if isinstance(dialog, QMessageBox):
                    self.messages.append(dialog.text())
                QTest.mouseClick(named(dialog, step), LEFT) if isinstance(step, str) else step(dialog)
            except BaseException:
                dialog.reject()
                raise
            finally:
                User._at_work_in.remove(dialog)
            return QTimer.singleShot(5, self.window, look) if steps else None

        QTimer.singleShot(0, self.window, look)

    def will_choose(self, path):
        """The system's file dialog can't be clicked from here."""
        for method in ("getOpenFileName", "getSaveFileName"):
            self._monkeypatch.setattr(QFileDialog, method, lambda *_: (str(path), ""))

    def open(self, path):
        self.will_choose(path)
        self.menu("File", "Open")

    def show(self, table):
        self.window.document.open(Study.of(table), "Test")
        self.wait()

    @property
    def answers(self):
        return [tile.summary.headline for tile in self.counts.query.tiles.shown]

    @property
    def line(self):
        return self.counts.query.line.toPlainText()

    @property
    def rows(self):
        return [" ".join(cells) for cells in shown(self.grid)]

    def _focus(self):
        return QApplication.activePopupWidget() or QApplication.focusWidget() or self.window

    def _activate(self, window):
        if window.isVisible() and not window.isActiveWindow():
            window.activateWindow()
            self._qtbot.waitUntil(window.isActiveWindow)
