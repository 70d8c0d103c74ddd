"""Export › Assignment, worked with clicks and keys."""

import csv
import json
import zipfile
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton, QApplication, QProgressDialog, QScrollArea
from python_calamine import CalamineWorkbook

import nbexplorer
from nbexplorer.cli import main
from nbexplorer.gui.paper.pages import to_pdf
from nbexplorer.io.samples import samples
from tests.gui.test_handout import tick
from tests.gui.user import named, shown
from tests.paper import pages_of
from tests.tables import table_of


def in_form(user, work):
    def step(form):
        user.wait()
        work(form)
        if form.isVisible():
            form.reject()

    user.in_dialog(step)
    user.menu("Export", "Assignment")


def retype(user, control, text):
    control.setFocus()
    user.press("Ctrl+A")
    user.type(text)


def check_box(user, form, text):
    user.click(next(box for box in form.outputs.values() if box.text() == text), at=QPoint(8, 8))


def click_cell(user, marks, row, column):
    user.click(marks.scores.viewport(), at=marks.scores.visualRect(marks.scores.model().index(row, column)).center())


def previewed(form, tmp_path):
    (path := tmp_path / "preview.pdf").write_bytes(to_pdf(form.preview.pages, ""))
    return " ".join(pages_of(path))


@pytest.mark.slow
def test_every_file_is_written_from_what_was_chosen(user, tmp_path):
    def work(form):
        retype(user, form.title, "Week 3\tA filter reads subject lines.\t")
        user.press("Down", "Space", "Down", "Space")
        retype(user, form.roster, "Ann\nBo")
        assert (form.students.value(), form.students.isEnabled()) == (2, False)
        retype(user, form.seed, "7\t")
        retype(user, form.tolerance, "0.002")
        for text in ("Answers (CSV)", "Moodle XML", "Canvas QTI"):
            check_box(user, form, text)
        user.click(form.submit_button)
        assert not form.isVisible()

    (folder := tmp_path / "out").mkdir()
    user.will_choose(folder / "week")
    in_form(user, work)
    first, second = pages_of(folder / "week.pdf")
    assert first.startswith("Week 3 Sheet 1 Ann A filter reads subject lines.")
    assert "Bo" in second
    assert first.count("Find ") == 1
    assert len(pages_of(folder / "week key.pdf")) == 3
    sheets = nbexplorer.fit(samples()["spam"].path).exercises("P(Spam=Y | Free=Y, Caps=N)", students=2, seed=7)
    answers = csv.DictReader((folder / "week answers.csv").read_text("utf-8-sig").splitlines())
    expected = [sheet["questions"][0]["answer"]["probability"] for sheet in sheets]
    assert [float(row["Probability"]) for row in answers] == expected
    assert ElementTree.parse(folder / "week moodle.xml").findtext(".//tolerance") == "0.002"
    with zipfile.ZipFile(folder / "week canvas.zip") as package:
        assert "imsmanifest.xml" in package.namelist()
    assert user.window.files.is_modified


@pytest.mark.slow
def test_the_preview_follows_each_choice_and_the_story_is_kept(user, tmp_path):
    def work(form):
        retype(user, form.students, "3\t")
        retype(user, form.story, "Once")
        first = previewed(form, tmp_path)
        assert first.startswith("Spam Sheet 1 Name:")
        assert "Once" in first
        form.sheet.setFocus()
        user.press("Up", "Up", "Up")
        assert previewed(form, tmp_path).startswith("Spam Sheet 3")
        user.click(named(form, "Answers: Multiple choice"))
        assert "Answer" not in previewed(form, tmp_path)
        assert not form.tolerance.isEnabled()
        user.click(named(form, "Preview: Key"))
        assert "Likely slips" in previewed(form, tmp_path)
        tick(user, form.queries, 0)
        form.model.setFocus()
        user.press("Up")
        assert "Use the Independent model" in previewed(form, tmp_path)

    def look_again(form):
        assert form.story.toPlainText() == "Once"
        assert form.queries.ticked == [1, 2]

    in_form(user, work)
    in_form(user, look_again)


@pytest.mark.slow
def test_a_table_that_cannot_give_so_many_sheets_says_so(user):
    user.show(table_of(["Coin"], [(("H",), 2), (("T",), 1)]))

    def work(form):
        assert "sheets, not 30" in form.problem.text()
        assert form.preview.pages
        assert not form.submit_button.isEnabled()
        retype(user, form.students, "2\t")
        assert form.submit_button.isEnabled()
        assert not form.problem.isVisible()

    in_form(user, work)


