"""What the student is told about an answer, above what was said of earlier tries."""

from collections.abc import Sequence
from enum import StrEnum

from PySide6.QtWidgets import QFrame

from nbexplorer.gui import widgets


class Mood(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    CALM = "calm"


class VerdictLabel(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("verdict")
        self.headline = widgets.label(role="title", wrap=True)
        self.details = widgets.label(role="remark", wrap=True)
        self.setLayout(widgets.column(self.headline, self.details, spacing=6, margins=(16, 12, 16, 12)))
        self.hide()

    def say(self, mood: Mood, headline: str, details: Sequence[str] = ()) -> None:
        self.headline.setText(headline)
        widgets.show_text(self.details, "\n".join(details))
        for each in (Mood.RIGHT, Mood.WRONG):
            widgets.set_flag(self, each, each is mood)
        self.show()

    def dismiss(self) -> None:
        self.headline.clear()
        self.details.clear()
        self.hide()
