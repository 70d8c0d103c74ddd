"""What a student finds in a simulation, with the classic slips: each value, share and weight, and the estimate."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import Box, Schema
from nbexplorer.core.explain.results import MarkedResult, Slip, deed
from nbexplorer.core.explain.sums import table_symbol
from nbexplorer.core.explain.worked_fractions import formula
from nbexplorer.core.models.entries import Entry
from nbexplorer.core.query.boxes import boxes_of
from nbexplorer.core.query.syntax import Events, events_text
from nbexplorer.core.sampling.plan import Sampler
from nbexplorer.core.sampling.samples import Samples

_ESTIMATE = "Estimate"  # a heading that doesn't tell how many samples count


def product_of(entries: Sequence[Entry]) -> Fraction:
    return Fraction(math.prod(entry.value if entry.is_defined else 0 for entry in entries))


def has_events(schema: Schema, state: Sequence[int], events: Events) -> bool:
    return bool(schema.inside(boxes_of(events, schema), dict(enumerate(np.array(state)[:, None])))[0])


def picked(schema: Schema, variable: int, code: int, number: str, row: Box | None = None) -> MarkedResult:
    """The value that a number picks, by its table's `row` for the parents' values or else by Gibbs's shares."""
    own = schema.variables[variable]
    by = "the shares above" if row is None else table_symbol(schema, [variable, *row], row).text
    order = labels.listing(own.values, most=6)
    return MarkedResult(
        f"{own.name}: which value does {number} pick?",
        own.values[code],
        f"By {by}, give {order} their intervals from 0. An interval has its start, but not its end.",
        choices=own.values,
        cell=None if row is None else {variable: schema.allowed({}, variable), **row},
    )


def picked_row(schema: Schema, state: Sequence[int], number: str, place: int) -> list[MarkedResult]:
    advice = "Give the rows their intervals from 0, in the table's order. An interval has its start, but not its end."
    return [
        MarkedResult(
            f"{own.name} in the row that {number} picks",
            own.values[code],
            advice,
            choices=own.values,
            heading=f"Sample {place + 1}",
        )
        for own, code in zip(schema.variables, state, strict=True)
        if code != ABSENT
    ]


def weight(schema: Schema, entries: Sequence[Entry], drawn: Sequence[Entry]) -> MarkedResult:
    """`entries` are the evidence's, and `drawn` those of the other variables."""
    advice = "Multiply the entries of the evidence alone, each given its parents' values in this sample."
    slips = [Slip(product_of([*entries, *drawn]), "is the probability of the whole sample", advice)]
    if drawn:
        slips.append(deed(product_of(drawn), "multiplied the entries of the drawn values", advice))
    for at, entry in enumerate(entries if len(entries) > 1 else ()):
        others = product_of([*entries[:at], *entries[at + 1 :]])
        slips.append(Slip(others, f"lacks a factor {formula(schema, entry).text}", "Multiply by that too."))
    return MarkedResult("Its weight", product_of(entries), advice, slips)


def share(value: str, entries: Sequence[Entry], exact: Fraction) -> MarkedResult:
    """A value's probability in a step of Gibbs. `entries` are its own, and then its children's."""
    advice = "Score each value by its own entry times those of its children, and divide by the sum of the scores."
    slips = [
        Slip(product_of(entries[:1]), "is only its own entry", advice),
        Slip(product_of(entries), "is only the score", "Divide it by the sum of all the values' scores."),
    ]
    return MarkedResult(f"P({value} | the rest)", exact, advice, slips)


def counted(samples: Samples) -> MarkedResult:
    evidence, count = events_text(samples.query.given), Fraction(int((samples.counted > 0).sum()))
    is_weighted = samples.sampling.sampler is Sampler.WEIGHTING
    question = f"How many of the samples count toward {samples.query}?"
    advice = f"Count the samples that have {evidence}{' and a weight above 0' if is_weighted else ''}."
    return MarkedResult("Samples that count", count, advice, heading=_ESTIMATE, question=question)


def added(name: str, total: Fraction) -> MarkedResult:
    return MarkedResult(name, total, "Add up the weights of those samples.", heading=_ESTIMATE)


def estimate(samples: Samples, row: int, part: Fraction, whole: Fraction) -> MarkedResult:
    """One row of the answer, which is `part` over `whole`: two weights, or two counts."""
    target, size = samples.target(row), len(samples)
    event, with_event = events_text(target.event), int((samples.target_of == row).sum())
    if samples.sampling.sampler is Sampler.WEIGHTING:
        advice = f"Divide the weight of the samples with {event} by all the weight."
        slips = [
            deed(Fraction(with_event, size), "counted the samples, and ignored their weights", advice),
            Slip(part, f"is only the weight with {event}", "Divide it by all the weight."),
            deed(part / size, "divided by the number of samples", "Divide by all the weight."),
        ]
    else:
        advice = f"Of the samples{' that have the evidence' if whole < size else ''}, find the share with {event}."
        slips = [
            deed(Fraction(with_event, size), "counted the samples that lack the evidence too", advice),
            deed(part / size, "divided by all the samples", "Divide by those that have the evidence."),
            Slip(part, "is only the count", advice),
        ]
        if samples.start:
            with_start = (part + has_events(samples.model.schema, samples.start, target.event)) / (whole + 1)
            slips.append(deed(with_start, "counted the first state too", "Only a state after a sweep is a sample."))
    if samples.exact is not None:
        slips.append(Slip(samples.exact[row], "is the exact answer", "The question is what these samples estimate."))
    question = f"Estimate {target}"
    return MarkedResult("The estimate", part / whole, advice, slips, heading=_ESTIMATE, question=question)
