"""Survey weights in the import dialog and the grid, and a project whose folds split copies."""

from dataclasses import replace

import pytest

from tests.gui.test_importing import import_again, open_with, select
from tests.gui.user import named


def test_a_column_of_weights_from_the_dialog_to_an_edit(user, tmp_path):
    def steps(dialog):
        for row, role in [(1, "Count"), (2, "Weight"), (1, "Variable")]:
            select(user, dialog, row)
            user.click(named(dialog, f"Role: {role}"))
        assert dialog.summary.text() == "2 variables, 3 respondents"
        assert all(each.width() >= each.sizeHint().width() for each in dialog.columns.role.buttons.values())

    (path := tmp_path / "survey.csv").write_text("Sex,Cars,w\nf,1,100\nf,1,100\nm,2,400\n")
    preview = open_with(user, path, steps)
    assert user.rows == preview == ["f 1 100", "f 1 100", "m 2 400"]
    assert import_again(user, lambda dialog: None) == preview
    panel = user.counts.data.counts
    assert (panel.total.text(), panel.effective_size.text()) == ("600", "2")
    user.cell(2, 2)
    user.type("100\n")
    assert (panel.total.text(), panel.effective_size.text()) == ("300", "3")
    user.press("Ctrl+Z")
    assert (panel.total.text(), panel.effective_size.text()) == ("600", "2")


@pytest.mark.slow
def test_split_copies_can_only_be_turned_off(user):
    user.switch_to("Text")
    user.tab("Validate")
    store = user.window.current.store
    store.apply("open", replace(store.study, trial=replace(store.study.trial, splits_copies=True)))
    user.wait()
    box = named(user.window.current, "Split copies")
    user.click(box)
    assert (store.study.trial.splits_copies, box.isVisible()) == (False, False)
