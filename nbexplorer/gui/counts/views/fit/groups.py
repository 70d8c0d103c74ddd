"""The page of the Fit view that compares an outcome between two groups."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QStackedWidget

from nbexplorer.core.analysis.grouping import Grouping, Named, first_value
from nbexplorer.core.analysis.groups import Groups, compare_groups
from nbexplorer.core.basics.uncertainty import USUAL_LEVEL
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.plots.forest import ForestPlot
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.widgets.sheet_view import InOneInk, SheetView
from nbexplorer.gui.widgets.tables import Index
from nbexplorer.gui.workspace.exporting import PlotExport, TableExport
from nbexplorer.gui.workspace.view import View
from nbexplorer.present.groups import (
    brief_groups_sheet,
    contrast_text,
    groups_caption,
    groups_sheet,
    narrow_groups_sheet,
)

_NO_STRATA = "No strata"


class _Rates(InOneInk):
    """A row's tooltip has all its estimates, with their intervals."""

    groups: Groups | None = None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole and self.groups:
            return widgets.tooltip(contrast_text(self.groups, self.groups.contrasts[index.row()]))
        return super().data(index, role)


class ValueChoice:
    """Two lists: a variable, and one of its values."""

    def __init__(self, role: str, document: Document, chosen: Callable[[Named], object]) -> None:
        self.variable, self.value = (widgets.Choice(f"{role} {what}", characters=3) for what in ("variable", "value"))
        self.variable.activated.connect(lambda: chosen(self._on_variable(document.study.schema)))
        self.value.activated.connect(lambda: chosen((self.variable.currentText(), self.value.currentText())))
        self._shown = ("", "")

    def show(self, schema: Schema, named: Named) -> None:
        name, value = self._shown = named
        self.variable.offer(schema.names, name)
        self.value.offer(schema.variable(name).values, value)
        self.variable.setToolTip(widgets.tooltip(name))
        self.value.setToolTip(widgets.tooltip(value))

    def _on_variable(self, schema: Schema) -> Named:
        """Picking the same variable again keeps its value."""
        name = self.variable.currentText()
        return self._shown if name == self._shown[0] else first_value(schema, name)


class GroupsPage(View):
    """It is shown only while the study has groups to compare."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        # The sentence on a reversal comes last, and long names must not push it out of sight.
        self.caption = widgets.Paragraph("muted", most_lines=7, most_lines_if_short=6)
        self.outcome = ValueChoice("Outcome", document, lambda named: self._set(self._grouping.with_outcome(named)))
        self.group = ValueChoice("Group", document, lambda named: self._set(self._grouping.with_group(named)))
        self.stratifier = widgets.Choice("Stratifier", characters=3)
        self.stratifier.activated.connect(self._pick_stratifier)
        self._rates = _Rates()
        self.plot, self.table = ForestPlot(), SheetView("Groups", compact=True, model=self._rates)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.plot)
        self._stack.addWidget(self.table)

        controls = QGridLayout()
        controls.setHorizontalSpacing(12)
        controls.setVerticalSpacing(2)
        for column, (title, lists) in enumerate(
            [
                ("Outcome", [self.outcome.variable, self.outcome.value]),
                ("Group, against the rest", [self.group.variable, self.group.value]),
                ("Within", [self.stratifier]),
            ]
        ):
            controls.addWidget(widgets.label(title, "section"), 0, column)
            controls.addLayout(widgets.row(*lists, spacing=4), 1, column)
            controls.setColumnStretch(column, 1 + len(lists))
        layout = widgets.column(controls, self._stack, self.caption)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        Live(self, document, self._request, self._draw, self._blank)

    def show_table(self, is_wanted: bool) -> None:
        self._stack.setCurrentWidget(self.table if is_wanted else self.plot)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_rates()

    @property
    def _grouping(self) -> Grouping:
        assert self._document.study.grouping
        return self._document.study.grouping

    def _set(self, grouping: Grouping) -> None:
        self._document.apply("compare groups", replace(self._document.study, grouping=grouping))

    def _pick_stratifier(self, place: int) -> None:
        self._set(replace(self._grouping, stratifier=self.stratifier.currentText() if place else None))

    def _request(self, study: Study) -> partial[Groups]:
        grouping = self._grouping
        self.outcome.show(study.schema, grouping.outcome)
        self.group.show(study.schema, grouping.group)
        others = [name for name in study.schema.names if name not in (grouping.outcome[0], grouping.group[0])]
        self.stratifier.offer([_NO_STRATA, *others])
        self.stratifier.setCurrentIndex([None, *others].index(grouping.stratifier))
        return partial(compare_groups, study.data, grouping, study.interval or USUAL_LEVEL)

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
