"""The corpus as a spreadsheet: typing, keys and the clipboard."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.text.corpus import LABEL, TEXT, Corpus
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui import widgets
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.sheets import one_line
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.gui.widgets.spreadsheet import Spreadsheet, SpreadsheetModel
from nbexplorer.gui.widgets.tables import ROOT, Index
from nbexplorer.io.cells.escaping import split_block
from nbexplorer.io.cells.sources import is_blank
from nbexplorer.present.documents import corpus_sheet

_Role = Qt.ItemDataRole
_HEADINGS = ("Label", "Text")


class _CorpusModel(SpreadsheetModel):
    corpus = Corpus()
    rows: Sequence[int] = ()  # those of the corpus that are shown, in order

    def show(self, corpus: Corpus, rows: Sequence[int]) -> None:
        are_other_rows = rows != self.rows
        if are_other_rows:
            self.beginResetModel()
        self.corpus, self.rows, self.lit = corpus, rows, None
        if are_other_rows:
            self.endResetModel()
        elif len(rows):
            self.dataChanged.emit(self.index(0, LABEL), self.index(len(rows) - 1, TEXT))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(_HEADINGS)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        row = self.rows[index.row()]
        cell = self.corpus.column(index.column())[row]
        if role == _Role.DisplayRole:
            return one_line(cell) or f"no {_HEADINGS[index.column()].lower()}"
        if role == _Role.ToolTipRole:
            return widgets.tooltip(f"Document {row + 1:,}\n{cell}")
        if role == _Role.ForegroundRole and not cell:
            return QColor(theme.colours().error)
        return cell if role == _Role.EditRole else super().data(index, role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return None
        if role == _Role.TextAlignmentRole:
            return int(painting.LEFT)
        return _HEADINGS[section] if role == _Role.DisplayRole else None


class CorpusGrid(Spreadsheet):
    """The documents, or those that a search finds. A "place" is a row on screen; a "row" is one of the corpus."""

    shown_changed = Signal()
    search_ended = Signal()

    def __init__(self, store: Store[TextStudy]) -> None:
        self._model = _CorpusModel()
        super().__init__("Documents", self._model)
        self._store = store
        self.wanted = ""
        self._is_editing_cells = False
        self.horizontalHeader().setStretchLastSection(True)
        self._model.typed.connect(self._type)
        self._show(self._model.corpus)
        store.opened.connect(self.end_search)
        store.opened.connect(self.reset)
        store.opened.connect(self.scrollToTop)
        store.changed.connect(self._refresh)
        self._refresh()

    @property
    def current_row(self) -> int | None:
        place = self.currentIndex().row()
        return None if place < 0 else self._model.rows[place]

    def search(self, wanted: str) -> None:
        """Show only the documents that have these words. The cursor stays on its document while that is shown."""
        row, column = self.current_row, self.currentIndex().column()
        self.wanted = wanted.strip()
        self._show(self._model.corpus)
        if row is not None and row in self._model.rows:
            self.go_to(self._model.rows.index(row), column)
            self.scrollTo(self.currentIndex())
        else:
            self.scrollToTop()

    def end_search(self) -> None:
        if self.wanted:
            self.search("")
        self.search_ended.emit()

    def light(self, rows: Array | None) -> None:
        """Highlight those of the corpus's rows that are shown."""
        fits = rows is not None and len(rows) == len(self._model.corpus)
        super().light(rows[np.array(self._model.rows, dtype=np.intp)] if rows is not None and fits else None)

    def change(self, action: str, edit: Callable[[Corpus], Corpus]) -> None:
        study = self._store.study
        try:
            self._store.apply(action, study.with_corpus(edit(study.corpus)))
        except InputError as error:
            self.refuse(str(error))

    def tab_past_the_end(self) -> None:
        if not self.wanted and (self._model.corpus.labels[-1] or self._model.corpus.texts[-1]):
            self.add_row()
        else:
            super().tab_past_the_end()

    def add_row(self) -> None:
        self.end_search()  # an empty document would not be found
        self.change("add document", lambda corpus: corpus.with_cells({(len(corpus), LABEL): ""}))
        self.setFocus()
        self.go_to(self._model.rowCount(), LABEL)

    def remove_rows(self) -> None:
        if rows := self._selected_rows():
            self.change("remove documents", lambda corpus: corpus.without(rows))
        else:
            self.refuse("Select a cell in each document to remove.")

    def copy(self) -> None:
        self.copy_from(partial(corpus_sheet, self._model.corpus.taking(self._model.rows)))

    def paste(self) -> None:
        """Paste at the selection or, if there is none, after the last document."""
        rows, (_, columns) = self._selected_rows(), self.selected()
        text, shown = QGuiApplication.clipboard().text(), self._model.rows

        def pasted(corpus: Corpus) -> Corpus:
            block = [cells for cells in split_block(text) if not is_blank(cells)]
            first_column = LABEL if any(len(cells) > 1 for cells in block) else TEXT
            return corpus.pasted(rows or [len(corpus)], columns[0] if columns else first_column, block, shown)

        self._edit_cells("paste", lambda corpus: self.wait_for("Pasting…", partial(pasted, corpus), text))

    def delete(self) -> None:
        """Remove the documents that are selected whole, or else empty the selected cells."""
        rows, (_, columns) = self._selected_rows(), self.selected()
        if len(columns) == len(_HEADINGS):
            self.remove_rows()
        elif columns:
            self._edit_cells("clear cells", lambda corpus: corpus.pasted(rows, columns[0], [[""]]))

    def _selected_rows(self) -> list[int]:
        return [self._model.rows[place] for place in self.selected()[0].tolist()]

    def _type(self, place: int, column: int, text: str) -> None:
        self._edit_cells("edit document", lambda corpus: corpus.with_cells({(self._model.rows[place], column): text}))

    def _edit_cells(self, action: str, edit: Callable[[Corpus], Corpus]) -> None:
        """Make an edit after which no document vanishes from under the cursor, and any new ones are in sight."""
        self._is_editing_cells = True
        try:
            self.change(action, edit)
        finally:
            self._is_editing_cells = False

    def _show(self, corpus: Corpus) -> None:
        rows: Sequence[int] = range(len(corpus))
        if self.wanted and self._is_editing_cells:
            rows = [*self._model.rows, *range(len(self._model.corpus), len(corpus))]
        elif self.wanted:
            rows = corpus.search(self.wanted)
        self.when_empty = "No document matches." if self.wanted else "No documents. Add one, or paste some."
        self._model.show(corpus, rows)
        self.shown_changed.emit()

    def _spread(self) -> None:
        """Make the column of labels as narrow as they allow, so that all spare room goes to the texts."""
        self.setColumnWidth(LABEL, min(round(sum(self._widths[:1])) + 2 * self.padding, self.width() // 3 + 20))

    def _refresh(self) -> None:
        corpus, place, column = self._store.study.corpus, self.currentIndex().row(), self.currentIndex().column()
        if corpus is not self._model.corpus:
            self._show(corpus)
            if place >= 0 and not self.currentIndex().isValid():
                self.go_to(place, column)
            shown_labels = list(corpus.classes)
            if "" in corpus.labels:
                shown_labels.append("no label")
            self.fit_columns([shown_labels])
