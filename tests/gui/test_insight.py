"""The worked solution, and the Fit, Evidence, Simulate and Validate views."""

import math
import threading
from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nbexplorer.core.basics import progress
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.validation import cross_validation
from nbexplorer.core.validation.learning_curve import learning_curve
from nbexplorer.gui.workspace.exporting import TableExport
from nbexplorer.io.samples import samples
from tests.gui.test_validate import turn_to
from tests.gui.user import named, shown
from tests.tables import random_table


def lit(user):
    rows = user.grid.model().lit
    return [] if rows is None else np.flatnonzero(rows).tolist()


def test_pointing_at_a_factor_lights_its_rows(user):
    view = user.counts.solution.view
    QTest.mouseMove(view.viewport(), view.centre_of(view.targets[1]).toPoint())
    assert lit(user) == [0, 2]
    assert user.window.status.message.text() == "25/47: 25 cases with Free=Y, out of 47 with Spam=Y"
    view.setFocus()
    user.press("Right")
    assert lit(user) == [2, 6]
    user.press("Tab")
    assert lit(user) == []


def test_an_undefined_answer_points_at_its_zero(user):
    user.menu("Samples", "Play tennis")
    user.ask("P(Wind | Outlook=overcast, Play=no)")
    assert [piece.texts for piece in user.counts.solution.view.targets if piece.is_culprit] == [("0", "5")]


def test_long_solutions_fold_and_copy_whole(user):
    table = random_table(variables=23, rows=500)
    user.show(table)
    user.tab("Compare")
    user.ask(f"P(Class=p | {', '.join(f'{name}=v0' for name in table.names[:-1])})")
    panel = user.counts.solution
    assert len(panel.view.targets) < 20
    user.choose(panel.copy_button, "Copy as LaTeX")
    assert QApplication.clipboard().text().count(r"\frac") >= 46
    user.click(panel.unfold)
    assert len(panel.view.targets) == 46


def test_fit_makes_plain_that_hair_and_eye_break_naive_bayes(user):
    user.menu("Samples", "Hair and eye colour")
    user.tab("Fit")
    view = user.counts.views["Fit"]
    assert shown(view.statistics)[2][4:7] == ["156.7", "147.9", "18"]
    assert "misses most: Hair and Eye" in view.caption.text()
    assert view.pair.text() == "Hair and Eye, within Sex"
    user.click(view.cross_tab)
    crossed = user.counts.views.current
    assert shown(crossed.grid)[1] == ["Black", "57.1%", "19.6%", "17.9%", "5.4%", "56", ""]
    user.tab("Fit")
    user.click(view.heat_map.viewport(), at=view.heat_map.point(0.5, -2.5).toPoint())
    user.click(view.cross_tab)
    assert shown(crossed.grid)[0] == ["Black", "51.9%", "48.1%", "108"]


def test_evidence_follows_the_query(user):
    user.tab("Evidence")
    view = user.counts.views["Evidence"]
    assert view.waterfall.waterfall.steps == pytest.approx([math.log2(25 / 47 * 53), math.log2(7 / 47 * 53 / 49)])
    user.click(user.value("Caps", "N"))
    assert "Learning Caps next would tell most" in view.caption.text()
    user.click(user.counts.model.buttons["joint"])
    user.click(user.value("Caps", "N"))
    assert view.waterfall.waterfall.steps[-1] == math.inf


def test_the_waterfall_colours_a_step_by_its_direction(user):
    user.tab("Evidence")
    plot = user.counts.views.current.waterfall
    colour_of = {name: colour.name() for name, colour in plot.legend}
    picture, seen = plot.grab().toImage(), {}
    for row, (before, after) in enumerate(pairwise(plot.waterfall.stages), start=1):
        middle = plot.point((before.log_odds + after.log_odds) / 2, -row).toPoint()
        seen[after.label] = picture.pixelColor(middle).name()
    assert seen == {"Free=Y": colour_of["For"], "Caps=N": colour_of["Against"]}


@pytest.mark.slow
def test_the_seed_reaches_the_learning_curves(user):
    user.tab("Validate")
    view = user.counts.views.current
    turn_to(user, view, "Learning curves")
    view.seed.setFocus()
    user.press("Up")
    expected = learning_curve(fit(user.window.document.study.table, Settings(seed=1)))
    curves = view.page["Learning curves"].plot.chart.curves
    assert [list(curve.y) for curve in curves] == list(map(list, expected.accuracies.values()))


def test_no_empty_table_is_offered_for_export(user):
    user.menu("Samples", samples()["die"].title)
    user.tab("Validate")
    view = user.counts.views.current
    turn_to(user, view, "ROC and calibration")
    sizes = {each.name: len(each.make()) for each in view.exports if isinstance(each, TableExport)}
    assert sizes
    assert all(sizes.values()), sizes


def test_a_sample_can_become_the_table_and_be_undone(user):
    user.tab("Simulate")
    view = user.counts.views["Simulate"]
    view.sampler.setFocus()
    user.type("G")  # Gibbs, which keeps to the evidence
    for text in ("Draw 1", "100"):
        user.click(named(view, text))
    assert view.caption.text().startswith("101 samples")
    user.click(view.use)
    assert user.counts.table.total.text() == "101"
    assert all(row.startswith("Y N") or row.endswith(" 0") for row in user.rows)
    user.press("Ctrl+Z")
    assert user.counts.table.total.text() == "100"


@pytest.mark.slow
def test_a_confusion_count_leads_to_its_rows(user):
    user.tab("Validate")
    view = user.counts.views["Validate"]
    assert shown(view.confusion.matrices)[5] == ["Naive Bayes", "N", "4", "49", "0"]
    user.click(
        view.confusion.matrices.viewport(),
        at=view.confusion.matrices.visualRect(view.confusion.matrices.model().index(5, 2)).center(),
    )
    assert (shown(view.confusion.cases), lit(user)) == ([["N", "Y", "N", "3"], ["Y", "Y", "N", "1"]], [1, 5])
    for page, name in (("ROC and calibration", "ROC Plot"), ("Learning curves", "Learning Curves")):
        turn_to(user, view, page)
        assert name in [each.name for each in view.exports]


@pytest.mark.slow
def test_long_work_shows_progress_leaves_clicks_answered_and_cancels(user, qtbot, monkeypatch):
    def endless(*_):
        while True:
            progress.report(0.5)
            threading.Event().wait(0.005)

    monkeypatch.setattr(cross_validation, "cross_validate", endless)
    user.counts.views.turn_to("Validate")
    qtbot.waitUntil(user.window.status.progress.isVisible)
    user.value("Caps", "N").click()
    qtbot.waitUntil(lambda: user.answers[0] == "0.9615")
    user.click(user.window.status.cancel)
    assert "Cancelled" in user.counts.views["Validate"].caption.text()


@pytest.mark.slow
def test_every_view_works_on_23_variables(user):
    user.show(random_table(variables=23, rows=8124))
    for title in user.counts.views.titles:
        user.tab(title)
        view = user.counts.views.current
        assert view.exports or title == "Simulate"
        assert not user.window.grab().isNull()
