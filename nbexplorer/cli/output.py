"""Where the commands' notices and tables go."""

import argparse
import sys
from collections.abc import Iterable

from nbexplorer.core.basics.errors import InputError
from nbexplorer.io import export
from nbexplorer.present.sheet import Sheet


def notify(notices: Iterable[object]) -> None:
    for notice in notices:
        print(f"notice: {notice}", file=sys.stderr)


def write_sheet(sheet: Sheet, args: argparse.Namespace, more: Iterable[Sheet] = ()) -> None:
    """Save the sheet where -o says, or else print it as CSV or JSON. The rows of any `more` sheets follow."""
    if args.output is None:
        export.write(sheet, ".json" if args.json else ".csv", sys.stdout, more)
    elif args.json and args.output.suffix.lower() != ".json":
        raise InputError("With --json, the output's name must end in .json.")
    else:
        export.save(sheet, args.output, more)
