"""Lecture mode, worked with the keys that a teacher has."""

import re

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nbexplorer.gui.lecture.screen import Lecture
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.io.samples import samples
from tests.gui.user import LEFT, named, shown


class Room:
    """What the audience sees of a lecture at 1280 x 720."""

    def __init__(self, user):
        user.press("F11")
        self.screen = user.window.findChild(Lecture)
        QTest.qWaitForWindowActive(self.screen)
        self.was_full_screen = self.screen.isFullScreen()
        self.screen.showNormal()
        self.screen.resize(1280, 720)
        user.wait()
        user.wait()
        self.slide, self.table = self.screen.slide, self.screen.slide.lesson.table

    @property
    def working(self):
        """The text of the working, as it is drawn."""
        rows = self.slide.working._rows
        return " ".join("/".join(piece.texts) for row in rows for piece in row.pieces)

    @property
    def lit(self):
        lit = self.table.model().lit
        return [] if lit is None else [cells for cells, on in zip(shown(self.table), lit, strict=True) if on]

    def click(self, widget, at):
        place = self.screen.mapFromScene(widget.mapTo(self.slide, at))
        QTest.mouseClick(self.screen.viewport(), LEFT, pos=place)


@pytest.fixture
def tennis(user):
    user.menu("Samples", "Play tennis")
    return Room(user)


def test_tennis_opens_with_all_three_models_since_its_sparse_joint_is_the_lesson(user):
    user.menu("Samples", "Play tennis")
    assert user.answers == ["undefined", "0.3571", "0.7954"]


def test_all_fourteen_rows_are_in_sight_at_24_pixels(tennis):
    table = tennis.table
    assert tennis.was_full_screen
    assert table.text_size * tennis.screen.transform().m11() >= 24
    assert table.viewport().rect().contains(table.visualRect(table.model().index(13, 5)))
    assert table.rowAt(0) == table.columnAt(0) == 0
    assert tennis.slide.size().toTuple() == (640, 360)
    foot = tennis.slide.foot
    assert painting.width(foot.text(), foot.font()) <= foot.width()


def test_space_reveals_a_line_and_lights_its_rows_and_no_answer_comes_early(user, tennis):
    assert (tennis.working, tennis.lit) == ("", [])
    expected = ["P(evidence | Play)", "0.02057", "0.005291", "0.02586", "0.7954", "so predict Play=no"]
    lit = []
    for count in range(1, len(expected) + 1):
        user.press("Space")
        assert [text for text in expected if text in tennis.working] == expected[:count]
        lit.append([cells[4] for cells in tennis.lit])
    assert lit == [[], ["no"] * 5, ["yes"] * 9, [], [], []]
    working = tennis.slide.working
    assert working.rect().contains(working.centre_of(working._rows[-1].pieces[0]).toPoint())
    bar = working.verticalScrollBar()
    user.press("Up")
    assert bar.value() < bar.maximum()
    user.press("Down")
    assert bar.value() == bar.maximum()


@pytest.mark.slow
def test_a_clicker_steps_through_the_kept_queries_and_back(user, tennis):
    user.press("PgUp", *["PgDown"] * 6)
    whole = tennis.working
    user.press("PgDown")
    assert "Outlook=overcast" in tennis.slide.question.text()
    assert (tennis.working, tennis.slide.place.text()) == ("", "2 of 3 · Naive Bayes")
    user.press("PgUp")
    assert tennis.working == whole
    user.press("PgUp")
    assert "0.7954" in tennis.working
    assert "predict" not in tennis.working
    user.press(*["PgDown"] * 40)
    assert tennis.working.endswith("So the answer is Outlook=sunny, Humidity=high.")


