"""What the evidence does to a belief, in words and as sheets."""

import math
from fractions import Fraction

from nbexplorer.core.analysis.evidence import InformationGain, SmoothingCurve, Waterfall
from nbexplorer.core.analysis.natural_frequencies import Frequencies
from nbexplorer.core.basics.formats import UNDEFINED, number_text, probability_text
from nbexplorer.core.models import title_of
from nbexplorer.present.sheet import Column, Kind, Sheet, from_rows, model_column


def waterfall_caption(waterfall: Waterfall) -> str:
    prior, *later = waterfall.stages
    if not later:
        return "Click a value on a card to see how far it moves the belief."
    if (impossible := next((stage for stage in later if stage.belief is None), None)) is not None:
        return f"With {impossible.label} the evidence has probability 0, so the belief is undefined."
    size, stage = max(zip(waterfall.steps, later, strict=True), key=lambda each: abs(each[0]))
    start, end = (probability_text(each.belief or Fraction(0)) for each in (prior, later[-1]))
    if not size:
        return f"In this model the evidence leaves {waterfall.target} at {start}."
    effect = "settles it" if math.isinf(size) else f"weighs most ({number_text(size)} bits)"
    return f"{waterfall.target} goes from {start} to {end}; {stage.label} {effect}."


def waterfall_sheet(waterfall: Waterfall) -> Sheet:
    layout = [
        ("Evidence", "evidence", Kind.TEXT),
        ("Step, bits", "step_bits", Kind.NUMBER),
        ("Log odds, bits", "log_odds_bits", Kind.NUMBER),
        (f"P({waterfall.target})", "probability", Kind.PROBABILITY),
    ]
    rows = [
        [stage.label, *([UNDEFINED] * 3 if stage.belief is None else [step, stage.log_odds, stage.belief])]
        for stage, step in zip(waterfall.stages, ["", *waterfall.steps], strict=True)
    ]
    return from_rows("Waterfall", layout, rows)


def gain_caption(gain: InformationGain) -> str:
    return (
        f"Learning {gain.bits[0][0]} next would tell most about {gain.target}." if gain.bits and gain.bits[0][1] else ""
    )


def gain_sheet(gain: InformationGain) -> Sheet:
    layout = [("Variable", "variable", Kind.TEXT), (f"Bits about {gain.target}", "bits", Kind.NUMBER)]
    return from_rows("What to observe next", layout, gain.bits)


def curve_text(curve: SmoothingCurve, key: str, place: int) -> str:
    p = curve.answers[key][place]
    return UNDEFINED if p is None else probability_text(p)


def curve_caption(curve: SmoothingCurve) -> str:
    start, end = curve_text(curve, curve.lead, 0), curve_text(curve, curve.lead, curve.pseudo_counts.index(1))
    return f"Smoothing by 1 takes {title_of(curve.lead)} from {start} to {end}." if start != end else ""


def curve_sheet(curve: SmoothingCurve) -> Sheet:
    curves = [model_column(key, [UNDEFINED if p is None else p for p in own]) for key, own in curve.answers.items()]
    return Sheet(curve.question, [Column("Pseudo-count", curve.pseudo_counts, Kind.COUNT, "pseudo_count"), *curves])


def icon_counts(tree: Frequencies, most: int) -> tuple[int, list[int]]:
    """Return how many cases one icon stands for, and each group's icons. A group with any case gets an icon."""
    each = 1
    while sum(tree.fitting) > most * each:
        each *= 10
    return each, [max(min(count, 1), round(count / each)) for count in tree.fitting]


def frequencies_caption(tree: Frequencies) -> str:
    part, whole, label = tree.fitting[0], sum(tree.fitting), tree.groups[0].label
    if tree.evidence:
        counts = f"Out of {tree.population:,} cases, {whole:,} {_have(whole)} {tree.evidence}. Of those, "
    else:
        counts = f"Out of {tree.population:,} cases, "
    counts += f"{part:,} {_have(part)} {label}: {part:,}/{whole:,}"
    if Fraction(part, whole) == tree.probability:
        return f"{counts}, or {probability_text(tree.probability)}."
    return f"{counts}. Without rounding to whole cases, the answer is {probability_text(tree.probability)}."


def _have(count: int) -> str:
    return "has" if count == 1 else "have"
