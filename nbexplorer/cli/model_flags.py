"""The flags that say how the models of a table are learned."""

import argparse
from fractions import Fraction

from nbexplorer.cli import flags
from nbexplorer.core import graph, learning
from nbexplorer.core.stated import AUTO, Auto, Stated
from nbexplorer.io.cells import split_list


def add_to(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("models").add_argument
    add("--class", dest="class_variable", metavar="NAME", help="default: the one that FILE declares, or the last")
    add("--alpha", type=_alpha, metavar="A", help="smoothing of every model but the joint; or auto")
    add("--m-estimate", type=flags.pseudo_count, metavar="M", help="in place of --alpha: add M, spread over the values")
    add("--joint-alpha", type=flags.pseudo_count, metavar="B", help="smoothing of the joint")
    add("--smooth-prior", action="store_true", default=None, help="smooth the class prior too")
    add("--by-class", action="store_true", help="FILE has a row per class, with its size and each feature's count")
    add("--features", metavar="A,B", help="the features that Naive Bayes uses; or auto, for forward selection")
    add("--gaussian", action="append", metavar="NAME", help="fit a normal curve (repeatable); or all")
    add("--sample-variance", action="store_true", default=None, help="divide its variance by n - 1")

    add = parser.add_argument_group("a Bayesian network").add_mutually_exclusive_group().add_argument
    add("--arcs", metavar="ARCS", help='add a network with these arcs, such as "A->B, B->C"')
    add("--learn", choices=learning.METHODS, help="add a network, and learn its arcs")
    add_cost_flags(parser)


def add_cost_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("decisions").add_argument
    add("--positive", metavar="VALUE", help="the class that the costs and the threshold are about")
    costs = 'of a miss and of a false alarm, as in 5,1; or a row for each actual class, as in "0,1,2;1,0,1;2,1,0"'
    add("--costs", type=_costs, metavar="COSTS", help=costs)
    add("--threshold", type=_threshold, metavar="T", help="predict it above this probability; or auto, the cheapest")


def stated(args: argparse.Namespace) -> Stated:
    given = flags.given(args, Stated)
    given["cut_by_class"] = flags.cut_by_class(args)
    if args.arcs is not None:
        given["arcs"] = graph.parse_arcs(args.arcs)
    if args.features not in (None, AUTO):
        given["features"] = [name.strip() for name in split_list(args.features)]
    return Stated(**given)


def _alpha(text: str) -> Fraction | Auto:
    return AUTO if text == AUTO else flags.pseudo_count(text)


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
