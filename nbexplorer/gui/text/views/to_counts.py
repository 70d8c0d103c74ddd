"""The To counts view: pick features of documents, and send their count table to the other workspace."""

from functools import partial

from PySide6.QtCore import Signal

from nbexplorer.core.basics import labels
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.text.features import count_table
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.text.wording import brief
from nbexplorer.gui import widgets
from nbexplorer.gui.state.live import Live
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.sheets import TextSheet
from nbexplorer.gui.workspace.controls import Controls
from nbexplorer.gui.workspace.exporting import TableExport
from nbexplorer.gui.workspace.view import View
from nbexplorer.io.export import counts_sheet


class ToCountsView(View):
    sent = Signal(object, str)  # a CountTable and its title

    def __init__(self, store: Store[TextStudy]) -> None:
        super().__init__()
        self._store = store
        self._counts: CountTable | None = None
        self._features = Controls(self, store, "features")
        self.words = widgets.Field("Words to look for", "free, win, click here")
        caps = self._features.check("caps")
        self.target = widgets.Choice("The class variable", characters=18)
        self.target.setMinimumWidth(90)
        self.table = TextSheet("The count table", compact=False)
        self.send = widgets.button("Send to Counts", self._send)
        choices = widgets.column(
            widgets.row(widgets.label("Contains the word"), self.words),
            widgets.row(caps, None, widgets.label("Class"), self.target),
        )
        self.lay_out([choices], self.table, self.send)
        self.words.textEdited.connect(lambda: self._features.set("words", self._typed, merge=True))
        self.target.activated.connect(self._choose_target)
        store.changed.connect(self._refresh)
        self._refresh()
        Live(self, store, lambda study: partial(count_table, study.corpus, study.features), self._draw, self._blank)

    @property
    def _typed(self) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, self.words.text().split(","))))

    def _choose_target(self, index: int) -> None:
        positives = ("", *self._store.study.corpus.classes)  # the first option sets no class against the rest
        self._features.set("positive", positives[index])

    def _refresh(self) -> None:
        features, classes = self._store.study.features, self._store.study.corpus.classes
        if self._typed != features.words:
            self.words.setText(", ".join(features.words))
        options = ["Each label as it is", *(f"{name} or not" for name in classes)]
        self.target.offer(options, f"{features.positive} or not")

    def _draw(self, counts: CountTable) -> None:
        self._counts, sheet = counts, counts_sheet(counts)
        self.table.show_sheet(sheet)
        self.send.setEnabled(True)
        documents, features = (
            labels.counted(int(counts.total), "document"),
            labels.listing([brief(name) for name in counts.names[:-1]], most=5),
        )
        self.offer("counts", f"{documents}, counted by {features}.", TableExport.of("Counts", sheet))

    def _blank(self, reason: str) -> None:
        self._counts = None
        self.table.show_message(reason)
        self.send.setEnabled(False)
        self.offer("counts", "")

    def _send(self) -> None:
        self.sent.emit(self._counts, f"Counts from {self._store.title}")
