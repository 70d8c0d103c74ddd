"""Labels under grouped bars: a line per variable, with a run of equal values labelled once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.schema import Variable
from nbexplorer.gui.widgets import painting, theme
from nbexplorer.present.short_names import told_apart

_LINE, _TIGHT_LINE = 17, 14
_TALLEST = 80  # for labels that are turned upright
_FEW_LETTERS = 28
_NOTE = "Point at a bar to see all its values"


class Run(NamedTuple):
    """Neighbouring groups of bars that share a label."""

    first: int
    length: int
    label: str


@dataclass
class LabelLine:
    name: str
    runs: list[Run]
    height: float
    is_upright: bool = False

    def is_legible(self, step: float) -> bool:
        """Return whether most labels have room for a few letters, when each group of bars is `step` wide."""
        legible = 0
        for run in self.runs:
            room = self.height - 5 if self.is_upright else run.length * step - 2
            if room + 1 >= min(_FEW_LETTERS, painting.width(run.label, theme.font(11))):
                legible += 1
        return legible >= len(self.runs) / 2


class NestedLabels:
    """Short of room, the innermost variables give way to a note. Pointing at a bar always tells all its values."""

    def __init__(
        self, variables: Sequence[Variable], columns: Sequence[Array], width: float, most_height: float
    ) -> None:
        self._groups = len(columns[0])
        height = _LINE if len(variables) * _LINE <= most_height else _TIGHT_LINE
        fitting = int(most_height // height)
        shown = variables if len(variables) <= fitting else variables[: max(0, fitting - 1)]
        names = told_apart([variable.name for variable in variables])
        self.lines = [
            LabelLine(names[at], _runs(variable, columns[: at + 1]), height) for at, variable in enumerate(shown)
        ]
        widest = max((painting.width(line.name, theme.font(11)) for line in self.lines), default=30)
        self.left = min(110, widest + 16)
        self.note = _NOTE if len(shown) < len(variables) else ""
        step = (width - self.left) / self._groups
        self._turn_upright(step, most_height)
        while self.lines and not self.lines[-1].is_legible(step):
            self.lines.pop()
            self.note = _NOTE

    @property
    def height(self) -> float:
        return 4 + sum(line.height for line in self.lines) + (_TIGHT_LINE if self.note else 0)

    def paint(self, painter: QPainter, area: QRectF) -> None:
        """The innermost variable comes first, next to its bars."""
        colours, font = theme.colours(), theme.font(11)
        top, step = area.bottom() + 4, area.width() / self._groups
        for line in reversed(self.lines):
            beside = QRectF(2, top, area.left() - 10, line.height)
            painting.name(painter, beside, line.name, font, colours.muted)
            has_spans = any(run.length > 1 for run in line.runs)
            for run in line.runs:
                cell = QRectF(area.left() + run.first * step, top, run.length * step, line.height)
                if has_spans:
                    painter.setPen(QColor(colours.outline))
                    painter.drawLine(QLineF(cell.left() + 4, round(top) + 0.5, cell.right() - 4, round(top) + 0.5))
                if line.is_upright:
                    painting.upright_text(painter, cell, run.label, font)
                else:
                    painting.text(painter, cell.adjusted(1, 1, -1, 0), run.label, font, None, painting.CENTRE)
            top += line.height
        below = QRectF(area.left(), top, area.width(), _TIGHT_LINE)
        painting.text(painter, below, self.note, font, colours.muted, painting.CENTRE)

    def _turn_upright(self, step: float, most_height: float) -> None:
        """Turn a line's labels upright if they are too wide for their bars, and that gives them more room."""
        font = theme.font(11)
        for line in reversed(self.lines):
            if any(painting.width(run.label, font) > run.length * step - 2 for run in line.runs):
                wanted = min(_TALLEST, max(painting.width(run.label, font) for run in line.runs) + 8)
                height = min(wanted, line.height + most_height + 4 - self.height)
                if height > step * min(run.length for run in line.runs):
                    line.height, line.is_upright = height, True


def _runs(variable: Variable, columns: Sequence[Array]) -> list[Run]:
    """Return the runs of the variable, whose codes are the last column, within those of the columns before it."""
    runs, first = [], 0
    for codes, members in groupby(zip(*columns, strict=True)):
        length = len(list(members))
        runs.append(Run(first, length, variable.values[codes[-1]]))
        first += length
    return runs
