"""Laying out a worked solution in rows of stacked fractions, for the screen and for paper."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter

from nbexplorer.core.explain.solution import (
    Gap,
    Sigma,
    Solution,
    Step,
    Symbol,
    Token,
    WorkedFraction,
    WorkedTable,
    is_zero,
)
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.gui.workspace.solution import columns
from nbexplorer.gui.workspace.solution.breaking import INDENT, SUBSCRIPT_SIZE, Box, length_of, lines_of
from nbexplorer.present import bidi

_TEXT_ROW, _PLAIN_ROW, _STACKED_ROW = 17, 20, 32
_BETWEEN_STEPS = 28  # that stand side by side
_TALLEST_BESIDE = 420  # since no page can end within steps that stand side by side
POINTABLE = (WorkedFraction, Gap)  # the tokens that respond to the pointer


class Style(Enum):
    EQUATION = auto()
    PROSE = auto()
    HEADING = auto()  # of a table's column
    VERDICT = auto()

    @property
    def font(self) -> QFont:
        return theme.font(12 if self is Style.PROSE else 13, bold=self is Style.VERDICT)


class Piece(NamedTuple):
    token: Token
    texts: tuple[str, ...]  # one, or a numerator and a denominator
    rect: QRectF
    style: Style = Style.EQUATION
    is_culprit: bool = False  # a zero count that makes the answer undefined

    @property
    def is_prose(self) -> bool:
        return self.style is Style.PROSE


@dataclass(frozen=True)
class TypesetRow:
    top: float
    height: float
    pieces: Sequence[Piece]
    is_attached: bool = False  # no page may end just above it
    rules: Sequence[QLineF] = ()  # under the headings of tables

    @property
    def bottom(self) -> float:
        return self.top + self.height


def lay_out(solution: Solution, width: float) -> list[TypesetRow]:
    page = _Typesetter(0, 0, width, solution.undefined)
    for text in _rule_lines(solution.rule, width) if solution.rule else ():
        page.add_text(text, 0 if text.startswith("=") or not page.rows else INDENT, Style.EQUATION)
    for band in _bands(solution.steps, width):
        if len(band) == 1:
            page.add_step(band[0].number, band[0].step)
        else:
            page.add_side_by_side(band)
    if solution.verdict:
        page.add_text(solution.verdict, 0, Style.VERDICT)
    return page.rows


class _SizedStep(NamedTuple):
    number: int
    step: Step
    width: float


def _bands(steps: Sequence[Step], width: float) -> list[list[_SizedStep]]:
    """Return the steps in groups that stand side by side. Only those with a table do, and only unbroken."""
    bands: list[list[_SizedStep]] = []
    room = 0.0
    for number, step in enumerate(steps, start=1):
        needed = _unbroken_width(step) if step.has_table else math.inf
        if needed > room:
            bands.append([])
            room = width
        bands[-1].append(_SizedStep(number, step, needed))
        room -= needed + _BETWEEN_STEPS
    return bands


def _unbroken_width(step: Step) -> float:
    """Return the width at which only the step's note wraps, or infinity if it is too tall to stand beside another."""
    font, widths, height = Style.EQUATION.font, [painting.width(step.rule, Style.PROSE.font)], 0
    for line in step.lines:
        height += _STACKED_ROW * (len(line.rows) + 1 if isinstance(line, WorkedTable) else 1)
        if height > _TALLEST_BESIDE:
            return math.inf
        widths.append(columns.table_width(line, font) if isinstance(line, WorkedTable) else length_of(line, font))
    return max(widths) + 2 * INDENT


