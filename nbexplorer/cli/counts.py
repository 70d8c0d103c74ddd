"""What the commands for count tables share: their flags, the models that those ask for, and queries."""

import argparse
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from nbexplorer.cli import flags, model_flags
from nbexplorer.cli.output import notify
from nbexplorer.core.basics.errors import InputError, QueryError
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.models import Models, Settings
from nbexplorer.core.query.parser import parse
from nbexplorer.core.query.syntax import Query
from nbexplorer.io import loading
from nbexplorer.present.fit_notices import fit_notices


def table_parser(
    command: str, operands: str, description: str, listed: Collection[str] | None = None
) -> argparse.ArgumentParser:
    """A command that uses only the counts has just the `listed` flags of the models in its --help."""
    parser = flags.parser_for(command, operands, description)
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="a count table, one row per case, a network file or a project"
    )
    parser.add_argument("--where", metavar="EVENT", help='use only these cases, such as "Sex=female, Age < 18"')
    model_flags.add_to(parser, listed)
    flags.add_reading_flags(parser)
    return parser


def add_interval_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--interval", type=float, metavar="LEVEL", help="add intervals at this level, such as 0.95")


def load_models(args: argparse.Namespace) -> tuple[Models, loading.Loaded]:
    options = flags.reading_options(args)
    scores_records = bool(getattr(args, "new", None))
    loading.check_options_apply(
        args.file, replace(options, class_variable=None), args.by_class, scores_records, "flags"
    )
    stated = replace(model_flags.options(args, Settings), where=args.where)
    if cuts := flags.cut_by_class(args):
        stated = replace(stated, settings={**stated.settings, "cut_by_class": cuts})
    models, loaded = loading.load_and_fit(args.file, options, stated, args.by_class)
    notify(loaded.notices_about(models, fit_notices(models, stated)))
    return models, loaded


def parsed(text: str, schema: Schema) -> Query:
    try:
        return parse(text, schema)
    except QueryError as error:
        first = max(0, error.start - 60)
        excerpt = text[first : error.start + 60].replace("\n", " ").replace("\t", " ")
        marks = " " * (error.start - first) + "^" * min(60, max(1, error.end - error.start))
        raise InputError(f"{error}\n  {excerpt}\n  {marks}") from None
