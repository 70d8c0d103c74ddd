"""What the Text workspace gives the Validate view: its validations, its own controls, and the Overfitting page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.text.bayes import MODELS
from nbexplorer.core.text.corpus import Corpus, HeldOutCorpus
from nbexplorer.core.text.costs import learns_threshold
from nbexplorer.core.text.overfitting import Overfitting, overfitting
from nbexplorer.core.text.settings import TITLES, BayesSettings
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.text.validation import hold_out
from nbexplorer.core.validation.results import Validation
from nbexplorer.gui import widgets
from nbexplorer.gui.plots.lines import Chart, Curve, LinePlot
from nbexplorer.gui.state.live import WORKING, Live
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.classifiers import Classifiers, or_reason
from nbexplorer.gui.text.colours import HUES, curves, spots
from nbexplorer.gui.text.controls import mislabel_control
from nbexplorer.gui.text.sheets import TextSheet
from nbexplorer.gui.validation.pages import ValidatePage
from nbexplorer.gui.validation.validator import Validator
from nbexplorer.gui.validation.view import ValidateView
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.gui.workspace.controls import Controls
from nbexplorer.gui.workspace.exporting import PlotExport, TableExport
from nbexplorer.io.corpora.options import CorpusReading
from nbexplorer.io.corpora.scoring import read_test
from nbexplorer.present.ticks import log_ticks
from nbexplorer.present.training import overfitting_caption, overfitting_sheet
from nbexplorer.present.validation.text import CorpusSheets

_LEARNED_FROM = "The Message panel's classifiers have learned from this document, so they may now get it right."


def validate_view(validator: "CorpusValidator") -> ValidateView:
    page = OverfittingPage(validator.store)
    trial = Controls(page, validator.store, "trial")
    return ValidateView(validator, [page], [mislabel_control(trial), _split_copies_control(trial, validator.store)])


def _split_copies_control(trial: Controls, store: Store[TextStudy]) -> QWidget:
    """It shows only while it is ticked: the way out of a project's leaky folds, and no way into them."""
    box = trial.check("splits_copies")

    def refresh() -> None:
        box.setVisible(store.study.trial.splits_copies)

    store.changed.connect(refresh)
    if not store.study.trial.splits_copies:  # showing it before it has a parent would open a window
        box.hide()
    return box


