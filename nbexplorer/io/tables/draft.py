"""What is known about a table while it is being read. Rules write it, and the builder reads it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

import numpy as np

from nbexplorer.core.basics import labels, limits
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.table import CountTable
from nbexplorer.io.cells import escaping as formulas
from nbexplorer.io.cells import words
from nbexplorer.io.cells.content import Shortcuts
from nbexplorer.io.cells.numerals import amounts
from nbexplorer.io.cells.options import ColumnRole, ReadOptions
from nbexplorer.io.cells.results import Bearing, Notice, ReadError
from nbexplorer.io.cells.rows import Cells, Rows
from nbexplorer.io.cells.sources import Declaration, Line
from nbexplorer.io.tables.parts import Part


@dataclass(frozen=True)
class Rule:
    """One guess. `apply` looks for its evidence and, on finding it, changes the draft and leaves a notice."""

    name: str
    setting: str  # the flag that overrides it; empty where the file can be read in no other way
    apply: Callable[..., None]


class TableLayout(Enum):
    RECORDS = auto()  # each row is a case
    COUNTS = auto()  # one column holds the counts
    CROSSTAB = auto()
    UNFOLD = auto()  # several columns hold the counts, one for each value of a new variable
    TRIALS = auto()  # successes, and the trials that they are out of


class Contents(Enum):
    """What a column appears to hold, in the words of a notice."""

    VALUES = "values"
    ROW_NUMBERS = "row numbers"
    IDENTIFIERS = "identifiers or free text"
    MEASUREMENTS = "measurements"
    DATES = "dates. Their year, month or weekday can be used instead"


@dataclass
class Draft:
    """Columns are known by their position, `at`. The fields are in the order in which they get filled in."""

    options: ReadOptions  # collects the guesses about the layout
    unit: str = "line"
    escaped: bool = False
    declared: Declaration = field(default_factory=lambda: Declaration([]))
    error_texts: set[str] = field(default_factory=set)
    shortcuts: Shortcuts = field(default_factory=Shortcuts)
    notices: list[Notice] = field(default_factory=list)
    rule: Rule | None = None  # the one being applied
    partial: bool = False

    head: list[Line] = field(default_factory=list)  # the first filled rows, less those taken for title and header
    drawn: set[int] = field(default_factory=set)  # the lines of the head that are drawn rules
    beside: set[int] = field(default_factory=set)  # the columns that hold notes beside the table
    title: str = ""
    header_end: int = 0  # the last line before the data
    headings: list[str] = field(default_factory=list)  # as the file has them
    only_ticks: bool = False  # whether every column is a tick box, so that a row of separators is a case
    names: list[str] = field(default_factory=list)  # distinct, and never blank
    former_names: dict[int, str] = field(default_factory=dict)  # of the columns that the user named
    present: list[int] = field(default_factory=list)  # the columns that are more than trailing separators

    rows: Rows = field(default_factory=lambda: Rows.on(np.arange(0), []))  # the first block; later, all
    layout: TableLayout | None = None
    counts: list[int] = field(default_factory=list)  # the columns of counts or weights
    weight: str | None = None  # the name of that column, if it holds survey weights
    new_variables: list[str] = field(default_factory=list)  # those whose values are the count columns' labels
    column_labels: dict[int, tuple[str, ...]] = field(default_factory=dict)  # a value of each new variable
    stubs: list[int] = field(default_factory=list)  # a cross-tab's columns of labels
    stub_names: dict[int, str] = field(default_factory=dict)  # of those that are variables

    question: tuple[int, list[str]] | None = None  # the column that is asked about, and the row's cells
    contents: dict[int, Contents] = field(default_factory=dict)
    roles: dict[int, ColumnRole] = field(default_factory=dict)
    variables: dict[str, Cells] = field(default_factory=dict)
    numbers: dict[str, Array] = field(default_factory=dict)  # of the binned variables, if they are to be kept
    parts: dict[str, tuple[int, Part]] = field(default_factory=dict)  # the variables that are part of a column
    missing_marks: set[str] = field(default_factory=set)  # the texts that were read as missing
    table: CountTable | None = None

    @property
    def named_width(self) -> int:
        """The number of columns up to the last that has a heading."""
        return max(1, reach(self.headings))

    @property
    def as_typed(self) -> bool:
        """Whether the last heading asks for nothing to be guessed."""
        heading = self.headings[self.named_width - 1]  # numbered if a variable has the name
        return heading.startswith((words.AS_TYPED, words.WEIGHT_AS_TYPED))

    @property
    def may_have_header(self) -> bool:
        return self.options.header is not False

    @property
    def keeps_every_row(self) -> bool:
        return self.options.keep_totals or self.as_typed or self.declared.records

    @cached_property
    def chosen(self) -> dict[int, ColumnRole]:
        """The roles that the user set, by column."""
        counted = [] if self.options.count is None else [(self.options.count, ColumnRole.COUNT)]
        counted += [] if self.options.weight is None else [(self.options.weight, ColumnRole.WEIGHT)]
        settings = [*((name, ColumnRole.BINNED) for name, _ in self.options.bins), *self.options.roles, *counted]
        kept = [*dict(self.options.dates), *self.options.split]
        kept += [
            name for name in (*dict(self.options.ordered), *self.options.nominal) if labels.match(name, self.names)
        ]
        settings[:0] = [(name, ColumnRole.VARIABLE) for name in kept]
        return {self.find(name): role for name, role in settings}

    def clean(self, text: str) -> str:
        text = labels.clean(text)
        if text in self.declared.blanks:
            return ""
        return formulas.unescape(text) if self.escaped else text

    def find(self, name: str) -> int:
        """The column that a user's `name` means."""
        found = labels.match(name, self.names)
        if found is None:
            raise ReadError(f"There is no column “{name}”. {labels.suggestion(name, self.names)}")
        return self.names.index(found)

    def amounts(self, at: int) -> Array:
        """Each row's number in this column, roughly; 0 where there is none."""
        return amounts(self.rows.columns[at], self.options)

    def weights(self) -> Array:
        """Roughly how many cases each row stands for."""
        if not self.counts:
            return self.rows.repeats
        columns = self.counts[1:] if self.layout is TableLayout.TRIALS else self.counts
        return np.asarray(sum(map(self.amounts, columns)) * self.rows.repeats)

    def place(self, at: int, text: str) -> str:
        """Where a column first holds this text, as in: line 3, column “Sky”."""
        line = self.rows.lines[np.argmax(self.rows.columns[at].among({text}))]
        return f"{self.unit} {line}, column “{self.names[at][:60]}”"

    def listed(self, columns: Sequence[int]) -> str:
        """The columns' names, for a notice."""
        return quoted(self.names[at] for at in columns)

    def note(
        self,
        text: str,
        flag: str | None = None,
        *,
        routine: bool = False,
        bearing: Bearing | None = None,
        column: str = "",
    ) -> None:
        """Leave a notice. Unless it says otherwise, its flag is the current rule's, and a routine one is on form."""
        name, setting = (self.rule.name, self.rule.setting) if self.rule else ("", "")
        bearing = bearing or (Bearing.FORM if routine else Bearing.ANSWERS)
        self.notices.append(Notice(text, setting if flag is None else flag, routine, name, bearing, column))

    def skip_title(self, rows: int) -> None:
        """Pass over this many rows of the head, unless the user has said where the table starts."""
        if rows and self.options.skip is None:
            self.title = " ".join(filter(None, self.head[0][1]))
            self.note(f"Skipped the title above {self.unit} {self.head[rows][0]}: “{self.title[:60]}”.", "--skip N")
            self.head = self.head[rows:]

    def take_header(self, rows: int, headings: Sequence[str]) -> None:
        """Take this many rows of the head for the header."""
        limits.check(reach(headings) - 1, limits.VARIABLES + 1, "columns")
        self.options = replace(self.options, skip=self.head[0][0] - 1, header=rows > 0)
        self.header_end = self.head[rows - 1][0] if rows else self.head[0][0] - 1
        self.head = self.head[rows:]
        self.set_headings(headings[: limits.VARIABLES + 2])

    def set_headings(self, headings: Sequence[str]) -> None:
        self.headings = list(headings)
        self.names = labels.distinct(heading or f"V{number}" for number, heading in enumerate(headings, 1))

    def take_counts(self, at: int) -> None:
        self.layout, self.counts = TableLayout.COUNTS, [at]

    def drop_rows(self, dropped: Array, what: str, flag: str | None = None) -> None:
        """Leave out the rows that are marked, with a notice."""
        if dropped.any():
            lines = [str(line) for line in self.rows.lines[dropped].tolist()]
            unit = self.unit if len(lines) == 1 else f"{self.unit}s"
            self.note(f"Left out {what} on {unit} {labels.listing(lines)}.", flag)
            self.rows = self.rows.take(~dropped)


def rule(name: str, setting: str) -> Callable[[Callable[..., None]], Rule]:
    """Make a function a rule."""
    return lambda apply: Rule(name, setting, apply)


def quoted(names: Iterable[str]) -> str:
    return labels.listing([f"“{name}”" for name in names])


def reach(cells: Sequence[str]) -> int:
    """A row's length without its trailing blanks."""
    return next((number for number in range(len(cells), 0, -1) if cells[number - 1]), 0)
