"""What the first stage of reading a corpus gives."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from nbexplorer.io.cells.sources import Line
from nbexplorer.io.tables import Notice


@dataclass(frozen=True)
class CorpusRows:
    """Rows of cells, and whatever their format says about them, so that no rule has to guess it."""

    lines: Iterable[Line]
    separator: str | None = None
    sheet: str | None = None
    header: bool | None = None  # set where the format leaves no doubt, and has no room for a title
    label_columns: tuple[int, ...] = ()  # the columns that the format marks as fit for labels
    text_columns: tuple[int, ...] = ()
    notices: list[Notice] = field(default_factory=list)
