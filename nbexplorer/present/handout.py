"""What goes into a handout."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from nbexplorer.core.analysis.comparison import Comparison
from nbexplorer.core.basics import progress
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import UNDEFINED
from nbexplorer.core.explain.solution import Solution
from nbexplorer.core.explain.solve import Method, solve
from nbexplorer.core.models import Models
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.sampling.plan import Sampling
from nbexplorer.core.study.state import Study
from nbexplorer.present.answers import report, summarise_each
from nbexplorer.present.printed import MOST_CELLS, PrintedData, printed_data, settings_text
from nbexplorer.present.sheet import Sheet

_MOST_TOKENS = 2_000  # a longer solution is folded, on paper and in a lecture


class Detail(StrEnum):
    """How much a handout gives away."""

    QUESTIONS = "Questions only"
    ANSWERS = "Answers"
    WORKING = "Working"


class HandoutAnswer(NamedTuple):
    in_brief: str
    solution: Solution | None


class ModelName(NamedTuple):
    """What a model is called on the page, and in which colour."""

    title: str
    hue: str


@dataclass(frozen=True)
class HandoutQuestion:
    question: str
    answers: Mapping[str, HandoutAnswer]  # by model key
    problem: str = ""  # why there are none
    groups: Sheet | None = None  # of a query by groups, whose answers in brief are only ranges


@dataclass(frozen=True)
class Handout:
    title: str
    note: str
    settings: str
    data: PrintedData
    models: Mapping[str, ModelName]  # by key
    exercises: Sequence[HandoutQuestion]
    detail: Detail
    comparison: Comparison | None = None


def handout(
    study: Study,
    title: str,
    note: str,
    comparison: Callable[[], Comparison] | None,
    queries: Sequence[Query] | None = None,
    detail: Detail = Detail.WORKING,
    method: Method | None = None,
    em_steps: tuple[str | None, int] | None = None,
) -> Handout:
    """The handout of a study, with every model that it shows. The queries default to all that it has.

    With `em_steps`, a hidden variable and a number, so many steps of EM by hand come first.
    """
    models = study.models
    exercises = _em_questions(study, *em_steps, detail) if em_steps else []
    for query, result in progress.track(
        summarise_each(models, study.queries_to_print if queries is None else queries, study.model)
    ):
        if isinstance(result, str):
            exercises.append(HandoutQuestion(str(query), {}, result))
        else:
            answers = {
                key: HandoutAnswer(each.alone, _working(study, key, query, detail, method))
                for key, each in result.items()
            }
            exercises.append(HandoutQuestion(str(query), answers, groups=_groups(models, query, study.model)))
    names = {key: ModelName(model.title, model.hue) for key, model in models.items()}
    settings, plotted = settings_text(models, list(models)), _plotted(comparison) if comparison else None
    return Handout(title, note, settings, printed_data(study.cases), names, exercises, detail, plotted)


def _em_questions(study: Study, hidden: str | None, steps: int, detail: Detail) -> list[HandoutQuestion]:
    from nbexplorer.core.analysis.em_by_hand import em_run
    from nbexplorer.present import em_by_hand

    run = em_run(study.models, hidden, study.em_start, steps)
    if run.key not in study.models:
        raise InputError(f"Tick {run.title}, whose steps of EM these are.")
    questions = []
    for number in range(1, steps + 1):
        solution = em_by_hand.worked_step(run, number)
        working = folded_if_long(solution) if detail is Detail.WORKING else None
        answer = HandoutAnswer(em_by_hand.tables_text(run, number), working)
        question = solution.question + (f", from {em_by_hand.start_text(run)}" if number == 1 else "")
        questions.append(HandoutQuestion(question, {run.key: answer}))
    return questions


def folded_if_long(solution: Solution) -> Solution:
    """The solution whole, or folded if it would fill many pages."""
    tokens = sum(len(equation) for step in solution.steps for equation in step.equations)
    return solution.folded() if tokens > _MOST_TOKENS else solution


def _plotted(comparison: Callable[[], Comparison]) -> Comparison | None:
    """None for a query by groups that has no answer to plot, which must not cost the rest of the handout."""
    try:
        return comparison()
    except InputError:
        return None


def _groups(models: Models, query: Query, lead: str) -> Sheet | None:
    if not query.is_by_group:
        return None
    sheet = report(models, query, lead).sheet
    most = MOST_CELLS // len(sheet.columns)
    if len(sheet) <= most:
        return sheet
    rows, which = np.arange(most), f"first {most:,}"
    if query.asked:
        answers = zip(*(column.cells for column in sheet.columns[len(query.listed) :]), strict=True)
        highest = np.array([max(p for p in row if p != UNDEFINED) for row in answers])
        rows, which = np.sort(np.argsort(-highest, kind="stable")[:most]), f"{most:,} most probable"
    note = f"The {which} of {len(sheet):,} rows are shown. Export › Answer has them all."
    return replace(sheet.part(rows, range(len(sheet.columns))), note=note)


def _working(study: Study, key: str, query: Query, detail: Detail, method: Method | None) -> Solution | None:
    """Only the chosen model is sampled. A query that the method doesn't suit is worked in the usual way."""
    if detail is not Detail.WORKING:
        return None
    if key == study.model or not isinstance(method, Sampling):
        with suppress(InputError):
            return folded_if_long(solve(study.models[key], query, method=method))
    return folded_if_long(solve(study.models[key], query))
