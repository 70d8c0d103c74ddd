"""Answers as a DataFrame, and feedback on a student's answer as a dict."""

from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any

import pandas as pd

from nbexplorer.api.arguments import wrong_type
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import probability_text
from nbexplorer.core.basics.numbers import log10
from nbexplorer.core.models import Models
from nbexplorer.core.practice.exercise import Exercise
from nbexplorer.core.query import answers, intervals
from nbexplorer.core.query.independence import Independence
from nbexplorer.core.query.syntax import Query
from nbexplorer.io.export.practice import feedback_record

_MOST_PRINTED_BITS = 14_000  # just under Python's limit of 4,300 digits


def answers_frame(models: Models, query: Query, level: float | None) -> pd.DataFrame:
    """A row for each model, or for each row of its distribution. A `level` adds the ends of intervals."""
    if query.independent_of:
        return _independence_frame(models, query)
    results = answers.answers(models, query)
    bounds = intervals.of_answers(models, query, results, level)
    index: list[str] = []
    rows: list[list[Any]] = []
    for key, answer in results.items():
        assert not isinstance(answer, Independence)
        for row, cells in enumerate(_answer_rows(answer, len(query.listed))):
            index.append(key)
            rows.append([*cells, bounds[key].low[row], bounds[key].high[row]] if key in bounds else cells)
    ours = ["probability", "log10", "fraction", "undefined"]
    if level is not None:
        ours += ["low", "high"]
    known = {key: float(answer.cases.count) for key, answer in results.items() if answer.cases}
    taken = [*ours, "cases"] if known else ours
    theirs = labels.distinct([*taken, *query.listed])[len(taken) :]
    for cells in rows:  # a model may have no interval
        cells.extend([None] * (len(theirs) + len(ours) - len(cells)))
    frame = pd.DataFrame(rows, pd.Index(index, name="model"), theirs + ours)
    if known:
        frame["cases"] = [known.get(key) for key in index]
    return frame.astype({name: "Float64" for name in taken if name not in ("fraction", "undefined")})


def _independence_frame(models: Models, query: Query) -> pd.DataFrame:
    results = [answers.independence(model, query) for model in models.values()]
    rows = [
        [each.holds, each.reason, None] if isinstance(each, Independence) else [None, None, each.reason]
        for each in results
    ]
    frame = pd.DataFrame(rows, pd.Index(list(models), name="model"), ["independent", "reason", "undefined"])
    return frame.astype({"independent": "boolean"})


def _answer_rows(answer: answers.Answer, variables: int) -> list[list[Any]]:
    """The values of the listed variables, then the probability, its logarithm and fraction, and any reason."""
    if isinstance(answer, answers.Distribution):
        return [[*answer.values(row), *_numbers(p), None] for row, p in enumerate(answer.probabilities)]
    if isinstance(answer, answers.Probability):
        return [[*_numbers(answer.value), None]]
    return [[*[None] * (variables + 3), answer.reason]]


class _LongFraction(Fraction):
    """It prints rounded, as Python refuses to write out so many digits."""

    def __str__(self) -> str:
        return f"≈ {probability_text(self)}"

    __repr__ = __str__


def _numbers(p: Fraction) -> tuple[float, float, Fraction]:
    is_long = p.denominator.bit_length() > _MOST_PRINTED_BITS
    return float(p), log10(p), _LongFraction(p) if is_long else p


def checked(exercise: Exercise, answer: object) -> dict[str, Any]:
    """The feedback on an answer, as `nbexplorer check --json` prints it."""
    if isinstance(answer, bool) or not isinstance(answer, str | Real | Decimal):
        raise wrong_type("answer", answer, 'a number, or text such as "80%"')
    return feedback_record(exercise.check(str(answer)))
