"""Validate's features, costs, errors, earlier runs, intervals and test files, with real clicks and keys."""

import weakref
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from scipy.stats import beta

from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Settings
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.study.state import Study
from nbexplorer.core.validation import cross_validation
from nbexplorer.core.validation.costs import CostCurve, decided, total_cost
from nbexplorer.core.validation.metrics import Predictions, log_posteriors
from nbexplorer.gui.workspace.exporting import TableExport
from nbexplorer.io import project
from tests.core.test_tuning import ALARMS, DEAR_MISSES
from tests.gui.test_large_tables import endless
from tests.gui.user import LEFT, named, shown
from tests.tables import random_table

# Sign agrees with the class in 80 of 100 cases. Noise says nothing.
ROWS = [("a", "sick", 20), ("b", "sick", 10), ("a", "well", 10), ("b", "well", 60)]
TEST_FILE = "Sign,Noise,Health\na,x,sick\na,y,well\nb,x,well\nb,z,well\nb,y,\n"


def table_of(rows):
    cases = [(sign, noise, health, count // 2) for sign, health, count in rows for noise in "xy"]
    *texts, counts = zip(*cases, strict=True)
    values = [tuple(dict.fromkeys(column)) for column in texts]
    variables = tuple(map(Variable, ("Sign", "Noise", "Health"), values))
    codes = tuple(
        np.array([v.codes[text] for text in column], np.int16) for v, column in zip(variables, texts, strict=True)
    )
    return CountTable(variables, codes, np.array(counts), 1)


@pytest.fixture
def view(user):
    user.show(table_of(ROWS))
    user.tab("Validate")
    return user.counts.views.current


def study(user):
    return user.window.document.study


def trying(before, **settings):
    return replace(before, settings=replace(before.settings, **settings)).keeping_run_of(before)


def turn_to(user, view, page):
    if page in view.pages.buttons:
        user.click(view.pages.buttons[page])
        return
    menu = view.pages.more.menu()
    view.pages.more.setFocus()
    menu.popup(view.pages.more.mapToGlobal(view.pages.more.rect().bottomLeft()))
    user.click(menu, at=menu.actionGeometry(next(each for each in menu.actions() if each.text() == page)).center())
    user._activate(user.window)
    assert view.pages.more.text() == page
    assert view.pages.more.isChecked()


def click_cell(user, table, row, column, twice=False):
    at = table.visualRect(table.model().index(row, column)).center()
    table.setFocus()
    user.click(table.viewport(), at=at)
    if twice:
        QTest.mouseDClick(table.viewport(), LEFT, pos=at)
        user.wait()


def type_in(user, field, text):
    field.setFocus()
    field.selectAll()
    user.type(f"{text}\n")


def score(view, heading):
    """Naive Bayes's, as shown."""
    return next(column for column in view.scores.sheet.columns if column.heading == heading).text(2)


def exported(view, name):
    return next(each for each in view.exports if isinstance(each, TableExport) and each.name == name).make()


@pytest.mark.slow
def test_features_are_ticked_by_mouse_and_by_key(user, view):
    turn_to(user, view, "Features")
    page = view.page["Features"]
    assert [row[1:] for row in shown(page.list)] == [["Sign", "0.192", "+0.119"], ["Noise", "0.000", "−0.0058"]]
    assert "held-out log loss" in view.caption.text()
    click_cell(user, page.list, 0, 0)
    assert (study(user).settings.features, score(view, "Accuracy")) == (("Noise",), "70.0%")
    assert user.counts.model.buttons["naive_bayes"].assumption.startswith("uses 1 of 2 features")
    assert shown(page.list)[0][3] == "−0.119"
    user.press("Down", "Space")
    assert study(user).settings.features == ()
    user.click(page.all)
    assert (study(user).settings.features, score(view, "Accuracy")) == (None, "80.0%")
    user.click(page.none)
    assert study(user).settings.features == ()
    user.press("Ctrl+Z")
    assert study(user).settings.features is None
    assert len(exported(view, "Features")) == 2


@pytest.mark.slow
def test_automatic_choices_show_their_steps_and_give_way_to_a_tick(user, view):
    turn_to(user, view, "Features")
    page = view.page["Features"]
    assert not page.steps.isVisible()
    user.click(page.best_set)
    assert (study(user).settings.features, study(user).settings.tuned) == (("Sign",), {"features"})
    assert shown(page.steps) == [["1", "Sign", "0.5054"]]
    assert "which flatter it" in view.caption.text()
    assert "Each fold chooses its own features by log loss" in view.caption.text()
    assert len(exported(view, "Forward Selection")) == 1
    user.click(page.best_alpha)
    assert study(user).settings.tuned == {"features", "alpha"}
    assert "Each α is scored with all the features" in view.caption.text()
    alphas, _, losses = (column.cells for column in exported(view, "Choosing α").columns)
    assert study(user).settings.alpha == min(zip(losses, alphas, strict=True))[1]
    click_cell(user, page.list, 1, 0)
    assert (study(user).settings.features, study(user).settings.tuned) == (None, {"alpha"})


@pytest.mark.slow
def test_with_costs_the_choices_and_each_fold_go_by_them(user, view):
    user.window.document.open(Study(ALARMS, Settings("Fire", costs=DEAR_MISSES)), "Alarms")
    turn_to(user, view, "Features")
    user.click(view.page["Features"].best_set)
    assert study(user).settings.features == ("Wide",)
    assert score(view, "Cost") == shown(view.page["Features"].steps)[0][-1] == "4,000"
    assert "held-out cost" in view.caption.text()
    assert "held-out cost" in view.page["Features"].best_alpha.toolTip()


@pytest.mark.slow
def test_costs_move_the_threshold_and_the_scores_follow(user, view):
    turn_to(user, view, "Costs")
    page = view.costs
    page.positive.setFocus()
    user.press("Up")
    type_in(user, page.miss, "10")
    assert page.threshold.text() == "0.09091"
    # One in seven with Sign=b is sick, which is over 1/11, so all 70 who are well raise a false alarm.
    assert [score(view, each) for each in ("Cost", "Precision", "Recall")] == ["70", "30.0%", "100.0%"]
    type_in(user, page.false_alarm, "2")
    assert page.plot.marks == {"textbook": pytest.approx(1 / 6)}
    user.click(page.rule.buttons["Typed"])
    user.type("1/2\n")
    assert score(view, "Cost") == "120"  # 10 misses and 10 false alarms
    user.click(page.plot.viewport(), at=page.plot.point(0.95, 200).toPoint())
    assert (study(user).settings.costs.threshold, score(view, "Cost")) == (0.95, "300")
    user.click(page.rule.buttons["Learned"])
    assert study(user).settings.costs.is_threshold_learned
    assert "cheapest on the other folds" in view.caption.text()
    user.click(page.rule.buttons["Textbook"])
    assert study(user).settings.costs == Costs("sick", (("sick", "well", 10), ("well", "sick", 2)))
    assert exported(view, "Cost by Threshold").columns[-1].cells[0] == 140
    user.click(page.remove)
    assert study(user).settings.costs is None
    user.press("Ctrl+Z")
    assert page.miss.text() == "10"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("field", "text", "kept"), [("miss", "-1", "1"), ("miss", "x", "1"), ("threshold", "2", "0.5")]
)
def test_a_bad_number_is_refused_and_changes_nothing(user, view, field, text, kept):
    turn_to(user, view, "Costs")
    page = view.costs
    type_in(user, getattr(page, field), text)
    assert page.refusal.isVisible()
    assert (study(user).settings.costs, getattr(page, field).text()) == (None, kept)


def test_more_classes_get_a_matrix(user, view):
    user.show(table_of([*ROWS, ("c", "unsure", 20)]))
    turn_to(user, view, "Costs")
    page = view.costs
    assert not page.plot.isVisible()
    click_cell(user, page.matrix, 0, 2)
    user.type("10\n")
    assert shown(page.matrix)[0] == ["sick", "0", "10", "1"]
    assert score(view, "Cost") == "70"
    user.press("Ctrl+Z")
    assert shown(page.matrix)[0] == ["sick", "0", "1", "1"]


def test_the_cost_curve_is_what_each_threshold_costs_even_for_extreme_probabilities():
    scores = np.array([[0, -50], [0, -np.inf], [-50, 0], [0, 0], [0, -1], [-np.inf, 0]])
    held_out, classes = Predictions(np.array([0, 1, 0, 1, 1, 0]), np.arange(1.0, 7), log_posteriors(scores)), ("n", "p")
    costs = Costs.of_one_class("p", classes, 3, 2)
    for threshold in (0, 0.3, 0.5, 1):
        typed = decided(held_out, classes, replace(costs, threshold=threshold), np.zeros(6))
        assert CostCurve(held_out, classes, costs).at(np.array(threshold)) == total_cost(typed, classes, costs)


def test_the_roc_table_has_thresholds(user, view):
    turn_to(user, view, "ROC and calibration")
    assert "Threshold" in [column.heading for column in exported(view, "ROC Table").columns]


def test_intervals_and_whether_a_difference_is_noise(user, view):
    assert "noise" not in view.caption.text()
    user.click(view.intervals)
    low, high = beta.interval(0.95, 80.5, 20.5)
    assert score(view, "95% interval") == f"{100 * low:.1f}–{high:.1%}"
    assert "could be noise" in view.caption.text()
    assert len(exported(view, "Differences")) == 3
    user.press("Ctrl+Z")
    assert not view.intervals.isChecked()
    assert "noise" not in view.caption.text()


@pytest.mark.slow
def test_the_surest_mistake_comes_first_and_opens_its_waterfall(user, view):
    turn_to(user, view, "Errors")
    page = view.mistakes
    rows = shown(page.table)
    assert [(row[0], row[1], row[3], row[4]) for row in rows] == [("sick", "well", "5", "b")] * 2 + [
        ("well", "sick", "5", "a")
    ] * 2
    assert len(exported(view, "Mistakes")) == 4
    click_cell(user, page.table, 0, 1, twice=True)
    assert user.counts.views.current_title == "Evidence"
    assert user.line == f"P(Health | Sign=b, Noise={rows[0][5]})"
    user.tab("Validate")
    page.model.setFocus()
    user.press("Up")
    assert {row[1] for row in shown(page.table)} == {"well"}  # the independent model always says so
    click_cell(user, page.table, 0, 1)
    user.press("Return")
    assert (user.counts.views.current_title, study(user).model) == ("Evidence", "independent")


@pytest.mark.slow
def test_earlier_runs_are_compared_and_returned_to_in_one_step(user, view):
    turn_to(user, view, "Features")
    click_cell(user, view.page["Features"].list, 0, 0)
    turn_to(user, view, "Earlier runs")
    page = view.page["Earlier runs"]
    assert [(row[0], row[1], row[-1]) for row in shown(page.table)] == [
        ("Now", "70.0%", "1 feature, α = 0; uses Noise"),
        ("1 back", "80.0%", "all features, α = 0"),
    ]
    assert len(exported(view, "Earlier Runs")) == 2
    assert not page.go_back.isEnabled()
    click_cell(user, page.table, 1, 1)
    user.click(page.go_back)
    assert [row[1] for row in shown(page.table)] == ["80.0%", "70.0%"]
    user.press("Ctrl+Z")
    assert study(user).settings.features == ("Noise",)
    click_cell(user, page.table, 1, 1, twice=True)
    assert study(user).settings.features is None
    user.click(page.forget)
    assert len(shown(page.table)) == 1


@pytest.mark.slow
def test_any_change_keeps_a_run_that_was_seen_and_a_slider_keeps_one(user, view):
    def runs():
        return [(run.alpha, run.smooth_prior, run.has_network) for run in study(user).earlier_runs]

    model = user.counts.model
    model.alpha.slider.setFocus()
    user.press("Right", "Right", "Right")
    assert runs() == [(0, False, False)]
    type_in(user, view.seed, "3")
    type_in(user, model.alpha.number, "2")
    user.tab("Compare")
    user.window.document.apply("rename", study(user).with_variable_renamed(2, "State"))
    user.click(model.smooth_prior)
    user.click(named(user.window, "Add a network"))  # the run before this was never seen
    assert runs() == [(2, False, False), (Fraction(1, 20), False, False), (0, False, False)]
    user.press("Ctrl+Z", "Ctrl+Z")
    assert len(study(user).runs) == 2


def choose_test_file(user, view, path, text):
    path.write_text(text)
    user.will_choose(path)
    user.click(named(view, "Test file…"))


def test_a_test_file_takes_the_place_of_folds(user, view, tmp_path):
    choose_test_file(user, view, tmp_path / "new.csv", TEST_FILE)
    assert (score(view, "Accuracy"), view.file_name.text(), view.folds.isVisible()) == ("75.0%", "Test: new.csv", False)
    for words in ("On the test file", "the table has no “z”", "Left out 1 record"):
        assert words in view.caption.text()
    user.click(named(view, "Use folds"))
    assert (score(view, "Accuracy"), view.folds.isVisible()) == ("80.0%", True)
    user.press("Ctrl+Z")
    assert score(view, "Accuracy") == "75.0%"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Sign,Noise\na,x\nb,y\n", "a known value of Health"), ("P,Q\nu,v\nw,v\n", "none of the table's")],
)
def test_a_test_file_that_does_not_fit_is_refused(user, view, tmp_path, text, cause):
    user.in_dialog("OK")
    choose_test_file(user, view, tmp_path / "other.csv", text)
    assert cause in user.messages[0]
    assert study(user).test_file is None


