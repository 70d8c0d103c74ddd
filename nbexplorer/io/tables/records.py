"""New records, row by row, and their codes under an existing table's variables."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import bins
from nbexplorer.core.data.configurations import ABSENT, CODE
from nbexplorer.core.data.schema import BLANK, NOT_TICKED, Variable
from nbexplorer.io.cells import missing, words
from nbexplorer.io.cells.frames import FrameColumns
from nbexplorer.io.cells.numerals import decimal_mark, floats
from nbexplorer.io.cells.options import GUESS, Pasted, ReadOptions, Source
from nbexplorer.io.cells.results import Notice, in_order
from nbexplorer.io.cells.rows import Cells, PackedTexts
from nbexplorer.io.tables.draft import Draft
from nbexplorer.io.tables.opening import open_table

_PLAIN = re.compile("[!-&(-~]*")  # ASCII with no space or apostrophe, as numbers and ids are: it needs no cleaning
_SAMPLE = 2_000  # texts, from a block of one column
_NO_RECORDS = "There are no records to score."


@dataclass(frozen=True)
class Records:
    columns: Mapping[str, Cells]  # by heading
    lines: Array
    notices: list[Notice]
    weights: Cells | None  # that the format gives the rows, as ARFF does
    is_whole: bool = True  # or else they are one block of several


def read_records(source: Source, options: ReadOptions = GUESS, *, preview: int | None = None) -> Records:
    """The data rows in order, as cleaned text. Every row of a DataFrame is one."""
    (records,) = records_in_blocks(source, options, math.inf, preview)
    return records


def records_in_blocks(
    source: Source, options: ReadOptions, size: float, preview: int | None = None
) -> Iterator[Records]:
    """The same rows, in blocks of about `size` cells or more. The last block has all the notices."""
    if not isinstance(source, Path | Pasted):
        if not len(source):
            raise InputError(_NO_RECORDS)
        yield Records(FrameColumns(source, options), np.arange(1, len(source) + 1), [], None)
        return
    with open_table(source, options, preview) as (draft, blocks):
        parts: dict[int, list[Cells]] = defaultdict(list)
        lines, is_whole = list[Array](), True
        for rows in blocks:
            if sum(map(len, lines)) * len(parts) >= size:
                yield _taken_from(parts, lines, draft, is_whole=False)
                lines, is_whole = [], False
            lines.append(rows.lines)
            limits.check(sum(map(len, lines)), limits.ROWS, "records")
            for at in draft.present:
                cells = rows.columns[at]
                is_clean = not draft.declared.blanks and _PLAIN.fullmatch(cells.all_text())
                parts[at].append(cells if is_clean else cells.map(draft.clean))
                if isinstance(cells.texts, PackedTexts) and 2 * len(cells.texts) > len(cells):
                    draft.shortcuts.left_out.add(at)  # the few repeats are found when the parts are joined
    if not lines:
        raise InputError(_NO_RECORDS)
    yield _taken_from(parts, lines, draft, is_whole)


def _taken_from(parts: dict[int, list[Cells]], lines: list[Array], draft: Draft, is_whole: bool) -> Records:
    """Each column's parts are let go as soon as they are joined."""
    weights = next((Cells.joined(parts.pop(at)) for at in list(parts) if at == draft.declared.weight_column), None)
    columns = {draft.names[at]: Cells.joined(parts.pop(at)) for at in list(parts)}
    return Records(columns, np.concatenate(lines), in_order(draft.notices), weights, is_whole)


