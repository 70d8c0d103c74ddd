"""A table's counts, as whole numbers of units."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nbexplorer.core.basics.ratios import Array

_FEW_EDITS = 1_000


class RowUnits:
    """Each row's units. A few edits are kept beside the array, so a million rows are copied only if all are wanted."""

    def __init__(self, before_edits: Array, edits: Mapping[int, int]) -> None:
        self._before_edits, self._edits = before_edits, edits
        self._array = None if edits else before_edits

    @classmethod
    def of(cls, units: Array) -> "RowUnits":
        """As 64-bit integers if no sum of them can overflow, or else as Python's."""
        array = np.asarray(units, dtype=np.int64 if _fit_64_bits(units, len(units)) else object)
        array.flags.writeable = False
        return cls(array, {})

    def __len__(self) -> int:
        return len(self._before_edits)

    def __getitem__(self, row: int) -> int:
        return self._edits.get(range(len(self))[row], int(self._before_edits[row]))

    @property
    def are_64_bit(self) -> bool:
        return bool(self._before_edits.dtype == np.int64)

    @property
    def array(self) -> Array:
        if self._array is None:
            array = self._before_edits.copy()
            array[list(self._edits)] = list(self._edits.values())
            array.flags.writeable = False
            self._array = array
        return self._array

    def take(self, rows: Array) -> Array:
        return np.array([self[row] for row in rows.tolist()], np.int64) if self._array is None else self._array[rows]

    def with_rows(self, rows: Array, units: Array) -> "RowUnits":
        """With other units in these distinct rows."""
        if self.are_64_bit and _fit_64_bits(units, len(self)) and len(self._edits) + len(rows) <= _FEW_EDITS:
            edits = dict(zip(rows.tolist(), units.tolist(), strict=True))
            return RowUnits(self._before_edits, {**self._edits, **edits})
        changed = self.array.astype(object if units.max(initial=0) >= 2**63 else self.array.dtype)
        changed[rows] = units
        return RowUnits.of(changed)

    def bytes_apart_from(self, other: "RowUnits") -> int:
        """At most, since the array may yet be wanted."""
        is_shared = self is other or (self._array is not None and self._array is other._array)
        return 0 if is_shared else self._before_edits.nbytes


class UnitsField:
    """A dataclass's field that takes an array or `RowUnits`, keeps the latter as `row_units`, and gives the array."""

    def __get__(self, owner: Any, _kind: type | None = None) -> Array:
        units: RowUnits = owner.row_units  # on the class this fails, which tells `dataclass` that there is no default
        return units.array

    def __set__(self, owner: object, units: Array | RowUnits) -> None:
        object.__setattr__(owner, "row_units", units if isinstance(units, RowUnits) else RowUnits.of(units))


def _fit_64_bits(units: Array, rows: int) -> bool:
    return int(units.max(initial=0)) * rows < 2**63
