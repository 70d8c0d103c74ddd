"""The first page of the Fit view: each model's statistics, and which pairs of variables break its assumption."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from nbexplorer.core.analysis import goodness_of_fit
from nbexplorer.core.analysis.cross_tab import CrossTab, cross_tab
from nbexplorer.core.analysis.dependence import Dependence, dependence
from nbexplorer.core.analysis.grouping import Grouping, grouping_asked
from nbexplorer.core.basics import labels
from nbexplorer.core.study import arc_edits
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.views.fit.suggested_arcs import HelpfulArcs
from nbexplorer.gui.plots.heat_map import HeatCell, HeatMap
from nbexplorer.gui.plots.mosaic import Mosaic
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.widgets.sheet_view import SheetView
from nbexplorer.gui.workspace.exporting import PlotExport, TableExport
from nbexplorer.gui.workspace.view import View
from nbexplorer.present.cross_tab import Shown, cross_tab_sheet
from nbexplorer.present.fit import dependence_caption, dependence_sheet, fit_caption, fit_sheet
from nbexplorer.present.sheet import Kind, Sheet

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


_ALL_CASES, _MOSAIC, _PROBABILITIES = "All cases", "Mosaic", "Probabilities"


class PairsPage(View):
    groups_wanted = Signal()  # the study now has some to compare

    def __init__(self, document: Document) -> None:
        super().__init__("dependence", "statistics")
        self._document = document
        self._found: Dependence | None = None
        self._is_users_pair = self._is_users_table = False  # whether the user has chosen them
        # An item of the `within` list, or None for the class value in which the pair is most related.
        self._scope: str | None = None
        self.statistics = StatisticsTable()
        self.heat_map = HeatMap()
        self.mosaic = Mosaic()
        self.cross_tab = SheetView("Cross-tab", compact=True)
        self.cross_tab.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.first, self.second = (widgets.Choice(name, characters=4) for name in ("First variable", "Second variable"))
        self.within = widgets.Choice("Which cases", characters=4)
        self.shown = widgets.Choice("What the cross-tab shows", list(Shown), characters=4)
        self.helpful = HelpfulArcs(document)
        self.link = widgets.button("Link these two", self._link, "link")
        self.compare = widgets.button(
            "Compare groups", self._compare_groups, "link", "Rates and odds ratios of this pair"
        )

        variables, options = widgets.row(self.first, self.second), widgets.row(self.within, self.shown)
        detail = widgets.column(variables, options, self.mosaic, self.cross_tab, spacing=4)
        detail.setStretchFactor(self.mosaic, 1)
        detail.setStretchFactor(self.cross_tab, 1)
        self._detail = widgets.holding(detail)
        self._detail.hide()
        mending = widgets.row(self.helpful, self.link, self.compare)
        mending.setStretchFactor(self.helpful, 1)
        mending.setAlignment(self.link, Qt.AlignmentFlag.AlignRight)
        plots = widgets.evenly(self.heat_map, self._detail)
        layout = widgets.column(
            widgets.column(self.statistics, self.statistics.note, mending, spacing=3), plots, self.caption
        )
        layout.setStretchFactor(plots, 1)
        self.setLayout(layout)

        Live(self, document, self._request_statistics, self._draw_statistics, self._no_statistics, slow=True)
        Live(self, document, self._request_dependence, self._draw_dependence, self._no_dependence, slow=True)
        self._pair = Live(self._detail, document, self._request_pair, self._draw_pair, self._no_pair)
        self.heat_map.cell_chosen.connect(self._choose)
        self.first.activated.connect(self._pick_pair)
        self.second.activated.connect(self._pick_pair)
        self.within.activated.connect(self._pick_scope)
        self.shown.activated.connect(self._pick_table)
        document.opened.connect(self._forget)
        document.changed.connect(self._follow_data)
        self._follow_data()

    def fit_height(self) -> None:
        """A short window has room for the mosaic or the cross-tab, so the list of cross-tabs offers the mosaic too."""
        is_short, tables = widgets.is_short(self), [str(table) for table in Shown]
        if not self._document.study.data.has_sample_size:
            tables[tables.index(Shown.COUNTS)] = _PROBABILITIES
        if is_short:
            tables.insert(0, _MOSAIC)
        self.shown.offer(tables, None if self._is_users_table else "")
        wants_mosaic = self.shown.currentText() == _MOSAIC
        self.mosaic.setVisible(wants_mosaic or not is_short)
        self.cross_tab.setVisible(not wants_mosaic)

    def _follow_data(self) -> None:
        """Arcs mend only a model that is counted: added to given probabilities, they would change nothing."""
        data = self._document.study.data
        is_a_sample = data.has_whole_cases and data.has_sample_size
        self.helpful.setVisible(is_a_sample and len(data.variables) > 2)
        self.link.setVisible(data.has_whole_cases)
        self.compare.setVisible(is_a_sample and len(data.variables) > 1)
        self.fit_height()

    def _compare_groups(self) -> None:
        """Compare by the chosen pair, which keeps the roles that it has in the comparison so far, or in the query.

        Until the user chooses a pair, a query about groups chooses it.
        """
        study, names = self._document.study, (self.first.currentText(), self.second.currentText())
        asked = grouping_asked(study.schema, study.query)
        if asked and not self._is_users_pair:
            names = asked.outcome[0], asked.group[0]
            self.first.setCurrentText(names[0])
            self.second.setCurrentText(names[1])
            self._pick_pair()
        self._is_users_pair = True
        if not _is_about(study.grouping, names):
            grouping = asked if _is_about(asked, names) else Grouping.of_pair(study.schema, *names, study.class_name)
            self._document.apply("compare groups", replace(study, grouping=grouping))
        self.groups_wanted.emit()

    def _link(self) -> None:
        self._is_users_pair = True
        self.helpful.link(self.first.currentText(), self.second.currentText())

    def _offer_link(self, study: Study, first: str, second: str) -> None:
        is_linked = arc_edits.are_linked(study, first, second)
        self.link.setEnabled(first != second and not is_linked)
        tip = f"Add an arc between {first} and {second}, in the direction that fits better"
        if is_linked:
            tip = f"An arc links {first} and {second} already"
        self.link.setToolTip(widgets.tooltip(tip))

    def _pick_table(self) -> None:
        self._is_users_table = True
        self.fit_height()
        self._pair.redraw()

    def _forget(self) -> None:
        self._is_users_pair = False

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
        return partial(dependence, study.data, study.schema.index[study.class_name])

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
        if not self._is_users_pair:
            self._select(*_most_related(found))
        self._show_pair()

    def _no_dependence(self, reason: str) -> None:
        self.heat_map.show_message(reason)
        self._detail.hide()
        self.link.setEnabled(False)
        self.compare.setEnabled(False)
        self.offer("dependence", "")
        self.offer("pair", "")

    def _select(self, row: int, column: int) -> None:
        """Set the lists to a cell of the heat map, whose upper triangle is within the class."""
        assert self._found
        names = self._document.study.schema.names
        self.first.offer(names, self._found.names[min(row, column)])
        self.second.offer(names, self._found.names[max(row, column)])
        self._scope = None if row < column else _ALL_CASES

    def _choose(self, row: int, column: int) -> None:
        self._select(row, column)
        self._pick_pair()

    def _pick_pair(self) -> None:
        self._is_users_pair = True
        self._show_pair()

    def _pick_scope(self) -> None:
        self._scope = self.within.currentText()
        self._pick_pair()

    def _show_pair(self) -> None:
        assert self._found
        self._detail.show()
        self._pair.refresh()
        self.heat_map.show_dependence(self._found, self._chosen_cell(self._found.names))

    def _chosen_cell(self, names: Sequence[str]) -> HeatCell | None:
        """Return the heat map's cell for the chosen pair, or None if the map leaves out either variable."""
        places = [at for at, name in enumerate(names) if name in (self.first.currentText(), self.second.currentText())]
        if len(places) < 2:
            return None
        earlier, later = places
        is_within_class = self._scope is None or self.within.currentText() != _ALL_CASES
        return HeatCell(earlier, later) if is_within_class else HeatCell(later, earlier)

    def _request_pair(self, study: Study) -> partial[CrossTab]:
        data, class_name = study.data, study.class_name
        self.first.offer(data.names)
        self.second.offer(data.names)
        first, second = self.first.currentText(), self.second.currentText()
        self._offer_link(study, first, second)
        self.compare.setEnabled(first != second)
        values = () if class_name in (first, second) else study.schema.variable(class_name).values
        scopes = {labels.assignment(class_name, value): value for value in values}
        self.within.offer([_ALL_CASES, *scopes], self._scope)
        if self._scope is None and scopes:
            return partial(cross_tab, data, first, second, (class_name, None))
        if self._scope in scopes:
            return partial(cross_tab, data, first, second, (class_name, scopes[self._scope]))
        return partial(cross_tab, data, first, second, None)

    def _draw_pair(self, found: CrossTab) -> None:
        choice = self.shown.currentText()
        sheet = cross_tab_sheet(found, Shown.COUNTS if choice in (_MOSAIC, _PROBABILITIES) else Shown(choice))
        if choice == _PROBABILITIES:
            names, *cells = sheet.columns
            sheet = replace(sheet, columns=[names, *(replace(column, kind=Kind.PROBABILITY) for column in cells)])
        self.within.setCurrentIndex(max(0, self.within.findText(found.within)))
        self.mosaic.show_pair(found)
        self.cross_tab.show_sheet(sheet)
        self.offer("pair", sheet.note, PlotExport("Mosaic", self.mosaic), TableExport.of("Cross-tab", sheet))

    def _no_pair(self, reason: str) -> None:
        self.mosaic.show_message(reason)
        self.cross_tab.show_sheet(None)
        self.offer("pair", "")


def _is_about(grouping: Grouping | None, pair: Sequence[str]) -> bool:
    return grouping is not None and {grouping.outcome[0], grouping.group[0]} == set(pair)


def _most_related(found: Dependence) -> HeatCell:
    """Return the cell of the pair that is most related within the class or, if none is, most related overall."""
    if within_class := found.strongest(within_class=True):
        return HeatCell(*within_class)
    earlier, later = found.strongest(within_class=False) or (0, 1)
    return HeatCell(later, earlier)
