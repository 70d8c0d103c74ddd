"""The panel for counts by class: all the tables as they were given, and the commands that change their shape."""

from PySide6.QtCore import Signal

from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.panels.probabilities.grid import ProbabilitiesGrid
from nbexplorer.gui.counts.panels.probabilities.menu import ProbabilityMenu
from nbexplorer.gui.widgets import keys
from nbexplorer.present.probability_lines import legend_of, source_of


class ProbabilitiesPanel(widgets.Panel):
    counts_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__("Probabilities")
        self._document = document
        self.grid = ProbabilitiesGrid(document)
        self._title, self._source = widgets.label(role="title"), widgets.label(role="muted")
        self.legend = widgets.label(role="muted")
        self.legend.setToolTip(widgets.tooltip("These entries were not typed. Type over one to clear its mark."))
        self.menu = menu = ProbabilityMenu(self, self.grid, document, self.counts_wanted.emit)
        buttons = (
            widgets.keyed_button("+ Variable", menu.add_variable, keys.ADD_VARIABLE),
            widgets.keyed_button("+ Value", menu.add_value, keys.ADD_VALUE),
        )
        self.setLayout(
            widgets.column(
                widgets.row(self._title, None, self._source, margins=(10, 9, 10, 0)),
                self.grid,
                widgets.row(self.legend, margins=(10, 0, 10, 0)),
                widgets.row(*buttons, None, spacing=5, margins=(10, 6, 10, 9)),
                spacing=0,
            )
        )
        self.first_stop = self.grid
        document.changed.connect(self._refresh)
        self._refresh()

    def show_from_the_top(self) -> None:
        self.grid.show_from_the_top()

    def _refresh(self) -> None:
        if self._document.study.data.has_whole_cases:
            return
        network = self._document.probabilities
        self._title.setText(network.title)
        self._source.setText(source_of(network))
        widgets.show_text(self.legend, legend_of(network))
