"""The models' answers to a query, with their intervals, in words and as sheets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import (
    UNDEFINED,
    belief_text,
    count_text,
    fraction_text,
    probability_in_full,
    probability_text,
)
from nbexplorer.core.basics.ratios import Ratios
from nbexplorer.core.data import configurations
from nbexplorer.core.data.counting import KnownCases
from nbexplorer.core.models import Models, title_of
from nbexplorer.core.models.settings import Smoothing
from nbexplorer.core.query import intervals
from nbexplorer.core.query.answers import (
    MOST_TIES,
    Answer,
    Answers,
    Distribution,
    Probability,
    Undefined,
    answer_each,
    answers,
)
from nbexplorer.core.query.independence import Independence
from nbexplorer.core.query.intervals import Bounds, Intervals
from nbexplorer.core.query.syntax import Query
from nbexplorer.present.sheet import Column, Kind, Sheet, from_rows, model_column, value_columns

MORE_TIES = f"Others are just as probable as the last; only {MOST_TIES} such ties are listed."
_NAMED_TIES = 8
_LISTED_GROUPS = 24  # in a tooltip


@dataclass(frozen=True)
class Summary:
    """An answer in brief."""

    headline: str
    detail: str
    in_full: str
    alone: str = ""  # the headline and the detail in one, for a list
    cases: str = ""  # the share that is left out for lacking a variable of the query


@dataclass(frozen=True)
class QueryReport:
    query: Query
    summaries: Mapping[str, Summary]  # by model key
    notes: str  # why a model has no answer, or an incomplete one
    remedies: Sequence[Smoothing]  # the smoothing that would give it one
    sheet: Sheet  # a column for each model


def report(models: Models, query: Query, lead: str) -> QueryReport:
    """All that the Query panel shows. Ranked configurations come in the order of the `lead` model's."""
    results = answers(models, query)
    mendable = [key for key, each in results.items() if isinstance(each, Undefined) and each.smoothing_helps]
    remedies = list(dict.fromkeys(models[key].smoothing for key in mendable if not models[key].is_smoothed))
    sheet = _sheet(models, query, results, lead)
    return QueryReport(query, summaries(query, results, lead), _notes(results), remedies, sheet)


def summaries(query: Query, results: Answers, lead: str) -> dict[str, Summary]:
    """Of a whole distribution, every model reports the same row: the one that the `lead` model finds most probable."""
    listed = _distributions(results, lead)
    values = listed[0].values(listed[0].best()[0]) if listed else ()
    return {key: _with_cases(_summary(query, answer, values), answer, query) for key, answer in results.items()}


def most_probable_first(sheet: Sheet, lead: str) -> Sheet:
    """A distribution's sheet in the order of the `lead` model's probabilities or, if it has none, of another's."""
    defined = {column.key: column.cells for column in sheet.columns if isinstance(column.cells, Ratios)}
    if not defined:
        return sheet
    ranking = defined.get(lead, next(iter(defined.values())))
    return sheet.part(np.argsort(-ranking.floats(), kind="stable"), range(len(sheet.columns)))


def summarise_each(models: Models, queries: Sequence[Query], lead: str) -> list[tuple[Query, dict[str, Summary] | str]]:
    """Each query with its answers in brief or, if an edit has broken it, with the reason."""
    return [
        (query, result if isinstance(result, str) else summaries(query, result, lead))
        for query, result in answer_each(models, queries)
    ]


def kept_sheet(models: Models, queries: Sequence[Query], lead: str) -> Sheet:
    """A row for each query, or for each of its groups, with the answers or the reason that there are none."""
    rows: list[list[Fraction | str]] = []
    for query, result in answer_each(models, queries):
        if isinstance(result, str):
            rows.append([str(query), *(result for _ in models)])
        elif not _distributions(result, lead):
            rows.append([str(query), *map(_number, result.values())])
        elif query.by:
            for cells in zip(*(column.cells for column in _sheet(models, query, result, lead).columns), strict=True):
                values, numbers = cells[: len(query.listed)], cells[len(query.listed) :]
                rows.append([f"{query} for {labels.assignments(query.listed, values)}", *numbers])
        else:
            brief = summaries(query, result, lead)
            texts = (UNDEFINED if isinstance(result[key], Undefined) else brief[key].in_full for key in models)
            rows.append([str(query), *texts])
    layout = [(title_of(key), key, Kind.PROBABILITY) for key in models]
    return from_rows("Kept queries", [("Query", "query", Kind.TEXT), *layout], rows)


def _distributions(results: Answers, lead: str) -> list[Distribution]:
    """The answers that are lists, the lead model's first."""
    return [answer for answer in (results[lead], *results.values()) if isinstance(answer, Distribution)]


def _notes(results: Answers) -> str:
    """Each remark once, after the names of the models that it is about."""
    titles: dict[str, list[str]] = {}
    for key, answer in results.items():
        if isinstance(answer, Undefined):
            titles.setdefault(answer.reason, []).append(title_of(key))
        elif isinstance(answer, Distribution) and answer.more_ties:
            titles.setdefault(MORE_TIES, []).append(title_of(key))
    return "\n".join(note if len(who) == len(results) else f"{', '.join(who)}: {note}" for note, who in titles.items())


