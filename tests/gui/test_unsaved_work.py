"""What counts as unsaved work, and that saving keeps it."""

from dataclasses import fields, replace
from fractions import Fraction

import pytest

from nbexplorer.core.analysis.grouping import Grouping
from nbexplorer.core.data import edits
from nbexplorer.core.explain.exact_method import ExactMethod, Inference
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.study.assignment_plan import AssignmentPlan
from nbexplorer.core.study.state import Study
from nbexplorer.core.validation.held_out_file import HeldOutFile
from nbexplorer.io import project
from nbexplorer.io.project.saved import Saved
from nbexplorer.io.samples import first_text, samples
from tests.gui.test_assignment import in_form, previewed, retype
from tests.gui.user import named
from tests.test_saved_choices import TOOTHACHE

SPAM = samples()["spam"].study
WEATHER = "Sky,Wind,Play,Count\nsun,low,y,3\nsun,high,n,1\nrain,low,n,4\n"
_NO_WORK = "data", "query", "task", "crossing", "chosen_on"
WORK = {
    "settings": replace(SPAM.settings, costs=Costs("Y")),
    "kept": (),
    "positions": (("Free", (1.0, 2.0)),),
    "interval": 0.9,
    "em_start": (((Fraction(1, 3), Fraction(2, 3)),),),
    "where": SPAM.query.given,
    "runs": (SPAM.settings,),
    "test_file": HeldOutFile("new.csv", b"Spam\nY\n"),
    "grouping": Grouping(("Spam", "Y"), ("Free", "Y")),
    "assignment": AssignmentPlan((SPAM.query,), "joint", "Title", "Story", ("Ann",), 1, 4, True, "1%"),
}
WAYS_OF_ASKING = {
    "model": "joint",
    "unshown": frozenset({"joint"}),
    "method": ExactMethod(Inference.ELIMINATION, ("Free",)),
}


@pytest.fixture
def weather(tmp_path):
    (path := tmp_path / "weather.csv").write_text(WEATHER)
    return path


@pytest.mark.parametrize("name", [each.name for each in fields(Study) if each.name not in _NO_WORK])
def test_every_part_of_a_study_is_saved_and_so_is_unsaved_work(name, tmp_path):
    study = replace(SPAM, **{name: {**WORK, **WAYS_OF_ASKING}[name]})
    project.save(project.Project(study), path := tmp_path / "work.nbx")
    assert replace(project.load(path).study, data=study.data) == study
    assert Saved.in_project(path, SPAM, first_text().study).differs_from(study)
    assert Saved(SPAM).differs_from(study) == (name in WORK)


@pytest.mark.slow
def test_asking_a_question_of_a_sample_is_not_unsaved_work(user):
    user.ask("argmax P(Free | Caps=Y)")
    user.window.document.choose_model("joint")
    user.switch_to("Text")
    user.window.corpus.apply("ask", replace(user.window.corpus.study, message="free", model="linear"))
    assert not user.window.files.is_modified
    user.window.corpus.apply("smooth", replace(user.window.corpus.study, alpha=Fraction(3)))
    assert user.window.isWindowModified()


@pytest.mark.slow
def test_the_class_of_a_plain_file_is_asked_about_recovered_and_saved(user, weather, tmp_path, qtbot):
    user.open(weather)
    user.cell(0, 0)
    user.menu("Data", "Use as Class")
    assert user.window.isWindowModified()
    qtbot.waitUntil(user.window.files.recovery.path.exists)
    user.in_dialog("Cancel")
    user.press("Ctrl+Q")
    assert user.window.isVisible()
    user.will_choose(tmp_path / "work")
    user.menu("File", "Save")
    assert project.load(tmp_path / "work.nbx").study.class_name == "Sky"
    assert (weather.read_text(), user.window.isWindowModified()) == (WEATHER, False)


def test_a_renamed_class_still_saves_in_place(user, weather):
    user.open(weather)
    document = user.window.document
    document.apply("rename", document.study.with_variable_renamed(2, "Game"))
    user.press("Ctrl+S")
    assert (weather.read_text("utf-8-sig"), user.window.isWindowModified()) == (WEATHER.replace("Play", "Game"), False)


