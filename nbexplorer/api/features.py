"""Reading a frame of features and their classes, where nothing about the layout is left to guess."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.ratios import Array
from nbexplorer.core.data.schema import Variable
from nbexplorer.core.study.options import FitOptions
from nbexplorer.io import loading
from nbexplorer.io.cells.frames import cell_text, elements
from nbexplorer.io.tables import ColumnRole, Notice, ReadOptions
from nbexplorer.io.tables.draft import Contents
from nbexplorer.io.tables.rules.contents import MANY, ROLES, contents_of_feature, is_an_id


def as_names(cells: Iterable[object], taken: Sequence[str] = ()) -> list[str]:
    """Headings or labels of any type, as names that differ from each other and from those `taken`."""
    return labels.distinct([*taken, *(labels.clean(cell_text(cell)) or "(empty)" for cell in cells)])[len(taken) :]


def load_features(
    features: pd.DataFrame,
    target: Variable,
    classes: Array,
    counts: Array | None,
    options: ReadOptions,
    stated: FitOptions,
) -> loading.Loaded:
    """Each row is a case, or as many as its count says, and `classes` are its codes in the `target`."""
    if counts is not None:  # a row that stands for no case must bring no value or edge of its own
        features, classes, counts = features[counts > 0], classes[counts > 0], counts[counts > 0]
    roles, notices = _roles(features, counts, loading.options_for_fitting(options, stated))
    # Under their numbers, no label can be taken for a gap or for another spelling of the next.
    numbered = pd.Index([f"{code}: {value}" for code, value in enumerate(target.values)])
    added: dict[str, Any] = {target.name: pd.Categorical.from_codes(classes, numbered)}
    if counts is not None:
        (heading,) = as_names(["sample_weight"], taken=[*features.columns, target.name])
        added = {heading: counts, **added}
        options = replace(options, weight=heading) if (counts % 1).any() else replace(options, count=heading)
    roles += [(target.name, ColumnRole.VARIABLE)]
    options = replace(options, records=counts is None, keep_totals=True, roles=(*roles, *options.roles))
    cases = pd.concat([features, pd.DataFrame(added, index=features.index)], axis=1)
    loaded = loading.load(cases, loading.options_for_fitting(options, stated))
    table = loaded.data.table
    if table.weighting:  # the reader takes fractions for a survey's weights, which it scales
        table = replace(table, weighting=None, scale=table.listed_scale).merged(keep_numbers=True)
    table = table.with_variable(table.index[target.name], target)
    return replace(loaded, data=table, notices=[*notices, *loaded.notices])


def _roles(
    features: pd.DataFrame, counts: Array | None, options: ReadOptions
) -> tuple[list[tuple[str, ColumnRole]], list[Notice]]:
    """What becomes of each column that the options don't name, and a notice on any that can't be learned from."""
    headings = features.columns.tolist()
    named = [*options.named_columns, *dict(options.dates), *options.split, *dict(options.ordered), *options.nominal]
    settled = {labels.match(name, headings) for name in named if name != options.class_variable}
    roles, notices = [], []
    for heading in (heading for heading in headings if heading not in settled):
        contents = _contents(features[heading], counts, options)
        roles.append((heading, ROLES.get(contents, ColumnRole.LEFT_OUT)))
        if contents not in ROLES:
            notices.append(Notice(f"Left out “{heading}”: {contents.value}.", ""))
    return roles, notices


def _contents(column: "pd.Series[Any]", counts: Array | None, options: ReadOptions) -> Contents:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Contents.VALUES
    try:
        distinct = column.array.unique().dropna()
    except TypeError:  # lists, which the reader will refuse in its own words
        return Contents.VALUES
    is_filled = column.notna().to_numpy()
    if is_an_id(str(column.name), len(distinct), int(np.count_nonzero(is_filled))):
        return Contents.IDENTIFIERS
    if column.dtype.kind in "fiu" and len(distinct) > MANY:
        return Contents.MEASUREMENTS
    cases = np.count_nonzero(is_filled) if counts is None else np.maximum(counts[is_filled], 1).sum()
    texts = dict.fromkeys(labels.clean(cell_text(value)) for value in elements(distinct))
    return contents_of_feature([text for text in texts if text not in options.blanks], int(cases), options)
