"""Whether a file of new records uses the table's original names or its present ones.

The headings, and each column's values, are read in the names that fit more of them. If both fit equally, as after a
swap, the rest of the file decides, and failing that the original names win: renaming changes no file, and so must
change no score. How well the models predict has no say, since that would flatter them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.configurations import ABSENT
from nbexplorer.core.data.schema import Renames, Schema, Variable
from nbexplorer.core.data.spellings import original_values, preferring, present_values
from nbexplorer.core.validation.held_out_file import Naming
from nbexplorer.io.cells.rows import Cells
from nbexplorer.io.tables import ReadOptions, encode

Headings = dict[str, str]  # of the variables that have a column, by their present names


def settled_headings(namings: Sequence[Naming], cells: Iterable[str]) -> Headings:
    headings, found = list(cells), Headings()
    for naming in namings:
        for name in naming.headings:
            if heading := labels.match(name, headings):
                found.setdefault(naming.variable, heading)
    return found


def possible_headings(schema: Schema, cells: Iterable[str], original: bool = False) -> Headings:
    """By the original or the present names. A variable that finds no column tries its other name."""
    headings = list(cells)
    found = _matches(schema, headings, original)
    if any(variable.former_name for variable in schema.variables):
        for name, heading in _matches(schema, headings, not original).items():
            if heading not in found.values():
                found.setdefault(name, heading)
    return {name: found[name] for name in schema.names if name in found}


def _matches(schema: Schema, headings: Sequence[str], original: bool) -> Headings:
    # A variable that was added since, under a name that another had at first, gives way to that other.
    renamed_last = sorted(schema.variables, key=lambda variable: bool(variable.former_name))
    now = {(each.former_name if original else "") or each.name: each.name for each in renamed_last}
    exact_last = sorted(now, key=lambda name: name in headings)
    owners = {labels.match(name, headings): now[name] for name in exact_last}
    return {name: heading for heading, name in owners.items() if heading}


@dataclass(frozen=True, eq=False)
class NameChooser:
    """Each choice comes with a notice if the other names would have fitted as well, and meant something else."""

    schema: Schema
    records: Mapping[str, Cells]
    options: ReadOptions

    def headings(self) -> tuple[Headings, list[str]]:
        if not any(variable.former_name for variable in self.schema.variables):
            return possible_headings(self.schema, self.records), []
        original, present = (possible_headings(self.schema, self.records, each) for each in (True, False))
        if original == present:
            return present, []
        is_original, notices = self._choice("The headings", self._headings_known(True) - self._headings_known(False))
        return original if is_original else present, notices

    def values(self, variable: Variable, cells: Cells | None) -> tuple[Renames, list[str]]:
        if not variable.former_values:
            return tuple(present_values(variable).items()), []
        original, present = original_values(variable), present_values(variable)
        as_original, as_present = preferring(original, present), preferring(present, original)
        if cells is None or original == present:
            return as_present, []
        if np.array_equal(self._read(cells, dict(as_original)), self._read(cells, dict(as_present))):
            return as_present, []
        lead = self._values_known(cells, original) - self._values_known(cells, present)
        is_original, notices = self._choice(f"The values of {variable.name}", lead)
        return as_original if is_original else as_present, notices

    def _choice(self, what: str, lead: int) -> tuple[bool, list[str]]:
        """Whether to take the original names, which fit `lead` more of the texts than the present ones do."""
        if lead:
            return lead > 0, []
        taken = "original names" if self._is_mostly_original else "new names, like the rest of the file"
        notice = f"{what} fit the names both before and after a renaming. They are read in the {taken}."
        return self._is_mostly_original, [notice]

    @cached_property
    def _is_mostly_original(self) -> bool:
        return self._all_known(original=True) >= self._all_known(original=False)

    def _all_known(self, original: bool) -> int:
        values_of = original_values if original else present_values
        return self._headings_known(original) + sum(
            self._values_known(self.records[heading], values_of(self.schema.variable(name)))
            for name, heading in possible_headings(self.schema, self.records, original).items()
        )

    def _headings_known(self, original: bool) -> int:
        return len(_matches(self.schema, list(self.records), original))

    def _values_known(self, cells: Cells, meanings: Mapping[str, str]) -> int:
        return int(np.count_nonzero(self._read(cells, meanings) != ""))

    def _read(self, cells: Cells, meanings: Mapping[str, str]) -> Array:
        """The value that each distinct text means, or ""."""
        distinct = Cells(np.unique(cells.codes), cells.texts)
        places, _ = encode(distinct, Variable("", tuple(meanings)), self.options)
        return np.where(places == ABSENT, "", np.array(list(meanings.values()), dtype=object)[places])
