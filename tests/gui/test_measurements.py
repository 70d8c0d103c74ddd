"""Measurements in the window: the histogram on a card, its marker and edges, the curves, and the grid."""

import csv
import statistics
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nbexplorer.core.analysis.histogram import histograms
from nbexplorer.core.data import measurements
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Settings
from nbexplorer.gui.plots.histogram import HistogramPlot
from nbexplorer.io.samples import samples
from tests.gui.test_variables import change_kind
from tests.gui.user import LEFT, NONE, SHIFT, named, shown

FRUIT = list(csv.DictReader(samples()["fruit"].path.read_text().splitlines()))
WEIGHTS = {fruit: [float(row["Weight"]) for row in FRUIT if row["Fruit"] == fruit] for fruit in ("apple", "orange")}


def orange_given(weight, spread=statistics.pstdev):
    """There are as many apples as oranges, so the priors cancel."""
    apple, orange = (statistics.NormalDist(statistics.mean(own), spread(own)).pdf(weight) for own in WEIGHTS.values())
    return pytest.approx(orange / (apple + orange), rel=1e-3)


def naive_bayes(user):
    return float(user.answers[-1])


def at(plot, number, on_handle=False):
    return QPoint(round(plot.x_of(number)), round(plot.area.top() - 5 if on_handle else plot.area.center().y()))


def drag(user, plot, *points):
    QTest.mousePress(plot, LEFT, NONE, points[0])
    for point in points[1:]:
        QTest.mouseMove(plot, point)
        user.wait()
    QTest.mouseRelease(plot, LEFT, NONE, points[-1])
    user.wait()


def choose(user, button, *path):
    """A menu that pops up would wait for the user, so it is filled without showing it."""
    menu = button.menu()
    menu.aboutToShow.emit()
    for text in path:
        action = next(each for each in menu.actions() if each.text().replace("&", "") == text)
        menu = action.menu()
    action.trigger()
    user.wait()


def table_of(numbers, classes):
    names = sorted(set(classes))
    variables = Variable("X", ("any number",)), Variable("Class", tuple(names))
    columns = np.zeros(len(numbers), int), np.array([names.index(each) for each in classes])
    table = CountTable(variables, columns, np.ones(len(numbers), int), numbers={0: np.array(numbers, float)})
    return measurements.with_edges(table, 0, [])


@pytest.fixture
def weight(user):
    user.menu("Samples", "Apples and oranges")
    return user.card("Weight").measurement


@pytest.mark.parametrize("scale", [1e-9, 0.1, 1, 1e7])
def test_the_bars_hold_every_case_once(scale):
    random = np.random.default_rng(0)
    numbers, classes = random.normal(0, 30, 500).round() * scale, random.choice(list("abcdef"), 500)
    histogram = histograms(table_of(numbers, classes), Settings(), (0,))[0]
    assert [layer.name for layer in histogram.layers][4:] == ["2 others"]
    assert sum(layer.counts.sum() for layer in histogram.layers) == 500
    assert histogram.low <= numbers.min()
    assert numbers.max() < histogram.high
    for layer in histogram.layers[:4]:
        assert layer.counts.tolist() == np.histogram(numbers[classes == layer.name], histogram.bounds)[0].tolist()


def test_the_bars_are_counted_again_only_if_they_could_differ():
    table = table_of([1, 2, 3], "aab")
    layers = histograms(table, Settings(), (0,))[0].layers
    assert histograms(measurements.with_edges(table, 0, [2]), Settings(), (0,))[0].layers is layers
    recounted = table.with_units(np.array([0]), np.array([5]))
    assert histograms(recounted, Settings(), (0,))[0].layers[0].counts.sum() == 6


def test_a_curve_has_the_area_of_its_bars():
    numbers = np.random.default_rng(0).normal(5, 2, 2_000)
    histogram = histograms(table_of(numbers, ["a"] * 2_000), Settings(gaussian=("X",)), (0,))[0]
    x, y = histogram.curve(histogram.layers[0])
    assert np.trapezoid(y, x) == pytest.approx(2_000 * np.diff(histogram.bounds)[0], rel=0.01)


