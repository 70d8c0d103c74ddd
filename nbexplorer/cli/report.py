"""`export FILE report`: its own flags, and what it does with them."""

import argparse

from nbexplorer.core.analysis.grouping import optional_grouping
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import REGISTRY, Models
from nbexplorer.core.study.state import Study

NAME = "report"
_FLAGS = ("title", "model", "outcome", "group", "within")


def add_flags(parser: argparse.ArgumentParser) -> None:
    flags = parser.add_argument_group("the report, a PDF of at most two pages")
    flags.add_argument("--title", metavar="TEXT", help="the heading (default: the file's name)")
    flags.add_argument("--model", choices=list(REGISTRY), help="its model (default: network, or else naive_bayes)")
    flags.add_argument("--outcome", metavar="NAME=VALUE", help="the outcome to compare between two groups")
    flags.add_argument("--group", metavar="NAME=VALUE", help="the group to set against the other cases")
    flags.add_argument("--within", metavar="NAME", help="the variable whose values are the strata")


def check_flags(args: argparse.Namespace) -> None:
    if args.table != NAME:
        for flag in _FLAGS:
            if getattr(args, flag) is not None:
                raise InputError(f"--{flag} goes only with the report.")
    elif args.output is None or args.json:
        raise InputError("The report is a PDF. Name its file with -o, as in -o report.pdf.")
    else:
        from nbexplorer.api.papers import check_report_path  # which loads pandas, as no table needs to

        check_report_path(args.output)


def write(args: argparse.Namespace, models: Models, test: CountTable | None, saved: Study | None) -> None:
    from nbexplorer.api.papers import report_of, save_report

    grouping = optional_grouping(models.schema, args.outcome, args.group, args.within)
    report = report_of(models, saved, args.model, grouping, args.interval, test)
    save_report(report, args.title or args.file.stem, args.output)
