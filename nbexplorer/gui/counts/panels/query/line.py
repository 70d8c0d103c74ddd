"""The typed query, with completion and mistakes marked in place."""

from PySide6.QtCore import QEvent, QMimeData, QSignalBlocker, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QResizeEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QCompleter, QListView, QPlainTextEdit, QTextEdit

from nbexplorer.core.basics.errors import InputError, QueryError
from nbexplorer.core.query.completion import suggestions
from nbexplorer.core.query.parser import parse
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.widgets import keyboard, keys, theme
from nbexplorer.present import bidi


class QueryLine(QPlainTextEdit):
    """As tall as its text, up to a third of the window.

    Right-to-left names stand between invisible isolates (see `bidi`), which editing, copying and parsing skip.
    """

    problem_changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False, placeholderText="P(A=x | B=y)")
        self.setObjectName("query")
        self.setAccessibleName("Query")
        self.setToolTip(f"Type a query ({keys.name('Ctrl+L')})")
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self._fit_height)
        # A bar that comes and goes rewraps the text, which can send it away again, for ever.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.problem = ""
        self.is_unfinished = False  # the mistake is at the very end, where more typing may mend it
        self._document = document
        self._typing = False
        self._error: InputError | None = None
        self._names = QStringListModel(self)
        self.completer = QCompleter(self._names, self)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.setWidget(self)
        self._popup = QListView()
        self._popup.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.completer.setPopup(self._popup)
        self.completer.activated.connect(self._complete)
        self.textChanged.connect(self._typed)
        document.changed.connect(self._follow)

    def _fit_height(self) -> None:
        self.document().documentLayout().blockBoundingRect(self.document().firstBlock())  # which wraps it
        lines, spacing = self.document().firstBlock().lineCount(), self.fontMetrics().lineSpacing()
        self.setFixedHeight(max(1, min(lines, self.window().height() // 3 // spacing)) * spacing + 16)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_height()

    def toPlainText(self) -> str:
        return bidi.plain(super().toPlainText())

    def createMimeDataFromSelection(self) -> QMimeData:
        copied = QMimeData()
        copied.setText(bidi.plain(self.textCursor().selectedText()))
        return copied

    def event(self, event: QEvent) -> bool:
        if keyboard.is_undo_key(event):
            return False  # the window's Undo covers typing too
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter, is_escape = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter), event.key() == Qt.Key.Key_Escape
        if self._popup.isVisible() and (is_enter or is_escape or event.key() == Qt.Key.Key_Tab):
            event.ignore()  # the completer's
        elif is_enter or is_escape:
            if is_escape or not self.problem:
                self._follow()
        else:
            self._display(self.toPlainText())  # or Backspace and the arrows would stop at each isolate
            super().keyPressEvent(event)
            self._display(bidi.isolated(self.toPlainText()))
            if event.text():
                self._suggest()

    def focusNextPrevChild(self, forward: bool) -> bool:
        return not self._popup.isVisible() and super().focusNextPrevChild(forward)

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(" ".join(source.text().splitlines()))

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText() and not source.hasUrls()  # a dropped file is for the window

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        is_passing = event.reason() in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)
        if not is_passing and not (self.problem and self.toPlainText().strip()):
            self._follow()  # which writes short names in full

    def _before_cursor(self) -> str:
        cursor = self.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.Start, QTextCursor.MoveMode.KeepAnchor)
        return bidi.plain(cursor.selectedText())

    def _display(self, text: str) -> None:
        """Show the same query with other isolates, keeping the cursor, the selection and any marked mistake."""
        if text == super().toPlainText():
            return
        cursor = self.textCursor()
        anchor, position = self._characters(cursor.anchor()), self._characters(cursor.position())
        with QSignalBlocker(self):
            self.setPlainText(text)
            cursor = self.textCursor()
            cursor.setPosition(self._position(anchor))
            cursor.setPosition(self._position(position), QTextCursor.MoveMode.KeepAnchor)
            self.setTextCursor(cursor)
        self._underline()

    def _suggest(self) -> None:
        _, names = suggestions(self._before_cursor(), self._document.study.table)
        if not names:
            self._popup.hide()
            return
        self._names.setStringList(names)
        area = self.cursorRect()
        area.setWidth(min(300, self._popup.sizeHintForColumn(0) + 32))
        self.completer.complete(area)
        self._popup.setCurrentIndex(self.completer.completionModel().index(0, 0))

    def _complete(self, name: str) -> None:
        start, _ = suggestions(self._before_cursor(), self._document.study.table)
        cursor = self.textCursor()
        cursor.setPosition(self._position(start), QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(name)
        self.setTextCursor(cursor)

    def _typed(self) -> None:
        study = self._document.study
        self._display(bidi.isolated(self.toPlainText()))
        try:
            query = parse(self.toPlainText(), study.table)
        except InputError as error:
            self._mark(error)
            return
        self._typing = True
        if query != study.query:
            self._document.apply("type query", study.asking(query), merge=True)
        self._typing = False
        self._mark(None)

    def _follow(self) -> None:
        """Show the study's query, unless it has just come from here, or is being typed as a late choice arrives."""
        if self._typing or (self.hasFocus() and self._document.is_catching_up):
            return
        text = str(self._document.study.query)
        if text != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(bidi.isolated(text))
                self.moveCursor(QTextCursor.MoveOperation.End)
                self.verticalScrollBar().setValue(0)
            self._fit_height()
        self._mark(None)

    def _underline(self) -> None:
        error, marks = self._error, []
        if isinstance(error, QueryError) and error.end > error.start:
            mark = QTextEdit.ExtraSelection()
            cursor, style = self.textCursor(), QTextCharFormat()
            cursor.setPosition(self._position(error.start))
            cursor.setPosition(self._position(error.end), QTextCursor.MoveMode.KeepAnchor)
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            style.setForeground(QColor(theme.colours().error))
            mark.cursor, mark.format = cursor, style
            marks.append(mark)
        self.setExtraSelections(marks)

    def _mark(self, error: InputError | None) -> None:
        if error is None and self._error is None:
            return
        self._error = error
        self._underline()
        self.is_unfinished = isinstance(error, QueryError) and error.end >= len(self.toPlainText().rstrip())
        widgets.set_flag(self, "invalid", error is not None and not self.is_unfinished)
        if error or self.problem:
            self.problem = "" if error is None else str(error)
            self.problem_changed.emit()

    def _position(self, characters: int) -> int:
        """Return Qt's position after so many characters of the query. Qt counts isolates, and an emoji as two."""
        shown = super().toPlainText()
        ends = [0, *(at + 1 for at, character in enumerate(shown) if bidi.plain(character))]
        before = shown[: ends[min(characters, len(ends) - 1)]]
        return len(before.encode("utf-16-le", "surrogatepass")) // 2

    def _characters(self, position: int) -> int:
        """Return how many characters of the query come before one of Qt's positions."""
        units = super().toPlainText().encode("utf-16-le", "surrogatepass")[: 2 * position]
        return len(bidi.plain(units.decode("utf-16-le", "surrogatepass")))
