"""The panels that show the study's data: at the left for cases, and under the query for a network's variable."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QStackedWidget

from nbexplorer.core.study.first_look import DataKind, kind_after_edit, kind_of
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.panels.table.panel import CountsPanel
from nbexplorer.gui.counts.sources import TableFiles
from nbexplorer.gui.widgets import keyboard

if TYPE_CHECKING:
    from nbexplorer.gui.counts.panels.probabilities.node import NodePanel
    from nbexplorer.gui.counts.panels.probabilities.panel import ProbabilitiesPanel


class DataPanels(QStackedWidget):
    """Only the Counts panel is built at once, so that the window opens sooner."""

    swapped = Signal()  # the data is of another kind, or in another panel
    counts_wanted = Signal()

    def __init__(self, document: Document, sources: TableFiles) -> None:
        super().__init__()
        self._document = document
        self.kind = DataKind.COUNTS
        document.opened.connect(self._show_new_data)  # before the panels, which take the focus only if in sight
        document.changed.connect(lambda: self._show(kind_after_edit(self.kind, document.study.data)))
        self.counts = CountsPanel(document, sources)
        sources.received.connect(self.counts.refresh)
        self.current: CountsPanel | ProbabilitiesPanel | NodePanel = self.counts  # the one that edits the data
        self.addWidget(self.counts)
        self.node_place = QStackedWidget()
        self.node_place.hide()
        self.menu = QMenu("&Data", self)  # it has the commands of the current panel
        self.menu.addActions(self.counts.menu.actions())
        self.menu.aboutToShow.connect(self.counts.follow_cursor)

    @cached_property
    def probabilities(self) -> "ProbabilitiesPanel":
        from nbexplorer.gui.counts.panels.probabilities.panel import ProbabilitiesPanel

        panel = ProbabilitiesPanel(self._document)
        panel.counts_wanted.connect(self.counts_wanted)
        stops = keyboard.tab_stops(panel)
        self.addWidget(panel)
        keyboard.set_tab_order([self.counts.grid, *stops])  # or Tab would reach the new panel last of all
        return panel

    @cached_property
    def node(self) -> "NodePanel":
        from nbexplorer.gui.counts.panels.probabilities.node import NodePanel

        panel = NodePanel(self._document)
        panel.counts_wanted.connect(self.counts_wanted)
        self.node_place.addWidget(panel)  # last of all for Tab, as it is on screen
        return panel

    def show_node(self, is_wanted: bool) -> None:
        if is_wanted:
            self.node_place.setCurrentWidget(self.node)
        self.node_place.setVisible(is_wanted)

    def _show_new_data(self) -> None:
        kind = kind_of(self._document.study.data)
        self._show(kind, afresh=kind is DataKind.RECORDS)  # other records start with their variables, too
        if not isinstance(self.current, CountsPanel):
            self.current.show_from_the_top()

    def _show(self, kind: DataKind, afresh: bool = False) -> None:
        before = self.kind, self.current
        if kind is DataKind.NETWORK:
            self.current = self.node
        else:
            self.current = self.counts if self._document.study.data.has_whole_cases else self.probabilities
        self.kind = kind
        if (self.kind, self.current) == before and not afresh:
            return
        self.counts.show_records(kind is DataKind.RECORDS)
        self.setVisible(kind is not DataKind.NETWORK)
        if kind is not DataKind.NETWORK:
            widgets.show_page(self, self.current)
        for action in self.menu.actions():
            self.menu.removeAction(action)
        self.menu.addActions(self.current.menu.actions())
        self.swapped.emit()
