"""The Cross-tab view: two variables against each other, within the strata of a third."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from nbexplorer.core.analysis.cross_tab import CrossTab, cross_tab, cross_tab_of
from nbexplorer.core.analysis.cross_tab_solution import cross_tab_solution
from nbexplorer.core.analysis.grouping import Crossing, Grouping, grouping_asked
from nbexplorer.core.explain.solution import Solution
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.views.cross_tab.grid import CrossTabGrid
from nbexplorer.gui.counts.views.cross_tab.groups import GroupsPage, fit_to_its_text
from nbexplorer.gui.plots.mosaic import Mosaic
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.workspace.exporting import Export, Exporter, PlotExport, TableExport
from nbexplorer.gui.workspace.solution.panel import SolutionPanel
from nbexplorer.gui.workspace.view import View
from nbexplorer.present.cross_tab.records import cells_sheet
from nbexplorer.present.cross_tab.sentences import caution, headline, summary
from nbexplorer.present.cross_tab.table import Shown, cross_tab_sheet
from nbexplorer.present.weights import filter_text

_NOTHING = "nothing"
_LEAST_MOSAIC, _LEAST_WORKING = 130, 260
_FEW_BARS, _UPRIGHT_NAMES = 6, 60  # with more bars, the mosaic gets more height for their names


class CrossTabView(View):
    """It has two pages: the table, and the odds ratios of the groups that the study compares."""

    rows_shown = Signal(str)

    def __init__(self, document: Document, exporter: Exporter) -> None:
        super().__init__()
        self._document = document
        self._had_groups = self._shows_groups = False
        self._listed = Crossing()  # what the lists showed before the user's latest pick
        self._found: CrossTab | None = None
        self.rows, self.columns, self.within = (
            widgets.Choice(name, characters=3) for name in ("Rows", "Columns", "Within")
        )
        self.shown = widgets.Segments("Show", Shown)
        self.headline = widgets.Paragraph("title", most_lines=3, most_lines_if_short=3)
        self.caption = widgets.Paragraph("muted", most_lines=5, most_lines_if_short=5)
        self.caution = widgets.Paragraph("error", most_lines=3, most_lines_if_short=3)
        self.grid, self.mosaic = CrossTabGrid(), Mosaic()
        self.mosaic.setMinimumHeight(_LEAST_MOSAIC)
        self.working = SolutionPanel(exporter, "Cross-tab")
        self.working.switch.hide()  # statistics are always decimals
        self.odds_ratios = widgets.button("", self._switch_odds_ratios, "link")
        self.remove_groups = widgets.button("Remove", self._remove_groups, "link", "From the project and its report")
        self.show_working = widgets.button("", self._arrange, "link")
        self.show_working.setCheckable(True)

        self._sentences = widgets.holding(widgets.column(self.headline, self.caption, self.caution, spacing=3))
        body = widgets.column(self._sentences, self.grid, self.mosaic, self.working, None, spacing=8)
        body.setStretchFactor(self.mosaic, 100)
        body.setStretchFactor(self.working, 100)
        self._table = widgets.ScrollsDown(body)
        # This comes before the pages' own connections, so that the groups are hidden once there are none to compare.
        document.opened.connect(self._forget)
        document.changed.connect(self._follow)
        self.groups = GroupsPage(document)
        by, within = widgets.label("by", "muted"), widgets.label("within", "muted")
        self._variables = widgets.row(self.rows, by, self.columns, within, self.within, None)
        for choice in (self.rows, self.columns, self.within):
            self._variables.setStretchFactor(choice, 100)
        self._controls = QGridLayout()
        self._controls.addLayout(self._variables, 0, 0)
        self._place_switch()
        self._controls.setColumnStretch(0, 1)
        foot = widgets.row(self.groups.pages, None, self.remove_groups, self.odds_ratios, self.show_working, spacing=12)
        layout = widgets.column(self._controls, self._table, self.groups, foot, spacing=8, margins=(12, 10, 12, 6))
        layout.setStretchFactor(self._table, 1)
        layout.setStretchFactor(self.groups, 1)
        self.setLayout(layout)

        Live(self._table, document, self._request, self._draw, self._blank)
        self._working = Live(
            self.working, document, self._request_working, self.working.show_solution, self.working.show_message
        )
        self.rows.activated.connect(lambda: self._pick(rows=self.rows.currentText()))
        self.columns.activated.connect(lambda: self._pick(columns=self.columns.currentText()))
        self.within.activated.connect(lambda place: self._pick(stratifier=self.within.currentText() if place else None))
        self.shown.chosen.connect(self._show_table)
        self.grid.horizontalScrollBar().rangeChanged.connect(self._share_height)
        for watched in (self, self._table, self._sentences):
            watched.installEventFilter(self)
        self._follow()

    @property
    def exports(self) -> list[Export]:
        return self.groups.exports if self._shows_groups else super().exports

    def choose_rows(self, name: str) -> None:
        """Put a variable in the rows, against the class. The class itself stays in the columns."""
        class_name = self._document.study.class_name
        if name != class_name:
            within = self._crossing.stratifier
            self.choose(name, None, None if within in (name, class_name) else within)

    def choose(self, rows: str | None, columns: str | None, within: str | None) -> None:
        study = replace(self._document.study, crossing=Crossing(rows, columns, within))
        if self._shows_groups and study.grouping and rows:
            self._compare(study.grouping.between(study.schema, rows, columns or study.class_name, within))
        else:
            self._document.apply("choose the cross-tab", study)

    def fit_height(self) -> None:
        """In a short window the working takes the table's room too."""
        self.working.setMinimumHeight(_LEAST_MOSAIC if widgets.is_short(self) else _LEAST_WORKING)
        self._arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize:
            self._place_switch() if watched is self else self._share_height()
        return False

    @property
    def _crossing(self) -> Crossing:
        """What the user has chosen or, until then, the groups that are compared or that the query asks about."""
        study = self._document.study
        rows, columns, within = chosen = study.crossing.within(study.schema)  # Redo keeps it through any edit
        groups = study.grouping or grouping_asked(study.schema, study.query)
        if groups and (self._shows_groups or chosen == Crossing()):
            return groups.crossing
        columns = columns or study.class_name
        if rows == columns:  # it has become the class
            rows = None
        return Crossing(rows, columns, within if rows and within not in (rows, columns) else None)

    def _pick(self, **picked: str | None) -> None:
        """A variable that had another place changes places with the one that it replaces."""
        before = self._listed
        ((place, name),) = picked.items()
        swapped = [getattr(before, place) if name and each == name else each for each in before]
        self.choose(*Crossing(*swapped)._replace(**picked))

    def _forget(self) -> None:
        self._had_groups = False

    def _follow(self) -> None:
        """Turn to the groups when they come, as with a project or by Undo, and away when they go."""
        has_groups = self._document.study.grouping is not None
        self._shows_groups = has_groups and (self._shows_groups or not self._had_groups)
        self._had_groups = has_groups
        if self._shows_groups:
            self._show_choices(self._crossing)
        self._arrange()

    def _arrange(self) -> None:
        has_groups = self._shows_groups
        self.odds_ratios.setText("Back to the table" if has_groups else "Odds ratios")
        self.show_working.setText("Hide the working" if self.show_working.isChecked() else "Show the working")
        found = self._found
        can_compare = bool(found and found.test and self._document.study.cases.has_whole_cases)
        is_working = self.show_working.isChecked() and bool(found and found.test)
        in_sight: dict[QWidget, bool] = {
            self._table: not has_groups,
            self.shown: not has_groups,
            self.groups: has_groups,
            self.groups.pages: has_groups,
            self.remove_groups: has_groups,
            self.odds_ratios: has_groups or can_compare,
            self.show_working: bool(found and found.test) and not has_groups,
            self.mosaic: bool(found) and not is_working,
            self.working: is_working,
            self.grid: not (is_working and widgets.is_short(self)),
        }
        for widget, is_wanted in sorted(in_sight.items(), key=lambda each: each[1]):  # those that go, go first
            widget.setVisible(is_wanted)
        self._share_height()

    def _place_switch(self) -> None:
        """It stands beside the variables, or under them where those would be cut short."""
        wanted = sum(each.maximumWidth() for each in (self.rows, self.columns, self.within)) + 110
        is_beside = wanted + self.shown.sizeHint().width() <= self.width()
        row, column = (0, 1) if is_beside else (1, 0)
        if (there := self._controls.itemAtPosition(row, column)) is None or there.widget() is not self.shown:
            self._controls.addWidget(self.shown, row, column, Qt.AlignmentFlag.AlignLeft)  # lays the window out again

    def _share_height(self) -> None:
        below = self.mosaic.minimumHeight() if self.working.isHidden() else _LEAST_WORKING
        room = self._table.height() - self._sentences.sizeHint().height() - 24
        # Where both can't fit, the table has the room, and the rest is scrolled to.
        self.grid.take_at_most(room - below if room > below + 130 else room)

    def _show_choices(self, crossing: Crossing) -> None:
        rows, columns, within = self._listed = crossing
        names = self._document.study.schema.names
        others = [name for name in names if name not in (rows, columns)]
        self.rows.offer(names, rows)
        self.columns.offer(names, columns)
        self.within.offer([_NOTHING, *others])
        self.within.setCurrentIndex([None, *others].index(within))
        for choice in (self.rows, self.columns, self.within):
            fit_to_its_text(choice)
        self._place_switch()
        if rows:
            self.rows_shown.emit(rows)

    def _request(self, study: Study) -> partial[CrossTab]:
        crossing = self._crossing
        self._show_choices(crossing._replace(rows=crossing.rows or self._found_rows(study)))
        names = crossing.rows, crossing.columns or study.class_name, crossing.stratifier
        # Only a hidden variable's counts depend on the models, so otherwise a new setting recounts nothing.
        if study.schema.hidden:
            return partial(cross_tab_of, study.models, *names)
        return partial(cross_tab, study.cases, *names)

    def _found_rows(self, study: Study) -> str | None:
        """Those that the data chose last, which stay in the list until it has chosen again."""
        name = self._found.rows.name if self._found else None
        return name if name in study.schema.index else None

    def _draw(self, found: CrossTab) -> None:
        self._found = found
        self._show_choices(Crossing(found.rows.name, found.columns.name, found.stratifier or None))
        self.headline.setText(headline(found))
        self.caution.setText(caution(found))
        self.caution.setVisible(bool(self.caution.text()))
        self.shown.buttons[Shown.RESIDUALS].setVisible(found.pooled.is_sample)
        if self.shown.current == Shown.RESIDUALS and not found.pooled.is_sample:
            self.shown.choose(Shown.ROWS)
        has_many_bars = len(found.rows) * len(found.tallies) > _FEW_BARS
        self.mosaic.setMinimumHeight(_LEAST_MOSAIC + (_UPRIGHT_NAMES if has_many_bars else 0))
        self.mosaic.show_cross_tab(found)
        self._show_table()
        self._arrange()
        self._working.refresh()

    def _show_table(self) -> None:
        if found := self._found:
            shown = Shown(self.shown.current)
            self.grid.show_cross_tab(found, shown)
            exports: list[Export] = [
                TableExport("Cross-tab", partial(cross_tab_sheet, found, shown)),
                TableExport("Cells", partial(cells_sheet, found)),
            ]
            if not self.mosaic.message:
                exports.append(PlotExport("Mosaic", self.mosaic))
            which = filter_text(self._document.study.cases.table)
            self.offer("table", f"{summary(found)} {which}".strip(), *exports)

    def _request_working(self, _study: Study) -> partial[Solution]:
        assert self._found  # or the working would be out of sight
        return partial(cross_tab_solution, self._found)

    def _blank(self, reason: str) -> None:
        self._found = None
        self.headline.clear()
        self.caution.hide()
        self.grid.show_message(reason)
        self.offer("table", "")
        self._arrange()

    def _switch_odds_ratios(self) -> None:
        """The groups keep the values that were chosen or asked for, if they are about the table's variables."""
        study = self._document.study
        if self._shows_groups:
            self._shows_groups = False
            self._arrange()
        elif found := self._found:
            first = Grouping((found.columns.name, found.columns.values[0]), (found.rows.name, found.rows.values[0]))
            known = filter(None, [study.grouping, grouping_asked(study.schema, study.query)])
            grouping = next((each for each in known if each.crossing[:2] == first.crossing[:2]), first)
            self._shows_groups = True
            self._compare(replace(grouping, stratifier=found.stratifier or None))
            self._follow()  # the study may be as it was

    def _compare(self, grouping: Grouping) -> None:
        study = replace(self._document.study, grouping=grouping, crossing=grouping.crossing)
        self._document.apply("compare groups", study)

    def _remove_groups(self) -> None:
        self._document.apply("remove the comparison of groups", replace(self._document.study, grouping=None))
