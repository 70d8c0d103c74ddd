"""The Validate view: the held-out scores, and under them one page at a time."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.uncertainty import USUAL_LEVEL
from nbexplorer.core.study.state import Study
from nbexplorer.core.validation import differences
from nbexplorer.core.validation.cross_validation import Validation
from nbexplorer.core.validation.held_out_file import HeldOutFile
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.views.validate.curves import LearningPage, RocPage
from nbexplorer.gui.counts.views.validate.decisions import ConfusionPage, DecisionPage, ErrorsPage
from nbexplorer.gui.counts.views.validate.features import FeaturesPage
from nbexplorer.gui.counts.views.validate.page import ValidatePage
from nbexplorer.gui.counts.views.validate.runs import RunsPage
from nbexplorer.gui.counts.views.validate.trials import Trials, ValidationRequest
from nbexplorer.gui.state.live import WORKING, Live
from nbexplorer.gui.widgets import painting
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.gui.workspace.exporting import TableExport
from nbexplorer.gui.workspace.validation.held_out import HeldOutButton
from nbexplorer.gui.workspace.validation.pages import PageSwitch
from nbexplorer.gui.workspace.view import View
from nbexplorer.io import scoring
from nbexplorer.io.tables import SUFFIXES, ReadOptions
from nbexplorer.present import features, network

_IN_SIGHT = 3  # the other pages are in a menu


class ValidateView(View):
    def __init__(
        self, document: Document, options: Callable[[], ReadOptions], show_evidence: Callable[[], None]
    ) -> None:
        """`options` are those to read a test file with, and `show_evidence` turns to the Evidence view."""
        super().__init__("page", "scores")
        self._document, self._options, self._trials = document, options, Trials()
        self._found: Validation | None = None
        self._notices: list[str] = []
        self._reason = WORKING  # why there is no validation
        self.folds = widgets.spin("Folds", 2, limits.FOLDS, document.study.settings.folds, self._deal)
        self.seed = widgets.spin("Seed", 0, limits.SETTING, document.study.settings.seed, self._deal)
        self.test_file = HeldOutButton(document.worker, SUFFIXES, self._reading)
        self.file_name = widgets.Line("muted")
        self.file_name.setAlignment(painting.CENTRE)
        self.intervals = widgets.check("Intervals", False)
        self.intervals.setToolTip(widgets.tooltip("Show how far each accuracy could be off, and what may be noise."))
        self.scores = SheetView("Held-out scores", compact=True)
        self.scores.show_every_row()

        first = ConfusionPage(document)
        self.confusion = first.confusion
        self.roc, self.learning = RocPage(document), LearningPage(document)
        self.features, self.runs = FeaturesPage(document), RunsPage(document, self._trials)
        self.decision, self.errors = DecisionPage(document), ErrorsPage(document)
        self._pages: dict[str, ValidatePage] = {
            "Confusion": first,
            "ROC and calibration": self.roc,
            "Learning curves": self.learning,
            "Features": self.features,
            "Costs": self.decision,
            "Errors": self.errors,
            "Earlier runs": self.runs,
        }
        self.pages = PageSwitch(list(self._pages)[:_IN_SIGHT], list(self._pages)[_IN_SIGHT:])
        self._stack = QStackedWidget()
        for page in self._pages.values():
            self._stack.addWidget(page)
            page.offered.connect(self._offer_page)
        held = widgets.holding(widgets.column(self.folds, self.seed, self.file_name, self.test_file, None, spacing=3))
        held.setFixedWidth(self.folds.width())
        body = widgets.column(widgets.row(self.pages, None, self.intervals), self._stack)
        self.lay_out([self.scores, held], widgets.holding(body))

        Live(self, document, self._request, self._draw, self._blank, slow=True)
        self.pages.chosen.connect(self._turn_to)
        self.errors.case_opened.connect(show_evidence)
        self.test_file.chosen.connect(self._test_on)
        self.intervals.clicked.connect(self._switch_intervals)
        document.opened.connect(self.test_file.stop)
        document.opened.connect(partial(self.scores.show_sheet, None))
        document.changed.connect(self._follow)
        self._follow()
        self._turn_to(self.pages.current)

    @property
    def _page(self) -> ValidatePage:
        return self._pages[self.pages.current]

    def _request(self, study: Study) -> partial[tuple[Validation, list[str]]]:
        return partial(self._trials.validate, ValidationRequest.of(study))

    def _deal(self) -> None:
        study = self._document.study
        settings = replace(study.settings, folds=self.folds.value(), seed=self.seed.value())
        self._document.apply("change the folds", replace(study, settings=settings), merge=True)

    def _follow(self) -> None:
        study = self._document.study
        file = study.test_file
        for box, number in ((self.folds, study.settings.folds), (self.seed, study.settings.seed)):
            box.setVisible(file is None)
            with QSignalBlocker(box):
                box.setValue(number)
        widgets.show_text(self.file_name, file.name if file else "")
        self.test_file.show_file(file.name if file else None)
        self.intervals.setChecked(study.interval is not None)
        if self.isVisible():
            self._show_scores()

    def showEvent(self, event: QShowEvent) -> None:
        """The chosen model, or the level of the intervals, may have changed while another view was in front."""
        self._show_all()

    def _turn_to(self, title: str) -> None:
        widgets.show_page(self._stack, self._pages[title])
        self._show_all()

    def _draw(self, result: tuple[Validation, list[str]]) -> None:
        self._found, self._notices = result
        self._show_all()

    def _blank(self, reason: str) -> None:
        self._found, self._reason = None, reason
        for page in self._pages.values():  # those out of sight too, or each would keep a validation in memory
            page.show_reason(reason)
        self._show_all()

    def _show_all(self) -> None:
        self._show_scores()
        if self._found:
            self._page.show_validation(self._found)
        else:
            self._page.show_reason(self._reason)
        self._offer_page()

    def _offer_page(self) -> None:
        self.offer("page", self._page.caption, *self._page.exports)

    def _show_scores(self) -> None:
        found, level = self._found, self._document.study.interval
        if found is None:
            self.scores.dim_models(self._document.study.models)
            self.offer("scores", self._reason)
            return
        self.scores.show_sheet(found.brief_sheet(level))
        exports = [
            TableExport("Held-out Scores", partial(found.sheet, level)),
            TableExport("Confusion Matrices", found.confusion),
        ]
        if level and len(found.predictions) > 1:
            exports.append(TableExport("Differences", partial(differences.sheet, found.predictions, level)))
        self.offer("scores", " ".join(filter(None, self._sentences(found))), *exports)

    def _sentences(self, found: Validation) -> list[str]:
        """What to say of the scores. The pages in the menu have much to say themselves, so there it is little."""
        study, sentences = self._document.study, []
        if study.test_file and self._page in (self.learning, self.features):
            sentences.append(f"This page uses {study.settings.folds} folds of the table, and not the test file.")
        is_in_menu = self._page in (self.features, self.decision, self.errors, self.runs)
        if not is_in_menu:
            sentences += [found.caption(study.interval, study.model), *self._notices]
        if study.test_file is None and (self._page is self.features or not is_in_menu):
            sentences.append(features.how_they_are_validated(study.settings))
        if study.test_file is None and not is_in_menu:
            sentences.append(network.how_arcs_are_validated(study))
        return sentences

    def _reading(self, path: Path, encoding: str | None) -> Callable[[], HeldOutFile]:
        options = self._options()
        options = replace(options, encoding=encoding or options.encoding)
        return partial(scoring.take_in, path, options, self._document.study.models)

    def _test_on(self, file: HeldOutFile | None) -> None:
        self._document.apply("use a test file" if file else "use folds", replace(self._document.study, test_file=file))

    def _switch_intervals(self, on: bool) -> None:
        study = replace(self._document.study, interval=USUAL_LEVEL if on else None)
        self._document.apply("show intervals" if on else "hide intervals", study)
