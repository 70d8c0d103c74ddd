"""Which variable is the class. The window, the command line and the API all ask here."""

import re
from dataclasses import dataclass

from nbexplorer.core.data import bins, dates
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.data.table import CountTable
from nbexplorer.io.cells import words
from nbexplorer.io.cells.options import ColumnRole
from nbexplorer.io.cells.results import Notice, Reading

_WIDE = 8  # variables; in records with more, being last says little
_MOST_CLASSES = 10  # of a variable that is likely to be the class
_OUTCOME = re.compile(
    r"((is|has)[ _.]?)?(class[ _.]?label|churn(ed)?|attrition|exited|survived|default(ed)?|fraud|spam|diagnosis)"
    r"([ _.]?(flag|label|status))?\??",
    re.IGNORECASE,
)
_TRAVEL_CLASS = re.compile(r"(1st|first|business|eco(nomy)?)( class)?", re.IGNORECASE)


@dataclass(frozen=True)
class ChosenClass:
    name: str
    reason: str = ""  # to end a sentence with; empty where there was nothing to choose
    could_surprise: bool = False
    candidates: tuple[str, ...] = ()  # where it is only a guess: every variable, the likeliest first

    @property
    def notices(self) -> list[Notice]:
        """A notice that says which was taken, if that could surprise."""
        return [Notice(f"The class is “{self.name}”, {self.reason}.", "--class NAME")] if self.could_surprise else []


def choose_class(reading: Reading, stated: str | None) -> ChosenClass:
    """The one stated; else declared, or asked about, by the file; else named like one; else the last that could be."""
    table, last = reading.table, reading.table.names[-1]
    if stated is not None or len(table.variables) == 1:
        return ChosenClass(last if stated is None else table.names[table.find(stated)])
    if reading.declared_class:
        return ChosenClass(reading.declared_class, "as the file says")
    if reading.question:
        return ChosenClass(reading.question.asked, "which the last row asks about", reading.question.asked != last)
    if named := [variable.name for variable in table.variables if _is_named_like_a_class(variable, table)]:
        # "Class" has other meanings, such as a school's, so it gives way unless it stands last.
        name = max(reversed(named), key=lambda name: (name == last, name.casefold() != "class"))
        return ChosenClass(name, "going by its name", name != last)
    possible = [variable for variable in table.variables if _could_be_the_class(variable)]
    name = possible[-1].name if possible else last
    reason = "the last variable" if name == last else "the last variable that is no measurement, date or constant"
    is_records = all(column.role is not ColumnRole.COUNT for column in reading.columns)
    if is_records and len(table.variables) > _WIDE and len(possible) != 1:
        candidates = _likeliest_first(table, possible)
        rival = f", but “{candidates[0]}” may be likelier" if possible and candidates[0] != name else ""
        return ChosenClass(name, f"a guess: it is {reason}{rival}", True, candidates)
    return ChosenClass(name, reason, name != last)


def one_class_notices(table: CountTable, class_variable: str) -> list[Notice]:
    """A notice if the class has only one value, so that every answer about it is 1."""
    values = table.variable(class_variable).values
    if len(values) > 1:
        return []
    text = f"There is only one class: “{class_variable}” is always “{values[0]}”, so its probability is 1."
    return [Notice(text, "--class NAME")]


def _is_named_like_a_class(variable: Variable, table: CountTable) -> bool:
    name = variable.name
    if len(variable) == 1 or (name.casefold() == "class" and any(map(_TRAVEL_CLASS.fullmatch, variable.values))):
        return False
    if name == "y":  # unless it is one letter among others, as in x, y, z
        return sum(len(other) == 1 for other in table.names) == 1
    return bool(words.CLASS.match(name) or _OUTCOME.fullmatch(name))


def _could_be_the_class(variable: Variable) -> bool:
    """Whether it is no constant, measurement or date."""
    is_binned = bins.EVERY_NUMBER in variable.codes or bool(bins.edges_of(variable.values))
    is_part_of_a_date = variable.name.rpartition("_")[2] in dates.PARTS
    return len(variable.known) > 1 and not (is_binned or is_part_of_a_date or variable.holds_dates)


def _likeliest_first(table: CountTable, possible: list[Variable]) -> tuple[str, ...]:
    """A class has few values, and most often stands last or first in the table itself."""
    ends = [table.variables[-1], table.variables[0]]
    at_an_end = [variable for variable in ends if variable in possible and len(variable) <= _MOST_CLASSES]
    fewest_first = [*sorted(at_an_end, key=len), *sorted(possible, key=len)]
    return tuple(dict.fromkeys([*(variable.name for variable in fewest_first), *table.names]))