@pytest.mark.parametrize("numbers", [[3, 3], [np.nan, np.nan], [-1e308, 1e308], [0, 5e-324], [1e17, 1e17 + 16]])
def test_awkward_numbers_are_drawn(user, numbers):
    user.show(table_of(numbers, "ab"))
    card = user.card("X").measurement
    user.click(card.plot)
    assert user.line.startswith("P(Class | X=")
    assert not card.grab().isNull()


def test_each_drag_of_the_marker_is_one_step(user, weight):
    plot = weight.plot
    assert naive_bayes(user) == orange_given(172)
    drag(user, plot, at(plot, 160), at(plot, 150), at(plot, 140))
    assert (user.line, weight.number.text()) == ("P(Fruit=orange | Weight=140)", "140")
    assert naive_bayes(user) == orange_given(140)
    drag(user, plot, at(plot, 190), at(plot, 200))
    user.press("Ctrl+Z")
    assert plot.number == 140
    user.press("Ctrl+Z")
    assert plot.number == 172


def test_a_number_is_typed_refused_and_cleared(user, weight):
    user.click(weight.number)
    user.press("Ctrl+A")
    user.type("166.25\n")
    assert naive_bayes(user) == orange_given(166.25)
    said = []
    user.window.document.said.connect(said.append)
    user.type("x\n")
    assert "no value “166.25x”" in said[-1]
    assert user.line == "P(Fruit=orange | Weight=166.25)"
    user.press("Ctrl+A", "Backspace")
    assert (user.line, weight.plot.number) == ("P(Fruit=orange)", None)
    user.role("Weight", "Given")
    assert weight.plot.number == statistics.median_low(WEIGHTS["apple"] + WEIGHTS["orange"])


def test_edges_are_dragged_added_and_removed(user, weight):
    plot = weight.plot
    user.click(weight.kind.buttons["Bins"])
    before = list(plot.edges)
    drag(user, plot, at(plot, before[0], on_handle=True), at(plot, 130), at(plot, 138))
    assert plot.edges == [138, *before[1:]]
    user.ask("P(Weight < 138)")
    assert user.counts.query.tiles.shown[0].summary.detail == "3/24"
    user.press("Ctrl+Z", "Ctrl+Z")
    assert plot.edges == before
    drag(user, plot, at(plot, before[0], on_handle=True), at(plot, 230))
    assert plot.edges == [before[1] - 1, *before[1:]]
    QTest.mouseDClick(plot, LEFT, NONE, at(plot, 225, on_handle=True))
    user.wait()
    assert plot.edges[-1] == 225
    QTest.mouseDClick(plot, LEFT, NONE, at(plot, 225, on_handle=True))
    user.wait()
    assert len(plot.edges) == len(before)


def test_the_keys_do_all_that_the_mouse_does(user, weight):
    plot, before = weight.plot, list(weight.plot.edges)
    plot.setFocus()
    user.press("Right", "Right", "Left", "PgUp")
    assert user.line == "P(Fruit=orange | Weight=183)"
    user.press("Down", "Left")
    assert plot.histogram.edges == [before[0] - 1, *before[1:]]
    user.press("Delete", "Insert")
    assert plot.histogram.edges == sorted([183, *before[1:]])
    user.press("Delete")
    assert plot.histogram.edges == before[1:]
    user.press("Delete")
    assert user.line == "P(Fruit=orange)"


def test_a_bin_in_the_query_is_listed_and_follows_its_edge(user, weight):
    plot, first = weight.plot, weight.plot.edges[0]
    assert not user.card("Weight").rows
    user.role("Weight", "Ignore")
    user.click(plot, SHIFT, at(plot, 125))
    assert user.line == f'P(Fruit=orange | Weight != "<{first:g}")'
    assert len(user.card("Weight").rows) == len(plot.edges) + 1
    drag(user, plot, at(plot, first, on_handle=True), at(plot, 140))
    assert user.line == 'P(Fruit=orange | Weight != "<140")'


