"""The Compare view."""

from functools import partial

from nbexplorer.core.compare import Comparison, Order, compare
from nbexplorer.core.query.answers import Undefined
from nbexplorer.core.study import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.document import Document
from nbexplorer.gui.exporting import PlotExport, TableExport
from nbexplorer.gui.live import WORKING, Live
from nbexplorer.gui.plots.bars import ComparisonPlot
from nbexplorer.gui.views.chooser import Chooser
from nbexplorer.gui.views.view import View

_ALL_AT_FIRST = 6  # more variables than this have no room for their labels


class CompareView(View):
    def __init__(self, document: Document) -> None:
        super().__init__("Compare")
        self._chosen: list[str] = []  # none: follow the table and the query
        self._names = document.study.table.names
        self.plot = ComparisonPlot()
        self.live = Live(self, document, self.request, self._draw, self._blank)
        self.variables = Chooser("Variables to plot")
        self.given = widgets.toggle("Given the evidence", self.live.refresh)
        self.log = widgets.toggle("Log scale", self.live.redraw)
        self.order = widgets.Choice("Which configurations", list(Order), characters=12)
        self.order.hide()
        self.lay_out([self.variables, self.given, self.log, None, self.order], self.plot)
        self.variables.changed.connect(self._choose)
        self.order.activated.connect(self.live.refresh)
        document.opened.connect(self._chosen.clear)

    def request(self, study: Study) -> partial[Comparison]:
        names, evidence = study.table.names, study.query.given
        if len(names) == len(self._names):  # a choice follows a rename
            renamed = {old: new for old, new in zip(self._names, names, strict=True) if old not in study.table.index}
            self._chosen[:] = [renamed.get(name, name) for name in self._chosen]
        self._names = names
        wanted = set(self._chosen) & set(names)
        if not wanted:
            relevant = list(dict.fromkeys([study.class_name, *study.query.variables]))[:_ALL_AT_FIRST]
            wanted = set(names if len(names) <= _ALL_AT_FIRST else relevant)
        chosen = [name for name in names if name in wanted]
        self.variables.offer(names, chosen)
        self.given.setEnabled(bool(evidence))
        given = self.given.isChecked() and bool(evidence)
        return partial(compare, study.models, chosen, evidence, given, Order(self.order.currentText()))

    def _choose(self, names: list[str]) -> None:
        self._chosen[:] = names
        self.live.refresh()

    def _draw(self, comparison: Comparison) -> None:
        reasons = [estimate.reason for estimate in comparison.estimates if isinstance(estimate, Undefined)]
        if len(reasons) == len(comparison.estimates):
            self._blank(reasons[-1])
            return
        self.reading.setText(comparison.reading())
        self.order.setVisible(bool(comparison.selection))
        self.plot.show_comparison(comparison, self.log.isChecked())
        self.exports = [PlotExport("Comparison Plot", self.plot), TableExport("Comparison Table", comparison.sheet)]

    def _blank(self, reason: str) -> None:
        self.exports = []
        self.plot.show_message(reason)
        if reason != WORKING:
            self.reading.clear()
