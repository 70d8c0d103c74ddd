"""One variable's table: putting a file's numbers into rows, and checking each row."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import parse_number, significant
from nbexplorer.core.data.given import Row, Rows
from nbexplorer.core.data.schema import Variable
from nbexplorer.io.networks.description import DeclaredTable, Numbers, quoted

TOLERANCE = Fraction(1, 100)  # how far from 1 a row of probabilities may add up


class TableBuilder:
    """Rows are known by their position, `at`, with the last parent changing fastest."""

    def __init__(
        self, child: Variable, parents: Sequence[Variable], table: DeclaredTable, rows_are_weights: bool
    ) -> None:
        self.child = child
        self.largest_gap = Fraction(0)  # between a row's sum and 1, once the rows are built
        self._parents = parents
        self._table = table
        self._rows_are_weights = rows_are_weights
        self._row_count = math.prod(map(len, parents))
        self._checked: dict[tuple[str, ...], Row] = {}  # large tables repeat their rows

    def rows(self) -> Rows:
        """The table, with each row adding up to exactly 1."""
        if self._table.outcomes:
            return self._deterministic_rows()
        written = dict(enumerate(self._unlabelled_rows())) | self._labelled_rows()
        default = None if self._table.default is None else self._row(self._table.default, None)
        rows = []
        for at in range(self._row_count):
            row = self._row(written[at], at) if at in written else default
            if row is None:
                raise self._error(at, "is missing")
            rows.append(row)
        return tuple(rows)

    def _unlabelled_rows(self) -> Sequence[Numbers]:
        groups, size = self._table.unlabelled, len(self.child)
        if not groups or len(groups) == self._row_count:
            return groups
        numbers = [number for group in groups for number in group]
        self._check_length(len(numbers), size, "number")
        if self._table.child_slowest:
            return [numbers[at :: self._row_count] for at in range(self._row_count)]
        return [numbers[start : start + size] for start in range(0, len(numbers), size)]

    def _labelled_rows(self) -> dict[int, Numbers]:
        rows: dict[int, Numbers] = {}
        for values, numbers in self._table.labelled:
            at = self._position_of(values)
            if at in rows and self._row(rows[at], at) != self._row(numbers, at):
                raise self._error(at, "is given twice, with different numbers")
            rows[at] = numbers
        return rows

    def _deterministic_rows(self) -> Rows:
        self._check_length(len(self._table.outcomes), 1, "value")
        zero, one = Fraction(0), Fraction(1)
        certain: dict[str, Row] = {}
        for at, outcome in enumerate(self._table.outcomes):
            if outcome not in certain:
                code = self.child.codes.get(labels.clean(outcome))
                if code is None:
                    raise self._error(at, f"results in {quoted(outcome)}, which is not one of its values")
                certain[outcome] = tuple(one if other == code else zero for other in range(len(self.child)))
        return tuple(certain[outcome] for outcome in self._table.outcomes)

    def _check_length(self, found: int, per_row: int, noun: str) -> None:
        needed = per_row * self._row_count
        if found == needed:
            return
        fault = f"The table of {quoted(self.child.name)} has {labels.counted(found, noun)}, and needs {needed:,}."
        if found < needed and self._parents and not self._table.child_slowest:
            fault += f" It stops short at the row for {self._configuration(found // per_row)}."
        raise InputError(fault)

    def _position_of(self, values: Sequence[str]) -> int:
        """The position of the row that is labelled with these values of the parents."""
        if len(values) != len(self._parents):
            raise self._label_error(values, f"the variable has {labels.counted(len(self._parents), 'parent')}")
        at = 0
        for parent, value in zip(self._parents, values, strict=True):
            code = parent.codes.get(value if value in parent.codes else labels.clean(value))
            if code is None:
                raise self._label_error(values, f"{quoted(parent.name)} has no value {quoted(value)}")
            at = at * len(parent) + code
        return at

    def _row(self, numbers: Numbers, at: int | None) -> Row:
        """The numbers as probabilities. `at` is None for the default row."""
        key = tuple(numbers)
        if key not in self._checked:
            if len(numbers) != len(self.child):
                found, needed = labels.counted(len(numbers), "number"), labels.counted(len(self.child), "value")
                raise self._error(at, f"has {found} for {needed}")
            self._checked[key] = self._rescaled([self._entry(text, at) for text in numbers], at)
        return self._checked[key]

    def _entry(self, text: str, at: int | None) -> Fraction:
        number = _decimal(text)
        if number is None:
            raise self._error(at, f"has {quoted(text)}, which is not a decimal number")
        if number.numerator < 0:
            raise self._error(at, f"has a negative number, {text[:60]}")
        return number

    def _rescaled(self, entries: Sequence[Fraction], at: int | None) -> Row:
        # Whole numbers over one denominator add up many times faster than fractions do.
        denominator = math.lcm(*(entry.denominator for entry in entries))
        units = [entry.numerator * (denominator // entry.denominator) for entry in entries]
        total = sum(units)
        if total == denominator:
            return tuple(entries)
        gap = Fraction(abs(total - denominator), denominator)
        if total == 0 or (gap > TOLERANCE and not self._rows_are_weights):
            shown = significant(Fraction(total, denominator), 6)
            raise self._error(at, f"adds up to {shown:{'f' if abs(shown.adjusted()) < 12 else 'e'}}, not 1")
        self.largest_gap = max(self.largest_gap, gap)
        return tuple(Fraction(unit, total) if unit else entry for unit, entry in zip(units, entries, strict=True))

    def _configuration(self, at: int) -> str:
        """The parents' values in a row: “Sky=cloudy, Wind=weak”."""
        values = []
        for parent in reversed(self._parents):
            at, code = divmod(at, len(parent))
            values.append(parent.values[code])
        return labels.assignments([parent.name for parent in self._parents], values[::-1])

    def _error(self, at: int | None, fault: str) -> InputError:
        if not self._parents:
            row = "the row"
        elif at is None:
            row = "the default row"
        else:
            row = f"the row for {self._configuration(at)}"
        return InputError(f"In the table of {quoted(self.child.name)}, {row} {fault}.")

    def _label_error(self, values: Sequence[str], fault: str) -> InputError:
        label = quoted(", ".join(values))
        return InputError(f"The table of {quoted(self.child.name)} has a row for {label}, but {fault}.")


@lru_cache(maxsize=10_000)
def _decimal(text: str) -> Fraction | None:
    """The exact value of a decimal number. No format has fractions such as 1/3."""
    return None if "/" in text else parse_number(text)
