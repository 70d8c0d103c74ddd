"""The Text workspace: it lays out the panels, which meet only in the store, and opens corpora."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFileDialog, QMenu, QSplitter, QWidget

from nbexplorer.core.errors import InputError
from nbexplorer.core.text.corpus import LABEL, Corpus
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.text.verdicts import judge, verdicts_sheet
from nbexplorer.core.text.vocabulary import parameters_sheet
from nbexplorer.core.text.working import Estimate, solve
from nbexplorer.gui import dialogs, widgets
from nbexplorer.gui.exporting import Exporter, TableExport
from nbexplorer.gui.solution.panel import SolutionPanel
from nbexplorer.gui.status import Banner
from nbexplorer.gui.store import Store
from nbexplorer.gui.text.classifiers import Classifiers
from nbexplorer.gui.text.compare import CompareView
from nbexplorer.gui.text.corpus import CorpusPanel
from nbexplorer.gui.text.generate import GenerateView
from nbexplorer.gui.text.message import MessagePanel
from nbexplorer.gui.text.opening import OpenCorpus
from nbexplorer.gui.text.settings import LearningPanel, VocabularyPanel
from nbexplorer.gui.text.to_counts import ToCountsView
from nbexplorer.gui.text.train import TrainView
from nbexplorer.gui.text.validate import ValidateView
from nbexplorer.gui.text.words import WordsView
from nbexplorer.gui.views.panel import ViewsPanel
from nbexplorer.gui.worker import Cancelled
from nbexplorer.io import export
from nbexplorer.io.reading import SUFFIXES, ReadError, sheet_names
from nbexplorer.io.text.options import CorpusOptions, CorpusReading
from nbexplorer.io.text.reader import read_corpus
from nbexplorer.io.text.samples import TextSample, text_samples

_GAP, _LEFT, _RIGHT = 8, 296, 334
_FIRST = "subject_lines"


def first_study() -> TextStudy:
    return text_samples()[_FIRST].study()


class TextWorkspace(QWidget):
    counts_made = Signal(object, str)  # a CountTable and its title

    def __init__(self, store: Store[TextStudy], exporter: Exporter, may_discard: Callable[[], bool]) -> None:
        super().__init__()
        self._store, self._exporter, self._may_discard = store, exporter, may_discard
        self._path: Path | None = None  # of the corpus, if it was read from one
        self._classifiers = classifiers = Classifiers(self, store)
        self.corpus, self.vocabulary, self.banner = CorpusPanel(store), VocabularyPanel(store), Banner(store)
        self.message, self.learning = MessagePanel(store, classifiers), LearningPanel(store)
        self.words, self.train, self.validate = WordsView(store, classifiers), TrainView(store), ValidateView(store)
        self.compare, self.generate = CompareView(store, classifiers), GenerateView(store, classifiers)
        self.to_counts = ToCountsView(store)
        views = [self.words, self.train, self.validate, self.compare, self.generate, self.to_counts]
        self.views, self.solution = ViewsPanel(views, exporter), SolutionPanel(exporter)
        self.grid, self.menu = self.corpus.grid, self.corpus.menu
        self.panels: list[QWidget] = [
            self.corpus,
            self.vocabulary,
            self.views,
            self.solution,
            self.message,
            self.learning,
        ]
        self.menu.addSeparator()
        widgets.action(self.menu, "Open &Folder…", self.choose_folder)
        widgets.action(self.menu, "Open with &Options…", partial(self.choose_and_open, ask=True))
        widgets.action(self.menu, "&Classify a File…", self.classify_file)

        self._middle = _splitter("text-middle", Qt.Orientation.Vertical, {self.views: 1, self.solution: 1})
        columns = {
            _stacked(self.corpus, self.vocabulary, growing=self.corpus): 0,
            _stacked(self.banner, self._middle, growing=self._middle): 1,
            _stacked(self.message, self.learning, growing=self.message): 0,
        }
        self._across = _splitter("text-across", Qt.Orientation.Horizontal, columns)
        self.setLayout(widgets.row(self._across, margins=(_GAP, _GAP, _GAP, 0)))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click on a button commits whatever was being typed
        store.annotate(store.note)  # the banner is new to it
        self.reset_layout()

        classifiers.follow(
            self.solution,
            lambda study: partial(solve, classifiers[study.model], study.message),
            self.solution.show_solution,
            self.solution.show_message,
        )
        self.solution.view.pointed.connect(self._point_at)
        self.validate.pointed.connect(self.grid.light)
        self.to_counts.sent.connect(self.counts_made)
        self.views.tabs.currentChanged.connect(self._turn_to_view)
        self.banner.link.clicked.connect(self._open_again)
        store.opened.connect(self._forget_file)

    def reset_layout(self) -> None:
        self._across.setSizes([_LEFT, max(1280, self.width()) - _LEFT - _RIGHT - 4 * _GAP, _RIGHT])
        self._middle.setSizes([520, 480])

    def new(self) -> None:
        if self._may_discard():
            note = "Type a label, Tab, and the text; Tab again starts the next document. Or paste from a spreadsheet."
            self._store.open(TextStudy(Corpus(("",), ("",))), "Untitled", note)
            self.grid.setFocus()
            self.grid.go_to(0, LABEL)

    def open_sample(self, sample: TextSample) -> None:
        if self._may_discard():
            self._store.open(sample.study(), sample.title, sample.note)

    def choose_and_open(self, ask: bool = False) -> None:
        if path := dialogs.choose_to_open(self, "Open a corpus", list(SUFFIXES)):
            self.open(path, ask)

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Open a folder with a sub-folder for each class"):
            self.open(Path(name))

    def open(self, path: Path, ask: bool = False) -> None:
        """The dialog comes up if asked for, after a guess that could be wrong, or after an error that it could mend."""

        def work() -> tuple[list[str], CorpusReading | InputError]:
            sheets = sheet_names(path)
            try:
                return sheets, read_corpus(path, CorpusOptions())
            except InputError as error:
                if not (isinstance(error, ReadError) and error.flag):
                    raise
                return sheets, error

        def done(result: tuple[list[str], CorpusReading | InputError]) -> None:
            sheets, first = result
            if isinstance(first, CorpusReading) and not (ask or first.is_doubtful):
                self._show(first, path)
                return
            dialog = OpenCorpus(self, self._store.worker, path, sheets, first)
            if dialogs.run(dialog) and dialog.reading:
                self._show(dialog.reading, path)

        self._store.worker.start(self, f"Reading {path.name}…", work, done, partial(self._refuse, path), urgent=True)

    def classify_file(self) -> None:
        """Write the chosen classifier's predictions for a file of new documents."""
        try:
            classifier = self._classifiers[self._store.study.model]
        except InputError as error:
            self._store.said.emit(str(error))
            return
        source = dialogs.choose_to_open(self, "Documents to classify", list(SUFFIXES))
        target = source and self._exporter.choose("Predictions", {".csv": "CSV", ".xlsx": "Excel"})
        if source and target:

            def work() -> None:
                if target.resolve() == source.resolve():
                    raise InputError(f"{source.name} is the file being read. Choose another name for the predictions.")
                texts = read_corpus(source, CorpusOptions(), classifier.data.classes).corpus.texts
                export.save(verdicts_sheet(classifier, judge(classifier, texts)), target)

            self._exporter.write(target, work)

    def fill_samples(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        for sample in text_samples().values():
            widgets.action(menu, sample.title, partial(self.open_sample, sample)).setToolTip(
                widgets.tooltip(sample.shows)
            )

    def fill_export_menu(self, menu: QMenu) -> None:
        study = self._store.study
        if self.views.current.exports:
            self._exporter.fill(menu, self.views.current.exports)
            menu.addSeparator()
        exports = [TableExport("Corpus", study.corpus.sheet)]
        if verdict := self.message.verdicts.get(study.model):
            exports.append(TableExport("Parameters", partial(parameters_sheet, verdict.classifier)))
            exports.append(TableExport("Answer", partial(verdicts_sheet, verdict.classifier, [verdict])))
        self._exporter.fill(menu, exports)
        if self.solution.isVisible():
            self.solution.fill_menu(menu.addMenu("Worked Solution"))

    def _show(self, reading: CorpusReading, path: Path) -> None:
        if self._may_discard():
            notes = (notice.text for notice in reading.notices)
            self._store.open(TextStudy(reading.corpus), path.name, "\n".join(notes))
            self._path = path
            self.banner.link.show()
            self.message.setFocus()

    def _refuse(self, path: Path, error: InputError) -> None:
        if not isinstance(error, Cancelled):
            dialogs.ask(self, f"Can't open {path.name}", str(error))

    def _open_again(self) -> None:
        if self._path:
            self.open(self._path, ask=True)

    def _forget_file(self) -> None:
        self._path = None
        self.banner.link.hide()
        self._store.worker.drop(self)  # a file still being read must not replace what was opened since

    def _point_at(self, fraction: object) -> None:
        self.grid.light(fraction.documents() if isinstance(fraction, Estimate) else None)
        self._store.said.emit(fraction.about if isinstance(fraction, Estimate) else "")

    def _turn_to_view(self) -> None:
        self.solution.setVisible(self.views.current.has_solution)
        self.grid.light(None)


def _stacked(*parts: QWidget, growing: QWidget) -> QWidget:
    layout = widgets.column(*parts, spacing=_GAP)
    layout.setStretchFactor(growing, 1)
    return widgets.holding(layout)


def _splitter(name: str, orientation: Qt.Orientation, stretches: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=_GAP)
    splitter.setObjectName(name)
    for index, (widget, stretch) in enumerate(stretches.items()):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, stretch)
    return splitter
