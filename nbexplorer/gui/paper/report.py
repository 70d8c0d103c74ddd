"""The report's pages, of which there are never more than two."""

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from nbexplorer.core.analysis.groups import Groups
from nbexplorer.core.analysis.two_by_two import Effect
from nbexplorer.core.basics.labels import shortened
from nbexplorer.gui.paper import text
from nbexplorer.gui.paper.pages import Flow, Page, to_pdf
from nbexplorer.gui.paper.strips import Strip, side_by_side, spaced, stacked
from nbexplorer.gui.paper.tables import tables
from nbexplorer.gui.paper.text import INK
from nbexplorer.gui.plots.forest import Forest
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present.report import Accuracies, Report, Section

_MOST_PAGES = 2
_TO_SAVE_A_PAGE = 0.92  # the scale of a report that would otherwise spill a few lines onto a second
_LONGEST_TITLE = 110  # characters
_TALLEST_FOREST = 300  # 12 strata
_BAR_ROW, _BAR_NAME, _BAR_NUMBERS = 24, 190, 170


def report_pdf(report: Report, title: str) -> bytes:
    return to_pdf(report_pages(report, title), title)


def report_pages(report: Report, title: str) -> list[Page]:
    """Return the pages. Where long names would need a third, all the type is set a little smaller."""
    title, scale = shortened(" ".join(title.split()), _LONGEST_TITLE) or "Report", 1.0
    if len(pages := _pages(report, title, _TO_SAVE_A_PAGE)) == 1 and len(_pages(report, title, scale)) > 1:
        return pages
    while len(pages := _pages(report, title, scale)) > _MOST_PAGES:
        scale *= 0.95
    return pages


def _pages(report: Report, title: str, scale: float) -> list[Page]:
    flow = Flow(scale)
    width = flow.width
    flow.add([*text.title(title, width), text.rule(width, INK.text, 4)])
    flow.add(spaced([_summary(report.summary, width)], 12))
    for section in report.sections:
        flow.add([_section(section, width)])
    caveats = [_caveat(caveat, width) for caveat in report.caveats]
    flow.add([stacked([*text.heading("Caveats", width), *caveats])])
    return flow.pages(title)


def _summary(summary: str, width: float) -> Strip:
    lines = stacked(text.prose(summary, width - 28, theme.font(14)))
    height = lines.height + 20

    def paint(painter: QPainter) -> None:
        painting.box(painter, QRectF(0, 0, width, height), 6, INK.selection)
        lines.paint_at(painter, 14, 10)

    return Strip(width, height, paint)


def _section(section: Section, width: float) -> Strip:
    """A section is one strip, so that its figure stays with its words."""
    strips = [*text.heading(section.heading, width), *spaced(text.prose(section.text, width), 2)]
    if isinstance(section.figure, Accuracies):
        strips += spaced(_bars(section.figure, width), 8)
    elif isinstance(section.figure, Groups):
        forest = Forest(section.figure, width, _TALLEST_FOREST, row_height=21)
        strips.append(Strip(width, forest.height, forest.paint, space_above=8))
    elif section.figure is not None:
        strips += spaced(tables([section.figure], width), 8)
    return stacked([*strips, *text.note(section.note, width)])


def _bars(accuracies: Accuracies, width: float) -> list[Strip]:
    colours = [INK.hues.get(accuracies.hue, INK.muted), INK.outline]
    pairs = zip(accuracies.estimates.items(), colours, strict=True)
    return [_bar(name, estimate, colour, width) for (name, estimate), colour in pairs]


def _bar(name: str, estimate: Effect, colour: str, width: float) -> Strip:
    """A share on a track from 0 to 100%, with its interval as a whisker."""
    track = QRectF(_BAR_NAME, 5, width - _BAR_NAME - _BAR_NUMBERS, _BAR_ROW - 10)

    def paint(painter: QPainter) -> None:
        painting.name(painter, QRectF(0, 0, _BAR_NAME - 10, _BAR_ROW), name, theme.font(12))
        painting.box(painter, track, 2, INK.sunken)
        painting.box(painter, track.adjusted(0, 0, (estimate.value - 1) * track.width(), 0), 2, colour)
        low, high = (track.left() + bound * track.width() for bound in (estimate.low, estimate.high))
        y = track.center().y()
        painter.setPen(QPen(QColor(INK.text), 1))
        painter.drawLines([QLineF(low, y, high, y), QLineF(low, y - 4, low, y + 4), QLineF(high, y - 4, high, y + 4)])
        numbers = QRectF(track.right() + 10, 0, _BAR_NUMBERS - 10, _BAR_ROW)
        painting.text(painter, numbers, estimate.as_rate(), theme.font(12))

    return Strip(width, _BAR_ROW, paint)


def _caveat(caveat: str, width: float) -> Strip:
    """Its name stands in the margin."""
    name, _, rest = caveat.partition(". ")
    margin = stacked(text.prose(name, 112, theme.font(13, bold=True)))
    return spaced([side_by_side([margin, stacked(text.prose(rest, width - 124))], 12)], 5)[0]
