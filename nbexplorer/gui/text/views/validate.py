"""The Validate view: the three classifiers on documents that they have not seen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.uncertainty import USUAL_LEVEL
from nbexplorer.core.models.cost_matrix import positive_class
from nbexplorer.core.text import held_out, validation
from nbexplorer.core.text.bayes import MODELS
from nbexplorer.core.text.corpus import HeldOutCorpus
from nbexplorer.core.text.overfitting import Overfitting, overfitting
from nbexplorer.core.text.settings import TITLES, BayesSettings
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui import widgets
from nbexplorer.gui.plots.lines import Chart, Curve, LinePlot
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.classifiers import Classifiers
from nbexplorer.gui.text.colours import HUES, curves, spots
from nbexplorer.gui.text.controls import ClassChoice, mislabel_control
from nbexplorer.gui.text.sheets import TextSheet
from nbexplorer.gui.text.validations import Validations
from nbexplorer.gui.widgets.confusion import Confusion
from nbexplorer.gui.workspace.controls import Controls
from nbexplorer.gui.workspace.exporting import PlotExport, TableExport
from nbexplorer.gui.workspace.validation.costs import CostsPage
from nbexplorer.gui.workspace.validation.held_out import HeldOutButton
from nbexplorer.gui.workspace.validation.mistakes import MistakesPage
from nbexplorer.gui.workspace.view import View
from nbexplorer.io.corpora.options import CorpusReading
from nbexplorer.io.corpora.scoring import read_test
from nbexplorer.present.ticks import log_ticks
from nbexplorer.present.training import overfitting_caption, overfitting_sheet

PAGES = CONFUSION, ERRORS, COSTS, OVERFITTING = ("Confusion", "Errors", "Costs", "Overfitting")
_LEAST_PAGE_HEIGHT = 220
_TEST_NAME_WIDTH = 200
_LEARNED_FROM = "The Message panel's classifiers have learned from this document, so they may now get it right."


class ValidateView(View):
    pointed = Signal(object)  # which rows of the corpus to light up, or None
    message_opened = Signal()

    def __init__(self, store: Store[TextStudy], classifiers: Classifiers, reading: Callable[[], CorpusReading]) -> None:
        """`reading` gives the way that the corpus was read, which a test file shares."""
        super().__init__("scores", "page", "overfitting")
        self._store, self._reading = store, reading
        self._mistaken_rows: list[int] = []
        self._positive_shown: str | None = None
        trial = Controls(self, store, "trial")
        self.folds, self.seed = trial.spin("folds"), trial.spin("seed")
        self.test_name = widgets.Line("strong")
        self.test_name.setFixedWidth(_TEST_NAME_WIDTH)
        self.test = HeldOutButton(store.worker, [], self._read_test)
        self.intervals = widgets.check("Intervals", False)
        self.intervals.setToolTip(
            widgets.tooltip("Give each accuracy an interval, and test whether the lead is noise.")
        )
        self.scores = TextSheet("Held-out scores")
        self.pages = widgets.Segments("Show", PAGES)
        self.positive = ClassChoice("The class for precision, recall and F1", store, "Mean of classes")
        self.confusion = Confusion(TextSheet, "documents")
        self.mistakes = MistakesPage(TextSheet, "Double-click a message to see its words tinted.")
        self.costs = CostsPage()
        self.plot = LinePlot("Accuracy by the strength of the penalty")

        self.scores.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._stack = QStackedWidget()
        self._stack.setMinimumHeight(_LEAST_PAGE_HEIGHT)
        for page in (self.confusion, self.mistakes, self.costs, self.plot):
            self._stack.addWidget(page)
        self._rates_for = widgets.label("Rates for", "muted")
        self._body = widgets.column(
            self.scores, widgets.row(self.pages, None, self._rates_for, self.positive), self._stack
        )
        held = [self.folds, self.seed, self.test_name, self.test]
        self.lay_out([*held, None, self.intervals, mislabel_control(trial)], widgets.ScrollsDown(self._body))

        self._validations = Validations(self, store, classifiers)
        blank = self.blank("overfitting", self.plot)
        self._overfitting = Live(self.plot, store, self._request_overfitting, self._draw_overfitting, blank, slow=True)
        self._validations.changed.connect(self._draw)
        self.pages.chosen.connect(self._turn_to)
        self.positive.activated.connect(self._draw)
        self.confusion.chosen.connect(self._show_cases)
        self.confusion.cleared.connect(self._hide_cases)
        self.mistakes.model_chosen.connect(lambda key: self._set("choose classifier", model=key))
        self.mistakes.opened.connect(self._open_mistake)
        self.costs.changed.connect(lambda action, costs: self._set(action, costs=costs))
        self.intervals.clicked.connect(self._switch_intervals)
        self.test.chosen.connect(self._use_test)
        store.opened.connect(self.test.stop)
        store.opened.connect(partial(self.scores.show_sheet, None))
        store.changed.connect(self._refresh)
        self._shown = store.study
        self._show_settings(store.study)
        self.fit_height()

    def fit_height(self) -> None:
        """In a short window a plot takes the scores' room. The switch goes above them, so that it stays put."""
        is_short = widgets.is_short(self)
        self._body.removeWidget(self.scores)
        self._body.insertWidget(1 if is_short else 0, self.scores)
        for part in (self.scores, self._rates_for, self.positive):
            part.setVisible(not (is_short and self.pages.current in (COSTS, OVERFITTING)))

    def _set(self, action: str, **changes: Any) -> None:
        self._store.apply(action, replace(self._store.study, **changes))

    def _switch_intervals(self, on: bool) -> None:
        self._set("switch intervals", interval=USUAL_LEVEL if on else None)

    def _read_test(self, path: Path, encoding: str | None) -> partial[tuple[HeldOutCorpus, list[str]]]:
        trained = self._reading()
        return partial(read_test, path, trained, encoding=encoding or trained.options.encoding)

    def _use_test(self, result: tuple[HeldOutCorpus, list[str]] | None) -> None:
        if result is None:
            self._set("use folds", test=None)
        else:
            test, notices = result
            self._set("use a test file", test=test)
            self._store.said.emit(" ".join(notices))

    def _refresh(self) -> None:
        before, study = self._shown, self._store.study
        self._shown = study
        self._show_settings(study)
        if (study.costs, study.interval, study.model) != (before.costs, before.interval, before.model):
            self._draw()

    def _show_settings(self, study: TextStudy) -> None:
        self.folds.setVisible(study.test is None)
        self.seed.setVisible(study.test is None)
        self.test_name.setVisible(study.test is not None)
        self.test_name.setText(f"Test: {study.test.name}" if study.test else "")
        self.test.show_file(study.test.name if study.test else None)
        self.intervals.setChecked(study.interval is not None)
        self.mistakes.offer_models(TITLES, study.model)
        self.costs.setEnabled(len(study.corpus.classes) > 1)
        if study.corpus.classes:
            self.costs.show_costs(study.corpus.classes, study.costs)
        positive = study.costs.positive if study.costs else None
        if positive != self._positive_shown:  # precision and recall follow the positive class
            self._positive_shown = positive
            self.positive.choose(positive)

    def _turn_to(self, page: str) -> None:
        self._stack.setCurrentIndex(PAGES.index(page))
        self.fit_height()
        self.offer("overfitting", "")
        self._overfitting.redraw()
        self._draw()

    def _draw(self) -> None:
        found, reasons, label = self._validations.found, self._validations.reasons, self.positive.label
        self.offer("page", "")
        if not found or label >= len(found[0].classes):
            self.scores.dim()
            self._mistaken_rows = []
            for page in (self.confusion, self.mistakes, self.costs):
                page.show_message(reasons)
            self.offer("scores", "")
            return
        level = self._store.study.interval
        scores = validation.scores_sheet(found, None if label < 0 else label, level)
        confusion = validation.confusion_sheet(found)
        self.scores.show_sheet(scores)
        self.confusion.show_matrices(confusion, len(found[0].classes))
        classes = found[0].classes
        positive = classes.index(positive_class(classes, self._store.study.costs)) if label < 0 else label
        exports = [
            TableExport.of("Held-out Scores", scores),
            TableExport.of("Confusion Matrices", confusion),
            TableExport("ROC Table", partial(held_out.roc_sheet, found, positive)),
        ]
        if level and len(found) > 1:
            exports.append(TableExport("Differences in Accuracy", partial(held_out.differences_sheet, found, level)))
        caption = reasons
        if not reasons and self.pages.current == CONFUSION:
            caption = validation.caption(found, level)
        self.offer("scores", caption, *exports)
        if self.pages.current == ERRORS:
            self._draw_mistakes()
        elif self.pages.current == COSTS:
            self._draw_costs()

    def _draw_mistakes(self) -> None:
        chosen = [each for each in self._validations.found if each.key == self._store.study.model]
        if not chosen:
            self._mistaken_rows = []
            self.mistakes.show_message(self._validations.reasons)
            return
        rows, sheet = held_out.mistakes(chosen[0])
        self._mistaken_rows = rows.tolist()
        self.mistakes.show_mistakes(sheet)
        self.offer("page", sheet.note, TableExport.of("Mistakes", sheet))

    def _open_mistake(self, place: int) -> None:
        corpus, row = self._validations.found[0].corpus, self._mistaken_rows[place]
        self._set("classify document", message=corpus.texts[row][: limits.MESSAGE])
        self.message_opened.emit()
        if self._store.study.test is None:
            self.pointed.emit(np.arange(len(corpus)) == row)
            self._store.said.emit(_LEARNED_FROM)

    def _draw_costs(self) -> None:
        found = self._validations.found
        try:
            self.costs.show_curves(held_out.cost_curves(found), HUES)
        except InputError as error:
            self.costs.show_message(str(error))
        caption = self.costs.caption
        if not all(each.gives_probabilities for each in found):
            caption = f"{caption} {validation.NO_PROBABILITIES}"
        self.offer("page", caption, *self.costs.exports)

    def _hide_cases(self) -> None:
        self.offer("cases", "")
        self.pointed.emit(None)

    def _show_cases(self, classifier: int, actual: int, predicted: int) -> None:
        rows, sheet = self._validations.found[classifier].cases(actual, predicted)
        self.confusion.show_cases(sheet)
        self.offer("cases", "", TableExport.of("Documents Behind the Number", sheet))
        if self._store.study.test is None:  # test documents are not in the corpus
            self.pointed.emit(rows)

    def _request_overfitting(self, study: TextStudy) -> partial[Overfitting]:
        bayes = [BayesSettings(key, study.alpha) for key in MODELS]
        return partial(overfitting, study.corpus, study.words, study.training, bayes, study.trial)

    def _draw_overfitting(self, found: Overfitting) -> None:
        sheet = overfitting_sheet(found)
        x = np.log10(np.array(sheet.columns[0].cells))
        lines = curves(sheet, x, dotted=True)
        for key, accuracy in found.baselines.items():
            lines.append(Curve(TITLES[key], HUES[key], x, np.full(len(x), accuracy), dashed=True))
        across = f"Strength λ of the linear classifier's {found.penalty} penalty"
        self.plot.show_chart(
            Chart(
                "Accuracy, % (dashed: Naive Bayes, held out)",
                across,
                lines,
                (x[0], x[-1]),
                log_ticks,
                spots=spots(sheet, x),
            )
        )
        exports = PlotExport("Overfitting Plot", self.plot), TableExport.of("Overfitting Table", sheet)
        self.offer("overfitting", overfitting_caption(found), *exports)
