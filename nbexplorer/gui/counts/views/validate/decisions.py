"""The pages about what was predicted: the confusion matrices, the costs and the errors."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal

from nbexplorer.core.analysis.drivers import features_used
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models import REGISTRY, Models, title_of
from nbexplorer.core.models.cost_matrix import Costs
from nbexplorer.core.models.data import Data
from nbexplorer.core.validation import mistakes
from nbexplorer.core.validation.costs import CostCurves
from nbexplorer.core.validation.cross_validation import Validation
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.views.validate.page import ValidatePage
from nbexplorer.gui.state.live import WORKING
from nbexplorer.gui.widgets.confusion import Confusion
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.gui.workspace.exporting import TableExport
from nbexplorer.gui.workspace.validation.costs import CostsPage
from nbexplorer.gui.workspace.validation.mistakes import MistakesPage
from nbexplorer.present.sheet import Sheet

_compact = partial(SheetView, compact=True)


class ConfusionPage(ValidatePage):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._found: Validation | None = None
        self.confusion = Confusion(_compact, "cases")
        self.setLayout(widgets.column(self.confusion))
        self.confusion.chosen.connect(self._find_cases)
        self.confusion.cleared.connect(self._hide_cases)

    def show_validation(self, found: Validation) -> None:
        self._found = found
        self.confusion.show_matrices(found.confusion(), len(found.target))

    def show_reason(self, reason: str) -> None:
        self._found = None
        self.confusion.show_message(" ")

    def _hide_cases(self) -> None:
        self._document.worker.drop(self)
        self.offer("")
        self._document.pointed.emit(None)

    def _find_cases(self, model: int, actual: int, predicted: int) -> None:
        assert self._found
        study, key = self._document.study, list(self._found.predictions)[model]
        work = partial(_cases_behind, self._found, key, actual, predicted, None if study.test_file else study.table)
        if not self._document.worker.start(self, WORKING, work, partial(self._show_cases, study.data), self._fail):
            self.confusion.withhold_cases(WORKING)

    def _fail(self, error: InputError) -> None:
        self.confusion.withhold_cases(str(error))

    def _show_cases(self, data: Data, found: tuple[Sheet, Array | None]) -> None:
        sheet, rows = found
        self.confusion.show_cases(sheet)
        self.offer("", TableExport.of("Cases Behind the Number", sheet))
        if rows is not None and data is self._document.study.data:  # it may have been edited meanwhile
            self._document.point_at(rows, f"Highlighted: {sheet.title}")


def _cases_behind(
    found: Validation, key: str, actual: int, predicted: int, table: CountTable | None
) -> tuple[Sheet, Array | None]:
    """The cases in a cell of the matrices, and which rows of any `table` they are."""
    cases, sheet = mistakes.in_cell(found, key, actual, predicted)
    return sheet, None if table is None else mistakes.matching_rows(table, cases)


class DecisionPage(ValidatePage):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.costs = CostsPage()
        self.setLayout(widgets.column(self.costs))
        self.costs.changed.connect(self._set_costs)

    def show_validation(self, found: Validation) -> None:
        self._show_costs()
        if not self.costs.has_threshold:
            self.offer(self.costs.caption, *self.costs.exports)
        elif not self._document.worker.start(
            self, WORKING, found.cost_curves, partial(self._draw, found), lambda error: self._blank(str(error))
        ):
            self._blank(WORKING)

    def show_reason(self, reason: str) -> None:
        self._document.worker.drop(self)
        self._show_costs()
        self._blank(reason)

    def _show_costs(self) -> None:
        study = self._document.study
        self.costs.show_costs(study.schema.variable(study.class_name).values, study.settings.costs)

    def _blank(self, reason: str) -> None:
        self.costs.show_message(reason)
        self.offer("")

    def _draw(self, found: Validation, curves: CostCurves) -> None:
        self.costs.show_curves(curves, {key: REGISTRY[key].hue for key in curves.curves})
        self.offer(f"{self.costs.caption} {found.how_the_threshold_is_learned()}".strip(), *self.costs.exports)

    def _set_costs(self, action: str, costs: Costs | None) -> None:
        study = self._document.study
        self._document.apply(action, study.trying(replace(study.settings, costs=costs)))


class ErrorsPage(ValidatePage):
    case_opened = Signal()  # the query now asks about it

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._found: Validation | None = None
        self._cases: CountTable | None = None  # one for each row of the list
        self._key = ""
        self.mistakes = MistakesPage(_compact, "Double-click a case to see what misled the model.")
        self.setLayout(widgets.column(self.mistakes))
        self.mistakes.model_chosen.connect(lambda key: document.apply("choose model", document.study.with_model(key)))
        self.mistakes.opened.connect(self._open)
        document.changed.connect(self._follow_the_chosen_model)

    def show_validation(self, found: Validation) -> None:
        self._found, self._key = found, self._document.study.model
        self._offer_models()
        if self._key not in found.predictions:  # it has just been shown, and its validation is on the way
            self._blank(WORKING)
            return
        work = partial(_mistakes, found, self._document.study.models, self._key)
        if not self._document.worker.start(self, WORKING, work, self._draw, lambda error: self._blank(str(error))):
            self._blank(WORKING)

    def show_reason(self, reason: str) -> None:
        self._found = None
        self._document.worker.drop(self)
        self._offer_models()
        self._blank(reason)

    def _offer_models(self) -> None:
        study = self._document.study
        self.mistakes.offer_models({key: title_of(key) for key in study.models}, study.model)

    def _follow_the_chosen_model(self) -> None:
        if self._found and self.isVisible() and self._key != self._document.study.model:
            self.show_validation(self._found)

    def _blank(self, reason: str) -> None:
        self.mistakes.show_message(reason)
        self.offer("")

    def _draw(self, found: tuple[CountTable, Sheet]) -> None:
        self._cases, sheet = found
        self.mistakes.show_mistakes(sheet)
        if len(sheet):
            self.offer(sheet.note, TableExport.of("Mistakes", sheet))
        else:
            self.offer(sheet.note)

    def _open(self, row: int) -> None:
        assert self._cases is not None
        study = self._document.study
        question = mistakes.question_about(study, self._cases, row)
        self._document.apply("ask about a mistake", study.asking(question))
        self.case_opened.emit()
        if study.test_file is None:
            self._document.said.emit("Here the model has learned from every case, so it may differ from the fold's.")


def _mistakes(found: Validation, models: Models, key: str) -> tuple[CountTable, Sheet]:
    return mistakes.mistakes(found, key, set(features_used(models[key], models.class_column)))
