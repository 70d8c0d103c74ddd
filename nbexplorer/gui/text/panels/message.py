"""The Message panel: type a document, and see what each classifier makes of it."""

import math
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

from PySide6.QtCore import QEvent, QRectF, QSignalBlocker, QSize
from PySide6.QtGui import QColor, QHelpEvent, QPaintEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QTextEdit, QToolTip, QWidget

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.formats import number_text
from nbexplorer.core.text.settings import LINEAR, TITLES
from nbexplorer.core.text.study import TextStudy
from nbexplorer.core.text.verdicts import Contribution, Verdict, judge
from nbexplorer.gui import widgets
from nbexplorer.gui.state.live import WORKING
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.classifiers import Classifiers
from nbexplorer.gui.text.colours import HUES, class_colour
from nbexplorer.gui.widgets import keyboard, painting, theme
from nbexplorer.gui.widgets.tiles import Tile
from nbexplorer.present.summary import Summary

_TINTED = 500  # words: more would slow the typing
_EDITOR_HEIGHT = 56
_BARS, _BAR = 4, 20
_KEY = "Each word has the colour of the class that it favours. Underlined words are unknown, and skipped."
_DESCRIBED = 30  # words or classes that a screen reader or a tooltip is given


class MessagePanel(widgets.Panel):
    def __init__(self, store: Store[TextStudy], classifiers: Classifiers) -> None:
        super().__init__("Message")
        self._store, self._classifiers = store, classifiers
        self.verdicts: dict[str, Verdict] = {}
        self.editor, self.bars = MessageEditor(), ClassBars()
        self.note = widgets.label(role="muted", wrap=True)
        self.note.setMinimumHeight(2 * self.note.fontMetrics().height())  # so that nothing jumps while typing
        self.tiles: dict[str, Tile] = {}
        for key, title in TITLES.items():
            self.tiles[key] = Tile(HUES[key], title)
            self.tiles[key].clicked.connect(partial(self._choose, key))
        clear = widgets.button("Clear", self.editor.clear, "link")
        head = widgets.row(widgets.label("Message", "title"), None, clear)
        tiles = widgets.row(*self.tiles.values())
        layout = widgets.column(head, self.editor, tiles, self.bars, self.note, margins=(11, 9, 11, 9))
        layout.setStretchFactor(self.editor, 1)
        self.setLayout(layout)
        self.first_stop = self.editor
        self.editor.textChanged.connect(self._typed)
        store.changed.connect(self._refresh)
        classifiers.changed.connect(self._refresh)
        self._refresh()

    def _choose(self, key: str) -> None:
        self._store.apply("choose classifier", replace(self._store.study, model=key))

    def _typed(self) -> None:
        try:
            self._store.apply("type message", replace(self._store.study, message=self.editor.toPlainText()), True)
        except InputError as error:
            self._refresh()
            self.note.setText(str(error))

    def _refresh(self) -> None:
        # Scoring one message is quicker than a frame, so it doesn't queue behind the worker's long jobs.
        study, reasons = self._store.study, {}
        self.editor.show_text(study.message)
        self.verdicts = {}
        for key in TITLES:
            try:
                (self.verdicts[key],) = judge(self._classifiers[key], [study.message])
            except InputError as error:
                reasons[key] = str(error)
        summaries = {key: _summary(self.verdicts.get(key), reasons.get(key, "")) for key in TITLES}
        size = min(tile.fitting_size(summaries[key]) for key, tile in self.tiles.items())
        for key, tile in self.tiles.items():
            tile.show_summary(summaries[key], size, chosen=key == study.model)
        self._show_chosen(self.verdicts.get(study.model), reasons.get(study.model, ""))

    def _show_chosen(self, verdict: Verdict | None, reason: str) -> None:
        self.editor.tint(verdict)
        self.bars.show_verdict(verdict if verdict and verdict.best and verdict.text.strip() else None)
        if verdict is None:
            self.note.setText(reason)
        elif not verdict.text:
            self.note.setText("Type a message: the answers change as you type.")
        elif verdict.is_overruled:
            self.note.setText(verdict.decision)
        else:
            self.note.setText(verdict.note or _KEY)


def _summary(verdict: Verdict | None, reason: str) -> Summary:
    """What a tile shows: the verdict, or the reason why there is none."""
    if verdict is None:
        return Summary("…" if reason == WORKING else "–", "", reason)
    if not verdict.text.strip():  # there is a verdict even on nothing, but nobody asked for it
        return Summary("–", "", "Type a message.")
    number = verdict.number(verdict.predicted) if verdict.best else ""
    return Summary(verdict.headline, number, f"{verdict.headline}: {number or verdict.note}")


