"""Profiles of hidden classes and EM by hand, against sums written out here."""

import math
from dataclasses import replace
from fractions import Fraction as F

import pytest

from nbexplorer.core.analysis.class_profiles import class_profiles
from nbexplorer.core.analysis.em_by_hand import em_run, with_entry
from nbexplorer.core.basics.errors import InputError, UndefinedError
from nbexplorer.core.data import edits
from nbexplorer.core.models.learning.em_steps import start_from
from nbexplorer.core.query.answers import answer
from nbexplorer.core.query.parser import parse
from nbexplorer.core.study.hidden_edits import with_hidden
from nbexplorer.io.export import solutions
from nbexplorer.io.samples import samples
from nbexplorer.present.class_profiles import plotted, what_sets_apart
from nbexplorer.present.em_by_hand import solve_step

# Whether a sweet is mint, in foil and hard, and how many are
SWEETS = {
    (1, 1, 1): 31, (1, 1, 0): 10, (1, 0, 1): 12, (1, 0, 0): 7, (0, 1, 1): 8, (0, 1, 0): 6, (0, 0, 1): 9, (0, 0, 0): 17,
}  # fmt: skip
START = F(1, 2), [[F(8, 10), F(7, 10), F(6, 10)], [F(4, 10), F(1, 2), F(1, 2)]]


def joints(prior, bags, sweet):
    likelihoods = [math.prod(p if has else 1 - p for p, has in zip(bag, sweet, strict=True)) for bag in bags]
    return [prior * likelihoods[0], (1 - prior) * likelihoods[1]]


def by_hand(prior, bags, alpha):
    shared = {s: [n * each / sum(joints(prior, bags, s)) for each in joints(prior, bags, s)] for s, n in SWEETS.items()}
    sizes = [sum(counts[bag] for counts in shared.values()) for bag in (0, 1)]
    having = [[sum(counts[bag] for s, counts in shared.items() if s[at]) for at in range(3)] for bag in (0, 1)]
    return sizes[0] / 100, [[(count + alpha) / (sizes[bag] + 2 * alpha) for count in having[bag]] for bag in (0, 1)]


@pytest.mark.parametrize("alpha", [0, 1])
def test_two_steps_agree_with_exact_fractions(alpha):
    study = samples()["sweets"].study
    study = replace(study, settings=replace(study.settings, alpha=F(alpha)))
    run = em_run(study.models, None, study.em_start, 2)
    prior, bags = START
    for tables, found in zip(run.tables, run.e_steps, strict=True):
        assert tables[3][0, 0] == pytest.approx(float(prior))
        assert [tables[at][bag, 0] for bag in (0, 1) for at in range(3)] == pytest.approx([*bags[0], *bags[1]])
        height = sum(count * math.log(sum(joints(prior, bags, sweet))) for sweet, count in SWEETS.items())
        assert found.log_likelihood == pytest.approx(height)
        prior, bags = by_hand(prior, bags, alpha)


def test_the_working_of_a_step():
    study = samples()["sweets"].study
    solution = solve_step(study.models, None, study.em_start, 1)
    text, *others = (" ".join(write(solution).split()) for write in solutions.FORMATS.values())
    assert "P(Bag=1, first row) = 0.5 · 0.8 · 0.7 · 0.6 = 0.168" in text
    assert "toffee paper soft 17 0.012 0.075 0.1379 0.8621" in text  # 12/87 and 75/87
    prior, bags = by_hand(*START, 0)
    assert (
        f"Flavour=mint {float(bags[0][0] * prior * 100):.3f}/{float(prior * 100):.3f} ≈ {float(bags[0][0]):.4f}" in text
    )
    assert all("0.8621" in other for other in others)


def test_a_start_that_rules_out_a_case_stays_to_be_typed_over():
    study = samples()["sweets"].study
    start = with_entry(with_entry(study.em_start, 0, 0, 0, F(1)), 0, 1, 0, F(1))
    run = em_run(study.models, None, start, 3)
    assert run.start == start
    assert "probability 0" in run.problem


def test_a_row_is_typed_in_order_and_always_adds_up_to_1():
    start = start_from([[["0.5", "0.3", "0.2"]]])
    assert with_entry(start, 0, 0, 0, F(9, 10)) == start_from([[["0.9", "0.06", "0.04"]]])
    assert with_entry(start, 0, 0, 1, F(1, 10)) == start_from([[["0.5", "0.1", "0.4"]]])
    for refused in (lambda: with_entry(start, 0, 0, 1, F(6, 10)), lambda: start_from([[["0.5", "0.6"]]])):
        with pytest.raises(InputError, match="1"):
            refused()


def test_round_numbers_stand_in_for_a_start_that_does_not_suit_and_part_the_classes():
    study = with_hidden(samples()["sweets"].study, "Bag", 3)
    study = study.with_table(edits.set_cells(study.table, [0], {1: [""]}))  # a gap in the row that is written out
    run = em_run(study.models, None, study.em_start, 5)
    assert all(sum(row) == 1 and min(row) > 0 for rows in run.start for row in rows)
    assert len(set(run.tables[5][0][:, 0])) == 3
    assert solve_step(study.models, None, study.em_start, 5).verdict.startswith("The log-likelihood has risen")


def test_profiles_in_a_network_are_its_answers():
    study = samples()["sweets"].study.with_arcs([("Bag", "Flavour"), ("Bag", "Wrapper"), ("Wrapper", "Centre")])
    profiles = class_profiles(study.models)
    assert len(profiles.traits) == 6
    for trait in profiles.traits:
        query = parse(f"P({trait.variable}={trait.value} | Bag=2)", study.schema)
        assert trait.by_class[1] == pytest.approx(float(answer(study.models["network"], query).value))


def test_a_measurement_has_a_mean_and_the_sentence_names_it():
    study = with_hidden(samples()["fruit"].study, "Type", 2, features=["Weight", "Skin"])
    profiles = class_profiles(study.models)
    weight = next(trait for trait in profiles.traits if trait.variable == "Weight")
    assert weight.by_class == pytest.approx(study.chosen_model.tables[study.schema.index["Weight"]].curves.means, 1e-4)
    assert profiles.left_out == ["Fruit"]
    assert len(plotted(profiles)[0]) == 2
    heavier = int(weight.by_class.argmax())
    assert "high Weight" in what_sets_apart(profiles, heavier)
    assert "low Weight" in what_sets_apart(profiles, 1 - heavier)
    with pytest.raises(UndefinedError, match="normal curves"):
        em_run(study.models, None, (), 1)
