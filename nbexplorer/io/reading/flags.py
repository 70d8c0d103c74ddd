"""The reading options on the command line."""

import argparse
from dataclasses import fields

from nbexplorer.io.reading.options import ReadOptions, Role

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "bar": "|", "space": " "}


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    layout = group.add_mutually_exclusive_group().add_argument
    layout("--count", metavar="NAME", help="the column that holds the counts")
    layout("--records", action="store_true", help="each row is one observation")
    layout("--crosstab", nargs=2, metavar=("ROWS", "COLUMNS"), help="unfold a two-way table into these two variables")
    add = group.add_argument
    add("--no-header", dest="header", action="store_false", help="the first row is data; name the columns V1, V2, ...")
    add("--skip", type=int, metavar="N", help="the number of title lines above the table")
    add("--separator", type=lambda s: _SEPARATORS.get(s, s), metavar="S", help="one character, or tab or space")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add("--encoding", metavar="E", help="such as cp1252 or utf-16 (default: UTF-8)")
    add("--sheet", metavar="S", help="the workbook's sheet, by name or number")
    add("--missing", action="append", default=[], metavar="TOKEN", help="read this value as a blank (repeatable)")
    add("--ignore-missing", action="store_true", help="skip blank cells, instead of making them a value")
    add("--keep-case", action="store_true", help="keep values apart that differ only in letter case")
    add("--keep-totals", action="store_true", help="keep rows that look like totals, units or footnotes")
    add("--variable", action="append", default=[], metavar="NAME", help="keep this column as it is (repeatable)")
    add("--leave-out", action="append", default=[], metavar="NAME", help="leave this column out (repeatable)")
    bins = "bin a column: Age=4 for four bins, Age=18,30,65 for these edges, Age=18, for one (repeatable)"
    add("--bins", action="append", default=[], type=_bins, metavar="NAME=BINS", help=bins)


def reading_options(args: argparse.Namespace) -> ReadOptions:
    named_alike = {field.name: getattr(args, field.name) for field in fields(ReadOptions) if field.name != "roles"}
    roles = (*((name, Role.VARIABLE) for name in args.variable), *((name, Role.LEFT_OUT) for name in args.leave_out))
    return ReadOptions(**named_alike, roles=roles)


def _bins(text: str) -> tuple[str, int | tuple[float, ...]]:
    name, _, bins = text.rpartition("=")
    try:
        return name, int(bins) if bins.isdecimal() else tuple(map(float, bins.removesuffix(",").split(",")))
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected Age=4 or Age=18,30,65, not {text}") from None
