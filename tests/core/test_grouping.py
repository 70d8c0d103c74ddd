"""The choice of groups to compare: how it follows edits, is saved, and is written out."""

from dataclasses import replace

import pytest

from nbexplorer.core.analysis.grouping import Grouping
from nbexplorer.core.analysis.groups import compare_groups
from nbexplorer.core.analysis.two_by_two import Effect
from nbexplorer.core.data import edits
from nbexplorer.core.study.state import Study, remarks
from nbexplorer.io.project import study as records
from nbexplorer.io.project.records import DamageError
from nbexplorer.present.groups import groups_caption
from tests.tables import sample

CHOICE = Grouping(("Admitted", "Yes"), ("Gender", "Male"), "Department")


@pytest.fixture
def study():
    return replace(Study.of(sample("berkeley")), grouping=CHOICE)


def test_the_choice_follows_renames_and_merges(study):
    for column, name in enumerate(["Dept", "Sex", "In"]):
        study = study.with_variable_renamed(column, name)
    study = study.with_value_renamed(1, "Male", "M").with_value_renamed(0, "A", "Yes")
    assert study.grouping == Grouping(("In", "Yes"), ("Sex", "M"), "Dept")
    assert "0.905 (0.772 to 1.060)" in groups_caption(compare_groups(study.data, study.grouping))
    study = replace(study, grouping=Grouping(("In", "Yes"), ("Dept", "B")))
    assert study.with_values_merged(0, ["B", "C"], "BC").grouping == Grouping(("In", "Yes"), ("Dept", "BC"))


def test_the_choice_loses_what_is_removed(study):
    assert study.with_table(edits.remove_variable(study.table, 0)).grouping == replace(CHOICE, stratifier=None)
    without_group = study.with_table(edits.remove_variable(study.table, 1))
    assert without_group.grouping is None
    assert "comparison of groups is gone" in remarks(study, without_group)


def test_a_variable_keeps_its_value_when_it_changes_roles(study):
    chosen = Grouping(("Admitted", "No"), ("Gender", "Female"))
    assert chosen.between(study.schema, "Admitted", "Gender", None) == Grouping(chosen.group, chosen.outcome)
    assert chosen.between(study.schema, "Department", "Admitted", "Gender") == Grouping(
        chosen.outcome, ("Department", "A"), "Gender"
    )


@pytest.mark.parametrize(
    "damage", [{"group": ["Gender", "Other"]}, {"stratifier": "Age"}, {"stratifier": "Gender"}, {"outcome": None}]
)
def test_a_saved_choice_is_checked(study, damage):
    record = {**records.to_record(study), "kept": []}
    assert records.from_record(record, study.data).grouping == CHOICE
    with pytest.raises(DamageError):
        records.from_record({**record, "grouping": record["grouping"] | damage}, study.data)


@pytest.mark.parametrize(
    ("numbers", "text"),
    [
        ((1.8411, 1.6244, 2.0867), "1.84 (1.62 to 2.09)"),
        ((5.0, 0.0012, 20_000.4), "5.00 (0.0012 to 20,000)"),
        ((2500.0, 3.21, 2.2e9), "2,500 (3.2 to 2.2e9)"),
        ((3.3e-7, 1e-9, 0.0001), "3.3e-7 (1e-9 to 0.0001)"),
    ],
)
def test_no_bound_of_a_ratio_is_rounded_away(numbers, text):
    assert Effect(*numbers).as_ratio() == text
