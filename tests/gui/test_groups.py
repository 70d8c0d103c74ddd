"""Cross-tab › Odds ratios, worked with clicks and keys."""

import csv
import math
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from statsmodels.stats.contingency_tables import StratifiedTable, Table2x2

from nbexplorer.core.analysis.grouping import Grouping
from nbexplorer.core.study.state import Study
from tests.gui.user import named, shown
from tests.tables import random_table, table_of

# For each department: men admitted and rejected, then women.
BERKELEY = np.array(
    [
        [[512, 313], [89, 19]],
        [[353, 207], [17, 8]],
        [[120, 205], [202, 391]],
        [[138, 279], [131, 244]],
        [[53, 138], [94, 299]],
        [[22, 351], [24, 317]],
    ]
)


def pick(user, name, item):
    choice = named(user.counts.views, name)
    choice.setFocus()
    user.click(choice)
    for key in [Qt.Key.Key_Home, *[Qt.Key.Key_Down] * choice.findText(item), Qt.Key.Key_Return]:
        QTest.keyClick(choice.view(), key)
    user.wait()


@pytest.fixture
def view(user):
    """The Cross-tab view, with Berkeley's men and women compared."""
    user.menu("Samples", "Berkeley admissions")
    user.tab("Cross-tab")
    pick(user, "Rows", "Gender")
    user.click(named(user.counts.views, "Odds ratios"))
    return user.counts.views.current


@pytest.mark.slow
def test_berkeley_reverses_within_departments(user, view):
    assert "Admitted=Yes for Gender=Male are 1.84 (1.62 to 2.09) times" in view.groups.caption.text()
    assert "reverses" not in view.groups.caption.text()
    pick(user, "Within", "Department")
    assert "0.905 (0.772 to 1.060) times. So the direction reverses" in view.groups.caption.text()

    forest = view.groups.plot.forest
    assert [row.name for row in forest.rows][::7] == ["Pooled", "Mantel–Haenszel"]
    assert forest.x_of(2) - forest.x_of(1) == pytest.approx(forest.x_of(1) - forest.x_of(0.5))
    picture, top = view.groups.plot.grab().toImage(), view.groups.plot.heading.height
    ratios = [Table2x2(each).oddsratio for each in BERKELEY] + [StratifiedTable(list(BERKELEY)).oddsratio_pooled]
    for row, ratio in zip(forest.rows[1:], ratios, strict=True):
        colour = picture.pixelColor(math.floor(forest.x_of(ratio)), round(top + row.area.center().y() - 3))
        assert colour.name() == "#0072b2", row.name

    view.groups.plot.setFocus()
    user.press("Down")
    assert view.groups.plot.accessibleDescription().startswith("Department=A: 933 cases\nGender=Male: 62.1% (58.7%")
    user.resize(1700, 900)
    user.click(named(view, "Page: Rates"))
    pooled = ["44.5% (42.6% to 46.4%)", "30.4% (28.3% to 32.5%)", "+14.2 (+11.3 to +17.0)", "1.84 (1.62 to 2.09)"]
    assert shown(named(view, "Groups"))[0] == ["Pooled", "4,526", *pooled]


@pytest.mark.slow
def test_every_list_changes_the_study_and_undoes(user, view):
    steps = [
        ("Within", "Department", Grouping(("Admitted", "Yes"), ("Gender", "Male"), "Department")),
        ("Outcome value", "Admitted=No", Grouping(("Admitted", "No"), ("Gender", "Male"), "Department")),
        ("Group value", "Gender=Female", Grouping(("Admitted", "No"), ("Gender", "Female"), "Department")),
        ("Columns", "Gender", Grouping(("Gender", "Female"), ("Admitted", "No"), "Department")),
        ("Within", "nothing", Grouping(("Gender", "Female"), ("Admitted", "No"))),
        ("Rows", "Department", Grouping(("Gender", "Female"), ("Department", "A"))),
    ]
    for name, item, expected in steps:
        pick(user, name, item)
        assert user.window.document.study.grouping == expected
    assert view.groups.caption.text().endswith("those for any other Department.")
    user.press(*["Ctrl+Z"] * len(steps))
    assert named(view, "Columns").currentText() == "Admitted"
    assert "1.84" in view.groups.caption.text()
    user.press("Ctrl+Z")
    assert (view.grid.isVisible(), view.groups.pages.isVisible()) == (True, False)


@pytest.mark.slow
def test_the_comparison_outlives_other_tables_until_it_is_removed(user, view):
    document = user.window.document
    pick(user, "Within", "Department")
    pick(user, "Group value", "Gender=Female")
    compared = document.study.grouping
    assert [each.name for each in view.exports] == ["Forest Plot", "Groups"]
    user.click(named(view, "Back to the table"))
    assert view.headline.text() == "Within Department, Admitted depends on Gender, clearly so only for Department=A."
    pick(user, "Rows", "Department")
    assert (view.exports[0].name, document.study.grouping) == ("Cross-tab", compared)
    user.press("Ctrl+Z")
    user.click(named(view, "Odds ratios"))
    assert (view.groups.plot.isVisible(), document.study.grouping) == (True, compared)
    user.click(named(view, "Remove"))
    assert (view.grid.isVisible(), document.study.grouping) == (True, None)
    user.press("Ctrl+Z")
    assert view.groups.plot.isVisible()


