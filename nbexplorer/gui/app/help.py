"""The Help and About boxes."""

from PySide6.QtGui import QKeySequence, QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from nbexplorer.gui import widgets
from nbexplorer.gui.widgets import dialogs, keys, theme


def show_help(parent: QWidget, page: str) -> None:
    """Show a help page. It is not modal, so that its examples can be tried while it is open."""
    dialog = parent.findChild(QDialog, page)
    if dialog is None:
        dialog = QDialog(parent)
        dialog.setObjectName(page)
        dialog.setWindowTitle("nbexplorer help")
        text = QTextBrowser()
        text.setAccessibleName("Help")
        text.document().setDocumentMargin(18)
        text.setMarkdown(keys.with_names((theme.ASSETS / page).read_text("utf-8")))
        cursor, spacing = QTextCursor(text.document()), QTextBlockFormat()
        cursor.select(QTextCursor.SelectionType.Document)
        spacing.setTopMargin(6)
        spacing.setBottomMargin(6)
        cursor.mergeBlockFormat(spacing)
        close = widgets.row(None, widgets.button("Close", dialog.close), margins=(12, 0, 12, 10))
        dialog.setLayout(widgets.column(text, close))
        widgets.action(dialog, "Close", dialog.close, QKeySequence.StandardKey.Close, commits=False)
        dialog.resize(680, 620)
    dialog.show()
    dialog.raise_()


def show_about(parent: QWidget) -> None:
    from importlib.metadata import version

    text = f"nbexplorer {version('nbexplorer')}\n\nAn explorer for discrete probability models."
    dialogs.ask(parent, "About nbexplorer", f"{text}\n\nBuilt with Qt for Python and pyqtgraph. Set in Inter.")
