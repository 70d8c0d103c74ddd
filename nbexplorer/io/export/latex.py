"""A sheet as LaTeX tables that fit the page, with no package.

A `tabular` never breaks, across or down. So long text is wrapped here, a wide sheet is dealt into parts of a few
columns, and each part is cut into pages.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

from nbexplorer.core.basics import progress
from nbexplorer.io.export import cell_values, markup
from nbexplorer.io.export.markup import printed_width
from nbexplorer.present.sheet import Column, Kind, Sheet

# Widths are in ems. These are what the article class has room for, in each size of type.
_PAGE_WIDTHS = {"small": 36.5, "footnotesize": 39.5}
_PAGE_LINES = 38
_GAP = 1.0  # between two columns
_WRAP_WIDTHS = [half / 2 for half in range(60, 15, -1)]  # tried in turn until the columns fit side by side
_WRAP_WIDTH_IN_PARTS = 15.0
_NARROWEST_HEADING = 6.0
_LIST_INDENT = 3.0
_BREAKS = (  # where a text may break, the best first
    re.compile(r"(?= [=≈|] )"),
    re.compile(r"(?= · )|(?<=\D,)(?= )"),  # between factors or the items of a list, but not within an interval
    re.compile(r"(?<=\S)(?=\s)"),
    re.compile(r"(?<=.)(?=.)"),
)
_NUMBER = re.compile(r"[−-]?[\d.,/]+(e[+-]?\d+)?")

Line = tuple[str, ...]  # one printed line of a table, as LaTeX for each column


@dataclass(frozen=True)
class _Column:
    """A column as the screen shows it."""

    heading: str
    texts: list[str]
    is_number: list[bool]  # for each row, since a column of numbers may hold "undefined"
    is_text: bool
    widest_cell: float

    @classmethod
    def of(cls, heading: str, texts: list[str], is_number: list[bool], is_text: bool) -> "_Column":
        # A power of ten prints wider than the screen's "e".
        cells = zip(texts, is_number, strict=True)
        printed = {text.replace("e", " × 10") if number else text for text, number in cells}
        return cls(heading, texts, is_number, is_text, max(map(printed_width, printed), default=0))

    def width(self, wrap_at: float) -> float:
        """Return the width with text wrapped at `wrap_at`. A heading wraps too, rather than widen its column much."""
        cells = min(self.widest_cell, wrap_at) if self.is_text else self.widest_cell
        longest_word = max(map(printed_width, self.heading.split()), default=0)
        heading = min(printed_width(self.heading), max(longest_word, _NARROWEST_HEADING), wrap_at)
        return max(cells, heading)

    def lines(self, row: int, width: float) -> list[str]:
        text = self.texts[row]
        return [markup.latex_number(text)] if self.is_number[row] else _wrapped(text, width)


def tables(sheet: Sheet) -> str:
    """Return the sheet as LaTeX, with numbers rounded as they are on screen."""
    columns = [_shown(*each) for each in zip(cell_values.headings(sheet), sheet.columns, strict=True)]
    source = _fitted(sheet.title, columns, indent=0)
    if sheet.footnote:
        source += f"{{\\footnotesize\\raggedright\\noindent {markup.latex(sheet.footnote)}\\par}}\\bigskip\n"
    return markup.with_script_support(source)


def table_in_a_list(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Return an untitled table of texts, to stand in an item of a list."""
    columns = []
    for at, heading in enumerate(headings):
        texts = [row[at] for row in rows]
        is_number = [bool(_NUMBER.fullmatch(text)) for text in texts]
        is_text = any(text and not number for text, number in zip(texts, is_number, strict=True))
        columns.append(_Column.of(heading, texts, [number and not is_text for number in is_number], is_text))
    return _fitted("", columns, _LIST_INDENT)


def _fitted(title: str, columns: list[_Column], indent: float) -> str:
    parts, size, wrap_at = _layout(columns, indent)
    blocks: list[str] = []
    for number, part in enumerate(parts, start=1):
        own = title if len(parts) == 1 else f"{title or 'Table'}, part {number} of {len(parts)}"
        blocks += _pages(own, size, part, [column.width(wrap_at) for column in part])
    return "\n".join(blocks)


def _shown(heading: str, column: Column) -> _Column:
    texts, is_number = [], []
    for row, cell in enumerate(column.cells):
        progress.report()
        texts.append(column.text(row))
        is_number.append(not isinstance(cell, str))
    return _Column.of(heading, texts, is_number, column.kind is Kind.TEXT)


