"""What to do with each column: keep it, bin it or leave it out."""

import re
from collections import defaultdict

import numpy as np

from nbexplorer.core import labels, limits
from nbexplorer.io.reading import words
from nbexplorer.io.reading.grid import Grid
from nbexplorer.io.reading.numerals import decimal_mark, floats, plain
from nbexplorer.io.reading.options import Role
from nbexplorer.io.reading.results import ReadError, flag
from nbexplorer.io.reading.rows import Rows
from nbexplorer.io.reading.totals import amounts

FEW, MANY = 10, 20  # distinct values: up to FEW always make a variable, and over MANY numbers are measurements
_PADDED = re.compile(r"0\d+")
_ROW_NUMBERS, _EMPTY, _IDENTIFIERS = "row numbers", "no values", "identifiers or free text"
_SHARES = "each count's share of the total"

Guess = tuple[Role, str]  # with the reason, for a column that is left out
_KEPT: Guess = (Role.VARIABLE, "")


def check_values(name: str, count: int) -> None:
    if count > limits.VALUES:
        text = f"Too many values of “{name}”: the limit is {limits.VALUES:,}. Bin the column or leave it out."
        raise ReadError(text, f"{flag('--bins', f'{name}=4')}, {flag('--leave-out', name)}, --records")


def settle_early(grid: Grid, first: Rows, sample: Rows, count: int | None) -> dict[int, Guess]:
    """The roles that can't wait for the end of a large file, because keeping every text would fill memory."""
    chosen, settled = grid.chosen, {}
    for at, cells in enumerate(first.columns):
        crowded = len(cells.texts) > min(limits.VALUES, max(len(sample), 0.9 * len(first)))
        if at == count or (count is not None and at not in chosen and words.SHARE.match(grid.headings[at])):
            continue
        if at in chosen:
            if crowded or chosen[at] is Role.VARIABLE:
                settled[at] = (chosen[at], "")
        elif count is None and crowded:
            guess = guess_role(grid, at, sample)
            settled[at] = (Role.LEFT_OUT, _IDENTIFIERS) if guess == _KEPT and not cells.declared else guess
        elif count is not None and not _numbers_rows(grid, at, sample, by_name=True):
            settled[at] = _KEPT
        elif crowded:
            settled[at] = (Role.LEFT_OUT, _ROW_NUMBERS)
    return settled


def decide(grid: Grid, rows: Rows, count: int | None, settled: dict[int, Guess]) -> dict[int, Role]:
    """Each column's role, with notices. What trailing separators leave behind is not a column at all."""
    guesses: dict[int, Guess] = {}
    for at, cells in enumerate(rows.columns):
        if at == count or at in grid.chosen:
            guesses[at] = (grid.chosen.get(at, Role.COUNT), "")
        elif settled.get(at, _KEPT) != _KEPT:
            guesses[at] = settled[at]
        elif grid.as_typed and count is not None and grid.headings[at]:
            guesses[at] = _KEPT
        elif any(cells.texts):
            guesses[at] = guess_role(grid, at, rows) if count is None else _beside_counts(grid, rows, at, count)
        elif grid.headings[at]:
            guesses[at] = (Role.LEFT_OUT, _EMPTY)
    if not any(role in (Role.VARIABLE, Role.BINNED) for role, _ in guesses.values()):
        # Whatever a table's only column looks like, it is the variable.
        spare = [at for at, (_, why) in guesses.items() if why not in ("", _EMPTY) and settled.get(at, _KEPT) == _KEPT]
        if not spare:
            raise ReadError("No column is left to be a variable.", "--variable NAME")
        guesses[spare[0]] = _KEPT
    for at in range(grid.named_width, len(grid.names)):
        if at not in grid.chosen and at in guesses and guesses[at][0] is not Role.LEFT_OUT:
            text = next(filter(None, rows.columns[at].texts))
            fault = f"“{text[:60]}” ({grid.place(rows, at, text)}) comes after the last named column."
            if count is not None:  # such as the end of an unquoted 1,200
                raise ReadError(f"A ragged row: {fault}", f"--leave-out {grid.names[at]}, --variable {grid.names[at]}")
            grid.note(fault, flag("--leave-out", grid.names[at]))
    left_out = defaultdict(list)
    for at, (_, why) in guesses.items():
        left_out[why].append(grid.names[at])
    for why, names in left_out.items():
        if why:
            override = flag("--variable", names[0] if len(names) == 1 else "NAME")
            # Beside counts, a column named "Row" or "Case" could well be a variable.
            certain = count is None or all(words.ROW_NAMES.match(grid.headings[grid.find(name)]) for name in names)
            listed = labels.listing([f"“{name}”" for name in names])
            grid.note(f"Left out {listed}: {why}.", override, routine=why == _ROW_NUMBERS and certain)
    return {at: role for at, (role, _) in guesses.items()}


