"""The workspaces' tables, set close so that a textbook's example fits on a slide."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from nbexplorer.core.explain.solution import WorkedFraction
from nbexplorer.core.text.study import TextStudy
from nbexplorer.gui.counts.document import Document
from nbexplorer.gui.counts.panels.probabilities.grid import ProbabilitiesGrid
from nbexplorer.gui.counts.panels.table.grid import CountsGrid
from nbexplorer.gui.state.store import Store
from nbexplorer.gui.text.panels.corpus.grid import CorpusGrid
from nbexplorer.gui.widgets.tables import Table

_TEXT_SIZE, _ROW_HEIGHT = 12, 20
_FEW_COLUMNS, _WIDEST_OF_MANY = 4, 80


def _set_close(table: Table) -> None:
    table.text_size = _TEXT_SIZE
    table.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
    table.horizontalHeader().setProperty("compact", True)


class LectureCounts(CountsGrid):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        _set_close(self)
        self._refresh()

    def fit_columns(self, samples: Sequence[Sequence[str]]) -> None:
        """Among many columns, cut one long heading short and not all of them."""
        super().fit_columns(samples)
        if len(samples) > _FEW_COLUMNS:
            widths = zip(self._widths, self._least, strict=True)
            self._widths = [max(least, min(width, _WIDEST_OF_MANY)) for width, least in widths]
            self._spread()

    def light_sources(self, fractions: Sequence[WorkedFraction]) -> None:
        rows = (fraction.rows(self._document.study.table) for fraction in fractions)
        self.light(reduce(np.logical_or, rows) if fractions else None)


class LectureProbabilities(ProbabilitiesGrid):
    def light_sources(self, fractions: Sequence[WorkedFraction]) -> None:
        boxes = [fraction.box for fraction in fractions if fraction.box]
        self._light_entry(boxes[0] if boxes else None)  # which brings the first into sight
        self._model.lit_cells = [cell for box in boxes for cell in self.lines.cells_of(box)]


class LectureCorpus(CorpusGrid):
    def __init__(self, store: Store[TextStudy]) -> None:
        super().__init__(store)
        _set_close(self)
