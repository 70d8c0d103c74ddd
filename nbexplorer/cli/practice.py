"""The commands that check an answer and set exercises."""

import argparse
from pathlib import Path

from nbexplorer.api.papers import drawn, plan_as_stated, save_assignment
from nbexplorer.cli import flags
from nbexplorer.cli.counts import load_models, parsed, table_parser
from nbexplorer.cli.output import notify
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.models import DEFAULT, REGISTRY, Models, first_model
from nbexplorer.core.practice.count_question import posed
from nbexplorer.core.practice.exercise import count_exercise
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.study.assignment_plan import DEFAULT_TOLERANCE, AssignmentPlan
from nbexplorer.io.assignments.contents import DEFAULT_TITLE
from nbexplorer.io.assignments.outputs import outputs_by_path
from nbexplorer.io.assignments.roster import read_roster
from nbexplorer.io.export import printing
from nbexplorer.io.export.practice import assignment_text, feedback_record, worksheet_record
from nbexplorer.io.files import check_target


def run_check(arguments: list[str]) -> None:
    parser = _parser("check", "Check an answer to a query, and name the slip behind a wrong one.")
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
    parser = _parser("exercises", "Give each student the same questions on other counts, with the answers.")
    parser.add_argument(
        "queries", nargs="*", metavar="QUERY", help='such as "P(Spam=Y | Free=Y)"; a project may have its own'
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--students", type=int, metavar="N", help=f"the number of sheets (default: {AssignmentPlan.students})")
    add("--roster", type=Path, metavar="NAMES", help="a file with a student on each line")
    parser.add_argument("--seed", type=int, metavar="S", help="the same seed gives the same sheets")
    _add_output_flags(parser)
    args = parser.parse_intermixed_args(arguments)
    outputs = outputs_by_path(args.output, args.key)
    for path in outputs:
        check_target(path, args.file, args.roster)
    if not outputs and (args.title or args.story or args.multiple_choice or args.tolerance):
        raise InputError("--title, --story, --multiple-choice and --tolerance are for a file. Name one with -o.")
    roster = tuple(read_roster(args.roster)) if args.roster else None

    models, loaded = load_models(args)
    questions = tuple(_query(text, models) for text in args.queries) or None
    plan = plan_as_stated(
        loaded.study, **{**flags.given(args, AssignmentPlan), "questions": questions, "roster": roster}
    )
    if not plan.questions:
        parser.error("give a QUERY, or a project that has an assignment")
    contents = drawn(models, plan)
    save_assignment(contents, outputs)
    if args.json:
        print(printing.json_text(list(map(worksheet_record, contents.worksheets))))
    elif not outputs:
        print(assignment_text(contents.worksheets))


def _add_output_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("files").add_argument
    endings = ".pdf for the questions, .csv for the answers, .xml for Moodle, .zip for Canvas (repeatable)"
    add("-o", "--output", type=Path, action="append", default=[], metavar="OUT", help=endings)
    add("--key", type=Path, metavar="PDF", help="write the answers and the working too")
    add("--title", metavar="TEXT", help=f"default: {DEFAULT_TITLE}")
    add("--story", metavar="TEXT", help="what the data is about; it goes above each student's table")
    add("--multiple-choice", action="store_true", default=None, help="offer options, of which the wrong ones are slips")
    share = DEFAULT_TOLERANCE.replace("%", "%%")
    add("--tolerance", metavar="T", help=f"for Moodle and Canvas: a distance, or a share (default: {share})")


def _parser(command: str, description: str) -> argparse.ArgumentParser:
    parser = table_parser(command, description)
    parser.add_argument(
        "--model", choices=REGISTRY, help=f"default: {DEFAULT}; for probabilities, the joint or the network"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    return parser


def _query(text: str, models: Models) -> Query:
    query = parsed(text, models.schema)
    single = posed(query, models.schema)
    if single != query:
        notify([f"{query} has several answers, so the question is {single}."])
    return single
