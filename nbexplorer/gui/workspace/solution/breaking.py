"""Breaking an equation into lines, none of which can be read as a false equation."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtGui import QFont

from nbexplorer.core.explain.solution import Equation, Gap, Sigma, Sign, Token, parts
from nbexplorer.core.text.solution import LOG
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present import bidi

INDENT = 16
_SPACE, _BESIDE_DOT, _INSIDE_BRACKET = 4, 2, 1
SUBSCRIPT_SIZE = 10
_FRACTION_PADDING = 4
_SIGNS_ROOM = 40  # kept free beside a long symbol, for a sign and a bracket


@dataclass(slots=True)
class Box:
    """A token with its place on a line. A symbol that is longer than a line takes several boxes."""

    token: Token
    texts: tuple[str, ...]  # one, or a numerator and a denominator
    width: float
    space: float = 0  # between it and the box before, if that is on the same line
    left: float = 0

    @property
    def right(self) -> float:
        return self.left + self.width


def lines_of(equation: Equation, font: QFont, width: float) -> list[list[Box]]:
    """Return the equation's lines.

    A side that doesn't fit starts a new line with its “=”. If it is still too long it goes on below, further in,
    and then the next “=” starts a new line too: “· c = d” would say that the last factor equals the result.
    """
    lines: list[list[Box]] = []
    was_broken = False
    boxes, widest = _measured(equation, font, math.inf), width - 3 * INDENT - _SIGNS_ROOM
    if any(box.width > widest / 2 for box in boxes) and INDENT + _length(boxes) + 1 > width:
        boxes = _measured(equation, font, widest)
    for side in _sides(boxes):
        if not lines:
            lines.append([])
            left = float(INDENT)
        elif was_broken or left + _length(side) > width:
            lines.append([])
            left = 2.0 * INDENT
        was_broken = False
        for number, term in enumerate(_terms(side)):
            if number and lines[-1][-1].right + term[0].space + _length(term) > width:
                lines.append([])
                left, was_broken = 3.0 * INDENT, True
            for box in term:
                box.left = lines[-1][-1].right + box.space if lines[-1] else left
                lines[-1].append(box)
                left = box.right + _SPACE
    return lines


def length_of(equation: Equation, font: QFont) -> float:
    """Return its width on one line."""
    return _length(_measured(equation, font, math.inf)) + 1 if equation else 0


def _measured(equation: Equation, font: QFont, widest: float) -> list[Box]:
    boxes = []
    for token in equation:
        texts = (f"… {token.text}",) if isinstance(token, Gap) else parts(token)
        if isinstance(token, Sigma):
            subscript = painting.width(token.variable, theme.font(SUBSCRIPT_SIZE))
            boxes.append(Box(token, texts, min(widest / 2, painting.width("Σ", font) + subscript + 1)))
        elif len(texts) > 1:
            boxes.append(Box(token, texts, max(painting.width(text, font) for text in texts) + _FRACTION_PADDING))
        else:
            for line in painting.wrapped(bidi.for_display(texts[0]), font, widest):
                boxes.append(Box(token, (line,), painting.width(line, font)))
    for before, box in pairwise(boxes):
        box.space = _space_between(before.token, box.token)
    return boxes


def _sides(boxes: Sequence[Box]) -> list[list[Box]]:
    """Split before each “=” or “≈”."""
    sides: list[list[Box]] = []
    for box in boxes:
        if not sides or box.token is Sign.EQUALS or box.token is Sign.ABOUT:
            sides.append([])
        sides[-1].append(box)
    return sides


def _terms(side: Sequence[Box]) -> list[list[Box]]:
    """Split where a line may end. A term keeps the sign and brackets before it, and the closing brackets after it."""
    terms = [[side[0]]]
    for box in side[1:]:
        before = terms[-1][-1]
        awaits_term = before.token is LOG or (isinstance(before.token, Sign) and before.token is not Sign.CLOSE)
        if awaits_term or box.token is Sign.CLOSE:
            terms[-1].append(box)
        else:
            terms.append([box])
    return terms


def _length(boxes: Sequence[Box]) -> float:
    return sum(box.space + box.width for box in boxes) - boxes[0].space


def _space_between(before: Token, after: Token) -> float:
    if before is Sign.OPEN or before is LOG or after is Sign.CLOSE:
        return _INSIDE_BRACKET
    return _BESIDE_DOT if before is Sign.TIMES or after is Sign.TIMES else _SPACE
