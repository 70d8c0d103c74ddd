"""The Compare view."""

from functools import partial

from nbexplorer.core.analysis.comparison import Comparison, Order
from nbexplorer.core.query.answers import Undefined
from nbexplorer.core.query.syntax import Events
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.plots.bars import ComparisonPlot
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.widgets.chooser import Chooser
from nbexplorer.gui.workspace.exporting import PlotExport, TableExport
from nbexplorer.gui.workspace.view import View
from nbexplorer.present import bars
from nbexplorer.present.bars import bars_caption, bars_sheet
from nbexplorer.present.default_variables import nested, worth_plotting

_ALONE = "Only {} is shown: bring in another model to compare it with."


class CompareView(View):
    has_solution = True

    def __init__(self, document: Document) -> None:
        super().__init__("bars", "alone")
        self._chosen: list[str] = []  # none: follow the table and the query
        self._names = document.study.table.names
        self.plot = ComparisonPlot()
        self.plot.colours_are_named_nearby = True  # on the tiles
        self._blank = self.blank("bars", self.plot)
        self.live = Live(self, document, self.request, self._draw, self._blank)
        self.variables = Chooser("Variables to plot")
        self.given = widgets.toggle("Given the evidence", self.live.refresh)
        self.log = widgets.toggle("Log scale", self.live.redraw)
        self.order = widgets.Choice("Which configurations", list(Order), characters=12)
        self.order.hide()
        self.lay_out([self.variables, self.given, self.log, None], self.plot, self.order)
        self.variables.changed.connect(self._choose)
        self.order.activated.connect(self.live.refresh)
        document.opened.connect(self._reset)

    def _reset(self) -> None:
        self._chosen.clear()
        self.given.setChecked(False)
        self.log.setChecked(False)

    def _follow_controls(self, study: Study) -> tuple[list[str], Events, bool, Order]:
        """Bring the controls up to date, and return what they ask for."""
        names, evidence = study.table.names, study.query.given
        if len(names) == len(self._names):  # a choice follows a rename
            renamed = {old: new for old, new in zip(self._names, names, strict=True) if old not in study.table.index}
            self._chosen[:] = [renamed.get(name, name) for name in self._chosen]
        self._names = names
        chosen = nested(study.schema, [name for name in names if name in self._chosen]) or worth_plotting(study)
        self.variables.offer(names, chosen)
        self.offer("alone", _ALONE.format(study.chosen_model.title) if len(study.models) == 1 else "")
        self.given.setEnabled(bool(evidence))
        given = self.given.isChecked() and bool(evidence)
        self.given.setChecked(given)
        return chosen, evidence, given, Order(self.order.currentText())

    def request(self, study: Study) -> partial[Comparison]:
        """Return the work that gives the plot. A query by groups is plotted, unless other variables are chosen."""
        wanted = self._follow_controls(study)
        if study.query.is_by_group and not study.query.is_blank and not self._chosen:
            self.variables.offer(study.table.names, list(study.query.listed))
            self.given.setEnabled(False)
            return partial(bars.groups, study.models, study.query, study.interval)
        return partial(bars.distributions, study.models, *wanted, study.interval)

    def _choose(self, names: list[str]) -> None:
        self._chosen[:] = names
        self.live.refresh()

    def _draw(self, comparison: Comparison) -> None:
        reasons = [each.estimate.reason for each in comparison.series.values() if isinstance(each.estimate, Undefined)]
        if not comparison.defined:
            self._blank(reasons[-1])
            return
        self.order.setVisible(bool(comparison.selection) and not comparison.is_by_group)
        self.plot.show_comparison(comparison, self.log.isChecked())
        exports = (
            PlotExport("Comparison Plot", self.plot),
            TableExport("Comparison Table", partial(bars_sheet, comparison)),
        )
        self.offer("bars", bars_caption(comparison), *exports)
