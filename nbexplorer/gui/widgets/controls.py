"""Labels, buttons and fields. Whatever may hold a user's text shows it as plain text."""

import html
from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QEvent, QLocale, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFrame,
    QLabel,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QWidget,
)

from nbexplorer.gui.widgets import keyboard, keys, painting
from nbexplorer.gui.widgets.layout import row
from nbexplorer.present import bidi


def tooltip(text: str) -> str:
    """Return plain text as a tooltip. Qt guesses whether a tooltip is HTML, so this makes it HTML and escapes it."""
    if not text:
        return ""
    spacing = "pre" if max(map(len, text.splitlines())) < 70 else "pre-wrap"
    return f"<p style='white-space: {spacing}'>{html.escape(bidi.for_display(text[:2000]))}</p>"


def menu_text(text: str, most: int = 60) -> str:
    """Return a user's text for a menu or a button: cut to `most` characters, and with & not marking a shortcut."""
    if len(text) > most:
        text = f"{text[: most - 1]}…"
    return bidi.for_display(text).replace("&", "&&")


class Label(QLabel):
    """Plain text, in which right-to-left names don't reorder a formula."""

    def setText(self, text: str) -> None:
        super().setText(bidi.for_display(text))

    def text(self) -> str:
        return bidi.plain(super().text())


