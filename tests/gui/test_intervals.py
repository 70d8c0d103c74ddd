"""Intervals on the tiles and the bars, and a query that has a row for each group."""

import pytest
from scipy.stats import beta

from nbexplorer.core.basics.formats import UNDEFINED
from tests.gui.user import shown


def jeffreys(count, total, level=0.95):
    return beta.interval(level, count + 0.5, total - count + 0.5)


def exported(exports, name):
    sheet = next(each for each in exports if each.name == name).make()
    return {column.heading: list(column.cells) for column in sheet.columns}


def intervals(user):
    return [tile.summary.interval for tile in user.counts.query.tiles.shown]


def test_the_switch_adds_intervals_and_is_undone(user):
    assert intervals(user) == ["", "", ""]
    assert not user.counts.compare.plot.whiskers
    user.ask("P(Spam=Y)")
    user.press("Ctrl+I")
    assert intervals(user)[0] == "{:.3f} to {:.3f}".format(*jeffreys(47, 100))
    user.menu("View", "Level of Intervals", "80%")
    answer = exported(user.counts.exports(), "Answer")
    assert answer["Joint low"] + answer["Joint high"] == pytest.approx(jeffreys(47, 100, 0.8))
    assert answer["Naive Bayes low"][0] < 0.47 < answer["Naive Bayes high"][0]
    user.menu("View", "Show Intervals")
    assert intervals(user) == ["", "", ""]
    assert "Joint low" not in exported(user.counts.exports(), "Answer")
    user.press("Ctrl+Z")
    assert intervals(user)[0] == "{:.3f} to {:.3f}".format(*jeffreys(47, 100, 0.8))


def test_the_whiskers_are_the_exported_intervals(user):
    view = user.counts.compare
    user.press("Ctrl+I")
    table = exported(view.exports, "Comparison Table")
    count = table["Joint"][0] * 100
    assert (table["Joint low"][0], table["Joint high"][0]) == pytest.approx(jeffreys(float(count), 100))
    assert len(view.plot.whiskers) == 3 * 8
    assert "95%" in view.caption.text()
    assert [whisker.bottom() for whisker in view.plot.whiskers[:8]] == pytest.approx(table["Joint high"])
    user.click(view.log)
    assert [10 ** whisker.bottom() for whisker in view.plot.whiskers[:8]] == pytest.approx(table["Joint high"])


@pytest.mark.parametrize("query", ["P(Spam | Free=Y)", "argmax P(Spam | Free=Y)", "top 3 P(Spam, Caps | Free=Y)"])
def test_a_tile_has_the_interval_of_its_own_row(user, query):
    user.press("Ctrl+I")
    user.ask(query)
    for tile in user.counts.query.tiles.shown:
        summary = tile.summary
        rows = [(row.text, row.interval) for row in summary.rows]
        for text, interval in rows or [(summary.detail, summary.interval)]:
            p, (low, high) = float(text), map(float, interval.split(" to "))
            assert low < p < high
            assert p == pytest.approx((low + high) / 2, abs=0.05)


def test_given_probabilities_keep_their_answers_and_say_why_they_have_no_interval(user):
    user.menu("Samples", next(each.title for each in user.counts.sources.samples if each.name == "alarm"))
    before = user.answers
    user.press("Ctrl+I")
    assert user.answers == before
    assert not any(intervals(user))
    assert "probabilities, not counts" in user.counts.query.reasons.text()


@pytest.mark.slow
def test_a_query_by_groups(user):
    user.menu("Samples", "Berkeley admissions")
    user.ask("P(Admitted=Yes | Gender, Department)")
    panel = user.counts.query
    assert (user.answers[0], panel.tiles.shown[0].summary.subject) == (f"{22 / 373:.3f} to {89 / 108:.3f}", "12 groups")
    assert ["Female", "A", "0.8241"] in [row[:3] for row in shown(panel.listing.table)]
    assert user.counts.compare.plot.title == user.line
    assert len(user.counts.compare.plot.comparison) == 12
    user.press("Ctrl+K")
    assert panel.kept.answers(panel.kept.count() - 1) == user.answers

    user.press("Ctrl+I")
    user.click(panel.tiles.shown[0])
    assert ["Female", "A", "0.8241", *(f"{each:.4g}" for each in jeffreys(89, 108))] in shown(panel.listing.table)
    user.click(user.value("Department", "A"))
    assert user.line == "P(Admitted=Yes | Gender, Department=A)"
    assert panel.tiles.names == ["Male", "Female"]
    user.role("Gender", "Ignore")
    assert user.line == "P(Admitted=Yes | Department=A)"


@pytest.mark.slow
def test_a_group_with_no_cases_is_not_drawn_as_zero(user):
    user.menu("Samples", "Titanic")
    user.press("Ctrl+I")
    user.ask("P(Survived | Class, Age)")
    answer = exported(user.counts.exports(), "Answer")
    rows = [
        row for row, group in enumerate(zip(answer["Class"], answer["Age"], strict=True)) if group == ("Crew", "Child")
    ]
    assert [answer["Joint low"][row] for row in rows] == [UNDEFINED] * 2
    for p, high in zip(answer["Joint"], answer["Joint high"], strict=True):
        assert p == UNDEFINED or p <= high
    assert len(user.counts.compare.plot.comparison) == 14
    assert "Left out: 2 rows" in user.counts.compare.caption.text()
