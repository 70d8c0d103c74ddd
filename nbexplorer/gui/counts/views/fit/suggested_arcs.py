"""The arcs that would help most, as a row of buttons that add them."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import number_text
from nbexplorer.core.data.graph import Arc
from nbexplorer.core.models import learning
from nbexplorer.core.models.learning import HelpfulArc
from nbexplorer.core.study import arc_edits
from nbexplorer.core.study.state import Study
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.state.live import WORKING, Live
from nbexplorer.gui.widgets import dialogs

_RANKED, _BUTTONS = 10, 3
_LONGEST_NAME = 26


class HelpfulArcs(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._ranked: list[tuple[Arc, float]] = []  # each with the fall in BIC
        self.title = widgets.label(role="muted")
        self.buttons = [widgets.button("", partial(self._add_ranked, place), "link") for place in range(_BUTTONS)]
        self.more = widgets.menu_button("More", self._fill_menu, "link menu")
        self.more.setAccessibleName("The arcs that would help, ranked")
        self.setLayout(widgets.row(self.title, *self.buttons, self.more, None))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumHeight(self.more.sizeHint().height())
        Live(self, document, self._request, self._draw, self._blank, slow=True)

    def link(self, first: str, second: str) -> None:
        """Add an arc between two variables, in the better direction."""
        work = partial(arc_edits.better_direction, self._document.study, first, second)
        try:
            self._add(dialogs.wait_for(self, self._document.worker, "Choosing the direction…", work))
        except InputError as error:
            dialogs.report(self, "Link These Two", error)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_what_fits()

    def _request(self, study: Study) -> partial[list[HelpfulArc]]:
        return partial(learning.helpful_arcs, study.cases.table, arc_edits.parents_in(study), _RANKED)

    def _draw(self, arcs: Sequence[HelpfulArc]) -> None:
        study = self._document.study
        names, model = study.schema.names, "the network" if study.has_network else "Naive Bayes"
        self._ranked = [((names[arc.source], names[arc.target]), arc.gain) for arc in arcs]
        self.title.setText(f"Mend {model}:" if arcs else f"No further arc would lower the BIC of {model}.")
        for button, (arc, gain) in zip(self.buttons, self._ranked, strict=False):
            button.setText(f"Add {_short(arc)}")
            button.setToolTip(widgets.tooltip(f"{arc_edits.written(arc)} would lower BIC by {number_text(gain)}"))
        self._show_what_fits()

    def _blank(self, reason: str) -> None:
        self._ranked = []
        self.title.setText("Looking for arcs that would help…" if reason == WORKING else reason)
        self._show_what_fits()

    def _show_what_fits(self) -> None:
        room = self.width() - self.title.sizeHint().width() - self.more.sizeHint().width() - 6
        for place, button in enumerate(self.buttons):
            room -= button.sizeHint().width() + 6
            button.setVisible(place < len(self._ranked) and room >= 0)
        self.more.setVisible(bool(self._ranked))

    def _fill_menu(self, menu: QMenu) -> None:
        for arc, gain in self._ranked:
            widgets.action(menu, f"{_short(arc)}\tBIC {number_text(-gain)}", partial(self._add, arc))

    def _add_ranked(self, place: int) -> None:
        self._add(self._ranked[place][0])

    def _add(self, arc: Arc) -> None:
        before = self._document.study
        self._document.apply("add an arc", arc_edits.add(before, arc))
        network = "the network" if before.has_network else "a new network, which has Naive Bayes's arcs too"
        self._document.said.emit(f"Added {arc_edits.written(arc)} to {network}.")


def _short(arc: Arc) -> str:
    source, target = (widgets.menu_text(name, _LONGEST_NAME) for name in arc)
    return arc_edits.written((source, target))
