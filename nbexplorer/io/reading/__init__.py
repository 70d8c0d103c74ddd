"""Reading count tables, records and cross-tabs from files, the clipboard and DataFrames."""

from nbexplorer.io.reading.flags import add_reading_flags, reading_options
from nbexplorer.io.reading.options import Pasted, ReadOptions, Role, Source
from nbexplorer.io.reading.reader import SUFFIXES, count_heading, read, sheet_names
from nbexplorer.io.reading.results import Column, Notice, ReadError, Reading

__all__ = [
    "SUFFIXES",
    "Column",
    "Notice",
    "Pasted",
    "ReadError",
    "ReadOptions",
    "Reading",
    "Role",
    "Source",
    "add_reading_flags",
    "count_heading",
    "read",
    "reading_options",
    "sheet_names",
]
