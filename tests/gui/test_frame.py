"""The window's menus and tabs, and how it arranges itself for a count table, records and a network."""

import random

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QLabel, QMenu

from nbexplorer.gui.widgets import painting, theme
from nbexplorer.io import project
from tests.gui.measure import faults
from tests.gui.user import named

NAMES = ["Row number", "Joined", "Age", "Plan", "Region", "Contacted by phone", "Paperless", "Device", "Churn"]


def tabs_of(user):
    tabs = user.window.current.views.tabs
    return [tabs.tabText(at) for at in range(tabs.count())]


def listed(user):
    return {line.name: line.about for line in user.counts.table.variables.lines}


def click_variable(user, name, on_dots=False):
    variables = user.counts.table.variables
    index = variables.model().index(list(listed(user)).index(name))
    variables.scrollTo(index)
    line = variables.visualRect(index)
    user.click(variables.viewport(), at=QPoint(line.right() - 8 if on_dots else 30, line.center().y()))


def command_on(user, name, *path):
    click_variable(user, name, on_dots=True)
    assert QApplication.activePopupWidget() is user.counts.table.menu
    user.counts.table.menu.close()
    user.menu("Data", *path)


@pytest.fixture
def analyst(user, tmp_path):
    chance, rows = random.Random(1), [NAMES]
    for number in range(1, 201):
        plan = chance.choice(["basic", "plus", "pro"])
        joined = f"{chance.choice([2023, 2024])}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
        age = "" if number % 10 == 0 else f"{chance.uniform(18, 80):.1f}"
        others = [chance.choice(values) for values in (["north", "south", "east"], "yn", "yn", ["pc", "phone"])]
        rows.append([str(number), joined, age, plan, *others, "yes" if plan == "basic" else "no"])
    (path := tmp_path / "customers.csv").write_text("\n".join(map(",".join, rows)))
    user.in_dialog("Import")
    user.open(path)
    user.wait()
    return user


def test_there_are_five_menus_and_no_command_is_in_two_of_them(user):
    menus = [QMenu.menuInAction(each) for each in user.window.menuBar().actions()]
    assert [menu.title() for menu in menus] == ["&File", "&Edit", "&Data", "&View", "&Help"]
    texts = [each.text().replace("&", "") for menu in menus for each in menu.actions() if not each.isSeparator()]
    assert len(texts) == len(set(texts)) <= 60


def test_more_holds_the_other_views_and_the_keys_reach_them_all(user):
    views = user.counts.views
    assert tabs_of(user) == ["Compare", "Tables", "Cross-tab", "Evidence", "More"]
    user.tab("Simulate")
    assert (tabs_of(user)[-1], views.tabs.currentIndex(), views["Simulate"].isVisible()) == ("Simulate", 4, True)
    views.tabs.setFocus()
    user.press("Left")
    assert views.current_title == "Fit"
    user.press("Ctrl+2", "Down")
    assert (tabs_of(user)[-1], views.current_title, views.tabs.more.isVisible()) == ("More", "Tables", True)
    user.press("Down", "Down", "Return")
    assert views.current_title == "Simulate"


@pytest.mark.slow
def test_a_network_has_the_room_and_a_table_gets_its_column_back(user):
    counts = user.counts
    user.menu("Samples", "Burglar alarm")
    assert tabs_of(user) == ["Network", "Tables", "Simulate", "Evidence", "More"]
    assert (list(user.window.document.study.models), counts.left.isVisible()) == (["network"], False)
    assert counts.data.node.isVisible()
    user.press("F8")
    assert (counts.model.isVisible(), counts.model.graph.isVisible(), counts.data.isVisible()) == (True, False, False)
    user.press("F8")
    user.resize(960, 560)
    assert faults(user.window) == []
    user.resize(1280, 720)
    user.menu("Samples", "Spam")
    assert (counts.table.isVisible(), counts.model.graph.isVisible()) == (True, True)
    assert (counts.data.node.isVisible(), counts.views.current_title) == (False, "Compare")


