"""The models' answers, side by side."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from nbexplorer.core.models import REGISTRY
from nbexplorer.gui import widgets
from nbexplorer.gui.widgets import painting, theme, tiles
from nbexplorer.present.summary import Summary

_GAP = 5
_LEAST_TILE = 58  # wide
_MOST_FOR_NAMES = 110


class Tiles(QWidget):
    """A tile for each model that is shown. A click on one chooses its model.

    Several tiles of a distribution make a table, whose rows are named once, at the left.
    """

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._tiles = {key: tiles.Tile(kind.hue, kind.title, kind.short_title) for key, kind in REGISTRY.items()}
        self._summaries: Mapping[str, Summary] = {}
        self._chosen, self._has_intervals = "", False
        self._subject = ""
        self.names: Sequence[str] = ()  # of the rows
        self.setFixedHeight(tiles.HEIGHT)
        for key, tile in self._tiles.items():
            tile.setParent(self)
            tile.clicked.connect(lambda _checked, key=key: self.chosen.emit(key))

    @property
    def shown(self) -> list[tiles.Tile]:
        return [self._tiles[key] for key in self._summaries]

    def show_summaries(self, summaries: Mapping[str, Summary], chosen: str, has_intervals: bool) -> None:
        longest = max(summaries.values(), key=lambda summary: len(summary.rows))
        shape = (list(summaries), longest.subject, [row.label for row in longest.rows], has_intervals)
        is_reshaped = shape != (list(self._summaries), self._subject, self.names, self._has_intervals)
        self._summaries, self._chosen = summaries, chosen
        _, self._subject, self.names, self._has_intervals = shape
        if is_reshaped:
            self.setFixedHeight(tiles.height_for(len(self.names), has_intervals))
            self.setToolTip(widgets.tooltip("\n".join([self._subject, *self.names]) if self.names else ""))
            self._arrange()
        self._fit_type()

    def show_waiting(self, summary: Summary, keys: Sequence[str], chosen: str) -> None:
        """Blank the numbers but keep the shape, so that nothing below moves while they are worked out."""
        self._summaries, self._chosen = dict.fromkeys(keys, summary), chosen
        self._arrange()
        self._fit_type()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        self._fit_type()

    def paintEvent(self, event: QPaintEvent) -> None:
        if room := max(0, self._names_width() - _GAP):
            with painting.smooth(self) as painter:
                painting.text(painter, QRectF(0, 8, room, 16), self._subject, theme.font(12), theme.colours().muted)
                for row, name in enumerate(self.names):
                    painting.text(painter, tiles.row_place(row, room, self._has_intervals), name, theme.font(13))

    def _names_width(self) -> int:
        count = len(self._summaries)
        if count == 1 or not self.names:
            return 0
        widths = [painting.width(name, theme.font(13)) for name in self.names]
        wanted = max(painting.width(self._subject, theme.font(12)), *widths) + _GAP + 2
        return round(min(wanted, _MOST_FOR_NAMES, max(30, self.width() - count * (_LEAST_TILE + _GAP) + _GAP)))

    def _arrange(self) -> None:
        keys, left = list(self._summaries), self._names_width()
        step = (self.width() - left + _GAP) // max(1, len(keys))
        for key, tile in self._tiles.items():
            if key in keys:
                tile.is_alone, tile.has_intervals = len(keys) == 1, self._has_intervals
                tile.setGeometry(left + keys.index(key) * step, 0, step - _GAP, self.maximumHeight())
            tile.setVisible(key in keys)
        self.update()

    def _fit_type(self) -> None:
        """Give all the numbers the largest type that the longest has room for."""
        sizes = {key: self._tiles[key].fitting_size(summary) for key, summary in self._summaries.items()}
        defined = [size for key, size in sizes.items() if self._summaries[key].is_defined]
        for key, summary in self._summaries.items():
            self._tiles[key].show_summary(summary, min([sizes[key], *defined]), chosen=key == self._chosen)
