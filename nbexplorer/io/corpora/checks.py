"""Signs that a corpus was misread. Each rule gives a notice, or None."""

import re

from nbexplorer.core.basics import labels, limits
from nbexplorer.io.corpora.documents import Documents
from nbexplorer.io.corpora.evidence import word_count
from nbexplorer.io.tables import Notice, ReadError

_MANY_LABELS = 20
_MANY_SENTENCES = 100
_SENTENCE = 4  # words
_FLAGS = "--label COLUMN, --separator S"
_ERROR_CELL = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)")


def swallowed_rows(documents: Documents, separator: str) -> Notice | None:
    """A text whose second line looks like another labelled row."""
    names = set(documents.labels) - {""}
    for line, text in zip(documents.lines, documents.texts, strict=True):
        if "\n" not in text:
            continue
        cells = text.split("\n", 2)[1].split(separator)
        if len(cells) > 1 and (cells[0] in names or cells[-1] in names):
            fault = f"A quotation mark on line {line} seems to join several documents into one."
            return Notice(f"{fault} If it is part of the text, put the text in quotes and double the mark.", "")
    return None


def error_cells(documents: Documents) -> Notice | None:
    """A label or a text in whose place a spreadsheet has put an error, as it does for a text that starts with =."""
    for line, label, text in zip(documents.lines, documents.labels, documents.texts, strict=True):
        if found := _ERROR_CELL.fullmatch(label) or _ERROR_CELL.fullmatch(text):
            return Notice(f"Line {line} has the spreadsheet error {found[0]} in place of a label or a text.", "")
    return None


def sentences_for_labels(documents: Documents, column: str) -> Notice | None:
    """A column of labels in which hundreds of different values are sentences."""
    names = set(documents.labels)
    if len(names) < _MANY_SENTENCES:
        return None
    sentences = sorted(name for name in names if word_count(name) >= _SENTENCE)
    if len(sentences) < _MANY_SENTENCES:
        return None
    found = f"{len(sentences):,} different labels read like sentences, such as “{labels.clean(sentences[0])[:60]}”."
    return Notice(f"The file seems to be misread: {found} {_doubt(column)}", _FLAGS)


def labels_seldom_repeat(documents: Documents, column: str) -> Notice | None:
    """A column of labels with more values than half the documents."""
    different, size = len(set(documents.labels) - {""}), len(documents.labels)
    if different <= max(_MANY_LABELS, size / 2):
        return None
    return Notice(f"{size:,} documents have {different:,} different labels. {_doubt(column)}", _FLAGS)


def check_number_of_classes(documents: Documents, column: str) -> None:
    if len(set(documents.labels) - {""}) > limits.CLASSES:
        misread = sentences_for_labels(documents, column)
        cause = misread.text if misread else _doubt(column)
        raise ReadError(f"Too many classes: the limit is {limits.CLASSES:,}. {cause}", "--label COLUMN")


def _doubt(column: str) -> str:
    return f"Is “{column}” the column of labels, and is the separator right?"
