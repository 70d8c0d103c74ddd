"""The Counts workspace: it lays out the panels, which meet only in the document."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QWidget

from nbexplorer.core.basics import labels
from nbexplorer.core.query.syntax import events_text
from nbexplorer.core.study import arc_edits
from nbexplorer.core.study.first_look import DataKind
from nbexplorer.gui import widgets
from nbexplorer.gui.counts import tabs
from nbexplorer.gui.counts.data_panels import DataPanels
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.new_table import FROM_PROBABILITIES, start_new
from nbexplorer.gui.counts.panels.model.panel import ModelPanel
from nbexplorer.gui.counts.panels.query.panel import QueryPanel
from nbexplorer.gui.counts.panels.solution import QuerySolution
from nbexplorer.gui.counts.sources import TableFiles
from nbexplorer.gui.counts.views.compare import CompareView
from nbexplorer.gui.files.commands import Files
from nbexplorer.gui.workspace.exporting import Export, Exporter
from nbexplorer.gui.workspace.frame import GAP, LEFT, Workspace
from nbexplorer.gui.workspace.split import Splitter
from nbexplorer.gui.workspace.status import Banner
from nbexplorer.gui.workspace.view import View
from nbexplorer.gui.workspace.views_panel import ViewsPanel
from nbexplorer.io.tables import SUFFIXES, ReadOptions
from nbexplorer.present import graph_layout

if TYPE_CHECKING:
    from nbexplorer.gui.counts.views.cross_tab.view import CrossTabView

_SOLUTION = 266  # high enough for the spam example
_LEAST_TABLE = 200  # what the table keeps when the user's height for the Model panel no longer fits
_TALL, _MOST_FOR_GRAPH = 700, 70  # past this height, the model's graph shares the extra room with the table
_AROUND_GRAPH, _LAYER = 76, 94  # the height of the Network view's controls, and of a readable row of variables


class CountsWorkspace(Workspace):
    name, help_page = "Counts", "help.md"
    sources: TableFiles

    def __init__(self, document: Document, files: Files) -> None:
        super().__init__()
        self.store = self._document = document
        self._files = files
        self.sources = TableFiles(self, document, files)
        self.exporter = Exporter(self, document)
        self.data = DataPanels(document, self.sources)
        self.model, self.banner = ModelPanel(document), Banner(document)
        self.table = self.data.counts
        self.compare = CompareView(document)
        views: dict[str, Callable[[], View]] = {
            tabs.CLASSES: self._classes_view,
            tabs.NETWORK: partial(tabs.network, document),
            "Compare": lambda: self.compare,
            "Tables": partial(tabs.tables, document),
            tabs.CROSS_TAB: lambda: self.cross_tab,
            "Fit": partial(tabs.fit, document, self._show_cross_tab),
            "Evidence": partial(tabs.evidence, document),
            "Simulate": partial(tabs.simulate, document),
            "Validate": partial(tabs.validate, document, self._shared_options, lambda: self.views.turn_to("Evidence")),
        }
        self.views = ViewsPanel(views, self._titles(), self.fill_export_menu)
        self.solution = QuerySolution(document, self.exporter)
        self.query = QueryPanel(document)
        self.grid, self.menu, self.view_commands = self.table.grid, self.data.menu, self.query.menu.actions()
        self.addActions(self.query.actions())  # so that their keys work while the panel is folded
        self.panels = [self.table, self.model, self.views, self.solution, self.query]
        self._left = Splitter(f"{self.name}/model height", self.data, self.model, GAP)
        self._left.resized.connect(self._fit_model_panel)
        self._right = widgets.column(self.query, self.data.node_place, spacing=GAP)
        self.lay_out(self._left, self.banner, widgets.holding(self._right))
        self.data.swapped.connect(self._follow_data_panel)
        self.data.counts_wanted.connect(self._make_counts)

        self._guessed_class = ""
        self.sources.class_guessed.connect(self._hint_at_class)
        self.sources.click_suggested.connect(self.banner.hint)
        document.opened.connect(lambda: self._hint_at_class(""))
        document.changed.connect(self._drop_outdated_hint)
        self._is_table_new = False
        self._model_needs: object = None
        self.model.refreshed.connect(self._follow_model_panel)
        self.table.page_turned.connect(self.share_width)
        self.table.variables.picked.connect(self._show_in_cross_tab)
        document.opened.connect(self._note_new_table)
        document.changed.connect(self._fit_panels)
        self.model.network_wanted.connect(partial(self.views.turn_to, tabs.NETWORK))
        self.model.classes_wanted.connect(partial(self.views.turn_to, tabs.CLASSES))
        self.table.classes_wanted.connect(self.model.find_or_change_classes)
        self.solution.unfold.toggled.connect(lambda: self.share_height())
        document.opened.connect(self._open_with_its_model)
        document.changed.connect(self._follow_study)
        files.choices_wanted.connect(document.choose_afresh)

    def new_from_probabilities(self) -> None:
        start_new(self, self._document, self._files, FROM_PROBABILITIES)

    def turn_to_view(self) -> None:
        super().turn_to_view()
        self._follow_view()
        self._document.point_at(None, "")

    def solution_height(self, room: int) -> int:
        if self.solution.unfold.isChecked():  # all that the view can spare
            return room
        return max(_SOLUTION, room // (2 if self.views.current_title == tabs.CLASSES else 3))

    def fit_height(self) -> None:
        super().fit_height()
        self._follow_view()
        self._fit_model_panel()

    def view_height(self) -> int:
        """A network would like the height at which the beliefs on its variables can be read."""
        if self.views.current_title != tabs.NETWORK:
            return super().view_height()
        depth = 1 + max(graph_layout.layers(arc_edits.parents_in(self._document.study)))
        return _AROUND_GRAPH + _LAYER * depth

    def left_width(self) -> int:
        """Return the width that shows the whole count table, up to a third of the window."""
        if not self.table.shows_rows:
            return LEFT
        return max(LEFT, min(self.grid.natural_width + 14, self.width() // 3))

    def take_focus(self) -> None:
        self.query.setFocus()

    def exports(self) -> list[Export]:
        from nbexplorer.gui.counts.exports import exports_of

        return exports_of(self._document.study)

    def fill_export_menu(self, menu: QMenu) -> None:
        super().fill_export_menu(menu)
        menu.addSeparator()
        widgets.action(menu, "&Handout as PDF…", lambda: self._print("Handout"))
        widgets.action(menu, "&Assignment…", lambda: self._print("Assignment"))
        widgets.action(menu, "&Report as PDF…", lambda: self._print("Report"))

    def make_form(self, title: str) -> QWidget:
        from nbexplorer.gui.counts.assignment import AssignmentForm
        from nbexplorer.gui.counts.handout import CountsHandout
        from nbexplorer.gui.counts.report import ReportForm

        if title == "Handout":
            return CountsHandout(self, self._document, self.compare)
        return (AssignmentForm if title == "Assignment" else ReportForm)(self, self._document)

    def score_file(self) -> None:
        from nbexplorer.gui.workspace.scoring import Scoring
        from nbexplorer.io import scoring
        from nbexplorer.present.validation.predictions import USUAL_REASONS

        self._document.finish_choosing(self)
        study, options = self._document.study, self._shared_options()
        Scoring(
            self,
            self._document.worker,
            self.exporter,
            lambda path, encoding: scoring.score(study.models, path, replace(options, encoding=encoding)),
            lambda rows: f"{labels.counted(rows, 'case')}, with predictions of {study.class_name}.",
            lambda path, encoding: scoring.score(
                study.models, path, replace(options, encoding=encoding), USUAL_REASONS
            ),
        ).start(SUFFIXES, options.encoding)

    def _print(self, title: str) -> None:
        self._document.finish_choosing(self)
        self.form(title).run()

    def _shared_options(self) -> ReadOptions:
        """Return the table's import settings that hold for new records too."""
        origin = self._files.origin
        return origin.options.for_new_records() if origin else ReadOptions()

    def _titles(self) -> list[str]:
        return tabs.titles(self.data.kind, self._document.study)

    @cached_property
    def cross_tab(self) -> "CrossTabView":
        view = tabs.cross_tab(self._document, self.exporter)
        view.rows_shown.connect(self.table.variables.go_to)
        return view

    def _classes_view(self) -> View:
        view = tabs.classes(self._document, self.exporter, lambda: self._files.origin)
        view.page_turned.connect(self.turn_to_view)
        view.cross_tab_wanted.connect(partial(self._show_cross_tab, within=None))
        return view

    def _show_cross_tab(self, rows: str, columns: str, within: str | None) -> None:
        self.cross_tab.choose(rows, columns, within)
        self.views.turn_to(tabs.CROSS_TAB)

    def _follow_data_panel(self) -> None:
        """Arrange the window for another kind of data. A network needs no left column, and its graph takes the room."""
        panel, is_network = self.data.current, self.data.kind is DataKind.NETWORK
        others = [self.model, self.views, self.solution, self.query]
        self.grid, self.panels = panel.grid, [*others, panel] if is_network else [panel, *others]
        self.model.set_compact(self.data.kind is DataKind.RECORDS)
        self.left.set_title(self._title_of(self._left))
        self.do_without_left(is_network)
        titles = self._titles()
        self.views.offer(titles, titles[0])
        self._follow_view()

    def _show_in_cross_tab(self, name: str) -> None:
        self.cross_tab.choose_rows(name)
        self.views.turn_to(tabs.CROSS_TAB)

    def _make_counts(self) -> None:
        self.views.turn_to("Simulate")
        self._document.said.emit("Draw as many cases as you want, and then press Use as counts.")

    def _follow_study(self) -> None:
        where = self._document.study.where
        self.left.set_remark(f"Filter: {events_text(where)}" if where else "")  # its chip folds away with the side
        self.views.offer(self._titles(), self.views.current_title)
        self._follow_view()

    def _follow_view(self) -> None:
        """A network is drawn once. Its selected variable's table goes with it, and a large one hides the solution."""
        shows_network = self.views.current_title == tabs.NETWORK
        self.query.show_cards(not shows_network)
        self._right.setStretch(0, 0 if shows_network else 2)  # without its cards the query needs little room
        self._right.setStretch(1, 1)
        self.solution.setVisible(self.views.current.has_solution)
        self.data.show_node(self.data.kind is DataKind.NETWORK or (shows_network and not widgets.is_short(self)))
        if self.model.allow_graph(not shows_network):
            self._fit_model_panel()

    def _open_with_its_model(self) -> None:
        if (titles := self._titles())[0] in (tabs.CLASSES, tabs.NETWORK):
            self.views.offer(titles, titles[0])

    def _hint_at_class(self, reason: str) -> None:
        """Say in the banner why the class was guessed, until another is chosen. With no reason, say nothing."""
        self._guessed_class = name = self._document.study.class_name
        how = "change it under Model"
        if self.data.kind is DataKind.RECORDS:
            how = "right-click a variable to change it, or to find hidden (latent) classes"
        self.banner.hint(f"The class is {name}, {reason}; {how}." if reason else "")

    def _drop_outdated_hint(self) -> None:
        if self._guessed_class != self._document.study.class_name:
            self._hint_at_class("")

    def _note_new_table(self) -> None:
        self._is_table_new = True

    def _fit_panels(self) -> None:
        """Fit the panels to a table that has just been opened, once the grid has measured it."""
        if self._is_table_new:
            self._fit_model_panel()
            self.share_width()
            self.share_height()
        self._is_table_new = False

    def _follow_model_panel(self) -> None:
        """It needs another height when a model or a note comes or goes, or its settings unfold."""
        panel = self.model
        needs = list(self._document.study.models), panel.settings_link.isChecked(), panel.missing_cells.in_sight
        if needs != self._model_needs:
            self._model_needs = needs
            self._fit_model_panel()

    def _fit_model_panel(self) -> None:
        """Give the Model panel the height that the user chose or else that it needs, and the table the rest."""
        self.model.fit_height()
        if self._left.own_height is None:
            for_graph = min(max(0, self.height() - _TALL) // 2, _MOST_FOR_GRAPH)
            height = self.model.sizeHint().height() + (for_graph if self.model.graph.isVisibleTo(self.model) else 0)
        else:
            height = min(self._left.own_height, self._left.room - _LEAST_TABLE)
        self._left.set_lower_height(height)