@pytest.mark.slow
def test_what_is_missing_or_wrong_keeps_export_off(user):
    def work(form):
        retype(user, form.students, "2\t")
        retype(user, form.tolerance, "lots")
        assert "The tolerance must be" in form.problem.text()
        user.press("Return")
        assert form.isVisible()
        retype(user, form.tolerance, "1%")
        assert form.submit_button.isEnabled()
        check_box(user, form, "Questions")
        check_box(user, form, "Worked key")
        assert not form.submit_button.isEnabled()
        for row in range(3):
            tick(user, form.queries, row)
        assert form.preview.message == "Tick at least one question."

    in_form(user, work)


@pytest.mark.slow
def test_a_roster_file_is_read_and_no_file_is_replaced_unasked(user, tmp_path):
    (roster := tmp_path / "week answers.csv").write_text(names := "Name,Email\nAnn,a\nBo,b\n")
    (key := tmp_path / "old key.pdf").write_text("old")

    def work(form):
        user.will_choose(tmp_path / "missing.csv")
        user.in_dialog("OK")
        user.click(named(form, "Open a file…"))
        user.will_choose(roster)
        user.click(named(form, "Open a file…"))
        assert form.roster.toPlainText() == "Ann\nBo"
        check_box(user, form, "Answers (CSV)")
        for name, answer in (("week.pdf", "OK"), ("old.pdf", "No")):
            user.will_choose(tmp_path / name)
            user.in_dialog(answer)
            user.click(form.submit_button)
        assert form.isVisible()

    in_form(user, work)
    assert "missing.csv" in user.messages[0]
    assert "being read" in user.messages[1]
    assert user.messages[2] == "Replace old key.pdf?"
    assert (roster.read_text(), key.read_text()) == (names, "old")
    assert not (tmp_path / "old.pdf").exists()


@pytest.mark.slow
def test_a_cancelled_export_writes_nothing(user, tmp_path, monkeypatch):
    def cancel_halfway(waiting, value):
        if value > 500:
            waiting.findChild(QAbstractButton).click()

    def work(form):
        retype(user, form.students, "3\t")
        user.click(form.submit_button)
        assert form.isVisible()

    monkeypatch.setattr(QProgressDialog, "setValue", cancel_halfway)
    user.will_choose(tmp_path / "week.pdf")
    in_form(user, work)
    assert not list(tmp_path.glob("week*"))


@pytest.mark.slow
def test_it_fits_a_small_window(user):
    def work(form):
        QApplication.processEvents()
        assert form.width() <= 960
        assert form.height() <= 560
        choices = form.findChild(QScrollArea)
        assert choices.widget().size() == choices.viewport().size()

    user.resize(960, 560)
    in_form(user, work)


@pytest.mark.slow
def test_sheets_go_out_one_to_a_file_and_the_answers_come_back_marked(user, tmp_path):
    def hand_out(form):
        retype(user, form.roster, "Ann\nBo")
        for row in (1, 2):
            tick(user, form.queries, row)
        user.click(named(form, "Paper: Letter"))
        user.click(form.separate, at=QPoint(8, 8))
        user.click(form.submit_button)

    def look_at_marks(marks):
        assert shown(marks.scores) == [["Ann", "1", "0", "0"], ["Bo", "2", "1", "1"]]
        assert "“Cy” is not on the roster" in marks.doubts.item(0).text()
        user.click(marks.scores.viewport(), at=QPoint(20, 8))
        assert "is for Spam=N" in previewed(marks, tmp_path)
        user.will_choose(tmp_path / "marks")
        user.click(marks.submit_button)

    def take_in(form):
        user.will_choose(tmp_path / "answers.csv")
        user.in_dialog(look_at_marks)
        user.click(named(form, "Mark answers…"))

    user.will_choose(tmp_path / "week")
    in_form(user, hand_out)
    assert "Bo" in pages_of(tmp_path / "week 2 Bo.pdf")[0]
    sheets = nbexplorer.fit(samples()["spam"].path).exercises("P(Spam=Y | Free=Y, Caps=N)", students=2)
    ann, bo = (sheet["questions"][0]["answer"]["probability"] for sheet in sheets)
    (tmp_path / "answers.csv").write_text(f"Name,Q1\nBo,{bo:.3f}\nAnn,{1 - ann:.4f}\nCy,0.5\n")
    in_form(user, take_in)
    written = ["marks feedback 1 Ann.pdf", "marks feedback 2 Bo.pdf", "marks slips.png", "marks.xlsx"]
    assert sorted(path.name for path in tmp_path.glob("marks*")) == written


