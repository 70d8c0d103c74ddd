"""The Costs page: what each mistake costs, and the held-out cost against the threshold."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import parse_count
from nbexplorer.core.models.cost_matrix import Costs, with_positive_class
from nbexplorer.core.validation.costs import CostCurves
from nbexplorer.core.validation.results import Validation
from nbexplorer.gui import widgets
from nbexplorer.gui.validation.cost_matrix import CostMatrix
from nbexplorer.gui.validation.cost_plot import CostPlot
from nbexplorer.gui.validation.pages import ResultsPage
from nbexplorer.gui.validation.validator import Validator
from nbexplorer.gui.widgets import keyboard
from nbexplorer.gui.widgets.refusal import Refusal
from nbexplorer.gui.workspace.exporting import Export, PlotExport, TableExport
from nbexplorer.present.validation.costs import cost_curve_caption, cost_curve_sheet, cost_sheet, how_costs_are_followed
from nbexplorer.present.validation.sheets import ValidationSheets

_ON_THE_MATRIX = "Type what each mistake costs. Each case is given the class that is expected to cost least."
_TEXTBOOK, _LEARNED, _TYPED = "Textbook", "Learned", "Typed"
_TIPS = {
    _TEXTBOOK: "False alarm ÷ (false alarm + miss), which is the cheapest if the probabilities are right.",
    _LEARNED: "Each model gets the threshold that was cheapest on other held-out cases.",
    _TYPED: "A threshold of your own. You can also click the plot.",
}


class CostsPage(ResultsPage):
    title, is_a_plot = "Costs", True

    def __init__(self, validator: Validator[Any]) -> None:
        super().__init__(validator)
        self._classes: Sequence[str] = ()
        self._costs = Costs("")
        self._learned: float | None = None  # the chosen model's threshold
        self.positive = widgets.Choice("The positive class", characters=6)
        self.miss = self._number("Cost of a miss", self._set_miss)
        self.false_alarm = self._number("Cost of a false alarm", self._set_false_alarm)
        self.rule = widgets.Segments("Threshold", _TIPS)
        self.threshold = self._number("Threshold", self._set_threshold)
        self.threshold.setFixedWidth(84)  # a small threshold has more digits than a cost
        self.remove = widgets.button(
            "Clear", partial(validator.set_costs, "clear the costs", None), "link", "Predict the most probable class."
        )
        self.plot, self.matrix = CostPlot(), CostMatrix()
        self.refusal = Refusal(self)
        for rule, tip in _TIPS.items():
            self.rule.buttons[rule].setToolTip(widgets.tooltip(tip))
        self.miss.setToolTip(widgets.tooltip("The cost of calling a positive case negative."))
        self.false_alarm.setToolTip(widgets.tooltip("The cost of calling a negative case positive."))

        self._two_costs = widgets.holding(
            widgets.row(widgets.label("Miss"), self.miss, widgets.label("False alarm"), self.false_alarm)
        )
        self._threshold_row = widgets.holding(widgets.row(widgets.label("Threshold"), self.rule, self.threshold, None))
        first = widgets.row(widgets.label("Positive"), self.positive, self._two_costs, None, self.remove)
        self.positive.setMaximumWidth(200)
        first.setStretchFactor(self.positive, 100)  # spare room goes to the class's name before the gap
        layout = widgets.column(first, self._threshold_row, self.plot, self.matrix)
        layout.setStretchFactor(self.plot, 1)
        layout.setStretchFactor(self.matrix, 1)
        self.setLayout(layout)

        self.positive.activated.connect(self._set_positive)
        self.rule.chosen.connect(self._set_rule)
        self.plot.picked.connect(self._set_threshold)
        self.matrix.typed.connect(self._type_in_matrix)
        validator.store.changed.connect(self._follow_the_chosen_model)

    def show_validation(self, sheets: ValidationSheets[Any]) -> None:
        self._key, self._learned = self._validator.store.study.model, None
        self._show_choices()
        if self._has_threshold:
            work = partial(
                _curves_and_threshold, sheets.found, self._key, self._validator.learning_threshold(self._key)
            )
            self._work_out(work, partial(self._draw, sheets))
        else:
            self._offer(sheets, _ON_THE_MATRIX)

    @property
    def _has_threshold(self) -> bool:
        return len(self._classes) == 2

    def _show_choices(self) -> None:
        """With no costs, every mistake costs 1."""
        classes, costs = self._validator.classes, self._validator.costs
        self.setEnabled(len(classes) > 1)
        if not classes:
            return
        self._classes, self._costs = classes, with_positive_class(costs, classes)
        self.positive.offer(classes, self._costs.positive)
        self.remove.setVisible(costs is not None)
        for part in (self._two_costs, self._threshold_row, self.plot):
            part.setVisible(self._has_threshold)
        self.matrix.setVisible(not self._has_threshold)
        if self._has_threshold:
            self._show_numbers()
        else:
            self.matrix.show_costs(self._costs, classes)

    def _blank(self, reason: str) -> None:
        self.plot.show_message(reason)
        self.offer("")

    def _draw(self, sheets: ValidationSheets[Any], found: tuple[CostCurves, float | None]) -> None:
        curves, self._learned = found
        if self._costs.is_threshold_learned:
            self._show_numbers()
        self.plot.show_curves(curves, sheets.titles, self._validator.hues, self._costs, self._learned)
        table = TableExport("Cost by Threshold", partial(cost_curve_sheet, curves, sheets.titles))
        caption = cost_curve_caption(curves, sheets.titles, self._key)
        self._offer(sheets, caption, PlotExport("Cost Plot", self.plot), table)

    def _offer(self, sheets: ValidationSheets[Any], caption: str, *exports: Export) -> None:
        if len(self._classes) <= limits.COST_CLASSES:
            exports = (*exports, TableExport("Costs of Mistakes", partial(cost_sheet, self._costs, self._classes)))
        self.offer(" ".join([caption, *how_costs_are_followed(sheets.found)]), *exports)

    @keyboard.typing_kept()
    def _show_numbers(self) -> None:
        costs = self._costs
        miss, false_alarm = costs.miss_and_false_alarm(self._classes)
        self.miss.setText(f"{miss:.10g}")
        self.false_alarm.setText(f"{false_alarm:.10g}")
        if costs.is_threshold_learned:
            self.rule.choose(_LEARNED)
            self.threshold.setText("" if self._learned is None else f"{self._learned:.4g}")
        elif costs.threshold is None:
            self.rule.choose(_TEXTBOOK)
            self.threshold.setText(f"{costs.textbook_threshold(self._classes):.4g}")
        else:
            self.rule.choose(_TYPED)
            self.threshold.setText(f"{costs.threshold:.10g}")
        self.threshold.setCursorPosition(0)

    def _number(self, name: str, use: Callable[[float], None]) -> widgets.Field:
        field = widgets.Field(name)
        field.setFixedWidth(62)

        def commit() -> None:
            if field.isModified():
                field.setModified(False)
                self._use_typed(field.text(), use)
                self._show_numbers()

        field.editingFinished.connect(commit)
        return field

    def _use_typed(self, text: str, use: Callable[[float], None]) -> None:
        self.refusal.hide()
        try:
            use(_parse(text))
        except InputError as error:
            self.refusal.show_at_focus(str(error))

    def _set_positive(self, index: int) -> None:
        """The costs of a miss and of a false alarm stay as they were typed."""
        costs = replace(self._costs, positive=self._classes[index])
        if self._has_threshold:
            costs = costs.with_two(self._classes, *self._costs.miss_and_false_alarm(self._classes))
        self._validator.set_costs("choose the positive class", costs)

    def _set_miss(self, miss: float) -> None:
        _, false_alarm = self._costs.miss_and_false_alarm(self._classes)
        self._validator.set_costs("set the cost of a miss", self._costs.with_two(self._classes, miss, false_alarm))

    def _set_false_alarm(self, false_alarm: float) -> None:
        miss, _ = self._costs.miss_and_false_alarm(self._classes)
        self._validator.set_costs(
            "set the cost of a false alarm", self._costs.with_two(self._classes, miss, false_alarm)
        )

    def _type_in_matrix(self, actual: str, predicted: str, text: str) -> None:
        self._use_typed(text, partial(self._set_cost, actual, predicted))

    def _set_cost(self, actual: str, predicted: str, cost: float) -> None:
        self._validator.set_costs("set a cost", self._costs.with_cost(actual, predicted, cost))

    def _set_rule(self, rule: str) -> None:
        if rule != _TYPED:
            costs = replace(self._costs, threshold=None, is_threshold_learned=rule == _LEARNED)
            self._validator.set_costs(f"use the {rule.lower()} threshold", costs)
            return
        if self._costs.threshold is None:
            self._set_threshold(round(self._costs.textbook_threshold(self._classes), 4))
        self.threshold.setFocus()
        self.threshold.selectAll()

    def _set_threshold(self, threshold: float) -> None:
        limits.check_range("threshold", threshold, 0, 1)
        costs = replace(self._costs, threshold=threshold, is_threshold_learned=False)
        self._validator.set_costs("set the threshold", costs)


def _curves_and_threshold(
    found: Validation[Any], key: str, for_test_file: Callable[[], float | None]
) -> tuple[CostCurves, float | None]:
    """The cost curves, and any threshold that one model has learned for new cases."""
    curves = found.cost_curves()
    _ = curves.thresholds  # searched for here, so that the window need not wait
    if not (found.costs and found.costs.is_threshold_learned and key in curves.curves):
        return curves, None
    return curves, curves.curves[key].best if found.folds > 1 else for_test_file()


def _parse(text: str) -> float:
    try:
        return float(parse_count(text))
    except (InputError, OverflowError):
        raise InputError("Type a number that is 0 or more, such as 5, 0.25 or 1/6.") from None
