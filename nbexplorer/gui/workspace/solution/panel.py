"""The Worked solution panel."""

from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu

from nbexplorer.core.basics.formats import size_text
from nbexplorer.core.explain.notation import NOTATIONS, Notation, natural_notation, written_in
from nbexplorer.core.explain.solution import Solution
from nbexplorer.gui import widgets
from nbexplorer.gui.workspace.exporting import Exporter
from nbexplorer.gui.workspace.solution.view import SolutionView
from nbexplorer.io.export import solutions


class SolutionPanel(widgets.Panel):
    """Shows a solution, with its long steps cut short until the user asks for all of it."""

    def __init__(self, exporter: Exporter, workspace: str) -> None:
        """Each workspace remembers its own choice of notation."""
        super().__init__("Worked solution")
        self._exporter = exporter
        self._setting = f"{workspace}/notation"
        self._chosen = NOTATIONS.get(str(QSettings().value(self._setting)))
        self._solution: Solution | None = None
        self._model = widgets.Line("muted")
        self.view = SolutionView()
        self.unfold = widgets.button("Show all", self._show, "link")
        self.unfold.setCheckable(True)
        self.switch = widgets.Segments("Notation", Notation)
        self.switch.choose(self._chosen or Notation.BOTH)
        self.switch.chosen.connect(self._choose)
        self.copy_button = widgets.menu_button("Copy", self.fill_menu)
        title = widgets.label("Worked solution", "title")
        controls = (self.unfold, self.switch, self.copy_button)
        self.head = widgets.row(title, self._model, *controls, spacing=8, margins=(12, 5, 8, 1))
        self.setLayout(widgets.column(self.head, self.view, spacing=0, margins=(0, 0, 0, 3)))
        self.first_stop = self.view
        self.view.unfold_asked.connect(self.unfold.click)

    def notation_for(self, solution: Solution) -> Notation:
        return self._chosen or natural_notation(solution)

    def show_solution(self, solution: Solution) -> None:
        """Show a solution that is written in both fractions and decimals."""
        self._solution = solution
        largest = f" · largest factor: {size_text(solution.largest_factor)} entries"
        self._model.setText(solution.model + (largest if solution.largest_factor > 1 else ""))
        self.copy_button.setEnabled(True)
        self._show()

    def show_message(self, message: str) -> None:
        self._solution = None
        self._model.setText("")
        self.unfold.hide()
        self.copy_button.setEnabled(False)
        self.view.show_message(message)

    def fill_menu(self, menu: QMenu) -> None:
        for name in solutions.FORMATS:
            widgets.action(menu, f"Copy as {name}", partial(self._copy, name)).setEnabled(self._solution is not None)

    def _copy(self, name: str) -> None:
        if self._solution:
            self._exporter.copy_text(solutions.FORMATS[name](written_in(self._solution, Notation(self.switch.current))))

    def _choose(self, name: str) -> None:
        self._chosen = Notation(name)
        QSettings().setValue(self._setting, name.lower())
        self._show()

    def _show(self) -> None:
        if self._solution:
            folded = self._solution.folded()
            self.unfold.setVisible(folded != self._solution)
            self.unfold.setText("Show less" if self.unfold.isChecked() else "Show all")
            notation = self.notation_for(self._solution)
            self.switch.choose(notation)
            self.view.show_solution(written_in(self._solution if self.unfold.isChecked() else folded, notation))