def _sheet(models: Models, query: Query, results: Answers, lead: str) -> Sheet:
    listed = _distributions(results, lead)
    if not listed:
        numbers = [model_column(key, [_number(answer)]) for key, answer in results.items()]
        return Sheet(str(query), [Column("Query", [str(query)], key="query"), *numbers])

    variables, codes = listed[0].variables, listed[0].columns
    if query.top:  # each model has its own best, and every one of those is given under every model
        codes = configurations.join(*(answer.columns for answer in listed))
        codes = configurations.distinct(codes, [len(variable) for variable in variables])
        results = answers(models, query, codes)
    if query.by:
        return _group_sheet(query, results, listed)
    undefined = [UNDEFINED] * len(codes[0])
    numbers = [
        model_column(key, answer.probabilities if isinstance(answer, Distribution) else undefined)
        for key, answer in results.items()
    ]
    return Sheet(str(query), [*value_columns(variables, codes), *numbers])


def _group_sheet(query: Query, results: Answers, listed: Sequence[Distribution]) -> Sheet:
    """A row for each group that any model allows."""
    most = max(listed, key=len)
    rows, columns = [most.values(row) for row in range(len(most))], value_columns(most.variables, most.columns)
    for key, answer in results.items():
        own = {}
        if isinstance(answer, Distribution):
            own = {answer.values(row): p for row, p in enumerate(answer.probabilities)}
        columns.append(model_column(key, [own.get(values, UNDEFINED) for values in rows]))
    return Sheet(str(query), columns)


def _number(answer: Answer | Independence) -> Fraction | str:
    if isinstance(answer, Independence):
        return str(answer)
    return answer.value if isinstance(answer, Probability) else UNDEFINED


def _with_cases(summary: Summary, answer: Answer | Independence, query: Query) -> Summary:
    if not answer.cases:
        return summary
    in_full = f"{summary.in_full}, from {answer.cases}"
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


def _summary(query: Query, answer: Answer | Independence, shown: tuple[str, ...]) -> Summary:
    if isinstance(answer, Independence):
        basis = "by its graph" if answer.is_by_graph else "by its numbers"
        return Summary(str(answer), basis, answer.reason, str(answer))
    if isinstance(answer, Undefined):
        return Summary(UNDEFINED, "0/0", answer.reason, UNDEFINED)
    if isinstance(answer, Probability):
        fraction = "/".join(map(count_text, answer.counts)) if answer.counts else fraction_text(answer.value)
        p = probability_text(answer.value)
        return Summary(p, fraction or "", probability_in_full(answer.value), p)
    if query.top:
        return _completion_summary(query, answer)
    if query.by:
        return _across_groups(query, answer, shown[len(query.by) :])
    row = answer.row_of(shown)
    assert row is not None  # every model lists every configuration
    values, p = ", ".join(answer.values(row)), probability_text(answer.probabilities[row])
    in_full = (
        f"{labels.assignments(query.listed, answer.values(row))}: {probability_in_full(answer.probabilities[row])}"
    )
    return Summary(p, f"for {values}", in_full, f"{p} for {values}")


def _across_groups(query: Query, answer: Distribution, asked: tuple[str, ...]) -> Summary:
    """From the lowest to the highest answer of any group, for these values of the asked variables."""
    rows = [row for row in range(len(answer)) if answer.values(row)[len(query.by) :] == asked]
    numbers = [answer.probabilities[row] for row in rows]
    low, high = belief_text(min(numbers)), belief_text(max(numbers))
    headline = low if low == high else f"{low}–{high}"
    detail = labels.counted(len(rows), "group")
    if asked:
        detail = f"{', '.join(asked)}; {detail}"
    lines = [
        f"{labels.assignments(query.listed, answer.values(row))}: {probability_text(p)}"
        for row, p in zip(rows[: _LISTED_GROUPS + 1], numbers, strict=False)
    ]
    return Summary(headline, detail, labels.first_few(lines, _LISTED_GROUPS, "\n"), headline)


def _completion_summary(query: Query, answer: Distribution) -> Summary:
    best = answer.best()
    names = [", ".join(answer.values(row)) for row in best[: _NAMED_TIES + 1]]
    detail = probability_text(answer.probabilities[best[0]])
    if len(best) > 1:
        detail = f"{len(best):,}{'+' if answer.more_ties else ''} tie at {detail}"
        if len(query.asked) > 1:
            names = [f"({name})" for name in names]
    headline = labels.first_few(names, _NAMED_TIES, " or ")
    return Summary(headline, detail, f"Most probable {', '.join(query.asked)}: {headline} ({detail})", headline)


@dataclass(frozen=True)
class AnswerWithIntervals:
    report: QueryReport  # whose sheet has any intervals beside the answers
    intervals: Mapping[str, str]  # of the number on each tile, by model key


def answered(models: Models, query: Query, lead: str, level: float | None) -> AnswerWithIntervals:
    """The report on a query, with intervals if a level is given."""
    found = report(models, query, lead)
    if level is None or query.independent_of:
        return AnswerWithIntervals(found, {})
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
    return AnswerWithIntervals(replace(found, summaries=brief, notes=notes, sheet=sheet), texts)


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
