"""The flags that several commands share."""

import argparse
import csv
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from nbexplorer.io.cells.dialect import separator_named
from nbexplorer.io.cells.escaping import split_list
from nbexplorer.io.tables import ColumnRole, ReadOptions


def parser_for(command: str, operands: str, description: str) -> argparse.ArgumentParser:
    usage = f"%(prog)s {operands} [options]"  # argparse's own lists some fifty flags above every error
    # No abbreviations: a flag added later would break them.
    return argparse.ArgumentParser(f"nbexplorer {command}", usage, description, allow_abbrev=False)


def given(args: argparse.Namespace, settings: Any) -> dict[str, Any]:
    """The flags that were given, of those named like the fields of a dataclass."""
    return {each.name: value for each in fields(settings) if (value := getattr(args, each.name, None)) is not None}


def add_source_flags(add: Callable[..., object]) -> None:
    """Add the flags that tables and corpora share."""
    add("--skip", type=int, metavar="N", help="the number of title lines above the table")
    add("--separator", type=separator_named, metavar="S", help="one character, or tab or space")
    add("--encoding", metavar="E", help="such as cp1252 or utf-16 (default: UTF-8)")
    add("--sheet", metavar="S", help="the workbook's sheet, by name or number")
    add("--keep-case", action="store_true", help="keep values apart that differ only in letter case")


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    layout = group.add_mutually_exclusive_group().add_argument
    layout("--count", metavar="NAME", help="the column that holds the counts")
    layout("--records", action="store_true", help="each row is one case")
    crosstab = 'unfold a cross-tab into these variables; several on one side go between commas, as in "A,B" C'
    layout("--crosstab", nargs=2, metavar=("ROWS", "COLUMNS"), help=crosstab)
    unfold = "counts in several columns, as in Group=cases,controls: their names become a variable's values"
    layout("--unfold", type=_unfold, metavar="NAME=A,B", help=unfold)
    add = group.add_argument
    add("--weight", metavar="NAME", help="the column of survey weights; each row is one respondent")
    add("--out-of", metavar="NAME", help="the column of trials, of which --count holds the successes")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row names the columns, or is a case")
    add("--names", type=_names, metavar="A,B,C", help="a new name for each column; an empty one keeps its name")
    add_source_flags(add)
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add("--missing", action="append", default=[], metavar="TOKEN", help="this value is missing too (repeatable)")
    add("--only-empty-missing", action="store_true", help="NA, N/A, NULL and ? are values, and there are no tick boxes")
    gaps = group.add_mutually_exclusive_group().add_argument
    gaps("--ignore-missing", action="store_true", help="count only the known cells (the default)")
    as_value = "an empty cell is the value (blank), and NA or ? is a value"
    gaps("--missing-as-value", action="store_const", const=True, help=as_value)
    in_one = "the same, in this variable only (repeatable)"
    gaps("--missing-as-value-in", dest="missing_as_value", action="append", metavar="NAME", help=in_one)
    add("--keep-totals", action="store_true", help="keep rows that look like totals, units, footnotes or a question")
    add(
        "--total", dest="totals", action="append", default=[], metavar="LABEL", help="leave out this total (repeatable)"
    )
    add("--variable", action="append", default=[], metavar="NAME", help="keep this column as it is (repeatable)")
    add("--leave-out", action="append", default=[], metavar="NAME", help="leave this column out (repeatable)")
    bins = "bin a column: Age=4 for four bins, Age=18,30,65 for these edges, Age=18, for one (repeatable)"
    bins += "; a number alone is for every measurement; Age=class or all=class for cuts chosen by the class"
    add("--bins", action="append", default=[], type=_bins, metavar="NAME=BINS", help=bins)
    date = "use a date's year, month or weekday, as in Joined=month or Joined=year,month (repeatable)"
    add("--date", dest="dates", action="extend", type=_date_parts, metavar="NAME=PART", help=date)
    order = group.add_mutually_exclusive_group().add_argument
    order("--day-first", action="store_const", const=True, help="03/04/2024 is in April")
    order("--month-first", dest="day_first", action="store_const", const=False, help="03/04/2024 is in March")
    add("--split", action="append", metavar="NAME", help="make cells such as Bus;Bike yes/no variables (repeatable)")
    ordered = "a variable's values from least to greatest, as in Size=S,M,L (repeatable)"
    add("--ordered", action="append", type=_order, metavar="NAME=A,B,C", help=ordered)
    add("--nominal", action="append", metavar="NAME", help="this variable's numbers are only codes (repeatable)")


def reading_options(args: argparse.Namespace) -> ReadOptions:
    roles = (
        *((name, ColumnRole.VARIABLE) for name in args.variable),
        *((name, ColumnRole.LEFT_OUT) for name in args.leave_out),
    )
    settings = given(args, ReadOptions)
    settings["bins"] = [each for each in args.bins if isinstance(each, tuple)]
    for each in args.bins:
        if isinstance(each, int):
            settings["default_bins"] = each
    return ReadOptions(**settings, roles=roles)


def cut_by_class(args: argparse.Namespace) -> list[str]:
    """The names in --bins NAME=class."""
    return [each for each in args.bins if isinstance(each, str)]


def _names(text: str) -> tuple[str, ...]:
    return tuple(next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True)))


def _unfold(text: str) -> tuple[str, tuple[str, ...]]:
    name, _, columns = text.partition("=")
    if not columns:
        raise argparse.ArgumentTypeError(f"expected Group=cases,controls, not {text}")
    return name, tuple(split_list(columns))


def _date_parts(text: str) -> list[tuple[str, str]]:
    name, _, parts = text.rpartition("=")
    if not (name and parts):
        raise argparse.ArgumentTypeError(f"expected Joined=year, Joined=month or Joined=weekday, not {text}")
    return [(name, part) for part in split_list(parts)]


def _order(text: str) -> tuple[str, tuple[str, ...]]:
    name, _, values = text.partition("=")
    if not values:
        raise argparse.ArgumentTypeError(f"expected Size=S,M,L, not {text}")
    return name, tuple(split_list(values))


def _bins(text: str) -> int | str | tuple[str, int | tuple[float, ...]]:
    if text.isdecimal():
        return int(text)
    name, _, bins = text.rpartition("=")
    if bins == "class" and name:
        return name
    try:
        return name, int(bins) if bins.isdecimal() else tuple(map(float, bins.removesuffix(",").split(",")))
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected Age=4 or Age=18,30,65, not {text}") from None
