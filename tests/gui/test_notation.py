"""The working as a board shows it: the rule first, the verdict last, in fractions, decimals or both."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nbexplorer.gui.workspace.solution import typeset
from tests.gui.user import LEFT, named


def lines(view):
    rows = typeset.lay_out(view.solution, 5000)
    return [" ".join("/".join(piece.texts) for piece in row.pieces) for row in rows]


def test_the_first_screen_has_the_whole_working_from_rule_to_verdict(user):
    user.menu("View", "Reset Layout")  # as for a first start at this size
    view = user.counts.solution.view
    assert lines(view)[0] == "P(Spam | evidence) = P(Spam) · P(evidence | Spam) ÷ P(evidence)"
    assert lines(view)[-1] == "0.03723 > 0.009245, so predict Spam=Y."
    assert typeset.lay_out(view.solution, 600)[-1].pieces[0].style.font.bold()
    assert view.verticalScrollBar().maximum() == 0


def test_the_switch_rewrites_the_working_and_the_copy_and_is_remembered(open_window):
    user = open_window()
    view = user.counts.solution.view
    assert lines(view)[2].endswith("= 47/100 · 25/47 · 7/47 = 7/188 ≈ 0.03723")
    user.click(named(user.window, "Notation: Fractions"))
    assert lines(view)[2].endswith("= 47/100 · 25/47 · 7/47 = 7/188")
    user.click(named(user.window, "Notation: Decimals"))
    assert lines(view)[2].endswith("≈ 0.47 · 0.5319 · 0.1489 ≈ 0.03723")
    user.choose(user.counts.solution.copy_button, "Copy as Text")
    assert "0.47 · 0.5319 · 0.1489" in QApplication.clipboard().text()
    assert lines(open_window().counts.solution.view) == lines(view)


@pytest.mark.slow
def test_text_has_its_own_notation_and_a_form_in_logs(open_window):
    user = open_window()
    user.click(named(user.window, "Notation: Decimals"))
    user.press("Ctrl+Shift+T")
    panel = user.window.text.solution
    assert panel.switch.current == "Both"
    products = lines(panel.view)
    user.click(panel.logs)
    logs = lines(panel.view)
    assert logs[0] == "score(class) = log P(class) + log P(message | class)"
    assert logs[-1].startswith("−")
    assert logs[-1].split(", so ")[1] == products[-1].split(", so ")[1]
    again = open_window()
    again.press("Ctrl+Shift+T")
    assert lines(again.window.text.solution.view) == logs


def smooth_by(user, way):
    """Pick from the menu that the smoothing's label opens."""
    menu = named(user.window, "Way of smoothing").menu()

    def pick():
        action = next(action for action in menu.actions() if action.text().startswith(way))
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())

    QTimer.singleShot(0, pick)
    user.click(named(user.window, "Way of smoothing"))
    user.window.activateWindow()
    QTest.qWaitForWindowActive(user.window)


def test_each_way_of_smoothing_reaches_the_working(user):
    view = user.counts.solution.view
    for way, fraction in (
        ("Laplace", "25 + 1/47 + 1 × 2"),
        ("Another α", "25 + 0.5/47 + 0.5 × 2"),
        ("Mitchell", "25 + 3 × 1/2/47 + 3"),
    ):
        smooth_by(user, way)
        assert fraction in lines(view)[2]
    user.click(named(user.window, "Smoothing m, as a number"))
    user.press("Ctrl+A")
    user.type("10\n")
    spam, ham = 47 * (25 + 5) * (7 + 5) / 57**2, 53 * (1 + 5) * (49 + 5) / 63**2
    assert user.answers[2] == f"{spam / (spam + ham):.4f}"
    smooth_by(user, "None")
    assert (user.answers[2], named(user.window, "Smoothing α, as a number").text()) == ("0.8011", "0")
