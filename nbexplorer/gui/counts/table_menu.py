"""What the Counts panel and the Probabilities panel share: commands for the variable or value under the cursor."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QTableView, QWidget

from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.variable_forms import VariableForms


def classes_command(study: Study) -> str:
    """What the Data menu and the Model panel call the form for hidden classes."""
    has_them = study.schema.index[study.class_name] in study.schema.hidden
    return "Change Hidden Classes…" if has_them else "Find Hidden (Latent) Classes…"


class TableMenu(QMenu):
    """The Data menu, which is also the grid's context menu. `cursor` returns a column, and a value or else ""."""

    def __init__(
        self, panel: QWidget, grid: QTableView, document: Document, cursor: Callable[[], tuple[int, str]]
    ) -> None:
        super().__init__("&Data", panel)
        self._document, self._cursor = document, cursor
        grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        grid.customContextMenuRequested.connect(lambda at: self.popup(grid.viewport().mapToGlobal(at)))

    def add_at_cursor(self, text: str, command: Callable[[int, str], None]) -> QAction:
        return widgets.action(self, text, lambda: command(*self._cursor()))

    def add_use_as_class(self) -> None:
        self.add_at_cursor("Use as &Class", self._use_as_class)

    def add_value_commands(self, forms: VariableForms) -> None:
        """Add the commands for values, as a section of their own."""
        self.addSeparator()
        self.add_at_cursor("Rename Val&ue…", forms.rename_value)
        self.add_at_cursor("Mer&ge Values…", forms.merge_values)
        self.add_at_cursor("R&eorder Values…", forms.reorder_values)
        self.add_at_cursor("Rem&ove Value…", forms.remove_value)
        self.addSeparator()

    def _use_as_class(self, column: int, _value: str) -> None:
        self._document.choose_class(self._document.study.schema.names[column])
