"""Searching the corpus, and editing what was found, with real clicks and keys."""

import pytest
from PySide6.QtWidgets import QApplication

from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.study import TextStudy
from tests.gui.test_text_workspace import Reader
from tests.gui.user import named, shown

TEXTS = ("win cash", "team Lunch", "win now", "lunch now", "free lunches")


@pytest.fixture
def user(open_window):
    user = open_window(Reader)
    user.text.store.open(TextStudy(Corpus(("spam", "ham", "spam", "ham", "spam"), TEXTS), message="now"), "Notes")
    user.press("Ctrl+F")
    user.type("LUNCH")
    return user


def found(user):
    return [text for _, text in shown(user.grid)]


def texts(user):
    return user.text.store.study.corpus.texts


def test_every_word_must_be_in_the_label_or_the_text(user):
    assert found(user) == ["team Lunch", "lunch now", "free lunches"]
    assert user.text.corpus.total.text() == "3 of 5"
    user.type(" spam")
    assert found(user) == ["free lunches"]
    user.type("x\n")
    user.press("Del")
    assert (found(user), texts(user)) == ([], TEXTS)


def test_escape_ends_the_search_on_the_same_document(user):
    user.press("Down", "Down", "Ctrl+F", "Esc")
    assert found(user) == list(TEXTS)
    assert user.grid.currentIndex().data() == "lunch now"
    assert not user.text.corpus.search.isVisible()
    user.click(named(user.text.corpus, "Search"))
    assert user.text.corpus.search.hasFocus()


@pytest.mark.slow
def test_an_edited_document_stays_in_sight(user):
    user.press("Down", "Down")
    user.type("dinner\n")
    assert texts(user) == ("win cash", "team Lunch", "win now", "dinner", "free lunches")
    assert found(user) == ["team Lunch", "dinner", "free lunches"]
    user.press("Ctrl+F", "Ctrl+Z")
    assert texts(user) == TEXTS


@pytest.mark.slow
def test_removing_spares_the_hidden_documents(user):
    user.press("Down", "Shift+Down", "Shift+Left", "Del")
    assert texts(user) == ("win cash", "win now", "free lunches")
    assert found(user) == ["free lunches"]
    user.press("Ctrl+Z")
    assert (texts(user), len(found(user))) == (TEXTS, 3)


@pytest.mark.slow
def test_copy_and_paste_skip_the_hidden_documents(user):
    user.press("Down", "Shift+Down", "Ctrl+C")
    assert QApplication.clipboard().text().splitlines() == ["team Lunch", "lunch now"]
    QApplication.clipboard().setText("a\nb\nc\nd")
    user.press("Ctrl+V")
    assert texts(user) == ("win cash", "a", "win now", "b", "c", "d")
    assert found(user) == ["a", "b", "c", "d"]


@pytest.mark.slow
def test_commands_and_highlights_find_the_right_document(user):
    view = user.text.solution.view
    user.click(view.viewport(), at=view.centre_of(view.targets[0]).toPoint())  # the prior of spam
    assert user.lit == [2]
    user.click_cell(user.grid, 1, 1)
    user.menu("Data", "Classify This Document")
    assert user.text.store.study.message == "lunch now"
    user.press("Ctrl+Shift+R")
    assert (len(found(user)), user.grid.currentIndex().row(), user.text.corpus.search.text()) == (6, 5, "")
