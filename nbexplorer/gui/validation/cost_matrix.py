"""The cost of each mistake, to type over, for a class with more than two values."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.gui.widgets.sheet_view import SheetModel, SheetView
from nbexplorer.gui.widgets.tables import Index
from nbexplorer.present.validation.costs import cost_sheet

_EDIT = Qt.ItemDataRole.EditRole


class _CostsModel(SheetModel):
    typed = Signal(str, str, str)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() else flags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == _EDIT and self.sheet:
            return self.sheet.columns[index.column()].in_full(index.row())
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        if self.sheet and value != self.data(index, _EDIT):
            classes = self.sheet.columns[0].cells
            self.typed.emit(classes[index.row()], classes[index.column() - 1], value)
        return True


class CostMatrix(SheetView):
    typed = Signal(str, str, str)  # the actual class, the predicted one, and the text

    def __init__(self) -> None:
        model = _CostsModel()
        super().__init__("Costs of mistakes", compact=True, model=model)
        model.typed.connect(self.typed)

    def show_costs(self, costs: Costs, classes: Sequence[str]) -> None:
        try:
            sheet = cost_sheet(costs, classes)
        except InputError as error:
            self.show_message(str(error))
            return
        if self.sheet and self.sheet.columns[0].cells == classes:  # a reset would lose the current cell
            self._model.sheet = sheet
            self.viewport().update()
        else:
            self.show_sheet(sheet)
