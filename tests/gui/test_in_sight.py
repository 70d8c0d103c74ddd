"""What matters most stays in sight when there is more than fits."""

import pytest
from PySide6.QtWidgets import QScrollBar

from tests.gui.user import named, shown
from tests.tables import table_of


def settle(user):
    for _ in range(5):  # each pass of the layouts may ask for another
        user.wait()


def test_a_long_answer_is_listed_from_the_most_probable_down(user):
    user.show(table_of(["Colour", "Class"], [(("red", f"c{at}"), 1 + at) for at in range(20)]))
    user.ask("P(Class | Colour=red)")
    assert user.counts.query.tiles.names == ["c19", "c18", "c17"]
    user.click(named(user.window, "Show more of the 20 rows"))
    assert [row[0] for row in shown(user.counts.query.listing.table)] == [f"c{at}" for at in range(19, -1, -1)]


@pytest.mark.slow
def test_bic_stays_in_sight_among_long_numbers(user):
    rows = [((f"a{at % 97}", f"b{at % 101}", f"c{at % 103}"), 2_000 * (1 + at % 5)) for at in range(300)]
    user.show(table_of(["A", "B", "Class"], rows))
    user.tab("Fit")
    settle(user)
    table = named(user.window, "Fit statistics")
    assert table.sheet.columns[-1].heading == "BIC"
    assert not table.horizontalScrollBar().maximum()
    assert "X²" in table.note.text()

    user.resize(1900, 900)
    settle(user)
    assert "X²" in [column.heading for column in table.sheet.columns]
    assert not table.note.isVisible()


def test_fit_with_no_statistics_names_the_models_of_the_open_table(user):
    study = user.window.document.study
    user.window.document.open(study.showing(["joint"]), "Test")
    user.tab("Fit")
    user.show(table_of(["A", "Class"], [(("a", "c"), 0)]))
    rows = shown(named(user.window, "Fit statistics"))
    assert [row[:2] for row in rows] == [["Joint", "…"], ["Independent", "…"], ["Naive Bayes", "…"]]


@pytest.mark.parametrize("size", [(1280, 720), (960, 560)])
def test_a_newly_kept_query_is_in_sight_under_a_list_of_groups(user, size):
    user.menu("Samples", "Berkeley admissions")
    user.resize(*size)
    user.ask("P(Admitted=Yes | Gender, Department)")
    user.press("Ctrl+K")
    settle(user)
    panel = user.counts.query
    assert is_last_row_in_sight(panel.kept)
    assert [bar for bar in panel.findChildren(QScrollBar) if bar.isVisible()] == [panel.area.verticalScrollBar()]


def test_a_newly_kept_query_is_scrolled_to_past_the_reasons(user):
    user.menu("Samples", "Titanic")
    user.resize(960, 560)
    user.ask("P(Survived, Sex | Class=Crew, Age=Child)")
    user.press("Ctrl+K")
    settle(user)
    assert user.counts.query.reasons.isVisible()
    assert is_last_row_in_sight(user.counts.query.kept)


def is_last_row_in_sight(kept):
    row = kept.visualItemRect(kept.item(kept.count() - 1))
    return kept.viewport().visibleRegion().boundingRect().contains(row)
