"""Score a File matches the records' columns to the table's variables."""

import pytest
from PySide6.QtCore import QPoint

from nbexplorer.core.study.state import Study
from nbexplorer.io.project import Origin, Project
from nbexplorer.io.tables import ReadOptions, read
from tests.gui.user import named, shown


@pytest.mark.parametrize("records", ["Wind,Sky\nstill,rain\n", "rain,still\n"], ids=["headed", "by position"])
def test_records_for_a_renamed_table_that_had_no_header(user, tmp_path, records):
    (tmp_path / "bare.csv").write_text("sun,gale,y\nsun,still,y\nrain,still,n\nrain,gale,y\n")
    (tmp_path / "new.csv").write_text(records)
    origin = Origin(tmp_path / "bare.csv", ReadOptions(header=False))
    study = Study.of(read(origin.source, origin.options).table)
    for column, name in enumerate(["Sky", "Wind", "Play"]):
        study = study.with_variable_renamed(column, name)
    user.window.files.replace_counts(Project(study, origin=origin))
    scored = []

    def look(dialog):
        scored.extend(next(column for column in named(dialog, "Scores").sheet.columns if column.key == "joint").cells)
        dialog.reject()

    user.will_choose(tmp_path / "new.csv")
    user.in_dialog(look)
    user.menu("File", "Score a File")
    assert scored == ["n"]


def test_no_heading_of_the_scores_is_cut_short(user, tmp_path):
    names = [f"A long heading, number {at}" for at in range(7)]
    (tmp_path / "new.csv").write_text(f"{';'.join(names)};Free;Caps\n{'x;' * 7}Y;N\n")

    def look(dialog):
        view = named(dialog, "Scores")
        assert min(map(view.columnWidth, range(7))) > view.fontMetrics().horizontalAdvance(names[0]) * 0.9
        dialog.reject()

    user.choose(user.counts.model.shown, "Only Naive Bayes")
    user.will_choose(tmp_path / "new.csv")
    user.in_dialog(look)
    user.menu("File", "Score a File")


def test_reasons_are_shown_and_saved_on_request(user, tmp_path):
    (tmp_path / "new.csv").write_text("Free,Caps\nY,N\n")

    def ask_for_reasons(dialog):
        assert "Free=Y" not in shown(named(dialog, "Scores"))[0]
        user.click(named(dialog, "Reasons"), at=QPoint(8, 8))
        assert "Free=Y" in shown(named(dialog, "Scores"))[0]
        user.will_choose(tmp_path / "out.csv")
        dialog.accept()

    user.will_choose(tmp_path / "new.csv")
    user.in_dialog(ask_for_reasons)
    user.menu("File", "Score a File")
    assert ",Free=Y,4.82," in (tmp_path / "out.csv").read_text()  # log2 of 25/47 over 1/53
