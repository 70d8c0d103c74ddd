"""Controls made from the declarations of settings. Each shows its setting, and changes it as an undo step."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QSizePolicy, QSpinBox, QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import exact_text, parse_count
from nbexplorer.core.models.declarations import Bounded, OneOf, Place, PseudoCount, Setting, Switch, Typed, declared
from nbexplorer.gui import widgets
from nbexplorer.gui.state.store import Store

_MOST_SEGMENTS = 3


class Controls(QObject):
    """Makes the controls for one `group` of the study's settings, such as "training"."""

    refused = Signal(str)

    def __init__(self, parent: QWidget, store: Store[Any], group: str) -> None:
        super().__init__(parent)
        self._store, self._group = store, group
        self._class: type = type(getattr(store.study, group))
        self.made: dict[str, QWidget] = {}  # by the names of their settings
        self._show: dict[str, Callable[[Any], object]] = {}
        store.changed.connect(self._refresh)

    def form(self, **notes: QWidget) -> QGridLayout:
        """Return a grid with a control for each setting of the panel that has none yet. Ticks come last.

        Each of the `notes` goes under the setting of its name.
        """
        wanted = [each for name, each in declared(self._class, Place.PANEL).items() if name not in self.made]
        lines: list[list[QWidget]] = []
        for setting in sorted(wanted, key=lambda each: isinstance(each.type, Switch)):
            control = self._control(setting)
            if lines and len(lines[-1]) == 1 and _fit_side_by_side(lines[-1][0], control):
                lines[-1].append(control)
            else:
                lines.append([control])
        for name, note in notes.items():
            lines.insert(1 + next(at for at, line in enumerate(lines) if self.made[name] in line), [note])
        return _grid(lines)

    def check(self, name: str) -> QCheckBox:
        setting = declared(self._class)[name]
        box = QCheckBox(setting.label)
        box.clicked.connect(lambda on: self.set(name, on))
        self._bind(box, setting, box.setChecked)
        return box

    def spin(self, name: str) -> QSpinBox:
        """Return a box for a whole number, which shows its label before the number."""
        setting = declared(self._class)[name]
        assert isinstance(setting.type, Bounded)
        low, high = int(setting.type.low), int(setting.type.high)
        box: QSpinBox = widgets.spin(setting.label, low, high, low, lambda: self.set(name, box.value(), merge=True))
        box.setSpecialValueText(setting.type.zero)
        self._bind(box, setting, box.setValue)
        return box

    def field(self, name: str) -> widgets.Field:
        setting = declared(self._class)[name]
        assert isinstance(setting.type, Typed)
        line = widgets.Field(setting.label, setting.type.example)

        def typed() -> None:
            try:
                if line.isModified():
                    self.set(name, line.text().strip())
            except InputError as error:  # the text stays, to be mended
                self.refused.emit(str(error))

        line.editingFinished.connect(typed)
        self._bind(line, setting, line.setText)
        return line

    def set(self, name: str, value: Any, merge: bool = False) -> None:
        study = self._store.study
        group: Any = replace(getattr(study, self._group), **{name: value})
        action = f"change {declared(self._class)[name].label.lower()}"
        self._store.apply(action, replace(study, **{self._group: group}), merge)

    def _control(self, setting: Setting) -> QWidget:
        match setting.type:
            case Switch():
                return self.check(setting.name)
            case OneOf(options=options):
                return self._segments(setting, {title: key for key, title in options.items()})
            case Bounded(low, high, whole=True) if high - low < _MOST_SEGMENTS:
                return self._segments(setting, {str(each): each for each in range(int(low), int(high) + 1)})
            case Bounded(whole=True):
                box = self.spin(setting.name)
                box.setPrefix("")
                return box
            case Bounded():
                return self._number(setting, float, setting.type.text)
            case PseudoCount():
                return self._number(setting, Fraction, exact_text)
        raise NotImplementedError(f"{setting.name} needs a control of its own, and so is not for Place.PANEL")

    def _number(self, setting: Setting, kind: type, text: Callable[[Any], str]) -> widgets.Field:
        line = widgets.Field(setting.label)

        def typed() -> None:
            try:
                if line.isModified():
                    self.set(setting.name, kind(parse_count(line.text(), setting.noun or setting.label.lower())))
            except InputError as error:
                self.refused.emit(str(error))
            self._refresh()

        line.editingFinished.connect(typed)
        self._bind(line, setting, lambda value: line.setText("" if value is None else text(value)))
        return line

    def _segments(self, setting: Setting, options: dict[str, Any]) -> widgets.Segments:
        """`options` maps what each button says to the value that it sets."""
        segments, texts = widgets.Segments(setting.label, options), {value: text for text, value in options.items()}
        segments.chosen.connect(lambda text: self.set(setting.name, options[text]))
        self._bind(segments, setting, lambda value: segments.choose(texts[value]))
        return segments

    def _bind(self, widget: QWidget, setting: Setting, show: Callable[[Any], object]) -> None:
        widget.setAccessibleName(setting.label)
        widget.setToolTip(widgets.tooltip(setting.about))
        self.made[setting.name], self._show[setting.name] = widget, show
        self._refresh()

    def _refresh(self) -> None:
        values = getattr(self._store.study, self._group)
        for name, show in self._show.items():
            with QSignalBlocker(self.made[name]):
                show(getattr(values, name))


def _fit_side_by_side(first: QWidget, second: QWidget) -> bool:
    if isinstance(first, widgets.Segments) or isinstance(second, widgets.Segments):
        return False
    return isinstance(first, QCheckBox) == isinstance(second, QCheckBox)


def _grid(lines: list[list[QWidget]]) -> QGridLayout:
    """Return a grid with one or two controls on each line. A tick names itself, and any other follows its label."""
    grid = QGridLayout()
    grid.setHorizontalSpacing(8)
    grid.setVerticalSpacing(4)
    for line, controls in enumerate(lines):
        if isinstance(controls[0], QCheckBox | QLabel):
            grid.addLayout(widgets.row(controls[0], None, *controls[1:]), line, 0, 1, 4)
            continue
        for place, control in enumerate(controls):
            control.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            control.setMinimumWidth(68 if len(controls) > 1 else 130)
            control.setMaximumWidth(400)
            grid.addWidget(widgets.label(control.accessibleName()), line, 2 * place)
            grid.addWidget(control, line, 2 * place + 1, 1, 1 if len(controls) > 1 else 3)
            grid.setColumnStretch(2 * place + 1, 1)
    return grid
