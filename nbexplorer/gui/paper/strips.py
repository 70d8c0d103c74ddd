"""The strip: a piece of a page that is never broken, and the ways to combine strips."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtGui import QPainter


@dataclass(frozen=True)
class Strip:
    width: float
    height: float
    paint: Callable[[QPainter], None]  # with the origin at the strip's top left
    space_above: float = 0  # dropped at the top of a page
    keeps_with_next: bool = False
    head: "Strip | None" = None  # printed above it if it starts a page, as a table's headings are

    def paint_at(self, painter: QPainter, left: float, top: float) -> None:
        painter.save()
        painter.translate(left, top)
        self.paint(painter)
        painter.restore()


def blank(width: float, height: float) -> Strip:
    return Strip(width, height, lambda _painter: None)


def height_of(strips: Sequence[Strip]) -> float:
    """Return the height of the strips one below another, with no space above the first."""
    return sum(strip.height for strip in strips) + sum(strip.space_above for strip in strips[1:])


def stacked(strips: Sequence[Strip]) -> Strip:
    """Return the strips one below another, as one."""
    if not strips:
        return blank(0, 0)

    def paint(painter: QPainter) -> None:
        top = -strips[0].space_above
        for strip in strips:
            strip.paint_at(painter, 0, top + strip.space_above)
            top += strip.space_above + strip.height

    width = max(strip.width for strip in strips)
    return Strip(width, height_of(strips), paint, strips[0].space_above, strips[-1].keeps_with_next, strips[0].head)


def side_by_side(strips: Sequence[Strip], gap: float) -> Strip:
    """Return the strips in a row with their tops level, as one."""

    def paint(painter: QPainter) -> None:
        left = 0.0
        for strip in strips:
            strip.paint_at(painter, left, 0)
            left += strip.width + gap

    width = sum(strip.width + gap for strip in strips) - gap
    return Strip(width, max(strip.height for strip in strips), paint, strips[0].space_above)


def in_rows(strips: Iterable[Strip], width: float, gap: float) -> list[Strip]:
    """Return the strips side by side, in as many rows of this width as they need."""
    rows: list[list[Strip]] = []
    for strip in strips:
        if rows and sum(each.width + gap for each in rows[-1]) + strip.width <= width:
            rows[-1].append(strip)
        else:
            rows.append([strip])
    return [side_by_side(row, gap) for row in rows]


def scaled(strip: Strip, factor: float) -> Strip:
    def paint(painter: QPainter) -> None:
        painter.scale(factor, factor)
        strip.paint(painter)

    return replace(strip, width=strip.width * factor, height=strip.height * factor, paint=paint)


def indented(strips: Iterable[Strip], indent: float) -> list[Strip]:
    def moved(strip: Strip) -> Strip:
        return replace(strip, width=strip.width + indent, paint=lambda painter: strip.paint_at(painter, indent, 0))

    return [moved(strip) for strip in strips]


def spaced(strips: Sequence[Strip], space: float) -> list[Strip]:
    """Return the strips with this much space above the first."""
    return [replace(strip, space_above=space) for strip in strips[:1]] + list(strips[1:])


def kept_with_next(strips: Iterable[Strip]) -> list[Strip]:
    """Return the strips such that no page ends after any of them."""
    return [replace(strip, keeps_with_next=True) for strip in strips]
