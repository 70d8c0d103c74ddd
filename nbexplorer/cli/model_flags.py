"""The flags that say how models are learned: one for each declared setting, and three for costs."""

import argparse
from collections.abc import Callable, Collection, Iterable
from fractions import Fraction
from typing import Any

from nbexplorer.core.basics.errors import InputError
from nbexplorer.core.basics.numbers import parse_count
from nbexplorer.core.data import graph
from nbexplorer.core.models import Settings
from nbexplorer.core.models.declarations import (
    AUTO,
    Arcs,
    Auto,
    Bounded,
    Measurements,
    OneOf,
    Place,
    PseudoCount,
    Setting,
    Switch,
    Typed,
    Variables,
    declared,
)
from nbexplorer.core.study.options import FitOptions
from nbexplorer.io.cells.escaping import split_list

_OF_A_NETWORK = ("arcs", "learn")


def add_to(parser: argparse.ArgumentParser, listed: Collection[str] | None = None) -> None:
    """Add the flags. A command on which most have no effect takes them all, and its --help has those `listed`."""

    def adding_to(group: Any) -> Callable[..., object]:
        def add(flag: str, *, help: str, **how: Any) -> None:
            group.add_argument(flag, help=help if listed is None or flag in listed else argparse.SUPPRESS, **how)

        return add

    settings = declared(Settings, Place.FLAG)
    add = adding_to(parser.add_argument_group("models"))
    add_settings(add, [each for name, each in settings.items() if name not in _OF_A_NETWORK])
    hidden = "add a hidden variable with K values, as the class; with auto, BIC chooses K (repeatable)"
    add("--hidden", action="append", type=_hidden, metavar="NAME=K", help=hidden)
    add("--by-class", action="store_true", help="FILE has a row per class, with its size and each feature's count")
    add = adding_to(parser.add_argument_group("a Bayesian network").add_mutually_exclusive_group())
    add_settings(add, [settings[name] for name in _OF_A_NETWORK])
    add_cost_flags(adding_to(parser.add_argument_group("decisions")))


def add_settings(add: Callable[..., object], settings: Iterable[Setting]) -> None:
    for setting in settings:
        how = _how_to_read(setting)
        words = _as_clauses(setting.about) + how.pop("help", "")
        if setting.default:
            words += f" (default: {setting.type.text(setting.default)})"
        add(setting.flag, dest=setting.name, help=words.replace("%", "%%"), **how)


def _as_clauses(sentences: str) -> str:
    """A tooltip's sentences in the style of --help: no capitals, but for symbols such as L1, and no full stops."""
    clauses = sentences.removesuffix(".").split(". ")
    return "; ".join(each if each[1:2].isdigit() else each[:1].lower() + each[1:] for each in clauses)


def add_cost_flags(add: Callable[..., object]) -> None:
    add("--positive", metavar="VALUE", help="the class that the costs and the threshold are about")
    costs = 'of a miss and of a false alarm, as in 5,1; or a row for each actual class, as in "0,1,2;1,0,1;2,1,0"'
    add("--costs", dest="mistakes", type=_costs, metavar="COSTS", help=costs)
    add("--threshold", type=_threshold, metavar="T", help="predict it above this probability; or auto, the cheapest")


def options(args: argparse.Namespace, *groups: type) -> FitOptions:
    """The flags that were given, of those that these groups of settings declare."""
    stated = {}
    for group in groups:
        for name, setting in declared(group, Place.FLAG).items():
            if (value := getattr(args, name)) is not None:
                # Not in argparse, which would hide the reason why arcs can't be read.
                value = graph.parse_arcs(value) if isinstance(setting.type, Arcs) else value
                stated[name] = tuple(value) if isinstance(value, list) else value
    hidden = dict(vars(args).get("hidden") or ())  # the command for text has no such flag
    return FitOptions(stated, args.positive, args.mistakes, args.threshold, hidden=hidden)


def _how_to_read(setting: Setting) -> dict[str, Any]:
    """The arguments of `add_argument` for a setting of this type."""
    match setting.type:
        case Switch():
            return {"action": argparse.BooleanOptionalAction}
        case Bounded(whole=whole):
            return {"type": int if whole else float, "metavar": "N" if whole else "X"}
        case OneOf(options=options):
            return {"type": str.lower, "choices": options}
        case Typed(example=example):
            return {"metavar": "TEXT", "help": f'; for example, "{example}"'}
        case Measurements():
            return {"action": "append", "metavar": "NAME", "help": ", or to all (repeatable)"}
        case PseudoCount(may_be_auto=may_be_auto):
            return _or_auto(_pseudo_count, "X", may_be_auto)
        case Variables(may_be_auto=may_be_auto):
            return _or_auto(lambda text: tuple(name.strip() for name in split_list(text)), "A,B", may_be_auto)
    return {"metavar": "ARCS" if isinstance(setting.type, Arcs) else "NAME"}


def _or_auto(read: Callable[[str], object], metavar: str, may_be_auto: bool) -> dict[str, Any]:
    if not may_be_auto:
        return {"type": read, "metavar": metavar}
    about = "; with auto, cross-validation chooses"
    return {"type": lambda text: AUTO if text == AUTO else read(text), "metavar": metavar, "help": about}


def _pseudo_count(text: str) -> Fraction:
    try:
        return parse_count(text, "pseudo-count")
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _hidden(text: str) -> tuple[str, int | Auto]:
    name, _, classes = (part.strip() for part in text.rpartition("="))
    if not name or not (classes == AUTO or classes.isdecimal()):
        raise argparse.ArgumentTypeError(f"expected a name and its classes, as in Type=3 or Type=auto, not {text}")
    return name, AUTO if classes == AUTO else int(classes)


def _threshold(text: str) -> float | Auto:
    try:
        return AUTO if text == AUTO else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected a probability or auto, not {text}") from None


def _costs(text: str) -> list[list[float]]:
    try:
        return [[float(cost) for cost in row.replace(":", ",").split(",")] for row in text.split(";")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected numbers such as 5,1, not {text}") from None
