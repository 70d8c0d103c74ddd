"""Natural frequencies, against textbook numbers and against the answers to the same questions."""

import warnings
from fractions import Fraction

import pandas as pd
import pytest
from scipy import stats

import nbexplorer
from nbexplorer.core.analysis.natural_frequencies import Branch, frequencies
from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.query.answers import answer
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study import entry_edits, network_edits
from nbexplorer.core.study.state import Study
from nbexplorer.io.samples import samples
from nbexplorer.present.evidence import frequencies_caption, icon_counts


def picture(study, text):
    return frequencies(study.chosen_model, parse(text, study.schema))


def screening(prevalence, false_alarms="0.096"):
    variables = [Variable("Disease", ("yes", "no")), Variable("Test", ("pos", "neg"))]
    network = network_edits.new_network(variables, [("Disease", "Test")])
    return Study.of(
        entry_edits.set_entries(network, {(0, 0, 0): prevalence, (1, 0, 0): "0.8", (1, 1, 0): false_alarms})
    )


def test_the_medical_test_has_the_published_counts():
    found = picture(screening("1%"), "P(Disease=yes | Test=pos)")
    assert found.groups == (
        Branch("Disease=yes", 100, (Branch("Test=pos", 80), Branch("Test=neg", 20))),
        Branch("Disease=no", 9_900, (Branch("Test=pos", 950), Branch("Test=neg", 8_950))),
    )
    assert "80/1,030. Without rounding to whole cases, the answer is 0.07764." in frequencies_caption(found)
    assert (icon_counts(found, 1_500), icon_counts(found, 200), icon_counts(found, 2)) == (
        (1, [80, 950]),
        (10, [8, 95]),
        (1_000, [1, 1]),
    )


def test_the_population_grows_until_someone_is_ill():
    found = picture(screening("1e-6"), "P(Disease | Test=pos)")
    assert (found.population, found.fitting[0]) == (10_000_000, 8)
    with pytest.raises(InputError, match="too rare"):
        picture(screening("1e-20", "0"), "P(Disease | Test=pos)")


def test_what_cannot_be_drawn_says_why():
    with pytest.raises(UndefinedError, match="probability 0"):
        picture(screening("0", "0"), "P(Disease | Test=pos)")
    with pytest.raises(InputError, match="there are 3"):
        picture(samples()["tennis"].study, "P(Play | Outlook=sunny, Wind=weak, Humidity=high)")


def check_adds_up(branch):
    assert branch.count >= 0
    if branch.branches:
        assert sum(each.count for each in branch.branches) == branch.count
    for each in branch.branches:
        check_adds_up(each)


@pytest.mark.parametrize("model", ["joint", "independent", "naive_bayes"])
@pytest.mark.parametrize(
    ("asked", "given"),
    [
        ("Survived", "Sex=Male"),
        ("Class", "Survived=Yes, Age=Child"),
        ("Class, Sex", "Survived=No"),
        ("Sex, Survived=Yes", "Class != Crew"),
        ("Class=1st or Age=Child", "(Sex=Female or Survived=No), Class in {1st, 2nd}"),
    ],
)
def test_counts_add_up_and_are_within_one_case_of_the_model(model, asked, given):
    study = samples()["titanic"].study.with_model(model)
    found = picture(study, f"P({asked} | {given})")
    check_adds_up(Branch("", found.population, found.groups))

    def p(text):
        return answer(study.chosen_model, parse(text, study.schema)).value

    first = found.groups[0]
    assert abs(first.fitting.count - found.population * p(f"P(({first.label}), {given})")) < 1
    assert abs(sum(found.fitting) - found.population * p(f"P({given})")) < len(found.groups)
    assert found.probability == p(f"P({first.label} | {given})")


@pytest.mark.parametrize(
    ("name", "published"), [("screening", 0.078), ("alarm", 0.284), ("sprinkler", 0.708), ("monty_hall", 0.333)]
)
def test_the_network_samples_give_the_published_answers(name, published):
    study = samples()[name].study
    assert abs(frequencies(study.chosen_model, study.query).probability - Fraction(published)) < 0.0005


def test_a_question_for_each_value_of_the_evidence_is_refused():
    with pytest.raises(InputError, match="Give a value for Test"):
        picture(screening("1%"), "P(Disease | Test)")


def test_a_normal_curve_is_drawn_for_a_range_but_not_for_one_number():
    heights = {"m": [5.9, 6.1, 5.6, 6.3, 5.8, 6.0], "f": [5.1, 5.5, 5.4, 5.7, 5.2, 5.3]}
    cases = pd.DataFrame([(each, sex) for sex in heights for each in heights[sex]], columns=["Height", "Sex"])
    with warnings.catch_warnings(action="ignore", category=nbexplorer.ReadingNotice):
        model = nbexplorer.fit(cases, gaussian="all")._models["naive_bayes"]
    found = frequencies(model, parse("P(Sex=m | Height>5.65)", model.schema))
    expected = [5_000 * stats.norm.sf(5.65, *stats.norm.fit(heights[sex])) for sex in "mf"]
    assert found.fitting == pytest.approx(expected, abs=1)
    assert found.evidence == "Height > 5.65"
    with pytest.raises(InputError, match="Give a range in place of Height"):
        frequencies(model, parse("P(Sex=m | Height=5.65)", model.schema))