def test_runs_costs_and_the_test_file_follow_renames_and_are_saved(user, view, tmp_path):
    choose_test_file(user, view, tmp_path / "new.csv", TEST_FILE)
    (tmp_path / "new.csv").unlink()
    before = study(user)
    costs = Costs.of_one_class("sick", ("sick", "well"), 2, 1)
    tried = trying(trying(before, features=("Sign",), costs=costs), features=None, costs=None)
    renamed = (
        tried.with_variable_renamed(0, "Rash").with_variable_renamed(2, "State").with_value_renamed(2, "sick", "ill")
    )
    project.save(project.Project(renamed), tmp_path / "saved.nbx")
    user.window.document.open(project.load(tmp_path / "saved.nbx").study, "Saved")
    user.wait()
    turn_to(user, view, "Earlier runs")
    now, earlier = shown(view.page["Earlier runs"].table)
    assert (now[1], earlier[-1]) == ("75.0%", "1 feature, α = 0, costs 2:1 for ill; uses Rash")


def test_another_class_starts_afresh_and_keeps_the_old_one_s_runs(user, view):
    before = study(user)
    tried = trying(before, features=("Sign",), costs=Costs("sick"))
    other = tried.with_class("Sign")
    assert (other.settings.features, other.settings.costs, other.earlier_runs) == (None, None, ())
    assert other.with_class("Health").runs == (before.settings,)