@pytest.mark.slow
def test_the_comparison_is_saved_and_exported(user, view, open_window, tmp_path):
    pick(user, "Within", "Department")
    user.will_choose(tmp_path / "berkeley.nbx")
    user.press("Ctrl+S")
    other = open_window()
    other.open(tmp_path / "berkeley.nbx")
    other.tab("Cross-tab")
    picture, table = other.counts.views.current.exports
    for export, name in ((table, "groups.csv"), (picture, "forest.png"), (picture, "forest.svg")):
        other.will_choose(tmp_path / name)
        other.counts.exporter.save(export, name[-4:], name)
        other.wait()
    *_, last = csv.reader((tmp_path / "groups.csv").read_text(encoding="utf-8-sig").splitlines())
    reference = StratifiedTable(list(BERKELEY))
    assert list(map(float, last[-3:])) == pytest.approx(
        [reference.oddsratio_pooled, *reference.oddsratio_pooled_confint()]
    )
    assert QImage(str(tmp_path / "forest.png")).width() == 1800
    assert "0.905 (0.772 to 1.060)" in (tmp_path / "forest.svg").read_text(encoding="utf-8")


def test_a_small_window_shows_the_largest_strata_and_the_picture_all(user):
    region = "In which of the following regions do you live?"
    rows = [((f"R{at}", group, said), at + 1) for at in range(40) for group in "ab" for said in "yn"]
    study = Study.of(table_of([region, "Group", "Said"], rows))
    user.resize(960, 560)
    user.window.document.open(replace(study, grouping=Grouping(("Said", "y"), ("Group", "a"), region)), "Survey")
    user.tab("Cross-tab")
    plot = user.counts.views.current.groups.plot
    _, *strata, rest, summary = plot.forest.rows
    assert [row.name for row in strata] == [f"R{at}" for at in range(40 - len(strata), 40)]
    assert (rest.name, summary.name) == (f"and {40 - len(strata)} smaller strata", "Mantel–Haenszel")
    assert plot.heading.height + plot.forest.height <= plot.height()
    assert b">R0<" in plot.to_picture().to_bytes(".svg")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("P(Admitted=No | Gender, Department)", Grouping(("Admitted", "No"), ("Gender", "Male"), "Department")),
        ("P(Gender | Department)", Grouping(("Gender", "Male"), ("Department", "A"))),
    ],
)
def test_a_query_about_groups_sets_up_the_comparison(user, query, expected):
    user.menu("Samples", "Berkeley admissions")
    user.ask(query)
    user.tab("Cross-tab")
    user.click(named(user.counts.views, "Odds ratios"))
    assert user.window.document.study.grouping == expected


def test_a_pair_that_the_user_picks_comes_before_the_query(user):
    user.menu("Samples", "Berkeley admissions")
    user.ask("P(Gender | Department)")
    user.tab("Cross-tab")
    pick(user, "Columns", "Admitted")
    pick(user, "Rows", "Gender")
    user.click(named(user.counts.views, "Odds ratios"))
    assert user.window.document.study.grouping == Grouping(("Admitted", "Yes"), ("Gender", "Male"))


def test_in_a_small_window_the_rates_fit_and_a_tooltip_has_their_intervals(user):
    user.menu("Samples", "Berkeley admissions")
    document = user.window.document
    grouping = Grouping(("Admitted", "Yes"), ("Gender", "Male"), "Department")
    document.apply("compare groups", replace(document.study, grouping=grouping))
    user.tab("Cross-tab")
    view = user.counts.views.current
    user.click(view.groups.pages.buttons["Rates"])
    user.resize(960, 560)
    table = view.groups.table
    assert shown(table)[1] == ["A", "62.1%", "82.4%", "−20.3", "0.349 (0.209 to 0.584)"]
    assert (table.horizontalScrollBar().maximum(), table.verticalScrollBar().maximum()) == (0, 0)
    assert "62.1% (58.7% to 65.3%)" in table.model().index(1, 1).data(Qt.ItemDataRole.ToolTipRole)
    user.resize(1700, 900)
    assert shown(table)[1][:3] == ["Department=A", "933", "62.1% (58.7% to 65.3%)"]


def test_records_open_on_their_cross_tab_though_the_last_data_had_groups(user, view):
    user.tab("Compare")
    user.window.document.open(Study.of(random_table(variables=9, rows=300)), "Records")
    user.wait()
    assert user.counts.views.current is view
    assert not view.groups.isVisible()
