"""A student who makes each slip, by code that shares nothing with the product's.

`python -m tests.slips` measures how often a slip is named, and how often a random number is taken for one.

The tables are 60 random ones of two to four features, half of them smoothed. In percent:

    Digits typed   One slip is named   A pair is named   A random number gets a diagnosis   or passes as rounding
    2              87.9                13.6              10.2, worded as a guess            1.2
    3              96.6                68.6               4.4                               0.7
    4              99.1                97.7               1.3                               0.1
"""

import math
import random
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from nbexplorer.core.models import Settings, fit
from nbexplorer.core.practice.exercise import count_exercise
from nbexplorer.core.query.parser import parse
from tests.tables import table_of


def exercise_on(data, text, model="naive_bayes", **settings):
    return count_exercise(fit(data, Settings(**settings)), model, parse(text, data))


def typed(number, digits=4):
    return f"{float(number):.{digits - 1}e}"


@dataclass
class Homework:
    """P(C=c0 | every feature is v0), with Naive Bayes. The class comes last in each row."""

    sizes: list
    rows: list
    alpha: int

    @classmethod
    def draw(cls, seed, alpha=0):
        dice = random.Random(seed)
        sizes = [dice.randint(2, 3) for _ in range(dice.randint(3, 5))]
        lean = [[[dice.uniform(0.3, 2) for _ in range(size)] for size in sizes] for _ in range(sizes[-1])]
        cells = product(*map(range, sizes))
        rows = [(x, 1 + int(dice.uniform(0, 3) * math.prod(lean[x[-1]][i][v] for i, v in enumerate(x)))) for x in cells]
        return cls(sizes, rows, alpha)

    @property
    def features(self):
        return range(len(self.sizes) - 1)

    def exercise(self, model="naive_bayes"):
        rows = [((*(f"v{v}" for v in x[:-1]), f"c{x[-1]}"), count) for x, count in self.rows]
        table = table_of([*(f"F{i}" for i in self.features), "C"], rows)
        query = f"P(C=c0 | {', '.join(f'F{i}=v0' for i in self.features)})"
        return exercise_on(table, query, model, alpha=Fraction(self.alpha))

    def count(self, label=None, features=()):
        return sum(n for x, n in self.rows if label in (None, x[-1]) and not any(x[i] for i in features))

    def answer(self, *slips):
        if "other_model" in slips:
            return Fraction(self.count(0, self.features), self.count(None, self.features))
        scores = [self.score(label, slips) for label in range(self.sizes[-1])]
        wanted = sum(scores[1:]) if "complement" in slips else scores[0]
        return wanted if "not_normalised" in slips or "inverse" in slips else wanted / sum(scores)

    def score(self, label, slips):
        score = Fraction(self.count(label), self.count())
        if "smoothed_prior" in slips:
            score = Fraction(self.count(label) + self.alpha, self.count() + self.alpha * self.sizes[-1])
        if "no_prior" in slips or "inverse" in slips:
            score = Fraction(1)
        if "prior_only" in slips:
            return score
        alpha = 0 if "no_smoothing" in slips else self.alpha
        for feature in self.features[1:] if "missed_feature" in slips else self.features:
            total = self.count() if "wrong_total" in slips else self.count(label)
            added = 0 if "smoothing_denominator" in slips else alpha * self.sizes[feature]
            score *= Fraction(self.count(label, [feature]) + alpha, total + added)
        return score


PLAIN = ["not_normalised", "no_prior", "prior_only", "complement", "inverse", "wrong_total", "missed_feature"]
SINGLES = [*PLAIN, "other_model", "no_smoothing", "smoothing_denominator", "smoothed_prior"]
PAIRS = [
    ("no_prior", "complement"),
    ("complement", "not_normalised"),
    ("missed_feature", "no_prior"),
    ("missed_feature", "not_normalised"),
    ("wrong_total", "not_normalised"),
    ("no_smoothing", "not_normalised"),
    ("smoothing_denominator", "complement"),
]


def kinds(feedback):
    return [mistake.kind for mistake in feedback.mistakes]


def rates(digits, tables, tries):
    """The shares of slips that are named, and of random wrong numbers from 0.1 to 1 that get a diagnosis or pass."""
    dice, hits, totals = random.Random(digits), Counter(), Counter()

    def tally(what, happened):
        hits[what] += happened
        totals[what] += 1

    for seed in range(tables):
        work = Homework.draw(seed, alpha=seed % 2)
        exercise, truth = work.exercise(), typed(work.answer(), digits)
        for slips in [*((slip,) for slip in SINGLES), *PAIRS]:
            if all(typed(work.answer(*slips), digits) != typed(work.answer(*fewer), digits) for fewer in _fewer(slips)):
                found = kinds(exercise.check(typed(work.answer(*slips), digits)))
                tally("one slip named" if len(slips) == 1 else "two slips named", set(slips) <= set(found))
        for number in (typed(dice.uniform(0.1, 0.99), digits) for _ in range(tries)):
            if number != truth:
                feedback = exercise.check(number)
                tally("random diagnosed", bool(feedback.mistakes))
                tally("random passed", feedback.correct)
    return {what: hits[what] / total for what, total in totals.items()}


def _fewer(slips):
    """The slips with one left out. A slip that changes nothing was not made."""
    return [tuple(other for other in slips if other != slip) for slip in slips]


if __name__ == "__main__":
    for digits in (2, 3, 4):
        print(digits, "digits:", {what: f"{rate:.1%}" for what, rate in rates(digits, 60, 50).items()})