class MessageEditor(QPlainTextEdit):
    """The box for the message, which tints each word with the colour of the class that it favours."""

    def __init__(self) -> None:
        super().__init__(placeholderText="A message to classify", tabChangesFocus=True, undoRedoEnabled=False)
        self.setAccessibleName("Message to classify")
        self.setFont(theme.font(14))
        self.setMinimumHeight(_EDITOR_HEIGHT)
        self._verdict: Verdict | None = None
        self._marks: list[tuple[int, int, str]] = []

    def sizeHint(self) -> QSize:
        return QSize(200, _EDITOR_HEIGHT)

    def show_text(self, text: str) -> None:
        if text != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(text)
                self.moveCursor(QTextCursor.MoveOperation.End)

    def tint(self, verdict: Verdict | None) -> None:
        self._verdict, self._marks, selections = verdict, [], []
        if verdict and len(verdict.text) == len(self.toPlainText()):
            # Qt counts a character beyond U+FFFF, such as an emoji, as two.
            places = [0, *accumulate(2 if character > "\uffff" else 1 for character in verdict.text)]
            for word in verdict.contributions()[:_TINTED]:
                selection: Any = QTextEdit.ExtraSelection()
                cursor = self.textCursor()
                cursor.setPosition(places[word.start])
                cursor.setPosition(places[word.end], QTextCursor.MoveMode.KeepAnchor)
                selection.cursor = cursor
                selection.format, about = _look(verdict, word)
                selections.append(selection)
                self._marks.append((places[word.start], places[word.end], about))
        self.setExtraSelections(selections)
        self.setAccessibleDescription(" ".join(about for _, _, about in self._marks[:_DESCRIBED]))

    def event(self, event: QEvent) -> bool:
        return False if keyboard.is_undo_key(event) else super().event(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() is QEvent.Type.PaletteChange and "_marks" in vars(self):
            self.tint(self._verdict)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            at = self.cursorForPosition(event.pos()).position()
            about = next((about for start, end, about in self._marks if start <= at <= end), "")
            QToolTip.showText(event.globalPos(), widgets.tooltip(about), self)
            return True
        return super().viewportEvent(event)


def _look(verdict: Verdict, contribution: Contribution) -> tuple[QTextCharFormat, str]:
    """How a word is marked, and a sentence that says the same."""
    look, word = QTextCharFormat(), verdict.text[contribution.start : contribution.end]
    if contribution.size is None:
        look.setForeground(QColor(theme.colours().muted))
        look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
        look.setUnderlineColor(QColor(theme.colours().muted))
        return look, f"“{word}” is not in the vocabulary."
    if not contribution.size:
        return look, f"“{word}” favours neither class."
    label, rival = verdict.ranking[:2]
    if contribution.size < 0:
        label, rival = rival, label
    classes = verdict.classifier.data.classes
    colour = class_colour(label, len(classes), (label, rival))
    look.setBackground(theme.wash(colour, 0.06 + 0.46 * math.tanh(abs(contribution.size) / 2)))
    measure = "weight gap" if verdict.classifier.model.key == LINEAR else "log odds"
    size = number_text(abs(contribution.size))
    return look, f"“{word}” favours {classes[label]} over {classes[rival]}: {measure} {size}."


class ClassBars(QWidget):
    """The leading classes, in an order that holds still while typing. They double as the key to the tints."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The leading classes")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._verdict: Verdict | None = None
        self._lines = 2

    def show_verdict(self, verdict: Verdict | None) -> None:
        self._verdict = verdict
        leading = []
        if verdict:
            self._lines = min(_BARS, len(verdict.ranking))
            self.updateGeometry()
            classes = verdict.classifier.data.classes
            leading = [f"{classes[label]}: {verdict.number(label)}" for label in verdict.ranking[:_DESCRIBED]]
        self.setAccessibleDescription(", ".join(leading))
        self.setToolTip(widgets.tooltip("\n".join(leading)))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, self._lines * _BAR)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (verdict := self._verdict):
            return
        colours, font, lengths = theme.colours(), theme.font(12), verdict.bar_lengths()
        shown, classes, pair = sorted(verdict.ranking[:_BARS]), verdict.classifier.data.classes, verdict.ranking[:2]
        left = 16 + min(100, max(painting.width(classes[label], font) for label in shown)) + 8
        room = self.width() - left - 84
        if verdict.classifier.model.gives_probabilities:
            zero, full_length = float(left), float(room)
        else:  # a score may be negative, so its bar starts in the middle
            zero, full_length = left + room / 2, room / 2
        with painting.smooth(self) as painter:
            for line, label in enumerate(shown):
                top = line * _BAR
                colour = class_colour(label, len(classes), pair)
                painting.box(painter, QRectF(0, top + 5, 10, 10), 2.5, colour)
                painting.text(painter, QRectF(16, top, left - 22, _BAR), classes[label], font)
                painting.box(painter, QRectF(left, top + 6, room, 8), 3, colours.sunken)
                bar = QRectF(zero, top + 6, lengths[label] * full_length, 8)
                painting.box(painter, bar.normalized(), 3, colour)
                number = QRectF(left + room, top, 84, _BAR)
                painting.text(painter, number, verdict.number(label), font, colours.muted, painting.RIGHT)
