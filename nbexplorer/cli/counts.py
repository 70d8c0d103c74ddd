"""The commands for count tables."""

import argparse
from dataclasses import replace
from pathlib import Path

from nbexplorer.cli import flags, model_flags, report
from nbexplorer.cli.output import notify, write_sheet
from nbexplorer.core import labels
from nbexplorer.core.errors import InputError, QueryError
from nbexplorer.core.explain.notation import NOTATIONS
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.insight.groups import compare_groups
from nbexplorer.core.models import Models
from nbexplorer.core.models.registry import network_of
from nbexplorer.core.query import intervals
from nbexplorer.core.query.answers import answers
from nbexplorer.core.query.groupings import grouping_named
from nbexplorer.core.query.parser import parse
from nbexplorer.core.query.syntax import Query
from nbexplorer.core.schema import Schema
from nbexplorer.core.stated import fit_as_stated
from nbexplorer.core.uncertainty import USUAL_LEVEL
from nbexplorer.io import export, loading, networks, project, scoring
from nbexplorer.io.export import catalog, printing, solutions
from nbexplorer.io.files import check_target
from nbexplorer.io.held_out import cases_in
from nbexplorer.io.reading import ReadOptions


def run_query(arguments: list[str]) -> None:
    parser = table_parser("query", "Answer queries with each model.")
    parser.add_argument("queries", nargs="+", metavar="QUERY", help='such as "P(Spam=Y | Free=Y)" or "argmax P(Spam)"')
    parser.add_argument("--explain", action="store_true", help="print each model's worked solution")
    parser.add_argument("--notation", choices=NOTATIONS, help="how worked solutions write their numbers")
    _add_interval_flag(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    args = parser.parse_intermixed_args(arguments)
    models, _ = load_models(args)
    queries = [parsed(text, models.schema) for text in args.queries]
    notation, records, texts = NOTATIONS.get(args.notation), [], []
    for text, query in zip(args.queries, queries, strict=True):
        results = answers(models, query)
        bounds = intervals.of_answers(models, query, results, args.interval)
        working = {
            key: solutions.as_text(solve(model, query, notation)) for key, model in models.items() if args.explain
        }
        if args.json:
            records.append({"query": text, **printing.answer_records(results, working, bounds)})
        else:
            texts += [printing.answers_text(query, results, bounds), *map(str.rstrip, working.values())]
    print(printing.json_text(records) if args.json else "\n\n".join(texts))


def run_export(arguments: list[str]) -> None:
    parser = table_parser("export", "Write a table at full precision, the network as a network file, or the report.")
    choices = [*catalog.NAMES, "network", report.NAME]
    parser.add_argument("table", choices=choices, metavar="TABLE", help=", ".join(choices))
    parser.add_argument("--test", dest="new", type=Path, metavar="RECORDS", help="validate on these, in place of folds")
    _add_interval_flag(parser)
    _add_output_flags(parser)
    report.add_flags(parser)
    args = parser.parse_intermixed_args(arguments)
    check_target(args.output, args.file, args.new)
    report.check_flags(args)
    if args.table == "network" and (args.output is None or args.json):
        raise InputError(f"Name the network's file with -o, ending in {labels.listing(list(networks.FORMATS), 'or')}.")
    models, loaded = load_models(args)
    if args.table == "network":
        notify(networks.write_network(network_of(models).as_probabilities(), args.output, loaded.positions))
        return
    test = None
    if args.new:
        test, notices = scoring.read_test_cases(models, args.new, scoring.shared_options(flags.reading_options(args)))
        notify(notices)
    elif loaded.study and loaded.study.test_file and args.table in (*catalog.HELD_OUT_TABLES, report.NAME):
        test, notices = cases_in(loaded.study.test_file, models)
        notify(notices)
    if args.table == report.NAME:
        report.write(args, models, test, loaded.study)
    else:
        write_sheet(catalog.table_named(args.table, models, args.interval, test), args)


def run_groups(arguments: list[str]) -> None:
    parser = table_parser("groups", "Compare an outcome between two groups, pooled and stratum by stratum.")
    parser.add_argument("outcome", metavar="OUTCOME", help='such as "Admit=Admitted"')
    parser.add_argument("group", metavar="GROUP", help='such as "Gender=Male", which is set against the other cases')
    parser.add_argument("--within", metavar="NAME", help="the variable whose values are the strata")
    _add_interval_flag(parser)
    _add_output_flags(parser)
    args = parser.parse_intermixed_args(arguments)
    check_target(args.output, args.file)
    models, _ = load_models(args)
    level = USUAL_LEVEL if args.interval is None else args.interval
    grouping = grouping_named(models.table, args.outcome, args.group, args.within)
    sheet = compare_groups(models.table, grouping, level).sheet()
    notify([sheet.note])
    write_sheet(sheet, args)


def run_score(arguments: list[str]) -> None:
    parser = table_parser("score", "Write new records with each model's prediction and probabilities.")
    parser.add_argument("new", type=Path, metavar="RECORDS", help="a file with one record per row")
    _add_output_flags(parser)
    args = parser.parse_intermixed_args(arguments)
    check_target(args.output, args.file, args.new)
    models, _ = load_models(args)
    sheet, notices = scoring.score(models, args.new, scoring.shared_options(flags.reading_options(args)))
    notify([*notices, *filter(None, [sheet.note])])
    write_sheet(sheet, args)


def table_parser(command: str, description: str) -> argparse.ArgumentParser:
    parser = flags.parser_for(command, description)
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="a count table, one row per case, a network file or a project"
    )
    model_flags.add_to(parser)
    flags.add_reading_flags(parser)
    return parser


def _add_interval_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--interval", type=float, metavar="LEVEL", help="add intervals at this level, such as 0.95")


def _add_output_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help=f"a file: {', '.join(export.FORMATS)}")
    parser.add_argument("--json", action="store_true", help="JSON instead of CSV")


def load_models(args: argparse.Namespace) -> tuple[Models, loading.Loaded]:
    """A project brings its own settings, which the flags override."""
    options = flags.reading_options(args)
    if project.is_project(args.file) or networks.is_network(args.file):
        _check_no_reading_flags(args, replace(options, class_variable=None))
    stated = model_flags.stated(args)
    loaded = loading.load(
        args.file, loading.keeping_numbers(options, [*stated.gaussian, *stated.cut_by_class]), args.by_class
    )
    models, notices = fit_as_stated(loaded.data, loaded.settings, stated)
    notify([*loaded.notices_about(models), *notices])
    return models, loaded


def _check_no_reading_flags(args: argparse.Namespace, options: ReadOptions) -> None:
    allowed = scoring.shared_options(options) if getattr(args, "new", None) else ReadOptions()
    if networks.is_network(args.file):
        if args.by_class or options != replace(allowed, encoding=options.encoding):
            raise InputError("A network file declares its variables, so the flags for reading tables don't apply.")
    elif args.by_class or options != allowed:
        raise InputError("A project's table has been read already, so the reading flags don't apply to it.")


def parsed(text: str, schema: Schema) -> Query:
    try:
        return parse(text, schema)
    except QueryError as error:
        first = max(0, error.start - 60)
        excerpt = text[first : error.start + 60].replace("\n", " ").replace("\t", " ")
        marks = " " * (error.start - first) + "^" * min(60, max(1, error.end - error.start))
        raise InputError(f"{error}\n  {excerpt}\n  {marks}") from None
