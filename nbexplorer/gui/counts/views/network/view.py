"""The Network view: the canvas, its controls, and the edits that they make to the study."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRect
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from nbexplorer.core.analysis.network import beliefs
from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.graph import Arc
from nbexplorer.core.models import learning
from nbexplorer.core.query import d_separation
from nbexplorer.core.study import arc_edits, clicks
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.exports import network_file
from nbexplorer.gui.counts.frequency_picture import FrequencyPicture
from nbexplorer.gui.counts.probability_forms import ProbabilityForms
from nbexplorer.gui.counts.views.network.canvas import EITHER_WAY, Canvas
from nbexplorer.gui.counts.views.network.nodes import DETAILED, NodeItem
from nbexplorer.gui.counts.views.network.starting import fill_start_menu
from nbexplorer.gui.counts.views.network.zooming import ZOOM_STEP
from nbexplorer.gui.state.live import WORKING, Live
from nbexplorer.gui.widgets import dialogs, keys, painting
from nbexplorer.gui.widgets.refusal import Refusal
from nbexplorer.gui.workspace.exporting import Export, PlotExport, TableExport
from nbexplorer.gui.workspace.view import View
from nbexplorer.present import graph_layout, listings, network

_GRAPH, _FREQUENCIES = "Graph", "As frequencies"
_PARTS = "beliefs", "reversal", "explanation", "groups", "arcs"  # of the graph's caption, in order
_FEW_VARIABLES = 8  # more than this need the worked solution's room
_EASILY_FOUND = 20  # among more variables than this, there is a field to find one
_CLICK, _DRAG = "Click a value to give it as evidence.", "Drag one variable onto another to add an arc."
_FROM_AFAR = "Right-click a variable to give a value."
_TOO_LARGE = (
    f"This network is too large to draw: the limit is {limits.DRAWN_VARIABLES:,} variables "
    f"and {limits.DRAWN_ARCS:,} arcs. It still answers queries, and Export lists its arcs."
)


class _Hint(widgets.Line):
    """Shows the first of several wordings that fits, or else the last."""

    def __init__(self) -> None:
        super().__init__("muted")
        self._wordings: tuple[str, ...] = ("",)

    def offer(self, *wordings: str) -> None:
        self._wordings = wordings
        fitting = (text for text in wordings if painting.width(text, self.font()) <= self.width())
        self.setText(next(fitting, wordings[-1]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.offer(*self._wordings)


class NetworkView(View):
    def __init__(self, document: Document) -> None:
        super().__init__(*_PARTS)
        self._document = document
        self._shown: Study | None = None
        self._frequencies_caption = ""
        self._drawn: object = None  # the graph and the positions that are on the canvas
        self._shows_frequencies = False
        self.canvas = canvas = Canvas()
        self._picture = canvas.picture
        self.frequencies = FrequencyPicture(document)
        self._too_large = widgets.label(_TOO_LARGE, "muted", wrap=True)
        self._too_large.setAlignment(painting.CENTRE)
        self._stack = QStackedWidget()
        for page in (canvas, self.frequencies, self._too_large):
            self._stack.addWidget(page)
        self.score = widgets.label(role="muted")
        self.score.setToolTip(widgets.tooltip("The misfit plus a penalty for each parameter. Lower is better."))
        self.problem = Refusal(self)
        said = widgets.row(self.caption, self.score)
        said.setStretchFactor(self.caption, 1)
        self._said = widgets.holding(said)
        layout = widgets.column(self._stack, self._said, self._foot(), spacing=3, margins=(10, 4, 10, 5))
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)

        canvas.arc_drawn.connect(self._add)
        canvas.deletion_asked.connect(self._delete)
        canvas.reversal_asked.connect(self._reverse)
        canvas.moved.connect(self._keep_positions)
        canvas.picked.connect(self._pick)
        canvas.asked.connect(self._ask)
        canvas.table_wanted.connect(partial(document.select_node, to_type=True))
        canvas.choice_changed.connect(self._follow_choice)
        canvas.zoomed.connect(self._show_hint)
        canvas.said.connect(document.said)
        self.frequencies.described.connect(self._describe_frequencies)
        self.search.textEdited.connect(self._find)
        self.search.returnPressed.connect(canvas.setFocus)
        document.opened.connect(self._forget)
        document.changed.connect(self._refresh)
        document.node_selected.connect(self._follow_selection)
        self._beliefs = Live(canvas, document, self._request_beliefs, self._draw_beliefs, self._no_beliefs)
        self._explanation = Live(canvas, document, self._request_explanation, self._mark, lambda _: self._mark(None))
        Live(self.score, document, self._request_score, self.score.setText, lambda _reason: self.score.setText(""))

    @property
    def has_solution(self) -> bool:  # type: ignore[override]
        return len(self._document.study.schema.variables) <= _FEW_VARIABLES and not widgets.is_short(self)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.problem.hide()

    def offer(self, part: str, caption: str, *exports: Export) -> None:
        """The caption's line is kept for a counted network's score, and otherwise takes no room until it is needed."""
        super().offer(part, caption, *exports)
        self._said.setVisible(bool(self.caption.text()) or self._document.study.data.has_whole_cases)

    def _foot(self) -> widgets.Item:
        self.hint = _Hint()
        self.reverse = widgets.button("Reverse", self._reverse, "link", "Turn the chosen arc round (R)")
        self.delete = widgets.button("Delete", self._delete, "link", "Remove the chosen arc (Delete)")
        self.search = widgets.Field("Find a variable in the graph", "Find")
        self.search.setFixedWidth(90)
        self.add_variable = widgets.keyed_button("+ Variable", self._add_variable, keys.ADD_VARIABLE, "link")
        self.start_from = widgets.menu_button("Start from", partial(fill_start_menu, self, self._document), "link menu")
        arrange = widgets.button("Arrange", self._arrange, "link", "Lay the variables out in layers")
        self.other_page = widgets.button(_FREQUENCIES, self._turn_page, "link")
        zooming = []
        for text, name, key, command in (
            ("−", "Zoom out", "−", partial(self.canvas.zoom_by, 1 / ZOOM_STEP)),
            ("+", "Zoom in", "+", partial(self.canvas.zoom_by, ZOOM_STEP)),
            ("Whole", "Show the whole network", "0", self.canvas.fit),
        ):
            zooming.append(widgets.button(text, command, "link", f"{name} ({key})"))
            zooming[-1].setAccessibleName(name)
            zooming[-1].setMinimumWidth(20)
        editing = self.reverse, self.delete, self.search, self.add_variable, self.start_from, arrange
        self._controls = widgets.holding(widgets.row(*editing, widgets.row(*zooming, spacing=0)))
        foot = widgets.row(self.hint, self._controls, self.other_page)
        foot.setStretchFactor(self.hint, 1)
        return foot

    def _turn_page(self) -> None:
        self._shown, self._shows_frequencies = None, not self._shows_frequencies
        self.other_page.setText(_GRAPH if self._shows_frequencies else _FREQUENCIES)
        self.offer("frequencies", "")
        if self._shows_frequencies:
            self._show_instead_of_graph(self.frequencies)
            self._describe_frequencies(self._frequencies_caption)
        else:
            self._refresh()
            self._beliefs.redraw()
            self._explanation.redraw()

    def _show_instead_of_graph(self, page: QWidget) -> None:
        self.canvas.choose(None)
        self._stack.setCurrentWidget(page)
        self._controls.hide()
        self._show_hint()
        for part in _PARTS:
            self.offer(part, "")

    def _describe_frequencies(self, caption: str) -> None:
        self._frequencies_caption = caption
        exports = [PlotExport("Natural Frequencies", self.frequencies)] if caption else []
        self.offer("frequencies", caption, *exports)

    def _forget(self) -> None:
        self._shown = self._drawn = self._picture.chosen = None
        self.search.clear()
        self.canvas.is_fitted = True

    def _refresh(self) -> None:
        study = self._document.study
        if not self.isVisible() or self._shows_frequencies or study is self._shown:
            return
        self._shown, parents = study, arc_edits.parents_in(study)
        self.problem.hide()
        self.canvas.stop_drawing()
        arcs = TableExport("Arcs", partial(listings.arcs, study.models))
        if not graph_layout.can_be_drawn(parents):
            self._show_instead_of_graph(self._too_large)
            self.offer("arcs", "", arcs, network_file(study, study.positions))
            return
        self._draw(study)
        note = EITHER_WAY if any(arc.is_hollow for arc in self._picture.arcs.values()) else ""
        self.offer("arcs", note, PlotExport("Graph", self._picture), arcs, network_file(study, self._picture.positions))
        self._controls.show()
        self.add_variable.setVisible(study.data.is_network)
        for counted_only in (self.start_from, self.score):
            counted_only.setVisible(not study.data.is_network)
        self._show_arc_buttons()
        self._show_path(study)
        self.offer("reversal", "")
        groups = () if study.query.independent_of else study.query.by
        self.offer("groups", f"The bars pool the groups of {labels.listing(groups)}." if groups else "")
        self._stack.setCurrentWidget(self.canvas)

    def _draw(self, study: Study) -> None:
        positions, is_counted = study.positions, study.data.has_whole_cases
        diagram = network.diagram(study)
        parents, is_new = diagram.parents, self._picture.show_nodes(diagram.nodes)
        if is_new or self._drawn != (parents, positions, is_counted):
            self._drawn, before = (parents, positions, is_counted), self._picture.positions
            room = graph_layout.ROOM_BESIDE_DATA if is_counted else graph_layout.ROOM
            self._picture.place_nodes(diagram, positions, room)
            has_moved = self._picture.positions != before
            if is_to_fit := is_new or (has_moved and (not positions or self.canvas.is_fitted)):
                self.canvas.fit()  # this settles the nodes' shapes, so that the arcs are routed round them only once
            self._picture.show_arcs(diagram, learning.reversible_arcs(parents) if is_counted else ())
            if is_to_fit:
                self.canvas.fit()

    def _request_beliefs(self, study: Study) -> partial[list[Array]]:
        return partial(beliefs, study.models, study.query.given)

    def _draw_beliefs(self, beliefs: list[Array]) -> None:
        self._refresh()  # as the view comes into sight, the beliefs can arrive before their nodes are drawn
        if self.canvas.isVisible():
            self._picture.show_beliefs(beliefs)
        self.offer("beliefs", "")

    def _no_beliefs(self, reason: str) -> None:
        if reason == WORKING:
            self._picture.dim_beliefs()
        else:
            self._picture.show_beliefs(None)
            self.offer("beliefs", reason)

    def _request_score(self, study: Study) -> partial[str]:
        return partial(network.score, study.models)

    def _request_explanation(self, study: Study) -> partial[network.ExplanationMarks | None]:
        return partial(network.explanation, study.models, study.query)

    def _mark(self, found: network.ExplanationMarks | None) -> None:
        self._refresh()
        self._picture.show_explanation(found.codes if found else {})
        self.offer("explanation", found.caption if found else "")

    def _show_path(self, study: Study) -> None:
        """Bring out the path that answers a question of independence. The Query panel has it in words."""
        found = None
        if study.query.independent_of:
            with suppress(InputError):  # the beliefs fail too, and say why
                found = d_separation.asked(study.schema, arc_edits.parents_in(study), study.query)
        self._picture.connection = found
        self._picture.emphasise()

    def _follow_choice(self) -> None:
        self._show_arc_buttons()
        if self._picture.chosen:
            self._document.select_node(self._picture.chosen.column)

    def _follow_selection(self) -> None:
        """Typing, or pointing at the worked solution, has come to another variable's table."""
        if self.canvas.isVisible() and (node := self._picture.nodes[self._document.node]) is not self._picture.chosen:
            self._picture.chosen, self._picture.chosen_arc = node, None
            self._picture.emphasise()
            self._show_arc_buttons()

    def _show_arc_buttons(self) -> None:
        edge = self._picture.chosen_arc
        if edge is None and (self.reverse.hasFocus() or self.delete.hasFocus()):
            self.canvas.setFocus()
        self.reverse.setVisible(edge is not None)
        self.delete.setVisible(edge is not None)
        self.search.setVisible(edge is None and len(self._picture.nodes) > _EASILY_FOUND)
        self._show_hint()

    def _show_hint(self) -> None:
        click = _CLICK if self.canvas.zoom >= DETAILED else _FROM_AFAR
        if self._controls.isHidden():  # with the graph
            self.hint.offer("")
        elif edge := self._picture.chosen_arc:
            self.hint.offer(arc_edits.written(self._picture.names_of(edge)))
        else:
            self.hint.offer(f"{click} {_DRAG}", _DRAG if self.start_from.isVisibleTo(self) else click, "")

    def _find(self, text: str) -> None:
        needle = text.strip().casefold()
        found = [node for node in self._picture.nodes if needle in node.name.casefold()]
        widgets.set_flag(self.search, "invalid", not found)
        if needle and found:
            best = min(found, key=lambda node: (node.name.casefold().index(needle), len(node.name)))
            self.canvas.choose(best)
            self.canvas.look_closely_at(best)

    def _pick(self, column: int, code: int, rule_out: bool) -> None:
        self._document.apply("click a value", clicks.click_node(self._document.study, column, code, rule_out))

    def _ask(self, column: int, also: bool) -> None:
        self._document.apply("ask about a variable", clicks.ask_about(self._document.study, column, also))

    def _add_variable(self) -> None:
        before = len(self._picture.nodes)
        ProbabilityForms(self, self._document).add_variable()
        if len(self._document.study.schema.variables) > before:
            self._document.select_node(before, to_type=True)

    def _keep_positions(self, by_keyboard: bool) -> None:
        study = replace(self._document.study, positions=self._picture.positions)
        self._document.apply("move a variable", study, merge=by_keyboard)

    def _arrange(self) -> None:
        self._document.apply("arrange", arc_edits.arranged_afresh(self._document.study))
        self.canvas.fit()

    def _add(self, source: int, target: int) -> None:
        self._edit("add an arc", arc_edits.add, (source, target))

    def _delete(self) -> None:
        if edge := self._picture.chosen_arc:
            self._edit("delete an arc", arc_edits.remove, edge)

    def _reverse(self) -> None:
        def reversed_in(study: Study, arc: Arc) -> Study:
            work = partial(arc_edits.reverse, study, arc)
            return dialogs.wait_for(self, self._document.worker, "Reversing the arc…", work)

        edge, before = self._picture.chosen_arc, self._document.study
        if edge and self._edit("reverse an arc", reversed_in, edge):
            self.canvas.choose(self._picture.chosen, (edge[1], edge[0]))
            if remark := arc_edits.about_reversal(before, self._document.study, self._picture.names_of(edge)):
                self.offer("reversal", remark)
                self._document.said.emit(remark)

    def _edit(self, action: str, change: Callable[[Study, Arc], Study], edge: tuple[int, int]) -> bool:
        """Change an arc and return True, or say why not. The variables stay put, so nothing jumps under the pointer."""
        before = self._document.study
        try:
            study = change(before, self._picture.names_of(edge))
        except InputError as error:
            self._refuse(self._picture.nodes[edge[1]], str(error))
            return False
        # After a reversal that adds arcs the old rows make little sense, so any that nobody has placed make way.
        has_extra_arcs = len(set(arc_edits.arcs_in(study)) - set(arc_edits.arcs_in(before))) > 1
        self._document.apply(action, study if has_extra_arcs else replace(study, positions=self._picture.positions))
        return True

    def _refuse(self, node: NodeItem, reason: str) -> None:
        place = self.canvas.mapFromScene(node.frame).boundingRect().intersected(self.canvas.rect())
        self.problem.show_beside(QRect(self.canvas.mapTo(self, place.topLeft()), place.size()), reason)
        self._document.said.emit(reason)
