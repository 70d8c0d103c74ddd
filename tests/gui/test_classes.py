"""Hidden classes in the window: finding, naming and saving them, and EM by hand."""

import csv
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from nbexplorer.core.analysis.class_profiles import class_profiles
from nbexplorer.core.basics import progress
from nbexplorer.core.basics.formats import number_text
from nbexplorer.core.data import edits
from nbexplorer.core.models.expected import Em
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study import hidden_edits
from nbexplorer.gui.lecture.screen import Lecture
from nbexplorer.io import project
from nbexplorer.io.samples import samples
from tests.gui.user import named, shown

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def no_fit_on_the_gui_thread(monkeypatch):
    fit, threads = Em.fit, set()
    monkeypatch.setattr(Em, "fit", lambda em: threads.add(threading.current_thread()) or fit(em))
    yield
    assert threading.main_thread() not in threads


@pytest.fixture
def survey(user, tmp_path):
    """Of 300 people, the 200 in the north say yes nine times in ten, and the others once."""
    random, path = np.random.default_rng(1), tmp_path / "survey.csv"
    lines = ["Id,Region,A,B,C,D,E,G"]
    for person in range(300):
        answers = np.where(random.random(6) < (0.9 if person % 3 else 0.1), "yes", "no")
        lines.append(",".join([f"p{person}", "north" if person % 3 else "south", *answers]))
    path.write_text("\n".join(lines))
    user.open(path)
    return user


def find(user, number=None, leave_out=(), command="Find Hidden (Latent) Classes"):
    def fill(form):
        for name in leave_out:
            row = form.variables.item(user.window.document.study.schema.index[name])
            user.click(form.variables.viewport(), at=form.variables.visualItemRect(row).center())
        if number:
            form.number.setCurrentText(str(number))
        user.click(form.submit_button)

    user.in_dialog(fill)
    user.choose(user.counts.model.shown, command)
    return user.counts.views.current


def test_from_a_file_to_named_classes_a_plot_and_memberships(survey, tmp_path):
    user, before = survey, survey.window.document.study
    view = find(user, leave_out=["Region"])
    assert (user.counts.views.titles[0], user.counts.views.tabs.count()) == ("Classes", 5)
    assert "has 2 classes" in view.headline.text()
    assert "random starts reached this fit. BIC is lowest" in view.caption.text()
    assert "=yes (9" in view.lines[0].sentence.text()
    assert [trait.value for trait in view.plot.traits] == ["yes"] * 6
    user.menu("Edit", "Undo find hidden classes")
    assert (user.window.document.study, "Classes" in user.counts.views.titles) == (before, False)
    user.window.document.history.redo()
    user.tab("Classes")

    for line, name in zip(view.lines, ["<b>Keen", "Cool"], strict=True):
        line.name.setFocus()
        line.name.selectAll()
        user.type(f"{name}\n")
    user.will_choose(tmp_path / "plot.svg")
    user.menu("Export", "Profile Plot", "Save as SVG")
    assert f"&lt;b&gt;Keen ({view.lines[0].share.text()})" in (tmp_path / "plot.svg").read_text()
    assert "P(variable = yes | class)" in (tmp_path / "plot.svg").read_text()
    user.will_choose(tmp_path / "members.csv")
    user.click(view.save)
    rows = list(csv.DictReader((tmp_path / "members.csv").read_text("utf-8-sig").splitlines()))
    assert [row["Id"] for row in rows] == [f"p{person}" for person in range(300)]
    assert sum((row["Type"] == "Cool") == (row["Region"] == "south") for row in rows) > 290
    assert all((row["Type"] == "Cool") == (float(row["P(Type=Cool)"]) > 0.5) for row in rows)

    (tmp_path / "survey.csv").write_text("Id,A,B\np0,yes,no\n")
    user.in_dialog("OK")
    user.click(view.save)
    assert "could not be read again. They have no column for Region, C" in user.messages[-1]
    assert "Count" in (tmp_path / "members.csv").read_text()

    user.choose(view.compare, "Region")
    assert "Region" in user.counts.cross_tab.headline.text()
    assert user.counts.table.variables.lines[0].about == "hidden, 2 values"
    assert all(line.link > 0.6 for line in user.counts.table.variables.lines[1:])


