"""Every view works in 960 × 560, whatever the data."""

import os
import random
import subprocess
import sys

import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from nbexplorer.gui import widgets
from nbexplorer.io.samples import samples
from nbexplorer.present.short_names import told_apart
from tests.gui.measure import faults
from tests.gui.test_models_shown import chain  # noqa: F401 (a fixture)
from tests.gui.user import LEFT, named

SMALL = (960, 560)
QUESTION = "How satisfied were you with the service at branch {} last year"
ANSWERS = ["Very satisfied with nearly everything", "Neither satisfied nor dissatisfied", "Very dissatisfied indeed"]


def open_cases(user, folder, variables):
    """Open a file of random cases, and ask for the last variable given a value of each of the others."""
    chance = random.Random(1)
    rows = [[chance.choice(values) for values in variables.values()] for _ in range(150)]
    (folder / "cases.csv").write_text("\n".join(map(",".join, [variables, *rows])), "utf-8")
    if len(variables) > 8:  # the window asks for the class
        user.in_dialog("Import")
    user.open(folder / "cases.csv")
    *features, target = variables
    given = ", ".join(f'"{name}"="{value}"' for name, value in zip(features, rows[0], strict=False))
    user.ask(f'P("{target}" | {given})')
    user.press("Ctrl+K")


def many_variables():
    return {f"stalk-surface-{number}": "abcdefg"[: 2 + number % 6] for number in range(24)}


def long_names():
    return {QUESTION.format(number): ANSWERS for number in range(8)}


def faults_of_every_view(user):
    found = {}
    for title in user.window.current.views.titles:
        user.tab(title)
        view = user.window.current.views.current
        if title == "Simulate":
            user.click(named(view, "100"))
        pages = [page for each in view.findChildren(widgets.Segments) for page in each.buttons.values()]
        found[title] = faults(user.window)
        for page in pages:
            if page.isVisible():
                user.click(page)
                if page.menu():  # it would take the next key
                    page.menu().close()
                found[f"{title}, {page.text()}"] = faults(user.window)
    return {title: each for title, each in found.items() if each}


@pytest.mark.slow
@pytest.mark.parametrize("variables", [many_variables(), long_names()], ids=["many variables", "long names"])
def test_awkward_data_fits_a_small_window_with_four_models(chain, user, tmp_path, variables):  # noqa: F811
    user.resize(1440, 860)
    open_cases(user, tmp_path, variables)
    user.resize(*SMALL)
    assert faults_of_every_view(user) == {}
    user.click(user.counts.left.strip)
    assert faults(user.window) == []


@pytest.mark.slow
@pytest.mark.parametrize("size", [SMALL, (1200, 660), (1280, 720)], ids=str)
@pytest.mark.parametrize("sample", ["tennis", "titanic"])
def test_a_sample_fits_after_shrinking(user, sample, size):
    user.resize(1440, 860)
    user.menu("Samples", samples()[sample].title)
    user.resize(*size)
    assert faults_of_every_view(user) == {}


@pytest.mark.slow
def test_the_text_workspace_fits_a_small_window(user):
    user.resize(1440, 860)
    user.switch_to("Text")
    user.resize(*SMALL)
    assert faults_of_every_view(user) == {}
    user.press("F8")
    assert user.window.text.corpus.isVisible()
    assert faults(user.window) == []


@pytest.mark.slow
def test_it_fits_at_150_percent():
    test = f"{__file__}::test_a_sample_fits_after_shrinking[titanic-{SMALL}]"
    env = {**os.environ, "QT_SCALE_FACTOR": "1.5", "QT_QPA_PLATFORM": "offscreen"}
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", test], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_a_narrow_window_shows_one_side_at_a_time(user):
    def in_sight():
        return user.counts.table.isVisible(), user.counts.query.isVisible()

    user.resize(*SMALL)
    assert in_sight() == (False, True)
    user.click(named(user.window, "Show Counts and Model"))
    assert in_sight() == (True, False)
    user.ask("P(Free=Y)")
    assert (in_sight(), user.answers[0]) == ((False, True), "0.26")
    user.press("F6")
    assert (in_sight(), QApplication.focusWidget()) == ((True, False), user.grid)
    user.press("F8")
    assert in_sight() == (False, True)
    user.press("F9")
    assert in_sight() == (False, False)
    user.menu("View", "Reset Layout")
    user.resize(1280, 720)
    assert in_sight() == (True, True)


