"""Building labels and texts from rows of cells, once their layout is known."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from nbexplorer.core.basics import labels
from nbexplorer.core.text.tokens import lower_case
from nbexplorer.io.cells.sources import Line
from nbexplorer.io.corpora.layout import CorpusLayout
from nbexplorer.io.tables import Notice
from nbexplorer.present.sheet import Column


@dataclass(frozen=True)
class Documents:
    lines: list[int]
    labels: list[str]
    texts: list[str]


def build(rows: Sequence[Line], layout: CorpusLayout, separator: str, notices: list[Notice]) -> Documents:
    """A document for each row. Cells that a row has too many are parts of its text, and are joined to it again."""
    width, names, texts, spilled = len(layout.columns.names), [], [], []
    for line, cells in rows:
        if len(cells) != width:
            cells = _evened(cells, layout)
        extra = len(cells) - width
        parts = _without_blank_end(cells[layout.text : layout.text + 1 + layout.spill + extra], keep=1)
        if len(parts) > 1:
            spilled.append(line)
        texts.append(separator.join(parts).strip())
        if layout.label is None:
            names.append("")
        elif layout.label > layout.text:  # the extra cells have pushed it along
            names.append(cells[layout.label + extra])
        else:
            names.append(cells[layout.label])
    if spilled:
        where = f"{labels.counted(len(spilled), 'row')}, first on line {spilled[0]}"
        notices.append(Notice(f"Text had spilled into extra columns in {where}. It was joined up again.", ""))
    return Documents([line for line, _ in rows], names, texts)


def _evened(cells: list[str], layout: CorpusLayout) -> list[str]:
    """A row with a cell for every column, and no blank cells beyond them."""
    width = len(layout.columns.names)
    cells = _without_blank_end(cells, keep=width)
    if len(cells) == 1 and layout.label == 0 and " " in cells[0].strip():  # a text with no label before it
        cells = [""] * layout.text + cells
    return cells + [""] * (width - len(cells))


def _without_blank_end(cells: list[str], keep: int) -> list[str]:
    end = len(cells)
    while end > keep and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def other_columns(rows: Sequence[Line], layout: CorpusLayout) -> list[Column]:
    """Every column but the texts, to be shown beside the predictions. There are none where texts have spilled."""
    if layout.spill:
        return []
    return [
        Column(name, [cells[at] if at < len(cells) else "" for _, cells in rows])
        for at, name in enumerate(layout.columns.names)
        if at != layout.text
    ]


def merged_labels(names: list[str], keep_case: bool, classes: Collection[str], notices: list[Notice]) -> list[str]:
    """Labels that differ only in letter case or the like take a known class's spelling, or else their commonest."""
    cleaned = {name: labels.clean(name) for name, _ in Counter(names).most_common()}
    if keep_case:
        return [cleaned[name] for name in names]
    spellings: dict[str, str] = {}
    for name in (*classes, *cleaned.values()):
        spellings.setdefault(_alike(name), name)
    merged = {name: spellings[_alike(clean)] for name, clean in cleaned.items()}
    changes = {f"“{clean}” into “{merged[name]}”" for name, clean in cleaned.items() if clean != merged[name]}
    if changes:
        notices.append(Notice(f"Merged the label {labels.listing(sorted(changes))}.", "--keep-case"))
    return [merged[name] for name in names]


def _alike(label: str) -> str:
    """The same text for all the spellings of one label."""
    return lower_case(labels.loosely(label))
