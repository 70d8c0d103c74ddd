"""The dialog of Export › Handout, as far as the two workspaces share it."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from nbexplorer.core.basics import labels
from nbexplorer.gui import widgets
from nbexplorer.gui.paper.form import PaperForm, Ticks, section
from nbexplorer.gui.paper.handout import handout_pages
from nbexplorer.gui.paper.pages import Page, to_pdf
from nbexplorer.gui.state.store import Store
from nbexplorer.present.handout import Detail, Handout

NO_MODEL = "Tick at least one model."


class HandoutForm(PaperForm[Handout]):
    """A subclass brings the controls that choose the `questions`, and any `extras`."""

    def __init__(
        self, parent: QWidget, store: Store[Any], questions: Sequence[widgets.Item], *extras: widgets.Item
    ) -> None:
        self.models = Ticks("Models", most_rows=5)
        self._detail = widgets.Segments("Show", Detail)
        self._detail.choose(Detail.WORKING)
        self._length = widgets.label(role="muted")
        choices = [*questions, section("Models"), self.models, section("Show"), self._detail, *extras]
        super().__init__(parent, store, "Handout", choices, section("Preview", self._length))
        self.models.changed.connect(self.live.refresh)
        self._detail.chosen.connect(self.live.refresh)

    @property
    def detail(self) -> Detail:
        return Detail(self._detail.current)

    def pages_of(self, handout: Handout) -> list[Page]:
        return handout_pages(handout)

    def draw(self, ready: Handout) -> None:
        self.preview.show_pages(self.pages_of(ready))
        self._length.setText(labels.counted(len(self.preview.pages), "page"))

    def export(self, ready: Handout) -> None:
        if path := self.exporter.choose("Handout", {".pdf": "PDF"}):
            self.write({path: to_pdf(self.preview.pages, ready.title)})
