"""An answer in brief, as a tile, a kept query or a handout shows it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import (
    UNDEFINED,
    belief_text,
    count_text,
    fraction_beside,
    probability_in_full,
    probability_text,
)
from nbexplorer.core.data.counting import KnownCases
from nbexplorer.core.query.answers import Answer, Answers, Distribution, Probability, Undefined
from nbexplorer.core.query.independence import Independence
from nbexplorer.core.query.syntax import Query

MOST_ROWS = 6  # of a distribution that is shown whole
_LEADING_ROWS = 3  # of a longer one
_NAMED_VALUES = 3  # more make a completion too long for a headline
_NAMED_TIES = 8
_LISTED_GROUPS = 24  # in a tooltip
_MOST_CASES = 10**7  # larger totals come from weights

Values = tuple[str, ...]


@dataclass(frozen=True)
class SummaryRow:
    label: str
    text: str
    share: float
    values: Values = ()  # which row of the answer it is
    interval: str = ""


@dataclass(frozen=True)
class Summary:
    """One result with a detail under it, or some `rows` about a `subject`."""

    headline: str  # with rows, the first one's number
    detail: str
    in_full: str
    alone: str = ""  # on one line, for a list
    cases: str = ""  # the share that is left out for lacking a variable of the query
    subject: str = ""
    rows: tuple[SummaryRow, ...] = ()
    interval: str = ""

    @property
    def is_defined(self) -> bool:
        return self.headline != UNDEFINED


def summaries(query: Query, results: Answers, lead: str) -> dict[str, Summary]:
    """Every model reports the same rows: all of them or, of many, those that the `lead` model finds most probable."""
    listed = distributions(results, lead)
    shown = _shown_rows(query, listed) if listed and not query.top else []
    return {key: _with_cases(_summary(query, answer, shown), answer, query) for key, answer in results.items()}


def distributions(results: Answers, lead: str) -> list[Distribution]:
    """The answers that are lists, the lead model's first."""
    return [answer for answer in (results[lead], *results.values()) if isinstance(answer, Distribution)]


def is_long_completion(query: Query) -> bool:
    """Whether it asks for one best configuration, whose values mean nothing without their variables' names."""
    return query.top == 1 and (query.is_star or len(query.asked) > _NAMED_VALUES)


def short_text(p: Fraction) -> str:
    """Three decimals, or the digits that a probability near 0 or 1 needs. Never “>0.999”, which can't end a range."""
    is_plain = p in (0, 1) or Fraction(1, 100) <= p <= Fraction(999, 1000)
    return belief_text(p) if is_plain else probability_text(p, 2)


def _shown_rows(query: Query, listed: Sequence[Distribution]) -> list[Values]:
    """The rows to show. None of many groups, whose range is shown instead."""
    most = max(listed, key=len)  # a model has no row for a group that it rules out
    if len(most) <= MOST_ROWS:
        return [most.values(row) for row in range(len(most))]
    if query.by:
        return []
    best = np.argsort(-listed[0].probabilities.floats(), kind="stable")[:_LEADING_ROWS]
    return [listed[0].values(row) for row in best]


def _summary(query: Query, answer: Answer | Independence, shown: Sequence[Values]) -> Summary:
    if isinstance(answer, Independence) and answer.holds_in_numbers_only:
        return Summary("Only here", "not by graph", answer.reason, str(answer))
    if isinstance(answer, Independence):
        detail = "not guaranteed" if answer.is_by_graph and not answer.holds else str(answer)  # it must fit a tile
        return Summary("Yes" if answer.holds else "No", detail, answer.reason, str(answer))
    if isinstance(answer, Undefined):
        return Summary(UNDEFINED, "", answer.reason, UNDEFINED)
    if isinstance(answer, Probability):
        p = probability_text(answer.value)
        return Summary(p, _fraction(answer), probability_in_full(answer.value), p)
    if query.top:
        return _completion(query, answer)
    if not query.by:
        return _distribution(query, answer, shown)
    span = _across_groups(query, answer)
    return replace(_distribution(query, answer, shown), alone=span.alone) if shown else span


