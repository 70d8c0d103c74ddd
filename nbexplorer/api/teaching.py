"""The methods of `Fit` that set exercises and mark them."""

import os
from collections.abc import Iterable, Sequence
from fractions import Fraction
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd

from nbexplorer.api.answers import checked
from nbexplorer.api.arguments import (
    Data,
    choose,
    optional_string,
    path_of,
    source_of,
    true_or_false,
    warn,
    wrong_type,
)
from nbexplorer.api.fitted import Fitted
from nbexplorer.api.papers import marked, save_assignment, sheets_as_stated
from nbexplorer.core import models
from nbexplorer.core.practice.exercise import count_exercise
from nbexplorer.core.study.assignment_plan import PaperSize
from nbexplorer.io.assignments.contents import Assignment, drawn
from nbexplorer.io.assignments.outputs import MarksOutput, marks_outputs_by_path, outputs_by_path
from nbexplorer.io.assignments.roster import checked_names
from nbexplorer.io.export.practice import worksheet_record

Queries = str | Sequence[str]


class Teaching(Fitted):
    def check(self, query: str, answer: str | float | Fraction, *, model: str | None = None) -> dict[str, Any]:
        """Whether an answer is `correct`, a `message`, and the `mistakes` behind it, each a `kind` and a `hint`.

        Pass the answer as text to keep its last zeros: "0.80" has two significant digits, and 0.8 only one.
        """
        return checked(
            count_exercise(self._models, model or models.first_model(self._models.data), self._parsed(query)), answer
        )

    def exercises(
        self,
        queries: Queries | None = None,
        *,
        students: int | None = None,
        seed: int | None = None,
        model: str | None = None,
    ) -> list[dict[str, Any]]:
        """For each student, other `counts` and the `questions` with their answers, solutions and distractors.

        `students` is their number, by default 30, or their names. The default `seed` is 0.
        """
        contents = self._assignment(queries, students=students, seed=seed, model=model)
        return list(map(worksheet_record, contents.worksheets))

    def save_exercises(
        self,
        path: str | os.PathLike[str],
        queries: Queries | None = None,
        *,
        students: int | Iterable[str] | None = None,
        seed: int | None = None,
        model: str | None = None,
        title: str | None = None,
        story: str | None = None,
        key: str | os.PathLike[str] | None = None,
        multiple_choice: bool | None = None,
        tolerance: str | float | None = None,
        paper: str | None = None,
        separate: bool | None = None,
    ) -> None:
        """Write the `exercises` by the path's ending: .pdf questions, .csv answers, .xml for Moodle, .zip for Canvas.

        `students` is their number or their names, and `key` a path for a PDF of the working. Whatever is not given
        comes from a project's own assignment.
        """
        outputs = outputs_by_path([path_of("path", path)], None if key is None else path_of("key", key))
        contents = self._assignment(
            queries,
            **_count_or_roster(students),
            seed=seed,
            model=model,
            title=optional_string("title", title),
            story=optional_string("story", story),
            multiple_choice=None if multiple_choice is None else true_or_false("multiple_choice", multiple_choice),
            tolerance=None if tolerance is None else str(tolerance),
            **_printing_as_stated(paper, separate),
        )
        save_assignment(contents, outputs)

    def mark(
        self,
        answers: Data,
        queries: Queries | None = None,
        *,
        students: int | Iterable[str] | None = None,
        seed: int | None = None,
        model: str | None = None,
        multiple_choice: bool | None = None,
        save: Iterable[str | os.PathLike[str]] | str | os.PathLike[str] = (),
        title: str | None = None,
        paper: str | None = None,
        separate: bool | None = None,
    ) -> list[dict[str, Any]]:
        """Mark the answers to the sheets of `save_exercises`: a record for each student and question.

        Each path in `save` is written by its ending: .xlsx or .csv gradebook, .pdf feedback, .png or .svg slips.
        """
        contents = self._assignment(
            queries,
            **_count_or_roster(students),
            seed=seed,
            model=model,
            title=optional_string("title", title),
            multiple_choice=None if multiple_choice is None else true_or_false("multiple_choice", multiple_choice),
            **_printing_as_stated(paper, separate),
        )
        marks = marked(contents, source_of(answers), _marks_outputs(save))
        warn(marks.problems, depth=1)
        return marks.records()

    def _assignment(self, queries: Queries | None, **stated: Any) -> Assignment:
        texts = queries if isinstance(queries, list | tuple | pd.Series) else [queries]
        questions = None if queries is None else tuple(map(self._parsed, texts))
        fitted, plan, notices = sheets_as_stated(self._models, self._loaded, questions=questions, **stated)
        warn(notices, depth=2)
        return drawn(fitted, plan)


def _count_or_roster(students: object) -> dict[str, Any]:
    """Return the `students` or the `roster` of a plan."""
    if students is None:
        return {}
    if isinstance(students, Integral) and not isinstance(students, bool):
        return {"students": int(students)}
    if isinstance(students, str | bytes | bool) or not isinstance(students, Iterable):
        raise wrong_type("students", students, "a number, or a list of names")
    names = tuple(checked_names([str(name) for name in students]))
    return {"roster": names} if names else {"students": 0}


def _printing_as_stated(paper: object, separate: object) -> dict[str, Any]:
    """Return the `paper` and `separate` of a plan."""
    sizes = {str(size): size for size in PaperSize}
    return {
        "paper": None if paper is None else choose(str(paper).lower(), sizes, "paper"),
        "separate": None if separate is None else true_or_false("separate", separate),
    }


def _marks_outputs(save: object) -> dict[Path, MarksOutput]:
    paths = save if isinstance(save, Iterable) and not isinstance(save, str) else [save]
    return marks_outputs_by_path([path_of("save", path) for path in paths])
