"""The public functions that give a count table: from a file, a DataFrame or a sample."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, Literal

import pandas as pd

from nbexplorer.api.arguments import (
    Data,
    has_header,
    name_of,
    names_in,
    optional_string,
    source_of,
    true_or_false,
    warn,
    wrong_type,
)
from nbexplorer.api.settings import Keywords
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.data.table import CountTable
from nbexplorer.core.models.data import marginal
from nbexplorer.io import export, loading, project
from nbexplorer.io.cells.dialect import separator_named
from nbexplorer.io.cells.escaping import join_list
from nbexplorer.io.cells.frames import as_written, elements
from nbexplorer.io.samples import samples, text_samples
from nbexplorer.io.tables import ColumnRole, ReadOptions, read
from nbexplorer.present.documents import corpus_sheet

Names = str | Sequence[str]


def reading_options(
    *,
    count: str | None = None,
    weight: str | None = None,
    records: bool = False,
    crosstab: tuple[Names, Names] | None = None,
    header: bool | Literal[0, "infer"] | None = "infer",
    skip: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    missing: Sequence[str] = (),
    missing_as_value: bool | Names = False,
    only_empty_missing: bool = False,
    ignore_missing: bool = True,
    keep_case: bool = False,
    keep_totals: bool = False,
    totals: Names = (),
    variables: Sequence[str] = (),
    leave_out: Sequence[str] = (),
    bins: int | Mapping[str, int | Sequence[float]] | None = None,
    names: Sequence[str] = (),
    unfold: Mapping[str, Sequence[str]] | None = None,
    out_of: str | None = None,
    dates: Mapping[str, Names] | None = None,
    day_first: bool | None = None,
    split: Names = (),
    ordered: Mapping[str, Sequence[object]] | None = None,
    nominal: Names = (),
) -> ReadOptions:
    """The keywords for reading a table, which `read_counts` and `fit` both take."""
    roles = [(name, ColumnRole.VARIABLE) for name in names_in("variables", variables)]
    roles += [(name, ColumnRole.LEFT_OUT) for name in names_in("leave_out", leave_out)]
    separator = optional_string("separator", separator)
    options = ReadOptions(
        count=name_of(count),
        weight=name_of(weight),
        records=true_or_false("records", records),
        crosstab=_crosstab(crosstab),
        header=None if header == "infer" else has_header(header),
        skip=skip,
        separator=separator and separator_named(separator),
        decimal=optional_string("decimal", decimal),
        encoding=optional_string("encoding", encoding),
        sheet=name_of(sheet),
        missing=names_in("missing", missing),
        missing_as_value=_counted_as_value(missing_as_value, ignore_missing),
        only_empty_missing=true_or_false("only_empty_missing", only_empty_missing),
        keep_case=true_or_false("keep_case", keep_case),
        keep_totals=true_or_false("keep_totals", keep_totals),
        totals=names_in("totals", totals),
        roles=tuple(roles),
        names=names_in("names", names),
        unfold=_unfold(unfold),
        out_of=name_of(out_of),
        dates=tuple((name, part) for name, parts in _lists_in("dates", dates, '{"Joined": "month"}') for part in parts),
        day_first=None if day_first is None else true_or_false("day_first", day_first),
        split=names_in("split", split),
        ordered=_lists_in("ordered", ordered, '{"Size": ["S", "M", "L"]}'),
        nominal=names_in("nominal", nominal),
    )
    return _with_bins(options, bins)


READING = Keywords(passing_on_to=reading_options)


@READING.shown_in
def read_counts(source: Data, **keywords: Any) -> pd.DataFrame:
    """A file or DataFrame as a count table: a categorical column for each variable, then the counts.

    The arguments override the reader's guesses, like the command line's flags of the same names. `bins=3` gives every
    measurement three bins, and `unfold={"Group": ["cases", "controls"]}` reads counts from several columns. Likewise
    `crosstab=("Sky", "Wind")`, `dates={"Joined": ["month"]}` and `ordered={"Size": ["S", "M", "L"]}`.
    `missing_as_value` is a list of variables, or True for all, as is `ignore_missing=False`. For a header below the
    first row, give `skip`. A frame's index is a column if it is named or not of integers. Of a project, only
    the data is read.
    """
    options, origin = reading_options(**READING.passed_on(keywords)), source_of(source)
    if project.is_project(origin):
        ignores_missing = keywords.get("ignore_missing", True)
        loading.check_options_apply(origin, options if ignores_missing else replace(options, missing_as_value=False))
        return counts_frame(project.load(origin).study.table)
    reading = read(origin, options)
    warn((notice.text for notice in reading.notices), depth=1)
    return counts_frame(reading.table)


def _counted_as_value(missing_as_value: object, ignore_missing: object) -> bool | tuple[str, ...]:
    """In which variables a missing cell is a value: all, none or those named. Not to ignore them is to count them."""
    if not true_or_false("ignore_missing", ignore_missing):
        return True
    if isinstance(missing_as_value, Iterable):
        return names_in("missing_as_value", missing_as_value)
    return true_or_false("missing_as_value", missing_as_value)


def counts_frame(table: CountTable) -> pd.DataFrame:
    sheet = export.counts_sheet(table)
    return export.to_frame(sheet).set_axis([column.heading for column in sheet.columns], axis="columns")


def _lists_in(keyword: str, lists: object, example: str) -> tuple[tuple[str, tuple[str, ...]], ...]:
    if lists is None:
        return ()
    if not isinstance(lists, Mapping):
        raise wrong_type(keyword, lists, f"a dict such as {example}")
    return tuple((str(name), names_in(keyword, own)) for name, own in lists.items())


def _crosstab(sides: Any) -> tuple[str, str] | None:
    if not sides:
        return None
    if not isinstance(sides, list | tuple) or len(sides) != 2:
        raise InputError('`crosstab` must name the rows and the columns, as in ("Sky", "Wind").')
    down, across = (names_in("crosstab", side) for side in sides)
    return _one_text(down), _one_text(across)


def _one_text(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else join_list(names)


def _unfold(unfold: object) -> tuple[str, tuple[str, ...]] | None:
    if unfold is None:
        return None
    if not isinstance(unfold, Mapping) or len(unfold) != 1:
        raise InputError('`unfold` must name one variable and its columns, as in {"Group": ["cases", "controls"]}.')
    ((name, columns),) = unfold.items()
    return str(name), names_in("unfold", columns)


def _with_bins(options: ReadOptions, bins: object) -> ReadOptions:
    if bins is None or (isinstance(bins, list | tuple) and not bins):
        return options
    if isinstance(bins, Mapping | pd.Series):
        return replace(options, bins=tuple((str(name), _bins_of_column(each)) for name, each in bins.items()))
    if isinstance(bins, Real):
        return replace(options, default_bins=_number_of_bins(bins))
    raise wrong_type("bins", bins, 'a number, or a dict such as {"Age": 4} or {"Age": [18, 65]}')


def _bins_of_column(bins: object) -> int | tuple[float, ...]:
    if isinstance(bins, str) or not isinstance(bins, Iterable):
        return _number_of_bins(bins)
    try:
        return tuple(map(as_written, elements(bins) if isinstance(bins, pd.Series | pd.Index) else bins))
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"The edges of bins must be numbers, not {bins!r}.") from None


def _number_of_bins(number: Any) -> int:
    try:
        if float(number).is_integer():
            return int(float(number))
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"A number of bins must be whole, not {number!r}. Edges go in a list, as in [18, 65].")


def load_sample(name: str) -> pd.DataFrame:
    """A count table (spam, tennis, titanic, berkeley, hair_eye, die, coins, xor, fruit, sweets) or a corpus
    (subject_lines, five_notes), as `read_counts` or `read_corpus` would return it. A network (screening, alarm,
    sprinkler, monty_hall) comes as its joint distribution: a count table whose counts are probabilities.
    """
    labels.check_choice("sample", name, [*samples(), *text_samples()])
    if name in text_samples():
        return export.to_frame(corpus_sheet(text_samples()[name].study.corpus))
    data = samples()[name].study.data
    return counts_frame(marginal(data, data.observable))
