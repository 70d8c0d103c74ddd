"""The panel with the cases. A count table shows its grid; records show their variables, with the grid a click away."""

from functools import partial
from typing import Protocol

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu, QStackedWidget

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import count_text
from nbexplorer.core.data import dates, edits, gaps
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.study.measurement_edits import with_curves
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.panels.table.filter_bar import FilterBar
from nbexplorer.gui.counts.panels.table.grid import CountsGrid
from nbexplorer.gui.counts.panels.table.variable_list import VariableList
from nbexplorer.gui.counts.table_menu import TableMenu, classes_command
from nbexplorer.gui.counts.variable_forms import ONLY_UNDO, VariableForms
from nbexplorer.gui.widgets import keys, painting
from nbexplorer.present import weights
from nbexplorer.present.variables import left_out_text

VARIABLES, ROWS = "Variables", "Rows"
_MOST_TO_BRING_BACK = 20  # in the menu


class ImportedFile(Protocol):
    """The changes to variables that need the table's file to be read again."""

    @property
    def left_out(self) -> list[str]: ...
    def can_bring_back(self, variable: Variable) -> bool: ...
    def bring_back(self, name: str) -> None: ...
    def date_part_of(self, variable: Variable) -> str | None: ...
    def take_date_part(self, variable: Variable, part: str) -> None: ...


