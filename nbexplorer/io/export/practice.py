"""Feedback and assignments as the command line and the API give them."""

import json
from collections.abc import Sequence
from typing import Any

from nbexplorer.core.basics.formats import probability_text
from nbexplorer.core.basics.numbers import full_precision
from nbexplorer.core.practice.assignment import SheetQuestion, Worksheet
from nbexplorer.core.practice.feedback import Feedback
from nbexplorer.io.export import sheets, solutions
from nbexplorer.io.export.printing import probability_record
from nbexplorer.present import listings
from nbexplorer.present.sheet import Sheet


def feedback_record(feedback: Feedback) -> dict[str, Any]:
    mistakes = [{"kind": mistake.kind, "hint": mistake.hint} for mistake in feedback.mistakes]
    return {
        "correct": feedback.correct,
        "mistakes": mistakes,
        "together": feedback.together,
        "message": feedback.message,
    }


def worksheet_record(worksheet: Worksheet) -> dict[str, Any]:
    """A student's `counts`, or `probabilities` where there are no counts, and `questions`."""
    name = "counts" if worksheet.models.data.has_whole_cases else "probabilities"
    rows = json.loads(sheets.as_text(_data_sheet(worksheet), ".json"))
    return {name: rows, "questions": list(map(_task_record, worksheet.tasks))}


def assignment_text(worksheets: Sequence[Worksheet]) -> str:
    """Each student's data as CSV, and the answers."""
    parts = []
    for number, worksheet in enumerate(worksheets, start=1):
        lines = [f"Student {number}", *sheets.as_text(_data_sheet(worksheet), ".csv").splitlines()]
        for task in worksheet.tasks:
            answer = probability_text(task.probability)
            lines.append(f"{task.query}: {task.value} ({answer})" if task.value else f"{task.query}: {answer}")
        parts.append("\n".join(lines))
    return "\n\n".join(parts)


def _data_sheet(worksheet: Worksheet) -> Sheet:
    data = worksheet.models.data
    if data.has_whole_cases:
        return sheets.counts_sheet(data.counts())
    return listings.parameters([worksheet.models[worksheet.key]])


def _task_record(task: SheetQuestion) -> dict[str, Any]:
    answer = probability_record(task.probability)
    if task.value:
        answer["value"] = task.value
    distractors = [
        {"kind": each.kind, "probability": full_precision(*each.probability.as_integer_ratio()), "hint": each.hint}
        for each in task.distractors
    ]
    solution = solutions.as_text(task.solution())
    return {"query": str(task.query), "answer": answer, "distractors": distractors, "solution": solution}