def test_a_number_that_is_asked_stands_for_its_bin(user, weight):
    user.click(user.counts.query.tasks.buttons["Evaluate"])
    assert "Weight=172" not in user.line
    assert "Weight=" in user.line
    user.click(weight.plot, at=at(weight.plot, 125))
    assert f'Weight="<{weight.plot.edges[0]:g}"' in user.line


def test_the_menu_on_a_card(user, weight):
    document = user.window.document
    assert "still count its bins" in weight.note.text()
    choose(user, weight.more, "Divide Variances by n − 1")
    assert naive_bayes(user) == orange_given(172, statistics.stdev)
    choose(user, weight.more, "Bins for All Measurements")
    assert user.answers[0] == user.answers[2]
    assert weight.note.text() == "172 stands for its whole bin: 170 to <190."
    choose(user, weight.more, "Cut by Class")
    assert (weight.plot.edges, document.study.settings.cut_by_class) == ([162.5], ("Weight",))
    choose(user, weight.more, "Add an Edge")
    assert (weight.plot.edges, document.study.settings.cut_by_class) == ([162.5, 172], ())
    choose(user, weight.more, "Remove an Edge", "162.5")
    assert weight.plot.edges == [172]
    choose(user, weight.more, "Cut All by Class")
    choose(user, weight.more, "Curves for All Measurements")
    assert (weight.plot.edges, weight.kind.current) == ([162.5], "Curve")


@pytest.mark.slow
def test_the_enlarged_histogram(user, weight, qtbot, tmp_path):
    user.click(weight.enlarge)
    window = user.counts.query.cards.enlarged
    large = window.measurement
    qtbot.waitUntil(window.isActiveWindow)
    user.click(large.divisor.buttons["n − 1"])
    variances = [statistics.variance(own) for own in WEIGHTS.values()]
    assert list(large.curves.sheet.columns[3].cells) == pytest.approx(variances)
    user.click(large.edges)
    user.press("Ctrl+A")
    user.type("200, 150\n")
    assert weight.plot.edges == [150, 200]
    user.click(large.cut)
    assert large.edges.text() == "162.5"
    assert "follow the cases" in large.caption.text()
    user.press("Ctrl+Z")
    assert large.edges.text() == "150, 200"
    choose(user, named(large, "Export"), "Histogram Table", "Copy as CSV")
    assert QApplication.clipboard().text().splitlines()[:2] == ["From,Below,apple,orange", "120,130,1,0"]
    user.will_choose(tmp_path / "histogram.svg")
    choose(user, named(large, "Export"), "Histogram", "Save as SVG…")
    assert "Cases by Weight and Fruit" in (tmp_path / "histogram.svg").read_text()
    user.in_dialog("Discard")
    user.menu("Samples", "Spam")
    assert not window.isVisible()


def test_a_floor_is_shown(user):
    user.show(table_of([5, 5, 1, 9], "aabb"))
    card = user.card("X").measurement
    user.click(card.kind.buttons["Curve"])
    assert "With Class=a the variance is 0, so it gets a floor of 0.0008" in card.note.text()


def test_the_grid_shows_edits_and_sorts_numbers(user, weight):
    assert user.rows[0] == "120 smooth apple 1"
    user.cell(0, 0)
    user.type("999.5\n")
    assert user.rows[0] == "999.5 smooth apple 1"
    assert weight.plot.histogram.high > 999.5
    user.menu("Data", "Sort Descending")
    assert [row.split()[0] for row in user.rows[:3]] == ["999.5", "230", "215"]


def test_a_number_too_large_for_its_curve_is_refused_in_the_grid(user, weight):
    user.click(weight.kind.buttons["Curve"])
    said = []
    user.window.document.said.connect(said.append)
    user.cell(0, 0)
    user.type("1e200\n")
    assert "reaches 1e+200" in said[-1]
    assert user.rows[0] == "120 smooth apple 1"


