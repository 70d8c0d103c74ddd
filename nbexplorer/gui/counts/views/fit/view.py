"""The Fit view: each model's statistics, and which pairs of variables break its assumption."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QResizeEvent

from nbexplorer.core.analysis import goodness_of_fit
from nbexplorer.core.analysis.dependence import Dependence, dependence
from nbexplorer.core.analysis.hidden_classes import dependence_with_hidden
from nbexplorer.core.basics import labels
from nbexplorer.core.study import arc_edits
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.views.fit.suggested_arcs import HelpfulArcs
from nbexplorer.gui.plots.heat_map import HeatCell, HeatMap
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.gui.workspace.exporting import PlotExport, TableExport
from nbexplorer.gui.workspace.view import View
from nbexplorer.present.fit import dependence_caption, dependence_sheet, fit_caption, fit_sheet
from nbexplorer.present.sheet import Sheet

_SPARE = ("pearson", "kl_bits", "log_likelihood")  # G² says much the same as each of these


class StatisticsTable(SheetView):
    """Short of room it leaves out the columns that it can spare, so that p and BIC stay in sight."""

    def __init__(self) -> None:
        super().__init__("Fit statistics", compact=True)
        self._whole: Sheet | None = None
        self.note = widgets.label(role="muted", wrap=True)  # names what is left out
        self.note.hide()
        self.show_every_row()

    def show_sheet(self, sheet: Sheet | None) -> None:
        self._whole = sheet
        super().show_sheet(sheet)
        if sheet is None:
            return
        by_key, left_out = {column.key: column for column in sheet.columns}, []
        room = self.viewport().width()
        spare = _SPARE if "g_squared" in by_key and self.least_width > room else ()
        for key in spare:
            if key in by_key and self.natural_width > room:
                left_out.append(by_key.pop(key).heading)
                super().show_sheet(replace(sheet, columns=list(by_key.values())))
        note = f"For {labels.listing(left_out)}, widen the window or export the statistics." if left_out else ""
        widgets.show_text(self.note, note)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.show_sheet(self._whole)


class FitView(View):
    def __init__(self, document: Document, show_cross_tab: Callable[[str, str, str | None], object]) -> None:
        """`show_cross_tab` takes the rows, the columns and any variable to stay within."""
        super().__init__("dependence", "statistics")
        self._document, self._show_cross_tab = document, show_cross_tab
        self._found: Dependence | None = None
        self._chosen: tuple[str, str] | None = None  # the row and the column of the cell that the user clicked
        self.statistics = StatisticsTable()
        self.heat_map = HeatMap()
        self.helpful = HelpfulArcs(document)
        self.pair = widgets.Line("strong")
        self.cross_tab = widgets.button("Cross-tab", self._open_cross_tab, "link", "See this pair's table and test")
        self.link = widgets.button("Link these two", self._link, "link")

        table = widgets.column(self.statistics, self.statistics.note, self.helpful, spacing=3)
        pair = widgets.row(self.pair, self.cross_tab, self.link)
        layout = widgets.column(table, self.heat_map, pair, self.caption, margins=(10, 8, 10, 8))
        layout.setStretchFactor(self.heat_map, 1)
        self.setLayout(layout)

        Live(self, document, self._request_statistics, self._draw_statistics, self._no_statistics, slow=True)
        Live(self, document, self._request_dependence, self._draw_dependence, self._no_dependence, slow=True)
        self.heat_map.cell_chosen.connect(self._choose)
        document.opened.connect(self._forget)
        document.changed.connect(self._follow)
        self._follow()

    @property
    def _cell(self) -> HeatCell:
        """The one that the user clicked or, until then, that of the most related pair."""
        assert self._found
        names = self._found.names
        if self._chosen and set(self._chosen) <= set(names):
            return HeatCell(*map(names.index, self._chosen))
        return _most_related(self._found)

    @property
    def _names(self) -> tuple[str, str]:
        assert self._found
        return self._found.names[min(self._cell)], self._found.names[max(self._cell)]

    @property
    def _within(self) -> str | None:
        class_name = self._document.study.class_name
        return class_name if self._cell.is_within_class and class_name not in self._names else None

    def _follow(self) -> None:
        """Arcs mend only a model that is counted: added to given probabilities, they would change nothing."""
        study = self._document.study
        data = study.cases
        self.helpful.setVisible(data.has_whole_cases and data.has_sample_size and len(data.variables) > 2)
        self.link.setVisible(data.has_whole_cases)
        has_pair = self._found is not None and set(self._names) <= set(data.names)
        self.cross_tab.setEnabled(has_pair)
        self.link.setEnabled(has_pair and not arc_edits.are_linked(study, *self._names))
        self.pair.setText("")
        if has_pair:
            both = " and ".join(self._names)
            self.pair.setText(f"{both}, within {self._within}" if self._within else both)
            tip = f"Add an arc between {both}, in the direction that fits better"
            self.link.setToolTip(widgets.tooltip(tip if self.link.isEnabled() else f"An arc links {both} already"))

    def _open_cross_tab(self) -> None:
        self._show_cross_tab(*self._names, self._within)

    def _link(self) -> None:
        self._choose(*self._cell)
        self.helpful.link(*self._names)

    def _forget(self) -> None:
        self._chosen = None

    def _request_statistics(self, study: Study) -> partial[list[goodness_of_fit.Goodness]]:
        return partial(goodness_of_fit.goodness, study.models)

    def _draw_statistics(self, results: Sequence[goodness_of_fit.Goodness]) -> None:
        self.statistics.show_sheet(fit_sheet(results, brief=True))
        self.offer(
            "statistics",
            fit_caption(results),
            TableExport.of("Fit Statistics", fit_sheet(results)),
        )

    def _no_statistics(self, reason: str) -> None:
        self.statistics.dim_models(self._document.study.models)
        self.offer("statistics", reason)

    def _request_dependence(self, study: Study) -> partial[Dependence]:
        if study.schema.hidden:
            return partial(dependence_with_hidden, study.models)
        return partial(dependence, study.cases, study.schema.index[study.class_name])

    def _draw_dependence(self, found: Dependence) -> None:
        if len(found.names) < 2:
            self._no_dependence("Dependence needs two variables. Add one to the table.")
            return
        self.offer(
            "dependence",
            dependence_caption(found),
            PlotExport("Heat Map", self.heat_map),
            TableExport("Dependence", partial(dependence_sheet, found)),
        )
        self._found = found
        self._show_pair()

    def _no_dependence(self, reason: str) -> None:
        self._found = None
        self.heat_map.show_message(reason)
        self.offer("dependence", "")
        self._follow()

    def _choose(self, row: int, column: int) -> None:
        assert self._found
        self._chosen = self._found.names[row], self._found.names[column]
        self._show_pair()

    def _show_pair(self) -> None:
        assert self._found
        self.heat_map.show_dependence(self._found, self._cell)
        self._follow()


def _most_related(found: Dependence) -> HeatCell:
    """Return the cell of the pair that is most related within the class or, if none is, most related overall."""
    if within_class := found.strongest(within_class=True):
        return HeatCell(*within_class)
    earlier, later = found.strongest(within_class=False) or (0, 1)
    return HeatCell(later, earlier)
