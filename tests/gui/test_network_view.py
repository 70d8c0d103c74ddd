"""The editor of the network's arcs, and the ways into it from the Model panel and from Fit."""

import csv
import itertools
import math
import threading
import time
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nbexplorer.core.basics import limits, progress
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.models import learning
from nbexplorer.core.study import arc_edits
from nbexplorer.core.study.state import Study
from nbexplorer.gui.counts.panels.solution import QuerySolution
from nbexplorer.gui.counts.views.network.nodes import DETAILED
from nbexplorer.io.networks import read_network
from nbexplorer.present.evidence import frequencies_caption
from tests.gui.user import LEFT, NONE, SHIFT, User, named, shown
from tests.networks import BURGLARY, network_of, random_network
from tests.tables import random_table, table_of

NAIVE_BAYES = {("C", "A"), ("C", "B"), ("C", "D")}
# A and B nearly always agree, whatever the class C. D depends on the class alone.
COUNTS = {
    (a, b, d, c): (18 if a == b else 1) * (3 if a == c else 1) * (2 if d == c else 1)
    for a, b, d, c in itertools.product("yn", repeat=4)
}


class Editor(User):
    @property
    def view(self):
        return self.counts.views["Network"]

    @property
    def study(self):
        return self.window.document.study

    @property
    def arcs(self):
        """The arcs on the canvas, which must be the study's."""
        picture = self.view.canvas.picture
        drawn = {picture.names_of(edge) for edge in picture.arcs}
        assert drawn == set(arc_edits.arcs_in(self.study))
        return drawn

    def node(self, name):
        return next(node for node in self.view.canvas.picture.nodes if node.name == name)

    def head(self, name):
        node = self.node(name)
        return self.view.canvas.mapFromScene(QPointF(node.x(), node.frame.top() + 14))

    def dot(self, name):
        return self.view.canvas.mapFromScene(self.node(name).dot)

    def click_at(self, point, modifier=NONE):
        self.click(self.view.canvas.viewport(), modifier, point)

    def click_value(self, name, row, modifier=NONE):
        node = self.node(name)
        self.click_at(self.view.canvas.mapFromScene(node.pos() + node.row_rect(row).center()), modifier)

    def click_arc(self, source, target):
        arc = self.view.canvas.picture.arcs[self.node(source).column, self.node(target).column]
        self.click_at(self.view.canvas.mapFromScene(arc.curve.pointAtPercent(0.5)))

    def drag(self, start, end):
        viewport = self.view.canvas.viewport()
        QTest.mousePress(viewport, LEFT, NONE, start)
        for point in ((start + end) / 2, end):
            QTest.mouseMove(viewport, point)
        QTest.mouseRelease(viewport, LEFT, NONE, end)
        self.wait()

    def choose_from(self, button, text):
        menu = button.menu()
        menu.popup(button.mapToGlobal(QPoint()))
        action = next(action for action in menu.actions() if action.text().startswith(text))
        self.click(menu, at=menu.actionGeometry(action).center())
        self._activate(self.window)

    def belief(self, name):
        return self.node(name).belief(0)


@pytest.fixture
def editor(open_window):
    user = open_window(Editor)
    user.resize(1440, 860)
    user.show(table_of("ABDC", list(COUNTS.items())))
    return user


@pytest.fixture
def counted(editor):
    editor.click(named(editor.window, "Add a network"))
    return editor


@pytest.fixture
def alarm(editor):
    editor.window.document.open(Study.of(BURGLARY, "B"), "Alarm")
    editor.wait()
    return editor


def bic_by_hand(arcs):
    total, n = 0, sum(COUNTS.values())
    for child in "ABDC":
        parents = [source for source, target in arcs if target == child]

        def count(names, case):
            places = ["ABDC".index(name) for name in names]
            return sum(k for other, k in COUNTS.items() if all(other[at] == case[at] for at in places))

        total -= 2 * sum(k * math.log(count([child, *parents], x) / count(parents, x)) for x, k in COUNTS.items())
        total += 2 ** len(parents) * math.log(n)
    return total