@pytest.mark.slow
def test_the_sheets_that_went_out_are_marked_whatever_is_edited_afterwards(user, tmp_path, capsys):
    def hand_out(form):
        retype(user, form.roster, "Ann\nBo")
        check_box(user, form, "Worked key")
        check_box(user, form, "Answers (CSV)")
        user.click(form.submit_button)

    def look_at_marks(marks):
        assert shown(marks.scores) == [["Ann", "1", "3", "1", "1", "1"], ["Bo", "2", "3", "1", "1", "1"]]
        marks.reject()

    def change_and_mark(form):
        assert "not the sheets that you exported" in form.remark.text()
        retype(user, form.roster, "Bo")
        for row in range(3):
            tick(user, form.queries, row)
        user.will_choose(answers)
        user.in_dialog(look_at_marks)
        user.click(form.mark_button)

    def write_the_key(form):
        check_box(user, form, "Questions")
        user.will_choose(tmp_path / "again")
        user.in_dialog("Keep the Sheets")
        user.click(form.submit_button)

    def rights(*flags):
        assert main(["mark", str(tmp_path / "work.nbx"), "--answers", str(answers), "--json", *flags]) == 0
        return sum(each["correct"] for each in json.loads(capsys.readouterr().out))

    document, answers = user.window.document, tmp_path / "answers.csv"
    document.apply("filter", document.study.with_filter("Free=Y or Caps=Y or Spam=N"))
    user.will_choose(tmp_path / "week")
    in_form(user, hand_out)
    in_form(user, lambda form: user.messages.append(form.remark.text()))
    assert user.messages == [""]
    key = list(csv.DictReader((tmp_path / "week answers.csv").read_text("utf-8-sig").splitlines()))
    cells = [row["Value"] or f"{float(row['Probability']):.4f}" for row in key]
    answers.write_text(f"Name,Q1,Q2,Q3\nAnn,{','.join(cells[:3])}\nBo,{','.join(cells[3:])}\n")
    user.cell(0, 3)
    user.type("70\n")
    study = document.study.with_filter("").with_variable_renamed(0, "Gratis")
    document.apply("edit", replace(study, settings=replace(study.settings, alpha=Fraction(1))))
    in_form(user, write_the_key)
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "week answers.csv").read_bytes()
    in_form(user, change_and_mark)

    user.will_choose(tmp_path / "work.nbx")
    user.menu("File", "Save")
    assert rights() == 6
    (tmp_path / "roster.txt").write_text("Ann\nBo\n")
    assert rights(*(row["Query"].replace("Free", "Gratis") for row in key[:3]), f"--roster={tmp_path}/roster.txt") < 3
    user.will_choose(tmp_path / "practice.nbx")
    user.in_dialog("Save")
    user.menu("File", "Save for Practice")
    with zipfile.ZipFile(tmp_path / "practice.nbx") as archive:
        assert not [
            word for word in ("exported", "Ann") if word in f"{archive.namelist()}{archive.read('project.json')}"
        ]


@pytest.mark.slow
def test_a_click_that_ends_retyping_chooses_the_student_under_the_pointer(user, tmp_path):
    def settle(marks):
        click_cell(user, marks, 0, 2)
        user.type("0.11")
        marks.scores.scrollToBottom()
        click_cell(user, marks, 39, 0)
        user.messages += [marks.marks.papers[0].marks[0].answer, marks.answers.name.text()]
        marks.done(0)

    def take_in(form):
        retype(user, form.students, "40\t")
        for row in (1, 2):
            tick(user, form.queries, row)
        user.will_choose(tmp_path / "answers.csv")
        user.in_dialog(settle)
        user.click(form.mark_button)

    (tmp_path / "answers.csv").write_text("Sheet,Q1\n1,unsure\n2,0.5\n")
    in_form(user, take_in)
    assert user.messages == ["0.11", "Answers of Sheet 40"]


