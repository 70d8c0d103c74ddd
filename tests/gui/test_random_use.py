"""A seeded stream of whatever a user might do. NBEXPLORER_ACTIONS=3000 or NBEXPLORER_SEEDS=30 makes it a long one."""

import os
import random
from collections import Counter
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QMenu, QPushButton, QWidget

from nbexplorer.core.errors import InputError
from nbexplorer.core.models import fit
from nbexplorer.core.present.intervals import answered
from nbexplorer.core.text.classifier import fit as fit_classifier
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.verdicts import judge
from nbexplorer.gui.workspace.validation.pages import PageSwitch
from nbexplorer.io.samples import first_text, samples
from nbexplorer.io.text.printing import verdict_record
from tests.gui.user import LEFT, NONE, SHIFT
from tests.tables import random_table

ACTIONS = int(os.environ.get("NBEXPLORER_ACTIONS", "150"))
SEEDS = int(os.environ.get("NBEXPLORER_SEEDS", "2"))
TEXTS = ["0", "3", "0.5", "-1", "x", "Y", "<b>", "a, b", ""]
KEYS = [
    "Ctrl+Z",
    "Ctrl+Z",
    "Ctrl+Shift+Z",
    "Ctrl+K",
    "F6",
    "Tab",
    "Right",
    "Down",
    "Del",
    "Esc",
    "Ctrl+C",
    "Ctrl+V",
    "Ctrl+A",
]


