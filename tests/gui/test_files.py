"""Opening, importing, saving, scoring and recovering."""

import os
import subprocess
import sys
import time
from dataclasses import replace
from fractions import Fraction

import pytest
import xlsxwriter
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from nbexplorer.core.data import edits
from nbexplorer.gui.importing import importer
from nbexplorer.io import export, project
from tests.gui.user import LEFT, NONE, named, shown
from tests.tables import rows_of

WEATHER = "Sky,Play,Count\nsun,y,3\nsun,n,1\nrain,n,4\n"


@pytest.fixture
def weather(tmp_path):
    path = tmp_path / "weather.csv"
    path.write_text(WEATHER)
    return path


def edit(user, text="9\n"):
    user.cell(0, user.grid.model().columnCount() - 1)
    user.type(text)


def test_a_clean_file_opens_without_questions_and_saves_in_place(user, weather):
    user.open(weather)
    assert (user.rows[0], user.line, user.counts.banner.isVisible()) == ("sun y 3", "P(Play)", False)
    edit(user, "9")  # still being typed
    user.press("Ctrl+S")
    assert weather.read_text("utf-8-sig") == WEATHER.replace("3", "9")
    assert not user.window.isWindowModified()
    user.menu("Samples", "XOR")
    user.menu("File", "Open Recent", f"weather.csv  –  {weather.parent}"[:79])
    assert user.rows[0] == "sun y 9"


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent:DeprecationWarning")  # Qt 6.8 has only the form with a QPoint
def test_a_dropped_file_opens(user, weather):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(weather))])
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(user.window, kind(QPoint(9, 9), Qt.DropAction.CopyAction, data, LEFT, NONE))
    user.wait()
    assert user.rows[0] == "sun y 3"


@pytest.mark.parametrize("change", [edit, lambda user: user.press("Ctrl+K")], ids=["a count", "a kept query"])
def test_nothing_unsaved_is_dropped_without_asking(user, change):
    change(user)
    user.in_dialog("Cancel")
    user.press("Ctrl+Q")
    assert user.window.isVisible()
    user.will_choose("")
    user.in_dialog("Save")  # and then no file is chosen
    user.menu("Samples", "XOR")
    assert len(user.rows[0].split()) == 4
    assert user.window.document.title == "Spam"
    user.in_dialog("Discard")
    user.menu("Samples", "XOR")
    assert user.window.document.title == "XOR"


def test_a_failed_save_leaves_the_old_file_whole(user, weather, monkeypatch):
    def fill_the_disk(sheet, ending, out, more):
        out.write("Sky,Pl")
        raise OSError(28, "No space left on device")

    user.open(weather)
    edit(user)
    monkeypatch.setattr(export.sheets, "write", fill_the_disk)
    user.in_dialog("OK")
    user.menu("File", "Save")
    assert "No space left" in user.messages[0]
    assert (weather.read_text(), user.window.isWindowModified()) == (WEATHER, True)
    assert not list(weather.parent.glob("*.part"))


def test_a_target_that_cannot_be_written(user, tmp_path):
    edit(user)
    user.will_choose(tmp_path / "no such folder" / "work.nbx")
    user.in_dialog("OK")
    user.menu("File", "Save")
    assert "Can't write" in user.messages[0]
    assert user.window.isWindowModified()


@pytest.mark.slow
def test_a_project_holds_the_settings_and_queries(open_window, tmp_path):
    first = open_window()
    first.counts.model.alpha.slider.setValue(9)
    first.press("Ctrl+K")
    first.will_choose(tmp_path / "homework")
    first.menu("File", "Save")
    second = open_window()
    second.open(tmp_path / "homework.nbx")
    assert (second.answers, second.counts.query.kept.count()) == (["1", "0.4706", "0.6991"], 3)
    (tmp_path / "homework.nbx").write_bytes(b"PK")
    second.in_dialog("OK")
    second.open(tmp_path / "homework.nbx")
    assert "damaged" in second.messages[0]


