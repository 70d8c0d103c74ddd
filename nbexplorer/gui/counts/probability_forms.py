"""The forms that change the variables, values and arcs of given probabilities."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from nbexplorer.core.data import edits, graph
from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.study import network_edits
from nbexplorer.gui.counts.new_table import VALUES_HINT, YES_NO
from nbexplorer.gui.counts.variable_forms import VariableForms, follow
from nbexplorer.gui.widgets import Field
from nbexplorer.io.cells.escaping import split_list


class ProbabilityForms(VariableForms):
    remove_variable_title = "Remove variable"
    remove_variable_hint = "The tables that depend on this variable are averaged over its values."
    add_value_hint = "The new value starts with probability 0."
    remove_value_hint = "The other probabilities in each row are scaled up to add to 1."
    merge_values_hint = "Click two or more values. Their probabilities are added up."

    def add_variable(self) -> None:
        name, values, parents = Field("Name"), Field("Values", YES_NO), Field("Depends on", "nothing")

        def add(network: GivenNetwork) -> GivenNetwork:
            variable = edits.new_variable(name.text(), split_list(values.text() or YES_NO), network.names)
            columns = sorted({network.find(parent) for parent in split_list(parents.text())})
            return network_edits.add_variable(network, variable, columns)

        fields = [name, values, parents] if self._document.study.data.is_network else [name, values]
        self._run("Add variable", lambda: self._document.edit_probabilities("add variable", add), VALUES_HINT, *fields)
        parents.deleteLater()

    def choose_parents(self, column: int, _value: str) -> None:
        network = self._document.probabilities
        variable, others = self._variable(column), QListWidget()
        others.setAccessibleName("Depends on")

        def list_others() -> None:
            others.clear()
            for other, name in enumerate(network.names):
                if other != variable.currentIndex():
                    is_parent = other in network.parents[variable.currentIndex()]
                    item = QListWidgetItem(name, others)
                    item.setCheckState(Qt.CheckState.Checked if is_parent else Qt.CheckState.Unchecked)

        def choose() -> None:
            child = variable.currentText()
            items = [others.item(row) for row in range(others.count())]
            arcs = [arc for arc in graph.arcs_of(network.parents, network) if arc[1] != child]
            arcs += [(item.text(), child) for item in items if item.checkState() is Qt.CheckState.Checked]
            self._document.edit_probabilities("choose parents", lambda network: network_edits.with_arcs(network, arcs))

        follow(variable, list_others)
        hint = "The variable's table gets a row for each combination of the ticked variables' values."
        self._run("Choose parents", choose, hint, variable, others)

    def _remove_variable(self, column: int) -> None:
        self._document.edit_probabilities("remove variable", lambda given: network_edits.remove_variable(given, column))

    def _add_value(self, column: int, value: str) -> None:
        self._document.edit_probabilities("add value", lambda given: network_edits.add_value(given, column, value))

    def _remove_value(self, column: int, value: str) -> None:
        self._document.edit_probabilities(
            "remove value", lambda given: network_edits.remove_value(given, column, value)
        )

    def _merge_values(self, column: int, values: list[str], name: str) -> None:
        merged = network_edits.merge_values(self._document.probabilities, column, values, name)
        study = self._document.study.with_queries_merged(column, values, name)
        self._document.apply("merge values", study.with_data(merged))

    def _reorder_values(self, column: int, values: list[str]) -> None:
        self._document.edit_probabilities(
            "reorder values", lambda given: network_edits.reorder_values(given, column, values)
        )
