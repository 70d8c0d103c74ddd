"""Filling pages with strips, and writing the pages as a PDF. Lengths are in screen pixels, 96 to the inch."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from nbexplorer.core.study.assignment_plan import PaperSize
from nbexplorer.gui.paper.strips import Strip, height_of, scaled, side_by_side, stacked
from nbexplorer.gui.paper.text import INK
from nbexplorer.gui.widgets import painting, theme

_SIZES = {
    PaperSize.A4: (QPageSize.PageSizeId.A4, QSizeF(794, 1123)),
    PaperSize.LETTER: (QPageSize.PageSizeId.Letter, QSizeF(816, 1056)),
}
_GUTTER = 28
_LONGEST_KEPT = 220  # strips are kept together up to this height


@dataclass(frozen=True)
class Page:
    body: Strip
    foot: str
    number: str
    paper: PaperSize

    @property
    def size(self) -> QSizeF:
        return _SIZES[self.paper][1]

    def paint(self, painter: QPainter) -> None:
        body = _body(self.paper)
        foot = QRectF(body.left(), body.bottom() + 16, body.width(), 14)
        with theme.on_paper():
            self.body.paint_at(painter, body.left(), body.top())
            painting.text(painter, foot.adjusted(0, 0, -80, 0), self.foot, theme.font(10), INK.muted)
            painting.text(painter, foot, self.number, theme.font(10), INK.muted, painting.RIGHT)


def _body(paper: PaperSize) -> QRectF:
    size = _SIZES[paper][1]
    return QRectF(60, 54, size.width() - 120, size.height() - 124)


class Flow:
    """Pages that are filled from the top. All that goes on them is drawn at `scale` times its size."""

    def __init__(self, scale: float = 1, paper: PaperSize = PaperSize.A4) -> None:
        self._scale, self._paper = scale, paper
        self.width, self.height = _body(paper).width() / scale, _body(paper).height() / scale
        self._pages: list[list[Strip]] = [[]]

    @property
    def room(self) -> float:
        """The height that is left on the last page."""
        return self.height - height_of(self._pages[-1])

    def column_width(self, columns: int) -> float:
        return (self.width - _GUTTER * (columns - 1)) / columns

    def add(self, strips: Sequence[Strip], columns: int = 1) -> None:
        """Add strips that are `column_width` wide. The columns on their last page end about level."""
        groups = [self._no_higher_than_a_page(group) for group in _unbroken(strips)]
        while groups:
            page = self._pages[-1]
            room = self.room - groups[0].space_above if page else self.height
            filled = _columns(groups, room, columns)
            taken = sum(map(len, filled))
            if taken == len(groups):
                filled = _levelled(groups, room, columns)
            if taken:
                parts = [replace(stacked(each), width=self.column_width(columns)) for each in filled]
                page.append(side_by_side(parts, _GUTTER))
            if groups := groups[taken:]:
                self._pages.append([])
                if head := groups[0].head:
                    groups[0] = self._no_higher_than_a_page(stacked([head, groups[0]]))

    def pages(self, foot: str) -> list[Page]:
        """Return the pages, each with this text at its foot. They are numbered if there are several."""
        count = len(self._pages)
        return [
            Page(scaled(stacked(strips), self._scale), foot, f"{number} of {count}" if count > 1 else "", self._paper)
            for number, strips in enumerate(self._pages, start=1)
        ]

    def _no_higher_than_a_page(self, strip: Strip) -> Strip:
        return scaled(strip, (self.height - 1) / strip.height) if strip.height > self.height else strip


def to_pdf(pages: Iterable[Page], title: str) -> bytes:
    rest = iter(pages)
    first = next(rest)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("nbexplorer")
    writer.setResolution(96)
    writer.setPageSize(QPageSize(_SIZES[first.paper][0]))
    writer.setPageMargins(QMarginsF())
    with painting.smooth(writer) as painter:
        for number, page in enumerate(chain([first], rest)):
            if number:
                writer.newPage()
            page.paint(painter)
    return bytes(buffer.data().data())


def _unbroken(strips: Sequence[Strip]) -> list[Strip]:
    """Return the strips with those that must share a page joined into one."""
    groups: list[list[Strip]] = []
    for strip in strips:
        if groups and groups[-1][-1].keeps_with_next and height_of(groups[-1]) < _LONGEST_KEPT:
            groups[-1].append(strip)
        else:
            groups.append([strip])
    return [stacked(group) for group in groups]


def _columns(strips: Sequence[Strip], height: float, most: int) -> list[list[Strip]]:
    """Return as many of the first strips as fit in so many columns of this height."""
    columns: list[list[Strip]] = []
    used = 0.0
    for strip in strips:
        if columns and used + strip.space_above + strip.height <= height:
            columns[-1].append(strip)
            used += strip.space_above + strip.height
        elif len(columns) < most and strip.height <= height:
            columns.append([strip])
            used = strip.height
        else:
            break
    return columns


def _levelled(strips: Sequence[Strip], room: float, most: int) -> list[list[Strip]]:
    """Return all the strips in the shortest columns that hold them, given that columns as high as `room` do."""
    for height in range(int(height_of(strips) / most), int(room), 10):
        columns = _columns(strips, height, most)
        if sum(map(len, columns)) == len(strips):
            return columns
    return _columns(strips, room, most)
