"""The commands that write a table: `export`, `crosstab`, `groups` and `score`."""

import argparse
from pathlib import Path

from nbexplorer.cli import flags, report
from nbexplorer.cli.counts import add_interval_flag, load_models, table_parser
from nbexplorer.cli.output import notify, write_sheet
from nbexplorer.core.analysis.cross_tab import cross_tab_of
from nbexplorer.core.analysis.cross_tab_solution import cross_tab_solution
from nbexplorer.core.analysis.grouping import grouping_named
from nbexplorer.core.analysis.groups import compare_groups
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.uncertainty import USUAL_LEVEL
from nbexplorer.core.models.registry import network_of
from nbexplorer.io import export, networks, scoring
from nbexplorer.io.export import catalog, solutions
from nbexplorer.io.export.printing import json_text
from nbexplorer.io.files import check_target, replacing
from nbexplorer.io.new_records import new_records_in_blocks
from nbexplorer.present.cross_tab.records import cross_tab_record
from nbexplorer.present.cross_tab.table import Shown, cross_tab_sheet, cross_tab_text
from nbexplorer.present.groups import groups_sheet
from nbexplorer.present.validation.sheets import HELD_OUT_TABLES
from nbexplorer.present.weights import saying_filter

_SHOWN = {shown.name.lower(): shown for shown in Shown}


def run_export(arguments: list[str]) -> None:
    parser = table_parser("export", "FILE TABLE", "Write a table at full precision, a network file, or the report.")
    choices = [*catalog.NAMES, "network", report.NAME]
    parser.add_argument("table", choices=choices, metavar="TABLE", help=", ".join(choices))
    parser.add_argument("--test", dest="new", type=Path, metavar="RECORDS", help="validate on these, in place of folds")
    add_interval_flag(parser)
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
        test, notices = scoring.read_test_cases(models, args.new, flags.reading_options(args).for_new_records())
        notify(notices)
    elif args.table in (*HELD_OUT_TABLES, report.NAME):
        test, notices = loaded.test_cases(models)
        notify(notices)
    if args.table == report.NAME:
        report.write(args, models, test, loaded.study)
    else:
        write_sheet(
            saying_filter(catalog.table_named(args.table, models, args.interval, test), models.data.table), args
        )


def run_crosstab(arguments: list[str]) -> None:
    about = "Cross-tabulate two variables, and test their independence. A hidden one is learned with query's flags."
    parser = table_parser("crosstab", "FILE ROWS COLUMNS", about, listed=["--class", "--hidden", "--by-class"])
    parser.add_argument("rows_variable", metavar="ROWS", help="the variable whose values go down")
    parser.add_argument("columns_variable", metavar="COLUMNS", help="the variable whose values go across")
    parser.add_argument("--within", metavar="NAME", help="the variable whose values are the strata")
    parser.add_argument(
        "--show", choices=_SHOWN, default="rows", help="what the cells give (default: rows, their percentages)"
    )
    parser.add_argument("--explain", action="store_true", help="print the working of the test too")
    _add_output_flags(parser, "text")
    args = parser.parse_intermixed_args(arguments)
    check_target(args.output, args.file)
    if args.explain and (args.json or args.output):
        raise InputError("--explain goes with the printed table, and not with --json or -o.")
    models, _ = load_models(args)
    found = cross_tab_of(models, args.rows_variable, args.columns_variable, args.within)
    sheet = saying_filter(cross_tab_sheet(found, _SHOWN[args.show]), models.data.table)
    if args.output and args.output.suffix.lower() == ".json":
        with replacing(args.output) as stream:
            stream.write(f"{json_text(cross_tab_record(found))}\n".encode())
    elif args.output:
        write_sheet(sheet, args)
    elif args.json:
        print(json_text(cross_tab_record(found)))
    else:
        print(cross_tab_text(found, sheet))
        if args.explain:
            print(f"\n{solutions.as_text(cross_tab_solution(found))}", end="")


def run_groups(arguments: list[str]) -> None:
    about = "Compare an outcome between two groups, pooled and by strata."
    parser = table_parser("groups", "FILE OUTCOME GROUP", about, listed=["--class"])  # by which bins may be cut
    parser.add_argument("outcome", metavar="OUTCOME", help='such as "Admitted=Yes"')
    parser.add_argument("group", metavar="GROUP", help='such as "Gender=Male", which is set against the other cases')
    parser.add_argument("--within", metavar="NAME", help="the variable whose values are the strata")
    add_interval_flag(parser)
    _add_output_flags(parser)
    args = parser.parse_intermixed_args(arguments)
    check_target(args.output, args.file)
    models, _ = load_models(args)
    level = USUAL_LEVEL if args.interval is None else args.interval
    grouping = grouping_named(models.table, args.outcome, args.group, args.within)
    sheet = groups_sheet(compare_groups(models.table, grouping, level))
    notify([sheet.note])
    write_sheet(saying_filter(sheet, models.data.table), args)


def run_score(arguments: list[str]) -> None:
    parser = table_parser("score", "FILE RECORDS", "Write new records with each model's prediction and probabilities.")
    parser.add_argument("new", type=Path, metavar="RECORDS", help="a file with one record per row")
    reasons = "keep to the network, or else Naive Bayes, and add the N values that count most for each prediction"
    parser.add_argument("--reasons", type=int, default=0, metavar="N", help=reasons)
    _add_output_flags(parser)
    args = parser.parse_intermixed_args(arguments)
    check_target(args.output, args.file, args.new)
    models, _ = load_models(args)
    scorer, options = scoring.Scorer(models, args.reasons), flags.reading_options(args).for_new_records()
    sheets = map(scorer.sheet, new_records_in_blocks(models, args.new, options))
    write_sheet(next(sheets), args, more=sheets)
    notify([*scorer.notices, *filter(None, [scorer.note])])


def _add_output_flags(parser: argparse.ArgumentParser, printed: str = "CSV") -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="OUT", help=f"write a file: {', '.join(export.FORMATS)}")
    parser.add_argument("--json", action="store_true", help=f"print JSON in place of {printed}")