@pytest.mark.slow
@pytest.mark.parametrize(("changed", "other"), [("Counts", "Text"), ("Text", "Counts")])
def test_a_projects_settings_stay_unsaved_when_the_other_workspace_moves_on(user, tmp_path, changed, other):
    window = user.window
    user.will_choose(path := tmp_path / "work.nbx")
    user.menu("File", "Save")
    saved = path.read_bytes()
    if changed == "Counts":
        user.counts.model.alpha.slider.setValue(9)
    else:
        window.corpus.apply("change α", replace(window.corpus.study, alpha=Fraction(3)))
    user.switch_to(other)
    user.menu("Samples", list(window.current.sources.samples)[-1].title)
    user.switch_to(changed)
    assert window.isWindowModified()
    user.in_dialog("Cancel")
    user.press("Ctrl+Q")
    assert window.isVisible()
    user.will_choose(tmp_path / "other.nbx")
    user.menu("File", "Save")
    assert (path.read_bytes(), window.isWindowModified()) == (saved, False)


def test_a_csv_file_does_not_save_a_projects_settings(user, tmp_path):
    user.will_choose(tmp_path / "work.nbx")
    user.menu("File", "Save")
    user.counts.model.alpha.slider.setValue(9)
    user.will_choose(tmp_path / "counts.csv")
    user.menu("File", "Save As")
    assert user.window.isWindowModified()


@pytest.mark.parametrize(
    ("workspace", "menu"),
    [
        ("Counts", ("Counts", "Save as CSV")),
        ("Text", ("Corpus", "Save as CSV")),
    ],
)
def test_no_export_replaces_the_open_file(user, tmp_path, workspace, menu):
    (records := tmp_path / "records.csv").write_text(text := "Sky,Play\nsun,y\nsun,y\nrain,n\n")
    user.open(records)
    user.switch_to(workspace)
    (link := tmp_path / "link.csv").hardlink_to(records)
    user.will_choose(link)
    user.in_dialog("OK")
    user.menu("Export", *menu)
    assert records.read_text() == text
    assert "Choose another name" in user.messages[0]


@pytest.mark.slow
@pytest.mark.parametrize("menu", [("Export", "Counts", "Save as CSV"), ("File", "Save As")])
def test_the_counts_never_replace_the_open_corpus(user, tmp_path, menu):
    (path := tmp_path / "notes.csv").write_text(text := "label,text\nham,lunch at noon\nspam,win a prize\n")
    user.switch_to("Text")
    user.open(path)
    user.switch_to("Counts")
    user.in_dialog("OK")
    user.menu(*menu)
    assert path.read_text() == text


def test_reordered_values_are_saved_as_a_project(user, weather, tmp_path):
    user.open(weather)
    user.window.document.edit("reorder", lambda table: edits.reorder_values(table, 0, ["rain", "sun"]))
    user.will_choose(path := tmp_path / "work.nbx")
    user.menu("File", "Save")
    assert project.load(path).study.table.variables[0].values == ("rain", "sun")


@pytest.mark.slow
def test_no_export_replaces_the_file_just_saved(user, tmp_path):
    user.will_choose(path := tmp_path / "counts.csv")
    user.menu("File", "Save")
    saved = path.read_bytes()
    user.in_dialog("OK")
    user.menu("Export", "Full Distribution", "Save as CSV")
    assert path.read_bytes() == saved


def test_records_are_never_overwritten_by_their_counts(user, tmp_path):
    records = tmp_path / "records.csv"
    records.write_text("Sky,Play\nsun,y\nsun,y\nrain,n\n")
    user.open(records)
    user.will_choose(tmp_path / "counts.csv")
    user.menu("File", "Save")
    assert records.read_text().count("\n") == 4
    assert "sun,y,2" in (tmp_path / "counts.csv").read_text()


