"""The keywords of `fit` and `fit_text`: one for each declared setting, and three for costs."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from nbexplorer.api.arguments import ArgumentTypeError, name_of, names_in, true_or_false, wrong_type
from nbexplorer.core.basics import labels
from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import parse_count
from nbexplorer.core.data import graph
from nbexplorer.core.models.declarations import (
    AUTO,
    Arcs,
    Auto,
    Measurements,
    OneOf,
    OneVariable,
    Place,
    PseudoCount,
    Setting,
    Switch,
    Variables,
    declared,
)
from nbexplorer.core.study.options import FitOptions, LabelledCosts

F = TypeVar("F", bound=Callable[..., object])
CostMatrix = Sequence[float] | Sequence[Sequence[float]] | pd.DataFrame


class Keywords:
    """Those that some groups of settings declare, and those of a function that they are passed on to."""

    def __init__(self, *groups: type, passing_on_to: Callable[..., object] | None = None) -> None:
        self._others = dict(inspect.signature(passing_on_to).parameters) if passing_on_to else {}
        self._settings = {name: each for group in groups for name, each in declared(group, Place.KEYWORD).items()}

    def shown_in(self, function: F) -> F:
        """Put the keywords in the signature and the docstring of a function that takes them as **settings."""
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        keyword = inspect.Parameter.KEYWORD_ONLY
        more = [
            inspect.Parameter(name, keyword, default=each.default if _has_none(each) else None)
            for name, each in self._settings.items()
        ]
        function.__dict__["__signature__"] = signature.replace(parameters=[*own, *self._others.values(), *more])
        lines = [
            f"{name}: {each.about or each.label} Default: {each.default}." for name, each in self._settings.items()
        ]
        function.__doc__ = "\n".join([inspect.cleandoc(function.__doc__ or ""), "", *lines]).rstrip()
        return function

    def passed_on(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The keywords that are for the other function."""
        self._check(given)
        return {name: value for name, value in given.items() if name in self._others}

    def options(
        self, given: Mapping[str, object], positive: object, costs: object, threshold: float | Auto | None
    ) -> FitOptions:
        self._check(given)
        stated = {}
        for name, value in given.items():
            setting = self._settings.get(name)
            if setting and (value is not None or _has_none(setting)):
                stated[name] = _read(setting, value)
        return FitOptions(stated, name_of(positive), None if costs is None else _costs(costs), threshold)

    def _check(self, given: Iterable[str]) -> None:
        known = [*self._settings, *self._others]
        for name in given:
            if name not in known:
                raise ArgumentTypeError(f"There is no keyword `{name}`. {labels.suggestion(name, known)}")


def hidden_variables(value: object) -> dict[str, int | Auto]:
    if value is None:
        return {}
    if not isinstance(value, Mapping) or any(isinstance(each, str) and each != AUTO for each in value.values()):
        raise wrong_type("hidden", value, 'a dict such as {"Type": 3} or {"Type": "auto"}')
    return {str(name): classes for name, classes in value.items()}


def _has_none(setting: Setting) -> bool:
    """Whether None is one of its choices. For any other setting, None states nothing."""
    return isinstance(setting.type, OneOf) and "none" in setting.type.options


def _read(setting: Setting, value: object) -> Any:
    match setting.type:
        case PseudoCount(may_be_auto=True) | Variables(may_be_auto=True) if isinstance(value, str) and value == AUTO:
            return AUTO
        case Switch():
            return true_or_false(setting.name, value)
        case PseudoCount():
            return parse_count(str(value), "pseudo-count")
        case OneOf():
            if not isinstance(value, str | None):
                raise wrong_type(setting.name, value, "a string")
            return str(value).lower()
        case OneVariable():
            return name_of(value)
        case Measurements() if isinstance(value, bool):
            return ("all",) if value else ()
        case Variables():
            return names_in(setting.name, value)
        case Arcs():
            return _arcs(value)
    return value


def _costs(value: object) -> list[list[float]] | LabelledCosts:
    """A DataFrame is read by its labels, and anything else by position."""
    try:
        rows: list[list[float]] = np.atleast_2d(np.asarray(value, dtype=float)).tolist()
    except (TypeError, ValueError):
        raise wrong_type("costs", value, "a pair of numbers, or a matrix") from None
    if not isinstance(value, pd.DataFrame):
        return rows
    if value.index.has_duplicates or value.columns.has_duplicates:
        raise InputError("A label of the costs is repeated.")
    predicted = list(map(str, value.columns))
    return {str(actual): dict(zip(predicted, row, strict=True)) for actual, row in zip(value.index, rows, strict=True)}


def _arcs(value: object) -> tuple[graph.Arc, ...]:
    if isinstance(value, str):
        return graph.parse_arcs(value)
    pairs = list(value.to_numpy()) if isinstance(value, pd.DataFrame) else value
    if isinstance(pairs, Iterable):
        pairs = list(pairs)
        if all(np.shape(pair) == (2,) for pair in pairs):
            return tuple((str(source), str(target)) for source, target in pairs)
    raise wrong_type("arcs", value, 'text such as "A->B, B->C", or a list of pairs')
