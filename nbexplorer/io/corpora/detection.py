"""Whether a file that is opened as counts is really a corpus."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import median

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.io.cells.dialect import decoding
from nbexplorer.io.cells.sources import SAMPLE, has_cells
from nbexplorer.io.cells.streams import as_read_error, open_stream
from nbexplorer.io.corpora.evidence import repeats, word_count
from nbexplorer.io.corpora.options import CorpusOptions, CorpusReading
from nbexplorer.io.corpora.reader import read_table
from nbexplorer.io.corpora.rows import CorpusRows
from nbexplorer.io.corpora.sources import read_rows
from nbexplorer.io.corpora.splitting import PlainText, split
from nbexplorer.io.tables import ReadError

_HEAD = 2**17  # characters of a text file
_LARGEST_BINARY = 2**21  # bytes: a workbook, ARFF, SPSS or Stata file has to be read whole
_DIGITS = re.compile(r"\d+")  # a date is no sentence
_FEW_COLUMNS = 5
_WORDS, _WORDS_AMONG_MANY_COLUMNS = 3, 8  # records often have a column of names, which are shorter than that


def looks_like_messages(path: Path, encoding: str | None = None) -> bool:
    """Whether the first rows of a file are labelled messages. It is quick, and false for a file it can't read."""
    options = CorpusOptions(encoding=encoding)
    try:
        with as_read_error(path):
            rows = _first_rows(path, options)
        return rows is not None and _are_messages(read_table(rows, options, None))
    except InputError:
        return False


def _first_rows(path: Path, options: CorpusOptions) -> CorpusRows | None:
    if not has_cells(path):
        rows = split(PlainText(path.name, _head(path, options.encoding)))
    elif path.stat().st_size <= _LARGEST_BINARY:
        rows = read_rows(path, options, None)
    else:
        return None
    lines = []
    with suppress(ReadError):  # the head may end inside a quotation
        for line in islice(rows.lines, SAMPLE):
            lines.append(line)
    return replace(rows, lines=lines)


def _head(path: Path, encoding: str | None) -> str:
    """The first whole lines of a text file."""
    with decoding(f"“{path}”", encoding) as codec:
        stream, _ = open_stream(path, codec, limits.CHARACTERS)
        with stream:
            head = stream.read(_HEAD)
    return head if len(head) < _HEAD else head.rpartition("\n")[0]


def _are_messages(reading: CorpusReading) -> bool:
    """Whether nearly every row has one of a few short labels, and a sentence that other rows don't have."""
    corpus = reading.corpus
    names = [label for label in corpus.labels if 0 < word_count(label) <= _WORDS]
    if len(names) < 0.9 * len(corpus) or not repeats(names) or repeats(corpus.texts):
        return False
    fewest_words = _WORDS if len(reading.columns) <= _FEW_COLUMNS else _WORDS_AMONG_MANY_COLUMNS
    return median(word_count(_DIGITS.sub("", text)) for text in corpus.texts) >= fewest_words