def test_the_tab_is_there_only_while_there_is_a_network(editor):
    views, panel = editor.counts.views, editor.counts.model
    assert "Network" not in views.titles
    editor.click(panel.graph)
    editor.click(named(panel, "Add a network"))
    assert (views.titles[0], views.current_title, editor.arcs) == ("Network", "Network", NAIVE_BAYES)
    assert editor.answers[3] == editor.answers[2]
    editor.tab("Fit")
    editor.click(panel.graph)
    assert views.current_title == "Network"
    editor.click(named(panel, "Remove the network"))
    assert ("Network" in views.titles, len(editor.answers)) == (False, 3)
    editor.press("Ctrl+Z")
    assert views.titles[0] == "Network"


def test_dragging_adds_an_arc_and_every_number_follows(counted):
    counted.ask("P(A=y | B=y, C=y)")
    before = counted.view.canvas.picture.positions
    counted.drag(counted.dot("A"), counted.head("B"))
    assert counted.arcs == {*NAIVE_BAYES, ("A", "B")}
    assert counted.view.canvas.picture.positions == before
    assert counted.view.score.text() == f"BIC {bic_by_hand(counted.arcs):,.1f}"
    assert counted.counts.model.buttons["network"].parameters == "9 parameters"
    assert (counted.answers[3], counted.belief("A")) == (f"{54 / 55:.4f}", f"{54 / 55:.3f}")
    counted.drag(counted.head("D"), counted.head("B"))
    assert ("D", "B") in counted.arcs
    assert counted.view.canvas.picture.positions == before
    counted.press("Ctrl+Z", "Ctrl+Z")
    assert counted.arcs == NAIVE_BAYES


def test_a_cycle_is_refused_by_name(counted):
    counted.drag(counted.dot("A"), counted.head("B"))
    before = counted.study
    counted.drag(counted.dot("B"), counted.head("A"))
    assert counted.view.problem.isVisible()
    assert counted.view.problem.text().endswith("A → B → A.")
    counted.click_arc("C", "B")
    counted.press("R")
    assert counted.view.problem.text().endswith("A → B → C → A.")
    assert counted.study is before


def test_an_arc_is_chosen_and_then_reversed_or_deleted(counted):
    assert not counted.view.delete.isVisible()
    counted.click_arc("C", "A")
    counted.click(counted.view.reverse)
    assert counted.arcs == {("A", "C"), ("C", "B"), ("C", "D")}
    counted.click(counted.view.delete)
    assert counted.arcs == {("C", "B"), ("C", "D")}
    assert not counted.view.delete.isVisible()


def test_variables_are_moved_clear_of_each_other_and_arranged_again(counted):
    picture = counted.view.canvas.picture
    layered, start = picture.positions, counted.head("C")
    counted.drag(start, start + QPoint(150, 0))
    assert counted.node("C").x() == pytest.approx(dict(layered)["C"][0] + 150 / counted.view.canvas.zoom, abs=2)
    assert counted.study.positions == picture.positions
    counted.drag(counted.head("C"), counted.head("B") - QPoint(0, 30))
    assert not counted.node("C").frame.intersects(counted.node("B").frame)
    counted.click(named(counted.view, "Arrange"))
    assert (picture.positions, counted.study.positions) == (layered, ())


