"""The Fit view: each model's statistics, and which pairs of variables break its assumption."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QSizePolicy

from nbexplorer.core.insight import goodness
from nbexplorer.core.insight.dependence import Dependence, dependence
from nbexplorer.core.insight.pairs import Pair, Shown, pair
from nbexplorer.core.study import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.document import Document
from nbexplorer.gui.exporting import PlotExport, TableExport
from nbexplorer.gui.live import Live
from nbexplorer.gui.plots.heat_map import HeatMap
from nbexplorer.gui.plots.mosaic import Mosaic
from nbexplorer.gui.tables import SheetView
from nbexplorer.gui.views.view import View


class FitView(View):
    def __init__(self, document: Document) -> None:
        super().__init__("Fit")
        self._document = document
        self._chosen: tuple[str, str, bool] | None = None  # two variables, and whether within the class
        self.statistics = SheetView("Fit statistics", compact=True)
        self.statistics.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.heat_map = HeatMap()
        self.mosaic = Mosaic()
        self.cross_tab = SheetView("Cross-tab", compact=True)
        self.cross_tab.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.heading = widgets.Line("strong")
        self.within = widgets.Choice("Within which class", characters=9)
        self.shown = widgets.Choice("What the cross-tab shows", list(Shown))

        detail = widgets.column(
            widgets.row(self.heading, self.within), self.mosaic, self.shown, self.cross_tab, spacing=4
        )
        detail.setStretchFactor(self.mosaic, 1)
        detail.setStretchFactor(self.cross_tab, 1)
        self._detail = widgets.holding(detail)
        self._detail.hide()
        self.lay_out([self.statistics], widgets.evenly(self.heat_map, self._detail))

        Live(
            self,
            document,
            lambda s: partial(goodness.goodness, s.models),
            self._draw_statistics,
            self._no_statistics,
            True,
        )
        Live(self, document, self._request_dependence, self._draw_dependence, self._no_dependence, slow=True)
        self._pair = Live(self._detail, document, self._request_pair, self._draw_pair, self._no_pair)
        self.heat_map.cell_chosen.connect(self._choose)
        self.within.activated.connect(self._pair.refresh)
        self.shown.activated.connect(self._pair.redraw)
        document.opened.connect(self._forget)

    def _forget(self) -> None:
        self._chosen = None

    def _draw_statistics(self, results: Sequence[goodness.Goodness]) -> None:
        self.statistics.show_sheet(goodness.sheet(results, brief=True))
        self.offer("statistics", goodness.reading(results), TableExport.of("Fit Statistics", goodness.sheet(results)))

    def _no_statistics(self, reason: str) -> None:
        self.statistics.dim()
        self.offer("statistics", reason)

    def _request_dependence(self, study: Study) -> partial[Dependence]:
        return partial(dependence, study.table, study.table.index[study.class_name])

    def _draw_dependence(self, found: Dependence) -> None:
        if len(found.names) < 2:
            self._no_dependence("Dependence needs two variables. Add one to the table.")
            return
        self.offer(
            "dependence", found.reading(), PlotExport("Heat Map", self.heat_map), TableExport("Dependence", found.sheet)
        )
        self.heat_map.dependence = found
        if self._chosen and set(self._chosen[:2]) <= set(found.names[: -1 if self._chosen[2] else None]):
            a, b = sorted(map(found.names.index, self._chosen[:2]))
            self._choose(*((a, b) if self._chosen[2] else (b, a)))
        else:
            a, b = found.strongest(within_class=False) or (0, 1)
            self._choose(*(found.strongest(within_class=True) or (b, a)))

    def _no_dependence(self, reason: str) -> None:
        self.heat_map.show_message(reason)
        self._detail.hide()
        self.offer("dependence", "")
        self.offer("pair", "")

    def _choose(self, row: int, column: int) -> None:
        found = self.heat_map.dependence
        self._chosen = (found.names[min(row, column)], found.names[max(row, column)], row < column)
        self.heat_map.show_dependence(found, (row, column))
        self._detail.show()
        self._pair.refresh()

    def _request_pair(self, study: Study) -> partial[Pair]:
        table = study.table
        first, second, within = self._chosen or ("", "", False)
        values = table.variables[table.index[study.class_name]].values
        self.within.offer([f"{study.class_name}={value}" for value in values])
        self.within.setVisible(within)
        self.heading.setText(f"{first} and {second}")
        return partial(
            pair, table, first, second, (study.class_name, values[self.within.currentIndex()]) if within else None
        )

    def _draw_pair(self, found: Pair) -> None:
        sheet = found.sheet(Shown(self.shown.currentText()))
        self.mosaic.show_pair(found)
        self.cross_tab.show_sheet(sheet)
        self.offer("pair", "", PlotExport("Mosaic", self.mosaic), TableExport.of("Cross-tab", sheet))

    def _no_pair(self, reason: str) -> None:
        self.mosaic.show_message(reason)
        self.cross_tab.show_sheet(None)
        self.offer("pair", "")
