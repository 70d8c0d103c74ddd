"""A question whose answer is the estimate that some given random numbers lead to."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.formats import stated_text
from nbexplorer.core.explain.sampling import weight_of
from nbexplorer.core.explain.worked_fractions import formula
from nbexplorer.core.models.estimate import Estimate
from nbexplorer.core.practice.calculation import Calculation, Multiplicand, WorkedScore
from nbexplorer.core.practice.count_question import CountQuestion
from nbexplorer.core.practice.question import Source
from nbexplorer.core.sampling.plan import Sampler, Sampling
from nbexplorer.core.sampling.samples import Samples, draw

_MOST_NUMBERS = 200


@dataclass(frozen=True, eq=False)
class SampledQuestion(CountQuestion):
    worked_by: Sampling = Sampling()  # noqa: RUF009 (it is frozen)

    def __post_init__(self) -> None:
        limits.check(len(self.worked_by.numbers), _MOST_NUMBERS, "random numbers for an exercise")
        object.__setattr__(self, "worked_by", replace(self.worked_by, size=None))  # the seed adds no samples

    @property
    def short_text(self) -> str:
        return f"Estimate {self.text}"

    @property
    def method(self) -> str:
        numbers = ", ".join(map(stated_text, self.worked_by.numbers))
        return f"{super().method}. {self.worked_by.sampler.full_name}, with the random numbers {numbers}"

    @cached_property
    def calculation(self) -> Calculation:
        samples = draw(self.model, self.query, self.worked_by)
        if samples.estimates is None:
            raise UndefinedError("These random numbers give no sample that has the evidence, so there is no estimate.")
        if self.worked_by.sampler is Sampler.WEIGHTING and self.query.given:
            return Calculation(
                tuple(self._weight(samples, place) for place in np.flatnonzero(samples.counted).tolist())
            )
        share = Estimate(Fraction(int(samples.tallies[0])), Fraction(int(samples.counted.sum())))
        return Calculation((WorkedScore(self.text.removeprefix("P(")[:-1], ((Multiplicand("The share", share),),)),))

    def source(self, factor: Multiplicand) -> Source:
        if factor.source is not None:
            return super().source(factor)
        advice = "Draw the samples, parents first. Of those that have the evidence, find the share that have the event."
        return Source(advice, counted="samples with the event and the evidence", among="samples with the evidence")

    def _weight(self, samples: Samples, place: int) -> WorkedScore:
        factors = (Multiplicand(formula(self.schema, e).text, e, source=e) for e in weight_of(samples, place))
        return WorkedScore(f"sample {place + 1}", (tuple(factors),), bool(samples.target_of[place] == 0), True)
