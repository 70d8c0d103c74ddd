"""The place for the study's data, which holds the Counts panel or the Probabilities panel."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QStackedWidget

from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.panels.table.panel import CountsPanel
from nbexplorer.gui.widgets import keyboard

if TYPE_CHECKING:
    from nbexplorer.gui.counts.panels.probabilities.panel import ProbabilitiesPanel


class DataPanels(QStackedWidget):
    swapped = Signal()
    counts_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        document.opened.connect(self._show_new_data)  # before the panels, which take the focus only if in sight
        document.changed.connect(self._follow_data)
        self.counts = CountsPanel(document)
        self.current: CountsPanel | ProbabilitiesPanel = self.counts
        self.addWidget(self.counts)
        self.menu = QMenu("&Table", self)  # it has the commands of the current panel
        self.menu.addActions(self.counts.menu.actions())

    @cached_property
    def probabilities(self) -> "ProbabilitiesPanel":
        """The Probabilities panel, which is built when it is first wanted so that the window opens sooner."""
        from nbexplorer.gui.counts.panels.probabilities.panel import ProbabilitiesPanel

        panel = ProbabilitiesPanel(self._document)
        panel.counts_wanted.connect(self.counts_wanted)
        stops = keyboard.tab_stops(panel)
        self.addWidget(panel)
        keyboard.set_tab_order([self.counts.grid, *stops])  # or Tab would reach the new panel last of all
        return panel

    def _show_new_data(self) -> None:
        self._follow_data()
        if self.current is not self.counts:
            self.probabilities.show_from_the_top()

    def _follow_data(self) -> None:
        wanted = self.counts if self._document.study.data.has_whole_cases else self.probabilities
        if wanted is self.current:
            return
        self.current = wanted
        widgets.show_page(self, wanted)
        for action in self.menu.actions():
            self.menu.removeAction(action)
        self.menu.addActions(wanted.menu.actions())
        self.swapped.emit()