def test_the_keyboard_does_it_all(counted):
    counted.view.canvas.setFocus(Qt.FocusReason.TabFocusReason)
    picture = counted.view.canvas.picture
    assert picture.chosen.name == "C"
    counted.press("Down", "Left", "A", "Right", "Return")
    assert counted.arcs == {*NAIVE_BAYES, ("A", "B")}
    counted.press("A", "Right", "Esc", "Down", "Down", "E", "R")
    assert counted.arcs == {*NAIVE_BAYES, ("B", "A")}
    counted.press("Del")
    assert counted.arcs == NAIVE_BAYES
    y = counted.node("B").y()
    counted.press("Shift+Down", "Shift+Down")
    assert dict(counted.study.positions)["B"][1] == y + 40
    counted.press("Ctrl+Z")
    assert counted.node("B").y() == y
    values = counted.study.schema.variable("B").values
    counted.press("V", "V", "Space")
    assert counted.line == f"P(C | B={values[1]})"
    counted.press("Space", "Shift+Space")
    assert counted.belief("B") == "1"
    counted.press("Left", "Q")
    assert counted.line.startswith(f"P({picture.chosen.name} | B")
    assert counted.counts.data.node.heading.text() == f"P({picture.chosen.name} | C)" != "P(C | C)"


@pytest.mark.slow
def test_starting_from_other_arcs(counted):
    start_from = counted.view.start_from
    counted.choose_from(start_from, "No Arcs")
    assert counted.arcs == set()
    for method, title in learning.METHODS.items():
        counted.choose_from(start_from, title)
        assert {"A", "B"} in map(set, counted.arcs)
        assert counted.study.settings.learn == method
    counted.click_arc(*min(counted.arcs))
    counted.press("Del")
    assert counted.study.settings.learn is None
    counted.choose_from(start_from, "Naive Bayes")
    assert counted.arcs == NAIVE_BAYES


@pytest.mark.slow
def test_learning_can_be_cancelled(counted, monkeypatch):
    def learn_for_ever(*_):
        assert threading.current_thread() is not threading.main_thread()
        while True:
            progress.report()
            time.sleep(0.01)

    monkeypatch.setattr(learning, "learn", learn_for_ever)
    before = counted.study
    counted.in_dialog("Cancel", waiting=True)
    counted.choose_from(counted.view.start_from, "Search")
    assert counted.study is before


def test_only_arcs_that_could_point_either_way_are_hollow(counted):
    picture = counted.view.canvas.picture
    assert all(arc.is_hollow for arc in picture.arcs.values())
    assert "Hollow arrowheads" in counted.view.caption.text()
    for name in "AB":
        counted.click_arc("C", name)
        counted.press("R")
    assert not any(arc.is_hollow for arc in picture.arcs.values())
    assert "Hollow" not in counted.view.caption.text()


def arcs_that_are(editor, emphasis):
    picture = editor.view.canvas.picture
    return {picture.names_of(edge) for edge, arc in picture.arcs.items() if arc.emphasis.name == emphasis}


def test_explaining_away(alarm):
    assert alarm.counts.views.current is alarm.view
    assert alarm.view.caption.text() == ""
    alarm.ask("P(B)")
    alarm.click_value("J", 0)
    alarm.click_value("M", 0)
    assert (alarm.line, alarm.belief("B"), alarm.belief("E")) == ("P(B | J=y, M=y)", "0.284", "0.176")
    alarm.click_value("E", 1, SHIFT)
    assert alarm.belief("B") == "0.003"
    assert alarm.node("E").describe() == "E, given\ny: 1\nn: 0"


def test_a_node_is_asked_about_alone_or_with_others(alarm):
    def click_tag(name, modifier=NONE):
        node = alarm.node(name)
        alarm.click_at(alarm.view.canvas.mapFromScene(node.pos() + node.tag_rect.center()), modifier)

    alarm.ask("P(B | J=y, M=y)")
    click_tag("M")
    assert alarm.line == "P(M | J=y)"
    click_tag("E", SHIFT)
    assert alarm.line == "P(E, M | J=y)"
    click_tag("M", SHIFT)
    assert alarm.line == "P(E | J=y)"