class CorpusValidator(Validator[Corpus]):
    """Each classifier is validated on its own, and the costs are applied afterwards: a new cost trains nothing."""

    pointed = Signal(object)  # which rows of the corpus to light up, or None
    message_opened = Signal()

    store: Store[TextStudy]
    noun, folds_group, hues = "documents", "trial", HUES
    hint = "Double-click a message to see its words tinted."

    def __init__(self, store: Store[TextStudy], classifiers: Classifiers, trained: Callable[[], CorpusReading]) -> None:
        """`trained` gives the way that the corpus was read, which a test file shares."""
        super().__init__(store)
        self._classifiers, self._trained = classifiers, trained
        self._results: dict[str, tuple[object, Validation[Corpus] | str]] = {}  # each with what it was asked for
        self._thresholds: Mapping[str, float | None] = {}  # those learned for a test file

    def follow(self, view: QWidget) -> None:
        for key in TITLES:
            keep = partial(self._keep, key)
            Live(view, self.store, partial(self._request, key), keep, keep, slow=True)
        self._deciding = self._classifiers.follow(view, self._request_decisions, self._show, self._blank)

    @property
    def smoothing(self) -> str:
        return "" if self.store.study.alpha else "α"

    def smooth(self) -> None:
        self._set("change α", alpha=Fraction(1))

    def new_table(self, name: str) -> SheetView:
        return TextSheet(name)

    @property
    def data(self) -> Corpus:
        return self.store.study.corpus

    @property
    def titles(self) -> Mapping[str, str]:
        return TITLES

    @property
    def classes(self) -> Sequence[str]:
        return self.data.classes

    @property
    def costs(self) -> Costs | None:
        return self.store.study.costs

    def set_costs(self, action: str, costs: Costs | None) -> None:
        self._set(action, costs=costs)

    def learning_threshold(self, key: str) -> Callable[[], float | None]:
        return partial(self._thresholds.get, key)

    def choose_model(self, key: str) -> None:
        self._set("choose classifier", model=key)

    @property
    def test_name(self) -> str | None:
        test = self.store.study.test
        return test.name if test else None

    def reading(self, path: Path, encoding: str | None) -> partial[tuple[HeldOutCorpus, list[str]]]:
        trained = self._trained()
        return partial(read_test, path, trained, encoding=encoding or trained.options.encoding)

    def test_on(self, read: tuple[HeldOutCorpus, list[str]] | None) -> None:
        if read is None:
            self._set("use folds", test=None)
        else:
            test, notices = read
            self._set("use a test file", test=test)
            self.store.said.emit(" ".join(notices))

    @staticmethod
    def rows_like(data: Corpus, validated: Corpus, rows: Array) -> Array:
        return np.isin(np.arange(len(data)), rows)

    def light(self, rows: Array | None, about: str = "") -> None:
        self.pointed.emit(rows)
        if about:
            self.store.said.emit(about)

    def open_case(self, cases: Corpus, row: int) -> None:
        self._set("classify document", message=cases.texts[row][: limits.MESSAGE])
        self.message_opened.emit()
        if self.store.study.test is None:
            self.light(np.arange(len(cases)) == row, _LEARNED_FROM)

    def _set(self, action: str, **changes: Any) -> None:
        self.store.apply(action, replace(self.store.study, **changes))

    def _request(self, key: str, study: TextStudy) -> partial[Validation[Corpus] | str]:
        return partial(or_reason, hold_out, study.corpus, study.words, study.learner(key), study.trial, study.test)

    def _keep(self, key: str, result: Validation[Corpus] | str) -> None:
        self._results[key] = self._request(key, self.store.study).args, result
        self._deciding.redraw()

    def _result(self, key: str) -> Validation[Corpus] | str:
        """One classifier's validation for the present study, or why there is none."""
        asked, result = self._results.get(key, (None, WORKING))
        return result if asked == self._request(key, self.store.study).args else WORKING

    def _request_decisions(self, study: TextStudy) -> partial[Validation[Corpus] | None]:
        ready = {key: result for key in TITLES if isinstance(result := self._result(key), Validation)}
        learning = [key for key in ready if study.test and learns_threshold(study, key)]
        self._thresholds = {key: self._classifiers[key].learned_threshold for key in learning}
        return partial(_decided, list(ready.values()), study.costs, self._thresholds)

    def _reasons(self) -> str:
        return " ".join(dict.fromkeys(result for result in map(self._result, TITLES) if isinstance(result, str)))

    def _show(self, found: Validation[Corpus] | None) -> None:
        if found is None:
            self._blank(WORKING)
        else:
            self.publish(CorpusSheets(found), self._reasons())

    def _blank(self, reason: str) -> None:
        self.publish(None, self._reasons() or reason)


def _decided(
    ready: Sequence[Validation[Corpus]], costs: Costs | None, thresholds: Mapping[str, float | None]
) -> Validation[Corpus] | None:
    return Validation.joined(ready).deciding(costs, thresholds) if ready else None


class OverfittingPage(ValidatePage):
    title, is_a_plot = "Overfitting", True

    def __init__(self, store: Store[TextStudy]) -> None:
        super().__init__()
        self.plot = LinePlot("Accuracy by the strength of the penalty")
        self.setLayout(widgets.column(self.plot))
        Live(self, store, self._request, self._draw, self._blank, slow=True)

    def remarks(self) -> list[str]:
        return ["This page uses its own split, with a fifth of the corpus held out, so it differs from the scores."]

    def _blank(self, reason: str) -> None:
        self.plot.show_message(reason)
        self.offer("")

    def _request(self, study: TextStudy) -> partial[Overfitting]:
        bayes = [BayesSettings(key, study.alpha) for key in MODELS]
        return partial(overfitting, study.corpus, study.words, study.training, bayes, study.trial)

    def _draw(self, found: Overfitting) -> None:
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
        self.offer(overfitting_caption(found), *exports)
