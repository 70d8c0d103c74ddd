"""What the public functions take, how that is checked, and how they warn."""

import os
import warnings
from collections.abc import Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Protocol, TypeVar, cast

import numpy as np
import pandas as pd

from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.io.cells.arrow import stream_as_frame


class ArgumentTypeError(InputError, TypeError):
    """An argument is of the wrong type. Programs may catch it as either kind of error."""


def wrong_type(name: str, value: object, wanted: str) -> ArgumentTypeError:
    found = "None" if value is None else type(value).__name__
    return ArgumentTypeError(f"`{name}` must be {wanted}, not {found}.")


def true_or_false(name: str, value: object) -> bool:
    """The value as a bool. 0, 1 and None will do, but not a string: Python would take "no" for true."""
    if value is None or (isinstance(value, int | np.integer | np.bool_) and value in (0, 1)):
        return bool(value)
    raise ArgumentTypeError(f"`{name}` must be True or False, not {value!r}.")


def optional_string(name: str, value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    raise wrong_type(name, value, "a string")


def path_of(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise wrong_type(name, value, "a path")
    return Path(value)


def names_in(argument: str, value: object) -> tuple[str, ...]:
    """Names or values, as texts. A lone string or number is one of them, and None is none."""
    if value is None:
        return ()
    if isinstance(value, str | Real):
        return (str(value),)
    if not isinstance(value, Iterable):
        raise wrong_type(argument, value, "a list of strings")
    return tuple(map(str, value))


def has_header(value: object) -> bool:
    """The `header` argument of a public function as a bool. As in pandas, 0 is the first row and None is no header."""
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        return true_or_false("header", value)
    if value != 0:  # pandas counts no blank lines, and 1 could also mean True, so taking it might lose a row
        advice = "If the header is not the first row, give the number of lines above it as `skip`."
        raise ArgumentTypeError(f"`header` must be True, False or 0, not {value}. {advice}")
    return True


class ArrowStream(Protocol):
    """A table of another library, such as a Polars frame or the result of a DuckDB query."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


T = TypeVar("T")
Data = pd.DataFrame | ArrowStream | str | os.PathLike[str]
_FRAMES: tuple[type, ...] = (pd.DataFrame, pd.Series)


class ReadingNotice(UserWarning):
    """Something was guessed or changed while a table or a corpus was read."""


def in_pandas(data: ArrowStream | T) -> pd.DataFrame | T:
    """Another library's table as a DataFrame. Anything else comes back as it is."""
    if hasattr(data, "__arrow_c_stream__") and not isinstance(data, _FRAMES):  # a stream has no index
        return stream_as_frame(data)
    return cast(T, data)


def source_of(data: Data) -> pd.DataFrame | Path:
    if isinstance(data, str | os.PathLike):
        return Path(data)
    frame = in_pandas(data)
    if not isinstance(frame, _FRAMES):  # the result of `value_counts` is a count table too
        raise wrong_type("data", data, "a DataFrame or a path")
    return frame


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
    own, others = ours.columns.tolist(), theirs.columns.tolist()
    if not set(own).isdisjoint(others):
        names = labels.distinct([*own, *map(str, others)])[len(own) :]
        theirs = theirs.rename(columns={name: new for name, new in zip(others, names, strict=True) if name in own})
    return pd.concat([theirs, ours if ours.index is theirs.index else ours.set_axis(theirs.index)], axis=1)
