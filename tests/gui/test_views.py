"""The Compare and Tables views, and exporting from them."""

import itertools
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from tests.gui.user import named, shown
from tests.tables import random_table, table_of


def heights(plot):
    return [[bar.height() for bar in bars] for bars in plot.bars.values()]


def test_bars_hover_zeros_and_evidence(user):
    view = user.counts.compare
    assert heights(view.plot)[0] == pytest.approx([0.2, 0.01, 0.05, 0, 0.2, 0.03, 0.02, 0.49])
    assert [hue for _, hue in view.plot.zeros] == ["blue"]
    QTest.mouseMove(view.plot.viewport(), view.plot.point(3, 0.2).toPoint())
    assert "Independent: 0.077168" in QToolTip.text()
    user.click(view.given)
    assert heights(view.plot)[2] == pytest.approx([1325 / 1654, 329 / 1654])
    user.click(view.log)
    assert view.plot.title == "Log scale: P(Free, Caps, Spam | Free=Y, Caps=N)"


def test_choosing_variables(user):
    view = user.counts.compare
    view.variables.menu().popup(view.variables.pos())
    view.variables.items.setCurrentRow(0)
    for key in ("Space", "Down", "Space"):
        QTest.keySequence(view.variables.items, key)
    view.variables.menu().hide()
    user.wait()
    assert heights(view.plot) == [pytest.approx([0.47, 0.53])] * 3


def test_too_many_configurations_are_ranked_and_say_so(user):
    user.show(random_table(variables=5, rows=300))
    user.tab("Compare")
    view = user.counts.compare
    view.variables.menu().popup(view.variables.pos())
    user.click(named(view.variables.menu(), "All"))
    user.press("Escape")
    assert "12 most probable of 512" in view.caption.text()
    view.order.setFocus()
    user.press("Down")
    gaps = [max(group) - min(group) for group in zip(*view.plot.comparison.defined.values(), strict=True)]
    assert "most disputed" in view.caption.text()
    assert gaps == sorted(gaps, reverse=True)


def test_tables_keep_counts_and_pseudo_counts_apart(user):
    user.counts.model.alpha.slider.setValue(9)
    user.tab("Tables")
    assert ["P(Free=Y | Spam=Y)", "25", "1", "47", "2", "0.5306"] in shown(user.counts.views["Tables"].table)
    user.click(named(user.window, "Table: Full distribution"))
    assert shown(user.counts.views["Tables"].table)[3][:5] == ["Y", "N", "N", "0", "0"]
    user.menu("Export", "Full Distribution", "Copy as Markdown")
    assert "| Y | Y | Y | 20 | 0.2 |" in QApplication.clipboard().text()


def test_plots_export_with_users_text_as_text(user, tmp_path):
    user.show(table_of(["<b>", "R&D"], [(("50%_a", "=1+1"), 1), (("<i>x", "y"), 2)]))
    for ending in ("SVG", "PNG"):
        user.will_choose(tmp_path / "plot")
        user.menu("Export", "Comparison Plot", f"Save as {ending}")
    texts = {node.text for node in ElementTree.parse(tmp_path / "plot.svg").iter("{http://www.w3.org/2000/svg}text")}
    assert {"<b>", "R&D", "50%_a", "=1+1", "<i>x", "Naive Bayes"} <= texts
    image = QImage(str(tmp_path / "plot.png"))
    across = {image.pixelColor(x, image.height() * 2 // 3).name() for x in range(image.width())}
    assert {"#0072b2", "#e69f00", "#009e73"} <= across


def test_the_band_goes_with_the_evidence(user):
    plot = user.counts.compare.plot

    def behind_the_bars():
        return plot.grab().toImage().pixelColor(plot.point(2.45, 0.25).toPoint()).name()

    assert behind_the_bars() != "#ffffff"
    user.click(named(user.window, "Clear"))
    assert behind_the_bars() == "#ffffff"


def test_a_wide_table_opens_on_variables_where_the_models_can_differ(user):
    user.show(random_table(variables=9, rows=300))
    user.tab("Compare")
    assert user.counts.compare.plot.title == "P(F0, F1, Class)"


def test_a_small_plot_is_exported_with_room_for_its_labels(user):
    plot = user.counts.compare.plot
    size = plot.size()
    assert size.height() < 300 < 400 < plot.to_picture().to_image().height() / 2
    assert plot.size() == size


def test_the_whole_of_a_models_tables_can_be_exported(user):
    user.tab("Tables")
    (whole,) = user.counts.views.current.exports
    assert (whole.name, len(whole.make())) == ("Naive Bayes Tables", 10)


def test_long_names_leave_the_bars_their_height_in_a_small_window(user, tmp_path):
    names = [f"How satisfied were you with the {what} during your stay" for what in ("food", "room", "staff")]
    answers = ["Very satisfied indeed", "Neither satisfied nor dissatisfied", "Not at all satisfied"]
    rows = [names, *itertools.product(answers, repeat=3), *[[answers[0]] * 3] * 9]
    (tmp_path / "survey.csv").write_text("".join(",".join(row) + "\n" for row in rows))
    user.resize(960, 560)
    user.open(tmp_path / "survey.csv")
    assert user.counts.compare.plot.area.height() >= 70
