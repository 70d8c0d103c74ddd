"""From a source to its headings and its blocks of rows."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.io.cells.dialect import check_separator, check_skip
from nbexplorer.io.cells.options import ReadOptions, Source
from nbexplorer.io.cells.results import ReadError
from nbexplorer.io.cells.rows import Cells, Rows
from nbexplorer.io.cells.sources import Content, Lines, is_blank, note_hidden_rows, open_source
from nbexplorer.io.tables import rules
from nbexplorer.io.tables.draft import Draft

_REPORT_ROWS = 5_000  # the most that a report from another program is expected to have


@contextmanager
def open_table(
    source: Source, options: ReadOptions, preview: int | None = None
) -> Iterator[tuple[Draft, Iterator[Rows]]]:
    """A draft with its columns named, and the rows in blocks, not yet cleaned. No block is empty."""
    _check(options)
    with open_source(source, options, small_blocks=preview is not None) as content:
        draft = _find_header(content)
        start = sum(line <= draft.header_end for line, _ in content.head)
        blocks = _even_blocks(draft, content.body(start, len(draft.headings)))
        if preview is not None:
            blocks = _first_rows(draft, blocks, max(1, preview))
        yield draft, _named(draft, blocks)


def _check(options: ReadOptions) -> None:
    if options.separator:
        check_separator(options.separator)
    if options.decimal not in (None, ".", ","):
        raise ReadError("The decimal mark must be a point or a comma.", "--decimal MARK")
    check_skip(options.skip)
    limits.check_range("number of bins", options.default_bins, 2, limits.VALUES, whole=True)


def _find_header(content: Content) -> Draft:
    draft = Draft(content.options, content.unit, content.escaped, error_texts=content.error_texts)
    draft.notices, draft.shortcuts = list(content.notices), content.shortcuts
    if content.declared:
        draft.set_headings(list(map(draft.clean, content.declared.headings)))
        draft.declared = content.declared
        draft.column_labels = dict(content.declared.column_labels)
        return draft
    draft.head = [(line, list(map(draft.clean, cells))) for line, cells in content.head]
    draft.head = [row for row in draft.head if any(row[1])]
    if not draft.head:
        raise ReadError("There is no table here: the input is empty.")
    rules.HEADER.apply(draft)
    rules.HEADINGS.apply(draft)
    draft.only_ticks = rules.has_only_tick_boxes(draft)
    draft.notices += note_hidden_rows(content.hidden_lines, below=max(draft.header_end, draft.options.skip or 0))
    return draft


def _even_blocks(draft: Draft, blocks: Iterable[Rows | Lines]) -> Iterator[Rows]:
    width = len(draft.headings)
    for block in blocks:
        rows = rules.rows_within(draft, block) if isinstance(block, Rows) else _as_columns(draft, block, width)
        if len(rows):
            draft.rows = rows
            rules.BLOCK.apply(draft)
            yield rows


def _as_columns(draft: Draft, block: Lines, width: int) -> Rows:
    """The rows as columns, less footnotes and blank rows. Among tick boxes, a row of separators is not blank."""
    lines = rules.lines_within(draft, block.rows)
    if block.last:
        rules.END.apply(draft, lines)
        while lines and is_blank(lines[-1][1]):
            lines.pop()
    rows = [row for row in lines if not is_blank(row[1]) or (draft.only_ticks and len(row[1]) >= draft.named_width > 1)]
    fitted = [cells if len(cells) == width else _fit(draft, line, cells) for line, cells in rows]
    columns = [Cells.of(column) for column in zip(*fitted, strict=True)]
    return Rows.on(np.array([line for line, _ in rows], dtype=np.int64), columns)


def _fit(draft: Draft, line: int, cells: list[str]) -> list[str]:
    """Even out trailing separators; any other difference in length is an error."""
    width = len(draft.headings)
    if len(cells) >= draft.named_width and is_blank(cells[width:]):
        return (cells + [""] * width)[:width]
    if len(cells) < width:
        fault = f"nothing follows “{draft.clean(cells[-1])[:60]}” for column “{draft.names[len(cells)]}”"
    else:
        extra = next(cell for cell in cells[width:] if cell.strip())
        fault = f"“{draft.clean(extra)[:60]}” comes after the last column, “{draft.names[-1]}”"
    found = f"{draft.unit} {line} has {labels.counted(len(cells), 'cell')} where the table has {draft.named_width}"
    raise ReadError(f"A ragged row: {found}; {fault}.", "--separator S, --skip N")


def _first_rows(draft: Draft, blocks: Iterable[Rows], count: int) -> Iterator[Rows]:
    for rows in blocks:
        if len(rows) > count:
            draft.partial = True
            if count:
                yield rows.take(slice(count))
            return
        yield rows
        count -= len(rows)


def _named(draft: Draft, blocks: Iterator[Rows]) -> Iterator[Rows]:
    """The same blocks, once the first has shown which columns there are."""
    first = list(islice(blocks, 1))
    if not first:
        return blocks
    if len(first[0]) <= _REPORT_ROWS:
        first += islice(blocks, 1)
    draft.rows = first[0]
    if len(first) == 1 and len(draft.rows) <= _REPORT_ROWS and not draft.partial:
        rules.REPORT.apply(draft)
    columns = draft.rows.columns
    draft.present = [at for at, cells in enumerate(columns) if draft.headings[at] or not is_blank(cells.texts)]
    if draft.options.names:
        _rename(draft)
    return chain([draft.rows], first[1:], blocks)


def _rename(draft: Draft) -> None:
    wanted, names = draft.options.names, list(draft.names)
    if len(wanted) != len(draft.present):
        given, columns = labels.counted(len(wanted), "name"), labels.counted(len(draft.present), "column")
        raise ReadError(f"The table has {columns}, and the list of names has {given}.", "--names A,B,C")
    for at, name in zip(draft.present, wanted, strict=True):
        if labels.clean(name) not in ("", names[at]):
            draft.former_names[at], names[at] = names[at], labels.checked(name, "column")
            if not (draft.may_have_header and draft.headings[at]):  # a file's own heading remains the evidence
                draft.headings[at] = names[at]
    for at in draft.former_names:
        if names.count(names[at]) > 1:
            raise ReadError(f"Two columns can't both be named “{names[at]}”.", "--names A,B,C")
    draft.names = names
