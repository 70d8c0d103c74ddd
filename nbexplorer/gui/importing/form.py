"""The list of settings at the left of an import dialog."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QPushButton, QSpinBox, QWidget

from nbexplorer.gui import widgets

AUTOMATIC = "Automatic"


class SettingsForm(QWidget):
    """Labelled controls, each shown only where it applies. `changed` follows every change that the user makes."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._rows = QFormLayout(self, horizontalSpacing=10, verticalSpacing=6)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def add(self, control: QWidget, tip: str = "", label: str | QWidget | None = None) -> None:
        """Add a row. Its label is the control's accessible name, unless another is given."""
        control.setToolTip(widgets.tooltip(tip))
        if isinstance(control, QCheckBox):
            self._rows.addRow(control)
            control.clicked.connect(self.changed)
            return
        if isinstance(control, QPushButton):
            self._rows.addRow(control)
            return
        self._rows.addRow(control.accessibleName() if label is None else label, control)
        if isinstance(control, widgets.Choice):
            control.activated.connect(self.changed)
        elif isinstance(control, widgets.Field):
            control.textEdited.connect(self.changed)

    def add_section(self, title: str) -> QWidget:
        heading = widgets.label(title, "section")
        heading.setContentsMargins(0, 8 if self._rows.rowCount() else 0, 0, 0)
        self._rows.addRow(heading)
        return heading

    def show_row(self, control: QWidget, visible: bool = True) -> None:
        self._rows.setRowVisible(control, visible)


class NamedChoice:
    """A setting that is chosen by name from a list. Under “Other…” any value can be typed."""

    def __init__(
        self, form: SettingsForm, name: str, values: Mapping[str, str | None], current: str | None, example: str
    ) -> None:
        self._form, self._values = form, list(values.values())
        self.choice = widgets.Choice(name, [*values, "Other…"])
        self.other = widgets.Field(f"Other {name.lower()}", example)
        if current in self._values:
            self.choice.setCurrentIndex(self._values.index(current))
        else:
            self.choice.setCurrentIndex(len(self._values))
            self.other.setText(current)
        self.choice.activated.connect(lambda: self.show(True))
        form.add(self.choice)
        form.add(self.other, label="")

    @property
    def value(self) -> str | None:
        if self._is_other:
            return self.other.text().strip() or None
        return self._values[self.choice.currentIndex()]

    def show(self, visible: bool) -> None:
        self._form.show_row(self.choice, visible)
        self._form.show_row(self.other, visible and self._is_other)

    @property
    def _is_other(self) -> bool:
        return self.choice.currentIndex() == len(self._values)


def plain_spin(name: str, low: int, high: int, value: int, changed: Callable[[], object]) -> QSpinBox:
    """A spin box for a form, whose label already names it."""
    spin = widgets.spin(name, low, high, value, changed)
    spin.setPrefix("")
    return spin
