"""Reading count tables, records and cross-tabs from files, the clipboard and DataFrames.

There are three stages. `sources` turns any input into cells of text. `rules` work out what the cells mean, and
write that into a `Draft`. `builder` makes the count table from the draft. `reader.py` runs them in turn.
"""

from nbexplorer.io.cells.dialect import ENCODINGS, SEPARATORS
from nbexplorer.io.cells.options import ColumnRole, Pasted, ReadOptions, Source
from nbexplorer.io.cells.results import AskedRow, Notice, ReadColumn, ReadError, Reading, reason
from nbexplorer.io.cells.sources import SUFFIXES, sheet_names
from nbexplorer.io.tables.class_choice import choose_class
from nbexplorer.io.tables.reader import count_heading, read
from nbexplorer.io.tables.records import encode, read_records

__all__ = [
    "ENCODINGS",
    "SEPARATORS",
    "SUFFIXES",
    "AskedRow",
    "ColumnRole",
    "Notice",
    "Pasted",
    "ReadColumn",
    "ReadError",
    "ReadOptions",
    "Reading",
    "Source",
    "choose_class",
    "count_heading",
    "encode",
    "read",
    "read_records",
    "reason",
    "sheet_names",
]
