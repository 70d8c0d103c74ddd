"""A user who does anything at all. It finds the controls by itself, and favours those that it has used least."""

import random
import re
import time
from collections import Counter

import xlsxwriter
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QGraphicsView,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSplitterHandle,
    QTabBar,
    QTextEdit,
    QWidget,
)

from nbexplorer.gui.counts.views.network.arcs import ArcItem
from nbexplorer.gui.counts.views.network.canvas import Canvas
from nbexplorer.gui.lecture.screen import Lecture
from nbexplorer.io.samples import samples
from tests.gui.user import LEFT, NONE, SHIFT
from tests.tables import random_table

TEXTS = ["0", "3", "0.5", "-1", "1/3", "x", "Y", "<b>", "a, b", ""]
KEYS = ["Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+K", "F6", "Tab", "Right", "Down", "Return", "Del", "Esc"]
KEYS += ["Ctrl+C", "Ctrl+V", "Ctrl+A"]
LECTURE_KEYS = ["Space", "Space", "PgDown", "PgUp", "Right", "Left", "Down", "Up", "Tab", "G", "3", "Return", "Ctrl+Z"]
FILES = {
    "gaps.csv": "A;B;C\nx;;p\ny;1;q\ny;2;\n",
    "bad.csv": "A,Count\nx,-1\n",
    "cases.csv": "Free,Caps,Spam\nY,N,Y\nN,N,N\nY,Y,N\n",
    "crosstab.csv": ",blue,brown\nfair,5,2\ndark,1,7\n",
    "numbers.csv": "Age,Ill\n" + "".join(f"{age},{age % 3 == 0}\n" for age in range(20, 29)),
    "notes.tsv": "spam\twin a free prize\nham\tlunch at noon\nspam\tfree lunch\n",
}
FIELDS = (QLineEdit, QPlainTextEdit, QTextEdit)
STEPPED = (QComboBox, QAbstractSpinBox, QAbstractSlider)
CONTROLS = (*FIELDS, *STEPPED, QAbstractButton, QAbstractScrollArea, QTabBar, QSplitterHandle)
# These end the run, take minutes, or change the whole process for the tests that follow.
AVOIDED = ("Quit", "1,000,000", "Zoom In", "Zoom Out", "Dark")


def place_of(thing):
    """The nearest of the program's own classes around a widget or an action."""
    while thing.parent() and not type(thing).__module__.startswith("nbexplorer"):
        thing = thing.parent()
    return type(thing).__name__


def text_of(thing):
    return thing.text().replace("&", "") if isinstance(thing, QAction | QAbstractButton) else ""


def name_of(control):
    """What a control is known by. The cards repeat theirs for each variable, so they go by kind alone."""
    if isinstance(control, QAction):
        return re.sub(r"^(Undo|Redo) .*", r"\1", text_of(control))
    is_on_a_card = place_of(control) in ("ValueRow", "CardView")
    name = text_of(control) or ("" if is_on_a_card else control.accessibleName().partition(":")[0])
    return re.sub(r" \d+$", "", f"{place_of(control)} {type(control).__name__} {name}")  # a form numbers its rows


def is_control(widget):
    return isinstance(widget, CONTROLS) or any("mousePressEvent" in vars(kind) for kind in own_classes(widget))


def own_classes(widget):
    return [kind for kind in type(widget).__mro__ if kind.__module__.startswith("nbexplorer")]


def commands_in(menu):
    """Yield the commands of a menu and its submenus, which are filled as if they had been opened."""
    for action in menu.actions():
        if not (action.isVisible() and action.isEnabled()):
            continue
        if submenu := QMenu.menuInAction(action):
            submenu.aboutToShow.emit()
            yield from commands_in(submenu)
        elif action.text():
            yield action


