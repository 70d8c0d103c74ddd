"""The `nbexplorer classify` command."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from nbexplorer.cli import flags, model_flags
from nbexplorer.cli.output import notify, write_sheet
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import number_text
from nbexplorer.core.models.declarations import Place, declared
from nbexplorer.core.text.costs import fit_study, validate, with_stated_costs
from nbexplorer.core.text.settings import Algorithm, Training, Trial, WordOptions
from nbexplorer.core.text.solution import solve
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.text.verdicts import judge
from nbexplorer.io import export, project
from nbexplorer.io.corpora import scoring
from nbexplorer.io.corpora.options import CorpusOptions, CorpusReading
from nbexplorer.io.corpora.reader import read_corpus
from nbexplorer.io.export import classifications, solutions
from nbexplorer.io.files import check_target
from nbexplorer.present.documents import verdicts_sheet
from nbexplorer.present.validation.costs import NO_PROBABILITIES
from nbexplorer.present.validation.sheets import HELD_OUT_TABLES
from nbexplorer.present.validation.text import held_out_table


def run(arguments: list[str]) -> None:
    parser = _parser()
    args = parser.parse_intermixed_args(arguments)
    _check_combination(parser, args)
    check_target(args.output, args.source, args.test)
    saved = project.load_text(args.source) if project.is_project(args.source) else None
    stated = model_flags.options(args, TextStudy, WordOptions, Algorithm, Training, Trial)
    try:
        study = (saved or TextStudy()).with_stated(stated.settings)
        study = study if args.interval is None else replace(study, interval=args.interval)
        options = CorpusOptions(**flags.given(args, CorpusOptions))
    except InputError as error:
        parser.error(str(error))
    reading = CorpusReading(saved.corpus, (), options, chosen=options) if saved else read_corpus(args.source, options)
    notify([*reading.notices, *reading.corpus.remarks()])
    study = with_stated_costs(replace(study, corpus=reading.corpus), stated)
    if study.costs and not study.learner(study.model).gives_probabilities:
        notify([NO_PROBABILITIES])
    if args.table:
        _write_table(args, study, reading)
    else:
        _classify(args, study, reading)


def _check_combination(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    if args.mislabelled and not args.folds:
        parser.error("--mislabel needs --folds")
    if args.logs and not args.explain:
        parser.error("--logs needs --explain")
    if args.test_text and not args.test:
        parser.error("--test-text needs --test")
    if args.interval is not None and not (args.folds or args.test or args.table):
        parser.error("--interval is for the accuracy, so it needs --folds, --test or --table")
    if args.table and (args.texts or args.explain):
        parser.error("--table can't go with a TEXT or --explain")
    if args.output and (args.explain or not (args.texts or args.test or args.table)):
        parser.error("-o writes predictions, so it needs a TEXT or --test, and can't go with --explain")


def _write_table(args: argparse.Namespace, study: TextStudy, reading: CorpusReading) -> None:
    if args.test:
        test, notices = scoring.read_test(args.test, reading, args.test_text, args.encoding)
        notify([f"{test.name}: {notice}" for notice in notices])
        study = replace(study, test=test)
    elif args.folds:
        study = replace(study, test=None)
    write_sheet(held_out_table(args.table, study), args)


def _classify(args: argparse.Namespace, study: TextStudy, reading: CorpusReading) -> None:
    classifier = fit_study(study, study.model)
    if classifier.learned_threshold is not None:
        notify([f"Chose the threshold {number_text(classifier.learned_threshold)}."])
    typed = judge(classifier, args.texts)
    verdicts, test, accuracy = typed, None, None
    if args.test:
        test = scoring.score(classifier, args.test, reading, args.test_text, args.encoding)
        notify([*(f"{args.test.name}: {notice}" for notice in test.notices()), *test.remarks_on_accuracy()])
        verdicts, accuracy = [*typed, *test.verdicts], test.validation
    elif args.folds:
        accuracy = validate(replace(study, test=None), [study.model])
    if args.output:
        export.save(test.sheet(typed) if test else verdicts_sheet(classifier, typed), args.output)
        verdicts = []
    explained = verdicts if args.explain else []
    working = [solutions.as_text(solve(classifier, verdict.text, args.logs)) for verdict in explained]
    render = classifications.as_json if args.json else classifications.as_text
    print(render(classifier, accuracy, verdicts, working, study.interval))


def _parser() -> argparse.ArgumentParser:
    about = "Learn from labelled documents, then classify new ones or measure the accuracy."
    parser = flags.parser_for("classify", "CORPUS [TEXT...]", about)
    add = parser.add_argument
    add("source", type=Path, metavar="CORPUS", help="a table, a project, or a folder with a sub-folder for each class")
    add("texts", nargs="*", default=[], metavar="TEXT", help="a document to classify")
    model_flags.add_settings(add, declared(TextStudy, Place.FLAG).values())
    trial = parser.add_mutually_exclusive_group().add_argument
    trial("--test", type=Path, metavar="FILE", help="classify these documents; if they are labelled, give the accuracy")
    trial("--folds", type=int, metavar="K", help="cross-validate in this many folds")
    add("--seed", type=int, metavar="N", help="for the folds and the order of training (default: 0)")
    _add_settings(add, Trial)
    add("--interval", type=float, metavar="LEVEL", help="give the accuracy an interval at this level, such as 0.95")
    add("--table", choices=HELD_OUT_TABLES, help="give this table of held-out results, in place of predictions")
    add("--explain", action="store_true", help="print each worked solution")
    add("--logs", action="store_true", help="with --explain, write Naive Bayes' scores as sums of logs")
    add("--json", action="store_true", help="print JSON")
    add(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help=f"write the predictions or the table: {', '.join(export.FORMATS)}",
    )

    model_flags.add_cost_flags(parser.add_argument_group("decisions").add_argument)

    _add_settings(parser.add_argument_group("words").add_argument, WordOptions)
    add = parser.add_argument_group("the linear classifier").add_argument
    _add_settings(add, Algorithm)
    _add_settings(add, Training)

    add = parser.add_argument_group("reading").add_argument
    add("--label", "--class", metavar="COLUMN", help="the column of labels, by name or number")
    add("--text", metavar="COLUMN", help="the column of texts, by name or number")
    add("--test-text", metavar="COLUMN", help="the column of texts in the --test file, if it is not found")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row names the columns")
    flags.add_source_flags(add)
    return parser


def _add_settings(add: Callable[..., object], group: type) -> None:
    """--folds also asks for cross-validation, and --seed serves two groups, so each has words of its own."""
    settings = declared(group, Place.FLAG)
    model_flags.add_settings(add, [each for name, each in settings.items() if name not in ("folds", "seed")])
