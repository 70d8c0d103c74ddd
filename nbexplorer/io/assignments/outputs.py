"""The files that an assignment can be written as."""

import re
from collections.abc import Callable, Mapping
from enum import Enum
from pathlib import Path
from typing import TypeVar

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.io import export
from nbexplorer.io.assignments.contents import Assignment, Paper
from nbexplorer.io.assignments.moodle import to_moodle
from nbexplorer.io.assignments.qti import to_qti
from nbexplorer.present.sheet import Kind, from_rows

T = TypeVar("T")
_NOT_IN_A_FILE_NAME = re.compile(r'[<>:"/\\|?*]')
_LONGEST_NAME = 50  # of a student, in the name of a file
_ANSWER_COLUMNS = [
    ("Sheet", "sheet", Kind.COUNT),
    ("Student", "student", Kind.TEXT),
    ("Question", "question", Kind.COUNT),
    ("Query", "query", Kind.TEXT),
    ("Probability", "probability", Kind.PROBABILITY),
    ("Value", "value", Kind.TEXT),
    ("Option", "option", Kind.TEXT),
]


class Output(Enum):
    QUESTIONS = "Questions", ".pdf"
    KEY = "Key", ".pdf"
    ANSWERS = "Answers", ".csv"
    MOODLE = "Moodle", ".xml"
    CANVAS = "Canvas", ".zip"

    def __init__(self, title: str, ending: str) -> None:
        self.title, self.ending = title, ending


class MarksOutput(Enum):
    GRADEBOOK = "Gradebook", ".xlsx"
    FEEDBACK = "Feedback", ".pdf"
    SLIPS = "Slips", ".png"

    def __init__(self, title: str, ending: str) -> None:
        self.title, self.ending = title, ending


def student_path(path: Path, paper: Paper, sheets: int) -> Path:
    """Return “week 07 Ann Lee.pdf” for “week.pdf”. The number keeps the files apart, and in order."""
    name = _NOT_IN_A_FILE_NAME.sub(" ", paper.student)[:_LONGEST_NAME].split()
    return path.with_name(" ".join([path.stem, f"{paper.number:0{len(str(sheets))}}", *name]) + path.suffix)


def to_csv(assignment: Assignment) -> bytes:
    """Return a row for each student and question."""
    rows = []
    for paper in assignment.papers:
        for number, question in enumerate(paper.questions, start=1):
            task = question.task
            answer = [task.probability, task.value or "", question.letter]
            rows.append([paper.number, paper.student, number, str(task.query), *answer])
    return export.as_bytes(from_rows("Answers", _ANSWER_COLUMNS, rows), ".csv")


# The two PDFs are painted by gui.paper.
WRITERS: dict[Output, Callable[[Assignment], bytes]] = {
    Output.ANSWERS: to_csv,
    Output.MOODLE: to_moodle,
    Output.CANVAS: to_qti,
}


def outputs_by_path(paths: list[Path], key: Path | None) -> dict[Path, Output]:
    """Return what to write to each path, by its ending, and to the path of the worked key."""
    outputs: dict[Path, Output] = _by_ending(
        paths, {output.ending: output for output in Output if output is not Output.KEY}
    )
    if key is None:
        return outputs
    if key.suffix.lower() != Output.KEY.ending:
        raise InputError(f"The key is a PDF, so its name must end in {Output.KEY.ending}.")
    if key.resolve() in map(Path.resolve, paths):
        raise InputError("The key needs another name than the questions.")
    return {**outputs, key: Output.KEY}


def marks_outputs_by_path(paths: list[Path]) -> dict[Path, MarksOutput]:
    others = {".csv": MarksOutput.GRADEBOOK, ".svg": MarksOutput.SLIPS}
    return _by_ending(paths, {output.ending: output for output in MarksOutput} | others)


def _by_ending(paths: list[Path], outputs: Mapping[str, T]) -> dict[Path, T]:
    for path in paths:
        if path.suffix.lower() not in outputs:
            endings = labels.listing(list(outputs), "or")
            raise InputError(f"Can't tell the format of {path.name}. End it in {endings}.")
    return {path: outputs[path.suffix.lower()] for path in paths}
