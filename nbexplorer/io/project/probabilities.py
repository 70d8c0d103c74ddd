"""The "probabilities" section of a project, which stands in for "table". The tables are in a member of their own.

`probabilities.txt` has each variable's table in turn, a line for each row, the last parent changing fastest. A row is
integers with a space between them, to be divided by their sum. `parents` are indices into `variables`. `marks` has a
letter of `Provenance` for each entry; without it, all are given. `cases` is the total of counts by class.
"""

import math
from collections.abc import Mapping
from dataclasses import asdict
from fractions import Fraction
from functools import cache
from itertools import islice

from nbexplorer.core.basics import limits
from nbexplorer.core.basics.numbers import exact_text
from nbexplorer.core.data.given import ClassSummary, GivenNetwork, Provenance, Row
from nbexplorer.core.data.table import to_units
from nbexplorer.io.project.members import Pieces
from nbexplorer.io.project.records import Record, check, optional, required
from nbexplorer.io.project.table import variables_from

_ROWS = "probabilities.txt"


def to_record(network: GivenNetwork) -> Record:
    record: Record = {"variables": [asdict(variable) for variable in network.variables], "parents": network.parents}
    if isinstance(network, ClassSummary):
        record["cases"] = exact_text(network.cases)
    if network.untyped:
        record["marks"] = network.marks
    return record


def to_members(network: GivenNetwork) -> dict[str, Pieces]:
    lines = (" ".join(map(str, to_units(row)[0])) for rows in network.tables for row in rows)
    return {_ROWS: ["\n".join(lines).encode()]}


def from_record(record: Record, members: Mapping[str, bytes]) -> GivenNetwork:
    variables = variables_from(record)
    parents = required(record, "parents", tuple[tuple[int, ...], ...])
    check(len(parents) == len(variables), "parents")
    for own in parents:
        check(len(set(own)) == len(own) and all(0 <= parent < len(variables) for parent in own), "parents")

    heights = [math.prod(len(variables[parent]) for parent in own) for own in parents]
    lengths = [height * len(variable) for height, variable in zip(heights, variables, strict=True)]
    entries = sum(lengths)
    limits.check(entries, limits.NETWORK_ENTRIES, "entries in the network's tables")
    text = members[_ROWS]
    check(text.count(b"\n") + 1 == sum(heights) and text.count(b" ") + sum(heights) == entries, _ROWS)
    rows = map(cache(_row), text.split(b"\n"))  # a large table repeats its rows
    tables = tuple(tuple(islice(rows, height)) for height in heights)

    marks = optional(record, "marks", tuple[str, ...]) or ()
    check(not marks or (list(map(len, marks)) == lengths and set("".join(marks)) <= set(Provenance)), "marks")

    cases = optional(record, "cases", Fraction)
    if cases is None:
        return GivenNetwork(variables, parents, tables, marks=marks)
    check(cases and parents.count(()) == 1 and set(parents) <= {(), (parents.index(()),)}, "cases")
    return ClassSummary(variables, parents, tables, cases, marks=marks)


def _row(line: bytes) -> Row:
    weights = [int(weight) for weight in line.split(b" ")]
    total = sum(weights)
    check(min(weights) >= 0 and total > 0, _ROWS)
    return tuple(Fraction(weight, total) for weight in weights)