def _layout(columns: list[_Column], indent: float) -> tuple[list[list[_Column]], str, float]:
    """Return the columns in parts that each fit across the page, the size of type, and the width to wrap text at."""
    fitting = [
        (wrap_at, size)
        for size, room in _PAGE_WIDTHS.items()
        for wrap_at in islice((each for each in _WRAP_WIDTHS if _fits(columns, room - indent, each)), 1)
    ]
    if fitting:
        wrap_at, size = max(fitting, key=lambda each: each[0])  # the smaller type only if it wraps less
        return [columns], size, wrap_at
    # Each part numbers its rows, so that a reader can follow a row from one part to the next.
    row_numbers = _shown("Row", Column("Row", range(1, len(columns[0].texts) + 1), Kind.COUNT))
    parts = [[row_numbers, columns[0]]]
    for column in columns[1:]:
        if _fits([*parts[-1], column], _PAGE_WIDTHS["footnotesize"] - indent, _WRAP_WIDTH_IN_PARTS):
            parts[-1].append(column)
        else:
            parts.append([row_numbers, column])
    return parts, "footnotesize", _WRAP_WIDTH_IN_PARTS


def _fits(columns: Sequence[_Column], room: float, wrap_at: float) -> bool:
    return sum(column.width(wrap_at) + _GAP for column in columns) <= room


def _pages(title: str, size: str, columns: Sequence[_Column], widths: Sequence[float]) -> Iterator[str]:
    """Yield a table for each page, with the headings repeated. A row is split only if no page could hold it."""
    sized = list(zip(columns, widths, strict=True))
    alignment = "".join("l" if column.is_text else "r" for column in columns)
    headings = _side_by_side([_wrapped(column.heading, width) for column, width in sized])
    room = max(_PAGE_LINES - len(headings), 1)
    pages: list[list[Line]] = [[]]
    for row in range(len(columns[0].texts)):
        progress.report()
        lines = _side_by_side([column.lines(row, width) for column, width in sized])
        if len(lines) <= room < len(pages[-1]) + len(lines):
            pages.append([])
        for line in lines:
            if len(pages[-1]) == room:
                pages.append([])
            pages[-1].append(line)
    yield _tabular(title, size, alignment, headings, pages[0])
    for page in pages[1:]:
        yield _tabular(f"{title} (continued)".lstrip(), size, alignment, headings, page)


def _tabular(title: str, size: str, alignment: str, headings: Sequence[Line], body: Sequence[Line]) -> str:
    heading = f"\\noindent\\textbf{{{markup.latex(title)}}}" if title else ""
    source = [
        heading + r"\par\nopagebreak\smallskip",
        f"\\noindent{{\\{size}\\setlength{{\\tabcolsep}}{{{_GAP / 2}em}}\\renewcommand{{\\arraystretch}}{{1.15}}%",
        f"\\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        *(" & ".join(line) + r" \\" for line in headings),
        r"\hline",
        *(" & ".join(line) + r" \\" for line in body),
        r"\hline",
        r"\end{tabular}}\par\bigskip",
    ]
    return "\n".join(source) + "\n"


def _side_by_side(cells: Sequence[Sequence[str]]) -> list[Line]:
    return list(zip_longest(*cells, fillvalue=""))


def _wrapped(text: str, width: float) -> list[str]:
    """Return the text as lines of LaTeX no wider than `width`. Lines after the first are indented."""
    lines: list[str] = []
    for paragraph in markup.LINE_BREAK.split(text):
        lines.append("")
        for piece in _pieces(paragraph.rstrip(), width, _BREAKS):
            if lines[-1] and printed_width(lines[-1] + piece) > width:
                lines.append("")
            lines[-1] = (lines[-1] + piece).lstrip()
    first, *others = map(markup.latex, lines)
    return [first, *(f"\\enspace {line}" for line in others)]


def _pieces(text: str, width: float, breaks: Sequence[re.Pattern[str]]) -> list[str]:
    """Return the text in pieces that each fit on a line, cut at the best kind of break that will do."""
    if not breaks or printed_width(text.lstrip()) <= width:
        return [text]
    return [piece for part in breaks[0].split(text) for piece in _pieces(part, width, breaks[1:])]
