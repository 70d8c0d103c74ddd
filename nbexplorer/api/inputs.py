"""What the public functions take, and how they warn."""

import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar

import pandas as pd

from nbexplorer.api.arguments import wrong_type
from nbexplorer.core import labels

T = TypeVar("T")
Data = pd.DataFrame | str | os.PathLike[str]
_FRAMES: tuple[type, ...] = (pd.DataFrame, pd.Series)


class ReadingNotice(UserWarning):
    """Something was guessed or changed while a table or a corpus was read."""


def source_of(data: Data) -> pd.DataFrame | Path:
    if isinstance(data, str | os.PathLike):
        return Path(data)
    if not isinstance(data, _FRAMES):  # the result of `value_counts` is a count table too
        raise wrong_type("data", data, "a DataFrame or a path")
    return data


def name_of(name: object) -> str | None:
    """A column's name as text, since a DataFrame's may be a number."""
    return None if name is None else str(name)


def choose(name: str, choices: Mapping[str, T], what: str) -> T:
    labels.check_choice(what, name, choices)
    return choices[name]


def warn(notices: Iterable[str], depth: int) -> None:
    """Warn of each notice at the user's own line, which is `depth` calls above the caller."""
    for notice in notices:
        warnings.warn(notice, ReadingNotice, stacklevel=depth + 2)


def beside(theirs: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    """The user's columns and index as they are, then our columns. Programs rely on our names, so theirs give way."""
    names = labels.distinct([*ours, *map(str, theirs.columns)])[ours.shape[1] :]
    renamed = {name: new for name, new in zip(theirs.columns, names, strict=True) if name in ours}
    return pd.concat([theirs.rename(columns=renamed), ours.set_axis(theirs.index)], axis=1)
