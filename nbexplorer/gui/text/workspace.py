"""The Text workspace: it lays out the panels, which meet only in the store, and opens corpora."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QMenu, QPushButton

from nbexplorer.core.errors import InputError
from nbexplorer.core.text.corpus import LABEL, Corpus
from nbexplorer.core.text.settings import TITLES
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.text.verdicts import judge, verdicts_sheet
from nbexplorer.core.text.vocabulary import parameters_sheet
from nbexplorer.core.text.working import Estimate, solve
from nbexplorer.gui import dialogs, widgets
from nbexplorer.gui.exporting import Export, Exporter, TableExport
from nbexplorer.gui.files import recent
from nbexplorer.gui.files.commands import Files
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
from nbexplorer.gui.workspace import GAP, LEFT, RIGHT, Workspace, stacked
from nbexplorer.io import export
from nbexplorer.io.reading import ReadError, sheet_names
from nbexplorer.io.text.options import CorpusOptions, CorpusReading
from nbexplorer.io.text.project import TextPart
from nbexplorer.io.text.reader import read_corpus
from nbexplorer.io.text.samples import TextSample, text_samples


class TextWorkspace(Workspace):
    name, help_page = "Text", "help_text.md"
    counts_made = Signal(object, str)  # a CountTable and its title

    def __init__(self, store: Store[TextStudy], files: Files) -> None:
        super().__init__()
        self.store = self._store = store
        self.exporter = exporter = Exporter(self, store)
        self._files = files
        self._path: Path | None = None  # of the corpus, if it was read from one
        self._classifiers = classifiers = Classifiers(self, store)
        self.corpus, self.vocabulary, self.banner = CorpusPanel(store), VocabularyPanel(store), Banner(store)
        self.message, self.learning = MessagePanel(store, classifiers), LearningPanel(store)
        self.words, self.train, self.validate = WordsView(store, classifiers), TrainView(store), ValidateView(store)
        self.compare, self.generate = CompareView(store, classifiers), GenerateView(store, classifiers)
        self.to_counts = ToCountsView(store)
        views = [self.words, self.train, self.validate, self.compare, self.generate, self.to_counts]
        self.views, self.solution = ViewsPanel(views, exporter), SolutionPanel(exporter)
        self.grid, self.menus = self.corpus.grid, [menu := self.corpus.menu]
        self.panels = [self.corpus, self.vocabulary, self.views, self.solution, self.message, self.learning]
        menu.addSeparator()
        widgets.action(menu, "Open &Folder…", self._choose_folder)
        menu.addSeparator()
        widgets.action(menu, "Type a M&essage", self.take_focus, "Ctrl+L")
        for text, button, key in (
            ("Training &Step", self.train.step, "F7"),
            ("&Run or Pause Training", self.train.play, "F5"),
            ("Reset Trai&ning", self.train.reset, "Shift+F5"),
        ):
            widgets.action(menu, text, partial(self._press_in_train, button), key)
        left = stacked(self.corpus, self.vocabulary, growing=self.corpus)
        self.lay_out(left, self.banner, stacked(self.message, self.learning, growing=self.message))
        store.annotate(store.note)  # the banner is new to it

        classifiers.follow(
            self.solution,
            lambda study: partial(solve, classifiers[study.model], study.message),
            self.solution.show_solution,
            self.solution.show_message,
        )
        self.solution.view.pointed.connect(self._point_at)
        self.validate.pointed.connect(self.grid.light)
        self.to_counts.sent.connect(self.counts_made)
        self.banner.link.clicked.connect(self.import_again)
        store.opened.connect(self._forget_file)

    def turn_to_view(self) -> None:
        super().turn_to_view()
        self.grid.light(None)

    def fit_layout(self) -> None:
        self._across.setSizes([LEFT, self.window().width() - LEFT - RIGHT - 4 * GAP, RIGHT])
        self._middle.setSizes([520, 480])

    def take_focus(self) -> None:
        self.message.setFocus()

    def new(self) -> None:
        note = "Type a label, Tab, and the text; Tab again starts the next document. Or paste from a spreadsheet."
        if self._files.replace_text(TextPart(TextStudy(Corpus(("",), ("",))), "Untitled", note)):
            self.grid.setFocus()
            self.grid.go_to(0, LABEL)

    def open_sample(self, sample: TextSample) -> None:
        self._files.replace_text(sample.part())

    def import_again(self) -> None:
        if path := self._path or dialogs.choose_to_open(self, "Open a corpus with settings", []):
            self.open(path, ask=True)

    def _choose_folder(self) -> None:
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

    def score_file(self) -> None:
        """Write the chosen classifier's predictions for a file of new documents."""
        try:
            classifier = self._classifiers[self._store.study.model]
        except InputError as error:
            self._store.said.emit(str(error))
            return
        source = dialogs.choose_to_open(self, "Documents to classify", [])
        target = source and self.exporter.choose(
            f"{TITLES[self._store.study.model]} Predictions", {".csv": "CSV", ".xlsx": "Excel"}
        )
        if source and target:

            def work() -> None:
                if target.resolve() == source.resolve():
                    raise InputError(f"{source.name} is the file being read. Choose another name for the predictions.")
                new = read_corpus(source, CorpusOptions(), classifier.data.classes)
                export.save(verdicts_sheet(classifier, judge(classifier, new.corpus.texts), new.others), target)

            self.exporter.write(target, work)

    def fill_samples(self, menu: QMenu) -> None:
        for sample in text_samples().values():
            widgets.action(menu, sample.title, partial(self.open_sample, sample)).setToolTip(
                widgets.tooltip(sample.shows)
            )

    def exports(self) -> list[Export]:
        study = self._store.study
        exports: list[Export] = [TableExport("Corpus", study.corpus.sheet)]
        if verdict := self.message.verdicts.get(study.model):
            exports.append(TableExport("Parameters", partial(parameters_sheet, verdict.classifier)))
            exports.append(TableExport("Answer", partial(verdicts_sheet, verdict.classifier, [verdict])))
        return exports

    def _show(self, reading: CorpusReading, path: Path) -> None:
        note = "\n".join(notice.text for notice in reading.notices)
        if self._files.replace_text(TextPart(TextStudy(reading.corpus), path.name, note)):
            self._path = path
            recent.remember(path, in_text=True)
            self.banner.link.show()
            self.take_focus()

    def _press_in_train(self, button: QPushButton) -> None:
        self.views.tabs.setCurrentIndex(self.views.views.index(self.train))
        button.click()

    def _refuse(self, path: Path, error: InputError) -> None:
        if not isinstance(error, Cancelled):
            dialogs.ask(self, f"Can't open {path.name}", str(error))

    def _forget_file(self) -> None:
        self._path = None
        self.banner.link.hide()
        self._store.worker.drop(self)  # a file still being read must not replace what was opened since

    def _point_at(self, fraction: object) -> None:
        self.grid.light(fraction.documents() if isinstance(fraction, Estimate) else None)
        self._store.said.emit(fraction.about if isinstance(fraction, Estimate) else "")
