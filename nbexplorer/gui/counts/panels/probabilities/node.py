"""The panel with the table of a network's selected variable: to edit if it is given, and to read if it is counted."""

from functools import cached_property, partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.panels.probabilities.menu import ProbabilityMenu
from nbexplorer.gui.counts.panels.probabilities.node_grid import NodeGrid
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.widgets import keyboard, keys
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.present import network
from nbexplorer.present.probability_lines import legend_of, source_of
from nbexplorer.present.sheet import Sheet

_TO_EDIT = "Type over a number to change it."
_TO_READ = "Click a variable's name in the graph for its table."


class NodePanel(widgets.Panel):
    counts_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__("Selected variable")
        self._document = document
        self.heading, self.source = widgets.Line("title"), widgets.label(role="muted")
        self.legend = widgets.Line("muted")
        self.estimates = SheetView("Estimated table", compact=True)
        self._tables = QStackedWidget()
        self._tables.addWidget(self.estimates)
        add_value = widgets.keyed_button("+ Value", lambda: self.menu.add_value(), keys.ADD_VALUE)
        self._buttons = widgets.holding(widgets.row(add_value, None, margins=(0, 6, 0, 0)))
        self.setLayout(
            widgets.column(
                widgets.row(self.heading, self.source, margins=(10, 9, 10, 4)),
                self._tables,
                widgets.column(self.legend, self._buttons, spacing=0, margins=(10, 4, 10, 9)),
                spacing=0,
            )
        )
        live = Live(self.estimates, document, self._request, self.estimates.show_sheet, self.estimates.show_message)
        document.node_selected.connect(lambda: live.refresh())
        document.node_selected.connect(self._refresh)
        document.changed.connect(self._refresh)
        self._refresh()

    @property
    def grid(self) -> NodeGrid:
        return self._editor[0]

    @property
    def menu(self) -> ProbabilityMenu:
        return self._editor[1]

    def show_from_the_top(self) -> None:
        self._refresh()
        if self._document.study.data.is_network:
            self.grid.show_from_the_top()

    @cached_property
    def _editor(self) -> tuple[NodeGrid, ProbabilityMenu]:
        """The table to type in, and its menu. They can be built only while the probabilities are given."""
        grid = NodeGrid(self._document)
        self._tables.addWidget(grid)
        keyboard.set_tab_order([self.estimates, grid])  # or Tab would reach it last of all
        return grid, ProbabilityMenu(self, grid, self._document, self.counts_wanted.emit)

    def _request(self, study: Study) -> partial[Sheet]:
        return partial(network.estimates, study.models, self._document.node)

    def _refresh(self) -> None:
        study = self._document.study
        if not study.has_network:
            return
        is_given = study.data.is_network
        table = self.grid if is_given else self.estimates
        self._tables.setCurrentWidget(table)
        self.first_stop = table
        self._buttons.setVisible(is_given)
        self.heading.setText(network.table_title(study, self._document.node))
        if is_given:
            self.source.setText(source_of(self._document.probabilities, self._document.node))
            self.legend.setText(legend_of(self._document.probabilities, self._document.node) or _TO_EDIT)
        else:
            self.source.setText("estimated")
            self.legend.setText(_TO_READ)
