"""The Corpus panel: the documents, the size of each class, and the commands that change them."""

from collections import Counter
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.text.corpus import LABEL, TEXT, Corpus
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui import widgets
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.panels.corpus.grid import CorpusGrid
from nbexplorer.gui.widgets import keyboard, keys


class _SearchField(widgets.Field):
    entered = Signal()  # the user moves on to the documents that were found
    dismissed = Signal()

    def __init__(self) -> None:
        super().__init__("Search the documents", "Search the documents")
        self.setClearButtonEnabled(True)

    def event(self, event: QEvent) -> bool:
        return False if keyboard.is_undo_key(event) else super().event(event)  # Undo is for the documents

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.dismissed.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down):
            self.entered.emit()
        else:
            super().keyPressEvent(event)


class CorpusPanel(widgets.Panel):
    def __init__(self, store: Store[TextStudy]) -> None:
        super().__init__("Corpus")
        self._store = store
        self._shown: Corpus | None = None
        self.grid = grid = CorpusGrid(store)
        self.total = widgets.label(role="muted")
        self.search = _SearchField()
        self.search.hide()
        self.classes = widgets.Line("muted")
        self.problem = widgets.label(role="note", wrap=True)

        self.menu = menu = QMenu("&Data", self)
        widgets.action(menu, "Re&move Documents", grid.remove_rows, "Ctrl+Shift+Backspace")
        widgets.action(menu, "Classif&y This Document", self._classify)
        widgets.action(menu, "&Search Documents", self._start_search, "Ctrl+F")
        widgets.action(menu, "Go to Next &Blank", self._next_blank)
        menu.addSeparator()
        for name, column in (("&Label", LABEL), ("&Text", TEXT)):
            widgets.action(
                menu, f"Sort by {name}", partial(grid.change, "sort", partial(Corpus.sorted_by, column=column))
            )

        buttons = widgets.row(
            widgets.keyed_button("+ Document", grid.add_row, keys.ADD_ROW),
            None,
            widgets.button("Search", self._start_search, "link"),
        )
        self.setLayout(
            widgets.column(
                widgets.row(widgets.label("Corpus", "title"), None, self.total, margins=(10, 9, 10, 2)),
                widgets.row(self.search, margins=(10, 2, 10, 2)),
                grid,
                widgets.column(self.classes, self.problem, buttons, margins=(10, 6, 10, 9)),
                spacing=0,
            )
        )
        self.first_stop = grid
        grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        grid.customContextMenuRequested.connect(lambda at: menu.popup(grid.viewport().mapToGlobal(at)))
        self.search.textChanged.connect(grid.search)
        self.search.entered.connect(self._go_to_found)
        self.search.dismissed.connect(grid.end_search)
        grid.search_ended.connect(self._hide_search)
        grid.shown_changed.connect(self._count)
        store.changed.connect(self._refresh)
        self._refresh()

    def _start_search(self) -> None:
        self.search.show()
        self.search.setFocus()
        self.search.selectAll()

    def _go_to_found(self) -> None:
        if self.grid.current_row is None:
            self.grid.go_to(0, TEXT)
        self.grid.setFocus()

    def _hide_search(self) -> None:
        if self.search.hasFocus():
            self.grid.setFocus()
        self.search.clear()
        self.search.hide()

    def _count(self) -> None:
        total = len(self._store.study.corpus)
        if self.grid.wanted:
            self.total.setText(f"{self.grid.model().rowCount():,} of {total:,}")
        else:
            self.total.setText(labels.counted(total, "document"))

    def _classify(self) -> None:
        study, row = self._store.study, self.grid.current_row
        if row is None:
            self._store.said.emit("Select a document first.")
        else:
            self._store.apply("classify document", replace(study, message=study.corpus.texts[row][: limits.MESSAGE]))

    def _next_blank(self) -> None:
        corpus, current = self._store.study.corpus, self.grid.current_row
        start = 0 if current is None else current + 1
        rows = (*range(start, len(corpus)), *range(start))
        row = next((row for row in rows if not (corpus.labels[row] and corpus.texts[row])), None)
        if row is None:
            self._store.said.emit("Every document has a label and a text.")
        else:
            self.grid.end_search()
            self.grid.setFocus()
            self.grid.go_to(row, TEXT if corpus.labels[row] else LABEL)

    def _refresh(self) -> None:
        corpus = self._store.study.corpus
        if corpus is not self._shown:
            self._shown, sizes = corpus, Counter(corpus.labels)
            self._count()
            self.classes.setText("  ·  ".join(f"{name}: {sizes[name]:,}" for name in corpus.classes))
            widgets.show_text(self.problem, " ".join(corpus.remarks()))
