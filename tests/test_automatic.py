"""What the program chooses follows the cases and the class, alike in the window, on the command line and in the API."""

import warnings
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import nbexplorer
from nbexplorer.cli import main
from nbexplorer.core.data import graph
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study import arc_edits, hidden_edits, measurement_edits
from nbexplorer.core.study.automatic_edits import is_outdated, up_to_date, with_tuned
from nbexplorer.core.study.state import Study
from nbexplorer.core.validation.features import worth
from nbexplorer.io import project

AUTOMATIC = {"cut_by_class": "Age", "alpha": "auto", "features": "auto", "learn": "tan"}


def shoppers():
    """In the north the old buy, and in the south those with a card. Those over 30 drive."""
    rows = np.arange(120)
    north, age, card = rows % 2 == 0, 18.0 + rows * 7 % 50, rows % 3 == 0
    columns = {"Region": north, "Card": card, "Drives": age > 30, "Buys": np.where(north, age > 50, card)}
    frame = pd.DataFrame({"Age": age} | {name: np.where(own, "y", "n") for name, own in columns.items()})
    return frame.assign(Region=np.where(north, "north", "south"))


def fitted(data, **keywords):
    with warnings.catch_warnings(action="ignore", category=nbexplorer.ReadingNotice):
        return nbexplorer.fit(data, **keywords)._models


def choices(models):
    arcs = graph.arcs_of([models["network"].parents(at) for at in range(len(models.schema.names))], models.schema)
    return models.schema.variable("Age").values, models.settings.alpha, models.settings.features, arcs


def all_automatic():
    study = measurement_edits.cut_by_class(Study.of(fitted(shoppers(), gaussian="Age").table), [0])
    return arc_edits.with_learned_arcs(with_tuned(with_tuned(study, "features"), "alpha"), "tan")


@pytest.fixture(scope="module")
def study():
    return all_automatic()


def saved(study, folder):
    project.save(project.Project(study), path := folder / "shoppers.nbx")
    return path


@pytest.mark.parametrize(
    ("change", "keywords"),
    [
        (lambda study: study.with_filter("Region=north"), {"where": "Region=north"}),
        (lambda study: study.with_class("Drives"), {"class_variable": "Drives"}),
        (lambda study: measurement_edits.with_curves(study, [0], True), {"gaussian": "Age"}),
    ],
)
def test_a_study_and_a_project_choose_what_the_same_flags_choose_from_the_file(study, change, keywords, tmp_path):
    expected = choices(fitted(shoppers(), **AUTOMATIC, **keywords))
    assert expected != choices(study.models) == choices(fitted(shoppers(), **AUTOMATIC))
    assert choices(up_to_date(change(study)).models) == choices(fitted(saved(study, tmp_path), **keywords)) == expected


def test_a_command_says_what_it_chose_again(study, tmp_path, capsys):
    assert main(["query", str(saved(study, tmp_path)), "P(Drives)", "--class", "Drives"]) == 0
    said = capsys.readouterr().err
    assert all(
        words in said for words in ("Cut “Age” by the class: <30.5", "features “Age”", "arcs were learned again")
    )


def test_a_project_keeps_choices_that_would_not_be_made_today_until_their_grounds_change(study, tmp_path):
    stale = study.with_filter("Region=north")
    same = {"where": "Region=north", "class_variable": "buys"}
    beside_the_point = {"joint_alpha": 1, "positive": "y", "sample_variance": True, "use_unlabelled": True}
    for keywords in ({}, same, beside_the_point):
        assert choices(fitted(saved(stale, tmp_path), **keywords)) == choices(study.models)
    by_accuracy = replace(stale, settings=replace(stale.settings, tuned_by_accuracy=True))
    assert choices(fitted(saved(by_accuracy, tmp_path), positive="y", costs=(9, 1))) == choices(study.models)


def test_a_setting_that_bears_only_on_the_features_leaves_the_cuts(study, tmp_path):
    stale = study.with_filter("Region=south")
    assert choices(fitted(saved(stale, tmp_path), alpha=3))[0] == choices(study.models)[0]


@pytest.mark.parametrize(
    ("edges", "gone", "nearest"),
    [
        ([30], "<30", ["<51"]),
        ([30], "≥30", ["≥51"]),
        ([20, 30], "20 to <30", ["<51"]),
        ([], "any number", ["<51", "≥51"]),
    ],
)
def test_the_query_follows_a_cut_that_moves_and_a_kept_one_keeps_its_meaning(study, edges, gone, nearest):
    north = measurement_edits.with_edges(study.with_filter("Region=north"), 0, edges)
    query = parse(f'P(Buys | Age="{gone}")', north.schema)
    cut = measurement_edits.cut_by_class(replace(north, query=query, kept=(query,)), [0])
    assert list(cut.query.given[0].values) == nearest
    assert ("30" in str(cut.kept[0])) == bool(edges)


def test_only_what_bears_on_a_choice_outdates_it(study):
    def with_settings(**settings):
        return replace(study, settings=replace(study.settings, **settings))

    assert not is_outdated(with_settings(folds=3, seed=2, joint_alpha=Fraction(1)).with_model("joint"))
    assert is_outdated(with_settings(costs=Costs.of_one_class("y", "yn", 9, 1)))


def test_what_is_set_by_hand_stays(study):
    by_hand = arc_edits.with_arcs(measurement_edits.with_edges(study, 0, [40]), [("Card", "Buys")])
    by_hand = replace(by_hand, settings=replace(by_hand.settings, alpha=Fraction(7), tuned=frozenset({"features"})))
    found = choices(up_to_date(by_hand.with_filter("Region=south")).models)
    assert found == (("<40", "≥40"), 7, ("Card",), (("Card", "Buys"),))


def test_a_hidden_class_and_a_known_one_each_keep_their_own_choices(study, tmp_path):
    known, fitted_to = up_to_date(study.without_network()), ("Age", "Card", "Drives")
    hidden = up_to_date(hidden_edits.with_hidden(known, "Type", 2, features=fitted_to))
    assert (hidden.schema.variables[0], hidden.settings.alpha) == (known.schema.variables[0], known.settings.alpha)
    back = up_to_date(hidden.with_class("Buys"))
    assert replace(back.settings, former_features=()) == known.settings
    path = saved(back.with_variable_renamed(2, "Member"), tmp_path)
    again = up_to_date(project.load(path).study.with_class("Type"))
    assert again.settings.features == ("Age", "Member", "Drives")
    assert fitted(path, class_variable="type").settings == again.settings


def test_features_that_were_picked_by_hand_come_back_with_their_class():
    study = Study.of(fitted(shoppers()).table)
    picked = replace(study, settings=replace(study.settings, features=("Card",)))
    other = with_tuned(hidden_edits.with_hidden(picked, "Type", 2).with_class("Drives"), "features")
    back = up_to_date(other.with_class("Buys"))
    assert (back.settings.features, back.settings.tuned) == (("Card",), frozenset())
    assert up_to_date(back.with_class("Drives")).settings == other.settings


def test_a_hidden_variable_is_no_feature():
    study = hidden_edits.with_hidden(Study.of(fitted(shoppers()).table), "Type", 2).with_class("Buys")
    assert {each.name for each in worth(study.models)} == {"Age", "Region", "Card", "Drives"}
