"""Automatic choices in the window: they follow each change, out of the way of typing, Undo and Save."""

import shutil
import time
from dataclasses import replace
from fractions import Fraction
from threading import Event

import pytest
from PySide6.QtWidgets import QApplication

from nbexplorer.core.basics import progress
from nbexplorer.core.study import automatic_edits, measurement_edits
from nbexplorer.io import project
from nbexplorer.io.tables import read
from tests.gui.test_importing import fill, import_again, open_with, select
from tests.io.test_missing_cells import leavers
from tests.test_automatic import AUTOMATIC, all_automatic, choices, fitted, saved, shoppers

pytestmark = pytest.mark.slow


def in_the(region):
    return choices(fitted(shoppers(), where=f"Region={region}", **AUTOMATIC))


def shown_choices(user):
    return choices(user.window.document.study.models)


@pytest.fixture
def path(user, tmp_path):
    user.open(path := saved(all_automatic(), tmp_path))
    return path


@pytest.fixture
def may_choose(user, monkeypatch):
    """Choosing takes until this is set, as on a large table. The user does not wait for it."""
    event, choose, wait = Event(), automatic_edits.up_to_date, user.wait

    def slowly(study):
        while not event.wait(0.002):
            progress.report()
        return choose(study)

    monkeypatch.setattr(automatic_edits, "up_to_date", slowly)
    monkeypatch.setattr(user, "wait", lambda: wait() if event.is_set() else QApplication.processEvents())
    return event


def filter_by(user, region):
    user.choose(user.counts.table.filter.link, "Region", region)


def test_a_filter_and_what_follows_from_it_are_one_step(user, path):
    document, before = user.window.document, shown_choices(user)
    edge = document.study.schema.variables[0].values[0]
    user.ask(f'P(Buys | Age="{edge}")')
    steps = document.history.count()
    filter_by(user, "south")
    user.wait()
    assert (shown_choices(user), document.history.count()) == (in_the("south"), steps + 1)
    assert user.line == 'P(Buys | Age="any number")'
    assert user.window.status.message.text().startswith("Chose again: the bins of Age; ")
    user.press("Ctrl+Z")
    assert (shown_choices(user), user.line) == (before, f'P(Buys | Age="{edge}")')
    assert not user.window.files.is_modified
    user.ask("P(Buys)")
    user.press("Ctrl+Shift+Z")
    assert shown_choices(user) == in_the("south")


def test_a_project_opens_with_the_choices_that_it_was_saved_with(user, tmp_path):
    study = all_automatic()
    user.open(saved(study.with_filter("Region=south"), tmp_path))
    user.ask("P(Buys | Card=y)")
    assert (shown_choices(user), user.window.files.is_modified) == (choices(study.models), False)


@pytest.mark.parametrize("place", ["cell", "query"])
def test_a_late_choice_leaves_what_is_being_typed(user, path, may_choose, place):
    filter_by(user, "south")
    user.cell(0, 0) if place == "cell" else user.press("Ctrl+L")
    user.type("4" if place == "cell" else "P(Drives ")
    assert shown_choices(user) != in_the("south")
    may_choose.set()
    user.wait()
    assert shown_choices(user) == in_the("south")
    user.type("7\n" if place == "cell" else ")")
    assert user.rows[0].startswith("47 ") if place == "cell" else user.line == "P(Drives )"


def test_saving_waits_for_the_choices(user, path, may_choose, monkeypatch):
    filter_by(user, "north")
    monkeypatch.setattr(time, "sleep", lambda _: may_choose.set())  # which waiting does
    user.press("Ctrl+S")
    assert choices(project.load(path).study.models) == in_the("north")
    assert not user.window.files.is_modified


def test_cancelled_choices_stay_until_the_next_change(user, path, may_choose, qtbot):
    before, status = shown_choices(user), user.window.status
    filter_by(user, "north")
    qtbot.waitUntil(status.cancel.isVisible)
    user.click(status.cancel)
    qtbot.waitUntil(lambda: "stay as they were" in status.message.text())
    may_choose.set()
    user.ask("P(Buys | Card=y)")
    assert shown_choices(user) == before
    filter_by(user, "north")
    filter_by(user, "south")
    assert shown_choices(user) == in_the("south")


def test_what_has_no_bearing_neither_starts_a_choice_again_nor_is_lost_to_it(user, path, may_choose):
    document = user.window.document
    filter_by(user, "north")
    job = document.worker.job_of(document._choose_again)
    document.apply(
        "smooth", replace(document.study, settings=replace(document.study.settings, joint_alpha=Fraction(2)))
    )
    assert job in document.worker.jobs
    may_choose.set()
    user.wait()
    assert (shown_choices(user), document.study.settings.joint_alpha) == (in_the("north"), 2)
    may_choose.clear()
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z")  # through two studies that were still waiting for it
    assert (shown_choices(user), document.is_choosing) == (in_the("north"), False)


def test_no_table_or_plot_is_exported_with_the_old_choices(user, path, may_choose):
    def offered():
        menu = user.counts.views.export.menu()
        menu.aboutToShow.emit()
        return [action.text() for action in menu.actions() if action.isEnabled() and action.text()]

    filter_by(user, "north")
    assert offered() == ["&Handout as PDF…", "&Assignment…", "&Report as PDF…"]
    may_choose.set()
    user.wait()
    assert "Answer" in offered()


@pytest.mark.parametrize(
    "begin",
    [
        lambda user: (user.in_dialog("Close"), user.menu("Export", "Assignment")),
        lambda user: (user.will_choose(""), user.menu("File", "Score a File")),
        lambda user: user.press("Ctrl+Shift+P"),
        lambda user: user.press("F11"),
    ],
    ids=["printing", "scoring", "practice", "lecture"],
)
def test_whatever_works_from_the_study_waits_for_the_choices(user, path, may_choose, monkeypatch, begin):
    filter_by(user, "north")
    monkeypatch.setattr(time, "sleep", lambda _: may_choose.set())  # which waiting does
    begin(user)
    assert shown_choices(user) == in_the("north")


def test_recovered_work_gets_the_choices_that_it_was_waiting_for(user, path, may_choose, open_window, qtbot):
    filter_by(user, "north")
    copy = user.window.files.recovery.path
    qtbot.waitUntil(copy.exists)
    shutil.copy(copy, copy.with_stem("dead"))  # a copy that no window holds a lock on
    may_choose.set()
    after = open_window()
    after.in_dialog("Open")
    after.window.files.offer_recovery()
    after.wait()
    assert shown_choices(after) == in_the("north")


def test_the_model_panel_names_a_feature_that_a_new_class_wholly_lacks(user):
    user.show(read(leavers(header="class,reason,stayed")).table.select([2, 1, 0]))
    note = user.counts.model.missing_cells.note
    assert not note.isVisible()
    user.cell(0, 0)
    user.menu("Data", "Use as Class")
    assert note.isVisible()
    assert note.text().startswith("“reason” is missing wherever “stayed” is “stay”, so Naive Bayes can't")


def test_edges_that_are_typed_in_the_import_settings_are_set_by_hand(user, tmp_path):
    shoppers().to_csv(path := tmp_path / "shoppers.csv", index=False)
    open_with(user, path, lambda dialog: None)
    document = user.window.document
    document.apply("cut", measurement_edits.cut_by_class(document.study, [0]))
    import_again(user, lambda dialog: (select(user, dialog, 0), fill(user, dialog, "Edges of the bins", "33")))
    assert (document.study.schema.variables[0].values, document.study.settings.cut_by_class) == (("<33", "≥33"), ())
