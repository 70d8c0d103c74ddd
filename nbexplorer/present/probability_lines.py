"""A network's tables as the lines of one sheet: for each variable a heading, and then a line for each row."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import count_text, stated_text
from nbexplorer.core.basics.numbers import exact_text
from nbexplorer.core.data.given import GivenNetwork, Provenance
from nbexplorer.core.data.schema import Box
from nbexplorer.core.explain.worked_fractions import UNTYPED
from nbexplorer.core.study.entry_edits import Cell

HEADING = -1  # in place of a row's number
SIGNS = {Provenance.COMPUTED: "*", Provenance.PLACEHOLDER: "?"}  # after an entry that was not given


def source_of(network: GivenNetwork, only: int | None = None) -> str:
    """Where the entries came from: those of all the tables, or `only` of one variable's."""
    if network.has_sample_size:
        return f"{count_text(network.total)} cases"
    return "not all given" if _untyped(network, only) else "as given"


def legend_of(network: GivenNetwork, only: int | None = None) -> str:
    return "    ".join(f"{SIGNS[kind]} {kind.name.lower()}" for kind in _untyped(network, only))


def _untyped(network: GivenNetwork, only: int | None) -> list[Provenance]:
    return [kind for kind in network.untyped if only is None or kind in network.marks[only]]


