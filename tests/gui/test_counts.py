"""Editing the count table."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QLabel

from nbexplorer.core.study.state import Study
from nbexplorer.io.samples import samples
from tests.gui.user import SHIFT, named
from tests.tables import table_of


def test_typing_follows_through_and_undoes(user):
    user.cell(3, 3)
    user.type("5\n10\t")
    assert user.rows[3:5] == ["Y N N 5", "N Y Y 10"]
    assert (user.grid.currentIndex().row(), user.grid.currentIndex().column()) == (5, 0)
    assert (user.counts.table.total.text(), user.answers[0]) == ("95", "0.5")
    assert user.window.isWindowModified()
    user.press("Ctrl+Z", "Ctrl+Z")
    assert (user.answers[0], user.window.isWindowModified()) == ("1", False)
    user.press("Ctrl+Shift+Z")
    assert user.answers[0] == "0.5"


@pytest.mark.parametrize(("text", "reason"), [("-3", "negative"), ("<b>x", "not a number"), ("1,5", "point")])
def test_a_bad_count_is_refused_in_place(user, text, reason):
    user.cell(0, 3)
    user.type(f"{text}\n")
    assert user.grid.refusal.isVisible()
    assert reason in user.grid.refusal.text()
    assert (user.rows[0], user.grid.currentIndex().row(), user.window.document.history.count()) == ("Y Y Y 20", 0, 0)


def test_a_corrected_typo_leaves_no_value_behind(user):
    user.cell(0, 0)
    user.type("maybe\n")
    assert len(user.card("Free").rows) == 3
    user.cell(0, 0)
    user.type("y\n")
    assert (user.rows[0], len(user.card("Free").rows)) == ("Y Y Y 20", 2)


def test_blocks_go_to_and_from_a_spreadsheet(user):
    user.cell(0, 2)
    user.cell(1, 3, SHIFT)
    user.press("Ctrl+C")
    assert QApplication.clipboard().text() == "Y\t20\nN\t1\n"
    QApplication.clipboard().setText("Free\tCaps\tSpam\tCount\r\nN\tN\tN\t1,000\r\nY\tY\t'=1+1\t0.5\r\n")
    user.cell(7, 0)
    user.press("Ctrl+V")
    assert user.rows[7:] == ["N N N 1,000", "Y Y =1+1 0.5"]
    user.press("Ctrl+Z")
    assert user.rows[7:] == ["N N N 49"]
    QApplication.clipboard().setText("7\nx\n")
    user.cell(0, 3)
    user.press("Ctrl+V")
    assert (user.rows[0], user.grid.currentIndex().row()) == ("Y Y Y 20", 1)


def test_delete_sort_and_list_missing(user):
    user.cell(0, 3)
    user.press("Del", "Down", "Shift+Space", "Del")
    assert user.rows[:2] == ["Y Y Y 0", "Y N Y 5"]
    user.menu("Data", "List Missing Combinations")
    assert user.rows[7:] == ["Y Y N 0"]
    header = user.grid.horizontalHeader()
    at = QPoint(header.sectionViewportPosition(3) + 20, 10)
    user.click(header.viewport(), at=at)
    assert [row.split()[-1] for row in user.rows] == ["0", "0", "0", "2", "3", "5", "20", "49"]
    user.click(header.viewport(), at=at)
    assert user.rows[0] == "N N N 49"
    user.click(named(user.window, "+ Row"))
    assert len(user.rows) == 9


def test_queries_survive_renames_and_removals(user):
    user.cell(0, 0)
    user.in_dialog(lambda _: user.type("R&D <b>\n"))
    user.menu("Data", "Rename Variable")
    user.in_dialog(lambda _: user.type("50%_a\n"))
    user.menu("Data", "Rename Value")
    assert (user.line, user.answers) == ('P(Spam=Y | "R&D <b>"="50%_a", Caps=N)', ["1", "0.47", "0.8011"])
    assert user.counts.query.kept.answers(0) == ["0", "0.077168", "0.009245"]
    user.in_dialog("Leave out")
    user.menu("Data", "Leave Out Variable")
    assert (user.line, user.rows[0]) == ("P(Spam=Y | Caps=N)", "Y Y 40")
    assert user.counts.query.kept.answers(0) == ["There is no variable “R&D <b>”."]


def test_adding_variables_and_values(user):
    def add_value(dialog):
        user.type("Y\n")
        assert "already" in dialog.problem.text()
        user.press("Ctrl+A")
        user.type("?\n")

    user.in_dialog(add_value)
    user.click(named(user.window, "+ Value"))
    user._activate(user.window)
    user.in_dialog(lambda _: user.type("Link\tno, yes\n"))
    user.click(named(user.window, "+ Variable"))
    user._activate(user.window)
    assert (len(user.rows), user.rows[0], user.counts.table.total.text()) == (24, "Y Y no Y 20", "100")
    user.cell(8, 0)
    user.in_dialog("Remove")
    user.menu("Data", "Remove Value")
    assert len(user.rows) == 16


def test_new_lays_out_the_grid(user):
    user.in_dialog(lambda _: user.type("Sky\tsun, rain, fog\t\t\t\t\tPlay\ty, n\n"))
    user.menu("File", "New")
    assert (len(user.rows), user.rows[0], user.answers) == (24, "sun yes yes y 0", ["undefined"] * 3)
    user.cell(0, 4)
    user.type("3\n1\n")
    assert user.value("Play", "y").value.beliefs == dict.fromkeys(["joint", "independent", "naive_bayes"], 0.75)


def test_new_leaves_out_a_variable_whose_name_is_erased(user):
    def erase_the_first_name(dialog):
        user.press("Del")
        assert any("left out" in label.text() for label in dialog.findChildren(QLabel))
        user.type("\n")
        assert dialog.problem.text() == ""

    user.in_dialog(erase_the_first_name)
    user.menu("File", "New")
    assert user.window.document.study.table.names == ("B", "Class")


def test_asking_a_question_keeps_undone_edits_for_redo(user):
    user.cell(3, 3)
    user.type("5\n10\n")
    first_question = user.line
    user.press("Ctrl+Z", "Ctrl+Z")
    user.click(user.value("Caps", "Y"))
    clicked = user.line
    assert (clicked != first_question, user.rows[3:5]) == (True, ["Y N N 0", "N Y Y 20"])
    user.press("Ctrl+Y")
    assert (user.line, user.rows[3:5]) == (clicked, ["Y N N 5", "N Y Y 20"])
    user.ask("P(Free)")
    user.cell(0, 0)
    user.press("Ctrl+Y")
    assert (user.line, user.rows[3:5]) == ("P(Free)", ["Y N N 5", "N Y Y 10"])
    user.press(*["Ctrl+Z"] * 4)
    assert (user.line, user.rows[3:5]) == (first_question, ["Y N N 0", "N Y Y 20"])


def test_edits_kept_for_redo_are_not_shown_meanwhile_and_undo_one_by_one(user):
    document, totals = user.window.document, []
    user.cell(3, 3)
    user.type("5\n10\n")
    user.press("Ctrl+Z", "Ctrl+Z")
    document.changed.connect(lambda: totals.append(document.study.table.total))
    user.click(user.value("Caps", "Y"))
    user.press("Ctrl+Y", "Ctrl+Y", "Ctrl+Z")
    assert totals == [100, 105, 95, 105]


def test_pointing_at_rows_scrolls_to_the_one_with_the_highest_count(user):
    user.show(table_of("A", [((f"v{row}",), row % 150) for row in range(200)]))
    user.window.document.point_at(np.isin(np.arange(200), [70, 140, 190]), "")
    assert user.grid.viewport().rect().contains(user.grid.visualRect(user.grid.model().index(140, 0)).center())


def test_redo_drops_a_question_about_what_the_edit_removes(user):
    user.cell(0, 0)
    user.in_dialog("Leave out")
    user.menu("Data", "Leave Out Variable")
    user.press("Ctrl+Z")
    user.click(user.value("Free", "N"))
    user.press("Ctrl+Y")
    assert (user.line, user.rows[0]) == ("P(Spam=Y | Caps=N)", "Y Y 40")
    user.press("Ctrl+Z")
    assert "Free=N" in user.line


def test_a_new_edit_discards_redo_and_a_new_question_discards_undone_questions(user):
    history = user.window.document.history
    user.click(user.value("Caps", "Y"))
    user.press("Ctrl+Z")
    user.click(user.value("Free", "N"))
    assert not history.canRedo()
    user.cell(3, 3)
    user.type("5\n")
    user.press("Ctrl+Z")
    user.type("6\n")
    assert not history.canRedo()


@pytest.mark.slow
def test_typing_a_message_keeps_an_undone_edit_of_the_corpus(user):
    user.switch_to("Text")
    store, grid = user.window.corpus, user.window.text.grid
    grid.model().setData(grid.model().index(0, 1), "edited")
    store.history.undo()
    user.window.text.take_focus()
    user.press("Ctrl+A")
    user.type("free lunch")
    assert store.study.corpus.texts[0] != "edited"
    store.history.redo()
    assert (store.study.corpus.texts[0], store.study.message) == ("edited", "free lunch")


def test_what_is_being_typed_survives_the_next_click(user):
    user.cell(0, 3)
    user.type("77")
    user.click(user.value("Caps", "Y"))
    assert (user.rows[0], user.answers[0]) == ("Y Y Y 77", "0.9872")
    user.cell(1, 3)
    user.type("6")
    user.press("Ctrl+Shift+R")
    assert (user.rows[1], len(user.rows)) == ("Y Y N 6", 9)


def test_a_blank_in_a_pasted_column_shifts_nothing(user):
    QApplication.clipboard().setText("11\r\n\r\n33\r\n")
    user.cell(0, 3)
    user.press("Ctrl+V")
    assert (user.rows[0], user.grid.refusal.text()) == ("Y Y Y 20", "The count is blank.")


def test_retyping_a_values_only_cell_is_a_rename(user):
    user.menu("Samples", "A die")
    user.cell(5, 0)
    user.type("7\n")
    assert user.line == "P(D in {2, 4, 7} | D >= 4)"
    user.cell(0, 0)
    user.type("one\n")
    assert "has changed" in user.window.status.message.text()


@pytest.mark.slow
def test_merging_and_reordering_values(user):
    def merge(dialog):
        values = named(dialog, "Values")
        for row in (0, 1):
            user.click(values.viewport(), at=values.visualItemRect(values.item(row)).center())
        user.click(dialog.submit_button)

    def reorder(dialog):
        named(dialog, "Values").setCurrentRow(2)
        user.click(named(dialog, "Move up"))
        user.click(dialog.submit_button)

    user.menu("Samples", "Titanic")
    user.in_dialog(merge)
    user.menu("Data", "Merge Values")
    assert (len(user.rows), user.rows[1]) == (24, "1st/2nd Male Child Yes 16")
    assert 'Class="1st/2nd"' in user.line
    user.in_dialog(reorder)
    user.menu("Data", "Reorder Values")
    assert [row.value.label for row in user.card("Class").rows] == ["1st/2nd", "Crew", "3rd"]
    user.press("Ctrl+Z", "Ctrl+Z")
    assert len(user.rows) == 32


def test_tab_leaves_the_table_after_its_last_cell(user):
    user.cell(7, 3)
    user.press("Tab")
    assert user.window.focusWidget().text() == "+ Row"


def test_every_column_of_the_tennis_sample_is_in_sight(user):
    user.menu("Samples", "Play tennis")
    assert user.grid.horizontalScrollBar().maximum() == 0


@pytest.mark.slow
def test_keys_add_a_variable_and_a_value_to_every_kind_of_data(user):
    def opened_by(key):
        user.in_dialog(lambda form: (user.messages.append(form.windowTitle()), form.reject()))
        user.press(key)
        user._activate(user.window)
        return user.messages.pop().lower()

    spam, network = samples()["spam"].study, samples()["sprinkler"].study
    records = table_of("ABCDEFGH", [(f"{case:08b}", 1) for case in range(100)])
    for study, panel in ((spam, "Counts"), (Study.of(records), "Data"), (network, "Selected variable")):
        user.window.document.open(study, "Test")
        user.wait()
        assert user.counts.data.current.accessibleName() == panel
        assert ("variable" in opened_by("Ctrl+Shift+B"), "value" in opened_by("Ctrl+Shift+M")) == (True, True)
