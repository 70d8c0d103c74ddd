"""The part of the Model panel that is there only for missing cells: how the models learn in spite of them."""

from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from nbexplorer.core.models import Models
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.state.live import WORKING, Live
from nbexplorer.gui.workspace.controls import Controls
from nbexplorer.present.fit_notices import not_asked_notice


class MissingCells(QWidget):
    changed = Signal()

    def __init__(self, panel: QWidget, document: Document, controls: Controls) -> None:
        super().__init__()
        self._document = document
        self.use_unlabelled = controls.check("use_unlabelled")
        self.note = widgets.Paragraph("muted", most_lines=5, most_lines_if_short=3)
        self.setLayout(widgets.column(self.use_unlabelled, self.note, spacing=4, margins=(6, 6, 6, 0)))
        self.hide()
        document.changed.connect(lambda: self._show(self.note.text()))
        Live(panel, document, _request, self._show, self._blank)

    @property
    def in_sight(self) -> tuple[bool, str]:
        return not self.use_unlabelled.isHidden(), self.note.text()

    def _show(self, note: str) -> None:
        study, before = self._document.study, self.in_sight
        lacks_class = study.models.class_column in study.table.with_gaps - study.schema.hidden
        self.use_unlabelled.setVisible(lacks_class)
        self.note.setText(note)
        self.note.setVisible(bool(note))
        self.setVisible(lacks_class or bool(note))
        if self.in_sight != before:  # the panel is measured only once its other parts have followed too
            QTimer.singleShot(0, self, self.changed.emit)

    def _blank(self, reason: str) -> None:
        if reason != WORKING:  # or the panel would jump at each new fit
            self._show("")


def _request(study: Study) -> partial[str]:
    return partial(_note, study.models) if study.table.with_gaps else partial(str)


def _note(models: Models) -> str:
    from nbexplorer.present.hidden_classes import em_note  # the window opens sooner without it

    return f"{not_asked_notice(models)} {em_note(models)}".strip()
