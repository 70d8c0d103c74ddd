"""A script that loads an SPSS or Stata file and pickles it to standard output.

It runs as a process of its own because a damaged file can crash ReadStat, and that must not take the window with it.
Its arguments are the path, the encoding or "", and the most cells to load.
"""

import ctypes
import pickle
import sys
import traceback
from typing import Any

BUNDLE_FLAG = "--readstat-process"  # a bundle has no Python to start, so it starts itself with this
_NO_CRASH_BOX = 2  # Windows's SEM_NOGPFAULTERRORBOX


def command() -> list[str]:
    """The command that runs this script, up to its arguments."""
    if getattr(sys, "frozen", False):
        return [sys.executable, BUNDLE_FLAG]
    return [sys.executable, "-P", __file__]


def load(path: str, encoding: str, most_cells: int) -> dict[str, Any]:
    """The file's size, types and labels, and its data as a DataFrame unless there is too much. Or else its damage."""
    import pyreadstat

    read: Any = pyreadstat.read_dta if path.lower().endswith(".dta") else pyreadstat.read_sav
    try:
        _, layout = read(path, encoding=encoding or None, metadataonly=True, user_missing=True)
        cells = (layout.number_rows or 0) * layout.number_columns
        data = read(path, encoding=encoding or None)[0] if cells <= most_cells else None
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeDecodeError) as error:
        return {"damage": str(error)}
    except OverflowError:
        return {"damage": "a date lies outside the years 1 to 9999."}
    return {
        "data": data,
        "cells": cells if data is None else data.size,  # a file need not state its number of rows
        "types": layout.readstat_variable_types,
        "labels": layout.variable_value_labels,
        "missing": layout.missing_ranges,
    }


def main(path: str, encoding: str, most_cells: str) -> None:
    if sys.platform == "win32":  # or a crash could wait for someone to close the system's box
        ctypes.windll.kernel32.SetErrorMode(_NO_CRASH_BOX)
    try:
        result = load(path, encoding, int(most_cells))
    except Exception:  # to be raised again in the program that started this one
        result = {"fault": traceback.format_exc()}
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    main(*sys.argv[1:])
