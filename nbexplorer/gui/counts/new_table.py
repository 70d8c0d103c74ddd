"""The form that lays out a new table of counts, or a new network of probabilities."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtWidgets import QGridLayout, QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import size_text
from nbexplorer.core.data import edits
from nbexplorer.core.data.schema import Schema, Variable
from nbexplorer.core.study import clicks, network_edits
from nbexplorer.core.study.first_look import first_study
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.files.commands import Files
from nbexplorer.gui.widgets import Field, dialogs
from nbexplorer.gui.workspace.frame import Workspace
from nbexplorer.io.cells.escaping import split_list
from nbexplorer.io.project import Project

VALUES_HINT = "Separate values with commas; put one that has a comma in quotes."
YES_NO = "yes, no"  # the values of a variable that is given none
FROM_COUNTS, FROM_PROBABILITIES = "From counts", "From probabilities"
_FIRST_NAMES = {FROM_COUNTS: ("A", "B", "Class"), FROM_PROBABILITIES: ("A", "B", "")}


class _Line(NamedTuple):
    name: Field
    values: Field
    parents: Field


def start_new(parent: QWidget, document: Document, files: Files, kind: str = FROM_COUNTS) -> None:
    """Show the form over the workspace, and open what the user creates, ready for its first number."""
    assert isinstance(parent, Workspace)
    studies: list[Study] = []
    dialogs.run(_NewForm(parent, kind, studies.append))
    if studies and files.replace_counts(Project(studies[0], "Untitled"), is_saved=False):
        parent.unfold(parent.right if document.study.data.is_network else parent.left)  # a narrow window folds one
        parent.grid.setFocus()
        if document.study.data.has_whole_cases:
            document.said.emit("Type the counts: Enter moves down a row.")
        else:
            document.said.emit("Type each probability as 0.9, 90% or 9/10. The last in a row fills itself in.")


class _NewForm(dialogs.Form):
    def __init__(self, parent: QWidget, kind: str, accept: Callable[[Study], object]) -> None:
        kinds = widgets.Segments("New", _FIRST_NAMES)
        grid, summary = QGridLayout(), widgets.label(role="muted", wrap=True)
        area = widgets.scrolling(widgets.holding(widgets.column(grid, None)))
        area.setMinimumHeight(200)
        hint = widgets.label(VALUES_HINT, "muted", wrap=True)
        items = (widgets.row(kinds, None), hint, area, summary)
        super().__init__(parent, "New table", "Create", lambda: accept(self._study()), *items)
        self.setMinimumWidth(500)
        self._kinds, self._grid, self._summary = kinds, grid, summary
        self._lines: list[_Line] = []
        self._parents_heading = widgets.label("Depends on", "section")
        grid.setSpacing(6)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(widgets.label("Variable", "section"), 0, 0)
        grid.addWidget(widgets.label("Values", "section"), 0, 1)
        grid.addWidget(self._parents_heading, 0, 2)
        kinds.choose(kind)
        for _ in _FIRST_NAMES[kind]:
            self._add_line()
        kinds.chosen.connect(self._show_kind)
        self._show_kind(kind)

    @property
    def _has_arcs(self) -> bool:
        return self._kinds.current == FROM_PROBABILITIES

    def _show_kind(self, kind: str) -> None:
        if not any(field.isModified() for line in self._lines for field in line):
            for line, name in zip(self._lines, _FIRST_NAMES[kind], strict=False):
                line.name.setText(name)
                line.values.setText(YES_NO if name else "")
        for widget in (self._parents_heading, *(line.parents for line in self._lines)):
            widget.setVisible(self._has_arcs)
        for column, stretch in enumerate((2, 3, 2) if self._has_arcs else (1, 2, 0)):
            self._grid.setColumnStretch(column, stretch)
        self._edited()
        self._lines[0].name.setFocus()
        self._lines[0].name.selectAll()

    def _add_line(self) -> None:
        number = len(self._lines) + 1
        line = _Line(
            Field(f"Variable {number}", "Name"),
            Field(f"Values of variable {number}", YES_NO),
            Field(f"Parents of variable {number}", "nothing"),
        )
        previous = self._lines[-1].parents if self._lines else self._kinds.buttons[FROM_PROBABILITIES]
        self._lines.append(line)
        for column, field in enumerate(line):
            field.textEdited.connect(self._edited)
            self._grid.addWidget(field, number, column)
            QWidget.setTabOrder(previous, field)
            previous = field
        line.parents.setVisible(self._has_arcs)

    def _edited(self) -> None:
        if any(field.text() for field in self._lines[-1]):  # there is always a free line
            self._add_line()
        if self._has_arcs:
            sentences = ["Name the variables that each one depends on, or draw the arcs afterwards."]
        else:
            sentences = ["The last variable is the class."]
            with suppress(InputError):  # Create will report it
                sentences.insert(0, f"{size_text(self._schema().configuration_count)} configurations.")
        if any(line.values.text().strip() and not line.name.text().strip() for line in self._lines):
            sentences.append("A line without a name is left out.")
        self._summary.setText(" ".join(sentences))

    def _named_lines(self) -> list[_Line]:
        return [line for line in self._lines if line.name.text().strip()]

    def _schema(self) -> Schema:
        variables: list[Variable] = []
        for line in self._named_lines():
            taken = [variable.name for variable in variables]
            variables.append(edits.new_variable(line.name.text(), split_list(line.values.text() or YES_NO), taken))
        if not variables:
            raise InputError("Give at least one variable a name.")
        return Schema(tuple(variables))

    def _study(self) -> Study:
        schema = self._schema()
        if not self._has_arcs:
            return Study.of(edits.new_table(schema.variables))
        arcs = [
            (parent, name)
            for name, line in zip(schema.names, self._named_lines(), strict=True)
            for parent in split_list(line.parents.text())
        ]
        study = first_study(network_edits.new_network(schema.variables, arcs))
        # An exercise asks how likely the disease is. The whole distribution would be headed by its likeliest value.
        return clicks.click(study, schema.index[study.class_name], 0)
