"""What there is to read, and the settings that override the reader's guesses."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Union

if TYPE_CHECKING:
    import pandas as pd

from nbexplorer.core.basics import labels


@dataclass(frozen=True)
class Pasted:
    """Text from the clipboard."""

    text: str


Source = Union[Path, Pasted, "pd.DataFrame"]


class ColumnRole(StrEnum):
    VARIABLE = "variable"
    COUNT = "count"
    WEIGHT = "weight"
    BINNED = "binned"
    LEFT_OUT = "left out"


@dataclass(frozen=True)
class ReadOptions:
    """Each default means "guess". `ReadOptions(**fields)` takes the fields back as JSON returns them."""

    count: str | None = None
    records: bool = False
    crosstab: tuple[str, str] | None = None  # the variables down the side and along the top, with commas between
    header: bool | None = None
    skip: int | None = None  # lines above the header
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    missing: tuple[str, ...] = ()
    missing_as_value: bool | tuple[str, ...] = False  # for every variable, or for these
    only_empty_missing: bool = False  # NA, ? and the like are values, and no column is a tick box
    keep_case: bool = False
    keep_totals: bool = False  # and other rows that look like no data: units, second headers, footnotes, a question
    roles: tuple[tuple[str, ColumnRole], ...] = ()
    bins: tuple[tuple[str, int | tuple[float, ...]], ...] = ()  # a number of bins, or their inner edges
    names: tuple[str, ...] = ()  # one for each of `Reading.columns`; "" keeps a name. Other settings use the new names
    class_variable: str | None = None
    unfold: tuple[str, tuple[str, ...]] | None = None  # a new variable, and the columns that count its values
    out_of: str | None = None  # the column of trials, of which `count` holds the successes
    default_bins: int = 4  # for a measurement that `bins` does not name
    keep_numbers: bool = False  # of binned columns, beside their bins
    weight: str | None = None  # the column that says how much each row, which is one respondent, counts for
    dates: tuple[tuple[str, str], ...] = ()  # a column, and a part to take from it: "year", "month" or "weekday"
    day_first: bool | None = None  # in dates such as 03/04/2024
    split: tuple[str, ...] = ()  # columns with cells such as Bus;Bike
    ordered: tuple[tuple[str, tuple[str, ...]], ...] = ()  # variables, each with its values from least to greatest
    nominal: tuple[str, ...] = ()
    totals: tuple[str, ...] = ()  # labels whose rows or columns are totals, whatever they add up to

    def __post_init__(self) -> None:
        object.__setattr__(self, "dates", tuple(map(tuple, self.dates)))
        object.__setattr__(self, "totals", tuple(self.totals))
        object.__setattr__(self, "split", tuple(self.split))
        object.__setattr__(self, "ordered", tuple((name, tuple(values)) for name, values in self.ordered))
        object.__setattr__(self, "nominal", tuple(self.nominal))
        bins = tuple((name, bins if isinstance(bins, int) else tuple(map(float, bins))) for name, bins in self.bins)
        object.__setattr__(self, "bins", bins)
        object.__setattr__(self, "roles", tuple((name, ColumnRole(role)) for name, role in self.roles))
        object.__setattr__(self, "missing", tuple(self.missing))
        if not isinstance(self.missing_as_value, bool):
            object.__setattr__(self, "missing_as_value", tuple(self.missing_as_value) or False)
        object.__setattr__(self, "crosstab", tuple(self.crosstab) if self.crosstab else None)
        object.__setattr__(self, "names", tuple(self.names))
        object.__setattr__(self, "unfold", (self.unfold[0], tuple(self.unfold[1])) if self.unfold else None)

    @property
    def named_columns(self) -> list[str]:
        """The columns that the settings ask for by name."""
        names = [self.count, self.weight, self.out_of, self.class_variable, *(self.unfold[1] if self.unfold else ())]
        return [name for name in names if name] + [name for name, _ in (*self.roles, *self.bins)]

    @property
    def layout_is_given(self) -> bool:
        """Whether a setting says where the counts are."""
        return bool(self.count or self.records or self.crosstab or self.unfold or self.out_of)

    @property
    def blanks(self) -> set[str]:
        """The texts that are no value in any column."""
        return {"", *map(labels.clean, self.missing)}

    def for_new_records(self) -> "ReadOptions":
        """The settings that new records share with the table that these were for. Their layout is guessed anew."""
        return ReadOptions(
            day_first=self.day_first,
            header=self.header,
            encoding=self.encoding,
            missing=self.missing,
            missing_as_value=self.missing_as_value is True,  # for single variables, the table's values tell
        )


GUESS = ReadOptions()