def test_no_page_widens_a_small_window(user, view):
    user.resize(960, 560)
    user.click(view.intervals)
    for page in ("Features", "Costs", "Errors", "Earlier runs"):
        turn_to(user, view, page)
        assert view.minimumSizeHint().width() <= view.width()
        assert user.window.size().toTuple() == (960, 560)


@pytest.mark.slow
def test_a_mistake_with_a_normal_curve_is_asked_about_by_its_number(user, view):
    table = table_of(ROWS)
    sizes = Variable("Size", ("<5", "≥5"))
    numbers = np.array([1.5, 7.25] * 4)
    table = replace(table, variables=(table.variables[0], sizes, table.variables[2]), numbers={1: numbers})
    user.show(table)
    user.window.document.apply("fit", trying(study(user), gaussian=("Size",)))
    turn_to(user, view, "Errors")
    size = shown(view.mistakes.table)[0][5]
    click_cell(user, view.mistakes.table, 0, 1, twice=True)
    assert size in ("1.5", "7.25")
    assert user.line == f"P(Health | Sign=b, Size={size})"


@pytest.mark.slow
def test_the_model_s_graph_and_evidence_follow_the_features(user, view):
    graph = user.counts.model.graph
    turn_to(user, view, "Features")
    click_cell(user, view.page["Features"].list, 1, 0)
    assert graph.diagram.arcs == [(2, 0)]
    user.click(view.page["Features"].none)
    assert graph.diagram.arcs == []
    user.ask("P(Health)")
    user.tab("Evidence")
    assert "What to Observe Next" not in [each.name for each in user.counts.views.current.exports]


