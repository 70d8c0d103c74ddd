"""Validating the models of a table, for the Validate view."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import REGISTRY, Models, title_of
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.study.state import Study
from nbexplorer.core.validation import cross_validation, mistakes
from nbexplorer.core.validation.held_out_file import HeldOutFile
from nbexplorer.core.validation.results import Validation
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.views.validate.features import FeaturesPage
from nbexplorer.gui.counts.views.validate.learning import LearningPage
from nbexplorer.gui.counts.views.validate.runs import RunsPage
from nbexplorer.gui.counts.views.validate.trials import Trials, ValidationRequest
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.validation.validator import Validator
from nbexplorer.gui.validation.view import ValidateView
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.io import scoring
from nbexplorer.io.tables import SUFFIXES, ReadOptions
from nbexplorer.present.network import how_arcs_are_validated
from nbexplorer.present.validation.counts import TableSheets
from nbexplorer.present.validation.features import how_they_are_validated


def validate_view(
    document: Document, options: Callable[[], ReadOptions], show_evidence: Callable[[], None]
) -> ValidateView:
    """`options` are those to read a test file with, and `show_evidence` turns to the Evidence view."""
    trials = Trials()
    validator = TableValidator(document, trials, options, show_evidence)
    return ValidateView(
        validator, [LearningPage(document), RunsPage(document, trials)], in_sight=[FeaturesPage(document)]
    )


class TableValidator(Validator[CountTable]):
    noun, folds_group, endings = "cases", "settings", SUFFIXES
    hint = "Double-click a case to see what misled the model."

    def __init__(
        self, document: Document, trials: Trials, options: Callable[[], ReadOptions], show_evidence: Callable[[], None]
    ) -> None:
        super().__init__(document)
        self._document, self._trials, self._options, self._show_evidence = document, trials, options, show_evidence
        self._notices: list[str] = []  # about any test file
        self.hues = {key: kind.hue for key, kind in REGISTRY.items()}

    def follow(self, view: QWidget) -> None:
        Live(view, self._document, self._request, self._keep, partial(self.publish, None), slow=True)

    def remarks(self) -> list[str]:
        study = self._document.study
        if study.test_file:
            return self._notices
        return [how_they_are_validated(study.settings), how_arcs_are_validated(study)]

    @property
    def smoothing(self) -> str:
        model = self._document.study.chosen_model
        return "" if model.is_smoothed else model.smoothing.symbol_in(model.settings)

    def smooth(self) -> None:
        self._document.smooth(self._document.study.chosen_model.smoothing)

    def dim(self, scores: SheetView) -> None:
        scores.dim_models(self._document.study.models)

    @property
    def data(self) -> CountTable:
        return self._document.study.cases.table

    @property
    def titles(self) -> Mapping[str, str]:
        return {key: title_of(key) for key in self._document.study.models}

    @property
    def classes(self) -> Sequence[str]:
        study = self._document.study
        return study.schema.variable(study.class_name).values

    def class_text(self, name: str) -> str:
        return labels.assignment(self._document.study.class_name, name)

    @property
    def costs(self) -> Costs | None:
        return self._document.study.settings.costs

    def set_costs(self, action: str, costs: Costs | None) -> None:
        study = self._document.study
        self._document.apply(action, replace(study, settings=replace(study.settings, costs=costs)))

    def learning_threshold(self, key: str) -> Callable[[], float | None]:
        models = self._document.study.models
        return lambda: cross_validation.learned_thresholds(Models(models.table, models.settings, [key])).get(key)

    def choose_model(self, key: str) -> None:
        self._document.choose_model(key)

    @property
    def test_name(self) -> str | None:
        file = self._document.study.test_file
        return file.name if file else None

    def reading(self, path: Path, encoding: str | None) -> Callable[[], HeldOutFile]:
        options = self._options()
        options = replace(options, encoding=encoding or options.encoding)
        return partial(scoring.take_in, path, options, self._document.study.models)

    def test_on(self, read: HeldOutFile | None) -> None:
        self._document.apply("use a test file" if read else "use folds", replace(self._document.study, test_file=read))

    @staticmethod
    def rows_like(data: CountTable, validated: CountTable, rows: Array) -> Array:
        return mistakes.matching_rows(data, validated.take(rows))

    def light(self, rows: Array | None, about: str = "") -> None:
        self._document.pointed.emit(rows)
        if about:
            self._document.said.emit(about)

    def open_case(self, cases: CountTable, row: int) -> None:
        study = self._document.study
        question = mistakes.question_about(study.settings, study.model, cases, row)
        self._document.apply("ask about a mistake", study.asking(question))
        self._show_evidence()
        if study.test_file is None:
            self._document.said.emit("Here the model has learned from every case, so it may differ from the fold's.")

    def _request(self, study: Study) -> partial[tuple[Validation[CountTable], list[str]]]:
        self._document.note_run_as_seen()  # it is requested only while the view is in sight
        return partial(self._trials.validate, ValidationRequest.of(study))

    def _keep(self, result: tuple[Validation[CountTable], list[str]]) -> None:
        found, self._notices = result
        self.publish(TableSheets(found, self._document.study.models))