def test_the_number_is_chosen_on_the_plot_and_classes_are_changed_and_removed(survey):
    user, document = survey, survey.window.document
    view = find(user, 2)
    user.click(view.page.buttons["How many"])
    rows, (one, two, *_) = shown(view.fits_table), view.bic.fits
    assert rows[1][:5] == ["2", number_text(two.em.log_likelihood), "15", number_text(two.bic), number_text(two.aic)]
    assert view.bic.point(1, one.bic).y() < view.bic.area.top()  # or it would flatten the rest
    user.click(view.fits_table.viewport(), at=view.fits_table.visualRect(view.fits_table.model().index(3, 3)).center())
    assert "has 4 classes" in view.headline.text()
    user.click(view.bic.viewport(), at=view.bic.region(view.bic.spots[2][0]).center().toPoint())
    assert "has 3 classes" in view.headline.text()
    assert "BIC prefers 2 classes" in view.caption.text()
    find(user, 2, ["A", "B", "C", "D", "E"], "Change Hidden Classes")
    assert "can identify at most 3" in view.caution.text()
    user.choose(user.counts.model.shown, "Remove Hidden Classes")
    assert not document.study.schema.hidden
    assert document.study.settings.features is None


def test_a_name_follows_its_class_through_a_filter_and_a_variable_left_out_is_said_to_be(survey):
    view, document = find(survey, 2, ["Region"]), survey.window.document
    view.lines[0].name.setFocus()
    view.lines[0].name.selectAll()
    survey.type("Keen\n")
    study = document.study.with_filter("Region=south or A=no or B=no")
    document.apply("filter", study.asking(parse("P(Type | Region=north)", study.schema)))
    survey.wait()
    assert view.profiles.shares[0] < 0.5
    assert (view.lines[0].name.text(), view.caution.text()) == ("Keen", "")
    assert "=yes" in view.lines[0].sentence.text()
    assert "These figures leave out Region" in view.caption.text()
    assert "Region is left out" in survey.counts.query.reasons.text()


def test_normal_curves_are_chosen_in_the_form_and_in_a_measurements_menu(user, tmp_path):
    random, path = np.random.default_rng(2), tmp_path / "birds.csv"
    birds = [(random.normal(40 + 10 * big), random.normal(3000 + 2000 * big, 200)) for big in [0, 0, 1] * 30]
    path.write_text("Bill,Mass,Sex\n" + "".join(f"{b:.2f},{m:.0f},{random.choice(['f', 'm'])}\n" for b, m in birds))
    user.in_dialog(lambda dialog: (user.wait(), user.click(dialog.submit_button)))
    user.open(path)
    document, variables = user.window.document, user.counts.table.variables
    user.counts.table.show_records(True)
    user.wait()
    variables.go_to("Mass")
    user.menu("Data", "Use a Normal Curve")
    assert document.study.settings.gaussian == ("Mass",)
    assert [line.name for line in variables.lines if "normal curve" in line.about] == ["Mass"]

    def choose(command, measurements):
        def fill(form):
            form.number.setCurrentText("2")
            form.measurements.setCurrentText(measurements)
            user.click(form.submit_button)

        user.in_dialog(fill)
        user.menu("Data", command)
        return document.study.settings.gaussian, user.counts.views.current.caption.text().partition(". ")[0]

    said = "For Bill, numbers are fitted in bins, not as normal curves"
    assert choose("Find Hidden (Latent) Classes", "") == (("Mass",), said)
    assert choose("Change Hidden Classes", "Bins") == ((), "Measurements are fitted in bins, not as normal curves")
    said = "Measurements are fitted as normal curves"
    assert choose("Change Hidden Classes", "Normal curves") == (("Bill", "Mass"), said)
    assert ">4,000<" in user.counts.views.current.plot.to_picture().to_bytes(".svg").decode()  # in its own units


def test_five_classes_and_a_step_by_hand_have_room(survey):
    survey.window.resize(1366, 740)
    view = find(survey, 5)
    assert view.plot.area.height() > 180
    assert view.lines[4].visibleRegion().boundingRect().height() == view.lines[4].height()
    survey.click(view.page.buttons["EM by hand"])
    assert survey.counts.solution.height() >= survey.counts.views.height() - 1


def test_importing_again_keeps_the_classes(survey):
    find(survey, 2, ["Region"])
    before = survey.window.document.study
    survey.in_dialog(lambda dialog: (survey.wait(), survey.click(dialog.submit_button)))
    survey.counts.sources.import_again()
    survey.wait()
    after = survey.window.document.study
    assert (after.schema.variables, after.settings) == (before.schema.variables, before.settings)


