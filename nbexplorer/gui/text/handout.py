"""Export › Handout for a corpus."""

from functools import partial

from PySide6.QtWidgets import QWidget

from nbexplorer.core.text.settings import LINEAR, TITLES
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui import widgets
from nbexplorer.gui.paper.form import refusal, section, text_box
from nbexplorer.gui.paper.handout_form import NO_MODEL, HandoutForm
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.colours import HUES
from nbexplorer.present.handout import Handout, ModelName
from nbexplorer.present.text_handout import text_handout

_MOST_STEPS = 20


class TextHandout(HandoutForm):
    is_slow = True  # it may train the linear classifier

    def __init__(self, parent: QWidget, store: Store[TextStudy]) -> None:
        self.messages = text_box("Messages", "One message to a line")
        self.steps = widgets.spin("Steps of training", 0, _MOST_STEPS, 0, lambda: self.live.refresh())
        self.steps.setFixedWidth(180)
        self.steps.setKeyboardTracking(True)
        self.steps.setToolTip(widgets.tooltip("Ask for the linear classifier's first steps of gradient descent"))
        super().__init__(parent, store, [section("Messages to classify"), self.messages], self.steps)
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
        self.steps.setVisible(LINEAR in keys)
        if not keys:
            return refusal(NO_MODEL)
        models = {key: ModelName(TITLES[key], HUES[key]) for key in keys}
        title, note = self.title.text(), self.store.note
        return partial(text_handout, study, title, note, self._messages(), models, self.detail, self.steps.value())

    def _messages(self) -> list[str]:
        return [line.strip() for line in self.messages.toPlainText().splitlines() if line.strip()]
