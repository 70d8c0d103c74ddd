"""The import dialog of the Text workspace."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.gui import widgets
from nbexplorer.gui.importing.file_settings import FileSettings
from nbexplorer.gui.importing.form import SettingsForm
from nbexplorer.gui.importing.frame import PreviewDialog
from nbexplorer.gui.state.worker import Worker
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.io.corpora.options import CorpusOptions, CorpusReading
from nbexplorer.io.corpora.reader import read_corpus
from nbexplorer.io.corpora.sources import read_rows
from nbexplorer.io.tables import ReadError
from nbexplorer.present.documents import corpus_sheet

_SHOWN = 200  # documents


class CorpusDialog(PreviewDialog):
    """`reading` is the whole corpus under the current settings. One that has just been read can be passed in."""

    def __init__(
        self,
        parent: QWidget,
        worker: Worker,
        path: Path,
        options: CorpusOptions,
        preview: SheetView,
        reading: CorpusReading | None = None,
    ) -> None:
        self._path, self._options = path, options
        self.reading = reading
        self.label, self.text = widgets.Choice("Label column"), widgets.Choice("Text column")
        self.label.activated.connect(self._choose_label)
        self.text.activated.connect(self._choose_text)
        self.keep_case = widgets.check("Keep Spam and spam apart", options.keep_case)

        settings = SettingsForm()
        settings.add_section("Documents")
        for choice in (self.label, self.text):
            settings.add(choice)
            settings.show_row(choice, False)
        settings.add(self.keep_case, "Labels that differ only in their capitals are otherwise one class")
        self.file = FileSettings(settings, path, options)
        super().__init__(parent, worker, path, settings, preview)
        self.refresh()
        self.submit_button.setFocus()

    def read(self) -> None:
        before, chosen = self._options, self.file.chosen
        self._options = replace(chosen, keep_case=self.keep_case.isChecked())
        if (chosen.sheet, chosen.separator) == (before.sheet, before.separator):  # the columns are the same ones
            self._options = replace(self._options, label=before.label, text=before.text)
        if self.reading and self.reading.chosen == self._options:
            self._show(self.reading)
        else:
            self.reading = None
            self.start(partial(read_corpus, self._path, self._options), self._show)

    def show_error(self, error: InputError) -> None:
        """Where the wrong columns were guessed, they can be chosen although there is no corpus to name them."""
        super().show_error(error)
        if isinstance(error, ReadError) and error.flag.startswith(("--label", "--text")) and not self.label.count():
            self.start(partial(_numbered_columns, self._path, self._options), self._offer_columns)

    def _offer_columns(self, names: Sequence[str]) -> None:
        for choice in (self.label, self.text):
            choice.offer(names)
            choice.setCurrentIndex(-1)
            self.settings.show_row(choice, bool(names))

    def _choose_label(self, index: int) -> None:
        """Columns go by their numbers, which outlast a change of header. One column can't be both label and text."""
        number, text = str(index + 1), self._options.text
        self._options = replace(self._options, label=number, text=None if text == number else text)

    def _choose_text(self, index: int) -> None:
        number, label = str(index + 1), self._options.label
        self._options = replace(self._options, text=number, label=None if label == number else label)

    def _show(self, reading: CorpusReading) -> None:
        self.reading, corpus = reading, reading.corpus
        self._offer_columns(reading.columns)
        self.label.setCurrentText(reading.options.label or "")
        self.text.setCurrentText(reading.options.text or "")
        self.file.show_guesses(reading.options)
        first_documents = corpus_sheet(corpus).part(np.arange(min(len(corpus), _SHOWN)), [0, 1])
        summary = f"{labels.counted(len(corpus), 'document')}, labelled {labels.listing(corpus.classes)}"
        self.show_preview(first_documents, summary, sorted(reading.notices, key=lambda notice: notice.routine))


def _numbered_columns(path: Path, options: CorpusOptions) -> list[str]:
    """Each column's number with its first cell, which may or may not be its name."""
    try:
        rows = [cells for _, cells in islice(read_rows(path, options, None).lines, _SHOWN)]
    except InputError:
        return []
    widest: list[str] = max(rows, key=len, default=[])
    return [f"{number}: {cell[:40]}" for number, cell in enumerate(widest, 1)]
