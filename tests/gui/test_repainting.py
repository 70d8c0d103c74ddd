"""Only what has changed is repainted, and that leaves the screen as a whole repaint would."""

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from tests.tables import random_table


def on_screen(window):
    image = window.screen().grabWindow(window.winId()).toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.bits(), np.uint32).reshape(image.height(), -1).copy()


def assert_nothing_is_stale(user):
    user.wait()
    user.wait()  # for the paint that the last result asked for
    before = on_screen(user.window)
    for widget in user.window.findChildren(QWidget):  # the window's own repaint would pass over the opaque ones
        widget.update()
    user.wait()
    assert np.argwhere(before != on_screen(user.window)).tolist()[::50] == []


def set_count(user, row, text):
    cells = user.counts.grid.model()
    cells.setData(cells.index(row, cells.columnCount() - 1), text)


@pytest.mark.slow
@pytest.mark.parametrize("is_records", [False, True], ids=["worked solution", "cross-tab"])
def test_edits_leave_nothing_stale(user, is_records, monkeypatch):
    monkeypatch.setattr("nbexplorer.gui.state.worker._PATIENCE", 30)  # or “Working…” could clear a view in between
    if is_records:
        user.show(random_table(variables=9, rows=300))
        user.counts.table.turn_to("Rows")
    user.counts.query.line.clearFocus()  # its cursor blinks
    for row, text in ((0, "21"), (0, "60"), (1, "0"), (2, "7654321"), (3, "0.125")):
        user.wait()
        set_count(user, row, text)
        assert_nothing_is_stale(user)
    user.counts.query.cards.views[1].rows[0].click()
    assert_nothing_is_stale(user)
    for _ in range(3):
        user.window.document.history.undo()
        assert_nothing_is_stale(user)
