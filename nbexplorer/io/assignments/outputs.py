"""The files that an assignment can be written as."""

from collections.abc import Callable
from enum import Enum
from pathlib import Path

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.io import export
from nbexplorer.io.assignments.contents import Assignment
from nbexplorer.io.assignments.moodle import to_moodle
from nbexplorer.io.assignments.qti import to_qti
from nbexplorer.present.sheet import Kind, from_rows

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


def to_csv(assignment: Assignment) -> bytes:
    """Return a row for each student and question. Excel needs the byte order mark to take it for UTF-8."""
    rows = []
    for paper in assignment.papers:
        for number, question in enumerate(paper.questions, start=1):
            task = question.task
            answer = [task.probability, task.value or "", question.letter]
            rows.append([paper.number, paper.student, number, str(task.query), *answer])
    return export.as_text(from_rows("Answers", _ANSWER_COLUMNS, rows), ".csv").encode("utf-8-sig")


# The two PDFs are painted by gui.paper.
WRITERS: dict[Output, Callable[[Assignment], bytes]] = {
    Output.ANSWERS: to_csv,
    Output.MOODLE: to_moodle,
    Output.CANVAS: to_qti,
}


def outputs_by_path(paths: list[Path], key: Path | None) -> dict[Path, Output]:
    """Return what to write to each path, by its ending, and to the path of the worked key."""
    by_ending = {output.ending: output for output in Output if output is not Output.KEY}
    outputs: dict[Path, Output] = {}
    for path in paths:
        if path.suffix.lower() not in by_ending:
            endings = labels.listing(list(by_ending), "or")
            raise InputError(f"Can't tell the format of {path.name}. End it in {endings}.")
        outputs[path] = by_ending[path.suffix.lower()]
    if key is None:
        return outputs
    if key.suffix.lower() != Output.KEY.ending:
        raise InputError(f"The key is a PDF, so its name must end in {Output.KEY.ending}.")
    if key.resolve() in map(Path.resolve, paths):
        raise InputError("The key needs another name than the questions.")
    return {**outputs, key: Output.KEY}
