"""The choice between enumeration and elimination, and the order of an elimination."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.schema import Schema
from nbexplorer.core.explain.relevance import asked_in
from nbexplorer.core.query.boxes import boxes_of, enclosing_box
from nbexplorer.core.query.names import variable_named
from nbexplorer.core.query.syntax import Query

_MOST_KEPT = 64  # rows in the last factor, unless it has only one variable


class Inference(StrEnum):
    ENUMERATION = "enumeration"
    ELIMINATION = "elimination"


@dataclass(frozen=True)
class ExactMethod:
    """How a network's answer is worked out. By default it is by enumeration, unless that would be long."""

    inference: Inference | None = None
    order: tuple[str, ...] = ()  # of the first variables to sum out. A query passes over those that it can't

    @classmethod
    def stated(cls, name: str | None, order: Sequence[str], schema: Schema, query: Query) -> Self:
        """The method that a user asks for. An order means elimination, and must suit the query."""
        if name is not None:
            labels.check_choice("method", name, list(Inference))
        if not order:
            return cls(None if name is None else Inference(name))
        if name == Inference.ENUMERATION:
            raise InputError("An order is for elimination. Enumeration takes parents before their children.")
        columns = [schema.index[variable_named(each, schema).name] for each in order]
        box, kept = enclosing_box(boxes_of(query.given, schema)), kept_in(schema, query)
        for place, column in enumerate(columns):
            variable = f"“{schema.names[column]}”"
            if column in columns[:place]:
                raise InputError(f"The order has {variable} twice. A variable is summed out once.")
            if column in kept or len(box.get(column, ())) == 1:
                role = "is asked about" if column in asked_in(schema, query) else "is evidence"
                raise InputError(f"{variable} {role} in {query}, so it is not summed out. Take it out of the order.")
        return cls(Inference.ELIMINATION, tuple(schema.names[column] for column in columns))

    def renamed(self, new: Callable[[str], str]) -> Self:
        return replace(self, order=tuple(map(new, self.order)))


def names_in_order(text: str, schema: Schema) -> list[str]:
    """The names in “Alarm, Earthquake”. A name that has a comma of its own needs no quotes."""
    parts, names = text.split(","), []
    while parts:
        runs = (",".join(parts[:count]).strip().strip('"') for count in range(1, min(len(parts), 9) + 1))
        found = [(count, run) for count, run in enumerate(runs, start=1) if labels.match(run, schema.names)]
        count, name = found[-1] if found else (1, parts[0].strip())
        names.append(name)
        parts = parts[count:]
    return list(filter(None, names))


def kept_in(schema: Schema, query: Query) -> list[int]:
    """The variables of the last factor: those asked about, and any that an “or” in the evidence ties together."""
    boxes = boxes_of(query.given, schema)
    tied = {column for column in set().union(*boxes) if len({schema.allowed(box, column) for box in boxes}) > 1}
    return sorted(asked_in(schema, query) | tied)


def fits_one_table(schema: Schema, query: Query) -> bool:
    kept = kept_in(schema, query)
    return len(kept) == 1 or (len(kept) > 0 and math.prod(schema.sizes[column] for column in kept) <= _MOST_KEPT)