def test_cancelling_the_search_changes_nothing(user, monkeypatch):
    def slow(_em):
        for _ in range(500):
            progress.report()
            time.sleep(0.01)

    def cancel(form):
        def when_waiting():
            if (dialog := QApplication.activeModalWidget()) not in (form, None):
                named(dialog, "Cancel").click()

        timer = QTimer(form, interval=50)
        timer.timeout.connect(when_waiting)
        timer.start()
        form.submit_button.click()
        assert form.problem.text() == "Cancelled."
        form.reject()

    before = user.window.document.study
    monkeypatch.setattr(Em, "fit", slow)
    user.in_dialog(cancel)
    user.click(user.counts.model.classes_link)
    assert user.window.document.study is before


def test_every_view_copes_with_a_hidden_class_and_a_hidden_node(user):
    user.menu("Samples", "Two bags of sweets")
    user.click(user.counts.model.network_link)
    find(user, command="Add a Hidden Variable to the Network")
    assert user.counts.views.current_title == "Network"
    assert user.window.document.study.class_name == "Bag"
    for title in user.counts.views.titles:
        user.tab(title)
    user.tab("Classes")
    view = user.counts.views.current
    user.click(view.page.buttons["Profiles"])
    view.which.setFocus()
    user.press("Down")
    assert "No known variable depends on “Hidden”" in view.plot.message


def test_the_model_panel_speaks_of_em_only_where_cells_are_missing(user, monkeypatch):
    part, document = user.counts.model.missing_cells, user.window.document
    assert not part.isVisible()
    document.edit("edit", lambda table: edits.set_cells(table, [0], {table.index["Spam"]: [""]}))
    user.wait()
    assert (part.use_unlabelled.isVisible(), part.note.text()) == (True, "")
    user.click(part.use_unlabelled, at=part.use_unlabelled.rect().topLeft() + part.use_unlabelled.rect().center() / 9)
    assert part.note.text() == "Naive Bayes is fitted by EM, as some cells are missing."
    fit = Em.fit
    monkeypatch.setattr(Em, "fit", lambda em: replace(fit(em), has_converged=False))
    user.click(user.counts.model.network_link)
    assert "Network is fitted by EM" in part.note.text()
    assert "Network: EM stopped before it had converged" in part.note.text()


def test_em_by_hand_is_typed_stepped_shown_and_saved(user, tmp_path):
    user.menu("Samples", "Two bags of sweets")
    page, document = user.counts.views.current.by_hand, user.window.document

    def working():
        user.choose(user.counts.solution.copy_button, "Copy as LaTeX")
        return QApplication.clipboard().text()

    user.click(named(user.window, "Step"))
    assert shown(page.table)[0][:3] == ["P(Bag=1)", "0.5", "0.4990"]
    assert "0.7706" in working()
    page.table.setFocus()
    page.table.go_to(0, 1)
    user.type("1.5\n")
    assert page.table.refusal.isVisible()
    user.type("1/4\n0.9\n")
    assert [row[1] for row in shown(page.table)[:2]] == ["0.25", "0.9"]
    user.press("Right")
    assert "0.5575" in working()  # 0.25 · 0.9 · 0.7 · 0.6, over that and 0.75 · 0.4 · 0.5 · 0.5

    handout = user.counts.form("Handout")
    user.in_dialog(lambda form: (user.wait(), form.reject()))
    user.menu("Export", "Handout as PDF")
    assert handout.ready.exercises[0].question.startswith("Step 1 of EM, from P(Bag=1) = 0.25")
    lecture = Lecture(user.counts)
    assert lecture.slide.lesson.question == "Step 1 of EM"
    lecture.close()

    user.will_choose(tmp_path / "sweets.nbx")
    user.menu("File", "Save")
    (saved,) = tmp_path.glob("sweets*")
    assert project.load(saved).study.em_start == document.study.em_start != samples()["sweets"].study.em_start
    user.tab("Compare")
    assert "EM" in working()
    assert "E step" not in working()


def test_profiles_can_arrive_before_the_view_has_heard_of_their_classes(user):
    """The tab is shown during the change that brings it, and a remembered fit is drawn at once."""
    view = user.counts.views["Classes"]
    study = hidden_edits.with_hidden(user.window.document.study, "Type", 2)
    with ThreadPoolExecutor() as worker:
        view._draw_profiles(worker.submit(class_profiles, study.models, "Type").result())
    assert len(view.lines) == 2
