"""An export that can't be made says why, and leaves the window as it was."""

import time

import pytest

from nbexplorer.core.basics import progress
from nbexplorer.gui.counts import assignment
from tests.gui.test_assignment import check_box, in_form, retype


@pytest.mark.slow
def test_a_quiz_that_is_refused_says_why_writes_nothing_and_keeps_the_form_open(user, tmp_path, monkeypatch):
    def slowly(*arguments):  # as on a busy machine, where a progress bar comes before the refusal
        for share in (0.1, 0.2, 0.3, 0.4):
            progress.report(share)
            time.sleep(0.15)
        return assignment_files(*arguments)

    assignment_files = assignment.assignment_files
    monkeypatch.setattr(assignment, "assignment_files", slowly)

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
