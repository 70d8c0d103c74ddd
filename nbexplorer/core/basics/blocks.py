"""Working on a large array a few rows at a time, where all at once would need several copies of it."""

from collections.abc import Iterator

_CELLS = 2_000_000  # in a block


def rows_per_block(width: int, rows: int = 1) -> int:
    """How many rows make a block, if every so many `rows` have `width` cells between them."""
    return max(1, _CELLS * rows // max(1, width))


def blocks(rows: int, width: int) -> Iterator[slice]:
    """All the rows, each of `width` cells, a block at a time."""
    size = rows_per_block(width)
    return (slice(start, start + size) for start in range(0, rows, size))
