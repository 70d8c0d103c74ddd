"""The class and the kinds of variables, in the window."""

from PySide6.QtCore import Qt

from tests.gui.user import named
from tests.io.test_class_choice import WIDE, saved


def test_the_window_asks_for_the_class_of_wide_records_with_the_likeliest_first(user, tmp_path):
    def choose(dialog):
        user.wait()
        choice = named(dialog, "Class")
        assert [choice.itemText(at) for at in range(3)] == ["r3", "party", "voted"]
        assert "The class is “r3”, a guess" in named(dialog, "Notices").toPlainText()
        choice.setFocus()
        user.press("Down", "Down")
        user.click(named(dialog, "Import"))

    user.in_dialog(choose)
    user.open(saved(tmp_path, WIDE))
    assert user.line == "P(voted)"


def choose(user, choice, text):
    choice.setFocus()
    while choice.currentText() != text:
        user.press("Down" if choice.findText(text) > choice.currentIndex() else "Up")


def change_kind(user, kind):
    def fill_in(form):
        choose(user, named(form, "Kind"), kind)
        user.click(named(form, "Change"))

    user.in_dialog(fill_in)
    user.menu("Data", "Change Kind")


def test_a_kind_is_shown_changed_undone_and_kept_on_importing_again(user, tmp_path):
    def heading():
        return user.grid.model().headerData(0, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)

    user.open(saved(tmp_path, {"Size": ["S", "M", "L", "L"], "Sold": ["y", "n", "y", "y"]}))
    assert "Size (nominal)" in heading()
    user.cell(0, 0)
    change_kind(user, "Ordered")
    user.in_dialog("Import")
    user.menu("File", "Import Settings")
    assert "Size (ordered)" in heading()
    user.ask("P(Size >= M)")
    assert user.answers[0] == "0.75"
    while "ordered" in heading():
        assert user.window.document.history.canUndo()
        user.press("Ctrl+Z")


def test_dates_and_lists_become_variables_in_the_import_dialog(user, tmp_path):
    columns = {"Joined": ["03/04/2024", "05/06/2024"] * 3, "Transport": ["Bus;Bike", "Bus", "Bike"] * 2}

    def take_parts(dialog):
        user.wait()
        assert "Left out “Joined”: dates" in named(dialog, "Notices").toPlainText()
        choose(user, named(dialog, "Transport"), "Split into yes/no")
        choose(user, named(dialog, "Joined"), "Month")
        assert "whether the day or the month comes first" in named(dialog, "Notices").toPlainText()
        choose(user, named(dialog, "Date order"), "Day first")
        user.click(named(dialog, "Import"))

    user.in_dialog(take_parts)
    user.open(saved(tmp_path, {**columns, "Member": ["y", "n"] * 3}))
    schema = user.window.document.study.schema
    assert schema.names == ("Joined_month", "Transport: Bike", "Transport: Bus", "Member")
    assert schema.variables[0].values == ("Apr", "Jun")
    user.in_dialog("Import")
    user.menu("File", "Import Settings")
    assert user.window.document.study.schema.variables == schema.variables
