"""The Text workspace: it lays out the panels, which meet only in the store."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.text.classifier import Classifier
from nbexplorer.core.text.corpus import LABEL
from nbexplorer.core.text.settings import TITLES
from nbexplorer.core.text.solution import CorpusFraction
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui import widgets
from nbexplorer.gui.files.commands import Files
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.classifiers import Classifiers
from nbexplorer.gui.text.handout import TextHandout
from nbexplorer.gui.text.panels.corpus.panel import CorpusPanel
from nbexplorer.gui.text.panels.message import MessagePanel
from nbexplorer.gui.text.panels.settings import LearningPanel, VocabularyPanel
from nbexplorer.gui.text.panels.solution import MessageSolution
from nbexplorer.gui.text.sources import CorpusFiles
from nbexplorer.gui.text.views.compare import WordComparisonView
from nbexplorer.gui.text.views.generate import GenerateView
from nbexplorer.gui.text.views.to_counts import ToCountsView
from nbexplorer.gui.text.views.train import TrainView
from nbexplorer.gui.text.views.validate import CorpusValidator, validate_view
from nbexplorer.gui.text.views.words import WordsView
from nbexplorer.gui.workspace.exporting import Export, Exporter, TableExport
from nbexplorer.gui.workspace.frame import Workspace, stacked
from nbexplorer.gui.workspace.scoring import Scoring
from nbexplorer.gui.workspace.status import Banner
from nbexplorer.gui.workspace.view import View
from nbexplorer.gui.workspace.views_panel import ViewsPanel
from nbexplorer.io.corpora import scoring
from nbexplorer.io.corpora.options import CorpusReading
from nbexplorer.present.documents import corpus_sheet, verdicts_sheet
from nbexplorer.present.sheet import Sheet
from nbexplorer.present.validation.costs import NO_PROBABILITIES
from nbexplorer.present.vocabulary import parameters_sheet


def _score(classifier: Classifier, trained: CorpusReading, path: Path, encoding: str | None) -> tuple[Sheet, list[str]]:
    """The scored documents of a file, with their accuracy as the sheet's note, and the notices."""
    scored = scoring.score(classifier, path, trained, encoding=encoding)
    note = ""
    if found := scored.validation:
        note = f"Accuracy on {labels.counted(len(found.rows), 'labelled document')}: {found.only.accuracy:.1%}."
        if found.costs:
            note += f" Cost: {found.scores(classifier.model.key, None)['cost']:,.10g}."
    notices = [*scored.notices(), *scored.remarks_on_accuracy()]
    if classifier.costs and not classifier.model.gives_probabilities:
        notices.append(NO_PROBABILITIES)
    return replace(scored.sheet(), note=note), notices


_SOLUTION_SHARE = 0.48  # of the middle column's height


