"""The Probabilities panel: the tables as they were given, and the commands that change their shape."""

from functools import partial

from PySide6.QtCore import Signal

from nbexplorer.core.basics.formats import count_text
from nbexplorer.core.study import network_edits
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.panels.probabilities.forms import ProbabilityForms
from nbexplorer.gui.counts.panels.probabilities.grid import ProbabilitiesGrid
from nbexplorer.gui.counts.table_menu import TableMenu
from nbexplorer.present.probability_lines import SIGNS


class ProbabilitiesPanel(widgets.Panel):
    counts_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__("Probabilities")
        self._document = document
        self.grid = ProbabilitiesGrid(document)
        self._title, self._source = widgets.label(role="title"), widgets.label(role="muted")
        self.legend = widgets.label(role="muted")
        self.legend.setToolTip(widgets.tooltip("These entries were not typed. Type over one to clear its mark."))
        self._forms = forms = ProbabilityForms(self, document)

        self.menu = menu = TableMenu(self, self.grid, document, self._cursor)
        add_variable = widgets.action(menu, "Add &Variable…", self._add_variable)
        menu.add_at_cursor("Re&name Variable…", forms.rename_variable)
        menu.add_at_cursor("Remove Varia&ble…", forms.remove_variable)
        self._parents = menu.add_at_cursor("Choose &Parents…", forms.choose_parents)
        widgets.action(menu, "Move Va&riable Up", partial(self._move_variable, -1))
        widgets.action(menu, "Move Variable &Down", partial(self._move_variable, 1))
        menu.add_use_as_class()
        add_value = menu.add_value_commands(forms)
        make_counts = widgets.action(menu, "&Make Counts", self.counts_wanted.emit)

        buttons = (
            widgets.button("+ Variable", add_variable.trigger),
            widgets.button("+ Value", add_value.trigger),
            widgets.button("Make counts", make_counts.trigger, tip="Draw cases from these probabilities, in Simulate"),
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
        self.setFocusProxy(self.grid)
        document.changed.connect(self._refresh)
        self._refresh()

    def show_from_the_top(self) -> None:
        """Start on a network that has just been opened. One that is waiting for its numbers takes the cursor."""
        self.grid.reset()
        self.grid.refresh()
        self.grid.scrollToTop()
        if all(len(set(row)) == 1 for rows in self._document.probabilities.tables for row in rows):
            self.grid.setFocus()
            self.grid.go_to_table(0)

    def _cursor(self) -> tuple[int, str]:
        """Return the variable under the cursor, and the value or else ""."""
        lines, cursor = self.grid.lines, self.grid.currentIndex()
        variable = lines.locate(max(0, cursor.row()))[0]
        return variable, lines.text(lines.headings[variable], cursor.column()) if cursor.column() > 0 else ""

    def _add_variable(self) -> None:
        before = len(self._document.probabilities.variables)
        self._forms.add_variable()
        if len(self._document.probabilities.variables) > before:
            self.grid.setFocus()
            self.grid.go_to_table(before)

    def _move_variable(self, step: int) -> None:
        variable = self._cursor()[0]
        order = list(range(len(self._document.probabilities.variables)))
        if variable + step in order:
            order.insert(variable + step, order.pop(variable))
            self.grid.change("move variable", lambda network: network_edits.reorder_variables(network, order))
            self.grid.go_to_table(variable + step)

    def _refresh(self) -> None:
        if self._document.study.data.has_whole_cases:
            return
        network = self._document.probabilities
        self._parents.setVisible(network.is_network)
        self._title.setText(network.title)
        if network.has_sample_size:
            self._source.setText(f"{count_text(network.total)} cases")
        else:
            self._source.setText("not all given" if network.untyped else "as given")
        widgets.show_text(self.legend, "    ".join(f"{SIGNS[kind]} {kind.name.lower()}" for kind in network.untyped))
