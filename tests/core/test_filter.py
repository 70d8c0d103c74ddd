"""A filter gives what a table of only those cases gives, and deletes nothing."""

import warnings

import numpy as np
import pandas as pd
import pytest

import nbexplorer
from nbexplorer.core.analysis import network
from nbexplorer.core.analysis.goodness_of_fit import goodness
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data import edits
from nbexplorer.core.models.learning import helpful_arcs
from nbexplorer.core.study import arc_edits, filtering, hidden_edits, measurement_edits
from nbexplorer.core.study.state import Study
from nbexplorer.io import project
from nbexplorer.io.tables import ReadOptions, read
from nbexplorer.present.weights import filter_text

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def people():
    random, size = np.random.default_rng(5), 300
    frame = pd.DataFrame(
        {
            "Sex": random.choice(["f", "m"], size),
            "Town": random.choice(["east", "west", "north", None], size),
            "Age": np.where(random.random(size) < 0.2, np.nan, random.uniform(1, 80, size).round(1)),
            "Pet": random.choice(["cat", "dog"], size),
        }
    )
    return frame.assign(Ill=np.where(random.random(size) < np.where(frame.Pet == "cat", 0.7, 0.3), "yes", "no"))


@pytest.fixture
def study(people):
    return Study.of(read(people, ReadOptions(keep_numbers=True)).table, "Ill")


@pytest.mark.parametrize(
    ("where", "in_pandas"),
    [
        ("Sex=f", "Sex == 'f'"),
        ("Sex=f, Age <= 17.3", "Sex == 'f' and Age <= 17.3"),
        ("Town=east or Sex=m", "Town == 'east' or Sex == 'm'"),  # a man of no known town is in
        ("Town != east", "Town in ['west', 'north']"),
        ("not (Age < 40 and Sex=f)", "Age >= 40 or Sex == 'm'"),
    ],
)
def test_a_filter_keeps_the_cases_known_to_satisfy_it(people, where, in_pandas):
    chosen = people.query(in_pandas)
    fit = nbexplorer.fit(people, where=where, class_variable="Ill")
    assert fit.table("counts").iloc[:, -1].sum() == len(chosen)
    answer = fit.query("P(Ill=yes | Pet=cat)").probability["naive_bayes"]
    assert answer == pytest.approx((chosen.Ill[chosen.Pet == "cat"] == "yes").mean())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "options"), [("fit", {"arcs": "Pet->Ill, Town->Ill"}), ("classes", {"hidden": {"Type": 2}})]
)
def test_a_value_that_is_filtered_out_is_no_parameter(people, table, options):
    people = people.drop(columns="Age")
    filtered = nbexplorer.fit(people, where="Town=east", **options).table(table)
    alone = nbexplorer.fit(people[people.Town == "east"], missing_as_value=True, **options).table(table)
    columns = filtered.columns.intersection(["parameters", "df", "p_value", "bic", "warning"])
    pd.testing.assert_frame_equal(filtered[columns], alone[columns])


def test_a_value_that_is_filtered_out_costs_an_arc_nothing():
    towns = ["east"] * 20 + ["west"] * 20 + [f"town {letter}" for letter in "abcdefghijklmnopqrst"] * 2
    frame = pd.DataFrame({"Town": towns, "Ill": ["yes"] * 18 + ["no"] * 20 + ["yes"] * 42})
    study = Study.of(read(frame, ReadOptions()).table).with_filter("Town in {east, west}")
    assert len(helpful_arcs(study.cases, [(), ()], 1)) == 1
    learned = arc_edits.with_learned_arcs(study, "search")
    assert len(learned.settings.arcs) == 1
    assert network.bic(learned.models) == pytest.approx(goodness(learned.models)[0].bic)


def test_only_a_measurement_that_the_filter_names_is_listed_by_its_numbers(people):
    ages = [set(nbexplorer.fit(people, where=where).table("counts").Age) for where in (None, "Sex=f", "Age < 40")]
    assert ages[1] == ages[0]
    assert len(ages[2]) > 50


def test_weights_are_scaled_to_the_respondents_who_are_left(people):
    weighted = people.assign(w=np.linspace(1, 9, len(people)) * np.where(people.Sex == "f", 1, 50))
    weights = weighted.w[weighted.Sex == "f"]
    study = Study.of(read(weighted, ReadOptions(weight="w")).table).with_filter("Sex=f")
    assert float(study.cases.total) == pytest.approx(weights.sum() ** 2 / (weights**2).sum())


def test_a_test_file_is_filtered_too_and_scoring_says_who_is_outside(people):
    fit = nbexplorer.fit(people, where="Sex=f", class_variable="Ill")
    men = int((people.Sex == "m").sum())
    on_all, on_women = (fit.table("validation", test=each) for each in (people, people[people.Sex == "f"]))
    pd.testing.assert_frame_equal(on_all, on_women)
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        assert len(fit.score(people)) == len(people)
    assert any(f"unlike {men} records" in str(each.message) for each in said)


def test_a_filter_that_leaves_nothing_is_refused(study):
    with pytest.raises(InputError, match="No case has Age > 200"):
        study.with_filter("Age > 200")


def test_a_filter_follows_renames_and_ignores_new_bins(study):
    age = study.table.variable("Age")
    filtered = study.with_filter(f'Sex=f, Age="{age.values[1]}"')
    edited = filtered.with_variable_renamed(0, "Gender").with_value_renamed(0, "f", "female")
    edited = measurement_edits.with_edges(edited, study.table.index["Age"], [3.0])
    assert str(edited.where[0]) == "Gender=female"
    assert 0 < edited.cases.total == filtered.cases.total < 100


def test_an_edit_cannot_take_away_what_the_filter_names(study):
    with pytest.raises(InputError, match="Remove the filter first"):
        study.with_filter("Sex=f").with_table(edits.remove_variable(study.table, 0))


def test_values_that_the_filter_tells_apart_are_not_merged(study):
    east = study.with_filter("Town=east")
    assert east.with_values_merged(1, ["north", "west"], "other").cases.total == east.cases.total
    with pytest.raises(InputError, match="Remove the filter first"):
        east.with_values_merged(1, ["east", "west"], "other")


def test_a_hidden_class_is_no_filter(study):
    with pytest.raises(InputError, match="is hidden"):
        hidden_edits.with_hidden(study, "Type", 2).with_filter("Type=1 or Sex=f")


def test_a_project_keeps_the_filter_and_every_case(study, people, tmp_path):
    path = tmp_path / "women.nbx"
    project.save(project.Project(study.with_filter("Sex=f")), path)
    assert project.load(path).study.table.total == len(people)
    for where, expected in ((None, 1), ("", (people.Sex == "f").mean()), ("Sex=m", 0)):
        assert nbexplorer.fit(path, where=where).query("P(Sex=f)").probability["joint"] == pytest.approx(expected)


def test_cases_that_are_left_out_for_a_missing_cell_are_counted(people, study):
    undecided = (people.Age.isna() & (people.Sex == "f")).sum()
    said = filter_text(study.with_filter("Sex=f, Age < 18").cases.table)
    assert said.endswith(f"of 300. For {undecided} of the others, it is not known.")
    assert filter_text(study.with_filter("Sex=f").cases.table).endswith("of 300.")


def test_a_stated_filter_is_applied_once_and_refused_if_it_leaves_nothing(people):
    filtering._filtered.cache_clear()
    nbexplorer.fit(people, where="Sex=f")
    assert filtering._filtered.cache_info().misses == 1
    with pytest.raises(InputError, match="No case has Age > 200"):
        nbexplorer.fit(people, where="Age > 200")