class ItemText(QStyledItemDelegate):
    """Draws the items of a list as a `Label` draws its text. What the list holds stays plain."""

    def displayText(self, value: object, locale: QLocale | QLocale.Language) -> str:
        return bidi.for_display(str(value))


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    result = Label(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setText(text)
    result.setProperty("role", role)
    if wrap:  # one long word must not widen the window
        result.setMinimumWidth(1)
    return result


def button(text: str, clicked: Callable[[], object] | None = None, role: str = "", tip: str = "") -> QPushButton:
    result = QPushButton(text, autoDefault=False)
    result.setProperty("role", role)
    result.setToolTip(tooltip(tip))
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if clicked:
        result.clicked.connect(lambda: clicked())
    return result


def keyed_button(text: str, clicked: Callable[[], object], key: str, role: str = "") -> QPushButton:
    """Return a button that a key presses while it is in sight. Tab would take long to get to it across a table."""
    result = button(text, clicked, role, keys.name(key))
    action(result, text, clicked, key)
    return result


def toggle(text: str, toggled: Callable[[], object], tip: str = "") -> QPushButton:
    result = button(text, toggled, tip=tip)
    result.setCheckable(True)
    return result


def check(text: str, checked: bool) -> QCheckBox:
    result = QCheckBox(text)
    result.setChecked(checked)
    return result


def spin(name: str, low: int, high: int, value: int, changed: Callable[[], object]) -> QSpinBox:
    result = Spin(name, low, high, prefix=f"{name} ")
    result.setValue(value)
    result.setFixedWidth(100)
    result.valueChanged.connect(lambda: changed())
    return result


def menu_button(text: str, fill: Callable[[QMenu], object], role: str = "menu") -> QPushButton:
    result = button(text, role=role)
    result.setMenu(live_menu(QMenu(result), fill))
    return result


def live_menu(menu: QMenu, fill: Callable[[QMenu], object]) -> QMenu:
    """Have the menu filled afresh each time it opens."""

    def refill() -> None:
        for submenu in menu.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            submenu.deleteLater()
        menu.clear()
        fill(menu)

    menu.addAction("Loading…").setEnabled(False)  # macOS leaves an empty menu out of its bar, so it would never open
    menu.aboutToShow.connect(refill)
    return menu


def action(
    parent: QWidget, text: str, triggered: Callable[[], object], *shortcuts: keys.Shortcut, commits: bool = True
) -> QAction:
    """Add an action to `parent`. With `commits`, text that is being typed is committed before the action runs."""
    result = QAction(text, parent)
    result.setMenuRole(QAction.MenuRole.NoRole)  # or macOS would move "Settings.csv" or "Exit poll" to its own menu
    result.setShortcuts(keys.bindings(*shortcuts))
    if commits:
        result.triggered.connect(keyboard.commit_typing)
    result.triggered.connect(lambda: triggered())
    parent.addAction(result)
    return result


def set_flag(widget: QWidget, name: str, on: bool) -> None:
    """Set a property that the style sheet looks at."""
    if bool(widget.property(name)) != on:
        widget.setProperty(name, on)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def show_text(target: QLabel, text: str) -> None:
    """Set a label's text, and hide the label while that is empty."""
    target.setText(text)
    target.setVisible(bool(text))


class PaintedLabel(QLabel):
    """A label that keeps its text and paints it itself. QLabel's own text would have the window laid out again."""

    def __init__(self, role: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self._text = ""

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def text(self) -> str:
        return self._text

    def clear(self) -> None:
        self.setText("")


class Line(PaintedLabel):
    """One line of plain text that is elided where it has no room, and then shown whole in a tooltip."""

    def __init__(self, role: str = "") -> None:
        super().__init__(role)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def minimumSizeHint(self) -> QSize:
        return QSize(20, self.fontMetrics().height())

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.ToolTip:
            self.setToolTip(tooltip(self.text()) if painting.width(self.text(), self.font()) > self.width() else "")
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            colour = self.palette().color(self.foregroundRole())
            painting.text(painter, QRectF(self.contentsRect()), self.text(), self.font(), colour, self.alignment())


class Field(QLineEdit):
    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder)
        self.setAccessibleName(name)

    def event(self, event: QEvent) -> bool:
        if keyboard.is_undo_key(event) and not self.isModified():
            return False  # with no typing to undo, the key is for the window's Undo
        return super().event(event)


class Spin(QSpinBox):
    """A box for a whole number. A typed number counts once Enter is pressed or the box is left."""

    def __init__(self, name: str, low: int, high: int, prefix: str) -> None:
        super().__init__(minimum=low, maximum=high, prefix=prefix)
        self.setAccessibleName(name)
        self.setKeyboardTracking(False)

    def event(self, event: QEvent) -> bool:
        if keyboard.is_undo_key(event) and self.cleanText() == self.textFromValue(self.value()):
            return False  # with no typing to undo, the key is for the window's Undo
        return super().event(event)


class Choice(QComboBox):
    """A drop-down list that long items don't widen."""

    def __init__(self, name: str, items: Sequence[str] = (), characters: int = 8) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        self.setMaxVisibleItems(16)
        self.setItemDelegate(ItemText(self))
        self._items: Sequence[str] = ()
        self.offer(items)

    def offer(self, items: Sequence[str], current: str | None = None) -> None:
        """Replace the items and select `current`, which by default is the item that is selected now."""
        current = self.currentText() if current is None else current
        if items != self._items:
            self._items = items
            self.clear()
            self.addItems(list(items))
        self.setCurrentIndex(items.index(current) if current in items else 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long item off in the middle of a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        control, part = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        field = QRectF(self.style().subControlRect(control, option, part, self))
        colour = self.palette().color(self.foregroundRole())
        with QPainter(self) as painter:
            self.style().drawComplexControl(control, option, painter, self)
            painting.text(painter, field, self.currentText(), self.font(), colour, elide=Qt.TextElideMode.ElideMiddle)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(400, self.view().sizeHintForColumn(0) + 24))
        super().showPopup()


class Segments(QFrame):
    """One of a few options, side by side."""

    chosen = Signal(str)

    def __init__(self, name: str, options: Iterable[str]) -> None:
        super().__init__()
        self.setObjectName("segments")
        self.buttons = {str(option): button(option) for option in options}
        group = QButtonGroup(self)
        for each in self.buttons.values():
            each.setCheckable(True)
            group.addButton(each)
        group.buttonClicked.connect(lambda clicked: self._clicked(clicked.text()))
        self.setLayout(row(*self.buttons.values(), spacing=0, margins=(2, 2, 2, 2)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.rename(name)
        self.choose(next(iter(self.buttons)))

    @property
    def current(self) -> str:
        return next(option for option, each in self.buttons.items() if each.isChecked())

    def choose(self, option: str) -> None:
        self.buttons[option].setChecked(True)

    def _clicked(self, option: str) -> None:
        self.chosen.emit(option)

    def rename(self, name: str) -> None:
        for option, each in self.buttons.items():
            each.setAccessibleName(f"{name}: {option}")
