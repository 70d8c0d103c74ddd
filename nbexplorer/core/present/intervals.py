"""The intervals that the window adds to the report on a query."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from nbexplorer.core import labels
from nbexplorer.core.errors import InputError
from nbexplorer.core.models import Models, title_of
from nbexplorer.core.present.formats import belief_text
from nbexplorer.core.present.reports import Report, report
from nbexplorer.core.present.sheet import UNDEFINED, Column, Kind, Sheet
from nbexplorer.core.query import intervals
from nbexplorer.core.query.answers import Answers, Distribution, answers
from nbexplorer.core.query.intervals import Bounds, Intervals
from nbexplorer.core.query.syntax import Query


@dataclass(frozen=True)
class Answered:
    report: Report  # whose sheet has any intervals beside the answers
    intervals: Mapping[str, str]  # of the number on each tile, by model key


def answered(models: Models, query: Query, lead: str, level: float | None) -> Answered:
    """The report on a query, with intervals if a level is given."""
    found = report(models, query, lead)
    if level is None:
        return Answered(found, {})
    results, brief = answers(models, query), dict(found.summaries)
    listed = _listed_rows(found.sheet, query)
    in_sheet = _in_rows(models, query, results, listed)
    bounds, problem = intervals_or_reason(models, query, in_sheet, level)
    bounds = {key: _spread(own, in_sheet[key], listed) for key, own in bounds.items()}
    texts = {}
    if not query.by:
        for key, own in bounds.items():
            row = listed.index(_on_tile(query, results, key, lead)) if listed else 0
            texts[key] = f"{_bound_text(own.low[row])} to {_bound_text(own.high[row])}"
            in_full = f"{brief[key].in_full}\n{level_text(level)} interval: {own.text(row)}"
            brief[key] = replace(brief[key], in_full=in_full)
    sheet = with_intervals(found.sheet, bounds, interval_note(level))
    notes = f"{found.notes}\n{problem}".strip()
    return Answered(replace(found, summaries=brief, notes=notes, sheet=sheet), texts)


def intervals_or_reason(models: Models, query: Query, results: Answers, level: float) -> tuple[Intervals, str]:
    """The intervals that can be had, and why any other can't. A model that has none still has its answer."""
    found: dict[str, Bounds] = {}
    reasons: dict[str, list[str]] = {}
    for key, answer in results.items():
        try:
            found.update(intervals.of_answers(models, query, {key: answer}, level))
        except InputError as error:
            reasons.setdefault(str(error), []).append(title_of(key))
    return found, " ".join(f"No interval for {labels.listing(who)}. {reason}" for reason, who in reasons.items())


def level_text(level: float) -> str:
    return f"{100 * level:g}%"


def interval_note(level: float) -> str:
    return f"Intervals are {level_text(level)}: Jeffreys' for the joint, from posterior draws for the other models."


def with_intervals(sheet: Sheet, bounds: Intervals, note: str) -> Sheet:
    """The sheet with a low and a high column after that of each model that has intervals."""
    if not bounds:
        return sheet
    columns = []
    for column in sheet.columns:
        columns.append(column)
        if column.key is not None and (own := bounds.get(column.key)):
            for side, numbers in (("low", own.low), ("high", own.high)):
                cells = [UNDEFINED if np.isnan(number) else number for number in numbers.tolist()]
                columns.append(Column(f"{column.heading} {side}", cells, Kind.PROBABILITY, f"{column.key}_{side}"))
    return Sheet(sheet.title, columns, f"{sheet.note} {note}".strip())


def _on_tile(query: Query, results: Answers, key: str, lead: str) -> tuple[str, ...]:
    """The row of a list that a tile is about: its model's best completion, or else the lead model's most probable."""
    candidates = [results[key]] if query.top else [results[lead], *results.values()]
    answer = next(each for each in candidates if isinstance(each, Distribution))
    return answer.values(answer.best()[0])


def _listed_rows(sheet: Sheet, query: Query) -> list[tuple[str, ...]]:
    """The values in each row of an answer's sheet; none if the answer is one number, or undefined."""
    if sheet.columns[0].key == "query":
        return []
    return list(zip(*(column.cells for column in sheet.columns[: len(query.listed)]), strict=True))


def _in_rows(models: Models, query: Query, results: Answers, listed: Sequence[tuple[str, ...]]) -> Answers:
    """A ranking's sheet has every model's best rows under every model, so their intervals are needed too."""
    if not (query.top and listed):
        return results
    variables = map(models.schema.variable, query.asked)
    codes = [np.array([each.codes[values[at]] for values in listed]) for at, each in enumerate(variables)]
    return answers(models, query, codes)


def _spread(bounds: Bounds, answer: object, listed: Sequence[tuple[str, ...]]) -> Bounds:
    """The bounds in the order of the sheet's rows, with NaN for a group that the model has no answer for."""
    if not isinstance(answer, Distribution):
        return bounds
    own = {answer.values(row): row for row in range(len(answer))}
    rows = [own.get(values, -1) for values in listed]
    return Bounds(np.append(bounds.low, np.nan)[rows], np.append(bounds.high, np.nan)[rows])


def _bound_text(bound: float) -> str:
    return belief_text(Fraction(float(bound)))
