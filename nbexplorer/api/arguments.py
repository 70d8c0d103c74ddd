"""Checks on what a program passes to the public functions."""

import os
from collections.abc import Iterable
from numbers import Real
from pathlib import Path

import numpy as np

from nbexplorer.core.errors import InputError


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
