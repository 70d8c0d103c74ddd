"""What is in sight at 1280 x 720 before the user has moved anything."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from nbexplorer.core.basics.formats import number_text
from nbexplorer.gui.counts.views.network.nodes import DETAILED
from nbexplorer.gui.plots.ranking import RankingPlot
from nbexplorer.gui.widgets import painting, theme
from tests.gui.user import LEFT


def rows_in_sight(user):
    return user.grid.viewport().height() // user.grid.rowHeight(0)


def drag_below(user, panel, pixels):
    """Drag the gap under a panel down by so many pixels."""
    handle = panel.parentWidget().handle(1)
    start = handle.rect().center()
    QTest.mousePress(handle, LEFT, pos=start)
    QTest.mouseMove(handle, start + QPoint(0, pixels))
    QTest.mouseRelease(handle, LEFT, pos=start)
    user.wait()


def test_the_table_gets_the_height_that_the_model_panel_can_spare(user):
    assert rows_in_sight(user) >= 6
    user.menu("Samples", "Play tennis")
    user.choose(user.counts.model.shown, "Only Naive Bayes")
    user.wait()
    assert rows_in_sight(user) >= 9
    user.choose(user.counts.model.shown, "All Models")
    user.wait()
    assert user.counts.model.height() == user.counts.model.sizeHint().height()


def test_the_alarm_opens_with_its_beliefs_readable_and_other_views_give_the_room_back(user):
    usual = user.counts.solution.height()
    user.menu("Samples", "Burglar alarm")
    user.wait()
    assert user.counts.views.current.canvas.zoom >= DETAILED
    assert user.counts.solution.isVisible()
    user.tab("Compare")
    assert user.counts.solution.height() == usual


@pytest.mark.slow
def test_heights_that_the_user_chose_stay_until_the_layout_is_reset(user, open_window):
    drag_below(user, user.counts.data, -40)
    drag_below(user, user.counts.views, 20)
    chosen = user.counts.data.height(), user.counts.views.height()
    user.menu("Samples", "Play tennis")
    user.menu("Samples", "Burglar alarm")
    user.menu("Samples", "Spam")
    assert (user.counts.data.height(), user.counts.views.height()) == chosen

    user.window.close()
    user = open_window()
    user.menu("Samples", "Play tennis")
    assert user.counts.data.height() == chosen[0]
    user.menu("View", "Reset Layout")
    assert user.counts.model.height() == pytest.approx(user.counts.model.sizeHint().height(), abs=10)


@pytest.mark.parametrize("height", [690, 720, 880])  # on a screen 720 high, the title bar leaves the window 690
def test_the_first_solution_is_whole_in_a_window_of_any_usual_height(user, height):
    user.resize(1280, height)
    assert user.counts.solution.view.verticalScrollBar().maximum() == 0


@pytest.mark.slow
@pytest.mark.parametrize("is_dragged", [False, True])
@pytest.mark.parametrize("workspace", ["Counts", "Text"])
def test_a_window_that_shrinks_and_grows_again_is_as_it_was(user, workspace, is_dragged):
    user.click(user.window.switch.buttons[workspace])
    current = user.window.current
    if is_dragged:
        drag_below(user, current.views, 30)
        if current is user.counts:
            drag_below(user, current.data, -40)
    before = [panel.size() for panel in current.panels]
    assert current.solution.isVisible()
    for size in ((960, 560), (1100, 670), (1440, 880), (1280, 720)):
        user.resize(*size)
    assert [panel.size() for panel in current.panels] == before


@pytest.mark.slow
def test_heights_that_nobody_chose_are_not_remembered(user, open_window):
    user.window.close()
    user = open_window()
    user.menu("Samples", "Play tennis")
    user.wait()
    assert user.counts.model.height() == pytest.approx(user.counts.model.sizeHint().height(), abs=10)


def test_a_new_network_asks_about_the_first_value_of_its_cause(user):
    user.in_dialog(lambda _: user.type("Disease\t\t\tTest\tpos, neg\tDisease\n"))
    user.menu("File", "New from Probabilities")
    user.type("1%\n80%\n9.6%\n")
    canvas = user.counts.views.current.canvas
    test = canvas.picture.nodes[1]
    user.click(canvas.viewport(), at=canvas.mapFromScene(test.pos() + test.row_rect(0).center()))
    assert user.line == "P(Disease=yes | Test=pos)"
    assert user.answers[-1] == "0.07764"


def test_a_ranking_has_room_for_its_longest_number(user):
    user.tab("Evidence")
    plot = user.counts.views.current.findChild(RankingPlot)
    plot.show_ranking("Information", [("Caps", 0.0008834)], "green")
    user.wait()
    assert plot.point(0.0008834, 0).x() + 4 + painting.width(number_text(0.0008834), theme.font(11)) <= plot.width()
