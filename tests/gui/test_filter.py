"""The filter in the window: its menu and chip, and that every view follows it."""

import numpy as np
import pandas as pd
import pytest

from nbexplorer.gui.workspace.exporting import TableExport
from nbexplorer.io import export


def test_a_value_from_the_menu_filters_and_the_chip_takes_it_away(user):
    bar = user.window.counts.table.filter
    user.ask("P(Spam=Y)")
    user.menu("Data", "Filter", "Free", "Y")
    assert user.window.document.study.cases.total == 26
    assert (bar.chip.text(), user.answers[0]) == ("Free=Y  ×", "0.9615")  # 25 of 26
    assert len(user.rows) == 8
    user.choose(bar.link, "Free", "N")
    assert bar.chip.text() == "Free in {Y, N}  ×"
    user.press("Ctrl+Z")
    user.click(bar.chip)
    assert not bar.isVisible()
    assert user.answers[0] == "0.47"


@pytest.mark.slow
def test_exported_tables_and_plots_say_that_a_filter_applied(user, tmp_path):
    def exported(name, ending):
        user.will_choose(path := tmp_path / f"{name}{ending}")
        user.menu("Export", name, f"Save as {dict(export.FORMATS, **{'.svg': 'SVG'})[ending]}")
        return path.read_text("utf-8-sig")

    sentence = "Only the cases with Free=N are used: 74 of 100."
    user.tab("Cross-tab")
    assert "Only" not in exported("Mosaic", ".svg") + exported("Cross-tab", ".csv")
    user.menu("Data", "Filter", "Free", "N")
    assert sentence in exported("Cross-tab", ".csv")
    assert sentence in exported("Mosaic", ".svg")
    assert ", where Free=N**" in exported("Answer", ".md")
    assert len(exported("Counts", ".csv").splitlines()) == 6  # the heading, and rows that read back


def test_a_typed_filter_that_leaves_no_case_is_refused_in_its_form(user):
    problems = []

    def fill(form):
        user.type("Free=Y, Caps=N, Spam=N\n")
        problems.append(form.problem.text())
        form.reject()

    user.in_dialog(fill)
    user.menu("Data", "Filter", "Type an Event")
    assert problems == ["No case has Free=Y, Caps=N, Spam=N."]
    assert not user.window.document.study.where


@pytest.mark.slow
def test_every_view_exports_what_a_table_of_only_those_cases_gives(user, tmp_path):
    random = np.random.default_rng(3)
    frame = pd.DataFrame({name: random.choice(["a", "b", "c"], 200) for name in ("A", "B", "Class")})
    frame.to_csv(path := tmp_path / "records.csv", index=False)
    user.open(path)
    document, workspace = user.window.document, user.window.counts
    user.ask("P(Class | A=a)")
    filtered = document.study.with_filter("A=a or B=b")
    table = filtered.table
    alone = document.study.with_table(table.take(filtered.cases.filter.rows_in(table)))

    def tables_of(study):
        document.apply("try", study)
        found = {each.name: each for each in workspace.exports()}
        for title in workspace.views.titles:
            user.tab(title)
            found |= {each.name: each for each in workspace.views.current.exports}
        return {
            name: export.as_text(each.make(), ".csv") for name, each in found.items() if isinstance(each, TableExport)
        }

    whole, expected = tables_of(document.study), tables_of(alone)
    assert tables_of(filtered) == {name: text.replace(", none missing", "") for name, text in expected.items()}
    assert sum(whole[key] != expected[key] for key in expected) > 8


def test_the_data_menu_keeps_the_filter_and_smoothing_is_no_cure_for_it(user):
    user.menu("Data", "Filter", "Free", "N")
    assert next(each for each in user.counts.menu.actions() if each.text() == "&Filter").isVisible()
    panel = user.counts.query
    assert user.answers == ["undefined"] * 3
    assert panel.reasons.text().startswith("The filter Free=N rules out this evidence.")
    assert not any(button.isVisible() for button in (*panel.remedies.values(), user.counts.solution.remedy))
