"""The class and the kinds of variables, in the window."""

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
