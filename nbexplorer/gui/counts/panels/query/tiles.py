"""The models' answers, side by side."""

import math
from collections.abc import Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from nbexplorer.core.models import REGISTRY
from nbexplorer.gui.widgets import tiles
from nbexplorer.present.answers import Summary

_GAP = 6
_MOST_ACROSS = 3


class Tiles(QWidget):
    """A tile for each model that is shown. A click on one chooses its model."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._tiles = {key: tiles.Tile(kind.hue, kind.title) for key, kind in REGISTRY.items()}
        self._keys: Sequence[str] = ()
        self._summaries: Mapping[str, Summary] = {}
        self._chosen = ""
        self._row_count, self._tile_height = 1, tiles.HEIGHT
        self._grid = QGridLayout(self)
        self._grid.setSpacing(_GAP)
        self._grid.setContentsMargins(0, 0, 0, 0)
        for key, tile in self._tiles.items():
            tile.setParent(self)
            tile.clicked.connect(lambda _checked, key=key: self.chosen.emit(key))

    @property
    def shown(self) -> list[tiles.Tile]:
        return [self._tiles[key] for key in self._keys]

    def show_summaries(self, summaries: Mapping[str, Summary], chosen: str) -> None:
        if list(summaries) != self._keys:
            self._arrange(list(summaries))
        self._summaries, self._chosen = summaries, chosen
        self._fit_type()

    def show_intervals(self, intervals: Mapping[str, str], has_room: bool) -> None:
        for key, tile in self._tiles.items():
            tile.show_interval(intervals.get(key, ""), has_room)
        self._tile_height = tiles.HEIGHT + tiles.INTERVAL_HEIGHT if has_room else tiles.HEIGHT
        self._fit_height()

    def _fit_height(self) -> None:
        self.setFixedHeight(self._row_count * (self._tile_height + _GAP) - _GAP)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_type()

    def _fit_type(self) -> None:
        """Give all the answers the largest type that the longest has room for."""
        summaries, chosen = self._summaries, self._chosen
        size = min((self._tiles[key].fitting_size(summary) for key, summary in summaries.items()), default=0)
        for key, summary in summaries.items():
            self._tiles[key].show_summary(summary, size, chosen=key == chosen)

    def _arrange(self, keys: Sequence[str]) -> None:
        """Put the tiles in one row if they fit, or else in two columns."""
        self._keys = keys
        across = len(keys) if len(keys) <= _MOST_ACROSS else 2
        for key, tile in self._tiles.items():
            self._grid.removeWidget(tile)
            if key in keys:
                self._grid.addWidget(tile, *divmod(keys.index(key), across))
            tile.setVisible(key in keys)
        self._row_count = math.ceil(len(keys) / across)
        self._fit_height()
        self._grid.activate()  # the type is fitted to the tiles' new widths