@pytest.mark.slow
def test_the_import_dialog_previews_each_setting_and_reopens(user, tmp_path):
    path = tmp_path / "survey.txt"
    lines = [f"{'Zürich' if age % 2 else '?'};{age};{'yes' if age > 40 else 'no'}" for age in range(20, 60)]
    path.write_bytes("\n".join(["City;Age;Owner", *lines]).encode("cp1252"))

    def choose(dialog):
        user.wait()
        assert not dialog.submit_button.isEnabled()
        assert "UTF-8" in dialog.notices.toPlainText()
        dialog.file.encoding.choice.setFocus()
        user.press("Down")
        assert shown(dialog.columns.list) == [["City", "Variable"], ["Age", "4 bins"], ["Owner", "Variable"]]
        dialog.columns.list.selectRow(1)
        dialog.columns.edges.setFocus()
        user.press("Ctrl+A")
        user.type("41")
        dialog.values.missing.setFocus()
        user.type("?")
        assert shown(dialog.preview)[0] == ["", "<41", "no", "11"]
        user.click(dialog.submit_button)

    def leave_out_the_city(dialog):
        user.wait()
        assert (dialog.file.encoding.choice.currentIndex(), dialog.values.missing.text()) == (1, "?")
        user.click(named(dialog, "Role: Left out"))
        user.click(dialog.submit_button)

    user.in_dialog(choose)
    user.open(path)
    table = user.window.document.study.table
    assert user.rows[:2] == [" 20 no 1", "Zürich 21 no 1"]  # the grid has the numbers, and the models their bins
    assert table.merged().units[:2].tolist() == [11, 10]
    user.in_dialog(leave_out_the_city)
    user.menu("File", "Import Settings")
    assert rows_of(user.window.document.study.table.merged()) == [(("<41", "no"), 21), (("≥41", "yes"), 19)]
    user.press("Ctrl+Z")
    assert user.window.document.study.table is table


