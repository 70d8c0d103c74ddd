"""Export › Handout for a corpus."""

from functools import partial

from PySide6.QtWidgets import QWidget

from nbexplorer.core.text.settings import TITLES
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui.paper.form import refusal, section, text_box
from nbexplorer.gui.paper.handout_form import NO_MODEL, HandoutForm
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.colours import HUES
from nbexplorer.present.handout import Handout, ModelName
from nbexplorer.present.text_handout import text_handout


class TextHandout(HandoutForm):
    is_slow = True  # it may train the linear classifier

    def __init__(self, parent: QWidget, store: Store[TextStudy]) -> None:
        self.messages = text_box("Messages", "One message to a line")
        super().__init__(parent, store, [section("Messages to classify"), self.messages])
        self.messages.textChanged.connect(self.live.refresh)
        store.opened.connect(self.messages.clear)

    def run(self) -> None:
        study = self.store.study
        message = " ".join(study.message.split())
        if message and message not in self._messages():
            self.messages.appendPlainText(message)
        self.models.offer(list(TITLES.values()), [TITLES[study.model]])
        super().run()

    def request(self, study: TextStudy) -> partial[Handout]:
        keys = [list(TITLES)[row] for row in self.models.ticked]
        if not keys:
            return refusal(NO_MODEL)
        models = {key: ModelName(TITLES[key], HUES[key]) for key in keys}
        return partial(text_handout, study, self.title.text(), self.store.note, self._messages(), models, self.detail)

    def _messages(self) -> list[str]:
        return [line.strip() for line in self.messages.toPlainText().splitlines() if line.strip()]