class Monkey:
    def __init__(self, user, folder, seed):
        self.user, self.window, self.random = user, user.window, random.Random(seed)
        self.files = [folder / name for name in ("gaps.csv", "bad.csv", "work.nbx")]
        self.files[0].write_text("A;B;C\nx;;p\ny;1;q\ny;2;\n")
        self.files[1].write_text("A,Count\nx,-1\n")
        self.answer_dialog()

    def act(self):
        acts = [self.click] * 8 + [self.key] * 4 + [self.edit, self.command, self.choose, self.turn] * 2
        acts += [self.open, self.drag, self.drag]
        self.random.choice(acts)()
        QApplication.processEvents()  # the worker is not waited for

    def some(self, kind, parent=None):
        found = [w for w in (parent or self.window).findChildren(kind) if w.isVisible() and w.isEnabled()]
        return self.random.choice(found) if found else None

    def answer_dialog(self):
        QTimer.singleShot(3, self.window, self.answer_dialog)  # booked first, since an answer may open another dialog
        if popup := QApplication.activePopupWidget():
            popup.close()
        if dialog := QApplication.activeModalWidget():
            if (field := self.some(QLineEdit, dialog)) and self.random.random() < 0.5:
                QTest.keyClicks(field, self.random.choice(TEXTS))
            if button := self.some(QPushButton, dialog):
                button.click()

    def click(self):
        views = [*self.window.findChildren(QWidget, "qt_scrollarea_viewport")]
        target = self.random.choice([self.some(QAbstractButton)] * 3 + [w for w in views if w.isVisible()][-1:])
        if getattr(target, "text", str)() != "1,000,000":
            at = QPoint(self.random.randrange(max(1, target.width())), self.random.randrange(max(1, target.height())))
            QTest.mouseClick(target, LEFT, self.random.choice([NONE, NONE, SHIFT]), at)

    def drag(self):
        """Across a canvas, a plot or a card: this draws arcs, moves nodes, and drags markers and edges."""
        shown = [w for w in self.window.findChildren(QWidget) if w.isVisible() and w.hasMouseTracking()]
        target = self.random.choice([w for w in shown if min(w.width(), w.height()) > 40] or [self.window])
        start, end = (QPoint(*map(self.random.randrange, target.size().toTuple())) for _ in range(2))
        QTest.mousePress(target, LEFT, NONE, start)
        QTest.mouseMove(target, end)
        QTest.mouseRelease(target, LEFT, NONE, end)

    def key(self):
        QTest.keySequence(QApplication.focusWidget() or self.window, self.random.choice(KEYS))

    def edit(self):
        model = self.window.current.grid.model()
        if model.rowCount():
            self.window.current.grid.go_to(
                self.random.randrange(model.rowCount()), self.random.randrange(model.columnCount())
            )
            cell = self.window.current.grid.currentIndex()
            if cell.flags() & Qt.ItemFlag.ItemIsEditable:
                model.setData(cell, self.random.choice(TEXTS))

    def command(self):
        menu = self.random.choice(self.window.current.menus)
        action = self.random.choice(menu.actions())
        is_huge = "Missing" in action.text() and self.window.document.study.table.configuration_count > 5_000
        if not is_huge and "Folder" not in action.text():  # that dialog is the system's
            action.trigger()

    def choose(self):
        QTest.keyClick(self.some(QComboBox) or self.window, self.random.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        if self.random.random() < 0.3:
            self.random.choice([self.window.counts.model.alpha, self.window.counts.model.beta]).slider.setValue(
                self.random.choice([0, 9])
            )

    def turn(self):
        self.window.current.views.tabs.setCurrentIndex(self.random.randrange(self.window.current.views.tabs.count()))
        if switch := self.some(PageSwitch):
            switch.more.menu().aboutToShow.emit()
            self.random.choice(switch.more.menu().actions()).trigger()
        self.window.document.worker.cancel() if self.random.random() < 0.2 else self.window.grab()

    def open(self):
        self.user.will_choose(self.files[2])
        self.random.choice(
            [
                lambda: self.window.counts.sources.open_sample(self.random.choice(list(samples().values()))),
                lambda: self.window.open(self.random.choice(self.files)),
                lambda: self.window.counts.sources.open_table(random_table(variables=9, rows=3000), "Random"),
                self.window.files.save_as,
                lambda: self.window.switch_to(self.random.choice(["Counts", "Text"])),
            ]
        )()

    def check(self):
        """What is on screen equals a computation from scratch, on a copy of the data."""
        self.window.set_mode("Explore")
        if self.window.current is not self.window.counts:
            return self.check_text()
        self.user.wait()
        study, panel = self.window.document.study, self.window.counts.query
        fresh = replace(study.data)  # which has kept nothing that was worked out
        if panel.message.isVisible() and (panel.line.problem or "Cancelled" in panel.message.text()):
            return False
        try:
            models = fit(fresh, study.settings, study.hidden - {study.model})
            expected = list(answered(models, study.query, study.model, study.interval).report.summaries.values())
        except InputError as error:
            expected = str(error)
        assert expected == (
            panel.message.text() if panel.message.isVisible() else [t.summary for t in panel.tiles.shown]
        )
        return True

    def check_text(self):
        self.window.text.views.tabs.setCurrentIndex(0)  # which pauses any training
        self.user.wait()
        study, on_screen = self.window.corpus.study, self.window.text.message.verdicts
        fresh = Corpus(study.corpus.labels, study.corpus.texts)
        for key, verdict in on_screen.items():
            (expected,) = judge(fit_classifier(fresh, study.words, study.learner(key)), [study.message])
            assert verdict_record(verdict) == verdict_record(expected)
        return bool(on_screen)


def count_widgets(user):
    user.window.switch_to("Counts")
    for sample in ("fruit", "alarm"):  # with a measurement's card; with the Network view and the Probabilities panel
        user.window.document.open(samples()[sample].study, sample)
        user.wait()
    user.window.counts.views.turn_to("Network")
    user.window.document.open(samples()["spam"].study, "Spam")
    for workspace in (user.window.counts, user.window.text):
        views = workspace.views  # each is built on first use
        assert [views[title].accessibleName() for title in views.titles] == views.titles
    user.window.switch_to("Text")
    user.window.corpus.open(first_text().study, "Subject lines")
    user.wait()
    user.window.switch_to("Counts")
    user.window.document.open(samples()["spam"].study, "Spam")
    user.wait()
    user.window.set_mode("Practice")  # each workspace's page is built on first use, too
    for name in ("Text", "Counts"):
        user.window.switch_to(name)
        user.window.practice.next.click()  # which closes any steps
        user.wait()
    user.window.set_mode("Explore")
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return Counter(place_of(widget) for widget in user.window.findChildren(QWidget) if not isinstance(widget, QMenu))


def place_of(widget):
    """The nearest of the program's own classes around the widget."""
    while not type(widget).__module__.startswith("nbexplorer"):
        widget = widget.parent()
    return type(widget).__name__


@pytest.mark.parametrize("seed", range(1, SEEDS + 1))
def test_random_use_raises_nothing_leaks_nothing_and_shows_the_truth(user, tmp_path, seed):
    before, monkey, checks = count_widgets(user), Monkey(user, tmp_path, seed), 0
    for number in range(ACTIONS):
        monkey.act()
        checks += number % 10 == 9 and monkey.check()
    assert checks > ACTIONS // 30
    added = count_widgets(user) - before
    assert added.total() <= 10, added  # a menu or a list may have made its scroll bars
    user.counts.views.tabs.setCurrentIndex(5)  # and the fixture closes the window during this work