def sample_of(blocks: Iterable[Records]) -> dict[str, Cells]:
    """By heading, a column's distinct texts or, where those are many, some from all over it."""
    found: dict[str, list[str]] = defaultdict(list)
    for records in blocks:
        for heading, cells in records.columns.items():
            used = np.flatnonzero(np.bincount(cells.codes))
            found[heading] += [cells.texts[code] for code in used[:: 1 + len(used) // _SAMPLE].tolist()]
    return {heading: Cells.of(list(dict.fromkeys(texts))) for heading, texts in found.items()}


def encode(cells: Cells, variable: Variable, options: ReadOptions = GUESS) -> tuple[Array, Counter[str]]:
    """The variable's code for each row, and the rows with each unseen text. Those are ABSENT.

    So is a missing cell, unless the variable has a value for it.
    """
    if not options.missing and all(text in variable.codes and not words.GAP.match(text) for text in cells.texts):
        return cells.recoded(np.array([variable.codes[text] for text in cells.texts], dtype=CODE)), Counter()
    numbers = floats(cells.texts, decimal_mark(cells.texts, options)[0])
    codes = _codes_by_text(cells.texts, variable, numbers, options)

    # Numbers go by size: into a bin, or to the value that is the same number.
    ranges = bins.intervals(variable.values)
    for code, (low, high) in ranges.items():
        codes[(codes == ABSENT) & (low <= numbers) & (numbers < high)] = code
    same = {number: code for code, number in enumerate(floats(variable.values, ".").tolist())}
    for at in np.flatnonzero(codes == ABSENT):
        codes[at] = same.get(numbers[at], ABSENT)

    blanks = {"", *_stated_marks(cells.texts, options)}
    if options.missing_as_value is not True:
        blanks |= missing.usual_marks(cells.texts) - variable.codes.keys()
    if ranges:
        blanks.update(filter(words.GAP.match, (cells.texts[at] for at in np.flatnonzero(np.isnan(numbers)).tolist())))
    blank = np.fromiter(map(blanks.__contains__, cells.texts), bool)
    codes[blank] = variable.codes.get(BLANK, ABSENT) if len(variable) > 1 else ABSENT  # alone, it only holds a place
    if NOT_TICKED in variable.codes and BLANK not in variable.codes and "" in cells.texts:
        codes[list(cells.texts).index("")] = variable.codes[NOT_TICKED]
    rows = np.bincount(cells.codes, minlength=len(cells.texts))
    unseen = np.flatnonzero((codes == ABSENT) & ~blank & (rows > 0)).tolist()
    return codes[cells.codes], Counter({cells.texts[at]: int(rows[at]) for at in unseen})


def encode_numbers(numbers: Array, variable: Variable) -> Array:
    """The bin that holds each number, in a variable that has one for every number. NaN is a missing cell."""
    in_order = sorted(bins.intervals(variable.values).items(), key=lambda item: item[1])
    lookup = np.array([*(code for code, _ in in_order), variable.codes.get(BLANK, ABSENT)], dtype=CODE)
    edges = [each.high for _, each in in_order]  # the last is infinite, and only NaN sorts after it
    return np.asarray(lookup.take(np.searchsorted(edges, numbers, side="right")))


def numbers_in(cells: Cells, options: ReadOptions = GUESS) -> Array:
    """Each row as a number; NaN for one that is none, or that means "missing"."""
    marks = _stated_marks(cells.texts, options)
    if marks:
        cells = cells.map(lambda text: "" if text in marks else text)
    return np.asarray(floats(cells.texts, decimal_mark(cells.texts, options)[0])[cells.codes])


def nearest(texts: Sequence[str], variable: Variable, mark: str, options: ReadOptions) -> dict[str, tuple[str, bool]]:
    """For each text that is a number, the nearest number or range, or the lower of two; and whether that holds it."""
    if not variable.ranges:
        return {}
    numbers = floats(texts, mark)  # that of the whole column
    if not options.decimal:  # 2.5 can mean only one thing, even among decimal commas
        numbers = np.where(np.isnan(numbers), floats(texts, "," if mark == "." else "."), numbers)
    lows, highs = np.array(list(variable.ranges.values())).T
    below = (np.searchsorted(lows, numbers, side="right") - 1).clip(0)
    above = (below + 1).clip(max=len(lows) - 1)
    is_held = (lows[below] <= numbers) & (numbers < highs[below])
    places = np.where(lows[above] - numbers < numbers - np.nextafter(highs[below], -np.inf), above, below)
    values = variable.labels(np.array(list(variable.ranges))[places])
    return {texts[at]: (values[at], bool(is_held[at])) for at in np.flatnonzero(~np.isnan(numbers)).tolist()}


def _stated_marks(texts: Sequence[str], options: ReadOptions) -> set[str]:
    """The texts that the user has called missing. Where spellings are kept apart, 999.0 is not 999."""
    return options.blanks.intersection(texts) if options.keep_case else missing.stated_marks(texts, options)


def _codes_by_text(texts: Sequence[str], variable: Variable, numbers: Array, options: ReadOptions) -> Array:
    """Each text's code, in any spelling that is unambiguous. Numbers, which may be a million, must be the same text."""
    codes = np.fromiter(map(variable.codes.get, texts, repeat(ABSENT)), CODE)
    for at in np.flatnonzero((codes == ABSENT) & np.isnan(numbers)).tolist():
        text = texts[at]
        value = labels.match(text, variable.alike(text)) if options.keep_case else variable.value_like(text)
        codes[at] = variable.codes.get(value or "", ABSENT)
    return codes
