"""The Help and About boxes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence, QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QDialog, QMessageBox, QPlainTextEdit, QTextBrowser, QWidget

from nbexplorer.gui import widgets
from nbexplorer.gui.widgets import dialogs, keys, theme

_HELP = "nbexplorer help"
_ABOUT = """An explorer for discrete probability models.

It uses Qt and Qt for Python, © The Qt Company Ltd. and others, under the GNU Lesser General Public License (LGPL), \
version 3. Plots are drawn with pyqtgraph, and the type is Inter."""


def show_help(parent: QWidget, page: str) -> None:
    _show(parent, page, _HELP, partial(_help_page, page))


def open_pages(parent: QWidget) -> list[str]:
    dialogs_in_sight = filter(QDialog.isVisible, parent.findChildren(QDialog))
    return [dialog.objectName() for dialog in dialogs_in_sight if dialog.windowTitle() == _HELP]


def show_about(parent: QWidget) -> None:
    from importlib.metadata import version

    text = f"nbexplorer {version('nbexplorer')}\n\n{_ABOUT}"
    box = QMessageBox(QMessageBox.Icon.NoIcon, "About nbexplorer", text, dialogs.Button.Ok, parent)
    licences = box.addButton("&Licences", QMessageBox.ButtonRole.ActionRole)
    box.setDefaultButton(dialogs.Button.Ok)
    box.setEscapeButton(dialogs.Button.Ok)
    dialogs.run(box)
    if box.clickedButton() is licences:
        _show(parent, "licences", "Licences", _licence_texts)


def _show(parent: QWidget, name: str, title: str, make_text: Callable[[], QWidget]) -> None:
    """Show a text in a window. It is not modal, so that Help's examples can be tried while it is open."""
    dialog = parent.findChild(QDialog, name)
    if dialog is None:
        dialog = QDialog(parent)
        dialog.setObjectName(name)
        dialog.setWindowTitle(title)
        close = widgets.row(None, widgets.button("Close", dialog.close), margins=(12, 0, 12, 10))
        dialog.setLayout(widgets.column(make_text(), close))
        widgets.action(dialog, "Close", dialog.close, QKeySequence.StandardKey.Close, commits=False)
        dialog.resize(680, 620)
    dialog.show()
    dialog.raise_()


def _help_page(page: str) -> QWidget:
    text = QTextBrowser()
    text.setAccessibleName("Help")
    text.document().setDocumentMargin(18)
    text.setMarkdown(keys.with_names((theme.ASSETS / page).read_text("utf-8")))
    cursor, spacing = QTextCursor(text.document()), QTextBlockFormat()
    cursor.select(QTextCursor.SelectionType.Document)
    spacing.setTopMargin(6)
    spacing.setBottomMargin(6)
    cursor.mergeBlockFormat(spacing)
    return text


def _licence_texts() -> QWidget:
    from nbexplorer.io import licences  # here, so that the window opens sooner

    text = QPlainTextEdit(licences.all_texts(), readOnly=True)
    text.setAccessibleName("Licences")
    text.document().setDocumentMargin(18)
    return text
