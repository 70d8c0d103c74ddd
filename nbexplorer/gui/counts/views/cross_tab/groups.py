"""The page of the Cross-tab view that compares an outcome between two groups."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget

from nbexplorer.core.analysis.groups import Groups, compare_groups
from nbexplorer.core.basics.errors import UndefinedError
from nbexplorer.core.basics.uncertainty import USUAL_LEVEL
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.plots.forest import ForestPlot
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.widgets import painting
from nbexplorer.gui.widgets.sheet_view import InOneInk, SheetView
from nbexplorer.gui.widgets.tables import Index
from nbexplorer.gui.workspace.exporting import PlotExport, TableExport
from nbexplorer.gui.workspace.view import View
from nbexplorer.present.cross_tab.table import value_label
from nbexplorer.present.groups import (
    brief_groups_sheet,
    contrast_text,
    groups_caption,
    groups_sheet,
    narrow_groups_sheet,
)

_FOREST, _RATES = "Forest plot", "Rates"
_WIDEST_CHOICE = 190


def fit_to_its_text(choice: widgets.Choice) -> None:
    """Let a list that stands in a sentence be no wider than what it shows."""
    width = round(painting.width(choice.currentText(), choice.font())) + 42
    choice.setMaximumWidth(min(_WIDEST_CHOICE, max(choice.minimumSizeHint().width(), width)))
    choice.setToolTip(widgets.tooltip(choice.currentText()))


def _no_groups() -> Groups:
    raise UndefinedError("No groups are compared.")


class _Rates(InOneInk):
    """A row's tooltip has all its estimates, with their intervals."""

    groups: Groups | None = None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole and self.groups:
            return widgets.tooltip(contrast_text(self.groups, self.groups.contrasts[index.row()]))
        return super().data(index, role)


class GroupsPage(View):
    """It is shown only while the study has groups to compare. The view above it chooses their variables."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        # The sentence on a reversal comes last, and long names must not push it out of sight.
        self.caption = widgets.Paragraph("", most_lines=6, most_lines_if_short=5)
        self.pages = widgets.Segments("Page", [_FOREST, _RATES])  # for the view to place
        self.outcome, self.group = (widgets.Choice(f"{role} value", characters=3) for role in ("Outcome", "Group"))
        self._rates = _Rates()
        self.plot, self.table = ForestPlot(), SheetView("Groups", compact=True, model=self._rates)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.plot)
        self._stack.addWidget(self.table)

        odds, among, rest = (widgets.label(text, "muted") for text in ("Odds of", "for", "against the rest"))
        values = widgets.row(odds, self.outcome, among, self.group, rest, None)
        for choice in (self.outcome, self.group):
            values.setStretchFactor(choice, 100)
        layout = widgets.column(values, self.caption, self._stack, spacing=8)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        self.pages.chosen.connect(
            lambda page: self._stack.setCurrentWidget(self.table if page == _RATES else self.plot)
        )
        self.outcome.activated.connect(self._pick)
        self.group.activated.connect(self._pick)
        Live(self, document, self._request, self._draw, self._blank)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_rates()

    def _pick(self) -> None:
        study = self._document.study
        assert study.grouping
        outcome, group = (
            (name, study.schema.variable(name).values[choice.currentIndex()])
            for (name, _), choice in ((study.grouping.outcome, self.outcome), (study.grouping.group, self.group))
        )
        grouping = replace(study.grouping, outcome=outcome, group=group)
        self._document.apply("compare groups", replace(study, grouping=grouping))

    def _request(self, study: Study) -> partial[Groups]:
        if not study.grouping:  # new data can bring the view into sight before it has turned from this page
            return partial(_no_groups)
        for (name, value), choice in ((study.grouping.outcome, self.outcome), (study.grouping.group, self.group)):
            choice.offer(
                [value_label(name, each) for each in study.schema.variable(name).values], value_label(name, value)
            )
            fit_to_its_text(choice)
        return partial(compare_groups, study.cases, study.grouping, study.interval or USUAL_LEVEL)

    def _draw(self, groups: Groups) -> None:
        self.plot.show_groups(groups)
        self._rates.groups = groups
        self._show_rates()
        self.offer(
            "groups",
            groups_caption(groups),
            PlotExport("Forest Plot", self.plot),
            TableExport("Groups", partial(groups_sheet, groups)),
        )

    def _show_rates(self) -> None:
        """Where the table would scroll sideways, most intervals are left to its tooltips."""
        if groups := self._rates.groups:
            self.table.show_sheet(brief_groups_sheet(groups))
            if self.table.natural_width > self.width():
                self.table.show_sheet(narrow_groups_sheet(groups))

    def _blank(self, reason: str) -> None:
        self._rates.groups = None
        self.plot.show_message(reason)
        self.table.show_message(reason)
        self.offer("groups", "")
