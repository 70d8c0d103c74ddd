"""One card per variable: its role in the query, and each value's belief bars."""

from functools import cached_property, partial

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QEnterEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QApplication, QFrame, QSizePolicy, QWidget

from nbexplorer.core.analysis.histogram import Histogram
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.formats import UNDEFINED, belief_text, probability_in_full
from nbexplorer.core.models import title_of
from nbexplorer.core.study import clicks, measurement_edits
from nbexplorer.core.study.clicks import Mark, Role
from nbexplorer.gui import widgets
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.panels.query.measurement import MeasurementWindow, SmallMeasurement
from nbexplorer.gui.state.live import WORKING, Live
from nbexplorer.gui.widgets import keyboard, painting, theme
from nbexplorer.present.cards import Card, CardValue, cards

_STATES = {Mark.ASKED: "asked", Mark.OBSERVED: "given", Mark.RULED_OUT: "ruled out"}
_ROLE_WORDS = {Role.ASK: "asked", Role.GIVEN: "given", Role.IGNORE: ""}

_BAR_PITCH = 10  # from one model's bar to the next
_LEAST_HEIGHT = 30
_SLIM_HEIGHT = 23  # of a value that has one bar
_HEAD_HEIGHT = 27


class Cards(QWidget):
    clicked = Signal(str, object)  # the name of the action, and the study that it makes

    def __init__(self, document: Document, search: widgets.Field) -> None:
        super().__init__()
        self._document, self._search = document, search
        self._table = document.study.table  # the one that the cards on screen belong to
        self.views: list[CardView] = []
        self._stack = widgets.column()
        self.note = widgets.label(role="muted", wrap=True)
        self.setLayout(widgets.column(self._stack, self.note))
        self._opened: dict[str, bool] = {}  # by the user, or folded
        self._live = Live(
            self, document, lambda study: partial(cards, study, search.text(), self._opened), self._draw, self._blank
        )
        search.textChanged.connect(self._live.refresh)
        document.opened.connect(self._forget_folding)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def _forget_folding(self) -> None:
        self._opened = {}

    def _fold(self, name: str, is_open: bool) -> None:
        self._opened = {**self._opened, name: is_open}
        self._live.refresh()

    def _follow_focus(self) -> None:
        for view in self.views:
            view.show_roles()

    @cached_property
    def enlarged(self) -> MeasurementWindow:
        return MeasurementWindow(self, self._document)

    def _draw(self, shown: list[Card]) -> None:
        study = self._document.study
        self._table = study.table
        stops = self._tab_stops()
        while len(self.views) > len(shown):
            _discard(self.views.pop())
        while len(self.views) < len(shown):
            self.views.append(view := CardView(self._document))
            view.picked.connect(self._pick)
            view.role_chosen.connect(self._choose_role)
            view.opened.connect(self._fold)
            view.enlarged.connect(lambda histogram: self.enlarged.enlarge(histogram))
            view.measured.connect(self._measure)
            self._stack.addWidget(view)
        for view, card in zip(self.views, shown, strict=True):
            view.show_card(card, is_grouped=study.query.is_by_group and card.name in study.query.by)
        if stops != self._tab_stops():
            keyboard.set_tab_order([self._search, *self._tab_stops()])
        hidden, note = len(self._table.variables) - len(shown), ""
        if not shown:
            note = "No variable or value matches the search."
        elif hidden and not self._search.text():
            note = f"{labels.counted(hidden, 'more variable')}: search to find one."
        widgets.show_text(self.note, note)

    def _tab_stops(self) -> list[QWidget]:
        return [stop for view in self.views for stop in view.tab_stops]

    def _blank(self, reason: str) -> None:
        for view in self.views:
            for row in view.rows:
                row.show_stale()
        if reason != WORKING:
            widgets.show_text(self.note, reason)

    def _pick(self, column: int, code: int, rule_out: bool) -> None:
        study = self._document.study
        if study.table.variables == self._table.variables:
            # Taking the value back must not fold the card under the pointer.
            self._opened = {**self._opened, study.schema.names[column]: True}
            self.clicked.emit("click a value", clicks.click(study, column, code, rule_out))

    def _choose_role(self, column: int, role: str) -> None:
        study = self._document.study
        if study.table.variables == self._table.variables:
            self.clicked.emit("change a role", clicks.set_role(study, column, Role(role)))

    def _measure(self, column: int) -> None:
        document, study = self._document, self._document.study
        if study.table.variables == self._table.variables:
            change = partial(measurement_edits.as_measurement, study, column)
            document.attempt(lambda: document.apply("treat as a measurement", change()))


