"""The commands that check an answer, set exercises and mark them."""

import argparse
from pathlib import Path

from nbexplorer.api.papers import marked, save_assignment, sheets_as_stated
from nbexplorer.cli import flags
from nbexplorer.cli.counts import load_models, parsed, table_parser
from nbexplorer.cli.output import notify
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.models import DEFAULT, REGISTRY, Models, first_model
from nbexplorer.core.practice.count_question import posed
from nbexplorer.core.practice.exercise import count_exercise
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.study.assignment_plan import DEFAULT_TOLERANCE, AssignmentPlan, PaperSize
from nbexplorer.io.assignments.contents import DEFAULT_TITLE, Assignment, drawn
from nbexplorer.io.assignments.outputs import marks_outputs_by_path, outputs_by_path
from nbexplorer.io.assignments.roster import read_roster
from nbexplorer.io.export import printing
from nbexplorer.io.export.practice import assignment_text, feedback_record, worksheet_record
from nbexplorer.io.files import check_target

_FOR_A_FILE = ("title", "story", "multiple_choice", "tolerance", "paper", "separate")


def run_check(arguments: list[str]) -> None:
    parser = _parser("check", "FILE QUERY ANSWER", "Check an answer to a query, and name the slip behind a wrong one.")
    parser.add_argument("query", metavar="QUERY", help='such as "P(Spam=Y | Free=Y)" or "argmax P(Spam | Free=Y)"')
    parser.add_argument(
        "answer", metavar="ANSWER", help="a decimal, a percentage, a fraction or a sum; for argmax, a value"
    )
    args = parser.parse_intermixed_args(arguments)
    models, _ = load_models(args)
    key = args.model or first_model(models.data)
    feedback = count_exercise(models, key, _query(args.query, models)).check(args.answer)
    print(printing.json_text(feedback_record(feedback)) if args.json else feedback.message)


def run_exercises(arguments: list[str]) -> None:
    description = "Give each student the same questions on other counts."
    endings = ".pdf for the questions, .csv for the answers, .xml for Moodle, .zip for Canvas"
    parser = _assignment_parser("exercises", "FILE [QUERY...]", description, endings)
    args = parser.parse_intermixed_args(arguments)
    outputs = outputs_by_path(args.output, args.key)
    for path in outputs:
        check_target(path, args.file, args.roster)
    if not outputs and any(getattr(args, name) for name in _FOR_A_FILE):
        names = labels.listing([f"--{name.replace('_', '-')}" for name in _FOR_A_FILE])
        raise InputError(f"{names} are for a file. Name one with -o.")
    contents = _assignment(parser, args)
    save_assignment(contents, outputs)
    if args.json:
        print(printing.json_text(list(map(worksheet_record, contents.worksheets))))
    elif not outputs:
        print(assignment_text(contents.worksheets))


def run_mark(arguments: list[str]) -> None:
    description = "Mark a class's answers. Give the arguments that made the sheets, or the project that holds them."
    endings = ".xlsx or .csv for the gradebook, .pdf for each student's feedback, .png or .svg for the slips"
    parser = _assignment_parser("mark", "FILE [QUERY...] --answers FILE", description, endings)
    answers = "a spreadsheet or a form's export: a row for each student, and a column for each question"
    parser.add_argument("--answers", type=Path, required=True, metavar="FILE", help=answers)
    args = parser.parse_intermixed_args(arguments)
    outputs = marks_outputs_by_path(args.output)
    key = outputs_by_path([path for path in outputs if path.suffix.lower() == ".pdf"], args.key)
    for path in [*outputs, *key]:
        check_target(path, args.file, args.roster, args.answers)
    marks = marked(_assignment(parser, args), args.answers, outputs)
    notify(marks.problems)
    if args.key:
        save_assignment(marks.assignment, {args.key: key[args.key]})
    print(printing.json_text(marks.records()) if args.json else marks.as_text())


def _assignment(parser: argparse.ArgumentParser, args: argparse.Namespace) -> Assignment:
    roster = tuple(read_roster(args.roster)) if args.roster else None
    models, loaded = load_models(args)
    questions = tuple(_query(text, models) for text in args.queries) or None
    stated = {**flags.given(args, AssignmentPlan), "questions": questions, "roster": roster}
    models, plan, notices = sheets_as_stated(models, loaded, **stated)
    notify(notices)
    if not plan.questions:
        parser.error("give a QUERY, or a project that has an assignment")
    return drawn(models, plan)


def _assignment_parser(command: str, operands: str, description: str, endings: str) -> argparse.ArgumentParser:
    parser = _parser(command, operands, description)
    parser.add_argument(
        "queries", nargs="*", metavar="QUERY", help='such as "P(Spam=Y | Free=Y)"; a project may have its own'
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--students", type=int, metavar="N", help=f"the number of sheets (default: {AssignmentPlan.students})")
    add("--roster", type=Path, metavar="NAMES", help="a file with a student on each line")
    parser.add_argument("--seed", type=int, metavar="S", help="the same seed gives the same sheets")
    add = parser.add_argument_group("files").add_argument
    add("-o", "--output", type=Path, action="append", default=[], metavar="OUT", help=f"{endings} (repeatable)")
    add("--key", type=Path, metavar="PDF", help="write the answers and the working too")
    add("--title", metavar="TEXT", help=f"the heading (default: {DEFAULT_TITLE})")
    add("--story", metavar="TEXT", help="what the data is about; it goes above each student's table")
    add("--multiple-choice", action="store_true", default=None, help="offer options, of which the wrong ones are slips")
    share = DEFAULT_TOLERANCE.replace("%", "%%")
    add("--tolerance", metavar="T", help=f"for Moodle and Canvas: a distance, or a share (default: {share})")
    add("--paper", type=_paper, metavar="SIZE", help="a4 or letter (default: a4)")
    add("--separate", action=argparse.BooleanOptionalAction, help="write a PDF for each student")
    return parser


def _paper(text: str) -> PaperSize:
    if text.lower() not in list(PaperSize):
        raise argparse.ArgumentTypeError(f"expected a4 or letter, not {text}")
    return PaperSize(text.lower())


def _parser(command: str, operands: str, description: str) -> argparse.ArgumentParser:
    parser = table_parser(command, operands, description)
    model = f"the model that answers (default: {DEFAULT}; for probabilities, joint or network)"
    parser.add_argument("--model", choices=REGISTRY, help=model)
    parser.add_argument("--json", action="store_true", help="print JSON")
    return parser


def _query(text: str, models: Models) -> Query:
    query = parsed(text, models.schema)
    single = posed(query, models.schema)
    if single != query:
        notify([f"{query} has several answers, so the question is {single}."])
    return single
