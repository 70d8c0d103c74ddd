"""Gathering chunks so that memory follows the number of distinct rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse, islice

import numpy as np

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import configurations
from nbexplorer.io.cells import words
from nbexplorer.io.cells.content import Shortcuts
from nbexplorer.io.cells.numerals import decimal_mark, floats
from nbexplorer.io.cells.options import ColumnRole
from nbexplorer.io.cells.results import check_values
from nbexplorer.io.cells.rows import Cells, Rows
from nbexplorer.io.tables.draft import Draft

MERGE_EVERY = 1_200_000  # rows
_MERGE_CELLS = 100_000_000
_MARK_SAMPLE = 1_000  # numbers, which show the decimal mark


@dataclass
class _GatheredColumn:
    """One column's cells so far. With a `role` settled in advance, only what that role needs is kept."""

    draft: Draft
    name: str
    role: ColumnRole | None
    index: dict[str, int] = field(default_factory=dict)
    code_as_written: dict[str, int] = field(default_factory=dict)  # so that no text is cleaned twice
    codes: list[Array] = field(default_factory=list)
    measures: list[Array] = field(default_factory=list)
    mark: str | None = None
    declared: bool = False

    def add(self, cells: Cells) -> None:
        if self.role is ColumnRole.LEFT_OUT:  # the last cell stays, since it may say "Total"
            cells = Cells(np.append(np.zeros_like(cells.codes[1:]), 1), [words.UNKEPT, cells[-1]])
        elif self.role is ColumnRole.BINNED:
            cells = self._measured(cells)
        for text in filterfalse(self.code_as_written.__contains__, cells.texts):
            self.code_as_written[text] = self.index.setdefault(self.draft.clean(text), len(self.index))
        codes = list(map(self.code_as_written.__getitem__, cells.texts))
        if self.role is ColumnRole.VARIABLE:
            check_values(self.name, len(self.index) // 4)  # with room for spellings that will be merged
        self.codes.append(cells.recoded(np.array(codes, dtype=np.int16 if len(self.index) < 2**15 else np.int32)))
        self.declared = cells.declared

    def _measured(self, cells: Cells) -> Cells:
        """Keep the numbers as floats, and return the cells with one text standing for all of them."""
        if self.mark is None:
            marked = islice((text for text in cells.texts if "." in text or "," in text), _MARK_SAMPLE)
            self.mark = decimal_mark(list(map(self.draft.clean, marked)), self.draft.options)[0]
        if (measures := cells.measures) is None:
            numbers = floats(cells.texts, self.mark)
            unread = np.flatnonzero(np.isnan(numbers)).tolist()  # cleaning is slow, and most numbers need none
            numbers[unread] = floats([self.draft.clean(cells.texts[code]) for code in unread], self.mark)
            measures, others = numbers[cells.codes], np.isnan(numbers)
            texts = [cells.texts[code] for code in np.flatnonzero(others).tolist()]
            cells = Cells((np.cumsum(others) * others)[cells.codes], [words.UNKEPT, *texts])
        for token in self.draft.options.missing:
            if (is_token := measures == floats([token], self.mark)[0]).any():
                measures[is_token] = np.nan
                cells = Cells(np.where(is_token, np.int32(len(cells.texts)), cells.codes), [*cells.texts, token])
        self.measures.append(measures)
        return cells

    def joined(self) -> Array:
        self.codes = [np.concatenate(self.codes)]  # which frees the parts before the next column is joined
        return self.codes[0]

    def cells(self) -> Cells:
        measures = np.concatenate(self.measures) if self.measures else None
        self.measures.clear()  # before the next column is joined
        return Cells(self.joined(), list(self.index), self.declared, measures)


def tally(draft: Draft, chunks: Iterable[Rows], settled: Mapping[int, ColumnRole]) -> Rows:
    """All the rows, cleaned. Equal rows are merged whenever many have piled up."""
    columns = [_GatheredColumn(draft, name, settled.get(at)) for at, name in enumerate(draft.names)]
    lines: list[Array] = []
    repeats: list[Array] = []
    due = between_merges = min(MERGE_EVERY, _MERGE_CELLS // len(columns))
    for chunk in chunks:
        for column, cells in zip(columns, chunk.columns, strict=True):
            column.add(cells)
        if not lines:
            _offer_shortcuts(draft.shortcuts, columns)
        lines.append(chunk.lines)
        repeats.append(chunk.repeats)
        if sum(map(len, lines[1:])) > between_merges:  # or the parts would fragment the memory
            lines, repeats = [np.concatenate(lines)], [np.concatenate(repeats)]
            for column in columns:
                column.joined()
        if sum(map(len, lines)) > due:
            # Rows with measurements are distinct anyway, and respondents keep their own.
            if not (draft.weight or ColumnRole.BINNED in settled.values()):
                sizes = [len(column.index) for column in columns]
                numbers, first = configurations.group([column.joined() for column in columns], sizes)
                for column in columns:  # one at a time, so that there is never a second copy of them all
                    column.codes = [column.codes[0][first]]
                lines = [np.concatenate(lines)[first]]
                repeats = [configurations.add_up(numbers, np.concatenate(repeats), len(first))]
                del numbers, first
            distinct = sum(map(len, lines))
            limits.check(distinct, limits.ROWS, "distinct rows", "Leave some columns out.")
            cells_held = distinct * len(columns)
            limits.check(cells_held, limits.CELLS, "distinct rows times columns", "Save a file with fewer of either.")
            due = min(2 * distinct, limits.ROWS, limits.CELLS // len(columns)) + between_merges
    return Rows([column.cells() for column in columns], np.concatenate(lines), np.concatenate(repeats))


def _offer_shortcuts(shortcuts: Shortcuts, columns: Sequence[_GatheredColumn]) -> None:
    shortcuts.left_out = {at for at, column in enumerate(columns) if column.role is ColumnRole.LEFT_OUT}
    shortcuts.decimal = next((column.mark for column in columns if column.mark), ".")
    shortcuts.measured = {at for at, column in enumerate(columns) if column.mark == shortcuts.decimal}