@pytest.mark.slow
def test_a_dragged_width_is_remembered_but_never_squeezes_the_views(open_window):
    first = open_window()
    first.resize(1440, 860)
    handle = first.counts.left.parentWidget().handle(1)
    before = first.counts.left.width()
    QTest.mousePress(handle, LEFT, pos=QPoint(4, 100))
    QTest.mouseMove(handle, QPoint(154, 100))
    QTest.mouseRelease(handle, LEFT)
    first.resize(1200, 720)
    assert faults(first.window) == []
    first.press("Ctrl+Q")
    second = open_window()
    second.resize(1440, 860)
    assert second.counts.left.width() == before + 150


def test_play_tennis_needs_no_shortened_heading_at_1280(user):
    user.menu("Samples", samples()["tennis"].title)
    header = user.grid.horizontalHeader()
    for column in range(header.count()):
        heading = user.grid.model().headerData(column, header.orientation())
        assert header.sectionSize(column) >= header.fontMetrics().horizontalAdvance(heading) + 10, heading
    assert not user.grid.horizontalScrollBar().maximum()


@pytest.mark.slow
def test_the_heat_map_keeps_the_most_relevant_variables_that_fit(user, tmp_path):
    open_cases(user, tmp_path, many_variables())
    user.resize(*SMALL)
    user.tab("Fit")
    view = user.counts.views.current
    plot, found = view.heat_map, view.heat_map.dependence
    assert min(min(plot.region(rect).size().toTuple()) for rect, _ in plot.spots) >= 13.9
    assert plot.footnote == f"The {len(plot.shown)} most relevant of 24 variables"
    assert {*plot.chosen, 23} < set(plot.shown)
    others = set(plot.shown) - {*plot.chosen, 23}
    left_out = set(range(24)) - set(plot.shown)
    assert min(found.overall[23, at] for at in others) >= max(found.overall[23, at] for at in left_out)
    user.click(plot.viewport(), at=plot.point(0.5, -2.5).toPoint())
    assert not plot.chosen.is_within_class
    assert set(view.pair.text().split(" and ")) == {found.names[at] for at in plot.chosen}


@pytest.mark.slow
def test_long_names_leave_a_ranking_room_for_its_bars(user, tmp_path):
    open_cases(user, tmp_path, many_variables())
    user.ask("P(stalk-surface-23)")
    user.resize(*SMALL)
    user.tab("Evidence")
    assert (len(user.counts.views.current.gain.spots) >= 5, faults(user.window)) == (True, [])


def test_a_short_plot_labels_the_variables_that_fit_and_ranks_nothing(user):
    user.menu("Samples", samples()["titanic"].title)
    plot = user.counts.compare.plot
    assert ([line.name for line in plot.labels.lines], plot.labels.note) == (["Class", "Sex", "Age", "Survived"], "")
    plot.resize(500, 120)
    assert [line.name for line in plot.labels.lines] == ["Class", "Sex"]
    assert plot.labels.note.startswith("Point at a bar")


def test_a_legend_wraps_and_then_counts_what_it_leaves_out(user):
    plot = user.counts.compare.plot
    plot.resize(150, 200)
    assert [[entry.name for entry in line] for line in plot.heading.lines] == [
        ["Joint", "Independent"],
        ["Naive Bayes"],
    ]
    plot.legend = plot.legend * 3
    *named_ones, last = (entry.name for line in plot.heading.lines for entry in line)
    assert (len(plot.heading.lines), last) == (2, f"and {9 - len(named_ones)} more")


def test_long_names_that_start_alike_are_told_apart():
    names = [QUESTION.format(1), QUESTION.format(2), "How satisfied"]
    assert told_apart(names) == ["…1 last year", "…2 last year", "How satisfied"]


def test_a_short_window_gives_the_graphs_room_to_the_counts(user):
    user.resize(*SMALL)
    user.press("F8")
    assert user.grid.viewport().height() >= 4 * user.grid.row_height


def test_a_caption_that_is_cut_short_is_whole_in_its_tooltip(user):
    user.resize(*SMALL)
    caption = user.counts.compare.caption
    caption.setText("Many words. " * 60 + "The end.")
    assert (len(caption.lines), "The end." in caption.toolTip()) == (3, True)


def test_text_that_fits_only_without_the_scroll_bar_does_not_flip_it_for_ever(app):
    note = widgets.Paragraph("note", most_lines=8, most_lines_if_short=8)
    note.setText("The evidence has probability 0: no case has Free=Y, Caps=N. Set smoothing above 0, or remove some.")
    area, window = widgets.ScrollsDown(widgets.column(widgets.column(note)), least_height=1), QWidget()
    area.setParent(window)
    window.show()
    for width in range(150, 330, 4):
        for height in range(20, 70, 5):
            area.resize(330, 15)
            app.processEvents()
            area.resize(width, height)  # this overflowed the stack
            app.processEvents()
            assert note.height() <= area.viewport().height() + area.verticalScrollBar().maximum()
    window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
