"""Asking by clicks and by typing."""

from fractions import Fraction

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtTest import QTest

from tests.gui.user import SHIFT, named, shown
from tests.networks import BURGLARY
from tests.tables import random_table


def test_the_spam_example(user):
    assert (user.line, user.answers) == ("P(Spam=Y | Free=Y, Caps=N)", ["1", "0.47", "0.8011"])
    assert [tile.summary.detail for tile in user.counts.query.tiles.shown] == ["5/5", "47/100", "1325/1654"]
    user.click(named(user.window, "Task: Evaluate"))
    user.click(user.value("Spam", "N"))
    assert (user.line, user.answers) == ("P(Free=Y, Caps=N, Spam=N)", ["0", "0.077168", "0.009245"])
    user.click(named(user.window, "Task: Complete"))
    assert (user.line, user.answers) == ("argmax P(Spam | Free=Y, Caps=N)", ["Y", "N", "Y"])


def test_click_observes_again_takes_back_and_shift_rules_out(user):
    user.menu("Samples", "Titanic")
    user.click(named(user.window, "Clear"))
    user.click(user.value("Class", "1st"))
    assert user.line == "P(Survived | Class=1st)"
    assert tuple(user.value("Survived", "Yes").value.beliefs.values())[:2] == (Fraction(203, 325), Fraction(711, 2201))
    user.click(user.value("Class", "1st"))
    assert user.line == "P(Survived)"
    user.click(user.value("Class", "Crew"), SHIFT)
    user.click(user.value("Class", "3rd"), SHIFT)
    assert user.line == "P(Survived | Class not in {3rd, Crew})"
    user.click(user.value("Class", "3rd"))
    assert user.line == "P(Survived | Class != Crew)"
    assert user.value("Class", "Crew").accessibleName() == "Class = Crew, ruled out"


def test_roles_and_ranked_completions(user):
    user.click(named(user.window, "Task: Complete"))
    user.role("Caps", "Ask")
    user.counts.query.top.setFocus()
    user.press("Up", "Up")
    assert user.line == "top 3 P(Caps, Spam | Free=Y)"
    assert shown(user.counts.query.listing.table)[0][:3] == ["Y", "Y", "0.7692"]
    user.role("Free", "Ignore")
    assert user.line == "top 3 P(Caps, Spam)"


def test_typing_completes_names_and_moves_the_cards(user):
    user.press("Ctrl+L")
    user.type("P(f\t=Y | c\n=Y)")
    assert (user.line, user.answers) == ("P(Free=Y | Caps=Y)", ["0.4773", "0.26", "0.4853"])
    assert [user.card(name).roles.current for name in ("Free", "Caps", "Spam")] == ["Ask", "Given", "Ignore"]
    user.press("Ctrl+Z")
    assert user.line == "P(Spam=Y | Free=Y, Caps=N)"


def test_a_mistake_is_marked_and_escape_returns(user):
    user.ask("P(Spma=Y)")
    panel = user.counts.query
    assert panel.message.isVisible()
    assert "Did you mean “Spam”?" in panel.message.text()
    assert [mark.cursor.selectedText() for mark in panel.line.extraSelections()] == ["Spma"]
    user.press("Esc")
    assert user.answers == ["1", "0.47", "0.8011"]


def test_an_undefined_answer_says_why(user):
    user.menu("Samples", "Titanic")
    user.ask("P(Survived=Yes | Class=Crew, Age=Child)")
    assert user.answers == ["undefined", "0.323", "0.4198"]
    assert "no case has Class=Crew, Age=Child" in user.counts.query.reasons.text()


def test_kept_queries_follow_the_data(user):
    kept = user.counts.query.kept
    user.ask("P(Free=Y)")
    user.press("Ctrl+K")
    assert kept.answers(2) == ["0.26"] * 3
    user.cell(3, 3)
    user.type("100\n")
    assert kept.answers(2) == ["0.63"] * 3
    user.click(kept.viewport(), at=QPoint(40, 10))
    assert user.line == "P(Free=Y, Caps=N, Spam=N)"
    user.click(kept.viewport(), at=QPoint(kept.viewport().width() - 8, 10))
    assert kept.count() == 2


@pytest.mark.slow
def test_smoothing_class_and_model(user):
    panel = user.counts.model
    assert [button.parameters for button in panel.buttons.values() if button.isVisible()] == [
        "7 parameters",
        "3 parameters",
        "5 parameters",
    ]
    assert (panel.graph.diagram.arcs, panel.graph.diagram.given) == ([(2, 0), (2, 1)], {0, 1})
    panel.alpha.slider.setFocus()
    user.press(*["Right"] * 9)
    assert (panel.alpha.number.text(), user.answers) == ("1", ["1", "0.4706", "0.6991"])
    user.click(panel.smooth_prior, at=QPoint(8, 8))
    assert user.answers[2] == "0.6996"
    user.press("Ctrl+Z", "Ctrl+Z")
    user.click(panel.buttons["joint"])
    panel.beta.number.setFocus()
    user.press("Ctrl+A")
    user.type("0.5\n")
    assert user.answers == ["0.9167", "0.47", "0.8011"]
    user.press("Ctrl+A")
    user.type("-1\n")
    assert (panel.beta.number.text(), panel.problem.text()) == ("0.5", "A smoothing value can't be negative: -1.")
    panel.class_choice.setFocus()
    user.press("Up")
    assert user.answers[2] == "0.125"
    user.click(panel.buttons["independent"])
    assert panel.graph.diagram.arcs == []


def test_cards_work_by_keyboard(user):
    user.value("Free", "Y").setFocus()
    user.press("Tab", "Space")
    assert user.line == "P(Spam=Y | Free=N, Caps=N)"
    user.press("Shift+Space")
    assert user.line == "P(Spam=Y | Free != N, Caps=N)"