@pytest.mark.parametrize("leaves_out", [False, True])
def test_import_settings_are_unsaved_work(user, tmp_path, leaves_out):
    def choose(dialog):
        user.wait()
        if leaves_out:
            user.click(named(dialog, "Role: Left out"))
        user.click(dialog.submit_button)

    lines = [f"{'ab'[age % 2]},{age},{'yes' if age > 40 else 'no'}" for age in range(20, 60)]
    (path := tmp_path / "survey.csv").write_text("\n".join(["Survey of owners", "", "City,Age,Owner", *lines]))
    user.in_dialog(choose)
    user.open(path)
    assert (user.window.document.title, user.window.isWindowModified()) == ("survey.csv", leaves_out)


@pytest.mark.slow
def test_a_key_can_be_printed_again_from_the_project(open_window, tmp_path):
    first, keys = open_window(), []

    def look(user, form):
        user.click(named(form, "Preview: Key"))
        keys.append(previewed(form, tmp_path))

    def fill_in(form):
        assert not first.window.files.is_modified
        retype(first, form.story, "Once")
        retype(first, form.roster, "Ann\nBo")
        retype(first, form.seed, "7\t")
        look(first, form)

    in_form(first, fill_in)
    first.ask("P(Free)")  # the first question was only the current query
    first.will_choose(path := tmp_path / "week.nbx")
    first.menu("File", "Save")
    second = open_window()
    second.open(path)
    in_form(second, lambda form: look(second, form))
    assert keys[0] == keys[1]
    assert "Ann" in keys[1]
    assert (second.window.document.study.assignment.story, second.window.isWindowModified()) == ("Once", False)


def test_students_never_get_the_roster_and_the_teacher_never_loses_it(user, tmp_path):
    def save_for_practice(path, *then):
        user.will_choose(path)
        user.in_dialog("Save", *then)
        user.menu("File", "Save for Practice")

    document, students = user.window.document, tmp_path / "students.nbx"
    user.will_choose(own := tmp_path / "own.nbx")
    user.menu("File", "Save")
    save_for_practice(students)
    document.apply("set", replace(document.study, assignment=WORK["assignment"]))
    user.menu("File", "Save")
    assert project.load(students).study.assignment is None
    save_for_practice(students)
    assert project.load(students).study.assignment is None
    save_for_practice(own, "OK")
    assert "Choose another name" in user.messages[-1]
    assert (project.load(own).study.assignment, user.window.isWindowModified()) == (WORK["assignment"], False)


def test_the_order_of_values_is_kept_after_a_rename(user, weather, tmp_path):
    user.open(weather)
    document = user.window.document
    document.apply("rename", document.study.with_value_renamed(0, "sun", "fair"))
    document.edit("reorder", lambda table: edits.reorder_values(table, 0, ["rain", "fair"]))
    user.will_choose(path := tmp_path / "work.nbx")
    user.menu("File", "Save")
    assert project.load(path).study.table.variables[0].values == ("rain", "fair")


@pytest.mark.slow
def test_a_tolerance_that_multiple_choice_ignores_is_not_saved(user):
    def work(form):
        retype(user, form.tolerance, "wide")
        user.click(named(form, "Answers: Multiple choice"))

    in_form(user, work)
    assert user.window.document.study.assignment.tolerance == AssignmentPlan.tolerance


def test_a_table_of_probabilities_starts_on_the_joint(user, tmp_path):
    (path := tmp_path / "joint.csv").write_text(TOOTHACHE)
    user.in_dialog(lambda dialog: (user.wait(), user.click(dialog.submit_button)))
    user.open(path)
    assert user.window.document.study.model == "joint"


def test_typing_probabilities_turns_to_the_joint(user, weather):
    user.open(weather)
    user.cell(0, 3)
    user.type("0.2\n0.3\n0.5\n")
    assert user.window.document.study.model == "joint"
