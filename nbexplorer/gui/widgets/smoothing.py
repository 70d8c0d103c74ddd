"""The control for a pseudo-count."""

from fractions import Fraction
from functools import partial

from PySide6.QtCore import QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QMenu, QSlider, QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import exact_text, parse_count
from nbexplorer.core.models.declarations import Setting, declared
from nbexplorer.core.models.settings import ALPHA, Settings
from nbexplorer.gui import widgets
from nbexplorer.gui.widgets import painting

STOPS = [Fraction(hundredths, 100) for hundredths in (0, 1, 2, 5, 10, 20, 30, 50, 75, 100, 150, 200, 300, 500)]
STOPS += map(Fraction, (10, 20, 50, 100))
_FIRST_ALPHA, _FIRST_M = Fraction(1, 2), Fraction(3)  # where each starts when it is picked from the menu


class SmoothingSlider(QObject):
    """A pseudo-count, as a slider over the usual values and a field for any other."""

    changed = Signal(object, bool)  # the value, and whether it comes from the slider
    refused = Signal(str)

    def __init__(self, parent: QObject, setting: Setting) -> None:
        super().__init__(parent)
        name, tip = setting.label, setting.about
        self._value = Fraction(0)
        self.label = self._make_label(name)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(len(STOPS) - 1)
        self.slider.setPageStep(3)
        self.slider.setAccessibleName(name)
        self.number = widgets.Field(f"{name}, as a number")
        self.number.setFixedWidth(58)
        self.number.setAlignment(painting.CENTRE)
        for widget in (self.label, self.slider, self.number):
            widget.setToolTip(widgets.tooltip(tip))
        self.slider.valueChanged.connect(lambda stop: self.changed.emit(STOPS[stop], True))
        self.number.editingFinished.connect(self._typed)

    def show_value(self, value: Fraction) -> None:
        if value == self._value and self.number.text() == exact_text(value):
            return
        self._value = value
        self.number.setText(exact_text(value))
        self.number.setCursorPosition(0)
        with QSignalBlocker(self.slider):
            self.slider.setValue(min(range(len(STOPS)), key=lambda stop: abs(STOPS[stop] - value)))

    def set_visible(self, visible: bool) -> None:
        for widget in (self.label, self.slider, self.number):
            widget.setVisible(visible or self.slider.hasFocus() or self.slider.isSliderDown())

    def _make_label(self, name: str) -> QWidget:
        return widgets.label(name)

    def _typed(self) -> None:
        try:
            self.changed.emit(parse_count(self.number.text(), "smoothing value"), False)
        except InputError as error:
            self.refused.emit(str(error))
        self.show_value(self._value)


class SmoothingMethod(SmoothingSlider):
    """α or Mitchell's m. Its label is a menu of the ways to smooth."""

    chosen = Signal(object, object)  # α, and m or None

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, declared(Settings)["alpha"])
        self._settings = Settings()

    def show_settings(self, settings: Settings) -> None:
        self._settings = settings
        setting = declared(Settings)["alpha" if settings.m_estimate is None else "m_estimate"]
        name = setting.label
        if name != self._menu_button.text():
            self._menu_button.setText(name)
            self.slider.setAccessibleName(name)
            self.number.setAccessibleName(f"{name}, as a number")
            for widget in (self.label, self.slider, self.number):
                widget.setToolTip(widgets.tooltip(setting.about))
        self.show_value(ALPHA.amount(settings))

    def _make_label(self, name: str) -> QWidget:
        self._menu_button = widgets.menu_button(name, self._fill_menu, role="link menu")
        self._menu_button.setAccessibleName("Way of smoothing")
        return self._menu_button

    def _fill_menu(self, menu: QMenu) -> None:
        alpha, m = self._settings.alpha, self._settings.m_estimate
        ways = {
            "None": (Fraction(0), None),
            "Laplace (α = 1)": (Fraction(1), None),
            "Another α": (_FIRST_ALPHA if alpha in (0, 1) else alpha, None),
            "Mitchell's m-estimate": (Fraction(0), _FIRST_M if m is None else m),
        }
        current = (alpha, None) if m is None else (Fraction(0), m)
        for text, way in ways.items():
            tick = widgets.action(menu, text, partial(self.chosen.emit, *way))
            tick.setCheckable(True)
            tick.setChecked(way == current)