def test_arrows_and_the_mouse_point_at_one_fraction(user, tennis):
    user.press("Space", "Space", "Right", "Right")
    assert [(cells[0], cells[4]) for cells in tennis.lit] == [("sunny", "no")] * 3
    assert tennis.slide.foot.text().startswith("3/5: ")
    user.press("Left")
    assert len(tennis.lit) == 5
    working = tennis.slide.working
    tennis.click(working.viewport(), working.centre_of(working.targets[2]).toPoint())
    assert [(cells[1], cells[4]) for cells in tennis.lit] == [("cool", "no")]


@pytest.mark.slow
def test_counts_stay_editable_and_the_working_follows(user, tennis):
    user.press("Space", "Space", "Tab")
    user.type("3\n")
    assert "7/16 · 5/7 · 1/7 · 6/7 · 3/7" in tennis.working
    assert len(tennis.lit) == 5
    user.press("Tab")
    user.type("9")
    user.press("Esc")  # which gives up the entry, and not the lecture
    assert "7/16" in tennis.working
    tennis.click(tennis.table.viewport(), tennis.table.visualRect(tennis.table.model().index(3, 5)).center())
    user.type("2")
    user.press("PgDown")
    assert "7/17" in tennis.working
    assert "10/17" in tennis.working
    user.press("Ctrl+Z", "Ctrl+Z")
    assert "5/14" in tennis.working


@pytest.mark.slow
def test_the_foot_offers_only_keys_that_work_and_enter_ends_an_edit(user):
    room = Room(user)
    user.press("Tab")
    assert "T tables" not in room.slide.foot.text()
    user.type("25")
    user.press("Down")
    user.type("x\n3")  # a refused entry keeps the cursor
    assert "Enter" in room.slide.foot.text()
    user.type("\nt")
    assert (user.rows[:2], room.table.isVisible()) == (["Y Y Y 25", "Y Y N 3"], False)
    user.press("T")
    assert "T tables" in room.slide.foot.text()
    room.click(room.table.viewport(), room.table.visualRect(room.table.model().index(3, 3)).center())
    assert "Enter" in room.slide.foot.text()


@pytest.mark.parametrize("key", ["Esc", "F11"])
def test_leaving_finds_the_window_as_it_was(user, key):
    user.click(named(user.window, "Joint"))

    def state():
        return user.window.geometry(), user.window.document.study, QApplication.focusWidget(), user.grid.model().lit

    before = state()
    room = Room(user)
    user.press(*["PgDown"] * 12, "Ctrl+Z")
    assert room.slide.lesson.number > 0
    user.press(key)
    QTest.qWaitForWindowActive(user.window)
    assert state() == before
    QTest.qWait(1)
    assert user.window.findChild(Lecture) is None
    user.cell(0, 3)
    user.type("7\n")  # nothing of the lecture is left to hear of this
    assert user.rows[0] == "Y Y Y 7"


def test_the_graph_shades_a_variable_that_is_given_without_a_value(user):
    user.menu("Samples", samples()["alarm"].title)
    user.ask("P(Burglary | Alarm, Earthquake=yes)")
    room = Room(user)
    diagram = room.slide.lesson.graph.diagram
    assert {diagram.names[node] for node in diagram.given} == {"Alarm", "Earthquake"}


def test_a_network_lights_its_given_entries_and_has_a_graph(user):
    user.menu("Samples", samples()["alarm"].title)
    room = Room(user)
    user.press("Space", "Space")
    assert "0.0005922" in room.working
    assert "0.2842" not in room.working
    assert {cell[0] for cell in room.table.model().lit_cells} == set(range(5))
    user.press("G", "Right")
    graph = room.slide.lesson.graph
    assert (graph.isVisible(), room.table.isVisible()) == (True, False)
    assert [graph.diagram.names[variable] for variable in graph.lit] == ["Burglary"]
    picture = graph.grab().toImage()
    colours = {picture.pixelColor(x, y).name() for x in range(0, graph.width(), 4) for y in range(0, graph.height(), 4)}
    assert theme.colours().highlight in colours
    user.press("Tab")
    user.type("0.002\n")
    assert "0.001184" in room.working