def guess_role(grid: Grid, at: int, rows: Rows) -> Guess:
    """The role of a column of records."""
    cells, heading = rows.columns[at], grid.headings[at]
    if cells.declared:
        return _KEPT
    if _numbers_rows(grid, at, rows):
        return Role.LEFT_OUT, _ROW_NUMBERS
    values = [text for text in cells.texts if text and text not in grid.options.missing]
    identifier = words.IDENTIFIER.match(heading) or words.ROW_NAMES.match(heading)
    if max(map(len, values), default=0) > limits.LABEL_LENGTH or words.FORM_FIELD.match(heading):
        return Role.LEFT_OUT, _IDENTIFIERS
    if len(values) <= FEW:
        return _KEPT
    filled = rows.repeats[cells.where(set(values).__contains__)].sum()
    values = [text for text in values if not words.GAP.match(text)]
    numbers = floats(values, decimal_mark(values, grid.options)[0])
    numbers = np.unique(numbers[~np.isnan(numbers)]) if np.isnan(numbers).sum() <= 0.1 * len(values) else numbers[:0]
    measured = len(numbers) > MANY or (len(numbers) > FEW and (2 * len(numbers) > filled or (numbers % 1).any()))
    if measured and not identifier and not any(map(_PADDED.fullmatch, values)):
        return Role.BINNED, ""
    if len(values) == filled or len(values) > min(limits.VALUES, max(MANY, filled / (10 if identifier else 2))):
        return Role.LEFT_OUT, _IDENTIFIERS
    return _KEPT


def _numbers_rows(grid: Grid, at: int, rows: Rows, by_name: bool = False) -> bool:
    """Whether the column numbers the rows. Without a heading that says so, it takes a long run from 0 or 1."""
    cells = rows.columns[at]
    if len(cells.texts) != rows.repeats.sum() or not all(text.isdecimal() and len(text) < 19 for text in cells.texts):
        return False
    numbers = np.array([int(text) for text in cells.texts])[cells.codes]
    run = numbers.min() <= 1 and np.ptp(numbers) == len(numbers) - 1
    named = words.ROW_NAMES.match(grid.headings[at]) or (run and words.IDENTIFIER.match(grid.headings[at]))
    return bool(named or (run and not by_name and len(numbers) > FEW and (np.diff(numbers) == 1).all()))


def _beside_counts(grid: Grid, rows: Rows, at: int, count: int) -> Guess:
    """In a count table a column is a variable, unless it numbers the rows or restates the counts."""
    cells, heading = rows.columns[at], grid.headings[at]
    if _numbers_rows(grid, at, rows, by_name=True):
        return Role.LEFT_OUT, _ROW_NUMBERS
    texts = [text.rstrip("% ") for text in cells.texts]
    mark = decimal_mark(texts, grid.options)[0]
    numbers = floats(texts, mark)
    if np.isnan(numbers).any():
        return _KEPT
    named = words.SHARE.match(heading) or all(text.endswith("%") for text in cells.texts)
    counts = amounts(grid, rows.columns[count])
    shares = counts / ((counts * rows.repeats).sum() or 1)
    places = max(len((plain(text, mark) or "").partition(".")[2]) for text in texts)
    rounding = max(0.51 * 10.0**-places, 1e-6)
    for whole in (1, 100) if places else (100,):
        if (named or places) and (np.abs(numbers[cells.codes] - whole * shares) <= rounding).all():
            return Role.LEFT_OUT, _SHARES
    if named and grid.partial:  # the total is not known yet
        return Role.LEFT_OUT, _SHARES
    rival = words.COUNT.match(heading) or (words.ANY_COUNT.match(heading) and count < grid.named_width - 1)
    if rival or (named and len(heading) > 1) or heading.lower().startswith(("cumul", "total", "frequenc")):
        text = f"Took “{grid.names[count]}” for the counts and kept “{grid.names[at]}” as a variable."
        grid.note(text, flag("--leave-out", grid.names[at]))
    return _KEPT