class CardView(QFrame):
    picked = Signal(int, int, bool)  # column, code, and whether to rule it out
    role_chosen = Signal(int, str)
    enlarged = Signal(object)  # the histogram
    measured = Signal(int)
    opened = Signal(str, bool)  # the variable's name, and whether to open its card or fold it

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.measurement: SmallMeasurement | None = None
        self.setObjectName("card")
        self._column = 0
        self.head = CardHead()
        self.head.clicked.connect(lambda: self.opened.emit(self.head.name, not self.head.is_open))
        self.roles = self.head.roles
        self.roles.chosen.connect(lambda role: self.role_chosen.emit(self._column, role))
        self.rows: list[ValueRow] = []
        self._rows = widgets.column(spacing=0)
        self._more = widgets.label(role="muted", wrap=True)
        more = widgets.row(self._more, margins=(6, 0, 0, 0))
        self.measure = widgets.button("Treat as a measurement", lambda: self.measured.emit(self._column), "link")
        self._parts = widgets.column(
            self.head, widgets.row(self.measure, None), self._rows, more, spacing=1, margins=(4, 2, 2, 3)
        )
        self.setLayout(self._parts)

    @property
    def tab_stops(self) -> list[QWidget]:
        histogram = self.measurement.tab_stops if self.measurement else []
        return [self.head, *self.roles.buttons.values(), self.measure, *histogram, *self.rows]

    def enterEvent(self, event: QEnterEvent) -> None:
        self.show_roles()

    def leaveEvent(self, event: QEvent) -> None:
        self.show_roles()

    def show_roles(self) -> None:
        """Ask, Given and Ignore stand only on the card that has the pointer or the keyboard."""
        focused = QApplication.focusWidget()
        are_wanted = self.underMouse() or (focused is not None and self.isAncestorOf(focused))
        if are_wanted == self.roles.isHidden():
            self.roles.setVisible(are_wanted)
            self.head.update()  # Qt would repaint only what was under them, and leave half a word

    def _show_histogram(self, histogram: Histogram | None) -> None:
        if histogram is None:
            if self.measurement:
                _discard(self.measurement)
            self.measurement = None
            return
        if self.measurement is None:
            self.measurement = SmallMeasurement(self._document)
            self.measurement.enlarged.connect(self.enlarged)
            self._parts.insertWidget(1, self.measurement)
        self.measurement.show_histogram(histogram)

    def show_card(self, card: Card, is_grouped: bool) -> None:
        self._column = card.column
        if not card.is_open and not self.head.is_open and (card.name, card.role) == (self.head.name, self.head.role):
            return
        self.head.show_card(card)
        widgets.set_flag(self, "given", card.role is Role.GIVEN)
        self.measure.setVisible(card.can_be_measured)
        self._show_histogram(card.histogram)
        notes = []
        if card.hidden:
            notes.append(f"{labels.counted(card.hidden, 'more value')}: search to find one")
        if is_grouped and card.is_open:
            notes.append("Each value in turn. Click one to keep only that.")
        widgets.show_text(self._more, "\n".join(notes))
        while len(self.rows) > len(card.values):
            _discard(self.rows.pop())
        while len(self.rows) < len(card.values):
            self.rows.append(row := ValueRow())
            row.picked.connect(lambda code, rule_out: self.picked.emit(self._column, code, rule_out))
            self._rows.addWidget(row)
        widest = max((painting.width(value.label, theme.font(12, bold=True)) for value in card.values), default=0)
        for row, value in zip(self.rows, card.values, strict=True):
            row.show_value(card.name, value, min(130, max(40, widest + 20)))


class CardHead(QAbstractButton):
    """A variable's name and its part in the query. A click folds the card, or opens it."""

    def __init__(self) -> None:
        super().__init__()
        self.name, self.is_open, self.role = "", True, Role.IGNORE
        self.roles = widgets.Segments("Role", Role)
        self.roles.hide()
        self.setLayout(widgets.row(None, self.roles, margins=(0, 0, 20, 0)))
        self.setFixedHeight(_HEAD_HEIGHT)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_card(self, card: Card) -> None:
        if (card.name, card.is_open, card.role) != (self.name, self.is_open, self.role):
            self.name, self.is_open, self.role = card.name, card.is_open, card.role
            self.setAccessibleName(f"{card.name}: {'fold' if card.is_open else 'open'}")
            self.setToolTip(widgets.tooltip(card.name))
            self.roles.rename(card.name)
            self.update()
        self.roles.choose(card.role)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, word = theme.colours(), "" if self.roles.isVisible() else _ROLE_WORDS[self.role]
        has_chevron = self.roles.isVisible() or not self.is_open
        line = QRectF(self.rect()).adjusted(6, 0, -22 if has_chevron else -6, 0)
        taken = self.roles.width() if self.roles.isVisible() else painting.width(word, theme.font(12))
        with painting.smooth(self) as painter:
            if self.hasFocus():
                painting.box(painter, line.adjusted(-6, 1, -taken - 2, -1), 5, None, colours.accent)
            painting.text(painter, line.adjusted(0, 0, -taken - 4, 0), self.name, theme.font(13, bold=True))
            painting.text(painter, line, word, theme.font(12), colours.muted, painting.RIGHT)
            if has_chevron:
                x, y, down = self.width() - 11, self.height() / 2, -2 if self.is_open else 2
                painter.setPen(QPen(QColor(colours.muted), 1.3))
                painter.drawPolyline([QPointF(x - 3.5, y - down), QPointF(x, y + down), QPointF(x + 3.5, y - down)])