class TextWorkspace(Workspace):
    name, help_page = "Text", "help_text.md"
    sources: CorpusFiles
    solution: MessageSolution
    counts_made = Signal(object, str)  # a CountTable and its title

    def __init__(self, store: Store[TextStudy], files: Files) -> None:
        super().__init__()
        self.store = self._store = store
        self.exporter = exporter = Exporter(self, store)
        self.sources = CorpusFiles(self, store, files)
        self._classifiers = classifiers = Classifiers(self, store)
        self.corpus, self.vocabulary, self.banner = CorpusPanel(store), VocabularyPanel(store), Banner(store)
        self.message, self.learning = MessagePanel(store, classifiers), LearningPanel(store)
        views: dict[str, Callable[[], View]] = {
            "Words": partial(WordsView, store, classifiers),
            "Train": self._train_view,
            "Validate": self._validate_view,
            "Compare": partial(WordComparisonView, store, classifiers),
            "Generate": partial(GenerateView, store, classifiers),
            "To counts": self._to_counts_view,
        }
        self.views = ViewsPanel(views, list(views), self.fill_export_menu)
        self.solution = MessageSolution(store, classifiers, exporter)
        self.grid, self.menu = self.corpus.grid, self.corpus.menu
        self.panels = [self.corpus, self.vocabulary, self.views, self.solution, self.message, self.learning]
        self.menu.addSeparator()
        widgets.action(self.menu, "Open &Folder…", self.sources.choose_folder)
        widgets.action(self, "Type a Message", self.take_focus, "Ctrl+L")
        for text, button, key in (
            ("Training Step", attrgetter("step"), "F7"),
            ("Run or Pause Training", attrgetter("play"), "F5"),
            ("Reset Training", attrgetter("reset"), "Shift+F5"),
        ):
            widgets.action(self, text, partial(self._press_in_train, button), key)
        left = stacked(self.corpus, self.vocabulary, growing=self.corpus)
        self.lay_out(left, self.banner, stacked(self.message, self.learning, growing=self.message))
        store.annotate(store.note)  # the banner is new to it

        self.solution.view.pointed.connect(self._point_at)
        self.sources.imported.connect(self.take_focus)
        self.sources.begun.connect(self._start_typing)

    def turn_to_view(self) -> None:
        super().turn_to_view()
        self.grid.light(None)
        self.learning.follow_view(self.views.current_title == "Train")

    def solution_height(self, room: int) -> int:
        return round(_SOLUTION_SHARE * room)

    def take_focus(self) -> None:
        self.message.setFocus()

    def score_file(self) -> None:
        key, trained = self._store.study.model, self.sources.reading
        try:
            classifier = self._classifiers[key]
        except InputError as error:
            self._store.said.emit(str(error))
            return
        Scoring(
            self,
            self._store.worker,
            self.exporter,
            partial(_score, classifier, trained),
            lambda rows: f"{labels.counted(rows, 'document')}, with the {TITLES[key]} classifier's prediction.",
        ).start([], trained.options.encoding)

    def exports(self) -> list[Export]:
        study = self._store.study
        exports: list[Export] = [TableExport("Corpus", partial(corpus_sheet, study.corpus))]
        if verdict := self.message.verdicts.get(study.model):
            exports.append(TableExport("Parameters", partial(parameters_sheet, verdict.classifier)))
            exports.append(TableExport("Answer", partial(verdicts_sheet, verdict.classifier, [verdict])))
        return exports

    def fill_export_menu(self, menu: QMenu) -> None:
        super().fill_export_menu(menu)
        menu.addSeparator()
        widgets.action(menu, "&Handout as PDF…", lambda: self.form("Handout").run())

    @property
    def steps_in_sight(self) -> int | None:
        """How many steps the Train view has taken, if that is the view in sight."""
        view = self.views.current
        return view.snapshot.steps if isinstance(view, TrainView) and view.snapshot else None

    def make_form(self, title: str) -> TextHandout:
        return TextHandout(self, self._store)

    def _train_view(self) -> View:
        view = TrainView(self._store)
        view.step_shown.connect(self.solution.show_step)
        return view

    def _validate_view(self) -> View:
        validator = CorpusValidator(self._store, self._classifiers, lambda: self.sources.reading)
        validator.message_opened.connect(partial(self.unfold, self.right))
        validator.pointed.connect(self.grid.light)
        return validate_view(validator)

    def _to_counts_view(self) -> ToCountsView:
        view = ToCountsView(self._store)
        view.sent.connect(self.counts_made)
        return view

    def _press_in_train(self, button: Callable[[TrainView], QPushButton]) -> None:
        self.views.turn_to("Train")
        button(cast(TrainView, self.views.current)).click()

    def _start_typing(self) -> None:
        self.grid.setFocus()
        self.grid.go_to(0, LABEL)

    def _point_at(self, fraction: object) -> None:
        self.grid.light(fraction.documents() if isinstance(fraction, CorpusFraction) else None)
        self._store.said.emit(fraction.about if isinstance(fraction, CorpusFraction) else "")