@pytest.mark.slow
def test_the_costs_show_a_long_class_and_a_small_threshold_whole(user, view):
    user.resize(1440, 860)
    user.show(table_of([(sign, f"tested_{health}_again", count) for sign, health, count in ROWS]))
    turn_to(user, view, "Costs")
    page = view.costs
    type_in(user, page.miss, "100")
    for control, text in ((page.positive, page.positive.currentText()), (page.threshold, page.threshold.text())):
        assert control.fontMetrics().horizontalAdvance(text) + 20 <= control.width()


def test_long_classes_leave_room_for_the_confusion_matrix_s_row_names(user, view):
    user.resize(960, 560)
    user.show(table_of([(sign, f"tested_as_{health}", count) for sign, health, count in ROWS]))
    assert view.confusion.matrices.natural_width <= view.confusion.matrices.viewport().width()
    assert exported(view, "Confusion Matrices").columns[2].heading == "Predicted tested_as_sick"


@pytest.mark.slow
def test_learned_arcs_follow_the_features_and_drawn_ones_stay(user, view):
    arcs = (("Health", "Sign"), ("Health", "Noise"))
    user.window.document.open(study(user).with_arcs(arcs, learn="tan"), "Learned")
    user.tab("Validate")
    turn_to(user, view, "Features")
    said = []
    user.window.document.said.connect(said.append)
    click_cell(user, view.page["Features"].list, 1, 0)
    assert (study(user).settings.arcs, study(user).settings.learn) == (arcs[:1], "tan")
    assert said[-1] == "Chose again: the arcs."
    user.press("Ctrl+Z")
    assert (study(user).settings.arcs, study(user).settings.features) == (arcs, None)

    user.window.document.apply("draw", study(user).with_arcs(arcs))
    user.wait()
    click_cell(user, view.page["Features"].list, 1, 0)
    assert (study(user).settings.arcs, study(user).settings.features) == (arcs, ("Sign",))


