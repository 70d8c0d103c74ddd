"""From a source to a count table."""

from io import StringIO
from pathlib import Path

import pandas as pd

from nbexplorer.core.numbers import parse_count
from nbexplorer.core.table import CountTable, Variable
from nbexplorer.io.reading.options import Pasted, ReadOptions, Role, Source
from nbexplorer.io.reading.results import Column, Reading

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".data", ".xlsx")


def read(source: Source, options: ReadOptions = ReadOptions(), *, preview: int | None = None) -> Reading:
    if not isinstance(source, pd.DataFrame):
        source = pd.read_csv(
            StringIO(source.text) if isinstance(source, Pasted) else source, dtype=str, na_filter=False
        )
    frame = source.astype(str).drop(columns=["rownames", "Unnamed: 0"], errors="ignore")
    *names, count = frame.columns
    coded = [pd.factorize(frame[name]) for name in names]
    variables = [Variable(name, tuple(values)) for name, (_, values) in zip(names, coded, strict=True)]
    table = CountTable.from_counts(variables, [codes for codes, _ in coded], [parse_count(c) for c in frame[count]])
    columns = (*(Column(name, Role.VARIABLE) for name in names), Column(count, Role.COUNT))
    return Reading(table.merged(), (), columns, options, True, False)


def sheet_names(path: Path) -> list[str]:
    return []


def count_heading(table: CountTable) -> str:
    return "Count"
