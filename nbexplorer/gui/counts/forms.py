"""The forms that make a table and change its variables and values."""

from collections.abc import Callable

from PySide6.QtWidgets import QFormLayout, QGridLayout, QWidget

from nbexplorer.core import edits
from nbexplorer.core.errors import InputError
from nbexplorer.core.numbers import size_text
from nbexplorer.core.table import CountTable, Variable
from nbexplorer.gui import dialogs, widgets
from nbexplorer.gui.document import Document
from nbexplorer.gui.widgets import Choice, Field
from nbexplorer.io.cells import split_list

_VALUES_HINT = "Separate values with commas; put one that has a comma in quotes."


def new_table(parent: QWidget, accept: Callable[[CountTable], object]) -> None:
    lines: list[tuple[Field, Field]] = []
    grid = QGridLayout()
    grid.setSpacing(6)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setColumnStretch(0, 1)
    grid.setColumnStretch(1, 2)
    grid.addWidget(widgets.label("Variable", "section"), 0, 0)
    grid.addWidget(widgets.label("Values", "section"), 0, 1)
    size = widgets.label(role="muted", wrap=True)

    def add_line(name: str = "", values: str = "") -> None:
        line = Field(f"Variable {len(lines) + 1}", "Name"), Field(f"Values of variable {len(lines) + 1}", "yes, no")
        previous = lines[-1][1] if lines else None
        lines.append(line)
        for place, (field, text) in enumerate(zip(line, (name, values), strict=True)):
            field.setText(text)
            field.textEdited.connect(edited)
            grid.addWidget(field, len(lines), place)
            if previous:
                QWidget.setTabOrder(previous, field)
            previous = field

    def table() -> CountTable:
        variables: list[Variable] = []
        for name, values in lines:
            if name.text().strip() or values.text().strip():
                taken = [variable.name for variable in variables]
                variables.append(edits.new_variable(name.text(), split_list(values.text()), taken))
        return edits.new_table(variables)

    def edited() -> None:
        if any(field.text() for field in lines[-1]):  # there is always a free line
            add_line()
        try:
            made = table()
            size.setText(f"{size_text(made.configuration_count)} configurations. The last variable is the class.")
        except InputError:
            size.setText("The last variable is the class.")

    for name in ("A", "B", "Class"):
        add_line(name, "yes, no")
    edited()
    area = widgets.scrolling(widgets.holding(widgets.column(grid, None)))
    area.setMinimumHeight(200)
    hint = widgets.label(_VALUES_HINT, "muted", wrap=True)
    form = dialogs.Form(parent, "New table", "Create", lambda: accept(table()), hint, area, size)
    lines[0][0].setFocus()
    lines[0][0].selectAll()
    dialogs.run(form)


class VariableForms:
    """Each form starts on the cell given: a column, and a value of it or ""."""

    def __init__(self, parent: QWidget, document: Document) -> None:
        self._parent, self._document = parent, document

    def add_variable(self) -> None:
        name, values = Field("Name"), Field("Values", "yes, no")
        study = self._document.study
        position = len(study.table.variables) - (study.class_name == study.table.names[-1])  # the class stays last

        def add(table: CountTable) -> CountTable:
            return edits.add_variable(
                table, edits.new_variable(name.text(), split_list(values.text()), table.names), position
            )

        hint = f"{_VALUES_HINT} The counts so far go to the first value."
        self._run("Add variable", lambda: self._document.edit("add variable", add), hint, name, values)

    def rename_variable(self, column: int, _value: str) -> None:
        variable, name = self._variable(column), Field("New name")
        _follow(variable, lambda: name.setText(variable.currentText()))

        def rename() -> None:
            study = self._document.study.with_variable_renamed(variable.currentIndex(), name.text())
            self._document.apply("rename variable", study)

        self._run("Rename variable", rename, "Queries follow the new name.", variable, name)

    def remove_variable(self, column: int, _value: str) -> None:
        variable = self._variable(column)

        def remove() -> None:
            self._document.edit("remove variable", lambda table: edits.remove_variable(table, variable.currentIndex()))

        self._run("Remove variable", remove, "Its counts are added up over its values, so the total stays.", variable)

    def add_value(self, column: int, _value: str) -> None:
        variable, name = self._variable(column), Field("New value")

        def add() -> None:
            self._document.edit("add value", lambda table: edits.add_value(table, variable.currentIndex(), name.text()))

        self._run("Add value", add, "It gets new rows with count 0.", variable, name)

    def rename_value(self, column: int, value: str) -> None:
        variable, old = self._variable_and_value(column, value)
        name = Field("New name")
        _follow(old, lambda: name.setText(old.currentText()))

        def rename() -> None:
            study = self._document.study.with_value_renamed(variable.currentIndex(), old.currentText(), name.text())
            self._document.apply("rename value", study)

        self._run("Rename value", rename, "Queries follow the new name.", variable, old, name)

    def remove_value(self, column: int, value: str) -> None:
        variable, old = self._variable_and_value(column, value)

        def remove(table: CountTable) -> CountTable:
            return edits.remove_value(table, variable.currentIndex(), old.currentText())

        hint = "The rows that have this value go too, with their counts."
        self._run("Remove value", lambda: self._document.edit("remove value", remove), hint, variable, old)

    def _variable(self, column: int) -> Choice:
        choice = Choice("Variable", self._document.study.table.names)
        choice.setCurrentIndex(column)
        return choice

    def _variable_and_value(self, column: int, current: str) -> tuple[Choice, Choice]:
        variable, value = self._variable(column), Choice("Value")
        variables = self._document.study.table.variables
        _follow(variable, lambda: value.offer(variables[variable.currentIndex()].values, current))
        return variable, value

    def _run(self, title: str, submit: Callable[[], None], hint: str, *fields: QWidget) -> None:
        layout = QFormLayout(horizontalSpacing=12, verticalSpacing=8)
        for field in fields:
            layout.addRow(field.accessibleName(), field)
        form = dialogs.Form(
            self._parent, title, title.split()[0], submit, layout, widgets.label(hint, "muted", wrap=True)
        )
        if typed := [field for field in fields if isinstance(field, Field)]:
            typed[0].setFocus()
            typed[0].selectAll()
        dialogs.run(form)


def _follow(choice: Choice, update: Callable[[], object]) -> None:
    choice.currentTextChanged.connect(lambda: update())
    update()
