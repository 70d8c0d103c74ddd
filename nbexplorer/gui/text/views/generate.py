"""The Generate view: what a Naive Bayes model takes a class's documents to be like."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex

from nbexplorer.core.basics import limits
from nbexplorer.core.text.settings import LINEAR
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui import widgets
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.classifiers import Classifiers
from nbexplorer.gui.text.controls import ClassChoice
from nbexplorer.gui.text.sheets import TextSheet
from nbexplorer.gui.workspace.exporting import TableExport
from nbexplorer.gui.workspace.view import View
from nbexplorer.present.documents import generate
from nbexplorer.present.sheet import Sheet


class GenerateView(View):
    has_solution = True

    def __init__(self, store: Store[TextStudy], classifiers: Classifiers) -> None:
        super().__init__()
        self._store = store
        self.source = ClassChoice("The class to draw documents from", store)
        self.table = TextSheet("Random documents", compact=False)
        live = classifiers.follow(
            self,
            lambda study: partial(generate, classifiers[study.generative], self.source.label, self.seed.value()),
            self._draw,
            self._blank,
        )
        self.seed = widgets.spin("Seed", 0, limits.SETTING, 0, live.refresh)
        again = widgets.button("Draw again", self.seed.stepUp)
        self.lay_out([self.source, self.seed, again, None], self.table)
        self.setMinimumHeight(190)  # room for a few documents above a caption of three lines
        self.source.activated.connect(live.refresh)
        store.changed.connect(self._show_caption)
        self.table.clicked.connect(self._classify)
        self.table.activated.connect(self._classify)

    def _draw(self, sheet: Sheet) -> None:
        self.table.show_sheet(sheet)
        self._show_caption()

    def _show_caption(self) -> None:
        if (sheet := self.table.sheet) is None:
            return
        caption = f"{sheet.note} Click one to classify it."
        if self._store.study.model == LINEAR:
            caption = f"A linear classifier can't generate documents. {caption}"
        self.offer("documents", caption, TableExport.of("Random Documents", sheet))

    def _blank(self, reason: str) -> None:
        self.table.show_message(reason)
        self.offer("documents", "")

    def _classify(self, cell: QModelIndex) -> None:
        if self.table.sheet is not None:
            text = self.table.sheet.columns[0].text(cell.row())[: limits.MESSAGE]
            self._store.apply("classify document", replace(self._store.study, message=text))
