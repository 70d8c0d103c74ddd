"""An export that can't be made says why, and leaves the window as it was."""

import time

import pytest

from nbexplorer.gui.widgets import dialogs
from nbexplorer.gui.workspace.exporting import Exporter
from tests.gui.test_assignment import check_box, in_form, retype


@pytest.mark.slow
def test_a_quiz_that_is_refused_says_why_writes_nothing_and_keeps_the_form_open(user, tmp_path, monkeypatch):
    def prepare_slowly(exporter, work, *rest):  # as on a busy machine, where a progress bar comes before the refusal
        prepare(exporter, lambda: (time.sleep(dialogs._PATIENCE + 0.1), work())[1], *rest)

    prepare = Exporter.prepare
    monkeypatch.setattr(Exporter, "prepare", prepare_slowly)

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
