"""Words and worked solutions, as strips. Everything on paper takes the light colours."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter

from nbexplorer.core.explain.solution import Solution
from nbexplorer.gui.paper.strips import Strip, indented, kept_with_next, side_by_side, spaced
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.gui.workspace.solution import typeset
from nbexplorer.present import bidi

INK = theme.LIGHT
NUMBER_WIDTH = 24  # of the margin in which a question's number hangs
_LEADING = 1.42


def prose(
    text: str, width: float, font: QFont | None = None, colour: str = INK.text, align: Qt.AlignmentFlag = painting.LEFT
) -> list[Strip]:
    """Return a strip for each line of the text, wrapped to the width."""
    font = font or theme.font(13)
    height = round(font.pixelSize() * _LEADING)

    def strip(line: str) -> Strip:
        box = QRectF(0, 0, width, height)
        return Strip(width, height, lambda painter: painting.text(painter, box, line, font, colour, align))

    paragraphs = text.expandtabs(4).splitlines()
    return [strip(line) for each in paragraphs for line in painting.wrapped(bidi.for_display(each), font, width)]


def note(text: str, width: float) -> list[Strip]:
    return spaced(prose(text, width, theme.font(12), INK.muted), 5)


def title(text: str, width: float) -> list[Strip]:
    return kept_with_next(prose(text, width, theme.font(21, bold=True)))


def heading(text: str, width: float) -> list[Strip]:
    return spaced(kept_with_next(prose(text, width, theme.font(15, bold=True))), 18)


def rule(width: float, colour: str = INK.outline, space_above: float = 0) -> Strip:
    return Strip(width, 1, lambda painter: painter.fillRect(QRectF(0, 0, width, 0.7), QColor(colour)), space_above)


def numbered(number: int, text: str, width: float) -> list[Strip]:
    """Return a question, with its number in the margin."""
    font = theme.font(13, bold=True)
    first, *rest = prose(text, width - NUMBER_WIDTH, font)
    label = prose(f"{number}.", 2 * NUMBER_WIDTH, font)[0]
    opening = side_by_side([replace(label, width=NUMBER_WIDTH), first], 0)
    return kept_with_next([opening, *indented(rest, NUMBER_WIDTH)])


def working(solution: Solution, width: float) -> list[Strip]:
    """Return a worked solution as the screen sets it, a strip for each row."""
    rows: Sequence[typeset.TypesetRow] = typeset.lay_out(solution, width)

    def strip(row: typeset.TypesetRow, space_above: float, keeps_with_next: bool) -> Strip:
        def paint(painter: QPainter) -> None:
            painter.translate(0, -row.top)
            typeset.paint(painter, row)

        return Strip(width, row.height, paint, space_above, keeps_with_next)

    strips, bottom = [], -2.0
    for row, following in zip_longest(rows, rows[1:]):
        strips.append(strip(row, row.top - bottom, following is not None and _belong_together(row, following)))
        bottom = row.top + row.height
    return strips


def _belong_together(row: typeset.TypesetRow, following: typeset.TypesetRow) -> bool:
    """Return whether the rows are parts of one equation or of one sentence, or a step's rule and its first line."""
    is_one_sentence = row.pieces[-1].is_prose and len(following.pieces) == 1 and following.pieces[0].is_prose
    return following.is_attached or is_one_sentence