def test_errors_lists_last_and_marks_the_features_that_the_model_does_not_use(user, view):
    user.window.document.apply("pick", trying(study(user), features=("Noise",)))
    turn_to(user, view, "Errors")
    assert [column.heading for column in view.mistakes.table.sheet.columns[4:]] == ["Noise", "Sign (unused)"]


def test_earlier_runs_are_scored_in_the_present_folds(user, view):
    turn_to(user, view, "Features")
    click_cell(user, view.page["Features"].list, 0, 0)
    type_in(user, view.folds, "4")
    assert [run.folds for run in study(user).earlier_runs] == [4]


@pytest.mark.slow
def test_no_earlier_validation_stays_in_memory(user, view, monkeypatch):
    monkeypatch.setattr("nbexplorer.gui.state.worker._PATIENCE", 0)  # as if it were large
    for page in ("Costs", "Errors"):
        turn_to(user, view, page)
    for title in ("ROC and calibration", "Confusion"):
        turn_to(user, view, title)
    earlier = weakref.ref(view.validator.sheets.found.predictions["joint"].logs.base)
    view.seed.setFocus()
    user.press("Up")
    assert view.validator.sheets
    assert earlier() is None


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Folds", "Seed"])
def test_undo_and_redo_work_from_inside_a_number_box(user, view, name):
    box, before = named(view, name), study(user).settings
    usual = box.text()
    type_in(user, box, "4")
    after = study(user).settings
    user.press("Ctrl+Z")
    assert (study(user).settings, box.text()) == (before, usual)
    user.press("Ctrl+Shift+Z")
    assert (study(user).settings, box.text()) == (after, f"{name} 4")
    box.selectAll()
    user.type("7")
    user.press("Ctrl+Z")  # only what is half typed
    assert (study(user).settings, box.text()) == (after, f"{name} 4")


@pytest.mark.slow
def test_roc_and_costs_start_from_the_same_positive_class(user, view):
    turn_to(user, view, "ROC and calibration")
    assert view.roc.positive.currentText() == "Health=well"
    turn_to(user, view, "Costs")
    assert view.costs.positive.currentText() == "well"
    view.costs.positive.setFocus()
    user.press("Up")
    turn_to(user, view, "ROC and calibration")
    assert view.roc.positive.currentText() == "Health=sick"
    user.press("Ctrl+Z")
    assert view.roc.positive.currentText() == "Health=well"
    view.roc.positive.setFocus()
    user.press("Up")
    type_in(user, view.seed, "3")
    assert view.roc.positive.currentText() == "Health=sick"


@pytest.mark.slow
def test_a_cancelled_validation_shows_nothing_of_the_table_before(user, view, qtbot, monkeypatch):
    user.click(named(user.window, "Add a network"))
    user.tab("Validate")
    turn_to(user, view, "Costs")
    type_in(user, view.costs.miss, "5")
    turn_to(user, view, "Errors")
    turn_to(user, view, "ROC and calibration")
    assert shown(view.scores)[-1][0] == "Network"
    user.tab("Compare")
    user.show(random_table(variables=3, rows=50))
    monkeypatch.setattr(cross_validation, "cross_validate", endless)
    qtbot.keyClick(user.window, Qt.Key.Key_7, Qt.KeyboardModifier.ControlModifier)
    qtbot.waitUntil(user.window.status.cancel.isVisible)
    user.click(user.window.status.cancel)
    models = ["Joint", "Independent", "Naive Bayes"]
    assert shown(view.scores) == [[title] for title in models]
    assert view.roc.positive.currentText().startswith(f"{study(user).class_name}=")
    assert view.mistakes.model.count() == len(models)


