"""An export that can't be made says why, and leaves the window as it was."""

import pytest

from tests.gui.test_assignment import check_box, in_form, retype


@pytest.mark.slow
def test_a_quiz_that_is_refused_says_why_writes_nothing_and_keeps_the_form_open(user, tmp_path):
    def work(form):
        retype(user, form.students, "2\t")
        retype(user, form.tolerance, "0.99")
        check_box(user, form, "Canvas QTI")
        user.in_dialog("OK")
        user.click(form.submit_button)
        assert form.isVisible()

    (folder := tmp_path / "out").mkdir()
    user.will_choose(folder / "week.pdf")
    in_form(user, work)
    assert "0 would pass for question 1" in user.messages[-1]
    assert not list(folder.iterdir())