@pytest.mark.slow
def test_doubts_are_settled_in_the_marks_window_and_the_exports_follow(user, tmp_path):
    def settle(marks):
        assert [row[3] for row in shown(marks.scores)] == ["?", "?", "?", ""]
        click_cell(user, marks, 0, 3)
        user.type(f"{ann}\n")
        click_cell(user, marks, 1, 0)  # whose name was misspelt
        user.press("Down")
        click_cell(user, marks, 2, 3)  # who handed in twice
        assert [marks.answers.row.itemText(at) for at in (1, 2)] == ["Row 4: Cy · 0.5", f"Row 5: Cy · {cy}"]
        user.press("Down", "Down")
        assert (marks.doubts.count(), marks.doubts.item(0).text()) == (1, "No answers from Di.")
        click_cell(user, marks, 3, 0)  # who answered on paper
        user.type(f"\t\t{di}")
        user.in_dialog("Cancel")
        user.click(marks.cancel_button)
        user.will_choose(tmp_path / "marks")
        user.click(marks.submit_button)

    def settle_and_close(marks):
        try:
            settle(marks)
        finally:
            marks.reject = marks.hide  # after a failure, nobody would answer Close's question

    def take_in(form):
        retype(user, form.roster, "Ann\nBo\nCy\nDi")
        for row in (1, 2):
            tick(user, form.queries, row)
        user.will_choose(tmp_path / "answers.csv")
        user.in_dialog(settle_and_close)
        user.click(form.mark_button)

    sheets = nbexplorer.fit(samples()["spam"].path).exercises("P(Spam=Y | Free=Y, Caps=N)", students=4)
    ann, bo, cy, di = (f"{sheet['questions'][0]['answer']['probability']:.3f}" for sheet in sheets)
    (tmp_path / "answers.csv").write_text(f"Name,Q1\nAnn,about {ann}\nBob,{bo}\nCy,0.5\nCy,{cy}\n")
    in_form(user, take_in)
    assert user.messages == ["What you have settled here is not exported yet. Discard it?"]
    rows = (
        CalamineWorkbook.from_path(tmp_path / "marks.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    assert [row[2] for row in rows[1:]] == [1] * 4
    assert all("1 out of 1" in page for page in pages_of(tmp_path / "marks feedback.pdf"))


@pytest.mark.slow
def test_exported_sheets_are_replaced_only_by_choice_and_undo_leaves_their_record(user, tmp_path):
    def export(name, roster, answer=None):
        def work(form):
            retype(user, form.roster, roster)
            for box in form.outputs.values():
                if box.isChecked() != (box.text() in ("Answers (CSV)", "Moodle XML")):
                    check_box(user, form, box.text())
            if answer:
                user.in_dialog(answer)
            user.click(form.submit_button)

        user.will_choose(path := tmp_path / f"{name}.csv")
        in_form(user, work)
        rows = csv.DictReader(path.read_text("utf-8-sig").splitlines()) if path.exists() else ()
        return {row["Student"]: (row["Sheet"], row["Probability"]) for row in rows if row["Question"] == "1"}

    first = export("first", "Ann\nBo Wuu")
    assert first.items() < export("late", "Ann\nBo Wuu\nCy").items()  # which asks nothing
    user._activate(user.window)
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    user.cell(0, 3)
    user.type("70\n")
    assert export("none", "Ann\nAl\nBo Wuu", "Cancel") == {}
    kept = export("kept", "Ann\nBo Wu\nAl", "Keep the Sheets")
    assert list(kept) == ["Ann", "Bo Wu", "Cy", "Al"]
    assert (kept["Ann"], kept["Bo Wu"]) == (first["Ann"], first["Bo Wuu"])
    new = export("new", "Ann", "Replace Them")
    assert new["Ann"] != first["Ann"]
    assert export("again", "Ann") == new


@pytest.mark.slow
def test_a_line_to_check_leads_to_its_student_and_the_gradebook_keeps_what_was_settled(user, tmp_path):
    def settle(marks):
        assert [row[3] for row in shown(marks.scores)] == ["?", "?", "?", ""]
        tick(user, marks.doubts, 2)
        user.type(ann)
        tick(user, marks.doubts, 0)
        assert marks.answers.name.text() == "Answers of Bo"
        user.press("Down")
        user.will_choose(tmp_path / "marks")
        user.click(marks.submit_button)

    def go_on(marks):
        assert [row[3] for row in shown(marks.scores)] == ["1", "1", "?", ""]
        marks.doubts.setFocus()
        user.press("Home", "Return", "Down")
        assert [row[3] for row in shown(marks.scores)] == ["1", "1", "1", ""]
        marks.done(0)

    def take_in(form):
        retype(user, form.roster, "Ann\nBo\nCy\nDi")
        for row in (1, 2):
            tick(user, form.queries, row)
        for name, step in (("answers.csv", settle), ("marks.xlsx", go_on)):
            user.will_choose(tmp_path / name)
            user.in_dialog(step)
            user.click(form.mark_button)

    sheets = nbexplorer.fit(samples()["spam"].path).exercises("P(Spam=Y | Free=Y, Caps=N)", students=4)
    ann, bo, cy, _ = (f"{sheet['questions'][0]['answer']['probability']:.3f}" for sheet in sheets)
    (tmp_path / "answers.csv").write_text(f"Name,Q1\nAnn,a half?\nBob,{bo}\nCyn,{cy}\n")
    in_form(user, take_in)


@pytest.mark.slow
@pytest.mark.parametrize("command", ["Assignment", "Handout as PDF"])
def test_kept_queries_are_printed_in_their_own_order(user, tmp_path, command):
    def look(form):
        user.wait()
        text = previewed(form, tmp_path)
        assert [form.queries.item(row).text() for row in range(2)] == queries
        assert text.index(queries[0]) < text.index(queries[1])
        form.reject()

    queries = ["P(Spam=Y | Caps=Y)", "P(Spam=N | Free=N)"]
    user.show(samples()["spam"].study.table)
    for query in queries:
        user.ask(query)
        user.press("Return", "Ctrl+K")
    user.in_dialog(look)
    user.menu("Export", command)