def test_a_question_of_independence_brings_out_its_path(alarm):
    alarm.ask("B _|_ E")
    assert (alarm.node("A").is_blocker, arcs_that_are(alarm, "BLOCKED")) == (True, {("B", "A"), ("E", "A")})
    alarm.click_value("J", 0)
    assert (alarm.node("A").is_blocker, arcs_that_are(alarm, "OPEN")) == (False, {("B", "A"), ("E", "A")})
    alarm.ask("P(B | E, A)")
    assert (alarm.view.caption.text(), arcs_that_are(alarm, "OPEN")) == ("The bars pool the groups of E and A.", set())


def test_the_most_probable_explanation_is_marked_though_it_is_not_each_likeliest_value(editor):
    editor.show(network_of(A=("yn", "", ["0.4 0.6"]), B=("yn", "A", ["0.9 0.1", "0.5 0.5"]), C=("yn", "", ["1/2 1/2"])))
    editor.ask("argmax P(* | C=n)")
    assert [node.explained for node in editor.view.canvas.picture.nodes] == [0, 0, None]  # 0.36, against 0.3
    assert "most probable explanation." in editor.view.caption.text()
    editor.ask("P(A)")
    assert [node.explained for node in editor.view.canvas.picture.nodes] == [None] * 3


def test_a_counted_variable_shows_its_estimated_table(counted):
    counted.click_at(counted.head("D"))
    panel = counted.counts.data.node
    assert (panel.heading.text(), panel.estimates.isVisible()) == ("P(D | C)", True)
    assert sorted(row[1:] for row in shown(panel.estimates)) == [
        ["0.3333", "0.6667", "228"],
        ["0.6667", "0.3333", "228"],
    ]


def test_a_variable_is_added_and_its_table_typed_from_the_graph(alarm):
    alarm.in_dialog(lambda _: alarm.type("Radio\t\tE\n"))
    alarm.click(named(alarm.view, "+ Variable"))
    alarm._activate(alarm.window)
    alarm.type("0.9\n")
    assert alarm.study.data.tables[5][0][0] == Fraction("0.9")
    assert alarm.view.canvas.picture.chosen.name == "Radio"
    alarm.click_at(alarm.head("E"))
    alarm.press("T")
    alarm.type("1/4\n")
    assert (alarm.belief("E"), alarm.view.canvas.picture.chosen.name) == ("0.250", "Radio")  # not all typed yet


def arcs_behind_nodes(picture):
    inner = {node.column: node.frame.adjusted(3, 3, -3, -3) for node in picture.nodes}  # the corners are round
    points = {edge: [arc.curve.pointAtPercent(at / 100) for at in range(101)] for edge, arc in picture.arcs.items()}
    return [(edge, node) for edge in points for node in inner if any(map(inner[node].contains, points[edge]))]


def test_arcs_make_way_for_a_node_that_is_dragged_onto_them(alarm):
    canvas, picture = alarm.view.canvas, alarm.view.canvas.picture
    alarm.drag(alarm.head("B"), alarm.head("B") - QPoint(330, 0))
    canvas.fit()
    straight = picture.arcs[0, 2].curve
    middle = straight.pointAtPercent(0.45)
    end = canvas.mapFromScene(middle - QPointF(0, 18))
    QTest.mousePress(canvas.viewport(), LEFT, NONE, alarm.head("J"))
    QTest.mouseMove(canvas.viewport(), end)
    assert alarm.node("J").frame.contains(middle)
    assert not arcs_behind_nodes(picture)
    QTest.mouseRelease(canvas.viewport(), LEFT, NONE, end)
    assert not arcs_behind_nodes(picture)
    canvas.zoom_by(0.4)
    assert not arcs_behind_nodes(picture)
    assert picture.arcs[0, 2].curve.pointAtPercent(1) != straight.pointAtPercent(1)