def _fraction(answer: Probability) -> str:
    """The cases, as in 5/5, or else the fraction in lowest terms, if someone might write it."""
    if answer.counts and all(count.denominator == 1 and count < _MOST_CASES for count in answer.counts):
        return "/".join(map(count_text, answer.counts))
    return fraction_beside(answer.value)


def _distribution(query: Query, answer: Distribution, shown: Sequence[Values]) -> Summary:
    rows, lines = [], []
    for values in shown:
        row = answer.row_of(values)
        p = None if row is None else answer.probabilities[row]
        rows.append(SummaryRow(", ".join(values), "undef." if p is None else short_text(p), float(p or 0), values))
        in_full = UNDEFINED if p is None else probability_in_full(p)
        lines.append(f"{labels.assignments(query.listed, values)}: {in_full}")
    subject, more = ", ".join(query.listed), ["…"] if len(answer) > len(shown) else []
    alone = "; ".join([*(f"{row.label}: {row.text}" for row in rows), *more])
    return Summary(rows[0].text, "", "\n".join([*lines, *more]), alone, subject=subject, rows=tuple(rows))


def _across_groups(query: Query, answer: Distribution) -> Summary:
    """The lowest and the highest answer of any group, for the first values of any asked variables."""
    asked = answer.values(0)[len(query.by) :]
    own = [row for row in range(len(answer)) if answer.values(row)[len(query.by) :] == asked]
    numbers = [answer.probabilities[row] for row in own]
    low, high = (
        SummaryRow(name, short_text(p), float(p)) for name, p in (("min", min(numbers)), ("max", max(numbers)))
    )
    span = low.text if low.text == high.text else f"{low.text} to {high.text}"
    subject = labels.assignments(query.asked, asked) or labels.counted(len(own), "group")
    lines = [
        f"{labels.assignments(query.listed, answer.values(row))}: {probability_text(p)}"
        for row, p in zip(own[: _LISTED_GROUPS + 1], numbers, strict=False)
    ]
    alone = f"{', '.join(asked)}: {span}" if asked else span
    return Summary(span, "", labels.first_few(lines, _LISTED_GROUPS, "\n"), alone, subject=subject, rows=(low, high))


def _completion(query: Query, answer: Distribution) -> Summary:
    best, is_long = answer.best(), is_long_completion(query)
    p, ties = probability_text(answer.probabilities[best[0]]), f"{len(best):,}{'+' if answer.more_ties else ''} tie"
    names = [
        labels.assignments(query.asked, values) if is_long else ", ".join(values)
        for values in map(answer.values, best[: _NAMED_TIES + 1])
    ]
    if len(best) > 1 and len(query.asked) > 1:
        names = [f"({name})" for name in names]
    named, detail = labels.first_few(names, _NAMED_TIES, " or "), f"{ties} at {p}" if len(best) > 1 else p
    if is_long:
        in_full = f"Most probable: {named} ({detail})"
        return Summary(p, ties if len(best) > 1 else "probability", in_full, named, subject="best explanation")
    return Summary(named, detail, f"Most probable {', '.join(query.asked)}: {named} ({detail})", named)


def _with_cases(summary: Summary, answer: Answer | Independence, query: Query) -> Summary:
    if not answer.cases:
        return summary
    in_full = f"{summary.in_full.removesuffix('.')}, from {answer.cases}"
    if query.given:
        in_full += ", of which only those that match the evidence count"
    return replace(summary, in_full=in_full, cases=_blank_share(answer.cases))


def _blank_share(known: KnownCases) -> str:
    """A share, because a number of cases beside a probability would pass for its denominator."""
    if known.count == known.total:
        return ""
    percent = round(100 * (1 - known.count / known.total))
    share = {0: "<1", 100: ">99" if known.count else "100"}.get(percent, percent)
    return f"{share}%\N{NO-BREAK SPACE}blank"
