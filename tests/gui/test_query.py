"""Asking by clicks and by typing."""

from fractions import Fraction

import pytest
from PySide6.QtCore import QPoint

from tests.gui.user import SHIFT, named, shown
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
    user.click(named(user.window, "Caps: Ask"))
    user.counts.query.top.setFocus()
    user.press("Up", "Up")
    assert user.line == "top 3 P(Caps, Spam | Free=Y)"
    assert shown(user.counts.query.listing)[0][:3] == ["Y", "Y", "0.7692"]
    user.click(named(user.window, "Free: Ignore"))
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
    assert (len(cards.views), len(cards.views[1].rows)) == (24, 12)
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
