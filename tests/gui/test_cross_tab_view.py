"""The Cross-tab view, worked with clicks and keys."""

from fractions import Fraction

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from nbexplorer.core.data import edits
from nbexplorer.core.study.state import Study
from tests.gui.measure import faults
from tests.gui.test_groups import pick
from tests.gui.user import named, shown
from tests.tables import sample, table_of


@pytest.fixture
def view(user):
    user.show(sample("titanic"))
    user.tab("Cross-tab")
    return user.counts.views.current


def chosen(view):
    return [each.currentText() for each in (view.rows, view.columns, view.within)]


def change(user, edit):
    user.window.document.apply("edit", edit(user.window.document.study))
    user.wait()


@pytest.mark.slow
def test_whether_class_mattered_to_women(user, view, tmp_path):
    user.ask("P(Survived | Age=Child)")
    assert (chosen(view), shown(view.grid)[-1][-1]) == (["Sex", "Survived", "nothing"], "2,201")
    change(user, lambda study: study.with_filter("Sex=Female"))
    assert (view.headline.text(), shown(view.grid)[0][::3]) == ("Survived depends strongly on Class.", ["1st", "145"])
    assert view.caption.text().endswith("Sex=Female are used: 470 of 2,201.")
    user.click(named(view, "Show: Counts"))
    assert sorted(shown(view.grid)[0][1:3]) == ["141", "4"]
    assert "Adjusted residual" in view.grid.model().index(0, 1).data(Qt.ItemDataRole.ToolTipRole)

    user.will_choose(tmp_path / "women.md")
    user.counts.exporter.save(view.exports[0], ".md", "Markdown")
    lines = (tmp_path / "women.md").read_text("utf-8").splitlines()
    assert lines[0] == "**Class by Survived, where Sex=Female**"
    assert lines[-1].endswith("470 cases. Only the cases with Sex=Female are used: 470 of 2,201.")
    user.click(named(view, "Show the working"))
    assert "df = (4 − 1) · (2 − 1) = 3" in view.working.view.accessibleDescription()
    view.grid.setFocus()
    user.press("Ctrl+A", "Ctrl+C")
    assert QGuiApplication.clipboard().text().splitlines()[-1].endswith("\t470")


@pytest.mark.slow
def test_the_choice_changes_places_and_outlives_edits(user, view):
    pick(user, "Within", "Class")
    assert [row[0] for row in shown(view.grid)][:4] == ["Class=1st", "Male", "Female", "Class=2nd"]
    pick(user, "Rows", "Class")
    assert chosen(view) == ["Class", "Survived", "Sex"]
    pick(user, "Columns", "Class")
    assert chosen(view) == ["Survived", "Class", "Sex"]
    change(user, lambda study: study.with_variable_renamed(study.schema.index["Sex"], "Gender"))
    assert chosen(view) == ["Survived", "Class", "Gender"]
    change(user, lambda study: study.with_table(edits.remove_variable(study.table, study.schema.index["Gender"])))
    assert chosen(view) == ["Survived", "Class", "nothing"]
    view.choose_rows("Age")
    user.wait()
    assert chosen(view) == ["Age", "Survived", "nothing"]
    user.show(sample("titanic").select([0]))
    assert (view.grid.when_empty[:31], view.exports) == ("A cross-tab needs two variables", [])


def test_the_choice_is_saved_but_is_no_unsaved_work(user, tmp_path):
    user.menu("Samples", "Titanic")
    user.tab("Cross-tab")
    pick(user, "Columns", "Age")
    pick(user, "Within", "Survived")
    picked = chosen(user.counts.cross_tab)
    assert not user.window.isWindowModified()
    user.will_choose(tmp_path / "ages.nbx")
    user.menu("File", "Save As")
    user.menu("Samples", "Spam")
    user.open(tmp_path / "ages.nbx")
    user.tab("Cross-tab")
    assert chosen(user.counts.cross_tab) == picked == [picked[0], "Age", "Survived"]


def test_the_mosaics_tiles_have_the_cells_shares(user, view):
    areas = [tile.width() * tile.height() for tile, _ in view.mosaic.spots]
    counts = view.mosaic.found.pooled.observed.ravel()
    assert [area / sum(areas) for area in areas] == pytest.approx(counts / counts.sum())
    assert view.mosaic.describe(0).startswith("Sex=Male, Survived=")


def test_the_mosaic_has_a_key_to_each_colour_and_names_its_narrow_bars(user):
    rows = [((f"Region {at}", said), 20 + 60 * (at == 0 and said == "y")) for at in range(16) for said in "yn"]
    user.show(table_of(["Area", "Said"], rows))
    user.tab("Cross-tab")
    mosaic = user.counts.cross_tab.mosaic
    assert [text for text, _ in mosaic.legend] == ["More than expected", "Fewer than expected", "About as expected"]
    picture = mosaic.to_picture().to_bytes(".svg").decode()
    assert [f">Region {at}<" in picture for at in range(16)] == [True] * 16
    assert "(n = 700)" in picture


def test_probabilities_have_no_test_to_work_out(user, view):
    user.show(table_of("AB", [(key, Fraction(1, 4)) for key in ("ax", "ay", "bx", "by")]))
    user.tab("Cross-tab")
    assert view.headline.text() == "B is independent of A."
    assert (view.show_working.isVisible(), view.odds_ratios.isVisible()) == (False, False)


@pytest.mark.slow
def test_many_values_and_long_names_fit_a_small_window(user):
    names = [f"In which of the following {what} would you say that you live?" for what in ("regions", "houses")]
    rows = [((f"The region numbered {a}", f"A house of kind {b}"), 1 + a * b % 4) for a in range(60) for b in range(9)]
    user.resize(960, 560)
    user.window.document.open(Study.of(table_of(names, rows)), "Survey")
    user.tab("Cross-tab")
    view = user.counts.views.current
    assert (len(shown(view.grid)), faults(user.window)) == (61, [])
    assert (view.grid.verticalHeader().isVisible(), view.grid.isColumnHidden(0)) == (True, True)
    assert view.caution.text().startswith("χ² is unreliable here: 540 of the 540")