class CountsPanel(widgets.Panel):
    page_turned = Signal()
    classes_wanted = Signal()

    def __init__(self, document: Document, sources: ImportedFile) -> None:
        super().__init__("Counts")
        self._document, self._sources = document, sources
        self._holds_records = False
        self.grid, self.variables = CountsGrid(document), VariableList(document)
        self.filter = FilterBar(document)
        self.page = widgets.Segments("Data", (VARIABLES, ROWS))
        self._title = widgets.label("Counts", "title")
        self.total, self._size = widgets.Line("strong"), widgets.Line("muted")
        for number in (self.total, self._size):
            number.setAlignment(painting.RIGHT)
        self.summary = widgets.Line("muted")  # of records
        self.effective_size = widgets.label(role="muted")
        self._effective_row = widgets.holding(
            widgets.row(widgets.label("Effective size", "muted"), None, self.effective_size, margins=(10, 2, 10, 0))
        )
        self.left_out = widgets.Paragraph("muted", most_lines=3, most_lines_if_short=1)
        self.review = widgets.menu_button("Review", self._fill_review_menu, role="link menu")
        left_out = widgets.row(self.left_out, self.review, margins=(10, 4, 6, 0))
        left_out.setStretchFactor(self.left_out, 1)
        self._left_out_row = widgets.holding(left_out)
        self._forms = VariableForms(self, document)
        self._make_menu()

        self._pages = QStackedWidget()
        self._pages.addWidget(self.grid)
        self._pages.addWidget(widgets.holding(widgets.row(self.variables, margins=(3, 0, 3, 0))))
        buttons = (
            widgets.keyed_button("+ Row", self._add_row, keys.ADD_ROW),
            widgets.keyed_button("+ Variable", self._forms.add_variable, keys.ADD_VARIABLE),
            widgets.keyed_button("+ Value", lambda: self._forms.add_value(*self._cursor()), keys.ADD_VALUE),
        )
        for button in buttons[1:]:  # their keys work in the list of variables too
            self.variables.addActions(button.actions())
        self._total_row = widgets.holding(
            widgets.row(widgets.label("Total", "strong"), self.total, margins=(10, 5, 10, 0))
        )
        self._buttons = widgets.holding(widgets.row(*buttons, None, spacing=5, margins=(10, 6, 10, 0)))
        self._summary_row = widgets.holding(widgets.row(self.summary, margins=(10, 4, 10, 4)))
        self.setLayout(
            widgets.column(
                widgets.row(self._title, self._size, self.page, margins=(10, 9, 10, 2)),
                self.filter,
                self._summary_row,
                self._pages,
                self._total_row,
                self._effective_row,
                self._buttons,
                self._left_out_row,
                spacing=0,
                margins=(0, 0, 0, 9),
            )
        )
        self.grid.horizontalHeader().setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.horizontalHeader().customContextMenuRequested.connect(self._header_menu)
        self.variables.menu_wanted.connect(self.menu.popup)
        self.page.chosen.connect(self.turn_to)
        document.changed.connect(self.refresh)
        self.show_records(False)

    @property
    def shows_rows(self) -> bool:
        return self.page.current == ROWS

    def show_records(self, holds_records: bool) -> None:
        """Arrange the panel for records, or else for a count table."""
        self._holds_records = self.grid.keeps_headings_whole = holds_records
        self.setAccessibleName("Data" if holds_records else "Counts")
        for part in (self.page, self._summary_row):
            part.setVisible(holds_records)
        self._total_row.setVisible(not holds_records)
        self.turn_to(VARIABLES if holds_records else ROWS)

    def turn_to(self, page: str) -> None:
        self.page.choose(page)
        self._pages.setCurrentIndex(0 if self.shows_rows else 1)
        self.first_stop = self.grid if self.shows_rows else self.variables
        self._buttons.setVisible(self.shows_rows)
        for command in self._row_commands:
            command.setVisible(self.shows_rows)
        self.refresh()
        self.page_turned.emit()

    def follow_cursor(self) -> None:
        """Have the menu offer what the variable under the cursor has: bins and a curve, or a date."""
        study, column = self._document.study, self._cursor()[0]
        schema = study.schema
        self._classes.setText(classes_command(study))
        self._change_bins.setVisible(column in schema.measured)
        self._curve.setVisible(column in schema.measured and schema.names[column] != study.class_name)
        self._curve.setChecked(schema.names[column] in study.settings.gaussian)
        self._date_parts.menuAction().setVisible(self._sources.date_part_of(schema.variables[column]) is not None)

    def _make_menu(self) -> None:
        forms = self._forms
        self.menu = menu = TableMenu(self, self.grid, self._document, self._cursor)
        menu.add_use_as_class()
        self._classes = widgets.action(menu, classes_command(self._document.study), self.classes_wanted.emit)
        menu.add_at_cursor("Leave Out Varia&ble…", lambda column, _: forms.remove_variable(column, self._way_back))
        menu.add_at_cursor("Re&name Variable…", forms.rename_variable)
        menu.add_at_cursor("Change &Kind…", forms.change_kind)
        self._change_bins = menu.add_at_cursor("C&hange Bins…", forms.change_bins)
        self._curve = menu.add_at_cursor("Use a Normal Curve", self._fit_or_drop_curve)
        self._curve.setCheckable(True)
        self._date_parts = widgets.live_menu(menu.addMenu("&Part of the Date"), self._fill_date_menu)
        menu.add_value_commands(forms)
        menu.add_at_cursor("Count Miss&ing as a Value", self._count_missing)
        menu.add_at_cursor("&Treat Value as Missing", self._make_missing)
        menu.addSeparator()
        self._filter_menu = widgets.live_menu(menu.addMenu("&Filter"), self.filter.fill)
        self._row_commands = [
            widgets.action(menu, "Re&move Rows", self.grid.remove_rows, "Ctrl+Shift+Backspace"),
            widgets.action(menu, "&List Missing Combinations", self._list_missing),
            widgets.action(menu, "&Sort Ascending", lambda: self._sort(descending=False)),
            widgets.action(menu, "Sort &Descending", lambda: self._sort(descending=True)),
        ]
        menu.aboutToShow.connect(self.follow_cursor)

    def _fill_date_menu(self, menu: QMenu) -> None:
        variable = self._document.study.schema.variables[self._cursor()[0]]
        for part in dates.PARTS:
            tick = widgets.action(menu, part.capitalize(), partial(self._sources.take_date_part, variable, part))
            tick.setCheckable(True)
            tick.setChecked(part == self._sources.date_part_of(variable))

    def _fill_review_menu(self, menu: QMenu) -> None:
        left_out = self._sources.left_out
        for name in left_out[:_MOST_TO_BRING_BACK]:
            widgets.action(menu, f"Bring Back {widgets.menu_text(name)}", partial(self._sources.bring_back, name))
        if len(left_out) > _MOST_TO_BRING_BACK:
            menu.addAction("File › Import Settings has the rest").setEnabled(False)

    def _way_back(self, variable: Variable) -> str:
        if not self._sources.can_bring_back(variable):
            return ONLY_UNDO
        command = "Review, under the variables," if self._holds_records else "File › Import Settings"
        return f"{command} brings it back from its file."

    def _cursor(self) -> tuple[int, str]:
        """Return the column under the cursor, and the value or else ""."""
        study, cursor = self._document.study, self.grid.currentIndex()
        table = study.table
        if not self.shows_rows:
            return table.index.get(self.variables.current_name, table.index[study.class_name]), ""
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

    def _fit_or_drop_curve(self, column: int, _value: str) -> None:
        document, study = self._document, self._document.study
        is_wanted = study.schema.names[column] not in study.settings.gaussian
        if is_wanted:
            document.said.emit("Naive Bayes and the independent model use a curve. The others keep to the bins.")
        action = "use a normal curve" if is_wanted else "count bins"
        document.attempt(lambda: document.apply(action, with_curves(study, [column], is_wanted)))

    def _count_missing(self, column: int, _value: str) -> None:
        self.grid.change("count missing as a value", lambda table: gaps.missing_as_value(table, column))

    def _make_missing(self, column: int, value: str) -> None:
        if value:
            self.grid.change("treat value as missing", lambda table: gaps.value_as_missing(table, column, value))
        else:
            self._forms.make_missing(column)

    def _sort(self, descending: bool) -> None:
        order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        self.grid.sortByColumn(max(0, self.grid.currentIndex().column()), order)

    def _header_menu(self, at: QPoint) -> None:
        header = self.grid.horizontalHeader()
        self.grid.go_to(max(0, self.grid.rowAt(0)), header.logicalIndexAt(at))
        self.menu.popup(header.mapToGlobal(at))

    def refresh(self) -> None:
        study = self._document.study
        table, cases = study.cases.table, weights.cases_text(study.cases)
        if table.filter:
            cases = f"{count_text(table.head_count)} of {weights.cases_text(study.data)}"
        self.filter.setVisible(self._holds_records or bool(study.where))
        self._filter_menu.menuAction().setVisible(study.data.has_sample_size)
        self.total.setText(count_text(table.listed_total))
        self._title.setText("Data" if self._holds_records else table.title)
        size = "not counts" if table.holds_probabilities else cases
        self._size.setText("" if self._holds_records else size)
        self.summary.setText(cases if self.shows_rows else f"{cases}. Bars: link with the class")
        left_out = self._sources.left_out if not self.shows_rows else []
        self.left_out.setText(left_out_text(left_out))
        self._left_out_row.setVisible(bool(left_out))
        self._effective_row.setVisible(table.weighting is not None)
        if table.weighting:
            self.effective_size.setText(weights.effective_size_text(table))
            self._effective_row.setToolTip(widgets.tooltip(weights.weighting_text(table)))