class Monkey:
    def __init__(self, user, folder, seed, monkeypatch):
        self.user, self.window, self.random = user, user.window, random.Random(seed)
        self.used = Counter()
        self.project = folder / "work.nbx"
        for name, text in FILES.items():
            (folder / name).write_text(text)
        with xlsxwriter.Workbook(folder / "sheets.xlsx") as book:
            for sheet in (book.add_worksheet(), book.add_worksheet()):
                sheet.write_column(0, 0, ["A", "x", "y"])
                sheet.write_column(0, 1, ["B", "p", "q"])
        self.files = [folder / name for name in (*FILES, "sheets.xlsx", "work.nbx")]
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(self.random.choice(self.files)), ""))
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(self.project), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: "")
        self.timer = QTimer(self.window, singleShot=True, interval=3)
        self.timer.timeout.connect(self.answer)
        self.timer.start()

    def stop(self):
        self.timer.stop()

    def act(self):
        acts = [self.use] * 14 + [self.key, self.command, self.turn] * 3 + [self.edit] * 2 + [self.open, self.pause]
        self.random.choice(acts)()
        self.settle()

    def settle(self):
        """Let any menu, dialog or lecture run its course."""
        QApplication.processEvents()  # the worker is not waited for
        while QApplication.activePopupWidget() or QApplication.activeModalWidget():
            time.sleep(0.001)
            QApplication.processEvents()

    def pick(self, things):
        things = [thing for thing in things if text_of(thing) not in AVOIDED]
        if not things:
            return None
        names = list(map(name_of, things))
        (place,) = self.random.choices(range(len(things)), [1 / (1 + self.used[name]) ** 3 for name in names])
        self.used[names[place]] += 1
        return things[place]

    def some(self, parent, kind=QWidget):
        return self.pick(w for w in parent.findChildren(kind) if w.isVisible() and w.isEnabled() and is_control(w))

    def answer(self):
        """Do one thing in the menu, the dialog or the lecture that is open."""
        self.timer.start()  # first, since an answer may open another dialog
        popup, dialog = QApplication.activePopupWidget(), QApplication.activeModalWidget()
        if popup:
            command = self.pick(commands_in(popup)) if isinstance(popup, QMenu) else None
            if command is None:
                self.operate(self.some(popup))
            popup.close()
            if command:
                command.trigger()
        elif isinstance(dialog, Lecture):
            self.lecture(dialog)
        elif dialog:
            self.operate(self.some(dialog, QPushButton if self.random.random() < 0.1 else QWidget))

    def lecture(self, screen):
        luck = self.random.random()
        if luck < 0.04:
            QTest.keyClick(screen, Qt.Key.Key_Escape)
        elif luck < 0.3:
            self.click(screen.viewport())
        else:
            QTest.keySequence(screen, self.random.choice(LECTURE_KEYS))

    def use(self):
        """Use a control, and then perhaps some near it, since one often brings others into sight."""
        control = self.some(self.window)
        near = self.window.practice or self.window.current.views
        goes_on = near.isAncestorOf(control)
        self.operate(control)
        while goes_on and self.random.random() < 0.7:
            self.settle()
            self.pause()
            self.operate(self.some(near))

    def operate(self, control):
        if control is None:
            return
        if isinstance(control, QAbstractButton):
            QTest.mouseClick(control, LEFT, self.random.choice([NONE, NONE, SHIFT]), QPoint(9, control.height() // 2))
        elif isinstance(control, STEPPED):
            QTest.keyClick(control, self.random.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        elif isinstance(control, FIELDS):
            self.type(control)
        else:
            surface = control.viewport() if isinstance(control, QAbstractScrollArea) else control
            self.random.choice([self.click] * 3 + [self.drag] * 2 + [self.double_click, self.right_click])(surface)
            if isinstance(control, Canvas):
                self.select_an_arc(control)
            if isinstance(control, QAbstractItemView) and self.random.random() < 0.3:
                QTest.keyClick(control, Qt.Key.Key_Space)  # which ticks an item

    def select_an_arc(self, canvas):
        """Some buttons wait for one, and an arc is too thin to be hit by chance."""
        if arcs := [item for item in canvas.items() if isinstance(item, ArcItem)]:
            middle = self.random.choice(arcs).curve.pointAtPercent(0.5)
            QTest.mouseClick(canvas.viewport(), LEFT, NONE, canvas.mapFromScene(middle))

    def type(self, field):
        field.setFocus()
        if self.random.random() < 0.7:
            field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Backspace)
        QTest.keyClicks(field, self.random.choice(TEXTS))
        if self.random.random() < 0.5:
            QTest.keyClick(field, Qt.Key.Key_Return)

    def point_in(self, widget):
        """Any point, but in a graph most often one on a node or an arc."""
        view = widget.parent()
        if isinstance(view, QGraphicsView) and view.items() and self.random.random() < 0.6:
            item = self.random.choice(view.items())
            return view.mapFromScene(item.sceneBoundingRect().center())
        return QPoint(self.random.randrange(max(1, widget.width())), self.random.randrange(max(1, widget.height())))

    def click(self, widget):
        QTest.mouseClick(widget, LEFT, self.random.choice([NONE, NONE, SHIFT]), self.point_in(widget))

    def double_click(self, widget):
        QTest.mouseDClick(widget, LEFT, NONE, self.point_in(widget))

    def right_click(self, widget):
        at = self.point_in(widget)
        QApplication.sendEvent(widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at)))

    def drag(self, widget):
        """This draws arcs, moves nodes, selects cells, and drags markers and edges."""
        start, end = self.point_in(widget), self.point_in(widget)
        QTest.mousePress(widget, LEFT, NONE, start)
        QTest.mouseMove(widget, end)
        QTest.mouseRelease(widget, LEFT, NONE, end)

    def key(self):
        QTest.keySequence(QApplication.focusWidget() or self.window, self.random.choice(KEYS))

    def edit(self):
        grid = self.window.current.grid
        model = grid.model()
        if model.rowCount() and grid.isVisible():
            grid.go_to(self.random.randrange(model.rowCount()), self.random.randrange(model.columnCount()))
            if grid.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable:
                model.setData(grid.currentIndex(), self.random.choice(TEXTS))

    def command(self):
        current = self.window.current
        own = [self.window.practice.menu] if self.window.practice else [current.menu, current.views.export.menu()]
        own[-1].aboutToShow.emit()
        action = self.pick(commands_in(self.random.choice([self.window.menuBar(), self.random.choice(own)])))
        is_huge = "Missing" in text_of(action) and self.window.document.study.table.configuration_count > 5_000
        if action and not is_huge:
            action.trigger()

    def turn(self):
        views = self.window.current.views
        views.turn_to(self.random.choice(views.titles))
        self.window.worker.cancel() if self.random.random() < 0.2 else self.window.grab()

    def pause(self):
        """Give the worker a moment, since some controls appear only with its results."""
        deadline = time.monotonic() + 0.5
        while self.window.worker.jobs and time.monotonic() < deadline:
            time.sleep(0.002)
            QApplication.processEvents()

    def show_sample(self, name):
        self.window.switch_to("Counts")
        self.window.document.open(samples()[name].study, name)

    def open(self):
        self.random.choice(
            [
                lambda: self.window.counts.sources.open_sample(self.random.choice(list(samples().values()))),
                lambda: self.window.open(self.random.choice(self.files)),
                lambda: self.window.counts.sources.open_table(random_table(variables=9, rows=3000), "Random"),
                self.window.files.save_as,
                lambda: self.show_sample("alarm"),  # given probabilities, in the Network view
                lambda: self.show_sample("fruit"),  # a measurement with a normal curve
                lambda: self.window.current.sources.import_again(),
                lambda: self.window.switch_to(self.random.choice(["Counts", "Text"])),
                lambda: self.window.resize(*self.random.choice([(960, 560), (1280, 720), (1280, 720)])),
            ]
        )()
