"""Reading a corpus. Every guess and every change is a notice."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from nbexplorer.core.basics import limits
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.io import project
from nbexplorer.io.cells.sources import SAMPLE, Line, has_cells, is_blank, plain_suffix, read_text
from nbexplorer.io.corpora import checks
from nbexplorer.io.corpora.documents import Documents, build, merged_labels, other_columns
from nbexplorer.io.corpora.folders import read_folder
from nbexplorer.io.corpora.header import below_title, find_columns
from nbexplorer.io.corpora.layout import find_layout, layout_notices
from nbexplorer.io.corpora.options import CorpusOptions, CorpusReading
from nbexplorer.io.corpora.rows import CorpusRows
from nbexplorer.io.corpora.sources import read_rows
from nbexplorer.io.tables import Notice, ReadError

if TYPE_CHECKING:
    import pandas as pd

_EMPTY = "There are no documents here: the input is empty."
_ONE_COLUMN = "There is only one column with anything in it, and a corpus needs two: labels and texts."


def read_corpus(
    source: Path | pd.DataFrame, options: CorpusOptions, classes: Collection[str] | None = None
) -> CorpusReading:
    """The documents of a project, a folder, a file or a DataFrame.

    Given the `classes` of a classifier, the documents are new ones for it to judge, and need have no labels.
    """
    if project.is_project(source):
        reading = CorpusReading(project.load_text(source).corpus, (), options)
    elif isinstance(source, Path) and source.is_dir():
        reading = _read_folder(source, options, classes)
    elif classes and isinstance(source, Path) and _may_be_prose(source, options):
        reading = _read_table_or_prose(source, options, classes)
    else:
        reading = read_table(read_rows(source, options, classes), options, classes)
    return replace(reading, chosen=options)


def _read_folder(folder: Path, options: CorpusOptions, classes: Collection[str] | None) -> CorpusReading:
    notices: list[Notice] = []
    names, texts = read_folder(folder, options.encoding, notices)
    if not any(names if classes is None else texts):
        raise ReadError(f"“{folder.name}” has no documents. Put each in a file, in a sub-folder named for its class.")
    names = merged_labels(names, options.keep_case, classes or (), notices)
    return CorpusReading(Corpus(tuple(names), tuple(texts)), tuple(notices), options)


def _may_be_prose(path: Path, options: CorpusOptions) -> bool:
    is_table = options.label or options.text or plain_suffix(path) in (".csv", ".tsv") or has_cells(path)
    return not is_table and path.is_file()


def _read_table_or_prose(path: Path, options: CorpusOptions, classes: Collection[str]) -> CorpusReading:
    """New documents from a text file: a table if it has labels or a header, or else one document on each line."""
    with suppress(ReadError):  # as a table, prose has quotation marks that are never closed
        rows = read_rows(path, options, classes)
        table = read_table(rows, options, classes)
        if table.options.label or table.options.header or rows.text_columns:
            return table
    lines = (line.strip() for line in read_text(path, options.encoding).split("\n"))
    texts = tuple(line for line in lines if line)
    if not texts:
        raise ReadError(_EMPTY)
    notice = Notice("Found no labels, so took each line for a document.", "", routine=True)
    return CorpusReading(Corpus(("",) * len(texts), texts), (notice,), options)


def read_table(rows: CorpusRows, options: CorpusOptions, classes: Collection[str] | None) -> CorpusReading:
    """The documents in rows of cells."""
    notices = list(rows.notices)
    options = _settled_by_format(options, rows)
    lines = _table_lines(rows, options, notices)
    columns = find_columns(lines, options, classes)
    layout = find_layout(columns, rows, options, classes)
    if layout.label is None and classes is None:
        raise ReadError(_ONE_COLUMN, "--separator S")
    if not (rows.separator and rows.text_columns):  # a label and the rest of its line are no guess
        notices += layout_notices(layout, lines[0][0], options)
    body = lines[1:] if columns.header else lines
    if not body:
        raise ReadError("There are no documents here, only a header.", "--no-header")

    documents = build(body, layout, options.separator or " ", notices)
    label = None if layout.label is None else columns.names[layout.label]
    options = replace(options, label=label, text=columns.names[layout.text], header=columns.header)
    notices += _signs_of_misreading(documents, options, are_new=classes is not None)
    names = merged_labels(documents.labels, options.keep_case, classes or (), notices)
    others = other_columns(body, layout) if classes else []
    corpus = Corpus(tuple(names), tuple(documents.texts))
    return CorpusReading(corpus, tuple(notices), options, tuple(columns.names), tuple(others))


def _settled_by_format(options: CorpusOptions, rows: CorpusRows) -> CorpusOptions:
    """The options with what the source says filled in. Column names that a format declares can't be overridden."""
    options = replace(options, separator=rows.separator or options.separator, sheet=rows.sheet or options.sheet)
    if rows.header is None:
        return options
    is_plain_text = rows.separator is not None
    header = options.header if is_plain_text and options.header is not None else rows.header
    return replace(options, header=header, skip=options.skip or 0)


def _table_lines(rows: CorpusRows, options: CorpusOptions, notices: list[Notice]) -> list[Line]:
    """The rows of the table itself, without blank ones or a title."""
    lines = list(islice((line for line in rows.lines if not is_blank(line[1])), limits.DOCUMENTS + SAMPLE))
    limits.check(len(lines) - SAMPLE + 1, limits.DOCUMENTS, "documents")
    if not lines:
        raise ReadError(_EMPTY)
    return below_title(lines, notices) if options.skip is None else lines


def _signs_of_misreading(documents: Documents, options: CorpusOptions, are_new: bool) -> list[Notice]:
    column = options.label or ""
    checks.check_number_of_classes(documents, column)
    found = [checks.swallowed_rows(documents, options.separator or " "), checks.error_cells(documents)]
    if not are_new:
        found.append(checks.sentences_for_labels(documents, column) or checks.labels_seldom_repeat(documents, column))
    return [notice for notice in found if notice]
