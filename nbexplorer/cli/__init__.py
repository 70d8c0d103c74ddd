"""Internal. The `nbexplorer` command: parse arguments, call the core, print."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from nbexplorer import __version__
from nbexplorer.core.basics.errors import InputError

# Each command's module and function. Only the module that is needed gets loaded.
_COMMANDS = {
    "query": ("query", "run"),
    "simulate": ("simulate", "run"),
    "export": ("tables", "run_export"),
    "score": ("tables", "run_score"),
    "crosstab": ("tables", "run_crosstab"),
    "groups": ("tables", "run_groups"),
    "classify": ("text", "run"),
    "check": ("practice", "run_check"),
    "exercises": ("practice", "run_exercises"),
    "mark": ("practice", "run_mark"),
}
_OVERVIEW = """commands:
  nbexplorer query FILE QUERY...   answer queries with every model
  nbexplorer simulate FILE [QUERY] draw samples, and estimate a query from them
  nbexplorer export FILE TABLE     write the counts, the distribution or another table
  nbexplorer score FILE RECORDS    predict the class of new records
  nbexplorer crosstab FILE A B     cross-tabulate A and B, and test their independence
  nbexplorer groups FILE A=a B=b   compare the outcome A=a between the group B=b and the rest
  nbexplorer classify CORPUS TEXT  learn from labelled documents, and classify new ones
  nbexplorer check FILE QUERY X    check the answer X, and name the slip behind a wrong one
  nbexplorer exercises FILE QUERY  give each student the same questions on other counts
  nbexplorer mark FILE QUERY       mark the class's --answers to those questions

Add --help to a command for its options."""


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would write to a file or a pipe in its local code page
            stream.reconfigure(encoding="utf-8", errors="replace")
    atexit.register(gc.freeze)  # searching pandas for garbage on the way out takes a tenth of a second
    try:
        if not arguments or arguments[0] not in _COMMANDS:
            return _window(arguments)
        module, function = _COMMANDS[arguments[0]]
        getattr(import_module(f"nbexplorer.cli.{module}"), function)(arguments[1:])
        sys.stdout.flush()
    except InputError as error:
        print(f"nbexplorer: {error}", file=sys.stderr)
        return 1
    except OSError as error:  # standard output is closed, as by `| head`, or its disk is full
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            print(f"nbexplorer: Can't write the output: {error.strerror or error}.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def window_main() -> int:
    """The `nbexplorer-window` command. On Windows it has no console, so the window itself reports a missing file."""
    from nbexplorer.gui.app.launch import launch

    try:
        return launch(Path(sys.argv[1]) if sys.argv[1:] else None)
    except InputError as error:
        sys.exit(f"nbexplorer: {error}")


def _window(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "nbexplorer",
        description="Explore Naive Bayes, Bayesian networks and other discrete probability models in a window.",
        epilog=_OVERVIEW,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a table, a network file, a project, or a folder of documents",
    )
    parser.add_argument("--version", action="version", version=f"nbexplorer {__version__}")
    if len(arguments) > 1 and not arguments[0].startswith("-") and not Path(arguments[0]).exists():
        parser.error(f"there is no command “{arguments[0]}”. The commands are {', '.join(_COMMANDS)}.")
    path = parser.parse_args(arguments).file
    if path is not None and not path.exists():
        raise InputError(f"There is no file {path}. See nbexplorer --help.")

    from nbexplorer.gui.app.launch import launch

    return launch(path)