@pytest.mark.slow
def test_twenty_variables_show_their_bars_on_a_laptop(editor):
    editor.resize(1366, 740)
    editor.show(random_network(1, 20, most_parents=2, weights=(1, 2), sizes=(2, 3)))
    canvas = editor.view.canvas
    assert canvas.zoom >= DETAILED
    assert all(canvas.in_sight.contains(node.frame) for node in canvas.picture.nodes)
    assert not arcs_behind_nodes(canvas.picture)


def test_reversing_given_probabilities_keeps_the_answers_and_says_how(alarm):
    alarm.ask("P(B=y | J=y, M=y)")
    alarm.click_arc("A", "J")
    alarm.click(alarm.view.reverse)
    assert alarm.answers[-1] == "0.2842"
    assert alarm.arcs >= {("J", "A"), ("B", "J"), ("E", "J")}
    assert "added B → J and E → J, and recomputed the tables of A and J" in alarm.view.caption.text()
    assert alarm.study.data.untyped
    assert alarm.node("B").y() < alarm.node("J").y() < alarm.node("A").y()
    alarm.press("Ctrl+Z")
    assert alarm.study.data.same_as(BURGLARY)
    assert "recomputed" not in alarm.view.caption.text()


def test_the_working_offers_smoothing_for_a_row_with_no_cases(editor):
    editor.show(table_of("ABC", [(tuple(x), 2) for x in ("yyy", "ynn", "nyy")]))
    editor.window.document.apply("arcs", editor.study.with_arcs([("A", "C"), ("B", "C")]))
    panel = editor.window.findChild(QuerySolution)
    editor.ask("P(C=y | A=y, B=n)")
    assert not panel.remedy.isVisible()
    editor.ask("P(C=y | A=n, B=n)")
    assert "P(C | A=n, B=n) has no cases" in panel.view.accessibleDescription()
    editor.click(panel.remedy)
    assert (editor.study.settings.alpha, panel.remedy.isVisible()) == (1, False)


@pytest.mark.slow
def test_the_other_page_shows_natural_frequencies(alarm):
    view = alarm.view
    alarm.click_value("J", 0)
    for _ in range(2):
        alarm.click(named(view, "As frequencies"))
        assert view.caption.text() == frequencies_caption(view.frequencies.found)
        assert [each.name for each in view.exports] == ["Natural Frequencies"]
        alarm.click(named(view, "Graph"))
        assert [each.name for each in view.exports] == ["Graph", "Arcs", "Network File"]


def test_a_belief_is_rounded_as_on_its_card(editor):
    editor.show(network_of(F=("yn", "", ["0.15 0.85"]), L=("yn", "F", ["0.6 0.4", "0.05 0.95"])))
    assert editor.node("L").describe().endswith("y: 0.133\nn: 0.868")  # 0.1325 and 0.8675


def test_impossible_evidence_leaves_no_beliefs(alarm):
    alarm.ask("P(B | J=y, J=n)")
    assert (alarm.belief("B"), "contradicts itself" in alarm.view.caption.text()) == ("–", True)


def test_given_probabilities_have_their_arcs_edited_and_no_smoothing(alarm):
    alarm.press("F8")
    panel = alarm.counts.model
    assert panel.no_smoothing.isVisible()
    assert not any(each.isVisible() for each in (panel.alpha.slider, panel.smooth_prior, panel.network_link))
    alarm.drag(alarm.dot("J"), alarm.head("M"))
    assert set(alarm.study.data.parents[4]) == {2, 3}
    assert (panel.buttons["network"].parameters, alarm.belief("M")) == ("12 parameters", "0.012")
    alarm.window.document.apply("α", replace(alarm.study, settings=replace(alarm.study.settings, alpha=Fraction(1))))
    assert panel.alpha.slider.isVisible()


