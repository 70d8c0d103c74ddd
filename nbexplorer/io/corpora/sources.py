"""A file or a DataFrame as rows of cells, from the sources that count tables use too."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from nbexplorer.io.cells.arff import WEIGHT
from nbexplorer.io.cells.frames import elements
from nbexplorer.io.cells.sources import (
    Line,
    cell_text,
    has_cells,
    note_hidden_rows,
    plain_suffix,
    read_cells,
    read_text,
)
from nbexplorer.io.corpora.options import CorpusOptions
from nbexplorer.io.corpora.rows import CorpusRows
from nbexplorer.io.corpora.splitting import PlainText, split
from nbexplorer.io.tables import Notice, ReadError

if TYPE_CHECKING:
    import pandas as pd


def read_rows(source: Path | pd.DataFrame, options: CorpusOptions, classes: Collection[str] | None) -> CorpusRows:
    """The rows of a source, less the lines to skip."""
    if not isinstance(source, Path):
        return CorpusRows(_frame_lines(source), header=True)
    if has_cells(source):
        return _cell_rows(source, options)
    text = read_text(source, options.encoding)
    return split(PlainText(source.name, text, options.separator, options.skip or 0, classes))


def _frame_lines(frame: pd.DataFrame) -> Iterator[Line]:
    """A DataFrame's names, then its rows. Unlike in a count table, its index is no column, and any cell will do."""
    yield 0, list(map(cell_text, frame.columns))
    columns = [zip(elements(column), column.isna(), strict=True) for _, column in frame.items()]
    for number, cells in enumerate(zip(*columns, strict=True), 1):
        yield number, ["" if is_missing else cell_text(value) for value, is_missing in cells]


def _cell_rows(path: Path, options: CorpusOptions) -> CorpusRows:
    found = read_cells(path, sheet=options.sheet, encoding=options.encoding)
    notices = list(found.notices)
    if found.headings is None:
        lines = (row for row in found.rows if row[0] > (options.skip or 0))
        notices += note_hidden_rows(found.hidden_lines, below=options.skip or 0)
        return CorpusRows(lines, sheet=found.sheet, notices=notices)
    headings = found.headings
    if plain_suffix(path) == ".arff":
        if not (found.text_columns or options.text):
            raise ReadError(f"“{path.name}” has no string attribute, so no texts. Open it as counts.", "--text COLUMN")
        if headings[-1] == WEIGHT:
            headings = headings[:-1]
            notices.append(Notice("Left out the rows' weights: each document counts once.", ""))
    lines = ((number, cells[: len(headings)]) for number, cells in chain([(0, headings)], found.rows))
    return CorpusRows(
        lines, header=True, label_columns=found.nominal_columns, text_columns=found.text_columns, notices=notices
    )
