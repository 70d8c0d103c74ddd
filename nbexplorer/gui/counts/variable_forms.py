"""The forms that change a table's variables and values."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFormLayout, QListWidget, QWidget

from nbexplorer.core.data import bins, edits, gaps
from nbexplorer.core.data.schema import Variable, VariableKind
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.study.measurement_edits import with_bins_merged, with_kind, with_typed_edges
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.new_table import VALUES_HINT
from nbexplorer.gui.widgets import Choice, Field, dialogs
from nbexplorer.io.cells.escaping import split_list

ONLY_UNDO = "Only Undo brings it back."
_RENAME_HINT = "Your queries will use the new name too."
_KIND_HINT = "Ordered values take < and >, in the order that they are listed in. A measurement is counted in bins."

_NUMBERS_WILL_GO = "It will keep only its bins. Its numbers go, with any curve, and its edges can no longer be moved."


class VariableForms:
    """Each method shows a form. It starts with the given column chosen, and the given value unless that is ""."""

    remove_variable_title = "Leave out variable"
    remove_variable_hint = (
        "Rows that differ only in this variable become one, and their counts are added. No case is lost."
    )
    add_value_hint = "Rows with this value are added, with count 0."
    remove_value_hint = "The rows that have this value are removed too, with their counts."
    merge_values_hint = "Click two or more values. Their counts are added up."

    def __init__(self, parent: QWidget, document: Document) -> None:
        self._parent, self._document = parent, document

    def add_variable(self) -> None:
        name, values = Field("Name"), Field("Values", "yes, no")
        study = self._document.study
        position = len(study.table.variables)
        if study.class_name == study.table.names[-1]:
            position -= 1  # the class stays last

        def add(table: CountTable) -> CountTable:
            variable = edits.new_variable(name.text(), split_list(values.text()), table.names)
            return edits.add_variable(table, variable, position)

        hint = f"{VALUES_HINT} The cases already in the table are given the first value."
        self._run("Add variable", lambda: self._document.edit("add variable", add), hint, name, values)

    def rename_variable(self, column: int, _value: str) -> None:
        variable, name = self._variable(column), Field("New name")
        follow(variable, lambda: name.setText(variable.currentText()))

        def rename() -> None:
            study = self._document.study.with_variable_renamed(variable.currentIndex(), name.text())
            self._document.apply("rename variable", study)

        self._run("Rename variable", rename, _RENAME_HINT, variable, name)

    def change_kind(self, column: int, _value: str) -> None:
        variable, kind = self._variable(column), Choice("Kind", [each.capitalize() for each in VariableKind])
        schema, loss = self._document.study.schema, widgets.label(wrap=True)

        def chosen() -> VariableKind:
            return VariableKind(kind.currentText().lower())

        def show_loss() -> None:
            is_lossy = variable.currentIndex() in schema.measured and chosen() is not VariableKind.MEASUREMENT
            loss.setText(_NUMBERS_WILL_GO if is_lossy else "")

        def change() -> None:
            self._document.apply_edit("change kind", with_kind(self._document.study, variable.currentIndex(), chosen()))

        follow(variable, lambda: kind.setCurrentText(schema.kind_of(variable.currentIndex()).capitalize()))
        follow(kind, show_loss)
        follow(variable, show_loss)
        self._run("Change kind", change, _KIND_HINT, variable, kind, loss)

    def change_bins(self, column: int, _value: str) -> None:
        study, edges = self._document.study, Field("Edges", "18, 40, 65")
        variable = study.schema.variables[column]
        edges.setText(", ".join(map(bins.float_text, bins.edges_of(variable.values))))

        def change() -> None:
            self._document.apply("change bins", with_typed_edges(study, column, edges.text()))

        self._run("Change bins", change, f"Each edge starts a bin of {variable.name}. Its numbers are kept.", edges)

    def make_missing(self, column: int) -> None:
        variable, value = self._variable_and_value(column, "")

        def make() -> None:
            self._document.edit(
                "treat value as missing",
                lambda table: gaps.value_as_missing(table, variable.currentIndex(), value.currentText()),
            )

        self._run("Treat as missing value", make, "Its cells become empty, and their rows stay.", variable, value)

    def remove_variable(self, column: int, way_back: Callable[[Variable], str] = lambda _: ONLY_UNDO) -> None:
        variable, remark = self._variable(column), widgets.label(wrap=True)
        variables = self._document.study.schema.variables
        follow(variable, lambda: remark.setText(way_back(variables[variable.currentIndex()])))

        def remove() -> None:
            self._remove_variable(variable.currentIndex())

        self._run(self.remove_variable_title, remove, self.remove_variable_hint, variable, remark)

    def add_value(self, column: int, _value: str) -> None:
        variable, name = self._variable(column), Field("New value")

        def add() -> None:
            self._add_value(variable.currentIndex(), name.text())

        self._run("Add value", add, self.add_value_hint, variable, name)

    def rename_value(self, column: int, value: str) -> None:
        variable, old = self._variable_and_value(column, value)
        name = Field("New name")
        follow(old, lambda: name.setText(old.currentText()))

        def rename() -> None:
            from nbexplorer.core.study.hidden_edits import with_class_renamed  # the window opens sooner without it

            document = self._document
            work = partial(with_class_renamed, document.study, variable.currentIndex(), old.currentText(), name.text())
            document.apply("rename value", dialogs.wait_for(name, document.worker, "Renaming…", work))

        self._run("Rename value", rename, _RENAME_HINT, variable, old, name)

    def remove_value(self, column: int, value: str) -> None:
        variable, old = self._variable_and_value(column, value)

        def remove() -> None:
            self._remove_value(variable.currentIndex(), old.currentText())

        self._run("Remove value", remove, self.remove_value_hint, variable, old)

    def merge_values(self, column: int, _value: str) -> None:
        variable, values = self._variable_and_list(column)
        values.setSelectionMode(QListWidget.SelectionMode.MultiSelection)
        name = Field("New name")

        def chosen() -> list[str]:
            return [item.text() for item in sorted(values.selectedItems(), key=values.row)]

        def has_bins() -> bool:
            return variable.currentIndex() in self._document.study.schema.measured and bool(bins.intervals(chosen()))

        def merge() -> None:
            document, column = self._document, variable.currentIndex()
            if has_bins():
                document.apply("merge bins", with_bins_merged(document.study, column, chosen()))
            else:
                self._merge_values(column, chosen(), name.text())

        def suggest_name() -> None:
            name.setEnabled(not has_bins())  # a bin is named by its edges
            if has_bins():
                name.setText(merged.label if (merged := bins.joined(chosen())) else "")
            elif not name.isModified():
                name.setText("/".join(chosen())[:100])

        values.itemSelectionChanged.connect(suggest_name)
        self._run("Merge values", merge, self.merge_values_hint, variable, values, name)

    def reorder_values(self, column: int, _value: str) -> None:
        variable, values = self._variable_and_list(column)
        values.setDragDropMode(QListWidget.DragDropMode.InternalMove)

        def move(step: int) -> None:
            row = values.currentRow()
            if row >= 0 and 0 <= row + step < values.count():
                values.insertItem(row + step, values.takeItem(row))
                values.setCurrentRow(row + step)

        def reorder() -> None:
            self._reorder_values(variable.currentIndex(), [values.item(row).text() for row in range(values.count())])

        up = widgets.button("Move up", lambda: move(-1))
        down = widgets.button("Move down", lambda: move(1))
        sort = widgets.button("Sort", lambda: self._list_values(variable, values, alphabetical=True))
        buttons = widgets.holding(widgets.row(up, down, sort, None))
        hint = "Drag the values, or use the buttons. Cards, plots and tables follow this order."
        self._run("Reorder values", reorder, hint, variable, values, buttons)

    def _remove_variable(self, column: int) -> None:
        self._document.edit("leave out variable", lambda table: edits.remove_variable(table, column))

    def _add_value(self, column: int, value: str) -> None:
        self._document.edit("add value", lambda table: edits.add_value(table, column, value))

    def _remove_value(self, column: int, value: str) -> None:
        self._document.edit("remove value", lambda table: edits.remove_value(table, column, value))

    def _merge_values(self, column: int, values: list[str], name: str) -> None:
        self._document.apply("merge values", self._document.study.with_values_merged(column, values, name))

    def _reorder_values(self, column: int, values: list[str]) -> None:
        self._document.edit("reorder values", lambda table: edits.reorder_values(table, column, values))

    def _variable_and_list(self, column: int) -> tuple[Choice, QListWidget]:
        variable, values = self._variable(column), QListWidget()
        values.setAccessibleName("Values")
        follow(variable, lambda: self._list_values(variable, values, alphabetical=False))
        return variable, values

    def _list_values(self, choice: Choice, values: QListWidget, alphabetical: bool) -> None:
        variable = self._document.study.schema.variables[choice.currentIndex()]
        values.clear()
        values.addItems(list(variable.labels(variable.alphabetical) if alphabetical else variable.values))

    def _variable(self, column: int) -> Choice:
        choice = Choice("Variable", self._document.study.schema.names)
        choice.setCurrentIndex(column)
        return choice

    def _variable_and_value(self, column: int, current: str) -> tuple[Choice, Choice]:
        variable, value = self._variable(column), Choice("Value")
        variables = self._document.study.schema.variables
        follow(variable, lambda: value.offer(variables[variable.currentIndex()].values, current))
        return variable, value

    def _run(self, title: str, submit: Callable[[], None], hint: str, *fields: QWidget) -> None:
        layout = QFormLayout(horizontalSpacing=12, verticalSpacing=8)
        for field in fields:
            layout.addRow(field.accessibleName(), field)
        verb = title.rsplit(maxsplit=1)[0]  # "Leave out variable" gets the button "Leave out"
        form = dialogs.Form(self._parent, title, verb, submit, layout, widgets.label(hint, "muted", wrap=True))
        if typed := [field for field in fields if isinstance(field, Field)]:
            typed[0].setFocus()
            typed[0].selectAll()
        dialogs.run(form)


def follow(choice: Choice, update: Callable[[], object]) -> None:
    """Call `update` now, and whenever the choice changes."""
    choice.currentTextChanged.connect(lambda: update())
    update()
