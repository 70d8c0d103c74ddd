"""The report's PDF from the window, the command line and the API, read back."""

import json
import subprocess
import sys
from dataclasses import replace
from importlib import resources

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPoint

import nbexplorer
from nbexplorer.cli import main
from nbexplorer.core.analysis.grouping import Grouping
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.validation.held_out_file import HeldOutFile
from nbexplorer.gui.paper.report import report_pdf
from nbexplorer.present.report import report
from tests.paper import pages_of, squeezed

BERKELEY = str(resources.files("nbexplorer.sample_datasets") / "berkeley.csv")
GROUPING = Grouping(("Admitted", "Yes"), ("Gender", "Male"), "Department")


def text_of(path):
    return squeezed(" ".join(pages_of(path)))


def exported(user, path, choose=lambda form: None):
    def fill_in(form):
        user.wait()
        choose(form)
        user.click(form.submit_button)

    user.will_choose(path)
    user.in_dialog(fill_in)
    user.menu("Export", "Report as PDF")
    return text_of(path)


@pytest.fixture
def berkeley(user):
    user.menu("Samples", "Berkeley admissions")
    document = user.window.document
    document.apply("compare groups", replace(document.study, grouping=GROUPING))


@pytest.mark.slow
def test_the_window_a_project_the_command_line_and_the_api_give_one_report(user, berkeley, tmp_path):
    shown, title, path = exported(user, tmp_path / "window.pdf"), "Berkeley admissions", tmp_path / "other.pdf"
    for words in ("4,526 cases", "61.2% (59.8% to 62.6%)", "0.905 (0.772 to 1.060)", "Association is not cause"):
        assert squeezed(words) in shown

    user.will_choose(tmp_path / "study.nbx")
    user.press("Ctrl+S")
    assert not main(["export", str(tmp_path / "study.nbx"), "report", "-o", str(path), "--title", title])
    assert text_of(path) == shown

    path.unlink()
    groups = ["--outcome", "Admitted=Yes", "--group", "Gender=Male", "--within", "Department"]
    command = [sys.executable, "-m", "nbexplorer", "export", BERKELEY, "report", "-o", path, "--title", title, *groups]
    subprocess.run(command, check=True)
    assert text_of(path) == shown

    path.unlink()
    nbexplorer.fit(BERKELEY).save_report(
        path, title=title, outcome="Admitted=Yes", group="Gender=Male", within="Department"
    )
    assert text_of(path) == shown


@pytest.mark.slow
def test_the_choices_say_what_is_printed(user, berkeley, tmp_path):
    def choose(form):
        form.title.selectAll()
        user.type("<b>R&D</b>")
        assert form.preview.pages[0].foot == "<b>R&D</b>"
        user.type("\t")
        user.press("Home")
        user.click(form.groups, at=QPoint(8, 8))

    text = exported(user, tmp_path / "report.pdf", choose)
    assert text.startswith("<b>R&D</b>")
    assert "ThemodelisJoint" in text
    assert "Mantel" not in text


@pytest.mark.slow
def test_a_test_file_takes_the_place_of_folds(user, berkeley, tmp_path):
    # Department A mostly admits and F mostly rejects, so the last case is the one that is wrong.
    records = b"Department,Gender,Admitted\nA,Male,Yes\nF,Male,No\nF,Female,No\nF,Female,Yes\n"
    document = user.window.document
    document.apply("use a test file", replace(document.study, test_file=HeldOutFile("new.csv", records)))
    shown = exported(user, tmp_path / "window.pdf")
    assert squeezed("right for 75.0% of cases") in shown
    assert squeezed("scored on 4 held-out cases") in shown

    user.will_choose(tmp_path / "study.nbx")
    user.press("Ctrl+S")
    path = tmp_path / "other.pdf"
    assert not main(
        ["export", str(tmp_path / "study.nbx"), "report", "-o", str(path), "--title", "Berkeley admissions"]
    )
    assert text_of(path) == shown