class _Typesetter:
    """Adds rows, one under another, to a column of the page."""

    def __init__(self, left: float, top: float, width: float, marks_zeros: bool) -> None:
        self._left, self._top, self._width, self._marks_zeros = left, top, width, marks_zeros
        self.rows: list[TypesetRow] = []

    def add_text(self, text: str, indent: float, style: Style) -> None:
        for line in painting.wrapped(bidi.for_display(text), style.font, self._width - indent):
            rect = QRectF(self._left + indent, self._top, self._width - indent, _TEXT_ROW)
            self._add(_TEXT_ROW, [Piece(Symbol(line), (line,), rect, style)], is_attached=style is Style.VERDICT)

    def add_step(self, number: int, step: Step) -> None:
        if step.rule:
            room = max(INDENT, painting.width(f"{number} ", Style.PROSE.font))
            marker = Piece(Symbol(""), (str(number),), QRectF(self._left, self._top, room, _TEXT_ROW), Style.PROSE)
            first = len(self.rows)
            self.add_text(step.rule, room, Style.PROSE)
            self.rows[first] = replace(self.rows[first], pieces=[marker, *self.rows[first].pieces])
        for place, line in enumerate(step.lines):
            if isinstance(line, WorkedTable):
                self._add_table(line)
            else:
                for part, boxes in enumerate(lines_of(line, Style.EQUATION.font, self._width)):
                    self._add_boxes(boxes, is_attached=part > 0 or place == 0)
            self._top += 2
        if step.note:
            self.add_text(step.note, INDENT, Style.PROSE)
        self._top += 2

    def add_side_by_side(self, band: Sequence[_SizedStep]) -> None:
        """The steps make one tall row."""
        left, rows = self._left, []
        for number, step, width in band:
            column = _Typesetter(left, self._top, width, self._marks_zeros)
            column.add_step(number, step)
            rows += column.rows
            left += width + _BETWEEN_STEPS
        pieces, rules = [piece for row in rows for piece in row.pieces], [rule for row in rows for rule in row.rules]
        self._add(max(row.bottom for row in rows) - self._top, pieces, rules=rules)
        self._top += 8

    def _add_table(self, table: WorkedTable) -> None:
        for part in columns.parts_of(table, Style.EQUATION.font, self._width - INDENT):
            for boxes in part.headings:
                self._add_boxes(boxes, is_attached=True, indent=INDENT, style=Style.HEADING)
            left, y = self._left + INDENT, round(self._top) - 0.5
            self.rows[-1] = replace(self.rows[-1], rules=[QLineF(left, y, left + part.width, y)])
            for place, lines in enumerate(part.rows):
                for number, boxes in enumerate(lines):
                    self._add_boxes(boxes, is_attached=number > 0 or place == 0, indent=INDENT)
            self._top += 4

    def _add_boxes(
        self, boxes: Sequence[Box], is_attached: bool, indent: float = 0, style: Style = Style.EQUATION
    ) -> None:
        height = _STACKED_ROW if any(len(box.texts) > 1 for box in boxes) else _PLAIN_ROW
        pieces = []
        for box in boxes:
            rect = QRectF(self._left + indent + box.left, self._top, box.width, height)
            pieces.append(Piece(box.token, box.texts, rect, style, self._marks_zeros and is_zero(box.token)))
        self._add(height, pieces, is_attached)

    def _add(
        self, height: float, pieces: Sequence[Piece], is_attached: bool = False, rules: Sequence[QLineF] = ()
    ) -> None:
        self.rows.append(TypesetRow(self._top, height, pieces, is_attached, rules))
        self._top += height


def _rule_lines(rule: str, width: float) -> list[str]:
    """Return a rule as lines that fit, broken first before “=” and then before “÷”."""
    lines = [rule]
    for sign in "=÷":
        broken: list[str] = []
        for line in lines:
            fits = painting.width(line, Style.EQUATION.font) <= width
            broken += [line] if fits else re.split(f" (?={sign} )", line)
        lines = broken
    return lines


def paint(painter: QPainter, row: TypesetRow, lit: Token | None = None, left: float = -math.inf) -> None:
    """Paint the pieces that reach beyond `left`."""
    colours = theme.colours()
    for rule in row.rules:
        painter.setPen(QColor(colours.outline))
        painter.drawLine(rule)
    for token, texts, rect, style, is_culprit in row.pieces:
        if rect.right() < left:
            continue
        font, ink = style.font, colours.muted if style in (Style.PROSE, Style.HEADING) else colours.text
        if isinstance(token, POINTABLE):
            ink = colours.error if is_zero(token) else colours.accent
        if token is lit or is_culprit:
            fill = colours.highlight if token is lit else colours.error_wash
            painting.box(painter, rect, 4, fill, colours.error if is_culprit else None)
        if isinstance(token, Sigma):
            painting.text(painter, rect, "Σ", font, ink)
            subscript = rect.adjusted(painting.width("Σ", font) + 1, 4, 0, 4)
            painting.text(painter, subscript, token.variable, theme.font(SUBSCRIPT_SIZE), ink)
        elif len(texts) == 1:
            painting.text(painter, rect, texts[0], font, ink)
        else:
            _paint_fraction(painter, rect, texts, font, ink)


def _paint_fraction(painter: QPainter, rect: QRectF, texts: Sequence[str], font: QFont, ink: str) -> None:
    left, width, middle = rect.left(), rect.width(), round(rect.center().y()) + 0.5
    for text, top in zip(texts, (middle - 16.5, middle), strict=True):
        painting.text(painter, QRectF(left, top, width, 16), text, font, ink, painting.CENTRE)
    painter.setPen(QColor(theme.colours().text))
    painter.drawLine(QLineF(left + 1, middle, left + width - 1, middle))
