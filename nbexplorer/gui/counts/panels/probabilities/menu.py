"""The commands that change the shape of given probabilities, for the variable or value under the cursor."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from nbexplorer.core.study import network_edits
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.panels.probabilities.grid import ProbabilitiesGrid
from nbexplorer.gui.counts.probability_forms import ProbabilityForms
from nbexplorer.gui.counts.table_menu import TableMenu


class ProbabilityMenu(TableMenu):
    def __init__(
        self, panel: QWidget, grid: ProbabilitiesGrid, document: Document, make_counts: Callable[[], None]
    ) -> None:
        super().__init__(panel, grid, document, self._at_cursor)
        self._grid = grid
        self._forms = forms = ProbabilityForms(panel, document)
        self.add_at_cursor("Re&name Variable…", forms.rename_variable)
        self.add_at_cursor("Remove Varia&ble…", lambda column, _: forms.remove_variable(column))
        if document.study.data.is_network:
            self.add_at_cursor("Choose &Parents…", forms.choose_parents)
        widgets.action(self, "Move Va&riable Up", partial(self._move_variable, -1))
        widgets.action(self, "Move Variable &Down", partial(self._move_variable, 1))
        self.add_use_as_class()
        self.add_value_commands(forms)
        widgets.action(self, "&Make Counts", make_counts)

    def _at_cursor(self) -> tuple[int, str]:
        """Return the variable under the cursor, and the value or else ""."""
        lines, cursor = self._grid.lines, self._grid.currentIndex()
        variable = lines.locate(max(0, cursor.row()))[0]
        return variable, lines.text(lines.heading_of(variable), cursor.column()) if cursor.column() > 0 else ""

    def add_value(self) -> None:
        self._forms.add_value(*self._at_cursor())

    def add_variable(self) -> None:
        before = len(self._document.probabilities.variables)
        self._forms.add_variable()
        if len(self._document.probabilities.variables) > before:
            self._grid.setFocus()
            self._grid.go_to_table(before)

    def _move_variable(self, step: int) -> None:
        variable = self._at_cursor()[0]
        order = list(range(len(self._document.probabilities.variables)))
        if variable + step in order:
            order.insert(variable + step, order.pop(variable))
            self._grid.change("move variable", lambda network: network_edits.reorder_variables(network, order))
            self._grid.go_to_table(variable + step)
