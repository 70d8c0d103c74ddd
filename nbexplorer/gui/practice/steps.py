"""Going factor by factor: the steps of an exercise, whose blanks appear one at a time."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from nbexplorer.core.practice.steps import Blank, PracticeStep
from nbexplorer.gui import widgets
from nbexplorer.gui.practice.answer_box import AnswerBox

_LEAST_LABEL_WIDTH, _BOX_WIDTH = 160, 120


class StepsView(QWidget):
    """It judges nothing: it says what was entered, and is told what to make of that."""

    entered = Signal(str)

    def __init__(self, steps: Sequence[PracticeStep], label_width: int) -> None:
        """A label that is wider than `label_width` wraps."""
        super().__init__()
        self.steps, self._label_width = steps, label_width
        self.filled: list[str | None] = []  # what each blank was answered with, or None if it was shown
        self._ahead = [(at, blank) for at, step in enumerate(steps) for blank in step.blanks]
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(14)
        self._grid.setVerticalSpacing(8)
        self._grid.setColumnMinimumWidth(0, _LEAST_LABEL_WIDTH)
        self._grid.setColumnStretch(2, 1)
        self._titles = [widgets.label(f"{at}   {step.title}", "step", wrap=True) for at, step in enumerate(steps, 1)]
        self._later = widgets.column(*self._titles, spacing=8)  # the titles of the steps that have not begun
        self._rows = 0
        self.blank: Blank | None = None  # the one to fill in now; None after the last
        self.advance()

    @property
    def is_at_last(self) -> bool:
        return not self._ahead

    def refuse(self, reason: str) -> None:
        self.box.mark_wrong()
        self._remark(reason, "wrong")

    def accept(self, text: str) -> None:
        self.filled.append(text)
        self._remark("✓ right", "right")
        self.close_blank(text)

    def close_blank(self, text: str) -> None:
        self.box.close_with(text)
        self.box.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def reveal(self) -> None:
        assert self.blank
        self.filled.append(None)
        self._remark(self.blank.source.about or self.blank.source.advice, "shown")
        self.close_blank(self.blank.shown)

    def fill_again(self, filled: Sequence[str | None]) -> None:
        for text in filled:
            if text is None:
                self.reveal()
            else:
                self.accept(text)
            self.advance()

    def advance(self) -> None:
        """Add the next blank, under its step's title."""
        if not self._ahead:
            self.blank = None
            return
        step, blank = self._ahead.pop(0)
        self.blank = blank
        self._grid.removeItem(self._later)
        self._later.setParent(None)
        title = self._titles[step]
        if not title.property("begun"):
            widgets.set_flag(title, "begun", True)
            self._later.removeWidget(title)
            self._grid.addWidget(title, self._rows, 0, 1, 3)
            self._rows += 1
        self._add_row(blank)
        self._grid.addLayout(self._later, self._rows, 0, 1, 3)

    def _add_row(self, blank: Blank) -> None:
        name = blank.label if blank.times == 1 else f"{blank.label}, used {blank.times} times"
        label = widgets.label(name, "factor", wrap=True)
        label.ensurePolished()
        label.setFixedWidth(min(self._label_width, label.fontMetrics().horizontalAdvance(name) + 32))
        self.box = AnswerBox(blank.label, "blank")
        self.box.setFixedWidth(_BOX_WIDTH)
        self.box.entered.connect(self.entered)
        self.remark = widgets.label(role="remark", wrap=True)
        for column, widget in enumerate((label, self.box, self.remark)):
            self._grid.addWidget(widget, self._rows, column)
            widget.show()  # now, so that the box can take the focus
        self._grid.setAlignment(label, Qt.AlignmentFlag.AlignLeft)
        self._rows += 1

    def _remark(self, text: str, mood: str) -> None:
        self.remark.setText(text)
        self.box.setAccessibleDescription(text)
        for each in ("right", "wrong"):
            widgets.set_flag(self.remark, each, each == mood)
