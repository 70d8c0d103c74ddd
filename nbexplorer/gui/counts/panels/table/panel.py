"""The Counts panel: the grid, its total and the commands that change its shape."""

from PySide6.QtCore import QPoint, Qt

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import count_text
from nbexplorer.core.data import edits, gaps
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.panels.table.grid import CountsGrid
from nbexplorer.gui.counts.table_menu import TableMenu
from nbexplorer.gui.counts.variable_forms import VariableForms
from nbexplorer.present import weights


class CountsPanel(widgets.Panel):
    def __init__(self, document: Document) -> None:
        super().__init__("Counts")
        self._document = document
        self.grid = CountsGrid(document)
        self.total = widgets.label(role="strong")
        self._title, self._size = widgets.label("Counts", "title"), widgets.label(role="muted")
        self.effective_size = widgets.label(role="muted")
        self._effective_row = widgets.holding(
            widgets.row(widgets.label("Effective size", "muted"), None, self.effective_size, margins=(10, 2, 10, 0))
        )
        forms = VariableForms(self, document)

        self.menu = menu = TableMenu(self, self.grid, document, self._cursor)
        add_row = widgets.action(menu, "Add &Row", self._add_row, "Ctrl+Shift+R")
        widgets.action(menu, "Re&move Rows", self.grid.remove_rows, "Ctrl+Shift+Backspace")
        widgets.action(menu, "&List Missing Combinations", self._list_missing)
        menu.addSeparator()
        add_variable = widgets.action(menu, "Add &Variable…", forms.add_variable)
        menu.add_at_cursor("Re&name Variable…", forms.rename_variable)
        menu.add_at_cursor("Leave Out Varia&ble…", forms.remove_variable)
        menu.add_use_as_class()
        menu.add_at_cursor("Change &Kind…", forms.change_kind)
        menu.add_at_cursor("Count Miss&ing as a Value", self._count_missing)
        menu.add_at_cursor("&Treat This Value as Missing", self._make_missing)
        add_value = menu.add_value_commands(forms)
        widgets.action(menu, "&Sort Ascending", lambda: self._sort(descending=False))
        widgets.action(menu, "Sort &Descending", lambda: self._sort(descending=True))

        more = widgets.menu_button("•••", lambda popup: popup.addActions(menu.actions()), role="more")
        more.setAccessibleName("More table commands")
        buttons = (
            widgets.button("+ Row", add_row.trigger),
            widgets.button("+ Variable", add_variable.trigger),
            widgets.button("+ Value", add_value.trigger),
        )
        self.setLayout(
            widgets.column(
                widgets.row(self._title, None, self._size, margins=(10, 9, 10, 2)),
                self.grid,
                widgets.row(widgets.label("Total", "strong"), None, self.total, margins=(10, 5, 10, 0)),
                self._effective_row,
                widgets.row(*buttons, None, more, spacing=5, margins=(10, 6, 10, 9)),
                spacing=0,
            )
        )
        self.setFocusProxy(self.grid)
        self.grid.horizontalHeader().setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.horizontalHeader().customContextMenuRequested.connect(self._header_menu)
        document.changed.connect(self._refresh)

    def _cursor(self) -> tuple[int, str]:
        """Return the column under the cursor, and the value or else ""."""
        table, cursor = self._document.study.table, self.grid.currentIndex()
        column = min(max(0, cursor.column()), len(table.variables) - 1)
        return column, table.value(cursor.row(), column) if cursor.isValid() else ""

    def _add_row(self) -> None:
        if self.grid.change("add row", edits.add_row):
            self.grid.setFocus()
            last = len(self._document.study.table) - 1
            self.grid.go_to(last, 0)
            self.grid.point_out_repeats(last)

    def _list_missing(self) -> None:
        before = len(self._document.study.table)
        if self.grid.change("list missing combinations", edits.list_missing_combinations):
            added = len(self._document.study.table) - before
            if added:
                self._document.said.emit(f"Added {labels.counted(added, 'row')} with count 0.")
                self.grid.go_to(before, len(self._document.study.table.variables))
            else:
                self._document.said.emit("Every combination of values already has a row.")

    def _count_missing(self, column: int, _value: str) -> None:
        self.grid.change("count missing as a value", lambda table: gaps.missing_as_value(table, column))

    def _make_missing(self, column: int, value: str) -> None:
        self.grid.change("treat value as missing", lambda table: gaps.value_as_missing(table, column, value))

    def _sort(self, descending: bool) -> None:
        order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        self.grid.sortByColumn(max(0, self.grid.currentIndex().column()), order)

    def _header_menu(self, at: QPoint) -> None:
        header = self.grid.horizontalHeader()
        self.grid.go_to(max(0, self.grid.rowAt(0)), header.logicalIndexAt(at))
        self.menu.popup(header.mapToGlobal(at))

    def _refresh(self) -> None:
        table = self._document.study.table
        self.total.setText(count_text(table.listed_total))
        self._title.setText(table.title)
        self._size.setText("not counts" if table.holds_probabilities else weights.cases_text(table))
        self._effective_row.setVisible(table.weighting is not None)
        if table.weighting:
            self.effective_size.setText(weights.effective_size_text(table))
            self._effective_row.setToolTip(widgets.tooltip(weights.weighting_text(table)))
