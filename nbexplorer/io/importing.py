"""Reading a table for the window. All of this runs on the worker."""

import csv
import io
import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import Data
from nbexplorer.core.query.syntax import Condition, Query
from nbexplorer.io import networks
from nbexplorer.io.cells import escaping
from nbexplorer.io.cells.numerals import is_amount
from nbexplorer.io.cells.results import in_order
from nbexplorer.io.cells.separators import guess_separator
from nbexplorer.io.cells.sources import SAMPLE
from nbexplorer.io.project import Origin
from nbexplorer.io.tables import ColumnRole, Notice, Pasted, Reading, ReadOptions, read
from nbexplorer.io.tables.class_choice import ChosenClass, choose_class, one_class_notices
from nbexplorer.io.tables.opening import open_table
from nbexplorer.io.tables.parts import lists_answers
from nbexplorer.io.tables.rules.contents import are_dates

PREVIEW_ROWS = 10_000
_DECIMAL_MARK = re.compile(r"\d[.,]\d")


@dataclass(frozen=True)
class FileColumn:
    """A column as the file has it, whatever the settings then make of it."""

    heading: str
    is_numeric: bool
    has_decimals: bool
    holds_dates: bool
    lists_answers: bool


@dataclass(frozen=True)
class Imported:
    origin: Origin
    data: Data
    guesses: tuple[Notice, ...]
    reading: Reading | None  # None for counts by class, which give no count table

    @property
    def is_by_class(self) -> bool:
        return self.reading is None

    @property
    def is_partial(self) -> bool:
        return self.reading is not None and self.reading.partial

    @cached_property
    def class_choice(self) -> ChosenClass:
        if self.reading is None:
            return ChosenClass(self.data.names[-1])
        stated = self.origin.options.class_variable  # which may have been left out since it was chosen
        return choose_class(self.reading, stated if stated in self.data.index else None)

    @property
    def class_name(self) -> str:
        return self.class_choice.name

    @property
    def is_doubtful(self) -> bool:
        """Whether the user should be asked before the table is opened."""
        return bool(self.class_choice.candidates) or not all(notice.routine for notice in self.guesses)

    @property
    def notices(self) -> list[Notice]:
        """What the user should know. Why the class was chosen is said apart."""
        if self.reading is None or self.is_partial:
            return in_order(self.guesses)
        return [*one_class_notices(self.reading.table, self.class_name), *self.guesses]

    @property
    def question(self) -> Query | None:
        """The query that the last row asks, if its class is “?”."""
        if self.reading is None or self.reading.question is None:
            return None
        question = self.reading.question
        evidence = tuple(Condition(name, "in", (value,)) for name, value in question.evidence)
        return Query(asked=(question.asked,), given=evidence)


def import_table(origin: Origin, by_class: bool = False, preview: int | None = None) -> Imported:
    if by_class:
        found = networks.read_by_class(origin.source, origin.options)
        return Imported(origin, found.network, found.notices, None)
    reading = read(origin.source, replace(origin.options, keep_numbers=True), preview=preview)
    return Imported(replace(origin, columns=_columns(reading, origin.options)), reading.table, reading.notices, reading)


def first_name(variable: Variable) -> str:
    """The variable's name before any renaming. For a column of a file, that is its heading."""
    return variable.former_name or variable.name


def _columns(reading: Reading, options: ReadOptions) -> tuple[tuple[str, str], ...]:
    in_parts = {*dict(options.dates), *options.split}
    left_out = [each.name for each in reading.columns if each.role is ColumnRole.LEFT_OUT and each.name not in in_parts]
    return *((name, name) for name in left_out), *((first_name(each), each.name) for each in reading.table.variables)


def file_columns(source: Path | Pasted, options: ReadOptions) -> list[FileColumn]:
    """The columns that the first rows show. They can be listed even where the table can't be made of them."""
    with open_table(source, replace(options, names=()), PREVIEW_ROWS) as (draft, _):
        columns = []
        for at in draft.present:
            texts = [draft.clean(text) for text in draft.rows.columns[at].texts[:SAMPLE] if text.strip()]
            is_numeric = bool(texts) and all(map(is_amount, texts))
            has_decimals = any(map(_DECIMAL_MARK.search, texts))
            holds_dates = are_dates(texts, draft.headings[at])
            columns.append(FileColumn(draft.names[at], is_numeric, has_decimals, holds_dates, lists_answers(texts)))
        return columns


def is_corpus(path: Path, encoding: str | None) -> bool:
    from nbexplorer.io.corpora.detection import looks_like_messages  # the window starts without the text reader

    return looks_like_messages(path, encoding)


def pasted(text: str) -> Pasted:
    """The clipboard as a source. Cells from a spreadsheet keep their quotation marks, as they do in the grid."""
    if '"' not in text or not _is_from_spreadsheet(text):
        return Pasted(text)
    quoted = io.StringIO()
    rows = ([escaping.escape(cell) for cell in row] for row in escaping.split_block(text))
    csv.writer(quoted, delimiter="\t", lineterminator="\n").writerows(rows)
    return Pasted(quoted.getvalue())


def _is_from_spreadsheet(text: str) -> bool:
    """Whether the text has tabs or is one column, unlike the text of a CSV file."""
    lines = text.splitlines(keepends=True)[:SAMPLE]
    separator = guess_separator(lines, [])
    return separator == "\t" or not any(separator in line for line in lines)