def test_a_cross_tab_on_another_sheet(user, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        for rows in ([["A", "Count"], ["x", 1]], [["", "low", "high"], ["sun", 5, 2], ["rain", 1, 7]]):
            page = book.add_worksheet()
            for number, cells in enumerate(rows):
                page.write_row(number, 0, cells)

    def choose(dialog):
        user.wait()
        dialog.file.sheet.setFocus()
        user.press("End")
        user.click(named(dialog, "Read as a cross-tab"))
        user.click(dialog.submit_button)

    user.in_dialog(choose)
    user.open(tmp_path / "book.xlsx")
    assert sorted(user.rows) == ["rain high 7", "rain low 1", "sun high 2", "sun low 5"]


def test_a_fault_past_the_preview_is_reported(user, tmp_path, monkeypatch):
    monkeypatch.setattr(importer, "PREVIEW_ROWS", 2)
    (tmp_path / "late.csv").write_text(WEATHER + "fog,n,-2\n")

    def read_it(dialog):
        user.wait()
        assert "-2" in dialog.notices.toPlainText()
        dialog.reject()

    user.in_dialog(read_it)
    user.open(tmp_path / "late.csv")
    assert user.window.document.title == "Spam"


def test_paste_as_new_table_is_unsaved_work(user):
    QApplication.clipboard().setText(WEATHER.replace(",", "\t"))
    user.menu("Edit", "Paste as New Table")
    assert (user.rows[0], user.window.isWindowModified()) == ("sun y 3", True)


def test_scoring_a_file(user, tmp_path):
    (tmp_path / "new.csv").write_text("Id,Free,Caps\n1,Y,N\n2,Y,maybe\n")

    def save(dialog):
        assert shown(named(dialog, "Scores"))[0][-4:] == ["Y", "0.8011", "0.1989", ""]
        user.will_choose(tmp_path / "scored.csv")
        dialog.submit_button.click()

    user.will_choose(tmp_path / "new.csv")
    user.in_dialog(save)
    user.menu("File", "Score a File")
    assert (tmp_path / "scored.csv").read_text().splitlines()[2].endswith("Caps=maybe")


@pytest.mark.slow
def test_work_is_offered_back_after_a_kill(open_window, tmp_path):
    script = f"""
from pathlib import Path
from PySide6.QtWidgets import QApplication
from nbexplorer.gui.app import application
from nbexplorer.gui.files import recovery

recovery.folder = lambda: Path({str(tmp_path / "recovery")!r})
app = QApplication([])
application.prepare(app)
window = application.new_window()
window.counts.grid.model().setData(window.counts.grid.model().index(0, 3), "77")
app.exec()
"""
    user = open_window()
    with subprocess.Popen(
        [sys.executable, "-c", script], env={**os.environ, "XDG_CONFIG_HOME": str(tmp_path)}
    ) as victim:
        try:
            deadline = time.monotonic() + 90
            while not list(tmp_path.glob("recovery/*.nbx")):
                assert time.monotonic() < deadline
                time.sleep(0.05)
            assert not list(user.window.files.recovery.orphans())  # its window is still alive
        finally:
            victim.kill()
    user.in_dialog("Open")
    user.window.files.offer_recovery()
    assert (user.rows[0], user.window.isWindowModified()) == ("Y Y Y 77", True)
    user.in_dialog("Discard")
    user.window.close()
    assert not list(tmp_path.glob("recovery/*"))


def test_saving_on_the_way_to_reopening_the_same_file_keeps_the_edit(user, weather):
    user.open(weather)
    edit(user)
    user.in_dialog("Save")
    user.open(weather)
    assert (user.rows[0], user.window.isWindowModified()) == ("sun y 9", False)


def test_importing_less_of_a_file_never_overwrites_it(user, weather, tmp_path):
    def leave_out(dialog):
        user.wait()
        user.click(named(dialog, "Role: Left out"))
        user.click(dialog.submit_button)

    user.open(weather)
    edit(user)
    user.in_dialog(leave_out, "OK")
    user.menu("File", "Import Settings")
    assert "replaces the table" in user.messages[0]
    user.will_choose(tmp_path / "less.csv")
    user.menu("File", "Save")
    assert weather.read_text() == WEATHER
    user.press("Ctrl+Z")
    assert (user.rows[0], user.window.files.origin.options.roles) == ("sun y 9", ())


def test_a_csv_file_does_not_save_the_kept_queries(user, tmp_path):
    user.press("Ctrl+K")
    user.will_choose(tmp_path / "counts.csv")
    user.in_dialog("Save")
    user.press("Ctrl+Q")
    assert user.window.isVisible()
    assert "those are not saved" in user.window.status.message.text()


def test_a_file_changed_elsewhere_is_not_replaced_unasked(user, weather):
    user.open(weather)
    weather.write_text(WEATHER + "fog,n,1\n")
    user.will_choose("")
    user.in_dialog("No")
    user.menu("File", "Save")
    assert "fog" in weather.read_text()


@pytest.mark.slow
def test_a_recovery_copy_that_fails_is_reported(user, qtbot, tmp_path):
    (tmp_path / "recovery").write_text("a file in the way")
    edit(user)
    qtbot.waitUntil(lambda: "No recovery copy" in user.window.status.message.text())


def test_the_hint_about_the_class_goes_when_another_is_chosen(user, tmp_path):
    (path := tmp_path / "a.csv").write_text("Kind,Place\n" + "p,wood\ne,field\n" * 3)
    user.open(path)
    assert "The class is Place" in user.counts.banner.text.text()
    user.cell(0, 0)
    user.menu("Data", "Use as Class")
    assert "The class is" not in user.counts.banner.text.text() + user.window.document.note


def test_dialogs_start_beside_the_file_that_was_opened(user, weather, monkeypatch):
    offered = []
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *asked: (offered.append(asked[2]) or "", ""))
    user.window.open(weather)  # as from the command line, or by a drop
    user.wait()
    user.menu("File", "Save As")
    assert offered == [str(weather.with_suffix(""))]
