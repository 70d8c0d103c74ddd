"""Where keys go: the order of Tab, Undo in a text field, and what is half typed."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)


def commit_typing() -> None:
    """Commit what is being typed in a cell or field, by taking the focus from it for a moment."""
    field = QApplication.focusWidget()
    if isinstance(field, QLineEdit) and field.isModified():
        field.clearFocus()
        heir: QWidget | None = field
        while heir and not heir.isVisible():  # a cell's editor has closed by now
            heir = heir.parentWidget()
        (heir or field).setFocus()


@contextmanager
def typing_kept() -> Iterator[None]:
    """Put back what is half typed in a cell or field, after a result that came late has redrawn it."""
    field = QApplication.focusWidget()
    if isinstance(field, QAbstractSpinBox):
        field = field.findChild(QLineEdit)
    if not (isinstance(field, QLineEdit) and field.isModified()):
        yield
        return
    text, place = field.text(), field.cursorPosition()
    yield
    field.setText(text)
    field.setCursorPosition(place)
    field.setModified(True)


def typed_in(top: QWidget) -> dict[str, str]:
    """Return the text of each box that has been typed in, by the box's name."""
    typed = {}
    for name, box in _text_boxes(top).items():
        if isinstance(box, QPlainTextEdit):
            typed[name] = box.toPlainText()
        elif box.isModified():
            typed[name] = box.text()
    return typed


def type_again(top: QWidget, typed: Mapping[str, str]) -> None:
    """Put the text into the boxes of these names, as typing it would."""
    for name, box in _text_boxes(top).items():
        text = box.toPlainText() if isinstance(box, QPlainTextEdit) else box.text()
        if typed.get(name, text) != text:
            box.selectAll()
            insert = box.insertPlainText if isinstance(box, QPlainTextEdit) else box.insert
            insert(typed[name])


def _text_boxes(top: QWidget) -> dict[str, QLineEdit | QPlainTextEdit]:
    """Those with names, and not those of its dialogs."""
    boxes: list[QLineEdit | QPlainTextEdit] = [*top.findChildren(QLineEdit), *top.findChildren(QPlainTextEdit)]
    return {box.accessibleName(): box for box in boxes if box.accessibleName() and box.window() is top.window()}


def tab_stops(top: QWidget) -> list[QWidget]:
    """Return what Tab visits inside a widget that has no parent yet, in order."""
    stops, each = [], top.nextInFocusChain()
    while each and each is not top:
        if each.focusPolicy() & Qt.FocusPolicy.TabFocus and not each.focusProxy():
            stops.append(each)
        each = each.nextInFocusChain()
    return stops


def set_tab_order(stops: Iterable[QWidget]) -> None:
    for first, second in pairwise(stops):
        QWidget.setTabOrder(first, second)


def is_undo_key(event: QEvent) -> bool:
    """Return whether the event offers a text field Undo's or Redo's key. Declining leaves it to the window."""
    keys = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
    return (
        event.type() is QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and any(map(event.matches, keys))
    )