@pytest.mark.slow
def test_wide_records_open_on_their_variables_with_naive_bayes_alone(analyst, tmp_path):
    counts = analyst.counts
    assert tabs_of(analyst) == ["Cross-tab", "Validate", "Evidence", "Compare", "More"]
    assert list(listed(analyst))[:2] == ["Churn", "Plan"]
    assert listed(analyst)["Age"] == "numbers, 4 bins · 10% missing"
    assert (analyst.grid.isVisible(), len(analyst.answers)) == (False, 1)
    analyst.will_choose(tmp_path / "alone.nbx")
    analyst.menu("File", "Save As")
    assert list(project.load(tmp_path / "alone.nbx").study.models) == ["naive_bayes"]

    analyst.tab("Evidence")
    click_variable(analyst, "Region")
    assert (counts.views.current_title, counts.cross_tab.rows.currentText()) == ("Cross-tab", "Region")
    counts.table.variables.setFocus()
    analyst.type("De\n")
    assert counts.cross_tab.rows.currentText() == "Device"

    assert "more parameters than there are cases" in counts.model.why_unshown.text()
    analyst.click(named(analyst.window, "Show them"))
    assert (len(analyst.answers), counts.model.why_unshown.isVisible()) == (3, False)
    analyst.click(counts.model.settings_link)
    counts.model.alpha.number.setFocus()
    analyst.press("Ctrl+A")
    analyst.type("1\n")
    assert (counts.model.settings_link.text(), faults(analyst.window)) == ("Smoothing α = 1", [])
    analyst.resize(960, 560)
    analyst.press("F8")
    assert faults(analyst.window) == []


@pytest.mark.slow
def test_variables_are_left_out_and_brought_back_with_every_other_edit_kept(analyst):
    panel, document = analyst.counts.table, analyst.window.document
    command_on(analyst, "Paperless", "Use as Class")
    analyst.in_dialog(lambda _: analyst.type("30, 50\n"))
    command_on(analyst, "Age", "Change Bins")
    analyst.in_dialog(lambda _: analyst.type("Area\n"))
    command_on(analyst, "Region", "Rename Variable")
    before = document.study.table
    analyst.in_dialog("Leave out")
    command_on(analyst, "Plan", "Leave Out Variable")
    assert ("Plan" in listed(analyst), panel.left_out.text()) == (False, "Left out: Row number, Joined, Plan.")
    analyst.choose(panel.review, "Bring Back Plan")
    assert document.study.table.same_as(before)

    analyst.choose(panel.review, "Bring Back Joined")
    assert listed(analyst)["Joined_month"] == "12 values, ordered"
    command_on(analyst, "Joined_month", "Part of the Date", "Year")
    schema = document.study.schema
    assert (schema.variable("Joined_year").values, "Joined_month" in schema.index) == (("2023", "2024"), False)
    assert (schema.variable("Age").values, "Area" in schema.index) == (("<30", "30 to <50", "≥50"), True)
    assert (document.study.class_name, panel.left_out.text()) == ("Paperless", "Left out: Row number.")
    analyst.press("Ctrl+Z", "Ctrl+Z")
    assert (document.study.table.same_as(before), panel.left_out.text()) == (True, "Left out: Row number, Joined.")


@pytest.mark.slow
def test_a_reopened_project_lists_what_was_left_out_and_brings_it_back(analyst, tmp_path):
    def leave_out(form):
        said.extend(each.text() for each in form.findChildren(QLabel))
        analyst.click(named(form, "Leave out"))

    panel, document, said = analyst.counts.table, analyst.window.document, []
    before = document.study.table
    analyst.in_dialog(leave_out)
    command_on(analyst, "Plan", "Leave Out Variable")
    assert "Review, under the variables, brings it back from its file." in said
    analyst.will_choose(tmp_path / "churn.nbx")
    analyst.menu("File", "Save As")
    analyst.menu("Samples", "Spam")
    analyst.open(tmp_path / "churn.nbx")
    assert panel.left_out.text() == "Left out: Row number, Joined, Plan."
    analyst.choose(panel.review, "Bring Back Plan")
    assert (document.study.table.same_as(before), panel.left_out.text()) == (True, "Left out: Row number, Joined.")

    analyst.in_dialog("Discard")
    analyst.menu("Samples", "Spam")
    analyst.in_dialog(leave_out)
    analyst.menu("Data", "Leave Out Variable")
    assert "Only Undo brings it back." in said


