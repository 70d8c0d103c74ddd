"""Tab reaches every control of every panel, in both directions."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication

from nbexplorer.core.study.state import Study
from tests.networks import BURGLARY
from tests.tables import table_of


def round_trip(user, key):
    """The widgets that a key visits before it is back where it began."""
    user.window.current.take_focus()
    start, visited = QApplication.focusWidget(), []
    for _ in range(300):
        user.press(key)
        visited.append(QApplication.focusWidget())
        if visited[-1] is start:
            return visited
    raise AssertionError(f"{key} is stuck in {visited[-1].accessibleName()}")


@pytest.mark.slow
@pytest.mark.parametrize("data", [table_of("AB", [("yn", 1), ("ny", 2)]), BURGLARY], ids=["counts", "network"])
def test_tab_goes_round_the_whole_window(user, data):
    user.window.document.open(Study.of(data), "Test")
    user.wait()
    panels = [panel for panel in user.counts.panels if panel.isVisible()]
    for key in ("Tab", "Shift+Backtab"):
        visited = round_trip(user, key)
        assert [panel for panel in panels if not any(map(panel.isAncestorOf, visited))] == []
        buttons = [each for panel in panels for each in panel.findChildren(QAbstractButton)]
        stops = [each for each in buttons if each.isVisible() and each.isEnabled() and not each.group()]
        missed = [each for each in stops if each.focusPolicy() & Qt.FocusPolicy.TabFocus and each not in visited]
        assert [each.accessibleName() or each.text() for each in missed] == []