def test_undo_while_a_mistake_is_shown(user):
    user.ask("top 3 P(Free, Caps)")
    user.press("Ctrl+K")
    user.ask("top 2 P(Spam)")
    user.type("x")
    user.press("Ctrl+Z")
    assert (user.line, user.answers) == ("top 3 P(Free, Caps)", ["N, N"] * 3)


@pytest.mark.slow
def test_many_variables_and_values_are_found_by_search(user):
    user.show(random_table(variables=200, rows=3000, values=1000))
    cards = user.counts.query.cards
    assert [len(view.rows) for view in cards.views] == [0, 12, 12] + [0] * 21
    user.counts.query.search.setFocus()
    user.type("v777")
    user.click(cards.views[0].rows[0])
    assert user.line.endswith("=v777)")


def test_a_long_query_keeps_the_whole_width_of_its_line(user):
    """With scroll bars, a query that just overflowed kept the window busy showing and hiding them."""
    user.show(random_table(variables=9, rows=50))
    width = user.counts.query.line.viewport().width()
    user.ask(f"P(Class | {', '.join(f'F{i} != v2' for i in range(8))}, F0 != v1, F1 != v1, F2 != v1)")
    assert user.counts.query.line.viewport().width() == width


def test_undo_works_from_the_number_of_completions(user):
    user.ask("top 2 P(Free, Caps)")
    user.counts.query.top.setFocus()
    user.press("Up")
    assert user.line.startswith("top 3")
    user.press("Ctrl+Z")
    assert user.line.startswith("top 2")


def rows_on(tile):
    return [(row.label, row.text) for row in tile.summary.rows]


def test_a_distribution_shows_every_value(user):
    user.ask("P(S | F=Y, C=N)")
    user.press("Return")
    assert user.line == "P(Spam | Free=Y, Caps=N)"
    assert rows_on(user.counts.query.tiles.shown[2]) == [("Y", "0.801"), ("N", "0.199")]


def test_a_network_is_explained_and_compared_in_a_click(user):
    user.show(BURGLARY)
    user.ask("P(B | J=y, M=y)")
    panel = user.counts.query
    user.window.document.apply("show", user.window.document.study.showing(["network"]))
    user.wait()
    assert not panel.cards.isVisible()
    assert rows_on(panel.tiles.shown[0]) == [("y", "0.284"), ("n", "0.716")]  # as in the book
    user.click(named(panel, "Most probable explanation"))
    assert user.line == "argmax P(* | J=y, M=y)"
    user.click(named(panel, "Compare with the other models"))
    assert [(row[0], row[1]) for row in shown(panel.listing.table)] == [("B", "n"), ("E", "n"), ("A", "y")]
    user.click(named(panel, "Show the network alone"))
    user.tab("Tables")
    assert (len(user.answers), panel.cards.isVisible()) == (1, True)


def test_independence_is_typed_and_follows_the_cards(user):
    user.ask("Free _|_ Caps")
    assert user.answers == ["No", "Yes", "No"]
    assert "Free ← Spam → Caps is open" in user.counts.query.reasons.text()
    user.role("Spam", "Given")
    assert (user.line, user.answers) == ("Free ⊥ Caps | Spam", ["No", "Yes", "Yes"])


def test_roles_come_out_for_the_pointer_and_the_keyboard(user):
    cards = user.counts.query.cards.views
    QTest.mouseMove(user.window.windowHandle(), cards[1].mapTo(user.window, QPoint(20, 10)))
    user.wait()
    assert [card.roles.isVisible() for card in cards] == [False, True, False]
    QTest.mouseMove(user.window.windowHandle(), QPoint(1, 1))
    user.value("Free", "N").setFocus()
    user.press("Tab", "Tab")
    assert [card.roles.isVisible() for card in cards] == [False, False, True]
    user.press("Right", "Right", "Space")
    assert user.line == "P(Spam=Y | Free=Y)"


def test_the_line_grows_and_the_cards_stay_under_the_pointer(user):
    user.show(random_table(variables=12, rows=50))
    line = user.counts.query.line
    one_line = line.height()
    for name in ("F7", "F6", "F5", "F4", "F3", "F2", "F1", "F0"):
        row = user.value(name, "v1")
        user.wait()
        place = row.mapTo(user.window, QPoint())
        user.click(row)
        user.wait()
        assert row.mapTo(user.window, QPoint()) == place
    assert line.height() > one_line
    assert line.cursorRect().bottom() <= line.viewport().height()
    assert line.verticalScrollBar().maximum() == 0


def test_a_card_stays_open_when_its_value_is_taken_back(user):
    user.show(random_table(variables=9, rows=50))
    user.ask("P(Class | F5=v1)")
    card = user.counts.query.cards.views[6]
    user.click(next(row for row in card.rows if row.value.label == "v1"))
    assert (user.line, card.head.is_open) == ("P(Class)", True)
    user.click(card.head, at=QPoint(10, 10))
    assert not card.rows


def test_the_roles_leave_a_whole_word_behind(user):
    head = user.card("Free").head
    QTest.mouseMove(user.window.windowHandle(), user.value("Free", "N").mapTo(user.window, QPoint(20, 10)))
    user.wait()
    assert head.roles.isVisible()
    head.repaint()  # as when a click changes the role
    QTest.mouseMove(user.window.windowHandle(), QPoint(1, 1))
    user.wait()
    user.wait()
    place = QRect(head.mapTo(user.window, QPoint()), head.size())
    on_screen = user.window.screen().grabWindow(user.window.winId()).copy(place).toImage()
    assert on_screen == user.window.grab(place).toImage().convertToFormat(on_screen.format())
