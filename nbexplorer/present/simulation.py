"""A simulation in words and tables."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import probability_text
from nbexplorer.core.basics.numbers import from_log
from nbexplorer.core.sampling.plan import Sampler
from nbexplorer.core.sampling.samples import Samples
from nbexplorer.present.sheet import Column, Kind, NumberCells, Sheet, value_columns

_DIGITS = 13  # of a weight. A float's last ones are those of rounding


def summary(samples: Samples, most: int = 1) -> list[str]:
    """Sentences on how many samples there are, and on the estimates of the `most` probable rows of the answer."""
    rejected = len(samples) - samples.kept
    fate = "with no weight" if samples.sampling.sampler is Sampler.WEIGHTING else "rejected"
    sentences = [labels.counted(len(samples), "sample") + (f", {rejected:,} of them {fate}." if rejected else ".")]
    if samples.query.is_blank:
        return sentences
    if (estimates := samples.estimates) is None:
        return [*sentences, "None fits the evidence, so there is no estimate yet."]
    for row in samples.likeliest_targets(most):
        exact = "" if samples.exact is None else f", and is exactly {probability_text(samples.exact[row])}"
        estimate = probability_text(Fraction(f"{estimates[row]:.{_DIGITS}g}"))
        sentences.append(f"{samples.target(row)} is estimated at {estimate}{exact}.")
    return sentences


def weights_of(samples: Samples) -> Sequence[float | Decimal] | NumberCells:
    """A weight too small for a float is a Decimal, so that it can't pass for the 0 of a rejected sample."""
    distinct, places = np.unique(samples.log_weights, return_inverse=True)
    weights = [from_log(log) for log in distinct.tolist()]
    if any(isinstance(weight, Decimal) for weight in weights):
        return [weights[place] for place in places.tolist()]
    return NumberCells(np.array([float(f"{weight:.{_DIGITS}g}") for weight in weights])[places])


def sample_sheet(samples: Samples, always_weighted: bool = False) -> Sheet:
    columns = value_columns(samples.model.schema.variables, samples.columns)
    if always_weighted or samples.log_weights.any():
        columns = [*columns, Column("Weight", weights_of(samples), Kind.PROBABILITY, key="weight")]
    return Sheet("Sample", columns)