@pytest.mark.slow
def test_a_text_lecture_has_the_corpus_the_message_and_the_working(user):
    user.press("Ctrl+Shift+T")
    room = Room(user)
    assert (room.slide.question.text(), room.working) == (f"“{user.window.corpus.study.message}”", "")
    user.press("Space", "Space")
    assert [cells[0] for cells in room.lit] == ["ham"] * 53
    assert "predict" not in room.working
    user.press(*["Space"] * 10)
    assert room.working.endswith("so predict ham.")


def test_no_heading_of_the_tennis_table_is_cut_short(tennis):
    table = tennis.table
    needed = painting.width("Temperature", theme.font(12, bold=True))
    assert table.columnWidth(1) >= needed + 2 * table.padding


def test_a_rule_that_is_too_long_for_the_slide_breaks_before_its_signs(user):
    user.menu("Samples", "Burglar alarm")
    room = Room(user)
    user.press("Space")
    lines = [row.pieces[0].texts[0] for row in room.slide.working._rows]
    assert lines == ["P(Burglary | evidence)", "= P(Burglary) · P(evidence | Burglary)", "÷ P(evidence)"]


@pytest.mark.slow
def test_one_key_contrasts_the_models_and_others_show_their_tables_and_the_plot(user):
    before, room = user.window.document.study, Room(user)
    assert room.slide.total.text() == "Total: 100 cases"
    user.press(*["Space"] * 6, "T")
    assert "0.8011" in room.working
    assert ["P(Free=Y | Spam=Y)", "25/47", "0.5319"] in shown(room.slide.page)
    user.press("M")
    assert room.slide.place.text().endswith("Joint")
    assert room.working.endswith("= 1")
    assert shown(room.slide.page)[0][1:] == ["20/100", "0.2"]
    assert room.slide.page.natural_width <= room.slide.page.width()
    user.press("M", "P")
    assert list(room.slide.page.comparison.series) == ["joint", "independent", "naive_bayes"]
    user.press("Space")
    assert room.slide.page is room.table
    assert "0.47" in room.working
    assert user.window.document.study is before


def test_a_fraction_that_nobody_would_write_needs_fractions_to_be_chosen(user):
    def longest_term():
        room = Room(user)
        user.press(*["Space"] * 5)
        terms = re.findall(r"/(\d+)", room.working)
        user.press("Esc")
        QTest.qWait(1)
        return max(map(len, terms))

    user.menu("Samples", samples()["titanic"].title)
    user.ask("P(Survived=Yes | Sex=Female, Class=Crew)")
    assert longest_term() <= 6
    user.click(named(user.window, "Notation: Fractions"))
    assert longest_term() > 6


@pytest.mark.slow
def test_documents_are_shown_whole_and_training_goes_on_step_by_step(user):
    user.press("Ctrl+Shift+T")
    user.window.text.views.turn_to("Train")
    user.wait()
    user.click(user.window.text.learning.plain, at=QPoint(8, 8))
    user.press("F7", "F7")
    in_the_panel = user.window.text.solution._solution
    room = Room(user)
    index = room.table.model().index(2, 1)
    assert " ".join(lines := room.table.lines_of(index)) == index.data()
    assert room.table.rowHeight(2) >= 15 * len(lines) > 15
    user.press(*["Space"] * 9)
    assert room.slide.working.solution == in_the_panel
    assert room.lit[0][1] in in_the_panel.steps[0].rule
    user.press("Space")
    assert room.slide.question.text() == "Step 3 of gradient descent"


@pytest.mark.slow
def test_the_plot_of_a_simulation_is_its_estimate_settling(user):
    user.tab("Simulate")
    view = user.counts.views.current
    user.click(named(view, "100"))
    estimate = view.tracks.chart.curves[0].y[-1]
    room = Room(user)
    user.press("P")
    assert [curve.y[-1] for curve in room.slide.page.chart.curves] == pytest.approx([estimate, 1325 / 1654])
    user.press("M")
    assert room.slide.page.chart.curves[1].y[-1] == 1  # the joint's
