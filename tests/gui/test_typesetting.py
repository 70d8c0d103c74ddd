"""Equations and names read as they are meant, however they are broken and in whatever script."""

from fractions import Fraction
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QTextDocumentFragment, QTextLayout
from PySide6.QtWidgets import QApplication, QLabel, QStyleOptionViewItem

from nbexplorer.core.explain.solution import Sigma, Sign, Symbol, WorkedFraction, equation, joined
from nbexplorer.core.models.estimate import Estimate
from nbexplorer.gui import widgets
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.gui.workspace.solution import breaking
from nbexplorer.present import bidi

HEBREW, ARABIC = ("משחק", "כן", "מזג", "שמש"), ("لعب", "نعم", "طقس", "مشمس")
FORMULA = "P({}={} | {}={})"


def product_of(count):
    names = joined(Sign.TIMES, [Symbol(f"P(Feature{number}=yes | Class=no)") for number in range(count)])
    numbers = joined(Sign.TIMES, [WorkedFraction(Estimate(Fraction(1), Fraction(2))) for _ in range(count)])
    return equation(names, numbers, result=Fraction(1, 2**count), decimal=True)


def is_relation(box):
    return box.token in (Sign.EQUALS, Sign.ABOUT)


@pytest.mark.parametrize("count", [2, 4, 9, 19])
def test_a_line_with_an_equals_sign_in_it_starts_with_a_whole_side(app, count):
    tokens = product_of(count)
    for width in range(320, 900, 7):
        lines = breaking.lines_of(tokens, theme.font(), width)
        assert [box.token for line in lines for box in line] == list(tokens)
        assert max(line[-1].right for line in lines) <= width
        for number, line in enumerate(lines):
            if any(map(is_relation, line[1:])):
                assert number == 0 or is_relation(line[0])
                assert line is lines[-1] or is_relation(lines[number + 1][0])


def test_a_bracket_hugs_what_it_encloses_even_at_the_end(app):
    term = [Sign.PLUS, Sign.OPEN, Symbol("P(A=a)"), Sign.PLUS, Symbol("P(B=b)"), Sign.CLOSE]
    for width in range(200, 400, 3):
        lines = breaking.lines_of((Symbol("x"), Sign.EQUALS, Sigma.over("A"), *term * 5), theme.font(), width)
        assert all(line[0].token is not Sign.CLOSE and line[-1].token is not Sign.OPEN for line in lines)
        inside, closing = lines[-1][-2:]
        assert (closing.token, closing.left - inside.right) == (Sign.CLOSE, 1)


def test_a_name_longer_than_a_line_is_broken_and_loses_nothing(app):
    lines = breaking.lines_of((Symbol("W" * 200),), theme.font(), 300)
    assert "".join(box.texts[0] for line in lines for box in line) == "W" * 200
    assert max(line[-1].right for line in lines) <= 300


def left_to_right(text, names):
    """The names in the order in which Qt draws them."""
    layout = QTextLayout(text, theme.font())
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    return tuple(sorted(names, key=lambda name: line.cursorToX(text.index(name) + 1)[0]))


@pytest.mark.parametrize("names", [HEBREW, ARABIC], ids=["Hebrew", "Arabic"])
def test_right_to_left_names_keep_their_sides(app, names):
    formula = FORMULA.format(*names)
    assert left_to_right(formula, names) == names[::-1]  # what Qt does if left alone
    label = widgets.label(formula)
    shown = [
        painting._shaped(formula, theme.font())[0].text(),
        QLabel.text(label),
        QTextDocumentFragment.fromHtml(widgets.tooltip(formula)).toPlainText(),
        widgets.menu_text(formula),
    ]
    assert [left_to_right(text, names) for text in shown] == [names] * 4
    assert label.text() == formula


def test_right_to_left_names_keep_their_sides_in_a_drop_down_list(app):
    formula = FORMULA.format(*HEBREW)
    choice, drawn = widgets.Choice("Query", [formula]), QStyleOptionViewItem()
    choice.itemDelegate().initStyleOption(drawn, choice.model().index(0, 0))
    assert (left_to_right(drawn.text, HEBREW), choice.currentText()) == (HEBREW, formula)


def test_right_to_left_prose_is_left_alone():
    assert bidi.for_display("שלום, מה שלומך (היום)?") == "שלום, מה שלומך (היום)?"


def test_the_query_line_keeps_the_sides_and_edits_and_copies_the_plain_query(user, tmp_path):
    (tmp_path / "games.csv").write_text("מזג,משחק\nשמש,כן\nשמש,כן\nשמש,לא\nשמש,כן\nגשם,לא\n", "utf-8")
    user.open(tmp_path / "games.csv")
    formula, line = FORMULA.format(*HEBREW), user.counts.query.line
    user.ask(formula)
    assert (user.answers[0], left_to_right(line.document().toPlainText(), HEBREW)) == ("0.75", HEBREW)
    user.press("Ctrl+A", "Ctrl+C")
    assert QApplication.clipboard().text() == formula
    line.selectAll()
    user.menu("Edit", "Copy")
    assert QApplication.clipboard().text() == formula
    user.press("End", "Backspace", "Backspace")
    assert user.line == formula[:-2]
    user.press("Tab")  # completes the value
    user.type(")")
    assert (user.line, line.problem, left_to_right(line.document().toPlainText(), HEBREW)) == (formula, "", HEBREW)
    user.ask(formula.replace("שמש", "שלג"))
    assert bidi.plain(line.extraSelections()[0].cursor.selectedText()) == "שלג"


def test_svg_text_has_a_fallback_font(user):
    picture = ElementTree.fromstring(user.counts.compare.plot.to_picture().to_bytes(".svg"))
    families = [text.get("font-family") for text in picture.iter("{http://www.w3.org/2000/svg}text")]
    assert families
    assert all(family.endswith("sans-serif") for family in families)