def test_given_probabilities_say_why_they_have_no_report(user):
    def look(form):
        user.wait()
        assert "no cases" in form.preview.message
        assert not form.submit_button.isEnabled()
        form.reject()

    user.open(resources.files("nbexplorer.sample_datasets") / "sprinkler.bif")
    user.in_dialog(look)
    user.menu("Export", "Report as PDF")


@pytest.mark.slow
def test_the_longest_names_and_every_section_fit_two_a4_pages(app, tmp_path):
    random, sizes = np.random.default_rng(0), [2, 60, *[3] * 25, 4]
    variables = [
        Variable(f"{'W' * 900} {at}", tuple(f"{'WM ' * 300}{code}" for code in range(size)))
        for at, size in enumerate(sizes)
    ]
    classes = random.choice(4, 900, p=[0.6, 0.37, 0.02, 0.01])
    columns = [(classes + (random.random(900) < 0.2)) % size for size in sizes[2:-1]]
    columns = [random.integers(-1, 2, 900), random.integers(0, 60, 900), columns[0], *columns[:-1], classes]
    table, values = CountTable(tuple(variables), tuple(columns), np.ones(900, int)), variables[-1].values
    table = table.as_weights("W" * 900)
    settings = Settings(features=table.names[:-2], costs=Costs.of_one_class(values[1], values, 1e6, 3))
    grouping = Grouping((table.names[-1], values[0]), (table.names[0], variables[0].values[0]), table.names[1])
    path = tmp_path / "long.pdf"
    path.write_bytes(report_pdf(report(fit(table, settings), grouping=grouping), "Title " * 500))
    pages = PdfReader(path).pages
    assert [(round(page.mediabox.width), round(page.mediabox.height)) for page in pages] == [(595, 842)] * 2
    assert "onlyforcaseslikethese" in text_of(path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["report"], "Name its file with -o"),
        (["report", "-o", "out.csv"], "must end in .pdf"),
        (["report", "-o", "out.pdf", "--within", "Department"], "both an outcome and a group"),
        (["report", "-o", "out.pdf", "--model", "network"], "no model"),
        (["report", "-o", "out.pdf", "--interval", "95"], "interval"),
        (["counts", "--title", "Counts"], "--title goes only with the report"),
    ],
)
def test_wrong_flags_are_refused_and_write_nothing(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["export", BERKELEY, *arguments])
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_the_form_says_when_the_groups_outcome_is_not_the_class(user, berkeley, tmp_path):
    document, hints = user.window.document, []
    for name in ("Department", "Admitted"):
        document.apply("choose the class", document.study.with_class(name))
        exported(user, tmp_path / "report.pdf", lambda form: hints.append(form.other_class.text()))
    assert hints == [
        "The model predicts “Department”. To predict “Admitted”, make it the class in the main window.",
        "",
    ]


@pytest.mark.slow
def test_the_report_and_a_project_use_the_folds_and_seed_of_validate(user, tmp_path, capsys):
    user.menu("Samples", "Play tennis")
    user.tab("Validate")
    view = user.counts.views.current
    usual = view.scores.sheet.columns[1].cells[-1]
    for box, number in ((view.folds, 3), (view.seed, 1)):
        box.setFocus()
        box.selectAll()
        user.type(f"{number}\n")
    accuracy = view.scores.sheet.columns[1].cells[-1]
    assert accuracy != usual
    shown = exported(user, tmp_path / "window.pdf")
    assert squeezed(f"right for {accuracy:.1f}% of cases") in shown
    assert squeezed("split into 3 parts") in shown

    user.will_choose(tmp_path / "study.nbx")
    user.press("Ctrl+S")
    assert not main(["export", str(tmp_path / "study.nbx"), "validation", "--json"])
    assert json.loads(capsys.readouterr().out)[-1]["accuracy"] == pytest.approx(accuracy / 100)
    user.menu("Edit", "Undo change seed")
    user.menu("Edit", "Undo change folds")
    assert (view.folds.value(), view.seed.value()) == (10, 0)
    user.in_dialog("Discard")
    user.open(tmp_path / "study.nbx")
    assert (view.folds.value(), view.seed.value()) == (3, 1)
