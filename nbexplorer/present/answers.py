"""The models' answers to a query, with their intervals, in words and as sheets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import (
    UNDEFINED,
)
from nbexplorer.core.basics.ratios import Ratios
from nbexplorer.core.data import configurations
from nbexplorer.core.models import REGISTRY, Models, title_of
from nbexplorer.core.models.naive_bayes import NaiveBayes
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
    cutting_conditions,
    is_filtered_out,
)
from nbexplorer.core.query.boxes import boxes_of
from nbexplorer.core.query.independence import Independence
from nbexplorer.core.query.intervals import Bounds, Intervals
from nbexplorer.core.query.syntax import Query
from nbexplorer.present.sheet import Column, Kind, Sheet, from_rows, model_column, value_columns
from nbexplorer.present.summary import MOST_ROWS, Summary, distributions, is_long_completion, short_text, summaries

MORE_TIES = f"Others are just as probable as the last; only {MOST_TIES} such ties are listed."
_MODELS_SIDE_BY_SIDE = 3  # whose values the Query panel has room to list


@dataclass(frozen=True)
class QueryReport:
    summaries: Mapping[str, Summary]  # by model key
    notes: str  # why a model has no answer, or an incomplete one
    remedies: Sequence[Smoothing]  # the smoothing that would give it one
    cuts_bins: bool  # whether more edges would
    sheet: Sheet  # a column for each model, with any intervals beside it
    listed: Sheet | None = None  # what the summaries have no room for

    @property
    def has_intervals(self) -> bool:
        return any(each.interval or any(row.interval for row in each.rows) for each in self.summaries.values())


def report(models: Models, query: Query, lead: str) -> QueryReport:
    """All that the Query panel shows. Ranked configurations come in the order of the `lead` model's."""
    results = answers(models, query)
    undefined = {key: each for key, each in results.items() if isinstance(each, Undefined)}
    mendable = [models[key] for key, each in undefined.items() if each.smoothing_helps]
    remedies = list(dict.fromkeys(model.smoothing for model in mendable if not model.is_smoothed))
    cuts_bins = bool(undefined and cutting_conditions(query, models.schema))
    cuts_bins = cuts_bins and not is_filtered_out(models.data, boxes_of(query.given, models.schema))
    brief, sheet = summaries(query, results, lead), _sheet(models, query, results, lead)
    notes = "\n".join(filter(None, [_notes(results, lead), left_out_note(models, query)]))
    return QueryReport(brief, notes, remedies, cuts_bins, sheet, _listed(query, results, sheet, lead))


def _listed(query: Query, results: Answers, sheet: Sheet, lead: str) -> Sheet | None:
    """The part of an answer that is too long for its summaries. A distribution goes from the most probable down."""
    if not distributions(results, lead):
        return None
    if is_long_completion(query):
        best = {key: each.values(0) for key, each in results.items() if isinstance(each, Distribution)}
        columns = [Column(title_of(key), list(values), key=key) for key, values in best.items()]
        if len(best) > _MODELS_SIDE_BY_SIDE and lead in best:
            columns = [columns[list(best).index(lead)], Column("Other models", _differences(best, lead))]
        return Sheet(sheet.title, [Column("Variable", list(query.asked)), *columns])
    if query.top:
        return sheet if len(sheet) > 1 and (query.top > 1 or len(query.asked) > 1) else None
    if len(sheet) <= MOST_ROWS:
        return None
    return sheet if query.by else _most_probable_first(sheet, lead)


def _differences(best: Mapping[str, Sequence[str]], lead: str) -> list[str]:
    """For each variable, the values that are not the `lead` model's, each with the models that choose it."""
    texts = []
    for row, own in enumerate(best[lead]):
        choosers: dict[str, list[str]] = {}
        for key, values in best.items():
            if values[row] != own:
                choosers.setdefault(values[row], []).append(REGISTRY[key].short_title)
        texts.append("; ".join(f"{value} ({', '.join(who)})" for value, who in choosers.items()) or "the same")
    return texts


