"""The Validate view: the held-out scores, and under them one page at a time."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from nbexplorer.core.basics.uncertainty import USUAL_LEVEL
from nbexplorer.gui import widgets
from nbexplorer.gui.validation.confusion import ConfusionPage
from nbexplorer.gui.validation.costs import CostsPage
from nbexplorer.gui.validation.held_out import HeldOutButton
from nbexplorer.gui.validation.mistakes import MistakesPage
from nbexplorer.gui.validation.pages import PageSwitch, ValidatePage
from nbexplorer.gui.validation.roc import RocPage
from nbexplorer.gui.validation.validator import Validator
from nbexplorer.gui.workspace.controls import Controls
from nbexplorer.gui.workspace.exporting import TableExport
from nbexplorer.gui.workspace.view import View

_LEAST_PAGE_HEIGHT = 220
_FILE_NAME_WIDTH = 200


class ValidateView(View):
    def __init__(
        self,
        validator: Validator[Any],
        own_pages: Sequence[ValidatePage],
        for_training: Sequence[QWidget] = (),
        in_sight: Sequence[ValidatePage] = (),
    ) -> None:
        """The pages and controls are those that only this workspace has. Its `own_pages` go under More."""
        super().__init__("page", "scores")
        self.validator, self._store = validator, validator.store
        validator.setParent(self)
        controls = Controls(self, self._store, validator.folds_group)
        self.folds, self.seed = controls.spin("folds"), controls.spin("seed")
        self.file_name = widgets.Line("strong")
        self.file_name.setFixedWidth(_FILE_NAME_WIDTH)
        self.test_file = HeldOutButton(self._store.worker, validator.endings, validator.reading)
        self.intervals = widgets.check("Intervals", False)
        self.intervals.setToolTip(widgets.tooltip("Show how far each accuracy could be off, and what may be noise."))
        self.scores = validator.new_table("Held-out scores")
        self.scores.show_every_row()
        self.scores.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

        self.zeros = widgets.label(role="refusal", wrap=True)
        self.smooth = widgets.button(
            "", validator.smooth, "suggested", "Smoothing adds to every count, so that none is zero."
        )
        remedy = widgets.row(self.zeros, self.smooth)
        remedy.setStretchFactor(self.zeros, 1)
        self._remedy = widgets.holding(remedy)
        self._remedy.hide()

        first = ConfusionPage(validator)
        self.confusion = first.confusion
        self.roc, self.costs, self.mistakes = RocPage(validator), CostsPage(validator), MistakesPage(validator)
        in_sight, in_menu = (first, self.mistakes, *in_sight, self.costs), (self.roc, *own_pages)
        self.page = {each.title: each for each in (*in_sight, *in_menu)}
        self.pages = PageSwitch([each.title for each in in_sight], [each.title for each in in_menu])
        self._stack = QStackedWidget()
        self._stack.setMinimumHeight(_LEAST_PAGE_HEIGHT)
        for page in self.page.values():
            self._stack.addWidget(page)
            page.offered.connect(self._offer_page)
        self._body = widgets.column(self.scores, widgets.row(self.pages, None), self._stack)
        held_out = [self.folds, self.seed, self.file_name, self.test_file]
        self.lay_out(
            [*held_out, None, self.intervals, *for_training],
            widgets.ScrollsDown(widgets.column(self._remedy, self._body)),
        )

        validator.follow(self)
        validator.changed.connect(self._draw)
        self.pages.chosen.connect(self._turn_to)
        self.test_file.chosen.connect(validator.test_on)
        self.intervals.clicked.connect(self._switch_intervals)
        self._store.opened.connect(self.test_file.stop)
        self._store.opened.connect(partial(self.scores.show_sheet, None))
        self._store.changed.connect(self._follow)
        self._follow()
        self._turn_to(self.pages.current)

    def fit_height(self) -> None:
        """In a short window a plot takes the scores' room. The switch goes above them, so that it stays put."""
        is_short = widgets.is_short(self)
        self._body.removeWidget(self.scores)
        self._body.insertWidget(1 if is_short else 0, self.scores)
        self.scores.setVisible(not (is_short and self._front.is_a_plot))

    def showEvent(self, event: QShowEvent) -> None:
        """The chosen model, or the level of the intervals, may have changed while another view was in front."""
        self._store.history.setClean()  # so that a slider's next move is a step of its own, and keeps this run
        self._show_all()

    @property
    def _front(self) -> ValidatePage:
        return self.page[self.pages.current]

    def _follow(self) -> None:
        name = self.validator.test_name
        self.folds.setVisible(name is None)
        self.seed.setVisible(name is None)
        widgets.show_text(self.file_name, f"Test: {name}" if name else "")
        self.test_file.show_file(name)
        self.intervals.setChecked(self._store.study.interval is not None)
        if self.isVisible():
            self._show_scores()

    def _turn_to(self, title: str) -> None:
        widgets.show_page(self._stack, self.page[title])
        self.fit_height()
        self._show_all()

    def _draw(self) -> None:
        if self.validator.sheets is None:
            for page in self.page.values():  # those out of sight too, or each would keep a validation in memory
                page.show_reason(self.validator.reason)
        self._show_all()

    def _show_all(self) -> None:
        self._show_scores()
        if sheets := self.validator.sheets:
            self._front.show_validation(sheets)
        else:
            self._front.show_reason(self.validator.reason)
        self._offer_page()

    def _offer_page(self) -> None:
        self.offer("page", self._front.caption, *self._front.exports)

    def _show_scores(self) -> None:
        validator, sheets, study = self.validator, self.validator.sheets, self._store.study
        self.zeros.setText(sheets.on_zero_counts(study.model) if sheets and validator.smoothing else "")
        self.smooth.setText(f"Smooth: set {validator.smoothing} to 1")
        self._remedy.setVisible(bool(self.zeros.text()))
        if sheets is None:
            validator.dim(self.scores)
            self.offer("scores", validator.reason)
            return
        level = study.interval
        self.scores.show_sheet(sheets.scores_on_screen(level))
        exports = [
            TableExport("Held-out Scores", partial(sheets.scores, level)),
            TableExport("Confusion Matrices", sheets.confusion),
        ]
        if level and len(sheets.found.predictions) > 1:
            exports.append(TableExport("Differences", partial(sheets.differences, level)))
        sentences = [*self._front.remarks(), validator.reason]
        if self._front.has_room_for_scores_caption and not validator.reason:
            sentences += [sheets.caption(level, study.model), sheets.on_rates(), *validator.remarks()]
            sentences.append(sheets.on_harmless_zero_counts(study.model) if validator.smoothing else "")
        self.offer("scores", " ".join(filter(None, sentences)), *exports)

    def _switch_intervals(self, on: bool) -> None:
        study = replace(self._store.study, interval=USUAL_LEVEL if on else None)
        self._store.apply("show intervals" if on else "hide intervals", study)
