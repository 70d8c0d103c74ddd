"""The "table" section of a project. The variables are in the record; the rows are in members of their own.

    codes.bin    one variable after another, each row's index into its `values`: 16 bits, −1 for a missing cell
    counts.txt   an integer for each row, a line each. The row's count is that divided by `scale`
    numbers.bin  one of the `measured` variables after another, each row's number: a 64-bit float, NaN for none

The keys are `variables`, the number of `rows`, `scale` as a string, and optionally `measured` (indices into
`variables`) and `weight` (the heading of the survey weights, if the counts are those). A variable has a `name`,
its `values`, and any other field of `Variable`, such as `former_name` and `former_values`.
"""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from itertools import islice

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data import bins, spellings
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import Variable, VariableKind
from nbexplorer.core.data.table import CountTable, Numbers
from nbexplorer.io.project.members import Pieces
from nbexplorer.io.project.records import Record, check, optional, required

_CODES, _COUNTS, _NUMBERS = "codes.bin", "counts.txt", "numbers.bin"
_CODE, _NUMBER = np.dtype("<i2"), np.dtype("<f8")
_BLOCK_ROWS = 100_000
_LARGEST_SCALE = 2**4_000
_LARGEST_COUNT = 10**306  # merging rows can add up counts that are each at the limit of 1e300


def to_record(table: CountTable) -> Record:
    variables = [asdict(variable) for variable in table.variables]
    return {
        "variables": variables,
        "rows": len(table),
        "scale": str(table.listed_scale),
        "measured": sorted(table.numbers),
        "weight": table.weighting and table.weighting.column,
    }


def to_members(table: CountTable) -> dict[str, Pieces]:
    row_bytes = len(table.variables) * _CODE.itemsize + len(table.numbers) * _NUMBER.itemsize
    limits.check(len(table) * row_bytes, limits.ARCHIVE_BYTES, "bytes in the project")
    members: dict[str, Pieces] = {
        _COUNTS: list(_count_lines(table.units)),
        _CODES: [_bytes_of(column, _CODE) for column in table.columns],
    }
    if table.numbers:
        members[_NUMBERS] = [_bytes_of(table.numbers[at], _NUMBER) for at in sorted(table.numbers)]
    return members


def _count_lines(units: Array) -> Iterator[bytes]:
    for start in range(0, len(units), _BLOCK_ROWS):
        if start:
            yield b"\n"
        yield "\n".join(map(str, units[start : start + _BLOCK_ROWS].tolist())).encode()


def _bytes_of(array: Array, dtype: np.dtype) -> memoryview:
    """Return the array's own bytes, where they are of this type already."""
    return np.ascontiguousarray(array, dtype).view(np.uint8).data


def from_record(record: Record, members: Mapping[str, bytes]) -> CountTable:
    rows = required(record, "rows", int)
    limits.check(rows, limits.ROWS, "distinct rows")
    variables = tuple(map(_as_saved, variables_from(record), record["variables"]))

    columns = np.frombuffer(members[_CODES], _CODE).reshape(len(variables), rows)
    for variable, codes in zip(variables, columns, strict=True):
        check(codes.min(initial=0) >= ABSENT and codes.max(initial=0) < len(variable), _CODES)

    scale = int(required(record, "scale", str))
    check(0 < scale < _LARGEST_SCALE, "scale")
    units = _units_from(members[_COUNTS], rows)
    check(len(units) == rows, _COUNTS)
    check(units.min(initial=0) >= 0 and int(units.max(initial=0)) <= scale * _LARGEST_COUNT, _COUNTS)
    table = CountTable(variables, tuple(columns), units, scale, _numbers_from(record, members, len(variables), rows))
    weight = optional(record, "weight", str)
    return table if weight is None else table.as_weights(weight)


def _units_from(text: bytes, rows: int) -> Array:
    """Return the integers on the lines. One line too many is enough to tell that there are."""
    lines, blocks = islice(io.BytesIO(text), rows + 1), [np.zeros(0, np.int64)]
    while some := [int(line) for line in islice(lines, _BLOCK_ROWS)]:
        blocks.append(np.array(some, dtype=np.int64 if max(some) < 2**63 else object))
    return np.concatenate(blocks)


def _numbers_from(record: Record, members: Mapping[str, bytes], variables: int, rows: int) -> Numbers:
    measured = optional(record, "measured", tuple[int, ...]) or ()
    check(len(set(measured)) == len(measured) and all(0 <= column < variables for column in measured), "measured")
    numbers = np.frombuffer(members.get(_NUMBERS, b""), _NUMBER).reshape(len(measured), rows)
    check(not np.isinf(numbers).any(), _NUMBERS)
    return dict(zip(measured, numbers, strict=True))


def variables_from(record: Record) -> tuple[Variable, ...]:
    limits.check(len(required(record, "variables", list)), limits.VARIABLES, "variables")
    variables = required(record, "variables", tuple[Variable, ...])
    _check_names([variable.name for variable in variables], "variables")
    for variable in variables:
        _check_names(variable.values, "values")
        check(variable.stated_kind is not VariableKind.MEASUREMENT, "stated_kind")
        for named in variable.named_classes:
            _check_names(named.names, "named_classes")
            check(all(len(shares) == len(named.names) for _, _, shares in named.profiles), "named_classes")
    return variables


def _as_saved(variable: Variable, record: Record) -> Variable:
    """In a project from before there were kinds, numbers are nominal: an unseen one is skipped in its test file."""
    if "stated_kind" in record or bins.intervals(variable.values):
        return variable
    had_numbers = any(
        Variable(variable.name, tuple(values)).ranges
        for values in (variable.values, spellings.original_values(variable))
    )
    return replace(variable, stated_kind=VariableKind.NOMINAL) if had_numbers else variable


def _check_names(names: Sequence[str], key: str) -> None:
    """Names must be neither blank, too long nor repeated."""
    distinct = {labels.checked(name, "name") for name in names}
    check(len(distinct) == len(names), key)