@pytest.mark.slow
def test_a_large_network_is_searched_zoomed_and_panned(editor):
    editor.show(random_network(3, 60, most_parents=2, weights=(1, 2), sizes=(2,)))
    view, canvas = editor.view, editor.view.canvas
    whole = canvas.zoom
    assert all(canvas.in_sight.contains(node.frame) for node in canvas.picture.nodes)
    editor.click(view.search)
    editor.type("v41\n")
    assert (canvas.picture.chosen.name, canvas.hasFocus()) == ("V41", True)
    editor.click_value("V41", 1)
    assert editor.line == f"P({editor.study.class_name} | V41=b)"
    near = canvas.zoom
    editor.click(named(view, "Zoom out"))
    editor.press("-")
    assert whole < canvas.zoom < near
    editor.click(named(view, "Zoom in"))
    editor.press("+")
    assert canvas.zoom == pytest.approx(near)
    editor.click(named(view, "Show the whole network"))
    assert canvas.zoom == whole

    before = editor.head("V41")
    editor.drag(QPoint(2, 2), QPoint(42, 32))
    assert editor.head("V41") == before + QPoint(40, 30)
    at, turn = QPointF(editor.head("V41")), QPoint(0, 120)
    wheel = QWheelEvent(at, at, QPoint(), turn, Qt.MouseButton.NoButton, NONE, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(canvas.viewport(), wheel)
    assert canvas.zoom > whole
    assert (editor.head("V41") - at.toPoint()).manhattanLength() <= 3
    editor.press("0")
    QTest.mouseDClick(canvas.viewport(), LEFT, NONE, editor.head("V7"))
    assert canvas.zoom == near


def test_a_network_past_the_limit_is_not_drawn(counted, monkeypatch):
    monkeypatch.setattr(limits, "DRAWN_ARCS", 3)
    counted.drag(counted.dot("A"), counted.head("B"))
    assert not counted.view.canvas.isVisible()
    assert [each.name for each in counted.view.exports] == ["Arcs", "Network File"]
    counted.press("Ctrl+Z")
    assert (counted.view.canvas.isVisible(), counted.arcs, counted.belief("C")) == (True, NAIVE_BAYES, "0.500")


def test_arcs_start_from_the_chosen_features_alone(counted):
    study = counted.study
    counted.window.document.apply("choose", replace(study, settings=replace(study.settings, features=("A", "B"))))
    counted.choose_from(counted.view.start_from, "Tree-augmented Naive Bayes")
    assert set(map(frozenset, counted.arcs)) == {frozenset("CA"), frozenset("CB"), frozenset("AB")}
    counted.choose_from(counted.view.start_from, "Naive Bayes")
    assert counted.arcs == {("C", "A"), ("C", "B")}


def test_evidence_with_too_many_parts_gets_its_reason(counted, monkeypatch):
    monkeypatch.setattr(limits, "EVENT_PARTS", 1)
    counted.ask("P(C=y | A=y or B=y or D=y)")
    assert "Too many separate parts" in counted.view.caption.text()


@pytest.mark.slow
def test_validate_says_whether_the_arcs_have_seen_the_held_out_cases(counted):
    def caption():
        counted.tab("Validate")
        text = counted.counts.views.current.caption.text()
        counted.tab("Network")
        return text

    assert "arcs" not in caption()
    counted.drag(counted.dot("A"), counted.head("B"))
    assert "chosen with all the data in view" in caption()
    counted.choose_from(counted.view.start_from, "Best tree")
    assert "learned afresh in each fold" in caption()
    counted.window.document.apply("choose class", counted.study.with_class("A"))
    assert "learned afresh in each fold" in caption()
    assert "A" not in {target for _, target in counted.arcs}  # a tree points away from the class


def test_exports(editor, tmp_path):
    editor.show(BURGLARY.with_variable(0, Variable("<b>B&", ("y", "n"))))

    def export(name, format_name, ending):
        editor.will_choose(path := tmp_path / f"out{ending}")
        editor.menu("Export", name, f"Save as {format_name}")
        return path

    assert QImage(str(export("Graph", "PNG", ".png"))).width() >= 720
    assert "<b>B&" in ElementTree.parse(export("Graph", "SVG", ".svg")).getroot().itertext()
    rows = csv.reader(export("Arcs", "CSV", ".csv").read_text("utf-8-sig").splitlines())
    assert set(map(tuple, list(rows)[1:])) == editor.arcs
    written = read_network(export("Network File", "XMLBIF", ".bifxml"))
    assert written.network.tables == BURGLARY.tables
    assert written.positions["A"][1] < written.positions["J"][1]
    for format_name in ("BIF", "XDSL", "NET"):
        editor.in_dialog("OK")
        assert (
            read_network(export("Network File", format_name, f".{format_name.lower()}")).network.tables
            == BURGLARY.tables
        )
        assert f"names that {format_name} can't hold" in editor.messages[-1]


def test_fit_offers_the_arc_that_helps_most(editor):
    editor.tab("Fit")
    helpful = editor.counts.views.current.helpful
    gain = bic_by_hand(NAIVE_BAYES) - bic_by_hand({*NAIVE_BAYES, ("A", "B")})
    assert f"lower BIC by {gain:.1f}" in helpful.buttons[0].toolTip()
    editor.click(named(helpful, "Add A → B"))
    assert set(editor.study.settings.arcs) == {*NAIVE_BAYES, ("A", "B")}
    assert (helpful.title.text()[:14], editor.counts.views.current_title) == ("No further arc", "Fit")
    editor.press("Ctrl+Z")
    assert not editor.study.has_network
    editor.choose_from(helpful.more, "A → B")
    assert ("A", "B") in editor.study.settings.arcs


def test_a_pair_in_the_heat_map_is_linked_the_way_that_makes_no_cycle(editor):
    editor.window.document.apply("arcs", editor.study.with_arcs([("B", "C"), ("C", "A")]))
    editor.tab("Fit")
    view = editor.counts.views.current
    area, _ = view.heat_map.spots[view.heat_map.cells.index((0, 1))]
    editor.click(view.heat_map.viewport(), at=view.heat_map.region(area).center().toPoint())
    editor.click(view.link)
    assert set(editor.study.settings.arcs) == {("B", "C"), ("C", "A"), ("B", "A")}
    assert not view.link.isEnabled()


def test_the_pair_of_an_earlier_table_cannot_be_linked(user):
    user.tab("Fit")
    link = user.counts.views.current.link
    assert link.isEnabled()
    user.show(user.window.document.study.table.select([0]))
    assert not link.isEnabled()


def test_fit_works_on_given_probabilities(alarm):
    alarm.tab("Fit")
    view = alarm.counts.views.current
    assert (view.heat_map.message, view.helpful.isVisible(), view.link.isVisible()) == ("", False, False)


def test_a_deep_graph_is_stretched_to_give_its_names_room_until_it_is_seen_closely(user):
    table = random_table(variables=10, rows=50)
    user.resize(960, 560)
    user.window.document.open(Study.of(table).with_arcs(pairwise(table.names)), "Chain")
    user.tab("Network")
    canvas = user.counts.views.current.canvas
    last = canvas.picture.nodes[-1]
    box = canvas.mapFromScene(last.frame).boundingRect()
    assert box.width() > 2 * canvas.zoom * last.frame.width()
    assert canvas.viewport().rect().contains(box)
    user.click(canvas.viewport(), at=box.center())
    assert canvas.picture.chosen is last
    user.press("V")
    assert canvas.transform().m11() == canvas.transform().m22()


def test_from_afar_the_hint_does_not_ask_for_a_click_on_values_that_are_out_of_sight(user):
    user.menu("Samples", "Burglar alarm")
    view = user.counts.views.current
    assert view.hint.text().startswith("Click a value")
    view.canvas.setFocus()
    user.press(*"-" * 4)
    assert (view.canvas.zoom < DETAILED, view.hint.text()[:12]) == (True, "Right-click ")
