"""Reading count tables, records and cross-tabs from files, the clipboard and DataFrames."""

from nbexplorer.io.reading.flags import add_reading_flags, reading_options
from nbexplorer.io.reading.options import Pasted, ReadOptions, Role, Source
from nbexplorer.io.reading.reader import count_heading, read
from nbexplorer.io.reading.records import encode, read_records
from nbexplorer.io.reading.results import Column, Notice, ReadError, Reading
from nbexplorer.io.reading.sources import SUFFIXES
from nbexplorer.io.reading.workbook import sheet_names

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
    "encode",
    "read",
    "read_records",
    "reading_options",
    "sheet_names",
]
