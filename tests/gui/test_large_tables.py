"""What keeps the window responsive, and its memory bounded, when a table or a paste is large."""

import gc
import threading
import time
import weakref

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from nbexplorer.core.basics import progress
from nbexplorer.gui.counts.panels.table import grid
from nbexplorer.gui.state import store
from nbexplorer.io.cells.escaping import split_block
from tests.tables import random_table

BLOCK = "Y\tN\tY\t2\n" * 20_000


@pytest.fixture
def no_collection():
    """The window collects garbage seldom, so a table must be freed without that."""
    gc.disable()
    yield
    gc.enable()


def test_a_large_paste_is_read_off_the_windows_thread(user, monkeypatch):
    threads = []

    def watched(text):
        threads.append(threading.current_thread())
        return split_block(text)

    monkeypatch.setattr(grid, "split_block", watched)
    QApplication.clipboard().setText(BLOCK)
    user.cell(0, 0)
    user.press("Ctrl+V")
    assert threading.main_thread() not in threads
    assert (len(threads), user.counts.table.total.text()) == (1, "40,000")


@pytest.mark.slow
def test_so_is_a_large_paste_of_documents(user, monkeypatch):
    threads = []

    def watched(text):
        threads.append(threading.current_thread())
        return split_block(text)

    monkeypatch.setattr("nbexplorer.gui.text.panels.corpus.grid.split_block", watched)
    user.window.switch_to("Text")
    QApplication.clipboard().setText("ham\tsee you at lunch\n" * 6_000)
    user.window.current.grid.setFocus()
    user.window.current.grid.go_to(0, 0)
    user.press("Ctrl+V")
    assert threading.main_thread() not in threads
    assert (len(threads), user.window.current.grid.model().rowCount()) == (1, 6_000)


def endless(*_):
    while True:
        progress.report()
        time.sleep(0.001)


@pytest.mark.slow
def test_a_large_paste_can_be_cancelled(user, monkeypatch):
    monkeypatch.setattr(grid, "split_block", endless)
    before = user.rows
    QApplication.clipboard().setText(BLOCK)
    user.cell(0, 0)
    user.in_dialog("Cancel", waiting=True)
    user.press("Ctrl+V")
    assert (user.rows, user.window.status.message.text()) == (before, "Cancelled.")


@pytest.mark.slow
@pytest.mark.parametrize("key", ["Ctrl+V", "Ctrl+C"])
def test_the_only_cancel_in_a_wait_is_the_one_that_works(user, monkeypatch, key):
    user.show(random_table(variables=20, rows=6_000))
    monkeypatch.setattr(grid, "split_block", endless)
    monkeypatch.setattr("nbexplorer.io.export.as_text", endless)
    QApplication.clipboard().setText(BLOCK)
    user.cell(0, 0)
    in_status_bar = []
    user.window.worker.progressed.connect(lambda: in_status_bar.append(user.window.status.progress.isVisible()))
    user.in_dialog("Cancel", waiting=True)
    user.press(key)
    assert set(in_status_bar) == {False}
    assert QApplication.clipboard().text() == BLOCK


def test_the_status_bar_offers_no_cancel_behind_a_dialog(user, qtbot):
    status = user.window.status

    def look(dialog):
        qtbot.waitUntil(lambda: not status.cancel.isVisible())
        dialog.reject()

    user.window.worker.start(user, "Working…", endless, pytest.fail, lambda _: None, slow=True)
    qtbot.waitUntil(status.cancel.isVisible)
    user.in_dialog(look)
    qtbot.keyClick(user.window, Qt.Key.Key_N, Qt.KeyboardModifier.ControlModifier)
    qtbot.waitUntil(status.cancel.isVisible)
    user.click(status.cancel)
    assert not status.progress.isVisible()


@pytest.mark.slow
def test_a_bad_cell_far_down_a_large_paste_is_named(user):
    QApplication.clipboard().setText(BLOCK + "Y\tN\tY\tmany\n")
    user.cell(0, 0)
    user.press("Ctrl+V")
    assert (user.counts.table.total.text(), user.window.status.message.text()) == ("100", "“many” is not a number.")


@pytest.mark.slow
def test_sorts_of_a_large_table_keep_no_copies_and_undo_as_one(user, no_collection):
    table = random_table(variables=20, rows=6_000)
    user.show(table)
    copies = []
    for column in range(4):
        user.grid.sort_by(column, descending=True)
        user.wait()
        copies.append(weakref.ref(user.window.document.study.table))
    assert [copy() is not None for copy in copies] == [False, False, False, True]
    user.menu("Edit", "Undo sort")
    assert user.window.document.study.table is table


@pytest.mark.slow
def test_undo_forgets_its_oldest_steps_to_stay_within_its_memory(user, monkeypatch, no_collection):
    document, table = user.window.document, random_table(variables=9, rows=1_000)
    size = table.units.nbytes + sum(column.nbytes for column in table.columns)
    monkeypatch.setattr(store, "_UNDO_BYTES", 3 * size)
    user.show(table)
    copies = []
    for _ in range(6):
        user.cell(0, 0)
        user.menu("Data", "Remove Rows")
        copies.append(weakref.ref(document.study.table))
    assert [copy() is not None for copy in copies] == [False, False, True, True, True, True]
    user.press(*["Ctrl+Z"] * 6)
    assert document.study.table is copies[2]()
    user.press(*["Ctrl+Shift+Z"] * 3)
    assert len(document.study.table) == len(table) - 6
