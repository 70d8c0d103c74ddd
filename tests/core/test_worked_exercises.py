"""Exercises made from the results that a solution marks, against answers worked by hand."""

from dataclasses import replace
from fractions import Fraction

import pytest

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.explain.exact_method import ExactMethod, Inference
from nbexplorer.core.models import Settings, fit
from nbexplorer.core.practice.exercise import count_exercise, sampling_exercise
from nbexplorer.core.query.parser import parse, parse_events
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.sampling.plan import Sampler, Sampling, read_numbers
from tests.core.test_sampling import SPRINKLER
from tests.tables import sample

MODELS = fit(SPRINKLER, Settings())


def sampled(sampler, numbers, query="P(R=t | S=t, W=t)", start=""):
    sampling = Sampling(Sampler(sampler), numbers=read_numbers(numbers))
    sampling = replace(sampling, start=parse_events(start, SPRINKLER) if start else ())
    return sampling_exercise(MODELS, "network", parse(query, SPRINKLER), sampling)


def filled(exercise, answers):
    """The blanks by their labels, once each has taken its answer and refused another."""
    blanks = [blank for step in exercise.steps for blank in step.blanks]
    for blank, answer in zip(blanks, answers.split(), strict=True):
        assert blank.check(answer).correct, blank.label
        assert blank.check(blank.shown).correct, blank.label
        assert not blank.check({"t": "f", "f": "t", "Y": "N", "N": "Y"}.get(answer, f"{answer} + 0.02")).correct
    return {blank.label: blank for blank in blanks}


def titles(exercise):
    return [step.title for step in exercise.steps]


@pytest.mark.parametrize(("query", "answer"), [("P(R | W=t)", "0.708"), ("argmax P(R | W=t)", "t")])
def test_elimination_asks_for_each_factor_in_the_stated_order(query, answer):
    method = ExactMethod(Inference.ELIMINATION, ("S", "C"))
    exercise = count_exercise(MODELS, "network", parse(query, SPRINKLER), method)
    assert titles(exercise)[:3] == ["Sum out S", "Sum out C", "Normalise"]
    assert exercise.question.method.endswith("Elimination: S, C")
    blanks = filled(exercise, f"0.909 0.09 0.945 0.45 0.458 0.189 0.647 {answer}")
    assert "only the term for S=f" in blanks["f₁(C=t, R=t)"].check("0.81").message


def test_an_elimination_that_is_not_normalised_is_told_so():
    exercise = count_exercise(MODELS, "network", parse("P(R | W=t)", SPRINKLER), ExactMethod(Inference.ELIMINATION))
    assert "Divide it by" in exercise.steps[-1].blanks[-1].check("0.4581").message


def test_weighting_asks_for_each_value_and_weight_in_turn():
    exercise = sampled("weighting", "0.4 0.6 0.7 0.5 0.9 0.1")
    assert titles(exercise) == ["Sample 1", "Sample 2", "Sample 3", "Estimate"]
    blanks = filled(exercise, "t t 0.099 f f 0.45 f t 0.495 1.044 0.594 0.569")
    assert "ignored their weights" in exercise.check("2/3").message
    assert "Divide it by all the weight" in exercise.check("0.594").message
    assert "the exact answer" in exercise.check("0.3204").message
    assert "whole sample" in blanks["Its weight"].check("0.0495").message
    assert blanks["C: which value does 0.4 pick?"].check("C=T").correct
    with pytest.raises(InputError, match="The answer is t or f"):
        blanks["C: which value does 0.4 pick?"].check("0.5")


@pytest.mark.parametrize("sampler", ["forward", "rejection"])
def test_counting_the_samples_that_lack_the_evidence_is_a_slip(sampler):
    exercise = sampled(sampler, ".4 .6 .7 .5  .9 .1 .1 .5  .9 .1 .9 .5")
    assert titles(exercise)[-1] == "Estimate"
    filled(exercise, "t f t t  f t t t  f t f t  2 1/2")
    assert "lack the evidence too" in exercise.check("2/3").message
    assert "divided by all the samples" in exercise.check("0.333").message


def test_samples_that_give_no_estimate_are_still_drawn():
    exercise = sampled("forward", "0.4 0.6 0.7 0.5 0.9 0.1")
    assert titles(exercise) == ["Sample 1", "Estimate"]
    filled(exercise, "t f t t 0")


def test_gibbs_asks_for_each_share_and_value():
    exercise = sampled("gibbs", "0.44 0.8 0.45 0.22", start="C=f, R=t")
    blanks = filled(exercise, "4/9 t 22/27 t 4/9 f 11/51 f 1/2")
    assert "only the score" in blanks["P(C=t | the rest)"].check("0.04").message
    assert "only its own entry" in blanks["P(C=t | the rest)"].check("0.5").message
    assert "first state" in exercise.check("2/3").message
    filled(sampled("gibbs", "0.9 0.1 0.44 0.8"), "f t 4/9 t 22/27 t 1")


@pytest.mark.parametrize(("key", "numbers"), [("naive_bayes", "0.01 0.01 0.01"), ("joint", "0.01")])
def test_samples_are_drawn_with_no_query_too(key, numbers):
    models = fit(sample("spam"), Settings(alpha=Fraction(1)))
    exercise = sampling_exercise(models, key, Query(), Sampling(numbers=read_numbers(numbers)))
    filled(exercise, "Y Y Y")
    assert exercise.question.short_text.startswith("Sample 1. ")
    assert exercise.check("y").correct
