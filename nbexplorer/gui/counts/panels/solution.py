"""The worked solution of the current query, tied to the rows of the count table."""

from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.explain.elimination import WorkedElimination
from nbexplorer.core.explain.exact_method import ExactMethod, Inference, names_in_order
from nbexplorer.core.explain.notation import Notation
from nbexplorer.core.explain.solution import Solution, WorkedFraction
from nbexplorer.core.explain.solve import solve
from nbexplorer.core.models.network import Network
from nbexplorer.core.models.settings import ALPHA
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.widgets import dialogs
from nbexplorer.gui.workspace.exporting import Exporter
from nbexplorer.gui.workspace.solution.panel import SolutionPanel
from nbexplorer.io.export.solutions import inline

_METHODS = {"&Automatic": None, "&Enumeration": Inference.ENUMERATION, "E&limination": Inference.ELIMINATION}
_LONGEST_METHOD = 32  # characters on the button


class QuerySolution(SolutionPanel):
    def __init__(self, document: Document, exporter: Exporter) -> None:
        super().__init__(exporter, "Counts")
        self._document = document
        self.remedy = widgets.button(f"Set {ALPHA.symbol} to 1", partial(document.smooth, ALPHA), "link")
        self.head.insertWidget(self.head.indexOf(self.unfold), self.remedy)
        self.remedy.hide()
        self.method_button = widgets.menu_button("Enumeration", self._fill_methods)
        self.method_button.setAccessibleName("Method")
        self.head.insertWidget(self.head.indexOf(self.switch), self.method_button)
        self.method_button.hide()
        live = Live(self, document, self._request, self.show_solution, self.show_message)
        document.method_changed.connect(live.refresh)
        self.view.pointed.connect(self._light_rows)

    def show_solution(self, solution: Solution) -> None:
        self.remedy.setVisible(solution.offers_smoothing)
        self.method_button.setText(widgets.menu_text(solution.method, most=_LONGEST_METHOD))
        self.method_button.setVisible(bool(solution.method))
        super().show_solution(solution)

    def show_message(self, message: str) -> None:
        self.remedy.hide()
        if self._document.method == ExactMethod(Inference.ENUMERATION):  # it may be too long, and need changing
            self.method_button.setText("Enumeration")
        super().show_message(message)

    def _request(self, study: Study) -> partial[Solution]:
        if step := self._document.em_step:
            from nbexplorer.present.em_by_hand import solve_step

            return partial(solve_step, study.models, step.hidden, study.em_start, step.number)
        return partial(solve, study.chosen_model, study.query, Notation.BOTH, self._document.method)

    def _fill_methods(self, menu: QMenu) -> None:
        chosen = self._document.study.method
        for text, inference in _METHODS.items():
            method = ExactMethod(inference)
            action = widgets.action(menu, text, partial(self._document.work_exactly_by, method))
            action.setCheckable(True)
            action.setChecked(method == chosen)
        action = widgets.action(menu, "Elimination in My &Order…", self._ask_for_order)
        action.setCheckable(True)
        action.setChecked(bool(chosen.order))

    def _ask_for_order(self) -> None:
        if isinstance(model := self._document.study.chosen_model, Network):
            dialogs.run(OrderForm(self, self._document, model))

    def _light_rows(self, counted: WorkedFraction | None) -> None:
        if counted is None:
            self._document.point_at(None, "")
        else:
            self._document.point_at_source(counted, f"{inline((counted,))}: {counted.about}")


class OrderForm(dialogs.Form):
    """Asks for an order of elimination, and says as it is typed how large a factor it makes."""

    def __init__(self, parent: QWidget, document: Document, network: Network) -> None:
        self._document, self._network, self._query = document, network, document.study.query
        self.order = widgets.Field("Order", "The first few variables will do")
        self.outcome = widgets.label(role="muted", wrap=True)
        prompt = widgets.label("Sum out the variables in this order, with commas between:", wrap=True)
        super().__init__(parent, "Order of Elimination", "Eliminate", self._choose, prompt, self.order, self.outcome)
        with suppress(InputError):
            self.order.setText(
                ", ".join(WorkedElimination.for_query(network, document.study.method, self._query).order)
            )
        self.order.selectAll()
        self.order.textChanged.connect(self._preview)
        self._preview()

    def _method(self) -> ExactMethod:
        schema = self._network.schema
        return ExactMethod.stated(Inference.ELIMINATION, names_in_order(self.order.text(), schema), schema, self._query)

    def _choose(self) -> None:
        self._document.work_exactly_by(self._method())

    def _preview(self) -> None:
        self.problem.hide()
        try:
            elimination = WorkedElimination.for_query(self._network, self._method(), self._query)
            self.outcome.setText(elimination.largest_factor())
        except InputError:  # as while a name is half typed. The button gives the reason
            self.outcome.setText("")
