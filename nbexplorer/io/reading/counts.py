"""Finding the column of counts, and reading it exactly."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from nbexplorer.core import configurations
from nbexplorer.core.errors import InputError
from nbexplorer.core.numbers import parse_count
from nbexplorer.io.reading import words
from nbexplorer.io.reading.grid import Grid
from nbexplorer.io.reading.numerals import decimal_mark, is_number, plain
from nbexplorer.io.reading.options import Role
from nbexplorer.io.reading.results import ReadError, flag
from nbexplorer.io.reading.roles import chosen_roles, guess_role
from nbexplorer.io.reading.rows import Cells, Rows

_SAMPLE = 2_000


def find_count(grid: Grid, rows: Rows) -> int | None:
    """The column of counts, judged by the first rows. None means one row per observation."""
    chosen = chosen_roles(grid)
    named = [at for at, role in chosen.items() if role is Role.COUNT]
    if len(named) > 1:
        raise ReadError("Only one column can hold the counts.", "--count NAME")
    if named or grid.options.records:
        return next(iter(named), None)
    if grid.as_typed:
        return grid.named_width - 1
    free = [at for at in range(len(grid.names)) if at not in chosen and len(grid.names) > 1]
    if sure := [at for at in free if words.COUNT.match(grid.headings[at])]:
        return sure[-1]

    rows = rows.take(slice(_SAMPLE))
    columns = {at: tidy for at, cells in enumerate(rows.columns) if any((tidy := cells.map(grid.clean)).texts)}
    columns = {at: cells for at, cells in columns.items() if chosen.get(at) is not Role.LEFT_OUT}
    numeric = [at for at in free if at in columns and _mostly_numbers(columns[at])]
    crosstab = _looks_like_crosstab(grid, columns, numeric)
    doubted = None
    for pattern in (words.LIKELY_COUNT, words.POSSIBLE_COUNT, words.SHARE):
        for at in (at for at in reversed(numeric) if pattern.match(grid.headings[at])):
            if _holds_counts(grid, columns, at, crosstab):
                return at
            doubted = at if doubted is None and pattern is not words.SHARE else doubted

    if doubted is None and len(numeric) == 1 and numeric[0] > min(columns):
        # One column of numbers beside labels that never repeat is how a count table looks.
        others = [cells for at, cells in columns.items() if at != numeric[0]]
        few = max(len(cells.texts) for cells in others) <= max(30, len(rows) / 2)
        doubted = numeric[0] if few and _spread(others, len(rows))[0] == 1 else None
    text = "Counted each row as one observation"
    if crosstab:
        grid.note(f"{text}, but this looks like a cross-tab, which can be unfolded.", "--crosstab ROWS COLUMNS")
    elif doubted is not None:
        grid.note(f"{text}, but “{grid.names[doubted]}” may hold counts.", flag("--count", grid.names[doubted]))
    else:
        grid.note(f"{text}, since no column is named as a count.", "--count NAME", routine=True)
    return None


def _mostly_numbers(cells: Cells) -> bool:
    return bool(2 * cells.where(lambda text: is_number(text.rstrip("% "))).sum() >= cells.where(bool).sum())


def _looks_like_crosstab(grid: Grid, columns: dict[int, Cells], numeric: list[int]) -> bool:
    """Distinct labels down the side, and whole numbers in every other column."""
    side, *body = [at for at in columns if not words.SHARE.match(grid.headings[at])] or [0]
    if len(body) < 2 or len(columns[side].texts) < len(columns[side].codes) or not set(body) <= set(numeric):
        return False
    whole = all(not text or (plain(text, ".") or "").isdecimal() for at in body for text in columns[at].texts)
    return (
        whole
        and not words.IDENTIFIER.match(grid.headings[side])
        and (side not in numeric or len(columns[side].texts) <= 12)
    )


def _spread(variables: Sequence[Cells], rows: int) -> tuple[float, float]:
    """The distinct configurations as a share of the rows, and as a share of all that are possible."""
    sizes = [len(cells.texts) for cells in variables]
    distinct = len(configurations.group([cells.codes for cells in variables], sizes)[1])
    return distinct / rows, distinct / math.prod(sizes)


def _holds_counts(grid: Grid, columns: dict[int, Cells], at: int, crosstab: bool) -> bool:
    """Whether a column such as "n" or "Number of children" counts the rows, rather than describing them."""
    heading, size = grid.headings[at], len(columns[at].codes)
    others = {
        other: cells
        for other, cells in columns.items()
        if other != at and not words.SHARE.match(grid.headings[other])
        if not (words.ROW_NAMES.match(grid.headings[other]) and len(columns) > 2 and _mostly_numbers(cells))
    }
    if not others:
        return False
    distinct, density = _spread(list(others.values()), size)
    repeats = np.ones(size, dtype=np.int64)
    # Measurements and identifiers make every row distinct, and mark a file of records.
    roles = (guess_role(grid, other, cells, repeats)[0] for other, cells in others.items())
    recordlike = density < 0.9 and any(role is not Role.VARIABLE for role in roles)
    last = at > max(others)
    if words.LIKELY_COUNT.match(heading):
        letters = [grid.headings[other].lower() for other in others if len(grid.headings[other]) == 1]
        in_series = len(heading) == 1 and letters and (crosstab or chr(ord(heading.lower()) - 1) in letters)
        holds, sure = not in_series and (last or not recordlike), False
        if holds and distinct > 0.5 and not recordlike:
            return True
    else:
        identified = any(words.IDENTIFIER.match(grid.headings[other]) for other in others)
        holds = not (crosstab or identified) and distinct >= 0.7 and (density >= 0.25 or (last and not recordlike))
        sure = distinct == 1 and density >= 0.25 and heading.lower().startswith("number of")
    if holds:
        grid.note(f"Took “{grid.names[at]}” for the counts.", "--records", routine=sure and not recordlike)
    return holds


def count_mark(grid: Grid, rows: Rows, columns: Sequence[int]) -> str:
    """The decimal mark of the counts, with a notice if it matters."""
    texts = [text for at in columns for text in rows.columns[at].texts]
    mark, doubt = decimal_mark(texts, grid.options)
    example = doubt or next((text for text in texts if plain(text, mark) not in (None, text)), None)
    if example and not grid.options.decimal:
        at = next(at for at in columns if example in rows.columns[at].texts)
        place = f"{grid.unit} {rows.line_of(rows.columns[at], example)}, column “{grid.names[at]}”"
        routine = not doubt or grid.options.separator == ","
        other = flag("--decimal", "," if mark == "." else ".")
        grid.note(
            f"Read “{example}” ({place}) as {plain(example, mark)}, and the other counts likewise.", other, routine
        )
    return mark


def parse_counts(grid: Grid, rows: Rows, at: int, mark: str) -> list[Fraction]:
    """The exact count that each of the column's texts stands for."""
    cells, counts = rows.columns[at], []
    shares = words.SHARE.match(grid.headings[at])
    for text in cells.texts:
        number = plain(text.rstrip("% ") if shares else text, mark)
        try:
            if number is None and is_number(text):
                raise InputError(f"“{text[:60]}” is not a number where the decimal mark is “{mark}”.")
            counts.append(parse_count(number or text))
        except InputError as error:
            place = f"On {grid.unit} {rows.line_of(cells, text)}, column “{grid.names[at]}”"
            advice = "--decimal MARK" if number is None and is_number(text) else "--count NAME, --records"
            raise ReadError(f"{place}: {error}", advice) from None
    return counts
