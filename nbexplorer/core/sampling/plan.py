"""What a simulation is asked to do, and the random numbers that it does it with."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

import numpy as np

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import parse_number
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.query.syntax import Events

# Random numbers and the ends of intervals are whole numbers of ticks, so that a typed 0.3 is just where 0.1 + 0.2 is.
TICKS = 10**12
USUAL_SIZE = 1_000


class Sampler(StrEnum):
    FORWARD = "forward"
    REJECTION = "rejection"
    WEIGHTING = "weighting"
    GIBBS = "gibbs"

    @property
    def full_name(self) -> str:
        return "Likelihood weighting" if self is Sampler.WEIGHTING else f"{self.capitalize()} sampling"

    @property
    def fixes_evidence(self) -> bool:
        return self in (Sampler.WEIGHTING, Sampler.GIBBS)


@dataclass(frozen=True)
class Sampling:
    sampler: Sampler = Sampler.FORWARD
    size: int | None = None  # None: as many samples as the numbers make or, with none, the usual size
    seed: int = 0
    numbers: tuple[Fraction, ...] = ()  # to use first, before any that come from the seed
    start: Events = ()  # the first state of a Gibbs chain, if the first numbers are not to draw one

    def __post_init__(self) -> None:
        if self.size is not None:
            limits.check_range("size", self.size, 0, limits.ROWS, whole=True)
        limits.check_range("seed", self.seed, 0, limits.SETTING, whole=True)
        if self.start and self.sampler is not Sampler.GIBBS:
            raise InputError(
                f"A starting state is for Gibbs sampling. {self.sampler.full_name} starts each sample afresh."
            )

    @property
    def draws_a_start(self) -> bool:
        return self.sampler is Sampler.GIBBS and not self.start


def read_numbers(given: str | Iterable[str]) -> tuple[Fraction, ...]:
    """Random numbers as homework gives them: “0.4, 0.6 .9”, or a list."""
    numbers = []
    for word in re.findall(r"[^\s,;\[\]]+", given if isinstance(given, str) else " ".join(given)):
        number = parse_number(word)
        if number is None or not 0 <= number < 1:
            raise InputError(f"A random number is at least 0 and less than 1, such as 0.4, and “{word[:40]}” is not.")
        numbers.append(number)
    return tuple(numbers)


class RandomNumbers:
    """The typed numbers and then the seed's, in ticks. They are the same however many are taken at a time."""

    def __init__(self, sampling: Sampling) -> None:
        self._typed = np.array([min(round(number * TICKS), TICKS - 1) for number in sampling.numbers], dtype=np.int64)
        self._random = np.random.default_rng(sampling.seed)

    def take(self, samples: int, each: int) -> Array:
        """A row for each sample."""
        typed, self._typed = np.split(self._typed, [samples * each])
        drawn = self._random.integers(TICKS, size=samples * each - len(typed))
        return (np.concatenate([typed, drawn]) if len(typed) else drawn).reshape(samples, each)


def interval_ends(weights: Array) -> Array:
    """Where each value's interval ends, in ticks, for each row of weights. A row of zeros gives all to the first."""
    sums = np.cumsum(weights, axis=-1)
    totals = sums[..., -1:]
    shares = np.divide(sums, totals, out=np.ones_like(sums), where=totals > 0)
    return np.asarray(np.rint(shares * TICKS), dtype=np.int64)
