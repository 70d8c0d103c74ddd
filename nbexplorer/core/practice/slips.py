"""The slips of arithmetic, which any calculation allows. A slip's name is its kind.

Each yields the calculations that a student who makes it might do, with a hint for each.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import count_text, stated_text
from nbexplorer.core.models.estimate import Estimate
from nbexplorer.core.practice.calculation import Calculation, Multiplicand, WorkedScore
from nbexplorer.core.practice.question import Deed, Hint, by_example

Miscalculations = Iterator[tuple[Calculation, Hint]]
MOST_RIVALS = 12  # with more classes or values, one of them would fit almost any number


def all_scores(calculation: Calculation) -> str:
    return "both scores" if len(calculation.scores) == 2 else f"all {len(calculation.scores):,} scores"


def in_each_factor(
    calculation: Calculation, change: Callable[[Multiplicand], Multiplicand], for_factor: Callable[[Multiplicand], Hint]
) -> Miscalculations:
    """A slip that is made in every factor that it can be, unless that is none."""

    def is_spoiled(factor: Multiplicand) -> bool:
        right, wrong = factor.estimate, change(factor).estimate
        return (wrong.numerator, wrong.denominator) != (right.numerator, right.denominator)

    if spoiled := list(filter(is_spoiled, calculation.factors_wanted_first)):
        yield calculation.with_factors(change), by_example(spoiled, for_factor)


def unsmoothed(calculation: Calculation) -> Hint:
    """The hint for smoothing nothing at all."""

    def for_factor(factor: Multiplicand) -> Hint:
        return Deed("left out the smoothing", _how_to_smooth(factor.estimate))

    smoothed = [factor for factor in calculation.factors_wanted_first if factor.estimate.alpha]
    return by_example(smoothed, for_factor) if smoothed else Deed("left out the smoothing", "Smooth the counts first.")


def _how_to_smooth(estimate: Estimate) -> str:
    to_count, to_total = stated_text(estimate.pseudo_count), stated_text(estimate.pseudo_total)
    return f"Add {to_count} to the count and {to_total} to the total."


def _sum_of(scores: Sequence[WorkedScore]) -> str:
    return labels.first_few([f"P({score.name})" for score in scores], 3, " + ")


def not_normalised(calculation: Calculation) -> Miscalculations:
    if not calculation.divides or calculation.from_one or not calculation.wanted:
        return
    if calculation.is_bayes_rule:
        names = labels.listing([score.name for score in calculation.wanted], "or")
        hint = Hint(f"is the score for {names}", f"Divide it by the sum of {all_scores(calculation)}.")
    else:
        evidence = [score for score in calculation.scores if score.in_denominator]
        hint = Hint(f"is {_sum_of(calculation.wanted)}", f"Divide it by {_sum_of(evidence)}.")
    yield calculation.undivided(), hint


def no_prior(calculation: Calculation) -> Miscalculations:
    priors = list(dict.fromkeys(f"{each.label} = {each.text}" for each in calculation.factors if each.is_prior))
    if priors:
        hint = Deed("left out the prior", f"Multiply by {priors[0]} too.")
        if len(priors) > 1:
            hint = Deed("left out the priors", f"Start each score with its own: {labels.listing(priors, most=3)}.")
        yield calculation.with_factors(lambda factor: None if factor.is_prior else factor), hint


def complement(calculation: Calculation) -> Miscalculations:
    others = [score for score in calculation.scores if not score.in_numerator]
    if not (calculation.is_bayes_rule and calculation.wanted and others):
        hint = Hint("is for the opposite event", "Find the probability that it happens, and not that it doesn't.")
        yield replace(calculation, from_one=True), hint
        return
    advice = f"The question asks about {labels.listing([score.name for score in calculation.wanted], 'or')}."
    names = labels.listing([score.name for score in others], "or")
    yield calculation.wanting(*others), Hint(f"is for {names}", advice)
    if 1 < len(others) < MOST_RIVALS:
        for other in others:
            yield calculation.wanting(other), Hint(f"is for {other.name}", advice)


def smoothing_denominator(calculation: Calculation) -> Miscalculations:
    def adding(cells: int, reason: str = "") -> Miscalculations:
        def for_factor(factor: Multiplicand) -> Hint:
            right = factor.estimate
            added = stated_text(right.alpha * cells) if cells else "nothing"
            due, each = stated_text(right.pseudo_total), stated_text(right.alpha)
            advice = f"Add {due}, which is {each} for each of the {right.all_cells:,} possible outcomes."
            return Deed(f"added {added}{reason} to the total", advice)

        return in_each_factor(calculation, lambda factor: factor.changed(all_cells=cells), for_factor)

    if any(factor.estimate.alpha for factor in calculation.factors):
        yield from adding(0)
        yield from adding(1)
        if calculation.is_bayes_rule:
            yield from adding(len(calculation.scores), f", for the {len(calculation.scores):,} classes,")


def smoothed_prior(calculation: Calculation) -> Miscalculations:
    alphas = {factor.estimate.alpha for factor in calculation.factors if not factor.is_prior}
    priors = [factor.estimate for factor in calculation.factors if factor.is_prior]
    if len(alphas) != 1 or not any(alphas) or not priors or priors[0].alpha:
        return
    alpha = min(alphas)
    smoothed = calculation.with_factors(lambda factor: factor.changed(alpha=alpha))
    advice = f"Here it is a plain share: divide the class's count by {count_text(priors[0].total)}, and add nothing."
    yield smoothed, Deed("smoothed the prior too", advice)


def no_smoothing(calculation: Calculation) -> Miscalculations:
    """Only the prior is left unsmoothed. To smooth nothing at all is to answer another question."""
    if priors := [factor for factor in calculation.factors_wanted_first if factor.is_prior and factor.estimate.alpha]:
        plain = calculation.with_factors(
            lambda factor: replace(factor, estimate=factor.estimate.unsmoothed()) if factor.is_prior else factor
        )
        yield plain, Deed("left the prior unsmoothed", f"Here it is smoothed too. {_how_to_smooth(priors[0].estimate)}")


# In the order in which they happen, which is the order in which two of them are made.
OF_ARITHMETIC = (smoothed_prior, no_smoothing, smoothing_denominator, no_prior, complement, not_normalised)