def test_numbers_are_dropped_and_taken_up(user, weight):
    user.cell(0, 0)
    change_kind(user, "Ordered")
    assert user.card("Weight").measurement is None
    assert " to <" in user.line
    user.in_dialog("Discard")
    user.menu("Samples", "A die")
    user.cell(0, 0)
    change_kind(user, "Measurement")
    assert user.card("D").measurement.plot.histogram.layers[0].name == "All cases"


def test_a_file_keeps_its_numbers(user, tmp_path):
    path = tmp_path / "ages.csv"
    path.write_text("Age,Rooms,Owns\n" + "".join(f"{20.5 + n},{n % 8},{n > 30}\n" for n in range(60)))
    user.in_dialog("Import")
    user.open(path)
    assert user.rows[0] == "20.5 0 False 1"
    choose(user, user.card("Age").measurement.more, "Cut by Class")
    assert "Binned “Age”: <51, ≥51." in user.window.document.note
    user.click(user.card("Rooms").measure)
    assert user.card("Rooms").measurement.isVisible()
    assert not user.card("Rooms").measure.isVisible()


def test_the_views_say_what_they_make_of_a_curve(user, weight):
    user.tab("Tables")
    tables = user.counts.views.current
    assert "area under the curve" in tables.caption.text()
    user.click(tables.which.buttons["Normal curves"])
    assert ["Naive Bayes", "Weight", "apple", "12", "150"] in [row[:5] for row in shown(tables.table)]
    user.click(weight.kind.buttons["Bins"])
    assert tables.which.current == "Probability tables"
    user.press("Ctrl+Z")
    user.tab("Evidence")
    assert f"from 0.5 to {user.answers[-1]}" in user.counts.views.current.caption.text()
    user.tab("Simulate")
    user.click(named(user.counts.views.current, "100"))
    assert "and no number" in user.counts.views.current.caption.text()


@pytest.mark.parametrize(("typed", "holds"), [("Weight < 151", lambda n: n < 151), ("Weight > 151", lambda n: n > 151)])
def test_a_range_that_cuts_a_bin_is_answered_after_one_click(user, weight, typed, holds):
    user.ask(f"P(Fruit=orange | {typed})")
    assert user.answers[0] == "undefined"
    user.click(named(user.window, "Cut the bins there"))
    within = {fruit: sum(map(holds, own)) for fruit, own in WEIGHTS.items()}
    assert user.counts.query.tiles.shown[0].summary.detail == f"{within['orange']}/{sum(within.values())}"
    assert not user.counts.query.cut.isVisible()


@pytest.mark.slow
def test_merging_bins_removes_the_edge_between_them(user, weight):
    before = user.window.document.study
    _, second, third, *rest = before.schema.variables[0].values

    def merge(form):
        def pick(row):
            values = named(form, "Values")
            user.click(values.viewport(), at=values.visualItemRect(values.item(row)).center())

        pick(0), pick(2)
        user.click(form.submit_button)
        assert form.isVisible()  # they are no neighbours
        pick(2), pick(1)
        assert named(form, "New name").text() == second.partition(" to ")[2]
        user.click(form.submit_button)

    user.cell(0, 0)
    user.in_dialog(merge)
    user.menu("Data", "Merge Values")
    after = user.window.document.study
    assert after.schema.variables[0].values == (second.partition(" to ")[2], third, *rest)
    assert (after.settings.gaussian, after.query) == (before.settings.gaussian, before.query)
    assert after.table.numbers[0] is before.table.numbers[0]


def test_edges_that_are_close_together_all_have_their_numbers(user):
    plot = HistogramPlot(has_scale=False)
    plot.resize(290, 80)
    study = samples()["fruit"].study
    column = study.schema.index["Weight"]
    plot.show_histogram(histograms(study.table, study.settings, (column,))[column], None)
    middle, gap = (plot.histogram.low + plot.histogram.high) / 2, (plot.histogram.high - plot.histogram.low) / 20
    plot.edges = [round(middle + step * gap) + 0.25 for step in (-1, 0, 1)]
    labels = plot.edge_labels(plot.area)
    assert list(labels) == [0, 1, 2]
    assert not any(a.intersects(b) for a, b in combinations(labels.values(), 2))
