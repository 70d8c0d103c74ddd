"""The data that a question is about, as one sheet, and the places in it that a number comes from."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from nbexplorer.core.analysis.em_by_hand import EmRun
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.given import GivenNetwork
from nbexplorer.core.data.schema import Box
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.explain.solution import WorkedFraction
from nbexplorer.core.practice.question import Source
from nbexplorer.core.text.corpus import Corpus
from nbexplorer.core.text.solution import CorpusFraction
from nbexplorer.core.text.step_solution import TrainingStep, shown
from nbexplorer.present.documents import corpus_sheet
from nbexplorer.present.em_by_hand import tables_text
from nbexplorer.present.printed import printed_data
from nbexplorer.present.probability_lines import ProbabilityLines
from nbexplorer.present.sheet import Column, Kind, Sheet
from nbexplorer.present.weights import cases_text


@dataclass(frozen=True, eq=False)
class Light:
    """The rows of a fraction's total are tinted, and those of its count are darker."""

    tinted: Array
    darker: Array
    caption: str
    columns: Collection[int] | None = None  # those that are darker, if not all


class Listing:
    sheet: Sheet
    size: str  # such as "14 cases"
    facts: str = ""  # what is given besides, where that differs from one question to the next
    headings: Collection[int] = ()  # the rows that head a table, where the sheet holds several

    def light_source(self, source: Source) -> Light | None:
        """Return what to light for a blank. The caption gives no number away."""
        if source.rows:
            rows = source.rows()
            return Light(rows.among, rows.counted, source.caption)
        return self._light_box(source.cell, source.advice) if source.cell else None

    def light_fraction(self, fraction: WorkedFraction) -> Light | None:
        """Return what to light for a fraction of the worked solution."""
        return self._light_box(fraction.box, fraction.about) if fraction.box else None

    def _light_box(self, box: Box, caption: str) -> Light | None:
        return None


class CountListing(Listing):
    def __init__(self, table: CountTable, class_name: str | None) -> None:
        self._table = table
        (sheet,) = printed_data(table, most_cells=len(table) * (len(table.variables) + 1)).tables
        columns = list(sheet.columns)
        if class_name is not None:
            at = table.index[class_name]
            columns[at] = replace(columns[at], heading=f"{class_name} ★")
        self.sheet = replace(sheet, columns=columns)
        if table.holds_probabilities:
            self.size = labels.counted(len(table), "row")
        else:
            self.size = cases_text(table)

    def light_fraction(self, fraction: WorkedFraction) -> Light:
        rows = fraction.rows(self._table)
        return Light(rows, rows, fraction.about)

    def _light_box(self, box: Box, caption: str) -> Light:
        rows = self._table.matching([box])
        return Light(rows, rows, caption)


class EmListing(CountListing):
    """The distinct rows, and the tables before a step of EM."""

    def __init__(self, run: EmRun, number: int) -> None:
        super().__init__(run.cases.select(run.cases.observable), None)
        self.facts = f"Before this step, {tables_text(run, number - 1)}."


class ProbabilityListing(Listing):
    def __init__(self, network: GivenNetwork) -> None:
        self._lines = lines = ProbabilityLines(network)
        numbers = [Column("", _LineCells(lines, column), Kind.NUMBER) for column in range(1, lines.width)]
        self.sheet = Sheet("", [Column("", _LineCells(lines, 0)), *numbers])
        self.size = labels.counted(len(network.variables), "variable")
        self.headings = frozenset(lines.headings)

    def _light_box(self, box: Box, caption: str) -> Light | None:
        places = [self._lines.place_of(cell) for cell in self._lines.cells_of(box)]
        if not places:
            return None
        rows = np.arange(self._lines.height) == places[0][0]
        return Light(rows, rows, caption, {column for _, column in places})


class CorpusListing(Listing):
    def __init__(self, corpus: Corpus) -> None:
        self.sheet = corpus_sheet(corpus)
        self.size = labels.counted(len(corpus), "document")

    def light_fraction(self, fraction: WorkedFraction) -> Light | None:
        if not isinstance(fraction, CorpusFraction):
            return None
        rows = fraction.documents()
        return Light(rows, rows, fraction.about)


class StepListing(Listing):
    """The example of a step of training, and the weights of its words before the step."""

    def __init__(self, step: TrainingStep) -> None:
        numbers = {"x": step.inputs[0]} | {
            f"Θ({name})": step.update.before[:, at] for at, name in enumerate(step.split.classes)
        }
        columns = [Column(heading, list(map(shown, cells)), Kind.NUMBER) for heading, cells in numbers.items()]
        self.sheet = Sheet("", [Column("Word", step.words), *columns])
        self.size = f"before step {step.update.number:,}"


@dataclass(frozen=True)
class _LineCells:
    """One column of a network's tables, written out only as it comes into sight."""

    lines: ProbabilityLines
    column: int

    def __len__(self) -> int:
        return self.lines.height

    def __getitem__(self, row: int, /) -> str:
        return self.lines.text(row, self.column)

    def __iter__(self) -> Iterator[str]:
        return (self[row] for row in range(len(self)))