def _most_probable_first(sheet: Sheet, lead: str) -> Sheet:
    """A distribution's sheet in the order of the `lead` model's probabilities or, if it has none, of another's."""
    defined = {column.key: column.cells for column in sheet.columns if isinstance(column.cells, Ratios)}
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
        elif not distributions(result, lead):
            rows.append([str(query), *map(_number, result.values())])
        elif query.by:
            for cells in zip(*(column.cells for column in _sheet(models, query, result, lead).columns), strict=True):
                values, numbers = cells[: len(query.listed)], cells[len(query.listed) :]
                rows.append([f"{query} for {labels.assignments(query.listed, values)}", *numbers])
        else:
            brief = summaries(query, result, lead)
            texts = (UNDEFINED if isinstance(result[key], Undefined) else brief[key].in_full for key in models)
            texts = (text.replace("\n", "; ") for text in texts)
            rows.append([str(query), *texts])
    layout = [(title_of(key), key, Kind.PROBABILITY) for key in models]
    return from_rows("Kept queries", [("Query", "query", Kind.TEXT), *layout], rows)


def left_out_note(models: Models, query: Query) -> str:
    """Says so, if the question relates a variable that is no feature of Naive Bayes to another."""
    if NaiveBayes.key not in models or len(query.variables) < 2:
        return ""
    used = {models.class_column, *models.settings.feature_columns(models.schema), *models.schema.hidden}
    if not (names := [name for name in query.variables if models.schema.index[name] not in used]):
        return ""
    subject = f"{labels.listing(names, most=3)} {'is' if len(names) == 1 else 'are'}"
    return f"{subject} left out of Naive Bayes, and so unrelated to anything there. A cross-tab shows the real link."


def _notes(results: Answers, lead: str) -> str:
    """Each remark once, after the names of the models that it is about."""
    titles: dict[str, list[str]] = {}
    for key, answer in results.items():
        if isinstance(answer, Undefined) or (isinstance(answer, Independence) and key == lead):
            titles.setdefault(answer.reason, []).append(title_of(key))
        elif isinstance(answer, Distribution) and answer.more_ties:
            titles.setdefault(MORE_TIES, []).append(title_of(key))
    return "\n".join(note if len(who) == len(results) else f"{', '.join(who)}: {note}" for note, who in titles.items())


def _sheet(models: Models, query: Query, results: Answers, lead: str) -> Sheet:
    listed = distributions(results, lead)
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


def answered(models: Models, query: Query, lead: str, level: float | None) -> QueryReport:
    """The report on a query, with intervals if a level is given."""
    found = report(models, query, lead)
    if level is None or query.independent_of:
        return found
    results, brief = answers(models, query), dict(found.summaries)
    rows = _listed_rows(found.sheet, query)
    in_sheet = _in_rows(models, query, results, rows)
    bounds, problem = intervals_or_reason(models, query, in_sheet, level)
    bounds = {key: _spread(own, in_sheet[key], rows) for key, own in bounds.items()}
    for key, own in bounds.items():
        summary, answer = brief[key], results[key]
        if not summary.rows:
            row = rows.index(answer.values(0)) if isinstance(answer, Distribution) else 0
            in_full = f"{summary.in_full}\n{level_text(level)} interval: {own.text(row)}"
            brief[key] = replace(summary, in_full=in_full, interval=_interval_text(own, row))
        elif summary.rows[0].values:  # the ends of a range of groups have none
            bounded = (replace(row, interval=_interval_text(own, rows.index(row.values))) for row in summary.rows)
            brief[key] = replace(summary, rows=tuple(bounded))
    sheet = with_intervals(found.sheet, bounds, interval_note(level))
    notes = f"{found.notes}\n{problem}".strip()
    return replace(found, summaries=brief, notes=notes, sheet=sheet, listed=_listed(query, results, sheet, lead))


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


def _interval_text(bounds: Bounds, row: int) -> str:
    ends = bounds.low[row], bounds.high[row]
    return "" if np.isnan(ends[0]) else " to ".join(short_text(Fraction(float(end))) for end in ends)
