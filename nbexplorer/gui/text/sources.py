"""Where corpora come from: typing, the samples, files and folders."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui.files import recent
from nbexplorer.gui.files.commands import Files
from nbexplorer.gui.importing.corpus_dialog import CorpusDialog
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.sheets import TextSheet
from nbexplorer.gui.widgets import dialogs
from nbexplorer.io.corpora.options import CorpusOptions, CorpusReading
from nbexplorer.io.corpora.reader import read_corpus
from nbexplorer.io.project.text import TextPart
from nbexplorer.io.samples import TextSample, text_samples
from nbexplorer.io.tables import ReadError


class CorpusFiles(QObject):
    begun = Signal()  # an empty corpus is waiting to be typed
    imported = Signal()

    def __init__(self, parent: QWidget, store: Store[TextStudy], files: Files) -> None:
        super().__init__(parent)
        self._parent, self._store, self._files = parent, store, files
        self.samples = text_samples().values()
        store.opened.connect(self._stop_reading)

    @property
    def reading(self) -> CorpusReading:
        """The corpus as it is now, with how it was read, if it was."""
        corpus, reading = self._store.study.corpus, self._files.corpus_reading
        return replace(reading, corpus=corpus) if reading else CorpusReading(corpus, (), CorpusOptions())

    def new(self) -> None:
        note = "Type a label, Tab, and the text; Tab again starts the next document. Or paste from a spreadsheet."
        if self._files.replace_text(TextPart(TextStudy(Corpus(("",), ("",))), "Untitled", note)):
            self.begun.emit()

    def open_sample(self, sample: TextSample) -> None:
        self._files.replace_text(sample.part)

    def import_again(self) -> None:
        path, reading = self._files.corpus_source, self._files.corpus_reading
        if path and reading:
            self._ask(path, reading.chosen)
        elif chosen := dialogs.choose_to_open(self._parent, "Open with settings", []):
            self._ask(chosen, CorpusOptions())

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._parent, "Open a folder with a sub-folder for each class"):
            self.open(Path(name))

    def open(self, path: Path, encoding: str | None = None) -> None:
        """The dialog comes up after a guess that could be wrong, or after an error that a setting could mend."""
        options = CorpusOptions(encoding=encoding)

        def done(reading: CorpusReading) -> None:
            if reading.is_doubtful:
                self._ask(path, options, reading)
            else:
                self._show(reading, path)

        def failed(error: InputError) -> None:
            if isinstance(error, ReadError) and error.flag:
                self._ask(path, options)
            else:
                dialogs.report(self._parent, f"Can't open {path.name}", error)

        work = partial(read_corpus, path, options)
        self._store.worker.start(self, f"Reading {path.name}…", work, done, failed, urgent=True)

    def _ask(self, path: Path, options: CorpusOptions, reading: CorpusReading | None = None) -> None:
        dialog = CorpusDialog(self._parent, self._store.worker, path, options, TextSheet("Preview"), reading)
        if dialogs.run(dialog) and dialog.reading:
            self._show(dialog.reading, path)

    def _show(self, reading: CorpusReading, path: Path) -> None:
        note = "\n".join(notice.text for notice in reading.notices)
        if self._files.replace_text(TextPart(TextStudy(reading.corpus), path.name, note), path, reading):
            recent.remember(path, in_text=True)
            self.imported.emit()

    def _stop_reading(self) -> None:
        self._store.worker.drop(self)  # a file still being read must not replace what was opened since
