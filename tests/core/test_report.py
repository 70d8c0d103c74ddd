"""The report's numbers against scikit-learn, SciPy and statsmodels, and when each caveat is given."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.dummy import DummyClassifier
from sklearn.metrics import confusion_matrix, mutual_info_score
from sklearn.naive_bayes import CategoricalNB
from statsmodels.stats.proportion import proportion_confint

from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.study import measurement_edits
from nbexplorer.core.study.state import Study
from nbexplorer.present.report import report
from tests.tables import sample


def table_from(columns):
    """A case in each row, from a column of codes for each name. The last is the class."""
    variables = [Variable(name, tuple(f"v{code}" for code in range(max(own) + 1))) for name, own in columns.items()]
    return CountTable(tuple(variables), tuple(columns.values()), np.ones(len(columns["Class"]), int))


def cases(seed, size=600):
    random = np.random.default_rng(seed)
    ill = (random.random(size) < 0.3).astype(int)
    weak, strong = (ill ^ (random.random(size) < noise) for noise in (0.35, 0.2))
    return {"Noise": random.integers(0, 3, size), "Weak": weak, "Strong": strong, "Class": ill}


def sections(found):
    return {section.heading: section for section in found.sections}


def rows(sheet):
    return [list(row) for row in zip(*(column.cells for column in sheet.columns), strict=True)]


def caveats(columns, key=None, **settings):
    found = report(fit(table_from(columns), Settings(**settings)), key)
    return dict(caveat.split(". ", 1) for caveat in found.caveats)


def test_accuracy_baseline_and_costs_on_a_test_file_agree_with_scikit_learn():
    learned, tested = cases(0), cases(1, 400)
    settings = Settings(alpha=Fraction(1), costs=Costs.of_one_class("v1", ["v0", "v1"], 5, 1))
    found = sections(report(fit(table_from(learned), settings), level=0.9, test=table_from(tested)))
    (*x, y), (*new_x, new_y) = learned.values(), tested.values()
    references = [kind.fit(np.transpose(x), y) for kind in (CategoricalNB(alpha=1), DummyClassifier())]

    for estimate, reference in zip(found["How well it predicts"].figure.estimates.values(), references, strict=True):
        right = (reference.predict(np.transpose(new_x)) == new_y).sum()
        expected = [right / 400, *proportion_confint(right, 400, 0.1, "jeffreys")]
        assert [estimate.value, estimate.low, estimate.high] == pytest.approx(expected)

    p, decision = references[0].predict_proba(np.transpose(new_x))[:, 1], found["What mistakes cost"]
    assert "above 16.7%" in decision.text
    for row, threshold in zip(rows(decision.figure), (1 / 6, 0.5, 0), strict=True):
        (rejections, false_alarms), (misses, hits) = confusion_matrix(new_y, p > threshold)
        assert row[1:] == pytest.approx([(rejections + hits) / 4, misses, false_alarms, 5 * misses + false_alarms])


def test_drivers_are_ranked_by_information_and_leave_out_noise_and_identifiers():
    columns = {"Id": np.arange(600), **cases(0)}
    ill = columns["Class"]
    found = rows(sections(report(fit(table_from(columns), Settings())))["The main drivers"].figure)
    assert [row[0] for row in found] == ["Strong", "Weak"]
    for name, explained, _ in found:
        assert explained == pytest.approx(100 * mutual_info_score(columns[name], ill) / entropy(np.bincount(ill)))
    among = ill[columns["Strong"] == 1]
    assert found[0][2] == (
        f"Of {len(among)} cases with Strong=v1, {among.mean():.1%} have Class=v1, against {ill.mean():.1%} of all 600"
    )


def test_only_features_that_the_model_uses_are_drivers():
    table = table_from(cases(0))
    for settings in (Settings(features=("Weak",)), Settings(arcs=(("Weak", "Class"), ("Strong", "Weak")))):
        assert [row[0] for row in rows(sections(report(fit(table, settings)))["The main drivers"].figure)] == ["Weak"]


def test_pure_noise_is_not_sold_as_a_finding():
    random = np.random.default_rng(0)
    columns = {name: random.integers(0, 2, 300) for name in [*map(str, range(60)), "Class"]}
    found = report(fit(table_from(columns), Settings()))
    assert "no clear sign" in found.summary
    assert sections(found)["The main drivers"].figure is None
    assert not any(caveat.startswith("Related") for caveat in found.caveats)


def test_clean_data_gets_only_the_caveat_on_cause():
    assert list(caveats(cases(0))) == ["Association is not cause"]


def test_copies_of_a_feature_are_related_and_make_naive_bayes_too_sure():
    columns = cases(0)
    copied = {**{f"Copy {number}": columns["Strong"] for number in range(4)}, **columns}
    found = caveats(copied)
    assert "Copy 0 and Copy 1 go together" in found["Related features"]
    assert "Too sure" in found
    assert not {"Related features", "Too sure"} & caveats(copied, learn="tan").keys()


def test_small_and_rare_classes_blanks_and_zeros_are_pointed_out():
    columns = cases(0)
    assert "Class=v1 (12)" in caveats({**columns, "Class": (np.arange(600) < 12).astype(int)})["Small classes"]
    assert "Only 7.0%" in caveats({**columns, "Class": (np.arange(600) < 42).astype(int)})["A rare class"]
    gappy = {**columns, "Weak": np.where(np.arange(600) < 60, -1, columns["Weak"])}
    assert caveats(gappy)["Blanks"].startswith("10.0% of the cases lack a value, in Weak. A blank is skipped")
    assert "Blanks" not in caveats(gappy, features=("Strong",))
    assert "for 100% of" in caveats({"Id": np.arange(600), **columns})["No answer"]


def test_only_what_a_person_chose_is_said_to_have_seen_all_the_cases():
    chosen = {"features": ("Strong",), "alpha": Fraction(1)}
    found = caveats(cases(0), **chosen, costs=Costs("v1", threshold=0.3))
    assert "set the features, the smoothing and the threshold." in found["Choices made by hand"]
    learned = Costs("v1", is_threshold_learned=True)
    assert "Choices made by hand" not in caveats(cases(0), **chosen, tuned=frozenset(chosen), costs=learned)
    assert "set the arcs." in caveats(cases(0), arcs=(("Class", "Weak"),))["Choices made by hand"]


def test_many_classes_are_decided_by_expected_cost():
    table = sample("hair_eye")
    classes = table.variables[0].values
    settings = Settings(table.names[0], costs=Costs.of_one_class(classes[2], classes, 9, 2))
    assert "A mistake costs from 1 to 9" in sections(report(fit(table, settings)))["What mistakes cost"].text


def test_the_summary_says_what_the_costs_change():
    def with_a_miss_costing(miss):
        return report(fit(table_from(cases(0)), Settings(costs=Costs.of_one_class("v1", ("v0", "v1"), miss, 1))))

    found = with_a_miss_costing(20)
    rule, likeliest, _ = rows(sections(found)["What mistakes cost"].figure)
    assert f"gets {rule[1]:.1f}".removesuffix(".0") in found.summary
    assert f"cost {rule[-1]:,.0f} in place of {likeliest[-1]:,.0f}." in found.summary
    assert "cost" not in with_a_miss_costing(1).summary


def test_the_report_names_the_features_that_have_normal_curves():
    columns = cases(0)
    table = replace(table_from(columns), numbers={0: columns["Noise"].astype(float)})
    assert "normal" not in sections(report(fit(table, Settings())))["The data"].text
    text = sections(report(fit(table, Settings(gaussian=("Noise",)))))["The data"].text
    assert text.endswith("it takes Noise to follow a normal curve.")


def test_edges_moved_by_hand_are_a_choice_until_the_class_or_a_curve_replaces_them():
    def by_hand(study):
        return any("set the edges of bins." in caveat for caveat in report(study.models).caveats)

    columns = cases(0)
    sizes = Variable("Size", ("1", "2", "3"))
    measured = measurement_edits.as_measurement(Study.of(table_from(columns).with_variable(0, sizes)), 0)
    moved = measurement_edits.with_edges(measured, 0, [2.5])
    assert by_hand(moved)
    assert not by_hand(measured)
    assert not by_hand(measurement_edits.cut_by_class(moved, [0]))
    assert not by_hand(measurement_edits.with_curves(moved, [0], True))