class ProbabilityLines:
    """Column 0 names the variable or the row. The columns after it are the variable's values.

    With `only`, there is just that variable's table, and its heading names just the parents.
    """

    def __init__(self, network: GivenNetwork, only: int | None = None) -> None:
        self.network, self.only = network, only
        self.variables = range(len(network.tables)) if only is None else range(only, only + 1)
        *self.headings, self.height = accumulate((len(network.tables[each]) + 1 for each in self.variables), initial=0)
        self.width = max(network.sizes[each] for each in self.variables) + 1

    def heading_of(self, variable: int) -> int:
        return self.headings[self.variables.index(variable)]

    def locate(self, line: int) -> tuple[int, int]:
        """Return the variable that a line belongs to, and the row of its table or else HEADING."""
        table = bisect_right(self.headings, line) - 1
        return self.variables[table], line - self.headings[table] - 1

    def exists(self, line: int, column: int) -> bool:
        return 0 <= line < self.height and column <= self.network.sizes[self.locate(line)[0]]

    def cell(self, line: int, column: int) -> Cell | None:
        """Return the entry at this place, or None for a heading, a row's name or a place outside the tables."""
        if column == 0 or not self.exists(line, column):
            return None
        variable, row = self.locate(line)
        return None if row == HEADING else (variable, row, column - 1)

    def place_of(self, cell: Cell) -> tuple[int, int]:
        variable, row, code = cell
        return self.heading_of(variable) + 1 + row, code + 1

    def cells_of(self, box: Box) -> list[Cell]:
        """Return the entries for P(the box's first variable | its others), if the network has that very table."""
        sizes = self.network.sizes
        if any(at >= len(sizes) or max(codes, default=0) >= sizes[at] for at, codes in box.items()):
            return []  # the box is from the working of other data
        variable = next(iter(box))
        parents = self.network.parents[variable]
        if box.keys() != {variable, *parents} or any(len(box[parent]) != 1 for parent in parents):
            return []
        row = 0
        for parent in parents:
            row = row * sizes[parent] + min(box[parent])
        return [(variable, row, code) for code in sorted(box[variable])]

    def text(self, line: int, column: int) -> str:
        """Return what is shown at a place."""
        if cell := self.cell(line, column):
            p, out_of = self._entry(cell), self._cases_behind(cell)
            return f"{count_text(p * out_of)}/{count_text(out_of)}" if out_of else stated_text(p)
        if not self.exists(line, column):
            return ""
        variable, row = self.locate(line)
        if row != HEADING:
            return ", ".join(self._parent_values(variable, row))
        if column:
            return self.network.variables[variable].values[column - 1]
        name, parents = self.network.names[variable], self._parent_names(variable)
        if self.only is not None:
            return ", ".join(parents)
        return f"{name} | {', '.join(parents)}" if parents else name

    def mark(self, line: int, column: int) -> Provenance:
        """Return where the entry at a place came from. Anything but an entry counts as given."""
        if (cell := self.cell(line, column)) is None:
            return Provenance.GIVEN
        variable, row, code = cell
        return Provenance(self.network.marked_row(variable, row).marks[code])

    def exact_text(self, line: int, column: int) -> str:
        """Return the text to edit or copy, in which no number is rounded."""
        cell = self.cell(line, column)
        if cell is None:
            return self.text(line, column)
        p, out_of = self._entry(cell), self._cases_behind(cell)
        if out_of and out_of.denominator == (p * out_of).denominator == 1:
            return f"{p * out_of}/{out_of}"
        return exact_text(p)

    def about(self, line: int, column: int) -> str:
        """Return a place's meaning in full, such as “P(Test=positive | Disease=yes) = 0.8”."""
        variable, row = self.locate(line)
        if row == HEADING and not column and self.only is not None:
            return self.text(line, column)
        if row == HEADING:
            return f"{self.text(line, column)}\nDouble-click to rename; right-click for more."
        given = labels.assignments(self._parent_names(variable), self._parent_values(variable, row))
        if column == 0:
            return given
        own = self.network.variables[variable]
        event = labels.assignment(own.name, own.values[column - 1])
        formula = f"P({event} | {given})" if given else f"P({event})"
        remark = "\nIt fills itself in, so that the row adds up to 1." if column == len(own) else ""
        if source := UNTYPED.get(self.mark(line, column)):
            remark = f"\nIt is {source}.{remark}"
        return f"{formula} = {self.exact_text(line, column)}{remark}"

    def pasted(self, lines: Sequence[int], columns: Sequence[int], block: list[list[str]]) -> dict[Cell, str]:
        """Return the entries that pasting at a selection types. One pasted cell fills the selection."""
        if not block:
            raise InputError("The clipboard holds no cells.")
        if len(block) == len(block[0]) == 1:
            texts = {cell: block[0][0] for line in lines for column in columns if (cell := self.cell(line, column))}
        else:
            texts = self._pasted_block(lines[0], columns[0], block)
        if not texts:
            raise InputError("Select a probability to paste over.")
        return texts

    def _pasted_block(self, top: int, left: int, block: list[list[str]]) -> dict[Cell, str]:
        """Headings and the names of rows may come along, if they are the ones that are here already."""
        variable, row = self.locate(top)
        values = list(self.network.variables[variable].values)
        has_heading = [labels.clean(text) for text in block[0]][-len(values) :] == values
        if row == 0 and has_heading and len(block) > len(self.network.tables[variable]):
            block = block[1:]
        texts = {}
        for line, cells in enumerate(block, top):
            for column, text in enumerate(cells, left):
                if cell := self.cell(line, column):
                    texts[cell] = text
                elif labels.clean(text) not in ("", self.text(line, column)):
                    raise InputError(f"The pasted cells don't fit here: “{text[:30]}” falls outside the probabilities.")
        return texts

    def _entry(self, cell: Cell) -> Fraction:
        variable, row, code = cell
        return self.network.tables[variable][row][code]

    def _cases_behind(self, cell: Cell) -> Fraction:
        """Return the number of cases that an entry is a share of, or 0 if that is not known."""
        network, (variable, row, _) = self.network, cell
        if not network.has_sample_size:
            return Fraction(0)
        parents = network.parents[variable]
        return network.total * self._entry((parents[0], 0, row)) if parents else network.total

    def _parent_names(self, variable: int) -> list[str]:
        return [self.network.names[parent] for parent in self.network.parents[variable]]

    def _parent_values(self, variable: int, row: int) -> list[str]:
        parents = [self.network.variables[parent] for parent in self.network.parents[variable]]
        codes = np.unravel_index(row, [len(parent) for parent in parents])
        return [parent.values[code] for parent, code in zip(parents, codes, strict=True)]