@pytest.mark.slow
def test_rows_have_whole_headings_and_their_cells_can_be_emptied(analyst):
    document, grid = analyst.window.document, analyst.grid
    before = document.study
    QApplication.clipboard().setText("55")
    analyst.counts.table.variables.setFocus()
    analyst.menu("Edit", "Paste")
    assert document.study is before  # the rows are out of sight
    analyst.resize(1500, 720)  # where shortened headings would just save a scroll bar
    analyst.click(named(analyst.window, "Data: Rows"))
    for column, name in enumerate(before.schema.names):
        assert grid.columnWidth(column) >= painting.width(name, theme.font(12, bold=True)) + 2 * grid.padding, name
    analyst.cell(0, 1)
    analyst.press("Delete")
    analyst.cell(1, 0)
    analyst.press("F2", "Ctrl+A", "Backspace", "Return")
    table = document.study.table
    assert (table.value(0, 1), table.value(1, 0), table.total) == ("", "", 200)
    analyst.tab("Compare")
    analyst.show(before.table)
    assert (grid.isVisible(), analyst.counts.views.current_title) == (False, "Cross-tab")


def test_the_banner_shows_whole_notices_and_the_rest_on_a_click(user):
    banner, notices = user.counts.banner, [f"Notice {at} is {'long and ' * 15}ends here." for at in range(4)]
    assert "Try it: click" in banner.text.text()
    assert "Try it" not in user.window.document.note  # which handouts print
    user.window.document.open(user.window.document.study, "Test", "\n".join(notices))
    user.wait()
    assert (" ".join(banner.text.lines), banner.more.text()) == (notices[0], "3 more notes")
    user.click(banner.more)
    assert " ".join(banner.text.lines) == " ".join(notices)


def test_the_lectures_words_lead_to_examples(user):
    for word, query in {
        "Evaluation": "P(Free=N, Caps=N, Spam=N)",
        "Marginalization": "P(Free=N)",
        "Conditioning": "P(Spam | Free=N)",
        "Completion": "argmax P(Spam | Free=N, Caps=N)",
    }.items():
        user.menu("Help", "Show Me", word)
        assert (user.line, user.counts.solution.isVisible()) == (query, True)
    for word, view in {"Simulation": "Simulate", "Learning": "Tables"}.items():
        user.menu("Help", "Show Me", word)
        assert (user.counts.views.current_title, user.window.status.message.text().split()[0]) == (view, word)


@pytest.mark.slow
def test_text_shows_the_linear_settings_only_while_that_model_is_in_use(user):
    user.switch_to("Text")
    settings = user.window.text.learning.linear
    assert not settings.isVisible()
    user.tab("Train")
    assert settings.isVisible()
    user.tab("Words")
    assert not settings.isVisible()
    user.click(user.window.text.message.tiles["linear"])
    assert settings.isVisible()


def test_the_answers_stay_in_sight_when_the_window_narrows(user):
    user.press("F8", "F8")
    user.cell(0, 3)
    user.resize(1092, 590)
    assert user.counts.query.tiles.isVisible()


def test_a_folded_side_names_the_filter(user):
    user.menu("Data", "Filter", "Free", "Y")
    user.resize(1024, 600)
    strip = user.counts.left.strip
    assert (strip.isVisible(), strip.accessibleDescription()) == (True, "Filter: Free=Y")
    user.press("Ctrl+Z")
    assert strip.accessibleDescription() == ""
