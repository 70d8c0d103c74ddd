"""Laying out a worked solution in rows of stacked fractions, for the screen and for paper."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter

from nbexplorer.core.explain.solution import Gap, Sigma, Solution, Symbol, Token, WorkedFraction, is_zero
from nbexplorer.gui.widgets import bidi, painting, theme
from nbexplorer.gui.workspace.solution.breaking import INDENT, SUBSCRIPT_SIZE, lines_of

_TEXT_ROW, _PLAIN_ROW, _STACKED_ROW = 17, 20, 32
POINTABLE = (WorkedFraction, Gap)  # the tokens that respond to the pointer


class Style(Enum):
    EQUATION = auto()
    PROSE = auto()
    VERDICT = auto()

    @cached_property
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


def lay_out(solution: Solution, width: float) -> list[TypesetRow]:
    rows: list[TypesetRow] = []
    top = 0.0

    def add_text(text: str, left: float, style: Style) -> None:
        nonlocal top
        for line in painting.wrapped(bidi.for_display(text), style.font, width - left):
            piece = Piece(Symbol(line), (line,), QRectF(left, top, width - left, _TEXT_ROW), style)
            rows.append(TypesetRow(top, _TEXT_ROW, [piece], is_attached=style is Style.VERDICT))
            top += _TEXT_ROW

    if solution.rule:
        for text in _rule_lines(solution.rule, width):
            add_text(text, 0 if text.startswith("=") or not rows else INDENT, Style.EQUATION)
    for number, step in enumerate(solution.steps, start=1):
        if step.rule:
            marker = Piece(Symbol(""), (str(number),), QRectF(0, top, INDENT, _TEXT_ROW), Style.PROSE)
            first = len(rows)
            add_text(step.rule, INDENT, Style.PROSE)
            rows[first] = replace(rows[first], pieces=[marker, *rows[first].pieces])
        for equation in step.equations:
            for part, line in enumerate(lines_of(equation, Style.EQUATION.font, width)):
                height = _STACKED_ROW if any(len(box.texts) > 1 for box in line) else _PLAIN_ROW
                pieces = []
                for box in line:
                    rect = QRectF(box.left, top, box.width, height)
                    is_culprit = solution.undefined and is_zero(box.token)
                    pieces.append(Piece(box.token, box.texts, rect, is_culprit=is_culprit))
                rows.append(TypesetRow(top, height, pieces, is_attached=part > 0 or equation is step.equations[0]))
                top += height
            top += 2
        if step.note:
            add_text(step.note, INDENT, Style.PROSE)
        top += 2
    if solution.verdict:
        add_text(solution.verdict, 0, Style.VERDICT)
    return rows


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


def paint(painter: QPainter, row: TypesetRow, lit: Token | None = None) -> None:
    colours = theme.colours()
    for token, texts, rect, style, is_culprit in row.pieces:
        font, ink = style.font, colours.muted if style is Style.PROSE else colours.text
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