class ValueRow(QAbstractButton):
    """One value, with a bar for each model. A click never changes its height, so a second lands in the same place."""

    picked = Signal(int, bool)

    def __init__(self) -> None:
        super().__init__()
        self.value = CardValue(0, "", Mark.NONE, {})
        self._name, self._pill_width = "", 0.0
        self._shift = self._stale = False
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: self.picked.emit(self.value.code, self._shift))

    def show_value(self, name: str, value: CardValue, pill_width: float) -> None:
        if not self._stale and (name, value, pill_width) == (self._name, self.value, self._pill_width):
            return
        keeps_pill = (value.label, value.mark, pill_width) == (self.value.label, self.value.mark, self._pill_width)
        self._name, self.value, self._pill_width, self._stale = name, value, pill_width, False
        beliefs = "\n".join(
            f"{title_of(key)}: {UNDEFINED if p is None else probability_in_full(p)}" for key, p in value.beliefs.items()
        )
        self.setAccessibleName(", ".join(filter(None, [f"{name} = {value.label}", _STATES.get(value.mark)])))
        self.setAccessibleDescription(beliefs)
        self.setToolTip(widgets.tooltip(f"{self.accessibleName()}\n{beliefs}"))
        self.setFixedHeight(_SLIM_HEIGHT if self._is_slim else max(_LEAST_HEIGHT, 6 + _BAR_PITCH * len(value.beliefs)))
        self.update(self.rect().adjusted(self._bars_left if keeps_pill else 0, 0, 0, 0))

    @property
    def _bars_left(self) -> int:
        return int(self._pill_width) + 12

    @property
    def _is_slim(self) -> bool:
        return len(self.value.beliefs) == 1

    def show_stale(self) -> None:
        self._stale = True
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, _LEAST_HEIGHT)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        super().mouseReleaseEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, mark = theme.colours(), self.value.mark
        left, middle = self._pill_width + 14, self.height() / 2
        track, numbers = QRectF(left, 0, self.width() - left - 58, 7), QRectF(self.width() - 56, 0, 50, 11)
        with painting.smooth(self) as painter:
            if self.underMouse() or self.hasFocus():
                outline = colours.accent if self.hasFocus() else None
                painting.box(painter, QRectF(self.rect()), 5, theme.wash(colours.accent, 0.07), outline)
            if event.rect().left() < self._bars_left:
                self._paint_pill(painter)
            painter.setOpacity(0.3 if self._stale else 1)
            certain = mark is Mark.OBSERVED and set(self.value.beliefs.values()) <= {1, None}
            if certain:
                painting.box(painter, track.translated(0, middle - 4), 2.5, colours.faint)
            if certain or (mark in (Mark.EXCLUDED, Mark.RULED_OUT) and not any(self.value.beliefs.values())):
                state = "" if certain else _STATES.get(mark, "")  # the card's head says that it is given
                painting.text(
                    painter, numbers.translated(0, middle - 6), state, theme.font(11), colours.muted, painting.RIGHT
                )
                return
            for line, (key, p) in enumerate(self.value.beliefs.items()):
                top = middle + _BAR_PITCH * (line - len(self.value.beliefs) / 2)
                bar = track.translated(0, top + 1)
                painting.box(painter, bar, 2.5, theme.wash(colours.border, 0.55))
                if p:
                    bar.setWidth(max(1.5, bar.width() * float(p)))
                    painting.box(painter, bar, 2.5, theme.model_colour(key))
                text = "undef." if p is None else belief_text(p)
                font = theme.font(12 if self._is_slim else 10, tabular=True)
                painting.text(painter, numbers.translated(0, top - 1), text, font, colours.muted, painting.RIGHT)

    def _paint_pill(self, painter: QPainter) -> None:
        colours, mark = theme.colours(), self.value.mark
        height = min(24, self.height() - 2)
        pill = QRectF(0 if self._is_slim else 5, (self.height() - height) / 2, self._pill_width, height)
        if self._is_slim and mark in (Mark.NONE, Mark.EXCLUDED):
            painting.text(painter, pill.adjusted(6, 0, 0, 0), self.value.label, theme.font(13))
            return
        fill, outline, ink = {
            Mark.OBSERVED: (colours.text, colours.text, colours.surface),
            Mark.ASKED: (colours.surface, colours.text, colours.text),
            Mark.RULED_OUT: (colours.error_wash, colours.error, colours.error),
        }.get(mark, (colours.surface, colours.outline, colours.muted))
        painting.box(painter, pill, height / 2, fill, outline, 1.6 if mark is Mark.ASKED else 1)
        painting.text(painter, pill.adjusted(8, 0, -8, 0), self.value.label, theme.font(12, True), ink, painting.CENTRE)
        if mark is Mark.RULED_OUT:
            painter.setPen(QColor(ink))
            painter.drawLine(QLineF(pill.left() + 7, pill.center().y(), pill.right() - 7, pill.center().y()))


def _discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()