def test_with_costs_the_verdict_and_the_baseline_go_by_cost(user, view):
    costs = Costs.of_one_class("sick", ("sick", "well"), 3, 1)
    view.validator.set_costs("set costs", costs)
    user.wait()
    # Following Sign makes 10 misses and 10 false alarms. Always sick makes 70 false alarms; always well, 30 misses.
    assert "Naive Bayes cost the least: 40. Always answering “sick” would cost 70." in view.caption.text()
    assert "Precision and recall are for “sick”" in view.caption.text()


@pytest.mark.slow
@pytest.mark.parametrize("has_test_file", [False, True])
def test_the_costs_page_shows_the_chosen_model_s_learned_threshold(user, view, tmp_path, has_test_file):
    turn_to(user, view, "Costs")
    assert view.caption.text().startswith("Naive Bayes costs")
    user.click(view.costs.rule.buttons["Learned"])
    if has_test_file:
        choose_test_file(user, view, tmp_path / "new.csv", TEST_FILE)
    learned = cross_validation.learned_thresholds(study(user).models)
    for key, title in (("independent", "Independent"), ("naive_bayes", "Naive Bayes")):
        user.click(user.counts.model.buttons[key])
        assert view.caption.text().startswith(f"{title} costs")
        assert view.costs.plot.marks["learned"] == learned[key]
        assert (view.costs.threshold.isVisible(), view.costs.threshold.text()) == (True, f"{learned[key]:.4g}")


def test_errors_shows_the_actual_class_s_probability_and_exports_the_predicted_one_s(user, view):
    turn_to(user, view, "Errors")
    on_screen, in_export = view.mistakes.table.sheet.columns[2], exported(view, "Mistakes").columns[2]
    assert (on_screen.heading, in_export.key) == ("P(actual)", "probability")
    assert max(on_screen.cells) < 0.5
    assert [1 - float(p) for p in on_screen.cells] == pytest.approx(list(in_export.cells))
    assert exported(view, "Held-out Scores").columns[1].cells[2] == pytest.approx(0.8)


@pytest.mark.slow
def test_the_features_page_names_its_tables_and_its_one_feature(user, view):
    turn_to(user, view, "Features")
    page, said = view.page["Features"], []
    user.window.document.said.connect(said.append)
    user.click(page.best_set)
    assert said[-1].startswith("Chose one feature, “Sign”,")
    assert page.steps_title.text() == "Forward selection"
    assert page.steps.mapTo(page, page.steps.rect().topLeft()).x() - page.list.width() >= 24
    assert "one in a million" in view.caption.text()


def test_earlier_runs_give_the_spare_room_to_the_settings(user, view):
    user.resize(1366, 768)
    turn_to(user, view, "Earlier runs")
    table = view.page["Earlier runs"].table
    assert table.columnWidth(3) > table.viewport().width() / 2


def test_every_model_with_an_infinite_log_loss_gets_its_remedy(user):
    user.tab("Validate")
    assert (
        "raise β for Joint (choose it under Model), and α for Naive Bayes" in user.counts.views.current.caption.text()
    )


def test_one_click_smooths_away_the_zero_counts_that_decided_cases(user, view):
    assert (view.smooth.isVisible(), "Features" in view.pages.buttons) == (False, True)
    user.show(table_of([*ROWS, ("c", "sick", 2), ("d", "well", 2)]).with_listed(np.array([8]), [Fraction(0)]))
    user.tab("Validate")
    assert view.zeros.text().startswith("Zero counts cost Naive Bayes 1 of the 103 held-out cases: 1 got no answer.")
    user.click(named(view, "Smooth: set α to 1"))
    assert (study(user).settings.alpha, score(view, "Undefined"), view.smooth.isVisible()) == (1, "0.0%", False)


def test_validation_keeps_to_the_filter(user, view):
    user.window.document.apply("filter", study(user).with_filter("Noise=x"))
    user.wait()
    assert view.validator.sheets.found.cases.total == 50


def test_earlier_runs_say_that_they_are_scored_again(user, view):
    turn_to(user, view, "Earlier runs")
    assert "keeps its settings, not its scores" in view.caption.text()
