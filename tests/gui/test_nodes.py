"""A given network's nodes: giving values, their tables, and the answers beside them."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from nbexplorer.core.data.schema import Variable
from nbexplorer.core.study import arc_edits, network_edits
from nbexplorer.core.study.state import Study
from nbexplorer.gui.counts.views.network.nodes import DETAILED
from nbexplorer.gui.widgets import painting
from tests.gui.test_network_view import Editor
from tests.gui.user import SHIFT, named, shown
from tests.networks import BURGLARY


@pytest.fixture
def user(open_window):
    user = open_window(Editor)
    user.window.document.open(Study.of(BURGLARY, "B").showing(["network"]), "Alarm")
    user.wait()
    return user


@pytest.fixture
def painted(monkeypatch):
    """Paints a widget, and returns the texts that had room in full."""

    def texts_of(widget):
        whole, paint = [], painting.text

        def note(painter, rect, words, font=None, *more, **named):
            if font and painting.width(words, font) <= rect.width() + 0.5 and rect.right() <= widget.width() + 1:
                whole.append(words)
            paint(painter, rect, words, font, *more, **named)

        with monkeypatch.context() as patch:
            patch.setattr(painting, "text", note)
            widget.grab()
        return whole

    return texts_of


def test_a_click_on_the_variable_that_is_asked_about_is_evidence_too(user):
    user.ask("P(B)")
    user.click_value("B", 0)
    assert (user.line, user.belief("A")) == ("P(M | B=y)", "0.940")
    user.ask("P(B=y, E)")
    user.click_value("B", 1)
    assert user.line == "P(E | B=n)"
    user.click_value("E", 0, SHIFT)
    assert user.line == "P(E | B=n, E != y)"


def test_from_afar_a_node_offers_its_values_in_a_menu(user):
    canvas, menu = user.view.canvas, user.view.canvas.values_menu
    user.ask("P(B)")
    canvas.zoom_by(0.5 / canvas.zoom)
    frame = user.node("J").frame
    user.click_at(canvas.mapFromScene(frame.bottomLeft() + QPointF(15, -8)))
    assert [each.text() for each in menu.actions()] == ["y\t0.052", "n\t0.948", "", "Ask About J"]
    user.click(menu, at=menu.actionGeometry(menu.actions()[0]).center())
    assert (user.line, canvas.zoom < DETAILED) == ("P(B | J=y)", True)

    at = user.head("J")
    QApplication.sendEvent(canvas.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at))
    assert menu.actions()[0].isChecked()
    user.press("Down", "Return")
    assert user.line == "P(B)"


def test_typing_never_runs_on_into_a_table_that_has_its_numbers(user):
    document = user.window.document
    document.select_node(3, to_type=True)
    user.type("0.8\n0.02\n")
    assert (document.node, shown(user.counts.grid)[2]) == (3, ["n", "0.02", "0.98"])
    document.edit_probabilities("add", lambda network: network_edits.add_variable(network, Variable("X", ("a", "b"))))
    user.press("Return")
    assert document.node == 5


def test_only_the_table_that_an_edit_computed_says_so(user):
    document, panel = user.window.document, user.counts.data.node
    document.apply("add an arc", arc_edits.add(user.study, ("B", "E")))
    document.select_node(1)
    assert (panel.source.text(), panel.legend.text()) == ("not all given", "* computed")
    document.select_node(0)
    assert (panel.source.text(), panel.legend.text()) == ("as given", "Type over a number to change it.")


def test_a_table_with_long_parents_shows_them_and_every_value_whole(user, painted):
    parents = [Variable(name, ("ESOPHAGEAL", "NORMAL")) for name in ("INTUBATION", "KINKEDTUBE", "VENTTUBE")]
    child = Variable("LUNG", ("ZERO", "LOW", "NORMAL", "HIGH"))
    network = network_edits.new_network([*parents, child], [(parent.name, "LUNG") for parent in parents])
    user.window.document.open(Study.of(network), "Lung")
    user.window.document.select_node(3)
    user.wait()
    wanted = {"INTUBATION, KINKEDTUBE, VENTTUBE", "ESOPHAGEAL, ESOPHAGEAL, ESOPHAGEAL", *child.values}
    assert wanted <= set(painted(user.counts.grid))
    assert user.counts.grid.horizontalScrollBar().maximum() == 0


def test_the_explanation_is_listed_with_the_chosen_model_in_sight(user):
    panel = user.counts.query
    user.ask("argmax P(* | J=y, M=y)")
    assert shown(panel.listing.table) == [["B", "n"], ["E", "n"], ["A", "y"]]
    assert panel.listing.isVisible()
    assert not panel.class_note.isVisible()
    user.click(named(panel, "Compare with the other models"))
    assert [column.heading for column in panel.listing.table.sheet.columns] == ["Variable", "Network", "Other models"]
    assert panel.class_note.text() == "Naive Bayes takes B as the class."
    user.ask("argmax P(* | B=y, J=n)")
    assert shown(panel.listing.table) == [["E", "n", "the same"], ["A", "y", "n (Indep.)"], ["M", "y", "n (Indep.)"]]


def test_a_long_number_is_not_broken_in_a_narrow_tile(user, painted):
    user.click(named(user.counts.query, "Compare with the other models"))
    tile = user.counts.query.tiles.shown[0]
    tile.show_summary(replace(tile.summary, headline="0.0002635", rows=()), 13, chosen=False)
    tile.resize(66, tile.height())
    assert "0.0002635" in painted(tile)
